use std::fmt;
use std::path::PathBuf;

use sensemill_base::Result;
use serde::Serialize;

use super::run::{BuildArgs, columns, is_dry_make, setting};
use crate::{Spread, Sweep};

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
struct Scores {
    scores: Vec<Spread>,
}

pub fn run(Args { build, grid, seeds, gold }: Args, program: Option<PathBuf>) -> Result<()> {
    let (run, mut printer) = (build.run(program)?, build.printer());
    if is_dry_make() {
        return Ok(());
    }
    let mut sweep = Sweep { seeds, gold, ..Sweep::default() };
    for (setting, list) in grid {
        sweep.grid.entry(setting).or_default().extend(list.split(',').map(|value| value.trim().to_owned()));
    }
    build.output.print(&Scores { scores: run.sweep(&sweep, |event| printer.show(event))? })
}

/// Measure by measure, so that the points can be compared.
impl fmt::Display for Scores {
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
