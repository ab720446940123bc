//! A synset's profile is a vector over its ancestors, the synsets one pointer away and the words
//! of its bag, each weighed by its rarity. A sense's score for a synset is the mean cosine of that synset with the
//! synsets of the sense's relatives and hypernyms.
//!
//! One pass is enough: replacing each relative's likely synsets by its own link gains nothing.

use rayon::prelude::*;
use sensemill_base::{Result, Scored, sort_best_first};
use sensemill_text::Pos;

use super::bags::{Bags, spread};
use super::{Pcz, Wordnet};
use crate::graph::{Graph, RowsBuilder};

/// The parts of the cosine that ancestors, pointers and words make up.
const SHARES: [f32; 3] = [0.5, 0.2, 0.3];
/// What is left of an ancestor's weight after each hop.
const DECAY: f32 = 0.75;
/// Keeps the profile of a hub, such as `city`, short.
const POINTERS: usize = 16;
/// Of n synsets, a feature that n to this power have says nothing.
const COMMON_POWER: f32 = 0.8;

/// The best relatives and hypernyms of a sense that are compared, and the likeliest synsets of each.
const RELATIVES: usize = 30;
const LABELS: usize = 3;
const READINGS: usize = 3;
/// The part of the score that the hypernyms make up.
const LABEL_SHARE: f32 = 0.15;

const SPARE_SLOTS: u32 = 16;

struct Linker<'a> {
    pcz: &'a Pcz,
    profiles: Graph,
    /// For each sense, and for each label's word: the synsets that it may mean, with their probabilities.
    sense_readings: Graph,
    label_readings: Graph,
}

/// Sums over the few features that a sense's candidates have. All others fall into a few spare slots: that needs no
/// branch, and with one spare slot each addition would wait for the last.
struct Sums {
    slots: Vec<u32>,
    sums: Vec<f32>,
}

/// For each sense, the synsets of its word with its score for each.
pub(super) fn cosines(pcz: &Pcz, wordnet: &Wordnet) -> Result<Graph> {
    let words = pcz.senses().map(|sense| pcz.name(sense)).map(|name| (name.word, name.pos));
    let (profiles, sense_readings) = rayon::join(|| profiles(wordnet, SHARES), || readings(wordnet, words));
    let (profiles, features) = profiles?;
    let label_readings = readings(wordnet, pcz.label_words.iter().map(|word| (word, Pos::Noun)))?;
    let linker = Linker { pcz, profiles, sense_readings: sense_readings?, label_readings };
    let new_sums =
        || Sums { slots: (0..features as u32).map(|feature| feature % SPARE_SLOTS).collect(), sums: Vec::new() };
    let senses = pcz.senses().into_par_iter().with_min_len(4096);
    let (scored, mut rows) =
        (senses.map_init(new_sums, |sums, sense| linker.score(sense, sums)), RowsBuilder::default());
    scored.collect::<Vec<_>>().into_iter().for_each(|row| rows.push(row));
    rows.finish()
}

/// The profiles, and the number of features that they range over. `shares` is like `SHARES`.
pub(super) fn profiles(wordnet: &Wordnet, shares: [f32; 3]) -> Result<(Graph, usize)> {
    let (bags, synsets) = (Bags::new(wordnet)?, wordnet.len());
    let [mut above, mut around] = [(); 2].map(|()| RowsBuilder::default());
    for synset in wordnet.synsets() {
        above.push(wordnet.ancestors[synset].iter().map(|up| Scored::new(up.id, DECAY.powi(up.score as i32))));
        around.push(wordnet.neighbors[synset].iter().copied().take(POINTERS).chain([Scored::new(synset, 1.0)]));
    }
    let common = (synsets as f32).powf(COMMON_POWER);
    let rarity = |count: u32| if count < 2 { 0.0 } else { (common / count as f32).ln() };
    let parts = [(above.finish()?, synsets), (around.finish()?, synsets), (bags.of_synset, bags.words.len())]
        .map(|(rows, columns)| (spread(&rows, columns).into_iter().map(rarity).collect::<Vec<f32>>(), rows));

    let (mut rows, mut row) = (RowsBuilder::default(), Vec::new());
    for synset in wordnet.synsets() {
        let mut offset = 0;
        for ((rarities, features), share) in parts.iter().zip(shares) {
            let start = row.len();
            let weigh =
                |feature: &Scored| Scored::new(offset + feature.id, feature.score * rarities[feature.id as usize]);
            row.extend(features[synset].iter().map(weigh).filter(|feature| feature.score > 0.0));
            let squares: f32 = row[start..].iter().map(|feature| feature.score * feature.score).sum();
            let scale = (share / squares.max(f32::MIN_POSITIVE)).sqrt();
            row[start..].iter_mut().for_each(|feature| feature.score *= scale);
            offset += rarities.len() as u32;
        }
        rows.push(row.drain(..));
    }
    Ok((rows.finish()?, parts.iter().map(|(rarities, _)| rarities.len()).sum()))
}

/// For each word, its synsets from the likeliest down, with probabilities by rank, tagged count and case.
fn readings<'a>(wordnet: &Wordnet, words: impl Iterator<Item = (&'a str, Pos)>) -> Result<Graph> {
    let (mut rows, mut row) = (RowsBuilder::default(), Vec::new());
    for (word, tag) in words {
        row.extend(wordnet.senses_of(word, tag).map(|id| {
            let (sense, fit) = (wordnet.sense(id), wordnet.case_fit(id, tag));
            Scored::new(sense.synset, fit * ((1.0 + sense.count as f32) / sense.rank.max(1) as f32).sqrt())
        }));
        let total: f32 = row.iter().map(|reading| reading.score).sum();
        sort_best_first(&mut row);
        rows.push(row.drain(..).map(|reading| Scored::new(reading.id, reading.score / total)));
    }
    rows.finish()
}

impl Linker<'_> {
    fn score(&self, sense: u32, Sums { slots, sums }: &mut Sums) -> Vec<Scored> {
        let candidates = &self.sense_readings[sense];
        if candidates.is_empty() {
            return Vec::new();
        }
        let wanted = || candidates.iter().flat_map(|candidate| &self.profiles[candidate.id]);
        sums.clear();
        sums.resize(SPARE_SLOTS as usize, 0.0);
        for feature in wanted() {
            slots[feature.id as usize] = sums.len() as u32;
            sums.push(0.0);
        }

        let mut add = |(readings, weight): (&[Scored], f32)| {
            let (slots, sums) = (&slots[..], &mut sums[..]);
            for reading in readings.iter().take(READINGS) {
                for feature in &self.profiles[reading.id] {
                    sums[slots[feature.id as usize] as usize] += weight * reading.score * feature.score;
                }
            }
        };
        let related = self.pcz.related[sense].iter().map(|other| (&self.sense_readings[other.id], other.score));
        let labels = self.pcz.labels_of(sense).map(|(label, weight)| (&self.label_readings[label.word], weight));
        let label_share = if self.pcz.hypernyms[sense].is_empty() { 0.0 } else { LABEL_SHARE };
        summing_to(1.0 - label_share, related.take(RELATIVES)).for_each(&mut add);
        summing_to(label_share, labels.take(LABELS)).for_each(&mut add);

        let scored = candidates.iter().map(|candidate| {
            let shared = |feature: &Scored| feature.score * sums[slots[feature.id as usize] as usize];
            Scored::new(candidate.id, self.profiles[candidate.id].iter().map(shared).sum())
        });
        let scored = scored.collect();
        wanted().for_each(|feature| slots[feature.id as usize] = feature.id % SPARE_SLOTS);
        scored
    }
}

/// The items of positive weight, with their weights scaled to this total.
fn summing_to<T>(total: f32, items: impl Iterator<Item = (T, f32)> + Clone) -> impl Iterator<Item = (T, f32)> {
    let positive = items.filter(|(_, weight)| *weight > 0.0);
    let scale = total / positive.clone().map(|(_, weight)| weight).sum::<f32>();
    positive.map(move |(item, weight)| (item, weight * scale))
}
