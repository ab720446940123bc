//! The tokens that stand next to a word when it has one sense or another.

use std::ops::Range;

use sensemill_base::{Interner, Map};
use sensemill_text::Pos;

use super::{Candidates, Word};

/// The feature that every mention has, and so counts the mentions of a sense.
const ANY: &str = "any";
/// How far away a neighbouring content word may be.
const REACH: usize = 4;
/// How many mentions a feature needs before its own counts weigh as much as the word's.
const SHRINKAGE: f32 = 2.0;

/// How often a word had a synset in the presence of a feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Collocation {
    pub word: u32,
    pub feature: u32,
    pub synset: u32,
    pub count: u32,
}

pub struct Collocations {
    pub features: Interner,
    /// Sorted.
    pub counts: Vec<Collocation>,
    /// Each word's and feature's place among them.
    places: Map<[u32; 2], Range<u32>>,
}

/// Counts collocations, one mention after another.
#[derive(Default)]
pub struct CollocationCounter {
    features: Interner,
    counts: Map<[u32; 3], u32>,
}

impl CollocationCounter {
    pub fn add(&mut self, words: &[Word], span: Range<usize>, word: u32, synset: u32) {
        for feature in features(words, span) {
            *self.counts.entry([word, self.features.intern(&feature), synset]).or_default() += 1;
        }
    }

    pub fn finish(self) -> Collocations {
        let row = |([word, feature, synset], count): ([u32; 3], u32)| Collocation { word, feature, synset, count };
        Collocations::new(self.features, self.counts.into_iter().map(row).collect())
    }
}

impl Collocations {
    pub fn new(features: Interner, mut counts: Vec<Collocation>) -> Self {
        counts.sort_unstable();
        let (mut places, mut start) = (Map::default(), 0);
        for rows in counts.chunk_by(|a, b| (a.word, a.feature) == (b.word, b.feature)) {
            places.insert([rows[0].word, rows[0].feature], start..start + rows.len() as u32);
            start += rows.len() as u32;
        }
        Self { features, counts, places }
    }

    /// For each reading, the sum over the mention's features of ln(P(reading | feature) / P(reading)).
    pub fn evidence(&self, words: &[Word], span: Range<usize>, candidates: &Candidates) -> Vec<f32> {
        let mentions = self.counts_of(candidates, ANY);
        let total: f32 = mentions.iter().sum::<f32>() + mentions.len() as f32;
        let mut evidence = vec![0.0; mentions.len()];
        for feature in features(words, span).iter().filter(|&feature| feature != ANY) {
            let counts = self.counts_of(candidates, feature);
            let seen: f32 = counts.iter().sum();
            for ((sum, count), mentions) in evidence.iter_mut().zip(counts).zip(&mentions) {
                let usual = (mentions + 1.0) / total;
                *sum += ((count + SHRINKAGE * usual) / (seen + SHRINKAGE) / usual).ln();
            }
        }
        evidence
    }

    /// How often the word is known to have had the synset.
    pub fn mentions(&self, word: u32, synset: u32) -> f32 {
        count(self.rows(Some(word), ANY), synset)
    }

    fn counts_of(&self, candidates: &Candidates, feature: &str) -> Vec<f32> {
        let rows = self.rows(candidates.word, feature);
        candidates.readings.iter().map(|reading| count(rows, reading.id)).collect()
    }

    fn rows(&self, word: Option<u32>, feature: &str) -> &[Collocation] {
        let place = word.and_then(|word| self.places.get(&[word, self.features.id(feature)?]));
        place.map_or(&[], |place| &self.counts[place.start as usize..place.end as usize])
    }
}

fn count(rows: &[Collocation], synset: u32) -> f32 {
    rows.iter().find(|row| row.synset == synset).map_or(0.0, |row| row.count as f32)
}

/// They are made of forms and broad classes, on which corpora and taggers agree better than on lemmas and tags.
fn features(words: &[Word], span: Range<usize>) -> [String; 7] {
    let (before, after) = (words[..span.start].iter().rev(), words[span.end..].iter());
    let form: Vec<&str> = words[span].iter().map(|word| word.form).collect();
    [
        ANY.to_owned(),
        format!("form: {}", form.join(" ").to_lowercase()),
        format!("before: {}", shapes(before.clone().take(1))),
        format!("after: {}", shapes(after.clone().take(1))),
        format!("two after: {}", shapes(after.clone().take(2))),
        format!("word before: {}", content_word(before)),
        format!("word after: {}", content_word(after)),
    ]
}

/// The class of an open-class word, and the form of any other.
fn shapes<'a>(words: impl Iterator<Item = &'a Word<'a>>) -> String {
    let shape = |word: &Word| match word.pos {
        Pos::Noun | Pos::Propn => Pos::Noun.name().to_owned(),
        Pos::Verb | Pos::Aux => Pos::Verb.name().to_owned(),
        Pos::Adj | Pos::Adv | Pos::Num | Pos::Pron | Pos::Punct => word.pos.name().to_owned(),
        _ => word.form.to_lowercase(),
    };
    words.map(shape).collect::<Vec<_>>().join(" ")
}

fn content_word<'a>(words: impl Iterator<Item = &'a Word<'a>>) -> String {
    let mut near = words.take(REACH).take_while(|word| word.pos != Pos::Punct);
    near.find(|word| word.pos.is_content() || word.pos == Pos::Aux).map_or_else(String::new, |w| w.form.to_lowercase())
}
