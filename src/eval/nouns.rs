//! WordNet's nouns as a judge of words, and the nouns of a build that are put before it.

use std::cmp::Reverse;
use std::ops::RangeInclusive;
use std::path::Path;

use sensemill_base::{Result, keep_best};
use sensemill_text::Pos;

use super::statistics::lot;
use crate::build::Build;
use crate::build::read_words;
use crate::formats::terms;
use crate::wordnet::Wordnet;

const BAND_WORDS: usize = 1000;
const RARE_COUNTS: RangeInclusive<u64> = 30..=300;
/// Hypernyms that are true of almost anything.
const VACUOUS: &str = "entity abstraction object thing whole unit group matter part form type kind sort example one \
                       way item piece variety number set member portion something";

/// The tags of the words that are scored: names are left out, as WordNet has few.
pub fn is_common_noun(pos: Pos) -> bool {
    matches!(pos, Pos::Noun | Pos::X)
}

/// The noun synsets of a word, or else of its singular.
pub fn synsets(wordnet: &Wordnet, word: &str) -> Vec<u32> {
    let known =
        |word: &str| Some(wordnet.synsets_of(word, Pos::Noun).collect::<Vec<_>>()).filter(|all| !all.is_empty());
    Wordnet::singular(word, known).unwrap_or_default()
}

pub fn is_noun(wordnet: &Wordnet, word: &str) -> bool {
    wordnet.senses_of(word, Pos::Noun).next().is_some()
}

/// The edges between the nearest of some synsets and the nearest synset of a word.
pub fn distance(wordnet: &Wordnet, from: &[u32], word: &str) -> Option<u32> {
    let nearest = |to: u32| from.iter().filter_map(|&from| wordnet.distance(from, to)).min();
    synsets(wordnet, word).into_iter().filter_map(nearest).min()
}

pub fn is_vacuous(word: &str) -> bool {
    Wordnet::singular(word, |word| VACUOUS.split(' ').find(|vague| *vague == word)).is_some()
}

/// Whether some synset of `hypernym` lies above some synset of `hyponym`, and says something.
pub fn is_a(wordnet: &Wordnet, hyponym: &str, hypernym: &str) -> bool {
    let broader = synsets(wordnet, hypernym);
    let is_below = |synset: u32| wordnet.ancestors[synset][1..].iter().any(|above| broader.contains(&above.id));
    hyponym != hypernym && synsets(wordnet, hyponym).into_iter().any(is_below) && !is_vacuous(hypernym)
}

/// Named bands of nouns.
pub struct Sample(pub Vec<(&'static str, Vec<String>)>);

impl Sample {
    /// Of the build's nouns that WordNet has, the most frequent, and as many rare ones drawn by lot.
    pub fn draw(build: &Build, wordnet: &Wordnet) -> Result<Self> {
        let (words, counts) = read_words(&build.table("words")?, 1)?;
        let mut nouns: Vec<(Reverse<u64>, &str)> = (0..words.len() as u32)
            .filter(|&word| is_common_noun(words.pos(word)) && is_noun(wordnet, words.word(word)))
            .map(|word| (Reverse(counts[word as usize]), words.word(word)))
            .collect();
        nouns.sort_unstable();
        let mut rare = nouns.split_off(nouns.len().min(BAND_WORDS));
        rare.retain(|(Reverse(count), _)| RARE_COUNTS.contains(count));
        keep_best(&mut rare, BAND_WORDS, |a, b| lot(a.1).cmp(&lot(b.1)));
        let spell = |band: Vec<(_, &str)>| band.into_iter().map(|(_, word)| word.to_owned()).collect();
        Ok(Self(vec![("frequent", spell(nouns)), ("rare", spell(rare))]))
    }

    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self(vec![("listed", terms::read_words(path)?)]))
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(|(_, words)| words).map(String::as_str)
    }
}
