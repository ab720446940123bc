//! Gives a new use to the sense whose centres it lies nearest to, and says how likely that is to fit.

use sensemill_base::prefetch;

use super::centres::Centre;
use super::confidence::Spread;
use super::cues::{FRAME, Model, Use};
use super::predictor::exponential;
use super::space::{CueVectors, Direction, PackedPoint, Point, TOPIC_WEIGHT};
use super::vector::to_unit;
use crate::disambiguate;

/// A centre whose cosine is this much greater is e times as likely.
const TEMPERATURE: f32 = 0.11;
/// The log odds that a sense gains for a use which lies just where its mean does. One centre alone is a noisy guide.
const PULL: f32 = 3.0;
/// The confidence where the context has no known word.
const GUESS: f32 = 0.5;
/// A noun and the name that is spelled like it may have so many together.
const MOST_CENTRES: usize = 200;
/// A length that is divided by is at least this.
const SHORTEST: f32 = 1e-6;

/// One word's senses.
pub struct Classifier {
    pub model: Model,
    mean: PackedPoint,
    /// Sense by sense, and then those that were dropped.
    centres: Vec<Placed>,
    /// Each with the number of its centres.
    senses: Vec<(usize, Spread)>,
}

struct Placed {
    /// From the word's mean use, and the length that its 1 stands for.
    direction: Direction<i8>,
    step: f32,
    distance: f32,
    /// The product of `direction` with that mean.
    of_mean: f32,
    /// The product of the centre with one of its own uses that was not in the sample.
    usual_fit: f32,
    log_share: f32,
    /// Its part in the direction of its sense's mean.
    part: f32,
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
        let (all, mean) =
            (centres.iter().map(|it| it.0.uses).sum::<f32>(), Centre::mean_use(centres.iter().map(|it| &it.0)));
        let (mut counts, mut sums) = (vec![0; senses], vec![(0.0, Point::ORIGIN); senses]);
        for (centre, sense) in centres.iter().filter_map(|(centre, sense)| Some((centre, (*sense)?))) {
            counts[sense] += 1;
            sums[sense].0 += centre.uses / all;
            sums[sense].1.add(centre.uses / all, &centre.mean.unpacked());
        }
        let is_choice = counts.iter().filter(|&&count| count > 0).count() > 1;
        let per_length = Vec::from_iter(sums.iter().map(|&(share, mut sum)| {
            sum.add(-share, &mean);
            if is_choice { to_unit(sum.dot(&sum)) } else { 0.0 }
        }));
        let mut centres = Vec::from_iter(centres);
        centres.sort_by_key(|it| it.1.unwrap_or(senses));
        let place = |&(centre, sense): &(Centre, Option<usize>)| {
            let (point, share) = (centre.mean.unpacked(), centre.uses / all);
            let ((direction, distance), square) = (point.seen_from(&mean), point.dot(&point));
            let usual_fit = centre.without_scatter(square, 1.0 + TOPIC_WEIGHT.powi(2) - square);
            let (of_mean, (direction, step)) = (direction.dot(&mean), Direction::coarse(&direction));
            let part = sense.map_or(0.0, |sense| share * distance * per_length[sense]);
            Placed { direction, step, distance, of_mean, usual_fit, log_share: share.ln(), part }
        };
        let centres = centres.into_iter().map(place).collect();
        Self { model, mean: mean.packed(), centres, senses: counts.into_iter().zip(Spread::of_senses(&sums)).collect() }
    }

    pub fn spreads(&self) -> impl Iterator<Item = Spread> {
        self.senses.iter().map(|sense| sense.1)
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
}

#[multiversion::multiversion(targets("x86_64+avx512f+avx512bw+avx512vnni", "x86_64+avx2"))]
fn judge(word: &Classifier, it: &Use, words: &[&CueVectors], odds: &[f32], explains: bool) -> Evidence {
    let ((point, lengths), mean) = (Point::of(it, word.model, words), word.mean.unpacked());
    let (direction, distance) = point.seen_from(&mean);
    let (whole, [mut scores, mut pulls]) = (Direction::of(&direction), [[0.0; MOST_CENTRES]; 2]);
    let (scores, mut greatest) = (&mut scores[..word.centres.len()], f32::MIN);
    for ((centre, score), pull) in word.centres.iter().zip(&mut *scores).zip(&mut pulls) {
        let cosine = whole.dot(&centre.direction) as f32 * centre.step / Direction::UNIT;
        (*score, *pull) = (centre.log_share + cosine / TEMPERATURE, PULL * centre.part * cosine);
        greatest = if *score > greatest { *score } else { greatest };
    }
    for score in &mut *scores {
        *score = exponential(*score - greatest);
    }
    let (mut likelihoods, mut rest, mut pulls) = (Vec::with_capacity(word.senses.len()), &*scores, pulls.iter());
    for (&(centres, _), &odds) in word.senses.iter().zip(odds) {
        let own = rest.split_off(..centres).unwrap_or_default();
        likelihoods.push(own.iter().sum::<f32>() * exponential(odds + pulls.by_ref().take(centres).sum::<f32>()));
    }
    let (total, (best, second)) = (likelihoods.iter().chain(rest).sum::<f32>(), leaders(&likelihoods));
    let nearest = |sense: usize| {
        let first: usize = word.senses[..sense].iter().map(|it| it.0).sum();
        // The bits of positive floats rise with them.
        (first..first + word.senses[sense].0).max_by_key(|&at| scores[at].to_bits())
    };
    let own = &word.centres[nearest(best).expect("a sense with a centre leads")];
    let cosine = whole.dot(&own.direction) as f32 * own.step / Direction::UNIT;
    let fit =
        (point.dot(&mean) + own.distance * (own.of_mean + distance * cosine)) / own.usual_fit.max(f32::MIN_POSITIVE);
    let most = if it.near_count == 0 { GUESS } else { 1.0 };
    let factor = word.senses[best].1.confidence(likelihoods[best] / total, fit).min(most) / likelihoods[best];

    let mut leads = Vec::new();
    if let Some(rival) = second.filter(|_| explains).and_then(nearest).map(|at| &word.centres[at]) {
        // The log odds of the two centres are linear in the use's halves, and those are sums of its cues.
        let mut lead = own.direction.point(own.step);
        lead.add(-1.0, &rival.direction.point(rival.step));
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
    likelihoods.iter_mut().for_each(|likelihood| *likelihood *= factor);
    Evidence { best, confidences: likelihoods, leads }
}

#[inline(always)]
fn leaders(likelihoods: &[f32]) -> (usize, Option<usize>) {
    if likelihoods.len() < 2 {
        return (0, None);
    }
    let [best, second] = disambiguate::leaders(likelihoods);
    (best, Some(second))
}
