//! `projection`: a matrix for each cluster of the training pairs, and the words that it may predict.

use std::collections::BTreeMap;

use sensemill_base::{Error, Result};
use sensemill_runner::{Input, Job, OneTask, Part, settings};
use sensemill_table::Matrix;

use crate::build::projection::read_training_pairs;
use crate::build::{Vectors, WordColumns};
use crate::stages::word_rows::WordRows;
use crate::vectors::{Hyponym, Index, ProjectionTrainer, Regularizer, normalize};

settings! {
    pub struct Stage {
        /// The clusters of pairs, each with its own matrix.
        clusters: usize = 1 => 1..=256,
        /// `neighbor`, `asymmetric` or `none`: what the projection of a word is kept away from.
        regularizer: Regularizer = Regularizer::Neighbor,
        /// Project twice before measuring that.
        reproject: bool = false,
        /// The weight of the regularizer.
        lambda: f32 = 3.0 => 0.0..=100.0,
        /// The passes over the pairs. With 0 there are as many as make about 1,000 batches.
        epochs: usize = 0 => 0..=100_000,
        /// The pairs in one step of Adam.
        batch: usize = 1024 => 1..,
        /// Adam's learning rate.
        rate: f32 = 0.001 => 0.0..=1.0,
        /// Beside the hypernyms of the pairs, this many of the most frequent nouns can be predicted.
        candidates: usize = 20_000,
        /// What the cosine of a hypernym of the pairs gains over those.
        known_bonus: f32 = 0.1 => 0.0..=2.0,
        /// What it gains again for each doubling of its hyponyms there. 0.02 gives more right answers, and broader ones.
        frequency_bonus: f32 = 0.0 => 0.0..=1.0,
    }
}

const ENOUGH_BATCHES: usize = 1000;
/// For a word with no neighbours among the pairs, this many nearest hyponyms stand in.
const NEAREST_NEIGHBORS: usize = 5;

impl OneTask for Stage {
    const NAME: &str = "projection";
    const VERSION: u32 = 1;
    const INPUTS: &[Input] = &[Input::table("vectors"), Input::table("pairs")];
    const OUTPUTS: &[&str] = &["projection", "hypernym_candidates"];
    const SEEDED: bool = true;

    fn run(&self, job: &Job, part: &Part) -> Result<()> {
        let mut vectors = Vectors::read(&job.table("vectors")?)?;
        let hyponyms = self.hyponyms(&vectors, job)?;
        let mut used: Vec<u32> =
            hyponyms.iter().flat_map(|it| [&[it.word], &it.hypernyms[..], &it.neighbors].concat()).collect();
        used.sort_unstable();
        used.dedup();
        used.iter().for_each(|&row| normalize(vectors.matrix.row_mut(row)));
        let pairs: usize = hyponyms.iter().map(|it| it.hypernyms.len()).sum();
        let &Self { clusters, regularizer, reproject, lambda, batch, rate, .. } = self;
        let epochs =
            if self.epochs > 0 { self.epochs } else { ENOUGH_BATCHES.div_ceil(pairs.div_ceil(batch * clusters)) };
        job.expect_work((pairs * epochs) as u64);
        let trainer =
            ProjectionTrainer { clusters, regularizer, reproject, lambda, epochs, batch, rate, seed: job.seed() };
        let projections = trainer.train(&vectors.matrix, &hyponyms, &|work| job.advance(work))?;
        let width = vectors.matrix.dimensions();
        let rows: Vec<&[f32]> =
            projections.iter().flat_map(|it| it.matrix.chunks(width).chain([&it.centre[..]])).collect();
        part.matrix("projection", &Matrix::from_rows(width, rows.iter())?)?;
        part.rows("projection", &Vec::from_iter(0..rows.len()))
            .int32("row", |&row| row as i32)
            .int32("cluster", |&row| (row / (width + 1)) as i32)
            .write()?;
        self.write_candidates(&vectors, &hyponyms, part)
    }
}

impl Stage {
    fn hyponyms(&self, vectors: &Vectors, job: &Job) -> Result<Vec<Hyponym>> {
        let (table, mut by_word) = (job.table("pairs")?, BTreeMap::<u32, Hyponym>::new());
        let rows = |[word, other]: &[String; 2]| vectors.noun(word).zip(vectors.noun(other));
        let pairs = read_training_pairs(&table, "hypernym")?;
        for (word, hypernym) in pairs.iter().filter_map(rows) {
            by_word
                .entry(word)
                .or_insert(Hyponym { word, hypernyms: Vec::new(), neighbors: Vec::new() })
                .hypernyms
                .push(hypernym);
        }
        if by_word.is_empty() {
            return Err(Error::Failed(format!("none of the {} pairs has vectors for both of its words", pairs.len())));
        }
        let lacking = pairs.len() - by_word.values().map(|it| it.hypernyms.len()).sum::<usize>();
        if lacking > 0 {
            job.note(format!("left out pairs with a word that has no vector: {lacking} of {}", pairs.len()));
        }
        for (word, neighbor) in read_training_pairs(&table, "neighbor")?.iter().filter_map(rows) {
            by_word.entry(word).and_modify(|it| it.neighbors.push(neighbor));
        }
        if self.regularizer == Regularizer::Neighbor {
            let index = Index::new(&vectors.matrix, by_word.keys().copied())?;
            let lonely: Vec<&mut Hyponym> = by_word.values_mut().filter(|it| it.neighbors.is_empty()).collect();
            let queries: Vec<&[f32]> = lonely.iter().map(|it| vectors.matrix.row(it.word)).collect();
            for (hyponym, nearest) in lonely.into_iter().zip(index.nearest(&queries, NEAREST_NEIGHBORS + 1)) {
                let others = nearest.iter().map(|near| near.id).filter(|near| *near != hyponym.word);
                hyponym.neighbors = others.filter(|near| !hyponym.hypernyms.contains(near)).collect();
            }
        }
        Ok(by_word.into_values().collect())
    }

    fn write_candidates(&self, vectors: &Vectors, hyponyms: &[Hyponym], part: &Part) -> Result<()> {
        let nouns = vectors.most_frequent(0).into_iter().filter(|&row| vectors.may_be_noun(row));
        let mut counts = BTreeMap::<u32, u32>::new();
        hyponyms.iter().flat_map(|it| &it.hypernyms).for_each(|&row| *counts.entry(row).or_default() += 1);
        let known = counts
            .into_iter()
            .map(|(row, count)| (row, self.known_bonus + self.frequency_bonus * count.ilog2() as f32));
        let bonuses: BTreeMap<u32, f32> = nouns.take(self.candidates).map(|row| (row, 0.0)).chain(known).collect();
        part.rows("hypernym_candidates", &Vec::from_iter(bonuses))
            .words(WordColumns::WORD, &vectors.words, |row| row.0)
            .float32("bonus", |row| row.1)
            .write()
    }
}
