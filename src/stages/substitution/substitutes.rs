//! `substitutes`: an estimator's best lemmas for each sampled use.

use std::cell::Cell;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use sensemill_base::Result;
use sensemill_runner::{Declared, Input, Job, Kind, Part, Tasks};

use crate::build::resource::{WORDNET_TABLES, read_wordnet};
use crate::fetch::models::Meter;
use crate::lexicon::Lookups;
use crate::lexicon::substitution::{Options, Sources, THESAURUS, VECTORS, read_occurrences};
use crate::stages::id_ranges;
use crate::substitute::{BAG_SIZE, Occurrence, Ranker, Substitute};

const OCCURRENCES_PER_TASK: usize = 128;

pub struct Stage {
    ranker: Ranker,
    numbers: Vec<i32>,
    occurrences: Vec<Occurrence>,
}

/// The tables that these options read.
fn tables(options: &Options) -> Vec<Input> {
    let mut tables = vec![Input::table("occurrences")];
    if options.model == VECTORS {
        tables.extend(["vectors", "context_vectors"].map(Input::table));
    }
    tables.extend(options.inject.thesaurus.then_some(Input::table("thesaurus")));
    tables.extend(WORDNET_TABLES.map(Input::table).into_iter().filter(|_| options.inject.wordnet));
    tables
}

impl Kind for Stage {
    const NAME: &str = "substitutes";
    const VERSION: u32 = 1;
    const INPUTS: &[Input] = &[];
    const OUTPUTS: &[&str] = &["substitutes"];
    type Settings = Options;
    type Task = Range<u32>;

    fn declare(options: Options, folder: &Path) -> Result<Option<Declared>, String> {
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

    fn open(mut options: Options, job: &Job) -> Result<Self> {
        let path = job.pipeline_folder().join(&options.model);
        if options.model != VECTORS && path.exists() {
            options.model = path.display().to_string();
        }
        let wordnet = options.inject.wordnet.then(|| read_wordnet(|name| job.table(name))).transpose()?.map(Arc::new);
        let sources =
            Sources { build: None, tables: Some(Arc::new(Lookups::of_tables(&tables(&options), job)?)), wordnet };
        let (numbers, occurrences) = read_occurrences(&job.table("occurrences")?)?.into_iter().unzip();
        Ok(Self { ranker: options.open(&sources, &|_| download_meter(job))?, numbers, occurrences })
    }

    /// A large model in 8 bits, or a base-size one in floats.
    fn resident_memory(_: &Options, _: &Job) -> Result<u64> {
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
