//! Gives a new use to the sense whose centres it lies nearest to, and says how likely that is to fit.

use sensemill_base::prefetch;
use serde::Deserialize;

use super::centres::Centre;
use super::cues::{FRAME, Model, Use};
use super::space::{CueVectors, PackedPoint, Point, TOPIC_WEIGHT, prefetch_cues};
use super::vector::{ZERO, dot};
use crate::disambiguate;
use crate::vectors::Fitted;

/// A centre whose cosine is this much greater is e times as likely.
const TEMPERATURE: f32 = 0.08;
/// No context is that sure a guide.
const LEAST_DOUBT: f32 = 0.003;
/// The confidence where the context has no known word.
const GUESS: f32 = 0.5;
/// A length that is divided by is at least this.
const SHORTEST: f32 = 1e-6;

static WEIGHTS: Fitted<Weights> = Fitted::new(include_str!("../../models/weights/confidence.toml"));

/// The file says what each is for.
#[derive(Deserialize)]
struct Weights {
    bias: f32,
    margin: f32,
    focus: f32,
    share: f32,
    senses: f32,
    familiar_above: f32,
    familiarity: f32,
}

/// One word's senses.
pub struct Classifier {
    model: Model,
    mean: PackedPoint,
    centres: Vec<Placed>,
    senses: Vec<Spread>,
}

struct Placed {
    /// From the word's mean use.
    direction: PackedPoint,
    distance: f32,
    /// The product of the centre with one of its own uses that was not in the sample.
    usual_fit: f32,
    share: f32,
    /// None if its sense was dropped.
    sense: Option<usize>,
}

#[derive(Clone, Copy, Default)]
struct Spread {
    share: f32,
    /// From 0, for a sense that is used on any topic, to 1.
    focus: f32,
}

/// What a use says of each sense.
pub struct Evidence {
    pub best: usize,
    /// For each sense, the chance that it fits. What is missing from 1 is the chance that none does.
    pub confidences: Vec<f32>,
    /// The cues that speak for the best sense: a role, a token's offset from the target, and the log odds that it adds.
    pub leads: Vec<(u16, i8, f32)>,
}

impl Classifier {
    /// Takes each centre with its place among so many senses. At least one has a place.
    pub fn new(model: Model, centres: &[(Centre, Option<usize>)], senses: usize) -> Self {
        let (all, mut mean) = (centres.iter().map(|it| it.0.uses).sum::<f32>(), Point::ORIGIN);
        centres.iter().for_each(|(centre, _)| mean.add(centre.uses / all, &centre.mean.unpacked()));
        let mut topics = vec![(0.0, ZERO); senses];
        let place = |&(centre, sense): &(Centre, Option<usize>)| {
            let (point, share) = (centre.mean.unpacked(), centre.uses / all);
            if let Some((total, topic)) = sense.map(|sense| &mut topics[sense]) {
                *total += share;
                centre.mean.topic.add_to(topic, share / TOPIC_WEIGHT);
            }
            let ((direction, distance), square) = (point.seen_from(&mean), point.dot(&point));
            let usual_fit = centre.without_scatter(square, 1.0 + TOPIC_WEIGHT.powi(2));
            Placed { direction: direction.packed(), distance, usual_fit, share, sense }
        };
        let centres = centres.iter().map(place).collect();
        let spread =
            |(share, topic): &(f32, _)| Spread { share: *share, focus: dot(topic, topic).sqrt() / share.max(1e-9) };
        Self { model, mean: mean.packed(), centres, senses: topics.iter().map(spread).collect() }
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.centres[..])
    }

    /// Asks for what `judge` will read. In running text each word's centres have left the cache since its last use.
    pub fn prefetch(&self) {
        self.centres.iter().for_each(|centre| prefetch(centre));
        prefetch(self.senses.as_ptr());
    }

    /// `odds` has what else speaks for each sense, as logarithms. `words` are by `CueWord`.
    pub fn judge(&self, it: &Use, words: &[&CueVectors], odds: &[f32], explains: bool) -> Evidence {
        judge(self, it, words, odds, explains)
    }

    /// `posterior` is the sense's chance if some centre fits, and `fit` the use's likeness to the nearest.
    fn confidence(&self, sense: usize, posterior: f32, fit: f32) -> f32 {
        let (Spread { share, focus }, weights) = (self.senses[sense], &*WEIGHTS);
        let margin = ((posterior + LEAST_DOUBT) / (1.0 + LEAST_DOUBT - posterior)).ln();
        let of_sense = weights.focus * focus + weights.share * share + weights.senses * (self.senses.len() as f32).ln();
        let trust = logistic(weights.bias + weights.margin * margin + of_sense);
        trust.min(posterior) * logistic((fit - weights.familiar_above) * weights.familiarity)
    }
}

fn logistic(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}

#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn judge(word: &Classifier, it: &Use, words: &[&CueVectors], odds: &[f32], explains: bool) -> Evidence {
    prefetch_cues(it, word.model, words);
    let ((point, lengths), mean) = (Point::of(it, word.model, words), word.mean.unpacked());
    let (direction, distance) = point.seen_from(&mean);
    // For each sense its likelihood, and its nearest centre with that one's part of it.
    let (mut likelihoods, mut nearest) = (vec![0.0; word.senses.len()], vec![(None, 0.0); word.senses.len()]);
    // A loop of their own keeps the direction in registers, which the call of `exp` would not.
    let (mut cosines, mut total) = (vec![0.0; word.centres.len()], 0.0);
    for (centre, cosine) in word.centres.iter().zip(&mut cosines) {
        *cosine = centre.direction.dot(&direction);
    }
    for (centre, cosine) in word.centres.iter().zip(cosines) {
        let other_odds = centre.sense.map_or(0.0, |sense| odds[sense]);
        let likelihood = centre.share * (cosine / TEMPERATURE + other_odds).exp();
        total += likelihood;
        let Some(sense) = centre.sense else { continue };
        likelihoods[sense] += likelihood;
        if likelihood > nearest[sense].1 {
            nearest[sense] = (Some(centre), likelihood);
        }
    }
    let (best, second) = leaders(&likelihoods);
    let own: &Placed = nearest[best].0.expect("a sense with a centre leads");
    let fit = (point.dot(&mean) + own.distance * own.direction.dot(&point)) / own.usual_fit.max(f32::MIN_POSITIVE);
    let most = if it.near_count == 0 { GUESS } else { 1.0 };
    let factor = word.confidence(best, likelihoods[best] / total, fit).min(most) / likelihoods[best];

    let mut leads = Vec::new();
    if let Some(rival) = second.and_then(|second| nearest[second].0).filter(|_| explains) {
        // The log odds of the two centres are linear in the use's halves, and those are sums of its cues.
        let mut lead = own.direction.unpacked();
        lead.add(-1.0, &rival.direction.unpacked());
        lead.scale((distance * TEMPERATURE).max(SHORTEST).recip());
        let [topic, slot] = [TOPIC_WEIGHT / lengths[0].max(SHORTEST), lengths[1].max(SHORTEST).recip()];
        for cue in it.near_cues(|word| words[usize::from(word)].rarity) {
            let vectors = words[usize::from(cue.word)];
            let odds =
                topic * vectors.near(Model::Topic).dot(&lead.topic) + slot * vectors.near(word.model).dot(&lead.slot);
            leads.push((cue.role, cue.offset, cue.weight * odds));
        }
        it.arc_cues(|cue| {
            let vector = words[usize::from(cue.word)].joined(word.model, cue).filter(|_| cue.word != FRAME);
            leads.extend(vector.map(|it| (cue.role, cue.offset, cue.weight * slot * it.dot(&lead.slot))));
        });
    }
    Evidence { best, confidences: likelihoods.iter().map(|likelihood| likelihood * factor).collect(), leads }
}

#[inline(always)]
fn leaders(likelihoods: &[f32]) -> (usize, Option<usize>) {
    if likelihoods.len() < 2 {
        return (0, None);
    }
    let [best, second] = disambiguate::leaders(likelihoods);
    (best, Some(second))
}
