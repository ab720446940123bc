use std::collections::BTreeMap;
use std::fmt;

use serde::{Serialize, Serializer};

#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
enum Figure {
    Count(usize),
    Measure(f64),
}

/// Named figures, in the order in which they are printed.
#[derive(Default)]
pub struct Scores(Vec<(String, Figure)>);

impl Scores {
    pub fn measure(mut self, name: &str, value: f64) -> Self {
        self.0.push((name.into(), Figure::Measure(value)));
        self
    }

    pub fn count(mut self, name: &str, count: usize) -> Self {
        self.0.push((name.into(), Figure::Count(count)));
        self
    }

    pub fn and(mut self, others: Self) -> Self {
        self.0.extend(others.0);
        self
    }

    /// Adds others, each as `prefix.name`.
    pub fn add_all(&mut self, prefix: &str, others: Self) {
        self.0.extend(others.0.into_iter().map(|(name, figure)| (format!("{prefix}.{name}"), figure)));
    }
}

impl From<Scores> for BTreeMap<String, f64> {
    fn from(scores: Scores) -> Self {
        let value = |figure| match figure {
            Figure::Count(count) => count as f64,
            Figure::Measure(value) => value,
        };
        scores.0.into_iter().map(|(name, figure)| (name, value(figure))).collect()
    }
}

impl Serialize for Scores {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, figure)| (name, figure)))
    }
}

impl fmt::Display for Scores {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let width = self.0.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        self.0.iter().try_for_each(|(name, figure)| match figure {
            Figure::Count(count) => writeln!(out, "{name:<width$}  {count}"),
            Figure::Measure(value) => writeln!(out, "{name:<width$}  {value:.4}"),
        })
    }
}
