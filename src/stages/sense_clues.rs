//! `sense_clues`: the features of each sense's members, pooled.

use std::ops::Range;

use sensemill_base::{Result, Scored, Strings};
use sensemill_runner::{ByRange, Input, Job, Part, settings};
use serde::{Deserialize, Serialize};

use crate::build::{FeatureMatrix, read_inventory};
use crate::graph::Graph;
use crate::senses::{CluePooler, Inventory};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Weighting {
    Frequency,
    Association,
}

settings! {
    pub struct Settings {
        /// A feature's share of a member: by `frequency`, or by `association`, which prefers the telling to the common.
        weighting: Weighting = Weighting::Association,
        /// The best members of a sense that are pooled.
        members: usize = 10 => 1..,
        /// The most significant features of each that count.
        features_per_member: usize = 100 => 1..,
        /// Multiplies the features that the sense's own word has too.
        own_bonus: f32 = 3.0 => 0.0..,
        /// The clues that each sense keeps.
        clues: usize = 20 => 1..,
    }
}

pub struct Stage {
    settings: Settings,
    inventory: Inventory,
    features: Graph,
    feature_names: Strings,
}

impl ByRange for Stage {
    const NAME: &str = "sense_clues";
    const VERSION: u32 = 1;
    const INPUTS: &[Input] = &[Input::table("senses"), Input::table("word_features")];
    const OUTPUTS: &[&str] = &["sense_clues"];
    const ROWS_PER_TASK: usize = 450_000;
    type Settings = Settings;

    fn load(settings: Settings, job: &Job) -> Result<Self> {
        let (mut inventory, table) = (read_inventory(&job.table("senses")?)?, job.table("word_features")?);
        inventory.members.truncate_rows(settings.members);
        let mut matrix = match settings.weighting {
            Weighting::Frequency => FeatureMatrix::by_count(&table, &inventory.words)?,
            Weighting::Association => FeatureMatrix::by_association(&table, &inventory.words, 2)?,
        };
        matrix.cells.retain_rows(|_, row| {
            let kept = row.len().min(settings.features_per_member);
            let total = row.iter().map(|cell| cell.score).sum::<f32>().max(f32::MIN_POSITIVE);
            row.iter_mut().for_each(|cell| cell.score /= total);
            kept
        });
        let feature_names = matrix.name_features(&table)?;
        Ok(Self { settings, inventory, features: matrix.cells, feature_names })
    }

    fn resident_memory(job: &Job) -> Result<u64> {
        Ok(job.table("word_features")?.rows() as u64 * 12)
    }

    fn items(&self) -> usize {
        self.inventory.len()
    }

    fn run(&self, senses: Range<u32>, _: &Job, part: &Part) -> Result<()> {
        let (mut pooler, mut rows) = (CluePooler::new(&self.features), Vec::<(u32, Scored, i32)>::new());
        for sense in senses {
            let (word, members) = (self.inventory.word_of(sense), &self.inventory.members[sense]);
            let clues = pooler.pool(word, members, self.settings.own_bonus, self.settings.clues);
            rows.extend(clues.iter().zip(1..).map(|(&clue, rank)| (sense, clue, rank)));
        }
        part.rows("sense_clues", &rows)
            .ids("sense", |row| row.0, |sense| &self.inventory.names[sense])
            .ids("feature", |row| row.1.id, |feature| &self.feature_names[feature])
            .float32("weight", |row| row.1.score)
            .int32("rank", |row| row.2)
            .write()
    }
}
