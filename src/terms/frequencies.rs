//! How often the words of some text occur: a field's, or general text.

use std::sync::LazyLock;

use sensemill_base::Map;
use xxhash_rust::xxh3::xxh3_64;

/// `models/README.md` has the recipe. A line is a count and the words that have about that count.
static ENGLISH: LazyLock<Frequencies> =
    LazyLock::new(|| Frequencies::parse(include_str!("../../models/general/en.txt")));

/// The runs of letters and digits of a lemma. Counting these makes it no matter what was merged or hyphenated.
pub fn parts(lemma: &str) -> impl Iterator<Item = &str> {
    lemma.split(|letter: char| !letter.is_alphanumeric()).filter(|part| !part.is_empty())
}

pub fn hash_of(part: &str) -> u64 {
    xxh3_64(part.as_bytes())
}

#[derive(Default)]
pub struct Frequencies {
    counts: Map<u64, u64>,
    total: u64,
}

impl Frequencies {
    /// Those that ship for the language of an ISO 639 code.
    pub fn general(language: &str) -> Option<&'static Self> {
        (language == "en").then(|| &*ENGLISH)
    }

    fn parse(list: &str) -> Self {
        let mut general = Self::default();
        for (count, words) in list.lines().filter_map(|line| line.split_once('\t')) {
            let count = count.parse().expect("a line starts with a count");
            words.split(' ').for_each(|word| general.add_word(word, count));
        }
        general
    }

    pub fn add_word(&mut self, lemma: &str, count: u64) {
        parts(lemma).for_each(|part| self.add(hash_of(part), count));
    }

    pub fn add(&mut self, hash: u64, count: u64) {
        *self.counts.entry(hash).or_default() += count;
        self.total += count;
    }

    pub fn total(&self) -> u64 {
        self.total
    }

    pub fn count(&self, part: &str) -> u64 {
        self.counts.get(&hash_of(part)).copied().unwrap_or(0)
    }

    pub fn per_million(&self, part: &str) -> f32 {
        self.count(part) as f32 * 1e6 / self.total.max(1) as f32
    }
}
