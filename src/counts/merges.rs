//! Makes each name and multiword term one token.

use std::ops::Range;

use sensemill_text::{Link, Sentence, Shard, TokenTypes};

/// The terms of one shard.
#[derive(Default)]
pub struct Merges {
    pub types: TokenTypes,
    /// In the order of the text: the first token, the number of tokens, and a place in `types`.
    pub terms: Vec<[u32; 3]>,
}

impl Merges {
    pub fn apply(&self, shard: &mut Shard) {
        let (mut tokens, mut links) = (Vec::with_capacity(shard.tokens.len()), Vec::with_capacity(shard.links.len()));
        let (mut rest, mut ranges, mut places) = (&self.terms[..], Vec::new(), Vec::new());
        for index in 0..shard.spans.len() {
            let (span, start, mut copied) = (shard.spans[index], tokens.len(), 0);
            let sentence = shard.sentence(&span);
            ranges.clear();
            while let Some((&[first, length, id], later)) = rest.split_first().filter(|(next, _)| next[0] < span.end) {
                let first = (first - span.start) as usize;
                tokens.extend(&sentence.tokens[copied..first]);
                tokens.push(shard.types.len() as u32 + id);
                (copied, rest) = (first + length as usize, later);
                ranges.push(first..copied);
            }
            tokens.extend(&sentence.tokens[copied..]);
            relink(sentence, &ranges, &mut places, &mut links);
            (shard.spans[index].start, shard.spans[index].end) = (start as u32, tokens.len() as u32);
        }
        shard.types.forms.append(&self.types.forms);
        shard.types.words.append(&self.types.words);
        shard.types.pos.extend(&self.types.pos);
        (shard.tokens, shard.links) = (tokens, links);
    }

    /// Merges `places` too, which has a range for each token.
    pub fn apply_with_places(&self, shard: &mut Shard, places: &mut Vec<Range<usize>>) {
        self.apply(shard);
        let (mut read, mut written) = (0, 0);
        for (first, end) in self.terms.iter().map(|&[first, length, _]| (first as usize, (first + length) as usize)) {
            (read..=first).zip(written..).for_each(|(from, to)| places[to] = places[from].clone());
            written += first - read;
            places[written].end = places[end - 1].end;
            (read, written) = (end, written + 1);
        }
        places.drain(written..read);
    }
}

/// The token of a phrase that is nearest to the root. Keeping its arc, and no other, leaves the parse a tree.
pub(super) fn head_of(sentence: Sentence, phrase: &Range<usize>) -> usize {
    let mut outward = phrase.clone().rev().filter(|&at| sentence.head(at).is_none_or(|head| !phrase.contains(&head)));
    let last = outward.next().unwrap_or(phrase.end - 1);
    let depth = |at: usize| std::iter::successors(Some(at), |&at| sentence.head(at)).take(sentence.len()).count();
    outward.fold(last, |best, at| if depth(at) < depth(best) { at } else { best })
}

/// Appends the sentence's links as they are once each term is one token.
fn relink(sentence: Sentence, terms: &[Range<usize>], places: &mut Vec<usize>, links: &mut Vec<Link>) {
    if terms.is_empty() || sentence.links.is_empty() {
        return links.extend(sentence.links);
    }
    let mut removed = 0;
    places.clear();
    for range in terms {
        places.extend(places.len() - removed..range.start - removed);
        places.resize(range.end, range.start - removed);
        removed += range.len() - 1;
    }
    places.extend(places.len() - removed..sentence.len() - removed);
    let moved = |at: usize| {
        let (link, own) = (sentence.links[at], places[at] as isize);
        Link { head_offset: (places[at.wrapping_add_signed(link.head_offset.into())] as isize - own) as i16, ..link }
    };
    let mut copied = 0;
    for range in terms {
        links.extend((copied..range.start).map(moved));
        links.push(Link { space_after: sentence.links[range.end - 1].space_after, ..moved(head_of(sentence, range)) });
        copied = range.end;
    }
    links.extend((copied..sentence.len()).map(moved));
}
