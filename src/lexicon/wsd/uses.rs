//! The model that compares a use with those from which the senses were induced.

use std::sync::Arc;

use rayon::prelude::*;
use sensemill_base::{Map, Result, keep_best};
use sensemill_text::Shard;

use super::catalog::{Catalog, Word};
use super::method::Inventory;
use super::model::{Choice, Model};
use crate::build::uses::{centres_of, cue_vectors, read_cue_vectors};
use crate::build::{Lazy, Tables};
use crate::disambiguate::{Case, REASONS, Reason, Target, Verdict};
use crate::uses::{self, Classifier, CueVectors, CueWord, Evidence, UseReader};

pub struct Uses {
    /// A word has no classifier if none of its uses was read.
    catalog: Catalog<Option<Classifier>>,
    /// For a long text: every cue word.
    cues: Lazy<Map<String, Arc<CueVectors>>>,
    /// If not, it is for a whole corpus: nearly every word will be met, and no reason or member is read.
    explains: bool,
}

impl Uses {
    pub fn open(tables: Arc<Tables>, explains: bool) -> Result<Self> {
        ["use_clusters", "cue_vectors", "sense_centres"].into_iter().try_for_each(|table| tables.require(table))?;
        let catalog = Catalog::open(tables, Inventory::Senses)?;
        Ok(Self {
            catalog: if explains { catalog } else { catalog.without_members() },
            cues: Lazy::default(),
            explains,
        })
    }

    fn classifier(&self, word: &Word<Option<Classifier>>) -> Result<(usize, Option<Classifier>)> {
        let centres = centres_of(self.catalog.tables(), &word.spelling, |pos| word.covers(pos))?;
        let place = |name: String| word.senses.iter().position(|sense| sense.name == name);
        let centres: Vec<_> = centres.into_iter().map(|(centre, sense)| (centre, sense.and_then(place))).collect();
        let has_any = centres.iter().any(|(_, sense)| sense.is_some());
        let classifier = has_any.then(|| Classifier::new(uses::Model::of_slot(word.pos), &centres, word.senses.len()));
        Ok((classifier.as_ref().map_or(0, Classifier::bytes), classifier))
    }

    /// `cues` are by the numbers that the reader was given.
    fn decide(
        &self,
        shard: &Shard,
        targets: &[Target],
        mut reader: UseReader,
        cues: &[&CueVectors],
    ) -> Result<Vec<Option<Choice>>> {
        let mut odds = Vec::new();
        self.catalog.choose_even_of_one(shard, targets, |word, target| {
            let Some(classifier) = self.catalog.learnt(word, || self.classifier(word))? else {
                return Ok(Some(Verdict::guess(&word.candidates, |it| it.uses)));
            };
            let case = Case::of(target.sentence(shard), target.at);
            odds.clear();
            odds.extend(word.candidates.iter().map(|it| case.map_or(0.0, |case| case.odds(it))));
            let Evidence { best, confidences, leads } =
                classifier.judge(&reader.read(target), cues, &odds, self.explains);
            let least = odds.iter().copied().fold(f32::MAX, f32::min);
            let mut leads: Vec<_> =
                leads.into_iter().map(|(role, offset, weight)| (weight, Some((role, offset)))).collect();
            leads.extend(self.explains.then_some((odds[best] - least, None)));
            leads.retain(|lead| lead.0 > 0.0);
            keep_best(&mut leads, REASONS, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
            let reason = |(weight, cue): (f32, Option<(u16, i8)>)| {
                let Some((role, offset)) = cue else {
                    return case.map(|case| case.reason(target.token(shard), weight));
                };
                let token = target.token(shard).wrapping_add_signed(offset.into());
                Some(Reason { feature: reader.feature(role, token), weight, token })
            };
            Ok(Some(Verdict { best, confidences, reasons: leads.into_iter().filter_map(reason).collect() }))
        })
    }
}

impl Model for Uses {
    fn expect_long_text(&self) -> Result<()> {
        self.cues.get_or_make(|| read_cue_vectors(&self.catalog.tables().table("cue_vectors")?))?;
        self.catalog.read_all()?;
        let words = if self.explains { Vec::new() } else { self.catalog.words() };
        words.par_iter().try_for_each(|word| self.catalog.learnt(word, || self.classifier(word)).map(drop))
    }

    fn choose(&self, shard: &Shard, targets: &[Target]) -> Result<Vec<Option<Choice>>> {
        let Some((first, last)) = targets.first().zip(targets.last()) else { return Ok(Vec::new()) };
        let look_up = |word: &str| match self.cues.get() {
            Some(all) => Ok(all.get(word).cloned()),
            None => cue_vectors(self.catalog.tables(), word),
        };
        // The text's cue words are numbered as they are met, after the empty one.
        let (mut numbers, mut cues) = (Map::default(), vec![look_up("")?.unwrap_or_default()]);
        let reader = UseReader::new(shard, first.token(shard)..last.token(shard) + 1, |word| {
            let Some(vectors) = look_up(word)?.filter(|_| !word.is_empty()) else { return Ok(None) };
            Ok(Some(*numbers.entry(word).or_insert_with(|| {
                cues.push(vectors);
                (cues.len() - 1) as CueWord
            })))
        })?;
        self.decide(shard, targets, reader, &cues.iter().map(Arc::as_ref).collect::<Vec<_>>())
    }
}
