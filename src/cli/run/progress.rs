//! A run's events, on standard error.

use std::io::{IsTerminal, Write};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, HumanDuration, MultiProgress, ProgressBar, ProgressStyle};
use sensemill_base::Map;

use crate::{Event, Progress, StageReport};

/// Often enough to show life in a log, and seldom enough not to fill it.
const LINE_EVERY: Duration = Duration::from_secs(5);
const BAR_STEPS: f64 = 1000.0;

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Style {
    /// Bars on a terminal, and plain lines elsewhere
    #[default]
    Auto,
    Plain,
    /// One JSON object a line
    Json,
    /// Only warnings
    None,
}

pub struct Printer {
    style: Style,
    terminal: Option<MultiProgress>,
    bars: Map<String, ProgressBar>,
    last_line: Map<String, Instant>,
}

impl Printer {
    pub fn new(style: Style) -> Self {
        let terminal = (style == Style::Auto && std::io::stderr().is_terminal()).then(MultiProgress::new);
        let terminal = terminal.filter(|terminal| !terminal.is_hidden());
        Self { style, terminal, bars: Map::default(), last_line: Map::default() }
    }

    pub fn show(&mut self, event: Event) {
        match (&event, &self.terminal) {
            (Event::Progress(progress), Some(terminal)) => {
                let bar = self.bars.entry(progress.stage.clone()).or_insert_with(|| terminal.add(bar(&progress.stage)));
                bar.set_position((progress.fraction * BAR_STEPS) as u64);
                return bar.set_message(pace(progress));
            }
            (Event::Progress(Progress { stage, .. }), None) => {
                let last = self.last_line.entry(stage.clone()).or_insert_with(Instant::now);
                if last.elapsed() < LINE_EVERY {
                    return;
                }
                *last = Instant::now();
            }
            (Event::Finished { stage, .. }, _) => drop(self.bars.remove(stage)),
            _ => {}
        }
        let line = match self.style {
            Style::None if !matches!(event, Event::Warning { .. }) => return,
            Style::Json => serde_json::to_string(&event).expect("keys are strings"),
            Style::Auto | Style::Plain | Style::None => describe(&event),
        };
        // A log that nobody reads any more is no reason to stop a build.
        let print = || drop(std::io::stderr().write_all(format!("{line}\n").as_bytes()));
        self.terminal.as_ref().map_or_else(print, |terminal| terminal.suspend(print));
    }
}

fn bar(stage: &str) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix:16} {bar:24} {wide_msg}").expect("the template is valid");
    ProgressBar::new(BAR_STEPS as u64).with_style(style).with_prefix(stage.to_owned())
}

fn describe(event: &Event) -> String {
    match event {
        Event::Started { stage, reason } => format!("{stage}: started ({reason})"),
        Event::Progress(progress) => format!("{}: {}", progress.stage, pace(progress)),
        Event::Finished { stage, report: StageReport { rows, usage, reused_tasks, .. } } => {
            let (rows, seconds) = (HumanCount(rows.unwrap_or(0)), usage.unwrap_or_default().seconds);
            let reused =
                if *reused_tasks > 0 { format!(", reusing {reused_tasks} cached tasks") } else { String::new() };
            format!("{stage}: built {rows} rows in {seconds:.2} s{reused}")
        }
        Event::Failed { stage } => format!("{stage}: failed; nothing was published"),
        Event::Note { message } | Event::Warning { message } => message.clone(),
    }
}

fn pace(Progress { round, rounds, fraction, per_second, unit, seconds_left, .. }: &Progress) -> String {
    let round = if *rounds > 1 { format!("round {round} of {rounds}, ") } else { String::new() };
    let Some(left) = seconds_left else { return format!("{round}working") };
    let rate = if *per_second < 10.0 { format!("{per_second:.1}") } else { HumanCount(*per_second as u64).to_string() };
    format!("{round}{:.0}%, {rate} {unit}/s, {} left", fraction * 100.0, HumanDuration(Duration::from_secs_f64(*left)))
}
