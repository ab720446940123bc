//! The model that compares a use with those from which the senses were induced.

use std::sync::Arc;

use rayon::prelude::*;
use sensemill_base::{Map, Result, prefetch};
use sensemill_text::Shard;

use super::catalog::{Catalog, Word};
use super::method::Inventory;
use super::model::{Choice, Decision, Model};
use crate::build::uses::{centres_of, cue_vectors, read_cue_vectors};
use crate::build::{Lazy, Tables};
use crate::disambiguate::{Case, Reason, Target, Verdict};
use crate::uses::{self, Classifier, CueVectors, CueWord, Evidence, Spread, Use, UseReader, prefetch_cues};

/// When the centres are read once and in order, little of them need be kept.
const SEQUENTIAL_CACHE: usize = 32 << 20;
/// So many uses are read before they are judged, so that their vectors can be fetched in time.
const READ_AHEAD: usize = 128;

pub struct Uses {
    /// A word has no classifier if none of its uses was read.
    catalog: Catalog<Option<Classifier>>,
    /// For a long text: every cue word.
    cues: Lazy<Map<String, Arc<CueVectors>>>,
}

/// Judges the targets of one text.
struct Judge<'a> {
    shard: &'a Shard,
    reader: UseReader<'a>,
    /// By the numbers that the reader was given.
    cues: &'a [&'a CueVectors],
    /// What the case of the last target said for each sense.
    odds: Vec<f32>,
}

impl Uses {
    pub fn open(tables: Arc<Tables>) -> Result<Self> {
        ["use_clusters", "cue_vectors", "sense_centres"].into_iter().try_for_each(|table| tables.require(table))?;
        Ok(Self { catalog: Catalog::open(tables, Inventory::Senses)?, cues: Lazy::default() })
    }

    /// Nearly every word will be met, so each is learnt now. Senses have no members.
    pub fn for_corpus(tables: Tables) -> Result<Self> {
        let model = Self::open(tables.with_cache_of(SEQUENTIAL_CACHE).into())?;
        let model = Self { catalog: model.catalog.without_members(), ..model };
        model.catalog.read_all()?;
        model.catalog.words().par_iter().try_for_each(|word| model.classifier(word).map(drop))?;
        Ok(model)
    }

    /// What the confidence in each sense depends on, with its word and its name. Only for a model of a corpus.
    pub fn spreads(&self) -> Result<Vec<([String; 2], Spread)>> {
        let mut all = Vec::new();
        for word in self.catalog.words().iter() {
            let names = word.senses.iter().map(|sense| [word.spelling.clone(), sense.name.clone()]);
            all.extend(names.zip(self.classifier(word)?.iter().flat_map(Classifier::spreads)));
        }
        Ok(all)
    }

    fn classifier<'a>(&self, word: &'a Word<Option<Classifier>>) -> Result<&'a Option<Classifier>> {
        self.catalog.learnt(word, || {
            let centres = centres_of(self.catalog.tables(), &word.spelling, |pos| word.covers(pos))?;
            let place = |name: String| word.senses.iter().position(|sense| sense.name == name);
            let centres: Vec<_> = centres.into_iter().map(|(centre, sense)| (centre, sense.and_then(place))).collect();
            let has_any = centres.iter().any(|(_, sense)| sense.is_some());
            let classifier =
                has_any.then(|| Classifier::new(uses::Model::of_slot(word.pos), &centres, word.senses.len()));
            Ok((classifier.as_ref().map_or(0, Classifier::bytes), classifier))
        })
    }

    /// Gives `take` each target with its word and verdict, if it has senses.
    fn judge(
        &self,
        shard: &Shard,
        targets: &[Target],
        explains: bool,
        mut take: impl FnMut(Target, Option<(&Word<Option<Classifier>>, Verdict)>),
    ) -> Result<()> {
        let Some((first, last)) = targets.first().zip(targets.last()) else { return Ok(()) };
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
        let cues: Vec<&CueVectors> = cues.iter().map(Arc::as_ref).collect();
        let (words, places) = self.catalog.words_of(shard, targets)?;
        let learnt =
            words.iter().map(|word| word.as_deref().map(|word| Ok((word, self.classifier(word)?))).transpose());
        let words = learnt.collect::<Result<Vec<_>>>()?;
        let (mut judge, mut read) = (Judge { shard, reader, cues: &cues, odds: Vec::new() }, Vec::new());
        for (targets, places) in targets.chunks(READ_AHEAD).zip(places.chunks(READ_AHEAD)) {
            read.clear();
            for (&target, &place) in targets.iter().zip(places) {
                words[place as usize].iter().for_each(|(word, _)| prefetch(*word));
                let classifier = words[place as usize].and_then(|(_, classifier)| classifier.as_ref());
                read.push(classifier.map(|classifier| (classifier, judge.reader.read(target))));
            }
            for (at, (&target, &place)) in targets.iter().zip(places).enumerate() {
                let later = |step: usize| read.get(at + step).and_then(Option::as_ref);
                prefetch_cues(|step| later(step).map(|(classifier, it)| (it, classifier.model)), &cues);
                later(1).into_iter().for_each(|(classifier, _)| classifier.prefetch());
                if let Some((next, _)) = places.get(at + 1).and_then(|&place| words[place as usize]) {
                    prefetch(next.candidates.as_ptr());
                    prefetch(next.senses.as_ptr());
                }
                let verdict = |word: &Word<_>| match &read[at] {
                    Some((classifier, it)) => judge.verdict(word, classifier, it, target, explains),
                    None => Verdict::guess(&word.candidates, |it| it.uses),
                };
                let word = words[place as usize].map(|(word, _)| word);
                take(target, word.zip(word.map(verdict)));
            }
        }
        Ok(())
    }
}

impl Judge<'_> {
    fn verdict<T>(
        &mut self,
        word: &Word<T>,
        classifier: &Classifier,
        it: &Use,
        target: Target,
        explains: bool,
    ) -> Verdict {
        let is_mixed = word.candidates.iter().any(|it| it.is_name != word.candidates[0].is_name);
        let (case, own) =
            (is_mixed.then(|| Case::of(target.sentence(self.shard), target.at)).flatten(), target.token(self.shard));
        self.odds.clear();
        self.odds.extend(word.candidates.iter().map(|it| case.map_or(0.0, |case| case.odds(it))));
        let Evidence { best, confidences, leads } = classifier.judge(it, self.cues, &self.odds, explains);
        if !explains {
            return Verdict { best, confidences, reasons: Vec::new() };
        }
        let of_case = case.map(|case| (case, self.odds[best] - self.odds.iter().copied().fold(f32::MAX, f32::min)));
        let leads = leads.into_iter().map(|(role, offset, weight)| (weight, (role, offset)));
        let reasons = Reason::strongest(leads, of_case, own, |(role, offset): (u16, i8)| {
            let token = own.wrapping_add_signed(offset.into());
            (self.reader.feature(role, token), token)
        });
        Verdict { best, confidences, reasons }
    }
}

impl Model for Uses {
    fn expect_long_text(&self) -> Result<()> {
        self.cues.get_or_make(|| read_cue_vectors(&self.catalog.tables().table("cue_vectors")?))?;
        self.catalog.read_all()
    }

    fn choose(&self, shard: &Shard, targets: &[Target]) -> Result<Vec<Option<Choice>>> {
        let mut choices = Vec::with_capacity(targets.len());
        self.judge(shard, targets, true, |_, judged| choices.push(judged.map(|(word, verdict)| word.choice(verdict))))?;
        Ok(choices)
    }

    fn decide(&self, shard: &Shard, targets: &[Target], take: &mut dyn FnMut(Target, Decision)) -> Result<()> {
        self.judge(shard, targets, false, |target, judged| {
            judged
                .iter()
                .for_each(|(word, verdict)| take(target, Decision { senses: &word.senses, verdict, term: None }))
        })
    }
}
