//! `sense_profiles`: what `sensemill wsd` would otherwise pool from `word_features` at each start.

use std::ops::Range;
use std::sync::Arc;

use sensemill_base::Result;
use sensemill_runner::{ByRange, Input, Job, Part, settings};

use crate::build::{Tables, read_names};
use crate::disambiguate::Pooler;
use crate::lexicon::wsd::{Catalog, FeatureKind, Inventory, Method, Pool};
use crate::senses::SenseName;

settings! {
    pub struct Settings {}
}

pub struct Stage {
    /// Those that have several senses, in byte order.
    spellings: Vec<String>,
    catalog: Catalog<()>,
    pool: Pool,
}

impl ByRange for Stage {
    const NAME: &str = "sense_profiles";
    const VERSION: u32 = 3;
    const INPUTS: &[Input] = &[Input::table("senses"), Input::table("word_features"), Input::table("words").optional()];
    const OUTPUTS: &[&str] = &["sense_profiles"];
    const ROWS_PER_TASK: usize = 450_000;
    const TASK_MEMORY: u64 = 64 << 20;
    type Settings = Settings;

    fn load(_: Settings, job: &Job) -> Result<Self> {
        let tables = Arc::new(Tables::of_job(Self::INPUTS, job)?);
        let names = read_names(&job.table("senses")?, &["sense"])?;
        let mut words: Vec<&str> = names.iter().filter_map(|name| Some(SenseName::parse(name)?.word)).collect();
        words.sort_unstable();
        let spellings =
            words.chunk_by(|a, b| a == b).filter(|same| same.len() > 1).map(|same| same[0].to_owned()).collect();
        let pool = Pool::read(&tables, Method::Mix, &[FeatureKind::Dependencies])?;
        Ok(Self { spellings, pool, catalog: Catalog::open(tables, Inventory::Senses)? })
    }

    fn resident_memory(job: &Job) -> Result<u64> {
        Ok(job.table("word_features")?.rows() as u64 * 6 + job.table("senses")?.rows() as u64 * 30)
    }

    fn items(&self) -> usize {
        self.spellings.len()
    }

    fn run(&self, spellings: Range<u32>, _: &Job, part: &Part) -> Result<()> {
        let (mut pooler, mut rows) = (Pooler::default(), Vec::new());
        for spelling in spellings.map(|index| &self.spellings[index as usize]) {
            for word in self.catalog.read(spelling)?.into_iter().filter(|word| word.senses.len() > 1) {
                rows.push((spelling, word.pos, self.pool.profile(&word, &self.catalog, &mut pooler)?.into_bytes()));
            }
        }
        part.rows("sense_profiles", &rows)
            .text("word", |row| row.0)
            .text("pos", |row| row.1.name())
            .bytes("profile", |row, bytes| bytes.extend_from_slice(&row.2))
            .write()
    }
}
