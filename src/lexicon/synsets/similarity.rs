//! How similar two synsets or nodes are, or two words by their synsets.

use rayon::prelude::*;
use sensemill_text::{Model, Pos};

use super::Network;
use crate::lexicon::similarity::{Mention, Ranking};
use crate::vectors::{SenseSimilarity, add_scaled, cosine, norm};
use crate::wordnet::wsd::{self, Word};
use crate::wordnet::{Exact, NodeVectors, Wordnet, word_of};

pub enum Scorer {
    /// Two words are as similar as their closest synsets.
    Exact(Exact),
    Vectors(NodeVectors, SenseSimilarity),
}

pub struct NodeSimilarity {
    pub network: Network,
    pub scorer: Scorer,
}

impl NodeSimilarity {
    pub fn between(&self, mentions: [Mention; 2]) -> Option<f64> {
        let [first, second] = mentions.map(|mention| self.nodes(mention));
        match &self.scorer {
            Scorer::Exact(exact) => {
                greatest(first.iter().flat_map(|&one| second.iter().map(move |&other| exact.between(one, other))))
            }
            Scorer::Vectors(vectors, measure) => {
                let contexts =
                    mentions.map(|mention| self.context(vectors, mention).filter(|_| measure.needs_contexts()));
                let sets = [(first, &contexts[0]), (second, &contexts[1])];
                let [first, second] = sets.map(|(nodes, context)| senses(vectors, nodes, context.as_deref()));
                measure.of(&first, &second).map(f64::from)
            }
        }
    }

    /// A node is compared with all nodes, and a word with all words of its part of speech.
    pub fn against_all(&self, mention: Mention) -> Option<Ranking<'_>> {
        match (self.network.find(mention.word), &self.network) {
            (Some(node), _) => {
                let mut scores = self.node_against_all(node)?;
                scores[node as usize] = f64::NAN;
                Some(Ranking { scores, name: Box::new(|node| self.network.name(node)) })
            }
            (None, Network::Wordnet(wordnet)) => self.word_against_all(wordnet, mention),
            (None, Network::Graph { .. }) => None,
        }
    }

    fn node_against_all(&self, node: u32) -> Option<Vec<f64>> {
        match &self.scorer {
            Scorer::Exact(exact) => Some(exact.against_all(node)),
            Scorer::Vectors(vectors, _) => {
                let score = |other| vectors.cosine(node, other).map_or(f64::NAN, f64::from);
                vectors.get(node).map(|_| (0..vectors.rows.len() as u32).into_par_iter().map(score).collect())
            }
        }
    }

    fn word_against_all<'a>(&self, wordnet: &'a Wordnet, mention: Mention) -> Option<Ranking<'a>> {
        let (own, words) = (self.nodes(mention), wordnet.words.sorted_ids());
        let synsets =
            |word| wordnet.senses_of_id(word, mention.pos.unwrap_or(Pos::X)).map(|id| wordnet.sense(id).synset);
        let score: Box<dyn Fn(u32) -> Option<f64> + Sync> = match &self.scorer {
            Scorer::Exact(exact) => {
                let rows: Vec<Vec<f64>> = own.iter().map(|&synset| exact.against_all(synset)).collect();
                Box::new(move |word| {
                    greatest(synsets(word).flat_map(|id| rows.iter().map(move |row| row[id as usize])))
                })
            }
            Scorer::Vectors(vectors, measure) => {
                let context = self.context(vectors, mention);
                let own = senses(vectors, own, context.as_deref());
                Box::new(move |word| {
                    measure.of(&own, &senses(vectors, synsets(word), context.as_deref())).map(f64::from)
                })
            }
        };
        let itself = find_word(wordnet, mention.word)?;
        score(itself)?;
        let scores = words.par_iter().map(|&word| score(word).filter(|_| word != itself).unwrap_or(f64::NAN)).collect();
        Some(Ranking { scores, name: Box::new(move |place| wordnet.words[words[place as usize]].to_owned()) })
    }

    /// The node of that name, or else the word's synsets.
    fn nodes(&self, mention: Mention) -> Vec<u32> {
        match (self.network.find(mention.word), &self.network) {
            (None, Network::Wordnet(wordnet)) => {
                let senses = |word| wordnet.senses_of_id(word, mention.pos.unwrap_or(Pos::X));
                let senses = find_word(wordnet, mention.word).into_iter().flat_map(senses);
                senses.map(|sense| wordnet.sense(sense).synset).collect()
            }
            (node, _) => node.into_iter().collect(),
        }
    }

    /// The sum of the context's words, each the mean of its senses' unit vectors.
    fn context(&self, vectors: &NodeVectors, mention: Mention) -> Option<Vec<f32>> {
        let (Network::Wordnet(wordnet), [_, ..]) = (&self.network, mention.context) else { return None };
        let forms: Vec<&str> = mention.context.iter().map(String::as_str).collect();
        let analyses = Model::english().analyze(&forms);
        let words = forms.iter().zip(&analyses).map(|(form, found)| Word { form, lemma: &found.lemma, pos: found.pos });
        let (mut sum, itself) = (vec![0.0; vectors.dimensions()], find_word(wordnet, mention.word));
        for other in wsd::Mention::all_in(wordnet, &words.collect::<Vec<_>>()) {
            for reading in other.term.readings(wordnet).iter().filter(|_| Some(other.term.word) != itself) {
                let vector = vectors.get(reading.id).into_iter();
                vector.for_each(|vector| add_scaled(&mut sum, reading.score / norm(vector), vector));
            }
        }
        Some(sum)
    }
}

fn find_word(wordnet: &Wordnet, typed: &str) -> Option<u32> {
    Wordnet::singular(&word_of(typed), |word| wordnet.words.id(word))
}

/// The vectors of some nodes, each with how well it fits the context.
fn senses<'a>(
    vectors: &'a NodeVectors,
    nodes: impl IntoIterator<Item = u32>,
    context: Option<&[f32]>,
) -> Vec<(&'a [f32], f32)> {
    let fit = |vector| context.map_or(1.0, |context| cosine(vector, context).max(0.0));
    nodes.into_iter().filter_map(|node| vectors.get(node)).map(|vector| (vector, fit(vector))).collect()
}

fn greatest(scores: impl Iterator<Item = f64>) -> Option<f64> {
    scores.max_by(f64::total_cmp)
}
