//! What a run says while it works.

use std::collections::BTreeMap;
use std::time::Instant;

use serde::Serialize;

use super::StageReport;
use super::shelf::Record;

pub type Observer<'a> = &'a mut dyn FnMut(Event);

/// What a run says as it goes.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    Started {
        stage: String,
        reason: String,
    },
    Progress(Progress),
    Finished {
        stage: String,
        #[serde(flatten)]
        report: StageReport,
    },
    Failed {
        stage: String,
    },
    Note {
        message: String,
    },
    /// A note that even a quiet caller should see. The report repeats it.
    #[serde(rename = "note")]
    Warning {
        message: String,
    },
}

/// How far a running stage is.
#[derive(Clone, Debug, Serialize)]
pub struct Progress {
    pub stage: String,
    /// From 1.
    pub round: usize,
    pub rounds: usize,
    /// Of this round, as are the rate and the time left.
    pub fraction: f64,
    pub per_second: f64,
    pub unit: String,
    pub seconds_left: Option<f64>,
}

/// The work of one round.
pub struct Meter {
    round: usize,
    rounds: usize,
    started: Instant,
    pub expected: u64,
    /// Cached work takes no time, so it is left out of the rate.
    pub reused: u64,
    done: u64,
    tasks: u64,
    rows: u64,
    counts: BTreeMap<String, u64>,
}

impl Meter {
    pub fn new(round: usize, rounds: usize) -> Self {
        let started = Instant::now();
        Self { round, rounds, started, expected: 0, reused: 0, done: 0, tasks: 0, rows: 0, counts: BTreeMap::new() }
    }

    pub fn add(&mut self, work: u64, made: &Record) {
        self.done += work;
        self.tasks += 1;
        self.rows += made.parts().map(|part| part.rows).sum::<u64>();
        made.counts.iter().for_each(|(name, amount)| *self.counts.entry(name.clone()).or_default() += amount);
    }

    pub fn advance(&mut self, work: u64) {
        self.done += work;
    }

    pub fn read(&self, stage: &str) -> Progress {
        let seconds = self.started.elapsed().as_secs_f64();
        let counted = self.counts.iter().map(|(name, &amount)| (name.as_str(), amount)).max_by_key(|count| count.1);
        let (unit, amount) = counted.unwrap_or(match (self.rows, self.tasks) {
            (0, 0) => ("steps", self.done),
            (0, tasks) => ("tasks", tasks),
            (rows, _) => ("rows", rows),
        });
        let left = self.expected.saturating_sub(self.done + self.reused) as f64;
        Progress {
            stage: stage.to_owned(),
            round: self.round + 1,
            rounds: self.rounds,
            fraction: if self.expected == 0 { 0.0 } else { 1.0 - left / self.expected as f64 },
            per_second: amount as f64 / seconds,
            unit: unit.to_owned(),
            seconds_left: (self.done > 0 && self.expected > 0).then(|| seconds * left / self.done as f64),
        }
    }
}
