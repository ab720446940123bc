//! Finds the phrases that may be names or terms, and tests them once the whole corpus is counted.

use std::ops::Range;

use sensemill_base::Map;
use sensemill_text::{Pos, Relation, Sentence, Shard};

use super::spellings::{MAX_TOKENS, Spellings};

/// A phrase that comes back within so many tokens is being talked about. Lines would depend on how the text was saved.
pub const NEARBY_TOKENS: u32 = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PhraseKind {
    /// One word, counted only to judge the phrases that hold it.
    Word,
    /// A whole run of capitalised words: "New York".
    Name,
    /// Two such runs around a preposition: "Gulf of Mexico".
    LinkedName,
    /// A noun with the modifiers next to it: "sea lion", "black hole".
    Compound,
}

impl PhraseKind {
    pub const ALL: [Self; 4] = [Self::Word, Self::Name, Self::LinkedName, Self::Compound];
}

#[derive(Clone, Copy, Debug)]
pub struct Phrase<S> {
    pub text: S,
    pub kind: PhraseKind,
    pub count: u64,
    /// The occurrences that closely follow another.
    pub repeats: u64,
}

/// A shard's candidates, and the words that they are made of.
pub fn count_phrases(shard: &Shard) -> Vec<Phrase<String>> {
    let spellings = Spellings::new(&shard.types);
    let mut phrases: Vec<Phrase<String>> = Vec::new();
    let mut seen: Map<(u64, PhraseKind), (usize, u32)> = Map::default();
    for span in &shard.spans {
        let sentence = shard.sentence(span);
        find_candidates(sentence, &spellings, |range, kind| {
            let (tokens, inflected) = (&sentence.tokens[range], kind == PhraseKind::Compound);
            let (index, last) = seen.entry((spellings.hash(tokens, inflected), kind)).or_insert_with(|| {
                phrases.push(Phrase {
                    text: spellings.text(&shard.types, tokens, inflected),
                    kind,
                    count: 0,
                    repeats: 0,
                });
                (phrases.len() - 1, span.start)
            });
            let phrase = &mut phrases[*index];
            phrase.repeats += u64::from(phrase.count > 0 && span.start - *last <= NEARBY_TOKENS);
            phrase.count += 1;
            *last = span.start;
        });
    }
    for (id, count) in (0..).zip(shard.type_counts()).filter(|&(_, count)| count > 0) {
        let mut add = |text: &str| {
            phrases.push(Phrase { text: text.into(), kind: PhraseKind::Word, count: count.into(), repeats: 0 })
        };
        add(&shard.types.words[id]);
        if spellings.lowered[id] != shard.types.words[id] {
            add(&spellings.lowered[id]);
        }
    }
    phrases
}

fn find_candidates(sentence: Sentence, spellings: &Spellings, mut found: impl FnMut(Range<usize>, PhraseKind)) {
    let (mut at, mut last_name) = (0, 0..0);
    while at < sentence.len() {
        let name = at..spellings.name_end(sentence, at);
        if name.is_empty() {
            compounds_ending_at(sentence, spellings, at).for_each(|start| found(start..at + 1, PhraseKind::Compound));
            at += 1;
            continue;
        }
        if (2..=MAX_TOKENS).contains(&name.len()) {
            found(name.clone(), PhraseKind::Name);
        }
        let linked = !last_name.is_empty() && last_name.end + 1 == at && sentence.pos(at - 1) == Pos::Adp;
        if linked && name.end - last_name.start <= MAX_TOKENS {
            found(last_name.start..name.end, PhraseKind::LinkedName);
        }
        (at, last_name) = (name.end, name);
    }
}

/// The starts of the two- and three-word compounds that end with this token.
fn compounds_ending_at(sentence: Sentence, spellings: &Spellings, head: usize) -> impl Iterator<Item = usize> {
    let reach = if sentence.pos(head) == Pos::Noun { 2 } else { 0 };
    (head.saturating_sub(reach)..head).rev().take_while(move |&at| {
        let modifies = match sentence.pos(at) {
            Pos::Noun | Pos::Adj => matches!(sentence.relation(at), Relation::Compound | Relation::Amod),
            _ => false,
        };
        modifies
            && sentence.head(at).is_some_and(|to| to > at && to <= head)
            && spellings.is_alphabetic(sentence.tokens[at])
    })
}

/// What makes a candidate a term.
pub struct TermTests {
    pub min_name_count: u64,
    pub min_compound_count: u64,
    /// Bits of pointwise mutual information between a compound's halves.
    pub min_association: f64,
    /// The share of a compound's occurrences that closely follow another. A text returns to its terms ("black hole")
    /// and not to its collocations ("large number"), which association alone cannot tell apart.
    pub min_repetition: f64,
}

impl TermTests {
    /// `count_of` gives the count of a word or of a shorter compound, in a corpus of `tokens`.
    pub fn accept(&self, phrase: &Phrase<&str>, tokens: u64, count_of: impl Fn(&str) -> u64) -> bool {
        let (Some((first, rest)), Some((start, last))) = (phrase.text.split_once(' '), phrase.text.rsplit_once(' '))
        else {
            return false;
        };
        let count = |text| count_of(text).max(phrase.count) as f64;
        let association = |a, b| (phrase.count as f64 * tokens as f64 / (count(a) * count(b))).log2();
        match phrase.kind {
            PhraseKind::Word => false,
            PhraseKind::Name => phrase.count >= self.min_name_count,
            // "Smith of Boston" is two names, each mostly seen without the other.
            PhraseKind::LinkedName => {
                phrase.count >= self.min_compound_count
                    && phrase.count as f64 >= 0.1 * count(first).min(count(last))
                    && phrase.repeats as f64 >= 0.5 * self.min_repetition * phrase.count as f64
            }
            PhraseKind::Compound => {
                phrase.count >= self.min_compound_count
                    && phrase.repeats as f64 >= self.min_repetition * phrase.count as f64
                    && association(first, rest).min(association(start, last)) >= self.min_association
            }
        }
    }
}
