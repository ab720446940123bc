//! Builds and scores every combination of some settings and seeds.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;

use sensemill_base::{AtPath, Error, Result};
use sensemill_runner::{Event, Observer, Request, check_names, save_side_table};
use sensemill_table::Rows;
use serde::Serialize;

use super::request::{Run, on_threads};
use crate::eval::score_build;
use crate::schemas;

const TABLE: &str = "sweep";
/// Far more builds than anyone waits for: a larger grid is a slip.
const MOST_BUILDS: usize = 10_000;

/// What [`Run::sweep`] tries.
#[derive(Clone, Debug, Default)]
pub struct Sweep {
    /// From `STAGE.KEY` to the values to try.
    pub grid: BTreeMap<String, Vec<String>>,
    /// The seeds to try at each point; with none, the run's own.
    pub seeds: Vec<u64>,
    /// The lexical resource to score against; by default the `wordnet` input.
    pub gold: Option<PathBuf>,
}

/// One measure at one point of a sweep, over its seeds.
#[derive(Clone, Debug, Serialize)]
pub struct Spread {
    /// The point, as `STAGE.KEY=VALUE` words.
    pub settings: String,
    /// A score, or `rows.TABLE`.
    pub measure: String,
    pub mean: f64,
    pub sd: f64,
    pub min: f64,
    pub max: f64,
    /// Their number.
    pub seeds: usize,
}

type Point = Vec<(String, String)>;

impl Run {
    /// Builds each point into the folder's cache, and writes the scores to its table `sweep`. What is published stays.
    pub fn sweep(&self, sweep: &Sweep, mut observe: impl FnMut(Event)) -> Result<Vec<Spread>> {
        score(self, sweep, &mut observe)
    }
}

fn score(run: &Run, Sweep { grid, seeds, gold }: &Sweep, observe: Observer) -> Result<Vec<Spread>> {
    let (runner, base) = run.prepare(observe)?;
    let gold = gold.as_ref().or_else(|| base.inputs.get("wordnet").filter(|paths| paths.len() == 1)?.first());
    let seeds: Vec<Option<u64>> =
        if seeds.is_empty() { vec![base.seed] } else { seeds.iter().copied().map(Some).collect() };
    let points = points(grid, MOST_BUILDS / seeds.len())?;
    let request = |point: &Point, seed| {
        let settings = base.settings.clone().into_iter().chain(point.iter().cloned()).collect();
        Request { settings, seed, ..base.clone() }
    };
    points.iter().try_for_each(|point| runner.check(&request(point, None)))?;
    check_names(&runner.folder, [TABLE].into_iter())?;
    match gold {
        Some(path) => _ = path.metadata().at(path)?,
        None => {
            observe(Event::Note { message: "only rows are counted: pass --gold PATH, a WordNet, for scores".into() })
        }
    }
    let mut scores = Vec::new();
    for (number, point) in (1..).zip(&points) {
        let settings = point.iter().map(|(setting, value)| format!("{setting}={value}")).collect::<Vec<_>>().join(" ");
        let mut values: BTreeMap<String, Vec<f64>> = BTreeMap::new();
        for &seed in &seeds {
            let message = format!("point {number} of {}, seed {}: {settings}", points.len(), seed.unwrap_or(0));
            observe(Event::Note { message });
            let trial = runner.trial(&request(point, seed), observe)?;
            let sizes = trial.manifest().tables.iter().map(|(name, table)| (format!("rows.{name}"), table.rows as f64));
            let measures = on_threads(&runner, || score_build(&trial, gold.map(PathBuf::as_path)))?;
            measures
                .into_iter()
                .chain(sizes)
                .for_each(|(measure, value)| values.entry(measure).or_default().push(value));
        }
        scores.extend(values.into_iter().map(|(measure, values)| Spread::new(&settings, measure, &values)));
    }
    if runner.interrupt.load(Relaxed) {
        return Err(Error::Interrupted);
    }
    save_side_table(&runner.folder, TABLE, |path| write(path, &scores)).map(|()| scores)
}

fn points(grid: &BTreeMap<String, Vec<String>>, most: usize) -> Result<Vec<Point>> {
    let mut axes: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (setting, value) in grid.iter().flat_map(|(setting, list)| list.iter().map(move |value| (setting, &**value))) {
        let values = axes.entry(setting).or_default();
        if !values.contains(&value) {
            values.push(value);
        }
    }
    if axes.values().fold(1, |count: usize, values| count.saturating_mul(values.len())) > most {
        return Err(Error::Usage(format!("the grid and the seeds make more than {MOST_BUILDS} builds")));
    }
    let extend = |points: Vec<Point>, (setting, values): (&str, Vec<&str>)| {
        let with = |point: &Point, value: &str| [&point[..], &[(setting.to_owned(), value.to_owned())]].concat();
        points.iter().flat_map(|point| values.iter().map(move |value| with(point, value))).collect()
    };
    Ok(axes.into_iter().fold(vec![Point::new()], extend))
}

impl Spread {
    fn new(settings: &str, measure: String, values: &[f64]) -> Self {
        let (min, max) =
            values.iter().fold((f64::MAX, f64::MIN), |(min, max), &value| (min.min(value), max.max(value)));
        let mean = (values.iter().sum::<f64>() / values.len() as f64).max(min).min(max);
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        let sd = (squares / (values.len() - 1).max(1) as f64).sqrt();
        Self { settings: settings.to_owned(), measure, mean, sd, min, max, seeds: values.len() }
    }
}

fn write(path: PathBuf, scores: &[Spread]) -> Result<()> {
    let mut rows: Vec<&Spread> = scores.iter().collect();
    rows.sort_by_key(|row| (&row.settings, &row.measure));
    Rows::new(path, schemas::named(TABLE).expect("it is in schemas/"), &rows)
        .text("settings", |row| &row.settings)
        .text("measure", |row| &row.measure)
        .float32("mean", |row| row.mean as f32)
        .float32("sd", |row| row.sd as f32)
        .float32("min", |row| row.min as f32)
        .float32("max", |row| row.max as f32)
        .int32("seeds", |row| row.seeds as i32)
        .write()
}
