//! Each synset in the space of the corpus's uses: by its gloss and examples, and by the uses of the words around it.

use bytemuck::Zeroable;
use rayon::prelude::*;
use sensemill_base::Map;
use sensemill_text::Pos;

use super::{Pcz, Wordnet};
use crate::uses::{Packed, SenseMean, Sides, Vector, ZERO, centre};
use crate::vectors::norm;

/// A gloss is short, so those of so many synsets one pointer away are read with it. Together they count this much.
const NEIGHBORS: usize = 12;
const NEIGHBORS_WEIGHT: f32 = 0.8;
/// The synsets one pointer away whose words speak for a synset, and as many again from its hypernym.
const KIN: usize = 24;
/// What such a word counts for beside one of the synset's own.
const NEIGHBOR_KIN: f32 = 0.6;
const SIBLING_KIN: f32 = 0.3;
/// A sense with so many uses is half as good a witness as a frequent one.
const HALF_USES: f32 = 20.0;
/// The weights of the evidence that is none, which keep a little of it from saying much.
const KIN_SLACK: f32 = 0.2;
const GLOSS_SLACK: f32 = 0.5;

/// Empty for senses that were not found among uses.
#[derive(Default)]
pub struct Topics {
    senses: Vec<Option<SenseMean>>,
    glosses: Vec<Gloss>,
    /// For each of the resource's senses: its word's most used induced sense, and the chance that the two mean the same.
    witnesses: Vec<Option<(u32, f32)>>,
}

/// What is known of one word of a gloss.
#[derive(Clone, Copy)]
pub struct GlossWord {
    /// Its weight, and what it says of the topic of a text that holds it.
    pub topic: Option<(f32, Packed)>,
    /// Its weight, and the logarithm of how much commoner it is in the corpus than in general text.
    pub keyness: Option<(f32, f32)>,
}

#[derive(Clone, Copy, Zeroable)]
pub(super) struct Gloss {
    /// Seen from the mean of all glosses.
    pub topic: Packed,
    /// The mean keyness of its words. The manuals that say `hash` say nothing of meat or potatoes.
    pub keyness: f32,
}

/// The mean use of the words around a synset.
pub(super) struct Kin {
    sums: [Vector; 2],
    lengths: [f32; 2],
    pub weight: f32,
}

impl Topics {
    /// `senses` has an entry for each of `pcz`. `word` takes a lemma.
    pub fn new(
        senses: Vec<Option<SenseMean>>,
        pcz: &Pcz,
        wordnet: &Wordnet,
        word: impl Fn(&str) -> Option<GlossWord> + Sync,
    ) -> Self {
        let (glosses, witnesses) = rayon::join(|| glosses(wordnet, &word), || witnesses(&senses, pcz, wordnet));
        Self { senses, glosses, witnesses }
    }

    pub(super) fn of_sense(&self, sense: u32) -> Option<&SenseMean> {
        self.senses.get(sense as usize)?.as_ref()
    }

    pub(super) fn gloss(&self, synset: u32) -> Gloss {
        self.glosses.get(synset as usize).copied().unwrap_or(Gloss::zeroed())
    }

    /// Of one of the resource's senses. Its own word is left out, which would only confirm itself.
    pub(super) fn kin(&self, sense: u32, wordnet: &Wordnet) -> Kin {
        let (own, mut kin) = (wordnet.sense(sense), Kin { sums: [ZERO; 2], lengths: [0.0; 2], weight: 0.0 });
        if self.witnesses.is_empty() {
            return kin;
        }
        let around = |synset, weight| wordnet.neighbors.first(synset, KIN).iter().map(move |it| (it.id, weight));
        let siblings = wordnet.parents(own.synset).take(1).flat_map(|parent| around(parent, SIBLING_KIN));
        for (synset, nearness) in
            [(own.synset, 1.0)].into_iter().chain(around(own.synset, NEIGHBOR_KIN)).chain(siblings)
        {
            for other in wordnet.senses_in(synset).filter(|&other| wordnet.sense(other).word != own.word) {
                let Some((witness, chance)) = self.witnesses[other as usize] else { continue };
                let mean = self.of_sense(witness).expect("a witness has uses");
                mean.topic.add_to(&mut kin.sums[0], nearness * chance);
                mean.slot.add_to(&mut kin.sums[1], nearness * chance);
                kin.weight += nearness * chance;
            }
        }
        Kin { lengths: kin.sums.each_ref().map(|sum| norm(sum)), ..kin }
    }
}

impl Kin {
    /// About the cosines, but less where there are few words to go by.
    pub fn likeness(&self, mean: &SenseMean) -> Sides {
        let cosine = |own: &Packed, side: usize| own.dot(&self.sums[side]) / (self.lengths[side] + KIN_SLACK);
        Sides { topic: cosine(&mean.topic, 0), slot: cosine(&mean.slot, 1) }
    }
}

fn glosses(wordnet: &Wordnet, word: &(impl Fn(&str) -> Option<GlossWord> + Sync)) -> Vec<Gloss> {
    let read = |met: &mut Map<String, Option<GlossWord>>, synset: u32| {
        let (mut sum, mut keyness, mut total) = (ZERO, 0.0, GLOSS_SLACK);
        let text = wordnet.lemmas(synset).chain([&wordnet.glosses[synset]]);
        for token in text.flat_map(|text| text.split(|letter: char| !letter.is_alphanumeric())) {
            if !met.contains_key(token) {
                met.insert(token.to_owned(), Wordnet::singular(&token.to_lowercase(), word));
            }
            let Some(known) = &met[token] else { continue };
            known.topic.iter().for_each(|(weight, vector)| vector.add_to(&mut sum, *weight));
            // The word that is being linked is common in the corpus whatever it means there.
            if let Some((weight, own)) = known.keyness.filter(|_| wordnet.lemmas(synset).all(|it| it != token)) {
                (keyness, total) = (keyness + weight * own, total + weight);
            }
        }
        Gloss { topic: Packed::unit(sum), keyness: keyness / total }
    };
    let synsets = || wordnet.synsets().into_par_iter().with_min_len(1 << 14);
    let own: Vec<Gloss> = synsets().map_init(Map::default, read).collect();
    let widen = |synset: u32| {
        let (Gloss { topic, mut keyness }, around) = (own[synset as usize], wordnet.neighbors.first(synset, NEIGHBORS));
        let (mut sum, weight) = (topic.unpacked(), NEIGHBORS_WEIGHT / (around.len().max(1) as f32).sqrt());
        for other in around.iter().map(|other| &own[other.id as usize]) {
            other.topic.add_to(&mut sum, weight);
            keyness += weight * other.keyness;
        }
        Gloss { topic: Packed::unit(sum), keyness: keyness / (1.0 + weight * around.len() as f32) }
    };
    let mut glosses: Vec<Gloss> = synsets().map(widen).collect();
    centre(glosses.iter_mut().map(|gloss| &mut gloss.topic));
    glosses
}

fn witnesses(means: &[Option<SenseMean>], pcz: &Pcz, wordnet: &Wordnet) -> Vec<Option<(u32, f32)>> {
    let mut witnesses = vec![None::<(u32, f32)>; wordnet.senses.len()];
    for (sense, mean) in pcz.senses().zip(means).filter_map(|(sense, mean)| Some((sense, mean.as_ref()?))) {
        let name = pcz.name(sense);
        let own = wordnet.senses_in_case(name.word, name.pos);
        let tagged = |id: u32| wordnet.sense(id).count as f32 + 1.0;
        // Most names mean what the resource lacks.
        let total = own.clone().map(tagged).sum::<f32>() * if name.pos == Pos::Propn { 2.0 } else { 1.0 };
        for id in own {
            let chance =
                (tagged(id) / total).powi(2) * pcz.share(sense).unwrap_or(1.0) * mean.uses / (mean.uses + HALF_USES);
            let known = &mut witnesses[id as usize];
            *known = known.filter(|it| it.1 >= chance).or(Some((sense, chance)));
        }
    }
    witnesses
}

#[cfg(test)]
mod tests {
    use super::super::fixtures::{pcz, resource, synset};
    use super::*;

    #[test]
    fn a_gloss_is_as_much_at_home_as_its_words_but_for_its_own() {
        let wordnet = resource("dish;hash;;meat table;hash;;key");
        let keyness = |word: &str| match word {
            "meat" => -3.0,
            "key" => 1.5,
            _ => 9.0,
        };
        let word = |word: &str| Some(GlossWord { topic: None, keyness: Some((1.0, keyness(word))) });
        let topics = Topics::new(vec![None], &pcz("hash#NOUN#0"), &wordnet, word);
        // One word of weight 1, beside the half that stands for none.
        assert_eq!(["dish", "table"].map(|id| topics.gloss(synset(&wordnet, id)).keyness), [-2.0, 1.0]);
    }
}
