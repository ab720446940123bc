//! Makes each name and multiword term one token.

use std::ops::Range;

use sensemill_base::{Map, Strings};
use sensemill_text::{Link, Pos, Sentence, Shard, TokenTypes};
use xxhash_rust::xxh3::xxh3_64;

/// The longest phrase that is found from the corpus. A longer run of names is a list or a title in capitals.
pub(super) const MAX_TOKENS: usize = 6;

const FILTER_BITS: u32 = 22;

fn extend(hash: u64, token: u64) -> u64 {
    (hash.rotate_left(29) ^ token).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// What phrases need to know of each token type of a shard. A phrase is spelled as its lower-cased forms; an
/// inflected one ends in its lemma instead ("civil rights movement").
pub(super) struct Spellings {
    pub lowered: Strings,
    types: Vec<Spelling>,
}

struct Spelling {
    form_hash: u64,
    lemma_hash: u64,
    pos: Pos,
    capitalised: bool,
    alphabetic: bool,
}

impl Spellings {
    pub fn new(types: &TokenTypes) -> Self {
        let lowered: Strings = types.forms.iter().map(str::to_lowercase).collect();
        let spelling = |id: u32| Spelling {
            form_hash: xxh3_64(lowered[id].as_bytes()),
            lemma_hash: xxh3_64(types.words[id].as_bytes()),
            pos: types.pos[id as usize],
            capitalised: types.forms[id].starts_with(char::is_uppercase),
            alphabetic: types.forms[id].starts_with(char::is_alphabetic),
        };
        Self { types: (0..types.len() as u32).map(spelling).collect(), lowered }
    }

    pub fn is_alphabetic(&self, token: u32) -> bool {
        self.types[token as usize].alphabetic
    }

    pub fn hash(&self, tokens: &[u32], inflected: bool) -> u64 {
        tokens.iter().zip(1..).fold(0, |hash, (&token, length)| {
            let token = &self.types[token as usize];
            extend(hash, if inflected && length == tokens.len() { token.lemma_hash } else { token.form_hash })
        })
    }

    pub fn text(&self, types: &TokenTypes, tokens: &[u32], inflected: bool) -> String {
        let mut text = String::with_capacity(32);
        for (&token, length) in tokens.iter().zip(1..) {
            text.push_str(if inflected && length == tokens.len() { &types.words[token] } else { &self.lowered[token] });
            text.extend((length < tokens.len()).then_some(' '));
        }
        text
    }

    /// The end of the name that starts here, or `start` if none does. Taggers call the "Table" of "Table Mountain" a
    /// noun, so a capital within a sentence counts too, as long as the run holds a proper noun.
    #[inline]
    pub fn name_end(&self, sentence: Sentence, start: usize) -> usize {
        let (mut end, mut proper) = (start, false);
        for (at, &token) in sentence.tokens.iter().enumerate().skip(start) {
            let token = &self.types[token as usize];
            match token.pos {
                Pos::Propn if token.alphabetic => proper = true,
                Pos::Noun | Pos::Adj if token.capitalised && at > 0 => {}
                _ => break,
            }
            if proper && token.pos != Pos::Adj {
                end = at + 1;
            }
            if at - start > 2 * MAX_TOKENS {
                break;
            }
        }
        end
    }
}

/// What the known terms say of a sequence of tokens.
#[derive(Clone, Copy, Default)]
struct Entry {
    continues: bool,
    name: bool,
    compound: bool,
    listed: bool,
}

/// The known terms, as a trie of hashes.
pub struct TermMerger {
    entries: Map<u64, Entry>,
    /// A bit for the high bits of each hash. Most lookups find nothing, and this says so from the cache.
    filter: Vec<u64>,
    has_names: bool,
}

struct Match {
    range: Range<usize>,
    inflected: bool,
    /// Without one, the phrase takes its head's tag.
    pos: Option<Pos>,
}

impl Default for TermMerger {
    fn default() -> Self {
        Self { entries: Map::default(), filter: vec![0; 1 << (FILTER_BITS - 6)], has_names: false }
    }
}

fn filter_bit(hash: u64) -> (usize, u64) {
    let bit = hash >> (64 - FILTER_BITS);
    (bit as usize / 64, 1 << (bit % 64))
}

impl TermMerger {
    /// A name matches capitalised words, a noun ends in a noun, and a term of any other tag matches any words.
    pub fn add(&mut self, term: &str, pos: Pos) {
        let mut hash = 0;
        for word in term.split(' ') {
            self.entry_mut(hash).continues = true;
            hash = extend(hash, xxh3_64(word.as_bytes()));
        }
        self.has_names |= pos == Pos::Propn;
        let entry = self.entry_mut(hash);
        match pos {
            Pos::Propn => entry.name = true,
            Pos::Noun => entry.compound = true,
            _ => entry.listed = true,
        }
    }

    fn entry_mut(&mut self, hash: u64) -> &mut Entry {
        let (word, bit) = filter_bit(hash);
        self.filter[word] |= bit;
        self.entries.entry(hash).or_default()
    }

    #[inline]
    fn may_hold(&self, hash: u64) -> bool {
        let (word, bit) = filter_bit(hash);
        self.filter[word] & bit != 0
    }

    #[inline]
    fn entry(&self, hash: u64) -> Entry {
        if self.may_hold(hash) { self.entries.get(&hash).copied().unwrap_or_default() } else { Entry::default() }
    }

    /// For each token, whether a term may start with it and the next. No branch, so that the cache misses overlap.
    fn possible_starts(&self, tokens: &[u32], spellings: &Spellings) -> Vec<bool> {
        let may_start = |pair: &[u32; 2]| {
            let [first, second] = pair.map(|token| &spellings.types[token as usize]);
            let hash = extend(0, first.form_hash);
            self.may_hold(extend(hash, second.form_hash)) | self.may_hold(extend(hash, second.lemma_hash))
        };
        tokens.array_windows().map(may_start).chain([false]).collect()
    }

    pub fn merge(&self, shard: &mut Shard) {
        self.merge_telling(shard, |_| ());
    }

    /// Merges `places` too, which has a range for each token.
    pub fn merge_with_places(&self, shard: &mut Shard, places: &mut Vec<Range<usize>>) {
        let (mut merged, mut copied) = (Vec::with_capacity(places.len()), 0);
        self.merge_telling(shard, |term| {
            merged.extend_from_slice(&places[copied..term.start]);
            merged.push(places[term.start].start..places[term.end - 1].end);
            copied = term.end;
        });
        merged.extend_from_slice(&places[copied..]);
        *places = merged;
    }

    /// `merged` is given the tokens of each term, as they were numbered before.
    fn merge_telling(&self, shard: &mut Shard, mut merged: impl FnMut(Range<usize>)) {
        let spellings = Spellings::new(&shard.types);
        let (mut tokens, mut links) = (Vec::with_capacity(shard.tokens.len()), Vec::with_capacity(shard.links.len()));
        let (mut new_types, mut known) = (TokenTypes::default(), Map::<u64, u32>::default());
        let (mut matches, mut places) = (Vec::new(), Vec::new());
        for index in 0..shard.spans.len() {
            let (sentence, start) = (shard.sentence(&shard.spans[index]), tokens.len());
            self.find(sentence, &spellings, &mut matches);
            let mut copied = 0;
            for found in &matches {
                let phrase = &sentence.tokens[found.range.clone()];
                let pos = found.pos.unwrap_or_else(|| sentence.pos(head_of(sentence, &found.range)));
                let key = phrase
                    .iter()
                    .fold(extend(found.inflected.into(), pos as u64 + 1), |hash, &token| extend(hash, token.into()));
                let id = *known.entry(key).or_insert_with(|| {
                    let word = spellings.text(&shard.types, phrase, found.inflected);
                    shard.types.len() as u32 + new_types.push(&sentence.text(found.range.clone()), &word, pos)
                });
                tokens.extend(&sentence.tokens[copied..found.range.start]);
                tokens.push(id);
                copied = found.range.end;
                let first = shard.spans[index].start as usize;
                merged(first + found.range.start..first + found.range.end);
            }
            tokens.extend(&sentence.tokens[copied..]);
            relink(sentence, &matches, &mut places, &mut links);
            (shard.spans[index].start, shard.spans[index].end) = (start as u32, tokens.len() as u32);
        }
        for id in 0..new_types.len() as u32 {
            shard.types.push(&new_types.forms[id], &new_types.words[id], new_types.pos[id as usize]);
        }
        (shard.tokens, shard.links) = (tokens, links);
    }

    fn find(&self, sentence: Sentence, spellings: &Spellings, matches: &mut Vec<Match>) {
        matches.clear();
        let may_start = self.possible_starts(sentence.tokens, spellings);
        let known_at = |at: usize| may_start[at].then(|| self.longest(sentence, spellings, at)).flatten();
        let mut at = 0;
        while at < sentence.len() {
            let name_end = if self.has_names { spellings.name_end(sentence, at) } else { at };
            let found = known_at(at).filter(|found| found.range.end >= name_end || name_end - at > 3).or_else(|| {
                // A rare name is one token too, or its parts would pass for uses of "table" and "john". It stops
                // before a known name that ends the run: "Senator | Hillary Clinton".
                let ends_run = |&start: &usize| known_at(start).is_some_and(|found| found.range.end >= name_end);
                let end = (at + 1..name_end).find(ends_run).unwrap_or(name_end);
                (2..=MAX_TOKENS).contains(&(end - at)).then_some(Match {
                    range: at..end,
                    inflected: false,
                    pos: Some(Pos::Propn),
                })
            });
            at = found.as_ref().map_or(at + 1, |found| found.range.end);
            matches.extend(found);
        }
    }

    fn longest(&self, sentence: Sentence, spellings: &Spellings, start: usize) -> Option<Match> {
        let spelling = |at: usize| &spellings.types[sentence.tokens[at] as usize];
        let entry = |hash| self.entry(hash);
        let (mut hash, mut best) = (extend(0, spelling(start).form_hash), None);
        for at in start + 1..sentence.len() {
            let last = spelling(at);
            let as_written = entry(extend(hash, last.form_hash));
            let as_lemma =
                if last.lemma_hash == last.form_hash { as_written } else { entry(extend(hash, last.lemma_hash)) };
            let found = |inflected, pos| Some(Match { range: start..at + 1, inflected, pos });
            if as_written.listed || as_lemma.listed {
                best = found(!as_written.listed, None);
            } else if as_written.name && spelling(start).capitalised && last.capitalised {
                best = found(false, Some(Pos::Propn));
            } else if as_lemma.compound && last.pos == Pos::Noun {
                best = found(true, Some(Pos::Noun));
            }
            if !as_written.continues {
                break;
            }
            hash = extend(hash, last.form_hash);
        }
        best
    }
}

/// The token of a phrase that is nearest to the root. Keeping its arc, and no other, leaves the parse a tree.
fn head_of(sentence: Sentence, phrase: &Range<usize>) -> usize {
    let mut outward = phrase.clone().rev().filter(|&at| sentence.head(at).is_none_or(|head| !phrase.contains(&head)));
    let last = outward.next().unwrap_or(phrase.end - 1);
    let depth = |at: usize| std::iter::successors(Some(at), |&at| sentence.head(at)).take(sentence.len()).count();
    outward.fold(last, |best, at| if depth(at) < depth(best) { at } else { best })
}

/// Appends the sentence's links as they are once each match is one token.
fn relink(sentence: Sentence, matches: &[Match], places: &mut Vec<usize>, links: &mut Vec<Link>) {
    if matches.is_empty() || sentence.links.is_empty() {
        return links.extend(sentence.links);
    }
    let mut removed = 0;
    places.clear();
    for Match { range, .. } in matches {
        places.extend(places.len() - removed..range.start - removed);
        places.resize(range.end, range.start - removed);
        removed += range.len() - 1;
    }
    places.extend(places.len() - removed..sentence.len() - removed);
    let moved = |at: usize| {
        let head = places[sentence.head(at).unwrap_or(at)];
        Link { head_offset: (head as isize - places[at] as isize) as i16, ..sentence.links[at] }
    };
    let mut copied = 0;
    for Match { range, .. } in matches {
        links.extend((copied..range.start).map(moved));
        links.push(Link { space_after: sentence.links[range.end - 1].space_after, ..moved(head_of(sentence, range)) });
        copied = range.end;
    }
    links.extend((copied..sentence.len()).map(moved));
}
