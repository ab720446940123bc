use sensemill_base::{Error, Interner, Result};
use sensemill_text::Pos;

use crate::counts::Vocabulary;
use crate::graph::Graph;

/// The parts of `word#POS#n`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SenseName<'a> {
    pub word: &'a str,
    pub pos: Pos,
    pub number: u32,
}

impl<'a> SenseName<'a> {
    /// Splits from the right, as the word may hold `#` itself.
    pub fn parse(name: &'a str) -> Option<Self> {
        let (rest, number) = name.rsplit_once('#')?;
        let (word, pos) = rest.rsplit_once('#')?;
        Some(Self { word, pos: Pos::from_name(pos)?, number: number.parse().ok()? })
    }
}

impl std::fmt::Display for SenseName<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}#{}#{}", self.word, self.pos, self.number)
    }
}

/// Every induced sense. Senses are numbered in the byte order of their names.
pub struct Inventory {
    /// The words that have senses or are members of one.
    pub words: Vocabulary,
    pub names: Interner,
    /// For each sense, its members among `words`, best first.
    pub members: Graph,
    owners: Vec<u32>,
    /// The senses ordered by word, and where each word's begin.
    by_word: Vec<u32>,
    word_starts: Vec<u32>,
}

impl Inventory {
    pub fn new(words: Vocabulary, names: Interner, members: Graph) -> Result<Self> {
        let owner = |name: &str| {
            let word = SenseName::parse(name).and_then(|name| words.id(name.word, name.pos));
            word.ok_or_else(|| Error::Failed(format!("the sense `{name}` is not named after its word, as word#POS#n")))
        };
        let owners = names.iter().map(owner).collect::<Result<Vec<u32>>>()?;
        let mut by_word: Vec<u32> = (0..names.len() as u32).collect();
        by_word.sort_by_key(|&sense| owners[sense as usize]);
        let start = |word| by_word.partition_point(|&sense| owners[sense as usize] < word) as u32;
        let word_starts = (0..=words.len() as u32).map(start).collect();
        Ok(Self { words, names, members, owners, by_word, word_starts })
    }

    pub fn len(&self) -> usize {
        self.owners.len()
    }

    /// The word that the sense belongs to.
    #[inline]
    pub fn word_of(&self, sense: u32) -> u32 {
        self.owners[sense as usize]
    }

    /// The members of each of a word's senses.
    pub fn spelled_members(&self, word: u32) -> Vec<Vec<&str>> {
        self.senses_of(word).iter().map(|&sense| super::spelled(&self.members[sense], &self.words)).collect()
    }

    #[inline]
    pub fn senses_of(&self, word: u32) -> &[u32] {
        &self.by_word[self.word_starts[word as usize] as usize..self.word_starts[word as usize + 1] as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_may_hold_the_separator() {
        let name = SenseName { word: "c#", pos: Pos::Propn, number: 12 };
        assert_eq!(name.to_string(), "c##PROPN#12");
        assert_eq!(SenseName::parse("c##PROPN#12"), Some(name));
        assert_eq!(SenseName::parse("c##0"), None);
    }
}
