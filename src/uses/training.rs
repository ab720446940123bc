//! Trains one model on the sampled uses.

use bytemuck::{Pod, Zeroable};
use sensemill_base::{Map, Result, Scored, keep_best, prefetch};

use super::Sampling;
use super::cues::{CueWord, Model, NEAR, Use};
use super::predictor::{NEGATIVES, Predictor};
use super::space::Entry;
use super::vector::{Packed, Vector, ZERO, add, unit};
use super::whitening::Whitening;
use crate::vectors::Sampler;

/// A small corpus is gone through several times to reach the first, and a large one is thinned to the second.
const STEPS: std::ops::Range<f32> = 1.5e6..7e6;
const MOST_PASSES: f32 = 3.0;
/// The uses of one word that the topic model needs.
const TOPIC_USES: f32 = 500.0;
const RATE: f32 = 0.18;
/// An arc with its word is a cue if the sample has it so often, and if it is among so many.
const LEAST_ARC_COUNT: u32 = 5;
const MOST_ARCS: usize = 200_000;
/// Steps that are fetched together, and share their chance words.
const BATCH: usize = 8;
const BATCH_NEGATIVES: usize = 16;
/// About so many uses show how the topics spread.
const WHITENING_USES: usize = 40_000;

/// The vector of a cue.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct CueRecord {
    pub word: u32,
    pub entry: Entry,
}

/// The vector by which a word is predicted.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct WordRecord {
    pub word: u32,
    pub vector: Packed,
}

/// Gives its argument the whole sample in parts, the same each time.
type Sample<'a> = &'a dyn Fn(&mut dyn FnMut(&[Use])) -> Result<()>;

pub struct Training<'a> {
    model: Model,
    sampling: &'a Sampling,
    /// For each word, its row among the outputs and the share of its sample that a pass takes.
    targets: Vec<(u32, f32)>,
    /// For each output, its steps in a pass.
    steps: Vec<f32>,
    passes: usize,
}

impl<'a> Training<'a> {
    pub fn new(model: Model, sampling: &'a Sampling) -> Self {
        let words = &sampling.words;
        let mut steps = vec![0.0; if model == Model::Topic { sampling.cue_words.len() } else { 0 }];
        let mut targets = vec![(0, 0.0); words.len()];
        for (id, &drawn) in (0..).zip(&sampling.drawn).filter(|(_, drawn)| **drawn > 0.0) {
            if model == Model::of_slot(words.pos(id)) {
                targets[id as usize] = (steps.len() as u32, 1.0);
                steps.push(drawn);
            } else if let Some(row) = sampling.cue_word(words.word(id)).filter(|_| model == Model::Topic) {
                targets[id as usize] = (row.into(), (TOPIC_USES / drawn).min(1.0));
                steps[usize::from(row)] += drawn.min(TOPIC_USES);
            }
        }
        let all = steps.iter().map(|&steps| f64::from(steps)).sum::<f64>().max(1.0) as f32;
        let kept = (STEPS.end / all).min(1.0);
        targets.iter_mut().for_each(|target| target.1 *= kept);
        steps.iter_mut().for_each(|steps| *steps *= kept);
        Self { model, sampling, targets, steps, passes: (STEPS.start / all).ceil().min(MOST_PASSES) as usize }
    }

    /// The vectors of the cues and, except from the topic model, of the words.
    pub fn train(&self, sample: Sample, rng: &mut fastrand::Rng) -> Result<(Vec<CueRecord>, Vec<WordRecord>)> {
        let all = self.steps.iter().map(|&steps| f64::from(steps)).sum::<f64>() * self.passes as f64;
        if all == 0.0 {
            return Ok(Default::default());
        }
        let (arcs, near_rows) = (self.frequent_arcs(sample)?, self.sampling.cue_words.len());
        let rows: Map<(CueWord, u32), u32> = arcs.iter().copied().zip(near_rows as u32..).collect();
        let mut predictor = Predictor::new(near_rows + arcs.len(), self.steps.len(), rng)?;
        let (noise, mut done) = (Sampler::new(self.steps.iter().map(|&steps| steps.into())), 0.0);
        let (mut is_met, mut cues) = (vec![false; near_rows], [const { Vec::new() }; BATCH]);
        let (mut witnesses, stride) = (Vec::new(), 1 + all as usize / WHITENING_USES);
        for _ in 0..self.passes {
            sample(&mut |uses| {
                let mut order: Vec<&Use> =
                    uses.iter().filter(|it| rng.f32() < self.targets[it.word as usize].1).collect();
                rng.shuffle(&mut order);
                witnesses.extend(order.iter().step_by(stride).copied());
                for (index, batch) in order.chunks(BATCH).enumerate() {
                    order.iter().skip((index + 1) * BATCH).take(BATCH).for_each(|&next| prefetch(next));
                    let negatives = [(); BATCH_NEGATIVES].map(|()| noise.draw(rng));
                    negatives.iter().for_each(|&word| predictor.prefetch(&[], word));
                    for (it, cues) in batch.iter().zip(&mut cues) {
                        self.find_rows(it, &rows, cues);
                        cues.iter().take(it.near_count.into()).for_each(|cue| is_met[cue.id as usize] = true);
                        predictor.prefetch(cues, self.targets[it.word as usize].0);
                    }
                    let rate = RATE / (self.passes as f32).sqrt() * (1.0 - done / all).max(1e-3) as f32;
                    for (at, (it, cues)) in batch.iter().zip(&cues).enumerate() {
                        let negatives =
                            std::array::from_fn(|next| negatives[(at * NEGATIVES + next) % BATCH_NEGATIVES]);
                        predictor.learn(cues, self.targets[it.word as usize].0, negatives, rate);
                    }
                    done += batch.len() as f64;
                }
            })?;
        }
        let near = (0..near_rows).filter(|&word| is_met[word]);
        Ok(match self.model {
            Model::Topic => (self.topic_vectors(&predictor, &near.collect::<Vec<_>>(), &witnesses), Vec::new()),
            model => {
                let near = near.map(|word| record(word as CueWord, model.key(NEAR, 0), &predictor.inputs[word]));
                let arcs = arcs.iter().zip(&predictor.inputs[near_rows..]).map(|(arc, row)| record(arc.0, arc.1, row));
                let own = (0..).zip(&self.targets).filter(|(_, target)| target.1 > 0.0);
                let words =
                    own.map(|(word, it)| WordRecord { word, vector: Packed::new(&predictor.outputs[it.0 as usize]) });
                (near.chain(arcs).collect(), words.collect())
            }
        })
    }

    fn frequent_arcs(&self, sample: Sample) -> Result<Vec<(CueWord, u32)>> {
        let mut counts = Map::<(CueWord, u32), u32>::default();
        if self.model != Model::Topic {
            let mut rng = fastrand::Rng::with_seed(0);
            sample(&mut |uses| {
                for it in uses.iter().filter(|it| rng.f32() < self.targets[it.word as usize].1) {
                    it.arc_cues(|cue| *counts.entry((cue.word, self.model.key(cue.role, cue.tag))).or_default() += 1);
                }
            })?;
        }
        let mut frequent: Vec<_> = counts.into_iter().filter(|&(_, count)| count >= LEAST_ARC_COUNT).collect();
        keep_best(&mut frequent, MOST_ARCS, |a, b| b.1.cmp(&a.1).then(a.0.cmp(&b.0)));
        Ok(frequent.into_iter().map(|(arc, _)| arc).collect())
    }

    /// The rows of a use's cues, those of its near words first.
    fn find_rows(&self, it: &Use, arc_rows: &Map<(CueWord, u32), u32>, rows: &mut Vec<Scored>) {
        rows.clear();
        let rarity = |word| self.sampling.rarities[usize::from(word)];
        rows.extend(it.near_cues(rarity).map(|cue| Scored::new(cue.word.into(), cue.weight)));
        if self.model != Model::Topic {
            it.arc_cues(|cue| {
                let row = arc_rows.get(&(cue.word, self.model.key(cue.role, cue.tag)));
                rows.extend(row.map(|&row| Scored::new(row, cue.weight)));
            });
        }
    }

    /// A word's topic is its direction as a cue plus that as a predicted word, less what all words have in common.
    /// It is then whitened by the topics of the `witnesses`.
    fn topic_vectors(&self, predictor: &Predictor, words: &[usize], witnesses: &[Use]) -> Vec<CueRecord> {
        let directions = |word: usize| {
            let is_predicted = self.steps[word] > 0.0;
            [unit(predictor.inputs[word]), if is_predicted { unit(predictor.outputs[word]) } else { ZERO }]
        };
        // A cue weighs in proportion to its count times its rarity.
        let weight = |word: usize| 1.0 - self.sampling.rarities[word];
        let (mut means, total) = ([ZERO; 2], words.iter().map(|&word| weight(word)).sum::<f32>());
        for &word in words {
            means.iter_mut().zip(directions(word)).for_each(|(mean, own)| add(mean, weight(word) / total, &own));
        }
        let mut topics = vec![ZERO; self.sampling.cue_words.len()];
        for &word in words {
            let mut sum = ZERO;
            for (own, mean) in directions(word).iter().zip(&means).filter(|(own, _)| **own != ZERO) {
                add(&mut sum, 1.0, own);
                add(&mut sum, -1.0, mean);
            }
            topics[word] = unit(sum);
        }
        let of_use = |it: &Use| {
            let (mut sum, cues) = (ZERO, it.near_cues(|word| self.sampling.rarities[usize::from(word)]));
            cues.for_each(|cue| add(&mut sum, cue.weight, &topics[usize::from(cue.word)]));
            sum
        };
        let whitening = Whitening::of(&Vec::from_iter(witnesses.iter().map(of_use)));
        let topic = |&word: &usize| record(word as CueWord, Model::Topic.key(NEAR, 0), &whitening.apply(&topics[word]));
        words.iter().map(topic).collect()
    }
}

fn record(word: CueWord, key: u32, vector: &Vector) -> CueRecord {
    CueRecord { word: word.into(), entry: Entry { key, vector: Packed::new(vector) } }
}
