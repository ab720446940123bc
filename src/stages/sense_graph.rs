//! `sense_graph`: ego networks are filtered by range of senses, and their edges summed by range of edges.

use std::ops::Range;

use sensemill_base::{Interner, Result, Scored, rng_for};
use sensemill_runner::{Input, Job, Kind, Part, Tasks, settings};
use serde::{Deserialize, Serialize};

use crate::build::{read_named_graph, read_names};
use crate::senses::{SenseEdges, SenseName};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Model {
    Fine,
    Coarse,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rescale {
    Count,
    Log,
}

settings! {
    pub struct Settings {
        /// `fine` gives many classes that cover most senses; `coarse` gives fewer, of well-attested nouns and names.
        model: Model = Model::Fine,
        /// The best related senses of each sense that its networks follow.
        related: usize = 10 => 1..,
        /// A network is used only if this share of its nodes cluster with its ego.
        min_coherence: f32 = 0.7 => 0.0..=1.0,
        /// An edge found fewer times is dropped. Unset: 0 for the fine model and 100 for the coarse one.
        threshold: Option<u32> = None,
        /// An edge weighs its `count`, or its `log`. Unset: count for the fine model and log for the coarse one.
        rescale: Option<Rescale> = None,
        /// Use only the senses of nouns and names. Unset: only in the coarse model.
        nouns_only: Option<bool> = None,
    }
}

const EGOS_PER_TASK: usize = 25_000;
const EDGES_PER_TASK: usize = 500_000;

pub struct Stage {
    settings: Settings,
    names: Interner,
    graph: SenseEdges,
    /// The sources of each batch of edges.
    batches: Vec<Range<u32>>,
}

#[derive(Serialize, Deserialize)]
pub enum Task {
    Count { egos: Range<u32> },
    Sum { batch: u32 },
}

impl Kind for Stage {
    const NAME: &str = "sense_graph";
    const VERSION: u32 = 1;
    const INPUTS: &[Input] = &[Input::table("pcz")];
    const OUTPUTS: &[&str] = &["sense_graph"];
    const ROUNDS: usize = 2;
    const SEEDED: bool = true;
    type Settings = Settings;
    type Task = Task;

    fn open(settings: Settings, job: &Job) -> Result<Self> {
        let pcz = job.table("pcz")?;
        let mut names = read_names(&pcz, &["sense", "related_sense"])?;
        if settings.nouns_only.unwrap_or(settings.model == Model::Coarse) {
            names =
                names.iter().filter(|name| SenseName::parse(name).is_some_and(|name| name.pos.is_nominal())).collect();
        }
        let mut related = read_named_graph(&pcz, ["sense", "related_sense", "weight"], &names, &names)?;
        related.truncate_rows(settings.related);
        let graph = SenseEdges::new(related)?;
        Ok(Self { batches: graph.edges().node_ranges(EDGES_PER_TASK), settings, names, graph })
    }

    fn plan(&self, round: usize, _: &Job, tasks: &mut Tasks<Task>) -> Result<()> {
        match round {
            0 => tasks.extend(super::id_ranges(self.names.len(), EGOS_PER_TASK).map(|egos| Task::Count { egos })),
            _ => tasks.extend((0..self.batches.len() as u32).map(|batch| Task::Sum { batch })),
        }
    }

    fn run(&self, task: Task, job: &Job, part: &Part) -> Result<()> {
        match task {
            Task::Count { egos } => {
                let counts =
                    self.graph.count(egos, self.settings.min_coherence, |ego| rng_for(job.seed(), &self.names[ego]));
                let mut writer = part.spill("counts")?;
                for (batch, sources) in (0..).zip(&self.batches) {
                    let counts = (0..).zip(&counts[self.graph.edges().spans(sources.clone())]);
                    writer.append(
                        batch,
                        &counts
                            .filter(|&(_, &count)| count > 0)
                            .map(|(edge, &count)| [edge, count])
                            .collect::<Vec<_>>(),
                    )?;
                }
                writer.finish()
            }
            Task::Sum { batch } => {
                let sources = self.batches[batch as usize].clone();
                let mut counts = vec![0; self.graph.edges().spans(sources.clone()).len()];
                job.spilled("counts")?.read(batch..batch + 1, |records: &[[u32; 2]]| {
                    records.iter().for_each(|&[edge, count]| counts[edge as usize] += count);
                })?;
                self.write(sources, &counts, part)
            }
        }
    }
}

impl Stage {
    fn write(&self, sources: Range<u32>, counts: &[u32], part: &Part) -> Result<()> {
        let (threshold, rescale) = match self.settings.model {
            Model::Fine => (0, Rescale::Count),
            Model::Coarse => (100, Rescale::Log),
        };
        let (threshold, rescale) =
            (self.settings.threshold.unwrap_or(threshold), self.settings.rescale.unwrap_or(rescale));
        let weigh = |count: u32| if rescale == Rescale::Log { (count as f32).ln() } else { count as f32 };
        let edges = sources.flat_map(|source| self.graph.edges()[source].iter().map(move |edge| (source, edge.id)));
        let kept = edges.zip(counts).filter(|&(_, &count)| count >= threshold && weigh(count) > 0.0);
        let rows: Vec<(u32, Scored)> =
            kept.map(|((source, target), &count)| (source, Scored::new(target, weigh(count)))).collect();
        part.rows("sense_graph", &rows)
            .ids("source", |row| row.0, |sense| &self.names[sense])
            .ids("target", |row| row.1.id, |sense| &self.names[sense])
            .float32("weight", |row| row.1.score)
            .write()
    }
}
