use std::ops::Range;

use sensemill_base::Interner;
use sensemill_text::Pos;

/// Words, each a spelling with a tag, numbered in the order of those strings. So ties that break by id break by string.
#[derive(Default)]
pub struct Vocabulary {
    spellings: Interner,
    /// For each spelling, its first word.
    first_words: Vec<u32>,
    /// For each word, its spelling and tag.
    words: Vec<(u32, Pos)>,
}

impl Vocabulary {
    /// Adds a word that sorts after all others.
    pub fn push(&mut self, word: &str, pos: Pos) -> u32 {
        let spelling = self.spellings.intern(word);
        if spelling as usize == self.first_words.len() {
            self.first_words.push(self.words.len() as u32);
        }
        self.words.push((spelling, pos));
        self.words.len() as u32 - 1
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    #[inline]
    pub fn word(&self, id: u32) -> &str {
        &self.spellings[self.spelling(id)]
    }

    #[inline]
    pub fn pos(&self, id: u32) -> Pos {
        self.words[id as usize].1
    }

    /// The word's id among `spellings`, which it shares with the words that differ only in tag.
    #[inline]
    pub fn spelling(&self, id: u32) -> u32 {
        self.words[id as usize].0
    }

    pub fn spellings(&self) -> &Interner {
        &self.spellings
    }

    #[inline]
    pub fn with_spelling(&self, spelling: u32) -> Range<u32> {
        let first = |spelling: u32| self.first_words.get(spelling as usize).copied().unwrap_or(self.len() as u32);
        first(spelling)..first(spelling.saturating_add(1))
    }

    /// The words spelled so, one for each tag.
    pub fn spelled(&self, word: &str) -> Range<u32> {
        self.spellings.id(word).map_or(0..0, |spelling| self.with_spelling(spelling))
    }

    #[inline]
    pub fn tagged(&self, spelling: u32, pos: Pos) -> Option<u32> {
        self.with_spelling(spelling).find(|&id| self.pos(id) == pos)
    }

    pub fn id(&self, word: &str, pos: Pos) -> Option<u32> {
        self.tagged(self.spellings.id(word)?, pos)
    }
}

impl<'a> FromIterator<(&'a str, Pos)> for Vocabulary {
    /// Takes words in any order, with repeats.
    fn from_iter<I: IntoIterator<Item = (&'a str, Pos)>>(words: I) -> Self {
        let mut words: Vec<_> = words.into_iter().collect();
        words.sort_unstable();
        words.dedup();
        let mut vocabulary = Self::default();
        for (word, pos) in words {
            vocabulary.push(word, pos);
        }
        vocabulary
    }
}
