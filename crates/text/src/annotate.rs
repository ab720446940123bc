//! Paragraphs to an annotated shard. Whatever depends only on a form is done once for each distinct form.

use std::ops::Range;

use rayon::prelude::*;
use sensemill_base::{Interner, Strings};

use super::fine_tag::FineTag;
use super::line_breaks::rejoin;
use super::network::members;
use super::prepared::Prepared;
use super::splitter::sentence_len;
use super::tokenizer::{Tokenizer, Tokens};
use super::visible::Visible;
use super::{Language, Link, Model, Pos, Relation, Shard, TokenTypes};

/// The text that one thread takes at a time.
const PIECE_BYTES: usize = 1 << 20;
/// Bounds the working memory for a huge paragraph.
const SENTENCES_AT_ONCE: usize = 2048;
const FOOTNOTE_MARK: Link = Link { head_offset: -1, relation: Relation::Punct, space_after: true };

/// Splits paragraphs into sentences and tokens, and with a model tags, lemmatises and parses them.
/// Forms are as written, but for words that a line's end broke, which are rejoined. Words are in the normal form.
/// A span's `line` is its paragraph's index. A sentence's annotation depends on nothing outside its paragraph.
pub fn annotate(paragraphs: &[&str], model: Option<&Model>) -> Shard {
    annotate_in(paragraphs, model.map_or_else(Language::any, |model| Language::of(model.language())), model)
}

/// `annotate` without a model, for text whose language is known.
pub fn annotate_untagged(paragraphs: &[&str], language: &Language) -> Shard {
    annotate_in(paragraphs, language, None)
}

fn annotate_in(paragraphs: &[&str], language: &Language, model: Option<&Model>) -> Shard {
    let mut pieces: Vec<Piece> = piece_ranges(paragraphs)
        .into_par_iter()
        .map(|lines| Piece::tokenize(paragraphs, lines, language, model))
        .collect();
    let mut forms = Interner::default();
    pieces.iter_mut().for_each(|piece| piece.share_forms(&mut forms));
    let forms = forms.into_strings();
    let types = match model {
        Some(model) => {
            let prepared = Prepared::new(model, &forms);
            pieces.par_iter_mut().with_max_len(1).for_each(|piece| piece.parse(&prepared));
            drop(prepared);
            tagged_types(&mut pieces, &forms, model)
        }
        None => untagged_types(&forms, language),
    };
    join(pieces, types)
}

/// Where each token lies in its paragraph, for a shard that `annotate` made of these paragraphs. The range of a word
/// that the end of a line broke is longer than its form.
pub fn byte_ranges(shard: &Shard, paragraphs: &[&str]) -> Vec<Range<usize>> {
    let mut ranges = Vec::with_capacity(shard.tokens.len());
    for spans in shard.spans.chunk_by(|a, b| a.line == b.line) {
        let (text, mut end) = (paragraphs[spans[0].line as usize], 0);
        for &token in spans.iter().flat_map(|span| &shard.tokens[span.range()]) {
            let range = next_place(text, end, &shard.types.forms[token]);
            end = range.end;
            ranges.push(range);
        }
    }
    ranges
}

/// Forms leave out only white space, invisible characters and line-end hyphens, and none goes on with what it left out.
#[inline]
fn next_place(text: &str, from: usize, form: &str) -> Range<usize> {
    let start = from + usize::from(text.as_bytes().get(from) == Some(&b' '));
    if text.as_bytes()[start..].starts_with(form.as_bytes()) {
        return start..start + form.len();
    }
    let mut written = text[start..].char_indices();
    let mut places =
        form.chars().filter_map(|c| written.find(|it| it.1 == c)).map(|(at, c)| start + at..start + at + c.len_utf8());
    let first = places.next().unwrap_or(start..start);
    first.start..places.last().map_or(first.end, |last| last.end)
}

fn piece_ranges(paragraphs: &[&str]) -> Vec<Range<usize>> {
    let (mut ranges, mut start, mut bytes) = (Vec::new(), 0, 0);
    for (at, paragraph) in paragraphs.iter().enumerate() {
        bytes += paragraph.len();
        if bytes >= PIECE_BYTES || at + 1 == paragraphs.len() {
            ranges.push(start..at + 1);
            (start, bytes) = (at + 1, 0);
        }
    }
    ranges
}

/// Some paragraphs on their way into the shard.
#[derive(Default)]
struct Piece {
    /// Its tokens index first `forms`, then the forms of all pieces, and at last the types.
    shard: Shard,
    forms: Strings,
    tags: Vec<FineTag>,
}

impl Piece {
    fn tokenize(paragraphs: &[&str], lines: Range<usize>, language: &Language, model: Option<&Model>) -> Self {
        let tokenizer = model.map_or_else(|| Tokenizer::untrained(language), Model::tokenizer);
        let (mut shard, mut forms, mut tokens) = (Shard::default(), Interner::default(), Tokens::default());
        for line in lines {
            let rejoined = rejoin(paragraphs[line], language, model);
            let visible = Visible::new(&rejoined);
            tokenizer.tokenize(&visible.text, &mut tokens);
            let (ranges, mut start) = (&tokens.ranges, 0);
            while start < ranges.len() {
                let end = start + sentence_len(&visible.text, &tokens, start, tokenizer.periods);
                shard.tokens.extend(ranges[start..end].iter().map(|token| forms.intern(visible.written(token))));
                shard.links.extend((start..end).map(|at| {
                    let is_mark = tokens.is_mark(&ranges[at]) && at > start && model.is_some();
                    let space_after = ranges.get(at + 1).is_none_or(|next| next.start > ranges[at].end);
                    Link { space_after, ..if is_mark { FOOTNOTE_MARK } else { Link::UNPARSED } }
                }));
                shard.end_sentence(line as u32);
                start = end;
            }
        }
        Self { shard, forms: forms.into_strings(), tags: Vec::new() }
    }

    fn share_forms(&mut self, all_forms: &mut Interner) {
        let ids: Vec<u32> = std::mem::take(&mut self.forms).iter().map(|form| all_forms.intern(form)).collect();
        self.shard.tokens.iter_mut().for_each(|token| *token = ids[*token as usize]);
    }

    /// The marks of footnotes are no part of a sentence's grammar, so the model does not see them.
    fn parse(&mut self, prepared: &Prepared) {
        let Shard { tokens, links, spans, .. } = &mut self.shard;
        self.tags = vec![FineTag::plain(Pos::Punct); tokens.len()];
        for spans in spans.chunks(SENTENCES_AT_ONCE) {
            let (mut places, mut ends) = (Vec::new(), vec![0]);
            for span in spans {
                places.extend(span.range().filter(|&at| links[at].relation != FOOTNOTE_MARK.relation));
                ends.push(places.len());
            }
            let words: Vec<u32> = places.iter().map(|&place| tokens[place]).collect();
            let sentences: Vec<&[u32]> = ends.windows(2).map(|ends| &words[ends[0]..ends[1]]).collect();
            let mut word = 0;
            let tags = prepared.tag_and_parse(&sentences, |at, head, relation| {
                let (place, head) = (places[word], places[word - at + head.unwrap_or(at)]);
                (links[place].head_offset, links[place].relation) = (head.wrapping_sub(place) as i16, relation);
                word += 1;
            });
            places.into_iter().zip(tags).for_each(|(place, tag)| self.tags[place] = tag);
        }
    }
}

fn untagged_types(forms: &Strings, language: &Language) -> TokenTypes {
    let mut types = TokenTypes::default();
    for form in forms.iter() {
        let pos = match (form.contains(char::is_alphabetic), form.contains(char::is_numeric)) {
            _ if form.starts_with('[') => Pos::Punct,
            (true, _) => Pos::X,
            (false, true) => Pos::Num,
            (false, false) => Pos::Punct,
        };
        types.push(form, &language.fold(form), pos);
    }
    types
}

/// Turns the pieces' forms into types, numbered as they first appear.
fn tagged_types(pieces: &mut [Piece], forms: &Strings, model: &Model) -> TokenTypes {
    // The distinct pairs of a form and a tag, sorted: a bit for each of a form's tags, and where its pairs start.
    let mut tag_sets = vec![0u32; forms.len()];
    for (&form, tag) in pieces.iter().flat_map(|piece| piece.shard.tokens.iter().zip(&piece.tags)) {
        tag_sets[form as usize] |= 1 << tag.index();
    }
    let (mut pairs, mut starts) = (Vec::new(), Vec::with_capacity(forms.len()));
    for (form, &tags) in (0u32..).zip(&tag_sets) {
        starts.push(pairs.len() as u32);
        pairs.extend(members(tags.into()).map(|tag| (form, FineTag::at(tag))));
    }
    let lemmas: Vec<String> =
        pairs.par_iter().with_min_len(256).map(|&(form, tag)| model.lemma(&forms[form], tag)).collect();

    let (mut types, mut ids) = (TokenTypes::default(), vec![None; pairs.len()]);
    for (token, tag) in pieces.iter_mut().flat_map(|piece| piece.shard.tokens.iter_mut().zip(&piece.tags)) {
        let (start, tags) = (starts[*token as usize] as usize, tag_sets[*token as usize]);
        let pair = start + (tags & ((1 << tag.index()) - 1)).count_ones() as usize;
        *token = ids[pair].unwrap_or_else(|| {
            let id = types.push(&forms[*token], &lemmas[pair], tag.pos());
            // "walked" is one type, as a past tense and as a participle.
            for other in start..start + tags.count_ones() as usize {
                if pairs[other].1.pos() == tag.pos() && lemmas[other] == lemmas[pair] {
                    ids[other] = Some(id);
                }
            }
            id
        });
    }
    types
}

fn join(pieces: Vec<Piece>, types: TokenTypes) -> Shard {
    let count = pieces.iter().map(|piece| piece.shard.tokens.len()).sum();
    let mut all =
        Shard { types, tokens: Vec::with_capacity(count), links: Vec::with_capacity(count), ..Shard::default() };
    for Piece { shard, .. } in pieces {
        all.links.extend(&shard.links);
        for span in &shard.spans {
            all.tokens.extend(&shard.tokens[span.range()]);
            all.end_sentence(span.line);
        }
    }
    all
}
