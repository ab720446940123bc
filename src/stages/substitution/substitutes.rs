//! `substitutes`: an estimator's best lemmas for each sampled use.

use std::cell::Cell;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use sensemill_base::Result;
use sensemill_runner::{Declared, Input, Job, Kind, Part, Tasks};

use crate::build::Tables;
use crate::build::resource::WORDNET_TABLES;
use crate::build::substitutes::{Estimation, read_occurrences};
use crate::fetch::models::Meter;
use crate::lexicon::substitution::{Sources, THESAURUS, VECTORS};
use crate::stages::id_ranges;
use crate::substitute::{BAG_SIZE, Occurrence, Ranker, Substitute};

const OCCURRENCES_PER_TASK: usize = 128;

pub struct Stage {
    ranker: Ranker,
    numbers: Vec<i32>,
    occurrences: Vec<Occurrence>,
}

/// The tables that these options read.
fn tables(options: &Estimation) -> Vec<Input> {
    let mut tables = vec![Input::table("occurrences")];
    tables.extend(["shards", "supplied_model"].map(|name| Input::table(name).optional()));
    if options.model == VECTORS {
        tables.extend(["vectors", "context_vectors"].map(Input::table));
    }
    tables.extend(options.inject.thesaurus.then_some(Input::table("thesaurus")));
    tables.extend(WORDNET_TABLES.map(Input::table).into_iter().filter(|_| options.inject.wordnet));
    tables
}

impl Kind for Stage {
    const NAME: &str = "substitutes";
    const VERSION: u32 = 2;
    const INPUTS: &[Input] = &[];
    const OUTPUTS: &[&str] = &["substitutes"];
    type Settings = Estimation;
    type Task = Range<u32>;

    fn declare(options: Estimation, folder: &Path) -> Result<Option<Declared>, String> {
        if options.model == THESAURUS {
            return Err("the model `thesaurus` needs senses, so it cannot serve to find them".into());
        }
        let mut inputs = tables(&options);
        // A model on disk is an input, so that a change to it reruns the stage.
        let path = Path::new(".").join(&options.model);
        if options.model != VECTORS && folder.join(&path).exists() {
            inputs.push(Input::files(path.display().to_string().leak()));
        }
        Ok(Some(Declared { inputs, outputs: crate::schemas::named(Self::NAME).into_iter().collect(), seeded: false }))
    }

    fn open(mut options: Estimation, job: &Job) -> Result<Self> {
        let path = job.pipeline_folder().join(&options.model);
        if options.model != VECTORS && path.exists() {
            options.model = path.display().to_string();
        }
        let tables = Arc::new(Tables::of_job(&tables(&options), job)?);
        let wordnet = options.inject.wordnet.then(|| tables.wordnet()).transpose()?;
        let sources = Sources::new(Some(tables))?;
        let (numbers, occurrences) = read_occurrences(&job.table("occurrences")?)?.into_iter().unzip();
        Ok(Self { ranker: sources.ranker(&options, wordnet, &|_| download_meter(job))?, numbers, occurrences })
    }

    /// A large model in 8 bits, or a base-size one in floats.
    fn resident_memory(_: &Estimation, _: &Job) -> Result<u64> {
        Ok(512 << 20)
    }

    fn plan(&self, _: usize, _: &Job, tasks: &mut Tasks<Range<u32>>) -> Result<()> {
        tasks.extend(id_ranges(self.occurrences.len(), OCCURRENCES_PER_TASK))
    }

    fn run(&self, range: Range<u32>, job: &Job, part: &Part) -> Result<()> {
        let range = range.start as usize..range.end as usize;
        let rankings = self.ranker.rank(&self.occurrences[range.clone()], BAG_SIZE, &|_| job.go_on())?;
        let mut rows = Vec::<(usize, &Substitute, i32)>::new();
        for (at, ranking) in range.zip(&rankings) {
            rows.extend(ranking.vocabulary.iter().zip(1..).map(|(substitute, rank)| (at, substitute, rank)));
        }
        part.rows("substitutes", &rows)
            .text("word", |row| &self.occurrences[row.0].lemma)
            .text("pos", |row| self.occurrences[row.0].pos.name())
            .int32("occurrence", |row| self.numbers[row.0])
            .text("substitute", |row| &row.1.word)
            .float32("probability", |row| row.1.probability)
            .int32("rank", |row| row.2)
            .write()
    }
}

/// Shows a download as the stage's own work, in megabytes.
fn download_meter(job: &Job) -> Meter<'_> {
    let (expected, shown) = (Cell::new(0), Cell::new(0));
    Box::new(move |done, total| {
        let grown =
            |cell: &Cell<u64>, bytes: u64| (bytes >> 20).saturating_sub(cell.replace(cell.get().max(bytes >> 20)));
        job.expect_work(grown(&expected, total.unwrap_or(done)));
        // A run that is stopping ends with the next task.
        job.advance(grown(&shown, done)).ok();
    })
}
