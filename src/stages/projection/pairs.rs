//! `pairs`: what a projection learns from. They are the user's, or else the build's own surest hypernyms.

use sensemill_base::{Result, rng_for};
use sensemill_runner::{Input, Job, OneTask, Part, settings};

use crate::formats::taxonomies::{HypernymPairs, read_hypernym_pairs};

settings! {
    pub struct Stage {
        /// The least score of a pair from the table `hypernyms`.
        min_score: f32 = 0.5 => 0.0..,
        /// The share of the hyponyms that are left out, for `eval hypernymy` to test on. They are the same with any seed.
        held_out: f32 = 0.0 => 0.0..1.0,
    }
}

impl OneTask for Stage {
    const NAME: &str = "pairs";
    const VERSION: u32 = 3;
    const INPUTS: &[Input] = &[Input::table("hypernyms")];
    const OUTPUTS: &[&str] = &["pairs"];
    const IMPORTS: bool = true;

    fn run(&self, job: &Job, part: &Part) -> Result<()> {
        let paths: Vec<_> = job.files("files").iter().map(|file| file.path.clone()).collect();
        let pairs = if paths.is_empty() { self.own_pairs(job)? } else { read_hypernym_pairs(&paths)? };
        let related = [("hypernym", &pairs.hypernyms), ("neighbor", &pairs.neighbors)].into_iter();
        let mut rows: Vec<(&str, &str, &str)> = related
            .flat_map(|(relation, pairs)| pairs.iter().map(move |[word, other]| (&**word, relation, &**other)))
            .collect();
        rows.retain(|&(word, _, other)| word != other && rng_for(0, word).f32() >= self.held_out);
        rows.sort_unstable();
        rows.dedup();
        part.rows("pairs", &rows)
            .text("word", |row| row.0)
            .text("relation", |row| row.1)
            .text("other", |row| row.2)
            .write()
    }
}

impl Stage {
    fn own_pairs(&self, job: &Job) -> Result<HypernymPairs> {
        let sure = job.table("hypernyms")?.scan(&["hyponym", "hypernym", "score"], |batch| {
            let rows = batch.text("hyponym").iter().zip(batch.text("hypernym").iter()).zip(batch.float32("score"));
            let sure = rows.filter(|(_, score)| **score >= self.min_score);
            Ok(sure.map(|((narrow, broad), _)| [narrow.to_owned(), broad.to_owned()]).collect::<Vec<_>>())
        })?;
        Ok(HypernymPairs { hypernyms: sure.concat(), neighbors: Vec::new() })
    }
}
