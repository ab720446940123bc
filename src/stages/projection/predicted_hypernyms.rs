//! `predicted_hypernyms`: the projection, applied to the most frequent nouns.

use std::collections::BTreeSet;

use sensemill_base::Result;
use sensemill_runner::{Input, Job, OneTask, Part, settings};

use crate::build::projection::HypernymModel;

settings! {
    pub struct Stage {
        /// This many of the most frequent nouns get predictions; `sensemill hypernyms` answers for any other.
        words: usize = 50_000 => 1..,
        /// The predictions that each keeps.
        hypernyms: usize = 10 => 1..=1000,
    }
}

impl OneTask for Stage {
    const NAME: &str = "predicted_hypernyms";
    const VERSION: u32 = 1;
    const INPUTS: &[Input] =
        &[Input::table("vectors"), Input::table("projection"), Input::table("hypernym_candidates")];
    const OUTPUTS: &[&str] = &["predicted_hypernyms"];

    fn run(&self, job: &Job, part: &Part) -> Result<()> {
        let model = HypernymModel::read(|name| job.table(name))?;
        let nouns = model.vectors.most_frequent(0).into_iter().filter(|&row| model.vectors.may_be_noun(row));
        let words: BTreeSet<String> =
            nouns.take(self.words).map(|row| model.vectors.words.word(row).to_lowercase()).collect();
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let (predictions, mut rows) = (model.predict(&words, self.hypernyms)?, Vec::new());
        for (word, best) in words.iter().zip(&predictions) {
            rows.extend(best.iter().flatten().zip(1..).map(|(prediction, rank)| (word, prediction, rank)));
        }
        part.rows("predicted_hypernyms", &rows)
            .text("hyponym", |row| row.0)
            .text("hypernym", |row| &row.1.hypernym)
            .float32("score", |row| row.1.score)
            .int32("rank", |row| row.2)
            .write()
    }
}
