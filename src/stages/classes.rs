//! `classes`: the sense graph, clustered as a whole.

use crate::base::{Result, rng_for};
use crate::graph::{SparseVotes, Whispers, clusters_of};
use crate::lexicon::{read_named_graph, read_names};
use crate::pipeline::{Input, Job, Kind, Part, Tasks, settings};
use crate::senses::SenseName;

settings! {
    pub struct Settings {
        /// A smaller cluster is no class.
        min_size: usize = 3 => 1..,
    }
}

pub struct Stage {
    settings: Settings,
}

impl Kind for Stage {
    const NAME: &str = "classes";
    const VERSION: u32 = 1;
    const INPUTS: &[Input] = &[Input::table("sense_graph")];
    const OUTPUTS: &[&str] = &["classes"];
    const SEEDED: bool = true;
    type Settings = Settings;
    type Task = ();

    fn open(settings: Settings, _: &Job) -> Result<Self> {
        Ok(Self { settings })
    }

    fn plan(&self, _: usize, _: &Job, tasks: &mut Tasks<()>) -> Result<()> {
        tasks.extend([()])
    }

    fn run(&self, (): (), job: &Job, part: &Part) -> Result<()> {
        let table = job.table("sense_graph")?;
        let names = read_names(&table, &["source", "target"])?;
        let graph = read_named_graph(&table, ["source", "target", "weight"], &names, &names)?.both_ways()?;
        let mut votes = SparseVotes::new(graph.len(), |sense| &graph[sense]);
        let clusters = clusters_of(Whispers::default().cluster(&mut votes, &mut rng_for(job.seed(), Self::NAME)));
        let classes = clusters.iter().filter(|senses| senses.len() >= self.settings.min_size).zip(0..);
        let rows: Vec<(i32, &str)> = classes
            .flat_map(|(senses, class)| senses.iter().map(|&sense| &names[sense]).map(move |name| (class, name)))
            .collect();
        part.rows("classes", &rows)
            .int32("class", |row| row.0)
            .text("sense", |row| row.1)
            .text("word", |row| SenseName::parse(row.1).map_or(row.1, |name| name.word))
            .write()
    }
}
