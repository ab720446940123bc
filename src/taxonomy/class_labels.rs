//! Hypernyms for each class, from the labels of its senses (Panchenko et al. 2018).
//!
//! A label's frequency is the sum of its weights in the class's senses, as in the paper, or unweighted the number of
//! those senses, as in the authors' program. Tf-idf multiplies it by ln(labelled senses / senses that have it). That
//! keeps out labels that fit anything, though unlike in the paper it does not raise the hpc-score.

use sensemill_base::{Scored, keep_best};
use serde::{Deserialize, Serialize};

use super::ballot::Ballot;
use super::labels::Labels;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ranking {
    /// The label's frequency in the class, times its inverse frequency among all senses.
    TfIdf,
    /// Its frequency alone.
    Tf,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClassLabel {
    pub hypernym: u32,
    pub hypernym_sense: u32,
    pub score: f32,
    /// Of the class's senses, those that have the label.
    pub share: f32,
}

pub struct ClassLabeller<'a> {
    labels: &'a Labels,
    /// How many senses have each hypernym, and each hypernym's sense.
    hypernym_uses: Vec<u32>,
    sense_uses: Vec<u32>,
    counts: Ballot,
    weights: Ballot,
    senses: Ballot,
}

impl<'a> ClassLabeller<'a> {
    pub fn new(labels: &'a Labels, hypernyms: usize) -> Self {
        let senses = labels.hypernym_senses.len();
        let (mut hypernym_uses, mut sense_uses) = (vec![0; hypernyms], vec![0; senses]);
        for label in labels.lists.all() {
            hypernym_uses[label.hypernym as usize] += 1;
            sense_uses[label.hypernym_sense as usize] += 1;
        }
        let [counts, weights, senses] = [hypernyms, hypernyms, senses].map(Ballot::new);
        Self { labels, hypernym_uses, sense_uses, counts, weights, senses }
    }

    /// The best `count` labels of a class of `senses`. A label's frequency is the number of senses that have it, or if
    /// `weighted` the sum of its weights in them.
    pub fn label(&mut self, senses: &[String], ranking: Ranking, weighted: bool, count: usize) -> Vec<ClassLabel> {
        let listed: Vec<_> = senses.iter().flat_map(|sense| self.labels.lists.named(sense)).collect();
        [&mut self.counts, &mut self.weights, &mut self.senses].into_iter().for_each(Ballot::clear);
        self.counts.add(listed.iter().map(|label| Scored::new(label.hypernym, 1.0)), 1.0);
        self.weights.add(listed.iter().map(|label| Scored::new(label.hypernym, label.weight)), 1.0);
        self.senses.add(listed.iter().map(|label| Scored::new(label.hypernym_sense, 1.0)), 1.0);
        let idf = |id: u32| (self.labels.lists.names.len() as f32 / self.hypernym_uses[id as usize] as f32).ln();
        let frequencies = if weighted { &self.weights } else { &self.counts };
        let mut best: Vec<Scored> = match ranking {
            Ranking::TfIdf => frequencies.iter().map(|tf| Scored::new(tf.id, tf.score * idf(tf.id))).collect(),
            Ranking::Tf => frequencies.iter().collect(),
        };
        keep_best(&mut best, count, Scored::best_first);
        let describe = |Scored { id: hypernym, score }| {
            // The hypernym's sense whose hyponyms have the greatest cosine with the class.
            let cosine = |id: u32| Scored::new(id, self.senses.get(id) / (self.sense_uses[id as usize] as f32).sqrt());
            let used = listed.iter().filter(|label| label.hypernym == hypernym).map(|label| label.hypernym_sense);
            let fittest = used.filter(|&sense| sense != Labels::NO_SENSE).map(cosine).min_by(Scored::best_first);
            let hypernym_sense = fittest.map_or(Labels::NO_SENSE, |sense| sense.id);
            ClassLabel { hypernym, hypernym_sense, score, share: self.counts.get(hypernym) / senses.len() as f32 }
        };
        best.into_iter().map(describe).collect()
    }
}
