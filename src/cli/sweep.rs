use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;

use sensemill_base::{AtPath, Error, Result};
use sensemill_runner::{Request, check_names, save_side_table};
use sensemill_table::{Rows, Schema};
use serde::Serialize;

use super::run::{BuildArgs, columns, setting};
use crate::eval::score_build;

const TABLE: &str = "sweep";
/// Far more builds than anyone waits for: a larger grid is a slip.
const MOST_BUILDS: usize = 10_000;

/// Build and score every combination of some settings and seeds, sharing the stages that they have in common
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    build: BuildArgs,
    /// A setting and the values to try; repeatable
    #[arg(long, value_name = "STAGE.KEY=A,B,...", value_parser = setting)]
    grid: Vec<(String, String)>,
    /// The seeds to try at each point
    #[arg(long, value_name = "A,B,...", value_delimiter = ',', conflicts_with = "seed")]
    seeds: Vec<u64>,
    /// The lexical resource to score against [default: the `wordnet` input]
    #[arg(long, value_name = "PATH")]
    gold: Option<PathBuf>,
}

#[derive(Serialize)]
struct Sweep {
    scores: Vec<Spread>,
}

#[derive(Serialize)]
struct Spread {
    settings: String,
    measure: String,
    mean: f64,
    sd: f64,
    min: f64,
    max: f64,
    seeds: usize,
}

type Point = Vec<(String, String)>;

pub fn run(Args { build, grid, seeds, gold }: Args) -> Result<()> {
    let (runner, mut printer) = (build.runner()?, build.printer());
    let base = build.request(&mut printer)?;
    let gold =
        gold.or_else(|| base.inputs.get("wordnet").filter(|paths| paths.len() == 1).map(|paths| paths[0].clone()));
    let seeds: Vec<Option<u64>> =
        if seeds.is_empty() { vec![base.seed] } else { seeds.into_iter().map(Some).collect() };
    let points = points(&grid, MOST_BUILDS / seeds.len())?;
    let request = |point: &Point, seed| {
        let settings = base.settings.clone().into_iter().chain(point.iter().cloned()).collect();
        Request { settings, seed, ..base.clone() }
    };
    points.iter().try_for_each(|point| runner.check(&request(point, None)))?;
    check_names(&runner.folder, [TABLE].into_iter())?;
    match &gold {
        Some(path) => _ = path.metadata().at(path)?,
        None => printer.note("only rows are counted: pass --gold PATH, a WordNet, for scores".into()),
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(runner.limits.threads).build();
    let pool = pool.map_err(|cause| Error::Failed(cause.to_string()))?;
    let mut scores = Vec::new();
    for (number, point) in (1..).zip(&points) {
        let settings = point.iter().map(|(setting, value)| format!("{setting}={value}")).collect::<Vec<_>>().join(" ");
        let mut values: BTreeMap<String, Vec<f64>> = BTreeMap::new();
        for &seed in &seeds {
            printer.note(format!("point {number} of {}, seed {}: {settings}", points.len(), seed.unwrap_or(0)));
            let trial = runner.trial(&request(point, seed), &mut |event| printer.show(event))?;
            let sizes = trial.manifest().tables.iter().map(|(name, table)| (format!("rows.{name}"), table.rows as f64));
            let measures = pool.install(|| score_build(&trial, gold.as_deref()))?.into_iter().chain(sizes);
            measures.for_each(|(measure, value)| values.entry(measure).or_default().push(value));
        }
        scores.extend(values.into_iter().map(|(measure, values)| Spread::new(&settings, measure, &values)));
    }
    if runner.interrupt.load(Relaxed) {
        return Err(Error::Interrupted);
    }
    save_side_table(&runner.folder, TABLE, |path| write(path, &scores))?;
    build.output.print(&Sweep { scores })
}

fn points(grid: &[(String, String)], most: usize) -> Result<Vec<Point>> {
    let mut axes: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (setting, value) in
        grid.iter().flat_map(|(setting, list)| list.split(',').map(move |value| (setting, value.trim())))
    {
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
    Rows::new(path, Schema::named(TABLE).expect("it is in schemas/"), &rows)
        .text("settings", |row| &row.settings)
        .text("measure", |row| &row.measure)
        .float32("mean", |row| row.mean as f32)
        .float32("sd", |row| row.sd as f32)
        .float32("min", |row| row.min as f32)
        .float32("max", |row| row.max as f32)
        .int32("seeds", |row| row.seeds as i32)
        .write()
}

/// Measure by measure, so that the points can be compared.
impl fmt::Display for Sweep {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut scores: Vec<&Spread> = self.scores.iter().collect();
        scores.sort_by_key(|score| &score.measure);
        let row = |score: &Spread| {
            let decimals = if score.max < 100.0 && score.mean.fract() != 0.0 { 4 } else { 0 };
            let figures = [score.mean, score.sd, score.min, score.max].map(|figure| format!("{figure:.decimals$}"));
            [&[score.measure.clone(), score.settings.clone()][..], &figures].concat()
        };
        let header = ["measure", "settings", "mean", "sd", "min", "max"].map(String::from).to_vec();
        out.write_str(&columns(&[header].into_iter().chain(scores.into_iter().map(row)).collect::<Vec<_>>(), 2..6))
    }
}
