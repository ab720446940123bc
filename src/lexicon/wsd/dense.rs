//! The models that compare a context's vectors with each sense's.

use std::sync::Arc;

use sensemill_base::{Error, Result};
use sensemill_text::{Pos, Shard};

use super::catalog::Catalog;
use super::method::{Inventory, WsdOptions};
use super::model::{Choice, Model};
use crate::build::{SenseVectors, Tables, Vectors};
use crate::disambiguate::{Measure, Nearness, Target, Verdict};

/// In untagged text, the most frequent words pass for stop words: one in so many, up to a limit.
const WORDS_PER_STOP_WORD: usize = 200;
const MOST_STOP_WORDS: usize = 100;

pub struct Dense {
    /// Learns each sense's row of `senses`.
    catalog: Catalog<Vec<Option<u32>>>,
    senses: Arc<SenseVectors>,
    /// The words' own vectors, or those as contexts.
    words: Arc<Vectors>,
    /// Stands in for a sense that has no vector.
    zeros: Vec<f32>,
    nearness: Nearness,
    back_off: bool,
}

impl Dense {
    pub fn open(tables: Arc<Tables>, measure: Measure, options: &WsdOptions) -> Result<Self> {
        if options.inventory == Inventory::Classes || options.expand || !options.features.is_empty() {
            return Err(Error::Usage("--inventory, --features and --expand do not apply to sense vectors".into()));
        }
        tables.require("sense_vectors")?;
        let senses =
            tables.sense_vectors()?.ok_or_else(|| Error::Failed("the build's vectors are of synsets".into()))?;
        let words = match measure {
            Measure::Cosine => tables.vectors()?,
            Measure::Probability => tables
                .context_vectors()?
                .ok_or_else(|| Error::Failed("this build has no context vectors; use --model cosine".into()))?,
        };
        Ok(Self {
            catalog: Catalog::open(tables, Inventory::Senses)?,
            zeros: vec![0.0; senses.matrix.dimensions()],
            senses,
            words,
            nearness: Nearness { measure, telling: if options.filter == 0 { usize::MAX } else { options.filter } },
            back_off: options.back_off,
        })
    }

    /// The vector of a token type, by its lemma or else as it is written. A stop word has none.
    fn vector_of(&self, shard: &Shard, token: u32) -> Option<&[f32]> {
        let pos = Some(shard.types.pos[token as usize]).filter(|pos| pos.is_content())?;
        let id = self
            .words
            .find(&shard.types.words[token], Some(pos))
            .or_else(|| self.words.find(&shard.types.forms[token], None))?;
        let stop_words =
            if pos == Pos::X { (self.words.ranks.len() / WORDS_PER_STOP_WORD).min(MOST_STOP_WORDS) } else { 0 };
        (self.words.ranks[id as usize] as usize > stop_words).then(|| self.words.matrix.row(id))
    }
}

impl Model for Dense {
    fn expect_long_text(&self) -> Result<()> {
        self.catalog.read_all()
    }

    fn choose(&self, shard: &Shard, targets: &[Target]) -> Result<Vec<Option<Choice>>> {
        let mut vectors = vec![None; shard.types.len()];
        self.catalog.choose(shard, targets, |word, target| {
            let rows_of_senses = || word.senses.iter().map(|it| self.senses.names.id(&it.name)).collect::<Vec<_>>();
            let rows =
                self.catalog.learnt(word, || Ok((word.senses.len() * size_of::<Option<u32>>(), rows_of_senses())))?;
            let senses: Vec<&[f32]> =
                rows.iter().map(|row| row.map_or(&self.zeros[..], |row| self.senses.matrix.row(row))).collect();
            let vector_of = |token: u32| *vectors[token as usize].get_or_insert_with(|| self.vector_of(shard, token));
            let verdict = self.nearness.decide(shard, target, (&senses, &word.candidates), vector_of);
            Ok(verdict.or_else(|| self.back_off.then(|| Verdict::guess(&word.candidates, |it| (it.uses, it.size)))))
        })
    }
}
