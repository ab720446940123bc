//! Disambiguation with sense vectors, as SenseGram and egvi do it (Pelevina et al. 2016).

use sensemill_base::{Scored, keep_best};
use sensemill_text::Shard;

use super::decision::{Case, leaders, softmax};
use super::{Candidate, Reason, Target, Verdict};
use crate::vectors::{add_scaled, cosine, dot, logistic, norm};

/// The tokens on each side whose words count.
const REACH: usize = 10;
/// Turns differences of cosines into log odds.
const COSINE_SHARPNESS: f32 = 20.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    /// Of the context's word vectors with the sense's.
    Cosine,
    /// That the sense's vector gives to the words' context vectors, as in training.
    Probability,
}

pub struct Nearness {
    pub measure: Measure,
    /// p: how many of the context's words are kept, those first for which the senses differ most.
    pub telling: usize,
}

impl Nearness {
    /// `senses` has a vector for each of two candidates or more. `vector_of` gives that of a token type, unless it is a
    /// stop word. There is no verdict without any.
    pub fn decide<'a>(
        &self,
        shard: &Shard,
        target: Target,
        (senses, candidates): (&[&[f32]], &[Candidate]),
        vector_of: impl FnMut(u32) -> Option<&'a [f32]>,
    ) -> Option<Verdict> {
        let words = context_words(shard, target, vector_of);
        let fits: Vec<Vec<f32>> =
            words.iter().map(|(_, word)| senses.iter().map(|sense| self.fit(word, sense)).collect()).collect();
        let mut kept: Vec<Scored> = (0..).zip(&fits).map(|(word, fits)| Scored::new(word, self.spread(fits))).collect();
        keep_best(&mut kept, self.telling, Scored::best_first);
        let mut sum = vec![0.0; words.first()?.1.len()];
        for (_, word) in kept.iter().map(|it| words[it.id as usize]) {
            add_scaled(&mut sum, if self.measure == Measure::Cosine { 1.0 / norm(word) } else { 1.0 }, word);
        }

        let case = Case::of(target.sentence(shard), target.at);
        let score =
            |(sense, candidate): (&&[f32], _)| self.fit(&sum, sense) + case.map_or(0.0, |it| it.odds(candidate));
        let scores: Vec<f32> = senses.iter().zip(candidates).map(score).collect();
        let [best, second] = leaders(&scores);
        let reason = |word: &Scored| {
            let (token, fits) = (words[word.id as usize].0, &fits[word.id as usize]);
            Reason::near(shard, token, fits[best] - fits[second])
        };
        let mut reasons: Vec<Reason> = kept.iter().map(reason).filter(|reason| reason.weight > 0.0).collect();
        reasons.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        Some(Verdict { best, confidences: softmax(scores), reasons })
    }

    /// As log odds.
    fn fit(&self, context: &[f32], sense: &[f32]) -> f32 {
        match self.measure {
            Measure::Cosine => COSINE_SHARPNESS * cosine(context, sense),
            Measure::Probability => dot(context, sense),
        }
    }

    /// How far apart a word's best and worst senses are.
    fn spread(&self, fits: &[f32]) -> f32 {
        let (least, most) =
            fits.iter().fold((f32::MAX, f32::MIN), |(least, most), &fit| (least.min(fit), most.max(fit)));
        if self.measure == Measure::Cosine { most - least } else { logistic(most) - logistic(least) }
    }
}

/// Each other word around the target once, with its position in the shard and its vector.
fn context_words<'a>(
    shard: &Shard,
    target: Target,
    mut vector_of: impl FnMut(u32) -> Option<&'a [f32]>,
) -> Vec<(usize, &'a [f32])> {
    let word = |token: usize| &shard.types.words[shard.tokens[token]];
    let (own, mut words) = (word(target.token(shard)), Vec::<(usize, &[f32])>::new());
    target.for_each_around(shard, REACH, |token| {
        if word(token) != own && words.iter().all(|&(earlier, _)| word(earlier) != word(token)) {
            words.extend(vector_of(shard.tokens[token]).filter(|it| norm(it) > 0.0).map(|vector| (token, vector)));
        }
    });
    words
}

#[cfg(test)]
mod tests {
    use sensemill_text::annotate;

    use super::*;

    #[test]
    fn the_filter_keeps_the_word_that_tells_most() {
        // Two vague words lean to the first sense, and one clear word to the second.
        let shard = annotate(&["vague bank hazy clear unknown"], None);
        let vectors: [Option<&[f32]>; 5] =
            [Some(&[2.0, 0.1, 2.0]), None, Some(&[2.0, 0.1, 2.0]), Some(&[0.0, 3.0, 0.0]), None];
        let senses = (&[&[1.0, 0.0, 0.0][..], &[0.0, 1.0, 0.0]][..], &[Candidate::default(); 2][..]);
        for measure in [Measure::Cosine, Measure::Probability] {
            let target = Target { sentence: 0, at: 1 };
            let decide =
                |telling| Nearness { measure, telling }.decide(&shard, target, senses, |it| vectors[it as usize]);
            let filtered = decide(1).unwrap();
            assert_eq!((filtered.best, filtered.reasons[0].feature.as_str()), (1, "near clear"));
            assert_eq!(decide(3).unwrap().best, 0);
            assert_eq!(Nearness { measure, telling: 3 }.decide(&shard, target, senses, |_| None), None);
        }
    }
}
