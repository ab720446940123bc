//! Some items, made ready to be compared with each other or with all.

use std::path::Path;

use rayon::prelude::*;
use sensemill_base::{Error, Result};
use sensemill_text::{Pos, folded};
use serde::Serialize;
use unicode_segmentation::UnicodeSegmentation;

use super::comparer::Comparer;
use super::measure::Measure;
use super::mention::{Mention, Ranking};

/// The options of `sensemill similarity`.
#[derive(Clone, Debug, Default)]
pub struct SimilarityOptions {
    /// With none: `MaxSimC` if there are contexts, and else the best that there are tables for.
    pub measure: Option<Measure>,
    /// That of the words.
    pub pos: Option<Pos>,
    /// For `MaxSimC` and `AvgSimC`: the text around the first word of a pair, and around the second.
    pub contexts: Option<[String; 2]>,
}

/// How similar two items are.
#[derive(Clone, Debug, Serialize)]
pub struct Similarity {
    pub first: String,
    pub second: String,
    /// None if either is unknown.
    pub similarity: Option<f64>,
}

/// Words, synsets or nodes, with all that comparing them needs read at once.
pub struct Comparison {
    items: Vec<String>,
    pos: Option<Pos>,
    contexts: [Vec<String>; 2],
    comparer: Comparer,
}

impl Comparison {
    /// By an exact measure on a lexical resource that is in no build. `Lexicon::compare` does the same for a build.
    pub fn in_resource(path: impl AsRef<Path>, items: Vec<String>, options: &SimilarityOptions) -> Result<Self> {
        Self::new(items, options, Measure::Path, |measure, _| Comparer::of_resource(path.as_ref(), measure))
    }

    pub(crate) fn new(
        items: Vec<String>,
        options: &SimilarityOptions,
        usual: Measure,
        open: impl FnOnce(Measure, &mut dyn Iterator<Item = Mention>) -> Result<Comparer>,
    ) -> Result<Self> {
        let SimilarityOptions { measure, pos, contexts } = options;
        let measure = measure.unwrap_or(if contexts.is_some() { Measure::MaxSimC } else { usual });
        if measure.of_senses().is_some_and(|measure| measure.needs_contexts()) != contexts.is_some() {
            return Err(Error::Usage(
                "the measures maxsimc and avgsimc need --context TEXT, and no other takes it".into(),
            ));
        }
        let words = |text: &String| text.unicode_words().map(folded).collect::<Vec<_>>();
        let contexts = contexts.as_ref().map(|texts| texts.each_ref().map(words)).unwrap_or_default();
        let sides = items.iter().zip(contexts.iter().cycle());
        let comparer = open(measure, &mut sides.map(|(word, context)| Mention { word, pos: *pos, context }))?;
        Ok(Self { items, pos: *pos, contexts, comparer })
    }

    /// As they were given.
    pub fn items(&self) -> &[String] {
        &self.items
    }

    /// The first item with the second, the third with the fourth, and so on.
    pub fn pairs(&self) -> Vec<Similarity> {
        let score = |[first, second]: &[String; 2]| Similarity {
            first: first.clone(),
            second: second.clone(),
            similarity: self.comparer.between([self.mention(first, 0), self.mention(second, 1)]),
        };
        self.items.as_chunks().0.par_iter().map(score).collect()
    }

    /// The items at two places, both of which must be known.
    pub fn between(&self, first: usize, second: usize) -> Result<f64> {
        let pair = [self.mention(&self.items[first], 0), self.mention(&self.items[second], 1)];
        let culprit = || if self.comparer.between([pair[0]; 2]).is_none() { pair[0] } else { pair[1] };
        self.comparer.between(pair).ok_or_else(|| unknown(culprit()))
    }

    /// The item at a place against all others. In a thesaurus, those are its neighbours.
    pub fn against_all(&self, item: usize) -> Result<Ranking<'_>> {
        let mention = self.mention(&self.items[item], 0);
        self.comparer.against_all(mention)?.ok_or_else(|| unknown(mention))
    }

    fn mention<'a>(&'a self, word: &'a str, side: usize) -> Mention<'a> {
        Mention { word, pos: self.pos, context: &self.contexts[side] }
    }
}

fn unknown(mention: Mention) -> Error {
    Error::UnknownWord { word: mention.word.to_owned(), suggestion: None }
}
