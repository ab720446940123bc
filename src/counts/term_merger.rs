//! Finds the names and multiword terms of a text.

use std::hash::BuildHasher;
use std::ops::Range;

use sensemill_base::{Map, Strings};
use sensemill_text::{Pos, Relation, Sentence, Shard, term_parts};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::merges::{Merges, head_of};
use super::spellings::{MAX_TOKENS, Spellings, Step};

const FILTER_BITS: u32 = 22;

/// What the known terms say of a sequence of tokens.
#[derive(Clone, Copy, Default)]
struct Entry {
    continues: bool,
    name: bool,
    compound: bool,
    listed: bool,
    /// If it is a term, its place in `TermMerger::terms`.
    term: u32,
    /// The term of which it is a written form, whose head may stand anywhere. "Coral Reefs" may be a name as well.
    form_of: Option<u32>,
}

/// The known terms, as a trie of hashes.
pub struct TermMerger {
    entries: Map<u64, Entry>,
    terms: Strings,
    /// A bit for the high bits of each hash. Most lookups find nothing, and this says so from the cache.
    filter: Vec<u64>,
    has_names: bool,
    /// Of all that was added.
    fingerprint: u64,
}

struct Match {
    range: Range<usize>,
    /// None for a rare name.
    term: Option<u32>,
    /// Without one, the phrase takes its head's tag.
    pos: Option<Pos>,
}

impl Default for TermMerger {
    fn default() -> Self {
        let filter = vec![0; 1 << (FILTER_BITS - 6)];
        Self { entries: Map::default(), terms: Strings::default(), filter, has_names: false, fingerprint: 0 }
    }
}

fn filter_bit(hash: u64) -> (usize, u64) {
    let bit = hash >> (64 - FILTER_BITS);
    (bit as usize / 64, 1 << (bit % 64))
}

impl TermMerger {
    /// A name matches capitalised words, a noun ends in a noun, and a term of any other tag matches any words.
    /// Of terms that differ only in the spaces around their punctuation, the first listed one gives the spelling.
    pub fn add(&mut self, term: &str, pos: Pos) {
        self.add_with_forms(term, pos, "");
    }

    /// The same for a noun that is also known by its written `forms`, between tabs.
    pub fn add_with_forms(&mut self, term: &str, pos: Pos, forms: &str) {
        self.has_names |= pos == Pos::Propn;
        let hash = |seed, text: &str| xxh3_64_with_seed(text.as_bytes(), seed);
        self.fingerprint = [term, pos.name(), forms].into_iter().fold(self.fingerprint, hash);
        let id = self.terms.push(term);
        let entry = self.entry_of(term);
        if !entry.listed {
            entry.term = id;
        }
        match pos {
            Pos::Propn => entry.name = true,
            Pos::Noun => entry.compound = true,
            _ => entry.listed = true,
        }
        for form in forms.split_terminator('\t') {
            self.entry_of(form).form_of.get_or_insert(id);
        }
    }

    fn entry_of(&mut self, text: &str) -> &mut Entry {
        let mut hash = 0;
        term_parts(text, |part| {
            self.entry_mut(hash).continues = true;
            hash = Step::of_part(part).after(hash);
        });
        self.entry_mut(hash)
    }

    /// The spelling that a listed term has among the words.
    pub fn spelling(&self, term: &str) -> &str {
        &self.terms[self.entry(Step::new(term).after(0)).term]
    }

    /// The listed terms that the shard holds, with their counts. One that lies inside a longer term counts too.
    pub fn count_listed(&self, shard: &Shard) -> impl Iterator<Item = (&str, u32)> {
        let mut counts = Map::<&str, u32>::default();
        self.find_listed(shard, |_, term| *counts.entry(term).or_default() += 1);
        counts.into_iter()
    }

    /// Visits each occurrence of a listed term, with its sentence.
    pub fn find_listed<'a>(&'a self, shard: &Shard, mut visit: impl FnMut(Sentence, &'a str)) {
        let spellings = Spellings::new(&shard.types);
        for sentence in shard.sentences() {
            for start in 0..sentence.len() {
                self.walk(sentence, &spellings, start, |_, readings| {
                    readings
                        .iter()
                        .find(|entry| entry.listed)
                        .into_iter()
                        .for_each(|entry| visit(sentence, &self.terms[entry.term]));
                });
            }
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
            let hash = first.form.after(0);
            self.may_hold(second.form.after(hash)) | self.may_hold(second.lemma.after(hash))
        };
        tokens.array_windows().map(may_start).chain([false]).collect()
    }

    /// Where the shard has terms.
    pub fn merges(&self, shard: &Shard) -> Merges {
        let (spellings, mut merges) = (Spellings::new(&shard.types), Merges::default());
        let (mut matches, mut known) = (Vec::new(), Map::<u64, u32>::default());
        for (sentence, span) in shard.sentences().zip(&shard.spans) {
            self.find(sentence, &spellings, &mut matches);
            for Match { range, term, pos } in matches.drain(..) {
                let phrase = &sentence.tokens[range.clone()];
                let pos = pos.unwrap_or_else(|| sentence.pos(head_of(sentence, &range)));
                // The spaces count, as "D.C." and "D.C ." are two forms.
                let key = known.hasher().hash_one((phrase, term, pos, spaces(sentence, &range)));
                let id = *known.entry(key).or_insert_with(|| {
                    let rare_name = || spellings.text(&shard.types, phrase, false);
                    let word = term.map_or_else(rare_name, |term| self.terms[term].to_owned());
                    merges.types.push(&sentence.text(range.clone()), &word, pos)
                });
                merges.terms.push([span.start + range.start as u32, range.len() as u32, id]);
            }
        }
        merges
    }

    /// Differs, but for a rare accident, wherever `merges` would.
    pub fn fingerprint(&self, shard: &Shard) -> u64 {
        xxh3_64_with_seed(bytemuck::cast_slice(&shard.tokens), self.fingerprint ^ shard.types.len() as u64)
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
                    term: None,
                    pos: Some(Pos::Propn),
                })
            });
            at = found.as_ref().map_or(at + 1, |found| found.range.end);
            matches.extend(found);
        }
    }

    fn longest(&self, sentence: Sentence, spellings: &Spellings, start: usize) -> Option<Match> {
        let spelling = |at: usize| &spellings.types[sentence.tokens[at] as usize];
        let mut best = None;
        self.walk(sentence, spellings, start, |at, [as_written, as_lemma]| {
            let (term, pos) = match as_written.form_of {
                _ if at == start => return,
                _ if as_written.listed => (as_written.term, None),
                _ if as_lemma.listed => (as_lemma.term, None),
                _ if as_written.name && spelling(start).capitalised && spelling(at).capitalised => {
                    (as_written.term, Some(Pos::Propn))
                }
                Some(term) if is_nominal(sentence, start..at + 1) => {
                    (if as_written.compound { as_written.term } else { term }, Some(Pos::Noun))
                }
                _ if as_lemma.compound && spelling(at).pos == Pos::Noun => (as_lemma.term, Some(Pos::Noun)),
                _ => return,
            };
            best = Some(Match { range: start..at + 1, term: Some(term), pos });
        });
        best
    }

    /// Visits each token that may end a term from `start`, with the phrase's entries: as written, and ending in a lemma.
    #[inline]
    fn walk(&self, sentence: Sentence, spellings: &Spellings, start: usize, mut visit: impl FnMut(usize, [Entry; 2])) {
        let mut hash = 0;
        for at in start..sentence.len() {
            let last = &spellings.types[sentence.tokens[at] as usize];
            let as_written = self.entry(last.form.after(hash));
            let as_lemma = if last.lemma == last.form { as_written } else { self.entry(last.lemma.after(hash)) };
            visit(at, [as_written, as_lemma]);
            if !as_written.continues {
                break;
            }
            hash = last.form.after(hash);
        }
    }
}

/// "blood tests" is no term in "the blood tests positive".
fn is_nominal(sentence: Sentence, phrase: Range<usize>) -> bool {
    let is_predicate = |at: usize| {
        matches!(sentence.pos(at), Pos::Verb | Pos::Aux)
            && !matches!(sentence.relation(at), Relation::Amod | Relation::Compound | Relation::Acl)
    };
    !phrase.into_iter().any(is_predicate)
}

/// A bit for each of a phrase's last tokens that a space precedes.
fn spaces(sentence: Sentence, phrase: &Range<usize>) -> u64 {
    (phrase.start..phrase.end - 1).fold(0, |bits, at| bits << 1 | u64::from(sentence.link(at).space_after))
}

#[cfg(test)]
mod tests {
    use sensemill_text::{Model, annotate};

    use super::*;

    #[test]
    fn a_term_s_plural_stays_the_term_though_a_name_is_spelled_like_it() {
        let text = ["Fish live on coral reefs.", "She read Coral Reefs twice."];
        let (shard, mut terms) = (annotate(&text, Some(Model::english())), TermMerger::default());
        terms.add_with_forms("coral reef", Pos::Noun, "coral reefs\tcoral reef");
        terms.add("coral reefs", Pos::Propn);
        let types = terms.merges(&shard).types;
        let found = Vec::from_iter(types.words.iter().zip(types.pos));
        assert_eq!(found, [("coral reef", Pos::Noun), ("coral reefs", Pos::Propn)]);
    }
}
