//! `keywords`: the words of this corpus against those of another build.

use sensemill_base::{Error, Result, Scored, sort_best_first};
use sensemill_runner::{Input, Job, OneTask, Part, settings};

use super::edits;
use super::word_rows::WordRows;
use crate::build::{WordColumns, count_tokens, read_counts, read_words};
use crate::counts::{Frequency, Keyness};

settings! {
    pub struct Stage {
        /// A word seen fewer times is no keyword.
        min_count: u64 = 5 => 1..,
        /// The least log-likelihood. Chance gives 15.13 to one word in 10,000.
        min_score: f32 = 15.13 => 0.0..,
        /// How many times as frequent as in the reference a keyword must be, in bits.
        min_log_ratio: f32 = 1.5 => 0.0..,
    }
}

impl OneTask for Stage {
    const NAME: &str = "keywords";
    const VERSION: u32 = 1;
    const INPUTS: &[Input] = &[
        Input::table("words"),
        Input::build("reference", &["words"]).or_skip("pass --input reference=DIR, a build of general text"),
        edits::STOP_WORDS,
    ];
    const OUTPUTS: &[&str] = &["keywords"];

    fn run(&self, job: &Job, part: &Part) -> Result<()> {
        let (here, stopped) = (job.table("words")?, edits::rules(job, edits::STOP_WORDS)?);
        let reference =
            job.table_of("reference", "words")?.ok_or_else(|| Error::Failed("the reference has no `words`".into()))?;
        let (words, counts) = read_words(&here, self.min_count)?;
        let (reference_counts, tokens) =
            (read_counts(&reference, &words, 0)?, [count_tokens(&here)?, count_tokens(&reference)?]);
        let keyness = |id: u32| {
            let frequency = |counts: &[u64], tokens| Frequency { count: counts[id as usize], tokens };
            Keyness::of(frequency(&counts, tokens[0]), frequency(&reference_counts, tokens[1]))
        };
        let is_candidate = |&id: &u32| {
            let (word, pos) = (words.word(id), words.pos(id));
            pos.is_content() && word.contains(char::is_alphabetic) && !stopped.stops(word, Some(pos))
        };
        let typical = |id| {
            let Keyness { log_likelihood, log_ratio } = keyness(id);
            (log_ratio >= self.min_log_ratio && log_likelihood >= self.min_score)
                .then_some(Scored::new(id, log_likelihood))
        };
        let mut best: Vec<Scored> = (0..words.len() as u32).filter(is_candidate).filter_map(typical).collect();
        sort_best_first(&mut best);
        let mut rows: Vec<(Scored, i32)> = best.into_iter().zip(1..).collect();
        rows.sort_by_key(|(keyword, _)| keyword.id);
        part.rows("keywords", &rows)
            .words(WordColumns::WORD, &words, |row| row.0.id)
            .int64("count", |row| counts[row.0.id as usize] as i64)
            .int64("reference_count", |row| reference_counts[row.0.id as usize] as i64)
            .float32("log_ratio", |row| keyness(row.0.id).log_ratio)
            .float32("score", |row| row.0.score)
            .int32("rank", |row| row.1)
            .write()
    }
}
