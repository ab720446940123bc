use std::collections::BTreeMap;
use std::fmt;

use serde::{Serialize, Serializer};

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(untagged)]
enum Figure {
    Count(usize),
    Measure(f64),
}

/// Named figures, in the order in which they are printed.
#[derive(Clone, Debug, Default)]
pub struct Scores(Vec<(String, Figure)>);

impl Figure {
    fn value(self) -> f64 {
        match self {
            Self::Count(count) => count as f64,
            Self::Measure(value) => value,
        }
    }
}

impl Scores {
    /// The figure of that name.
    pub fn get(&self, name: &str) -> Option<f64> {
        self.0.iter().find(|(own, _)| own == name).map(|(_, figure)| figure.value())
    }

    pub(crate) fn measure(mut self, name: &str, value: f64) -> Self {
        self.0.push((name.into(), Figure::Measure(value)));
        self
    }

    pub(crate) fn count(mut self, name: &str, count: usize) -> Self {
        self.0.push((name.into(), Figure::Count(count)));
        self
    }

    pub(crate) fn and(mut self, others: Self) -> Self {
        self.0.extend(others.0);
        self
    }

    /// Adds others, each as `prefix.name`.
    pub(crate) fn add_all(&mut self, prefix: &str, others: Self) {
        self.0.extend(others.0.into_iter().map(|(name, figure)| (format!("{prefix}.{name}"), figure)));
    }
}

impl From<Scores> for BTreeMap<String, f64> {
    fn from(scores: Scores) -> Self {
        scores.0.into_iter().map(|(name, figure)| (name, figure.value())).collect()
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
