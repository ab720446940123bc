//! Linking by profiles. A synset's profile is a unit vector over its ancestors, the synsets that it points to and
//! the words of its bag, each weighed by its rarity. A sense's score for a synset is the mean cosine of that synset
//! with the synsets of the sense's relatives.

use rayon::prelude::*;

use super::bags::{Bags, RowsBuilder, spread};
use super::{Link, Linking, Pcz, Wordnet};
use crate::base::{Result, Scored, keep_best};
use crate::graph::Graph;
use crate::text::Pos;

struct Linker<'a> {
    pcz: &'a Pcz,
    profiles: Graph,
    features: usize,
    /// For each sense, and for each label's word: the synsets that it may mean, with their probabilities.
    sense_readings: Graph,
    label_readings: Graph,
    k: [f32; 8],
}

pub(super) fn link(
    pcz: &Pcz,
    wordnet: &Wordnet,
    Linking { threshold, passes, .. }: Linking,
) -> Result<Vec<Option<Link>>> {
    let (profiles, features) = profiles(wordnet)?;
    let linker = Linker {
        pcz,
        profiles,
        features,
        sense_readings: readings(wordnet, pcz.senses().map(|sense| pcz.name(sense)).map(|name| (name.word, name.pos)))?,
        label_readings: readings(wordnet, pcz.label_words.iter().map(|word| (word, Pos::Noun)))?,
        k: [20.0_f32, 3.0_f32, 0.25_f32, 0.25_f32, 4.0_f32, 0.3_f32, 0.0_f32, 1.0_f32],
    };
    let mut links: Vec<Option<Link>> = vec![None; pcz.names.len()];
    for iteration in 1..=passes {
        let link = |sums: &mut Sums, sense: u32| {
            let best = linker.best(sense, &links, sums).filter(|best| best.score > 0.0 && best.score >= threshold)?;
            let same = links[sense as usize].filter(|link| link.synset == best.id);
            Some(Link { synset: best.id, score: best.score, iteration: same.map_or(iteration, |link| link.iteration) })
        };
        links = pcz.senses().into_par_iter().with_min_len(1024).map_init(|| Sums::new(linker.features), link).collect();
    }
    Ok(links)
}

/// The profiles, and the number of features that they range over.
fn profiles(wordnet: &Wordnet) -> Result<(Graph, usize)> {
    let bags = Bags::new(wordnet)?;
    let synsets = wordnet.len();
    let mut around = RowsBuilder::default();
    let most = 30.0_f32 as usize;
    for synset in wordnet.synsets() {
        let neighbors = wordnet.neighbors[synset].iter().copied().take(most);
        around.push(neighbors.chain([Scored::new(synset, 1.0)]));
    }
    let around = around.finish()?;
    let decay = 0.9_f32;
    let blocks = [
        (&wordnet.ancestors, synsets, 0.5_f32),
        (&around, synsets, 0.2_f32),
        (&bags.of_synset, bags.words.len(), 0.3_f32),
    ];
    let floor = 1.5_f32;
    let rarities = blocks.map(|(rows, columns, _)| {
        let rarity = |count: u32| if count < 2 { 0.0 } else { (synsets as f32 / count as f32).ln() };
        let floor = floor * (synsets as f32).ln() / 11.7;
        spread(rows, columns).into_iter().map(|count| (rarity(count) - floor).max(0.0)).collect::<Vec<f32>>()
    });
    let norm = 0.5_f32;
    let (mut rows, mut row) = (RowsBuilder::default(), Vec::new());
    for synset in wordnet.synsets() {
        let mut offset = 0;
        for (block, (&(features, columns, share), rarity)) in blocks.iter().zip(&rarities).enumerate() {
            let start = row.len();
            let weigh = |feature: &Scored| {
                let nearness = if block == 0 { decay.powi(feature.score as i32) } else { 1.0 };
                Scored::new(offset + feature.id, rarity[feature.id as usize] * nearness)
            };
            row.extend(features[synset].iter().map(weigh).filter(|feature| feature.score > 0.0));
            let squares: f32 = row[start..].iter().map(|feature| feature.score * feature.score).sum();
            let scale = share.sqrt() / (squares.powf(norm) * 200f32.powf(0.5 - norm));
            row[start..].iter_mut().for_each(|feature| feature.score *= scale);
            offset += columns as u32;
        }
        rows.push(row.drain(..));
    }
    Ok((rows.finish()?, blocks.iter().map(|&(_, columns, _)| columns).sum()))
}

/// For each word, its synsets from the likeliest down, with probabilities by rank, tagged count and capitals.
fn readings<'a>(wordnet: &Wordnet, words: impl Iterator<Item = (&'a str, Pos)>) -> Result<Graph> {
    let (mut rows, mut row) = (RowsBuilder::default(), Vec::new());
    let (miss, cw, rp) = (0.1_f32, 0.5_f32, 0.5_f32);
    for (word, tag) in words {
        row.extend(wordnet.senses_of(word, tag).map(|id| {
            let sense = wordnet.sense(id);
            let is_name = wordnet.forms[id].starts_with(char::is_uppercase);
            let fit = if tag == Pos::X || is_name == (tag == Pos::Propn) { 1.0 } else { miss };
            Scored::new(sense.synset, fit * (1.0 + sense.count as f32).powf(cw) / (sense.rank.max(1) as f32).powf(rp))
        }));
        let total: f32 = row.iter().map(|reading| reading.score).sum();
        keep_best(&mut row, usize::MAX, Scored::best_first);
        rows.push(row.drain(..).map(|reading| Scored::new(reading.id, reading.score / total)));
    }
    rows.finish()
}

/// Sums over the few features that a sense's candidates have. All other features fall into slot 0.
struct Sums {
    slots: Vec<u32>,
    sums: Vec<f32>,
}

impl Sums {
    fn new(features: usize) -> Self {
        Self { slots: vec![0; features], sums: Vec::new() }
    }
}

impl Linker<'_> {
    fn best(&self, sense: u32, links: &[Option<Link>], Sums { slots, sums }: &mut Sums) -> Option<Scored> {
        let [rel, lab, labw, prior, read, unk, keep, pow] = self.k;
        let candidates = &self.sense_readings[sense];
        let likeliest = candidates.first()?.score;
        let wanted = || candidates.iter().flat_map(|candidate| &self.profiles[candidate.id]);
        wanted().zip(1..).for_each(|(feature, slot)| slots[feature.id as usize] = slot);
        sums.clear();
        sums.resize(wanted().count() + 1, 0.0);

        let mut add = |synset: u32, weight: f32| {
            for feature in &self.profiles[synset] {
                sums[slots[feature.id as usize] as usize] += weight * feature.score;
            }
        };
        let mut add_relative = |link: Option<Link>, readings: &[Scored], weight: f32| {
            let rest = if link.is_some() { keep } else { 1.0 };
            if let Some(link) = link {
                add(link.synset, weight * (1.0 - keep));
            }
            if rest > 0.0 {
                readings.iter().take(read as usize).for_each(|reading| add(reading.id, rest * weight * reading.score))
            }
        };
        let related = &self.pcz.related[sense];
        let known = |other: &&Scored| !self.sense_readings[other.id].is_empty();
        let related = &related[..related
            .iter()
            .enumerate()
            .filter(|(_, other)| known(other))
            .nth(rel as usize)
            .map_or(related.len(), |(end, _)| end)];
        let total: f32 = related
            .iter()
            .map(|other| if known(&other) { other.score.powf(pow) } else { unk * other.score.powf(pow) })
            .sum();
        for other in related.iter().filter(known).filter(|other| other.score > 0.0) {
            add_relative(
                links[other.id as usize],
                &self.sense_readings[other.id],
                (1.0 - labw) * other.score.powf(pow) / total,
            );
        }
        let labels = self.pcz.labels_of(sense).take(lab as usize).filter(|&(_, weight)| weight > 0.0);
        let total: f32 = labels.clone().map(|(_, weight)| weight).sum();
        for (label, weight) in labels {
            let link = label.sense.and_then(|sense| links[sense as usize]);
            add_relative(link, &self.label_readings[label.word], labw * weight / total);
        }

        let scored = candidates.iter().map(|candidate| {
            let shared = |feature: &Scored| feature.score * sums[slots[feature.id as usize] as usize];
            let cosine: f32 = self.profiles[candidate.id].iter().map(shared).sum();
            Scored::new(candidate.id, cosine * (candidate.score / likeliest).powf(prior))
        });
        let best = scored.min_by(Scored::best_first);
        wanted().for_each(|feature| slots[feature.id as usize] = 0);
        best
    }
}
