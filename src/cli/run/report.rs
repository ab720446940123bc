//! A run's report, for people.

use std::fmt;

use bytesize::ByteSize;
use indicatif::HumanCount;

use crate::{Report, StageReport, State, Usage};

#[derive(serde::Serialize)]
pub struct Printed<'a>(pub &'a Report);

impl fmt::Display for Printed<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let header = ["stage", "state", "rows", "size", "time", "cpu", "memory", ""].map(String::from).to_vec();
        // After a run, stages that nobody asked for would only bury the others.
        let is_shown = |stage: &&StageReport| self.0.usage.is_none() || stage.state != State::Unbuilt;
        let shown = self.0.stages.iter().filter(is_shown);
        let before = [None].into_iter().chain(shown.clone().map(Some));
        let mut rows: Vec<_> = [header].into_iter().chain(shown.zip(before).map(row)).collect();
        rows.extend(
            self.0.usage.map(|usage| [&["this run", "", "", ""].map(String::from)[..], &cells(usage)].concat()),
        );
        write!(out, "{}", columns(&rows, 2..7))?;
        for stage in &self.0.stages {
            let counts: Vec<_> = stage.counts.iter().map(|(name, &n)| format!("{} {name}", HumanCount(n))).collect();
            let counts = (!counts.is_empty()).then(|| counts.join(", "));
            counts.iter().chain(&stage.notes).try_for_each(|line| writeln!(out, "{}: {line}", stage.name))?;
        }
        Ok(())
    }
}

fn row((stage, before): (&StageReport, Option<&StageReport>)) -> Vec<String> {
    let reason = match stage.state {
        State::Unbuilt | State::Built => "",
        State::Skipped if before.is_some_and(|before| before.reason == stage.reason) => "likewise",
        _ => &stage.reason,
    };
    let mut row = vec![stage.name.clone(), format!("{:?}", stage.state).to_lowercase()];
    row.push(stage.rows.map(|rows| HumanCount(rows).to_string()).unwrap_or_default());
    row.push(stage.bytes.map(size).unwrap_or_default());
    row.extend(stage.usage.map(cells).unwrap_or_default());
    row.push(reason.to_owned());
    row
}

fn cells(Usage { seconds, cpu_seconds, peak_memory, .. }: Usage) -> [String; 3] {
    [format!("{seconds:.2} s"), format!("{cpu_seconds:.2} s"), size(peak_memory)]
}

fn size(bytes: u64) -> String {
    ByteSize(bytes).display().si().to_string()
}

/// Lines up the cells of `rows`. The columns in `numbers` are set to the right.
pub fn columns(rows: &[Vec<String>], numbers: std::ops::Range<usize>) -> String {
    let width = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max();
    let pad = |(column, cell): (usize, &String)| {
        let width = width(column).unwrap_or(0);
        if numbers.contains(&column) { format!("{cell:>width$}  ") } else { format!("{cell:width$}  ") }
    };
    rows.iter().map(|row| row.iter().enumerate().map(pad).collect::<String>().trim_end().to_owned() + "\n").collect()
}
