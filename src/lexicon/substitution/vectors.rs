//! Substitutes from a build's word and context vectors, after Melamud, Levy and Dagan (2015).

use std::sync::Arc;

use sensemill_base::Result;
use sensemill_text::Pos;

use crate::build::{Tables, Vectors};
use crate::substitute::{Entries, Estimate, Estimator, Occurrence, Reader, Token, log_prior, tag};
use crate::vectors::{norm, products};

/// The tokens on each side that make the context.
const REACH: usize = 3;
/// Turns a mean cosine with the context into a log-likelihood.
const CONTEXT_WEIGHT: f32 = 40.0;

pub struct VectorEstimator {
    reader: Arc<dyn Reader>,
    words: Arc<Vectors>,
    /// Vectors from a file come without them, and then serve as contexts too.
    contexts: Option<Arc<Vectors>>,
    inverse_lengths: Vec<f32>,
    log_priors: Vec<f32>,
    entries: Entries,
    with_nearness: bool,
}

impl VectorEstimator {
    pub fn open(tables: &Tables, reader: Arc<dyn Reader>, with_nearness: bool) -> Result<Self> {
        let words = tables.vectors()?;
        let ids = 0..words.words.len() as u32;
        let entries = Entries {
            forms: ids.clone().map(|id| words.words.word(id)).collect(),
            ranks: words.ranks.clone(),
            are_lemmas: ids.clone().any(|id| words.words.pos(id) != Pos::X),
        };
        Ok(Self {
            reader,
            contexts: tables.context_vectors()?,
            inverse_lengths: words.matrix.each_row().map(|row| norm(row).max(1e-9).recip()).collect(),
            log_priors: words.ranks.iter().copied().map(log_prior).collect(),
            words,
            entries,
            with_nearness,
        })
    }

    /// As the vectors spell a word: tagged ones by its lemma, others as it is written.
    fn spelled<'a>(&self, written: &'a str, lemma: &'a str, pos: Pos) -> (&'a str, Option<Pos>) {
        (if self.entries.are_lemmas { lemma } else { written }, Some(pos))
    }

    fn context(&self, occurrence: &Occurrence, tokens: &[Token]) -> Vec<f32> {
        let before = tokens.iter().rev().filter(|token| token.span.end <= occurrence.span.start).take(REACH);
        let after = tokens.iter().filter(|token| token.span.start >= occurrence.span.end).take(REACH);
        let near = before.chain(after).map(|it| self.spelled(&occurrence.text[it.span.clone()], &it.lemma, it.pos));
        let mean = self.contexts.as_ref().unwrap_or(&self.words).mean(near);
        mean.unwrap_or_else(|| vec![0.0; self.words.matrix.dimensions()])
    }

    /// Takes each word's products with the context and with the target, which may have no vector.
    fn estimate_one(&self, pos: Pos, with_context: &[f32], with_target: Option<&[f32]>) -> Estimate {
        let fit = |id: usize| {
            let own = self.words.words.pos(id as u32);
            let is_possible = with_target.is_some() && (own == pos || own == Pos::X || pos == Pos::X);
            let fit = CONTEXT_WEIGHT * with_context[id] * self.inverse_lengths[id] + self.log_priors[id];
            if is_possible { fit } else { f32::NEG_INFINITY }
        };
        let cosines = with_target.filter(|_| self.with_nearness).unwrap_or_default().iter().zip(&self.inverse_lengths);
        Estimate { fit: (0..with_context.len()).map(fit).collect(), nearness: cosines.map(|(a, b)| a * b).collect() }
    }
}

impl Estimator for VectorEstimator {
    fn entries(&self) -> &Entries {
        &self.entries
    }

    fn estimate(&self, occurrences: &[Occurrence]) -> Result<Vec<Estimate>> {
        let tokens =
            tag(&occurrences.iter().map(|occurrence| occurrence.text.as_str()).collect::<Vec<_>>(), &*self.reader);
        let (dimensions, count) = (self.words.matrix.dimensions(), self.entries.forms.len());
        let (mut queries, mut are_known, mut scores) = (Vec::new(), Vec::new(), Vec::new());
        for (occurrence, tokens) in occurrences.iter().zip(&tokens) {
            let target = self.words.mean([self.spelled(occurrence.target(), &occurrence.lemma, occurrence.pos)]);
            are_known.push(target.is_some());
            queries.extend(self.context(occurrence, tokens));
            queries.extend(target.unwrap_or_else(|| vec![0.0; dimensions]));
        }
        products(&queries, &self.words.matrix, dimensions, &mut scores);
        let estimate = |(at, occurrence): (usize, &Occurrence)| {
            let (with_context, with_target) = scores[2 * at * count..][..2 * count].split_at(count);
            self.estimate_one(occurrence.pos, with_context, are_known[at].then_some(with_target))
        };
        Ok(occurrences.iter().enumerate().map(estimate).collect())
    }

    fn pieces(&self, phrase: &str) -> Vec<u32> {
        phrase.split([' ', '-']).map(|word| self.words.find(word, None)).collect::<Option<_>>().unwrap_or_default()
    }
}
