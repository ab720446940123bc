//! `poincare_vectors`: the terms that patterns join, embedded in the Poincaré ball.

use sensemill_base::{Error, Interner, Result};
use sensemill_runner::{Input, Job, OneTask, Part, settings};
use sensemill_table::Table;

use crate::build::{read_named_graph, read_names};
use crate::vectors::{Poincare, reconstruction};

settings! {
    pub struct Stage {
        /// The length of a vector.
        dimensions: usize = 50 => 2..=1024,
        /// The passes over the pairs.
        epochs: usize = 600 => 1..=100_000,
        /// The other terms that a term's hypernyms are set against.
        negatives: usize = 50 => 1..=1000,
        /// The learning rate, after a burn-in at a tenth of it. It falls in a line to 0.
        rate: f32 = 0.12 => 0.0..=1000.0,
        /// A pair that was found fewer times is not learnt. Unset, it is 2 for a corpus's pairs and 0 for the user's own.
        min_count: Option<f32> = None,
    }
}

/// The terms on which the embedding is checked. Very few are given back by any embedding.
const SAMPLE: usize = 2000;
const LEAST_SAMPLE: usize = 20;

impl OneTask for Stage {
    const NAME: &str = "poincare_vectors";
    const VERSION: u32 = 3;
    const INPUTS: &[Input] = &[Input::table("term_pairs")];
    const OUTPUTS: &[&str] = &["poincare_vectors"];
    const SEEDED: bool = true;

    fn run(&self, job: &Job, part: &Part) -> Result<()> {
        let (table, columns) = (job.table("term_pairs")?, ["hyponym", "hypernym", "count"]);
        let min_count = self.min_count.map_or_else(|| least_sure_count(&table), Ok)?;
        let read = |names: &Interner| {
            let mut above = read_named_graph(&table, columns, names, names)?;
            above.retain_edges(|term, up| up.score >= min_count && up.id != term);
            Ok::<_, Error>(above)
        };
        // A term whose pairs are all too rare would stay at the centre, near to everything.
        let all = read_names(&table, &columns[..2])?;
        let names =
            read(&all)?.edges().flat_map(|(term, up)| [&all[term], &all[up.id]]).collect::<Interner>().sorted().0;
        let (above, &Self { dimensions, epochs, negatives, rate, .. }) = (read(&names)?, self);
        let hyponyms = above.nodes().filter(|&term| !above[term].is_empty());
        job.expect_work((hyponyms.clone().count() * epochs) as u64);
        let points = Poincare { dimensions, epochs, negatives, rate, seed: job.seed() }
            .train(&above, &|work| job.advance(work))?;
        let sample = fastrand::Rng::with_seed(0).choose_multiple(hyponyms, SAMPLE);
        if sample.len() >= LEAST_SAMPLE {
            let score = reconstruction(&points, &above, &sample);
            job.note(format!("the hypernyms of {} terms are given back with a MAP of {score:.3}", sample.len()));
        }
        part.matrix("poincare_vectors", &points)?;
        part.rows("poincare_vectors", &Vec::from_iter(above.nodes()))
            .text("term", |&row| &names[row])
            .int32("row", |&row| row as i32)
            .write()
    }
}

/// What patterns found once in a corpus is mostly noise, while each pair of a user's list is meant. Only the pairs of
/// a corpus have a score beside their counts.
fn least_sure_count(pairs: &Table) -> Result<f32> {
    let columns = ["denoised", "class_score"];
    let scored = pairs
        .scan(&columns, |batch| Ok(columns.iter().any(|it| batch.float32(it).iter().any(|&score| score > 0.0))))?;
    Ok(if scored.contains(&true) { 2.0 } else { 0.0 })
}
