//! From an estimator's numbers to ranked lemmas: P(s|C,T) ∝ P(s|C) · P(s|T) / P(s)^β.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use sensemill_base::{Map, Result, keep_best};
use sensemill_text::Pos;
use serde::Serialize;

use super::lemmas::{Lemmas, is_spelled_alike};
use super::{Estimate, Estimator, Kinship, Occurrence, Reader, log_prior};
use crate::vectors::Advance;

/// The occurrences that an estimator takes at once: enough tokens to pay for streaming a model's weights.
const BATCH: usize = 16;
/// The factor on a word that shares the target's stem: embeddings put "darkness" and "unreasonable" too near.
const SPELLED_ALIKE: f64 = 0.02;

#[derive(Clone, Copy)]
pub struct Weights {
    /// Of the softmax over similarities that gives P(s|T).
    pub temperature: f32,
    /// The power of the frequency prior that is divided out.
    pub beta: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Substitute {
    pub word: String,
    pub probability: f32,
}

/// Each list is best first.
#[derive(Clone, Default)]
pub struct Ranking {
    pub vocabulary: Vec<Substitute>,
    /// All of the occurrence's own, less the target's forms. Their probabilities are shares among themselves.
    pub candidates: Vec<Substitute>,
}

pub struct Ranker {
    estimator: Box<dyn Estimator>,
    kinships: Vec<Arc<dyn Kinship>>,
    reader: Arc<dyn Reader>,
    temperature: f32,
    /// For each entry, -β log P(s).
    rarity: Vec<f32>,
    /// By part of speech.
    lemmas: [OnceLock<Lemmas>; Pos::ALL.len()],
}

impl Ranker {
    pub fn new(
        estimator: Box<dyn Estimator>,
        kinships: Vec<Arc<dyn Kinship>>,
        reader: Arc<dyn Reader>,
        weights: Weights,
    ) -> Self {
        let Weights { temperature, beta } = weights;
        let rarity = estimator.entries().ranks.iter().map(|&rank| -beta * log_prior(rank)).collect();
        Self { estimator, kinships, reader, temperature, rarity, lemmas: std::array::from_fn(|_| OnceLock::new()) }
    }

    /// The `top` best lemmas for each occurrence, without the target's own.
    pub fn rank(&self, occurrences: &[Occurrence], top: usize, advance: Advance) -> Result<Vec<Ranking>> {
        self.for_each(occurrences, advance, |occurrence, chances| self.rank_lemmas(occurrence, chances, top))
    }

    /// The `top` best entries as they are, the target among them.
    pub fn rank_entries(&self, occurrences: &[Occurrence], top: usize, advance: Advance) -> Result<Vec<Ranking>> {
        let forms = &self.estimator.entries().forms;
        self.for_each(occurrences, advance, |_, chances| {
            Ok(Ranking { vocabulary: best_shares(chances, top, |entry| &forms[entry]), candidates: Vec::new() })
        })
    }

    fn for_each(
        &self,
        occurrences: &[Occurrence],
        advance: Advance,
        rank: impl Fn(&Occurrence, &[f64]) -> Result<Ranking> + Sync,
    ) -> Result<Vec<Ranking>> {
        let of_batch = |batch: &[Occurrence]| {
            let estimates = batch.iter().zip(self.estimator.estimate(batch)?);
            let rankings = estimates.map(|(occurrence, estimate)| rank(occurrence, &self.chances(estimate))).collect();
            advance(batch.len() as u64).and(rankings)
        };
        let batches: Result<Vec<Vec<_>>> = occurrences.par_chunks(BATCH).with_max_len(1).map(of_batch).collect();
        Ok(batches?.into_iter().flatten().collect())
    }

    /// In proportion to each entry's P(s|C,T). They are doubles, as the target can be e^100 times ahead of the rest.
    fn chances(&self, Estimate { fit: mut scores, nearness }: Estimate) -> Vec<f64> {
        scores.iter_mut().zip(nearness).for_each(|(score, nearness)| *score += nearness / self.temperature);
        scores.iter_mut().zip(&self.rarity).for_each(|(score, rarity)| *score += rarity);
        let best = scores.iter().copied().fold(f32::MIN, f32::max);
        scores.into_iter().map(|score| f64::from(score - best).exp()).collect()
    }

    /// The part of speech to lemmatise as. A target that the word lists lack may be in another language.
    fn class(&self, Occurrence { lemma, pos, .. }: &Occurrence) -> Pos {
        let pos = if *pos == Pos::Propn { Pos::Noun } else { *pos };
        if self.estimator.entries().are_lemmas || self.reader.base_form(lemma, pos).is_none() { Pos::X } else { pos }
    }

    fn lemmas(&self, class: Pos) -> &Lemmas {
        self.lemmas[class as usize].get_or_init(|| Lemmas::new(self.estimator.entries(), class, &*self.reader))
    }

    fn rank_lemmas(&self, occurrence: &Occurrence, chances: &[f64], top: usize) -> Result<Ranking> {
        let class = self.class(occurrence);
        let lemmas = self.lemmas(class);
        let (mut sums, kin) = (lemmas.sums(chances), self.kin(occurrence)?);
        let own = [
            self.reader.fold(occurrence.target()),
            self.reader.lemma(occurrence.target(), class),
            occurrence.lemma.clone(),
        ];
        let likeness = |word: &str| if is_spelled_alike(word, &occurrence.lemma) { SPELLED_ALIKE } else { 1.0 };
        let possible = sums.iter_mut().zip(lemmas.words.iter()).filter(|(sum, _)| **sum > 0.0);
        possible.for_each(|(sum, word)| *sum *= likeness(word));
        for (word, factor) in kin.iter().map(|(word, &factor)| (word, factor)).chain(own.iter().map(|it| (it, 0.0))) {
            lemmas.words.id(word).into_iter().for_each(|lemma| sums[lemma as usize] *= factor);
        }

        let distinct: BTreeSet<&String> = occurrence.candidates.iter().collect();
        let with_lemmas = distinct.into_iter().map(|candidate| (candidate, self.reader.lemma(candidate, class)));
        let candidates: Vec<_> = with_lemmas.filter(|(_, lemma)| !own.contains(lemma)).collect();
        let chance = |(candidate, lemma): &(&String, String)| match lemmas.words.id(lemma) {
            Some(lemma) => sums[lemma as usize],
            None => self.chance_of_pieces(candidate, chances) * likeness(lemma) * kin.get(lemma).unwrap_or(&1.0),
        };
        let candidate_chances: Vec<f64> = candidates.iter().map(|it| chance(it).max(f64::MIN_POSITIVE)).collect();
        Ok(Ranking {
            vocabulary: best_shares(&sums, top, |lemma| &lemmas.words[lemma]),
            candidates: best_shares(&candidate_chances, usize::MAX, |at| candidates[at as usize].0),
        })
    }

    /// The factor that each relative of the target earns.
    fn kin(&self, occurrence: &Occurrence) -> Result<Map<String, f64>> {
        let mut factors = Map::default();
        for kinship in &self.kinships {
            for (word, log_factor) in kinship.kin(occurrence)? {
                *factors.entry(word).or_insert(1.0) *= f64::from(log_factor).exp();
            }
        }
        Ok(factors)
    }

    /// The geometric mean of the chances of the entries that spell the phrase.
    fn chance_of_pieces(&self, phrase: &str, chances: &[f64]) -> f64 {
        let pieces = self.estimator.pieces(phrase);
        let roots = pieces.iter().map(|&entry| chances[entry as usize].powf(1.0 / pieces.len() as f64));
        roots.reduce(|a, b| a * b).unwrap_or(0.0)
    }
}

/// The `top` greatest chances above 0, each as its share of all.
fn best_shares<'a>(chances: &[f64], top: usize, spell: impl Fn(u32) -> &'a str) -> Vec<Substitute> {
    let total: f64 = chances.iter().sum();
    let possible = (0..).zip(chances.iter().copied()).filter(|&(_, chance)| chance > 0.0);
    let mut best: Vec<(u32, f64)> = possible.collect();
    keep_best(&mut best, top, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    let share = |(id, chance): (u32, f64)| Substitute { word: spell(id).into(), probability: (chance / total) as f32 };
    best.into_iter().map(share).collect()
}
