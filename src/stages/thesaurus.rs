//! `thesaurus`: each word's nearest neighbours by their features, a range of words to a task.

use std::ops::Range;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::word_rows::WordRows;
use crate::base::{Result, Scored};
use crate::counts::{SimilarityIndex, SimilarityScratch, Vocabulary};
use crate::lexicon::{FeatureMatrix, WordColumns, read_vocabulary};
use crate::pipeline::{Input, Job, Kind, Part, Tasks, settings};
use crate::text::Pos;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Similarity {
    Shared,
    Cosine,
}

settings! {
    pub struct Settings {
        /// `shared`, the number of features that two words share, or `cosine`, over weighted features.
        similarity: Similarity = Similarity::Cosine,
        /// The neighbours that each word keeps.
        neighbors: usize = 200 => 1..=10_000,
        /// The least score of a neighbour.
        min_similarity: f32 = 0.0,
        /// Compare only words with the same tag.
        same_pos: bool = true,
        /// For the cosine: PMI counts up to this many bits, as more only marks a rare feature.
        max_pmi: f32 = 8.0 => 0.1..,
        /// For the cosine: a feature finds only this many of its heaviest words.
        words_per_feature: usize = 300 => 2..,
        /// For the cosine: a neighbour with n features is trusted by n / (n + damping), or rare words crowd the lists.
        damping: f32 = 100.0 => 0.0..,
    }
}

const WORDS_PER_TASK: usize = 2500;

pub struct Stage {
    settings: Settings,
    words: Vocabulary,
    /// One for each tag, or one for all words.
    indexes: Vec<SimilarityIndex>,
}

impl Kind for Stage {
    const NAME: &str = "thesaurus";
    const VERSION: u32 = 1;
    const INPUTS: &[Input] = &[Input::table("word_features")];
    const OUTPUTS: &[&str] = &["thesaurus"];
    type Settings = Settings;
    type Task = Range<u32>;

    fn open(settings: Settings, job: &Job) -> Result<Self> {
        let table = job.table("word_features")?;
        let words = read_vocabulary(&table, &[WordColumns::WORD])?;
        let cosine = settings.similarity == Similarity::Cosine;
        let x = |name: &str, default: f32| std::env::var(name).map_or(default, |v| v.parse().unwrap());
        let (xa, xb, xc, xd) = (x("XA", 1.0), x("XB", 1.0), x("XC", 0.0), x("XD", 1.0));
        let weigh = |count: f32, pmi: f32| {
            if cosine { (pmi - xc).clamp(0.0, settings.max_pmi).powf(xa) * (1.0 + count).log2().powf(xb) } else { 1.0 }
        };
        let FeatureMatrix { mut cells, features } = FeatureMatrix::read(&table, &words, weigh)?;
        if cosine {
            cells.normalise_rows();
        }
        let appeal = |word: u32| {
            let size = cells[word].len() as f32;
            if cosine {
                size / (size + settings.damping)
                    * if words.word(word).contains(' ') && words.pos(word) == Pos::Noun { xd } else { 1.0 }
            } else {
                1.0
            }
        };
        let limit = if cosine { settings.words_per_feature } else { usize::MAX };
        let mut groups = vec![Vec::new(); Pos::ALL.len()];
        cells.nodes().for_each(|word| groups[settings.group(words.pos(word))].push(word));
        let index = |rows: Vec<u32>| {
            SimilarityIndex::new(&cells, if rows.is_empty() { 0 } else { features }, rows, limit, appeal)
        };
        let indexes = groups.into_par_iter().with_max_len(1).map(index).collect::<Result<_>>()?;
        Ok(Self { settings, words, indexes })
    }

    fn plan(&self, _: usize, _: &Job, tasks: &mut Tasks<Range<u32>>) -> Result<()> {
        tasks.extend(super::id_ranges(self.words.len(), WORDS_PER_TASK))
    }

    fn run(&self, words: Range<u32>, _: &Job, part: &Part) -> Result<()> {
        let Settings { neighbors, min_similarity, .. } = self.settings;
        let mut scratch = SimilarityScratch::default();
        let mut rows: Vec<(u32, Scored, i32)> = Vec::with_capacity(words.len() * neighbors.min(200));
        for word in words {
            let index = &self.indexes[self.settings.group(self.words.pos(word))];
            let nearest = index.nearest(word, neighbors, min_similarity, &mut scratch);
            rows.extend(nearest.iter().zip(1..).map(|(&neighbor, rank)| (word, neighbor, rank)));
        }
        part.rows("thesaurus", &rows)
            .words(WordColumns::WORD, &self.words, |row| row.0)
            .words(WordColumns::NEIGHBOR, &self.words, |row| row.1.id)
            .float32("score", |row| row.1.score)
            .int32("rank", |row| row.2)
            .write()
    }
}

impl Settings {
    fn group(&self, pos: Pos) -> usize {
        if self.same_pos { pos as usize } else { 0 }
    }
}
