//! `feature_thesaurus`: features are similar as words are, by the cosine over the words that have them.

use std::ops::Range;

use sensemill_base::{Result, Scored, Strings};
use sensemill_runner::{Input, Job, Kind, Part, Tasks, settings};

use crate::build::{FeatureMatrix, WordColumns, read_vocabulary};
use crate::counts::{SimilarityIndex, SimilarityScratch};
use crate::graph::Graph;

settings! {
    pub struct Settings {
        /// A feature of fewer words is left out.
        min_words: u32 = 10 => 2..,
        /// The neighbours that each feature keeps.
        neighbors: usize = 20 => 1..=1000,
        /// A word finds only this many of its heaviest features.
        features_per_word: usize = 300 => 2..,
    }
}

const FEATURES_PER_TASK: usize = 10_000;

pub struct Stage {
    neighbors: usize,
    names: Strings,
    index: SimilarityIndex,
}

impl Kind for Stage {
    const NAME: &str = "feature_thesaurus";
    const VERSION: u32 = 1;
    const INPUTS: &[Input] = &[Input::table("word_features")];
    const OUTPUTS: &[&str] = &["feature_thesaurus"];
    type Settings = Settings;
    type Task = Range<u32>;

    fn open(settings: Settings, job: &Job) -> Result<Self> {
        let table = job.table("word_features")?;
        let words = read_vocabulary(&table, &[WordColumns::WORD])?;
        let mut matrix = FeatureMatrix::by_association(&table, &words, 1)?;
        let mut widths = vec![0; matrix.features];
        matrix.cells.edges().for_each(|(_, cell)| widths[cell.id as usize] += 1);
        matrix.cells.retain_edges(|_, cell| widths[cell.id as usize] >= settings.min_words);
        let names = matrix.name_features(&table)?;
        let flipped = matrix.cells.edges().map(|(word, cell)| (cell.id, Scored::new(word, cell.score)));
        let mut features = Graph::from_edges(names.len(), flipped)?;
        features.normalise_rows();
        let index = SimilarityIndex::new(
            &features,
            words.len(),
            features.nodes().collect(),
            settings.features_per_word,
            |_| 1.0,
        )?;
        Ok(Self { neighbors: settings.neighbors, names, index })
    }

    fn plan(&self, _: usize, _: &Job, tasks: &mut Tasks<Range<u32>>) -> Result<()> {
        tasks.extend(crate::stages::id_ranges(self.names.len(), FEATURES_PER_TASK))
    }

    fn run(&self, features: Range<u32>, _: &Job, part: &Part) -> Result<()> {
        let (mut scratch, mut rows) = (SimilarityScratch::default(), Vec::<(u32, Scored, i32)>::new());
        for feature in features {
            let nearest = self.index.nearest(feature, self.neighbors, 0.0, &mut scratch);
            rows.extend(nearest.iter().zip(1..).map(|(&neighbor, rank)| (feature, neighbor, rank)));
        }
        part.rows("feature_thesaurus", &rows)
            .ids("feature", |row| row.0, |feature| &self.names[feature])
            .ids("neighbor", |row| row.1.id, |feature| &self.names[feature])
            .float32("score", |row| row.1.score)
            .int32("rank", |row| row.2)
            .write()
    }
}
