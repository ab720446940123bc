//! `classes`: the sense graph, clustered as a whole; or the thesaurus, by Watset.

use std::collections::BTreeMap;
use std::path::Path;

use sensemill_base::{Interner, Result, lasting_id, rng_for};
use sensemill_runner::{Declared, Input, Job, Kind, Part, Tasks, settings};
use sensemill_table::Table;

use super::clustering::Contexts;
use crate::build::{Thesaurus, read_inventory, read_named_graph, read_names};
use crate::curation::lasting_ids;
use crate::graph::{Method, Watset};
use crate::schemas;
use crate::senses::{SenseName, classes};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Way {
    Cw,
    Watset,
}

settings! {
    pub struct Settings {
        /// `cw`, Chinese Whispers over the sense graph, or `watset`, over the thesaurus.
        method: Way = Way::Cw,
        /// With `cw`: a class with a larger share of all senses is split by its strongest edges.
        max_share: f32 = 0.015 => 0.0..=1.0,
        /// A smaller cluster is no class.
        min_size: usize = 5 => 1..,
        /// With `watset`: each word is joined to this many of its neighbours.
        neighbors: usize = 30 => 1..,
        /// With `watset`: the method that splits each word into senses.
        local: Method = Watset::STEP,
        /// With `watset`: the method that clusters those.
        global: Method = Watset::STEP,
        /// With `watset`: `none` for the simplified algorithm; `cosine`, `dot` or `jaccard` for the full one.
        similarity: Contexts = Contexts::None,
    }
}

pub struct Stage(Settings);

/// The senses' names, and clusters of them.
type Found = (Interner, Vec<Vec<u32>>);

impl Stage {
    fn of_sense_graph(&self, job: &Job) -> Result<Found> {
        let table = job.table("sense_graph")?;
        let names = read_names(&table, &["source", "target"])?;
        let graph = read_named_graph(&table, ["source", "target", "weight"], &names, &names)?.both_ways()?;
        Ok((names, classes(graph, self.0.max_share, &mut rng_for(job.seed(), Self::NAME))))
    }

    fn of_thesaurus(&self, job: &Job) -> Result<Found> {
        let Thesaurus { words, neighbors: mut thesaurus } = Thesaurus::read(&job.table("thesaurus")?)?;
        thesaurus.truncate_rows(self.0.neighbors);
        let (inventory, Settings { local, global, similarity, .. }) = (read_inventory(&job.table("senses")?)?, &self.0);
        let watset = Watset { local: *local, global: *global, similarity: (*similarity).into(), seed: job.seed() };
        job.expect_work(words.len() as u64);
        let classes = inventory.watset_classes(&words, &thesaurus, watset, &|work| job.advance(work))?;
        Ok((inventory.names, classes))
    }
}

impl Kind for Stage {
    const NAME: &str = "classes";
    const VERSION: u32 = 1;
    const INPUTS: &[Input] = &[Input::table("sense_graph"), Input::PREVIOUS];
    const OUTPUTS: &[&str] = &["classes"];
    const SEEDED: bool = true;
    type Settings = Settings;
    type Task = ();

    fn declare(settings: Settings, _: &Path) -> Result<Option<Declared>, String> {
        Ok((settings.method == Way::Watset).then(|| Declared {
            inputs: vec![Input::table("thesaurus"), Input::table("senses"), Input::PREVIOUS],
            outputs: schemas::named("classes").into_iter().collect(),
            seeded: true,
        }))
    }

    fn open(settings: Settings, _: &Job) -> Result<Self> {
        Ok(Self(settings))
    }

    fn plan(&self, _: usize, _: &Job, tasks: &mut Tasks<()>) -> Result<()> {
        tasks.extend([()])
    }

    fn run(&self, (): (), job: &Job, part: &Part) -> Result<()> {
        let (names, clusters) = match self.0.method {
            Way::Cw => self.of_sense_graph(job)?,
            Way::Watset => self.of_thesaurus(job)?,
        };
        let large = clusters.iter().filter(|senses| senses.len() >= self.0.min_size);
        let classes: Vec<Vec<&str>> = large.map(|senses| senses.iter().map(|&sense| &names[sense]).collect()).collect();
        let ids = class_ids(&classes, job.previous()?)?;
        let rows: Vec<(usize, &str)> = classes
            .iter()
            .enumerate()
            .flat_map(|(class, senses)| senses.iter().map(move |&sense| (class, sense)))
            .collect();
        part.rows("classes", &rows)
            .int32("class", |row| row.0 as i32)
            .text("sense", |row| row.1)
            .text("word", |row| SenseName::parse(row.1).map_or(row.1, |name| name.word))
            .int64("class_id", |row| ids[row.0])
            .write()
    }
}

/// Sense numbers change from build to build, so classes are matched by their tagged words.
fn class_ids(classes: &[Vec<&str>], previous: Option<Table>) -> Result<Vec<i64>> {
    let tagged_word = |sense: &str| sense.rsplit_once('#').map_or(sense, |(word, _)| word).to_owned();
    let mut earlier = BTreeMap::<i64, Vec<String>>::new();
    for batch in previous.iter().flat_map(|table| table.batches(&["sense", "class_id"])) {
        let batch = batch?;
        for (sense, &id) in batch.text("sense").iter().zip(batch.int64("class_id")) {
            earlier.entry(id).or_default().push(tagged_word(sense));
        }
    }
    let (old_ids, old): (Vec<i64>, Vec<Vec<String>>) = earlier.into_iter().unzip();
    let new: Vec<Vec<String>> =
        classes.iter().map(|senses| senses.iter().copied().map(tagged_word).collect()).collect();
    Ok(lasting_ids(&old, &old_ids, &new, |class| lasting_id(&classes[class].join(" "))))
}
