//! How similar two synsets or nodes are, or two words by their synsets.

use rayon::prelude::*;
use sensemill_base::{Error, Result};
use sensemill_text::{Model, Pos};

use super::mention::{Mention, Ranking};
use crate::build::Tables;
use crate::build::network::Network;
use crate::build::synsets::read_node_vectors;
use crate::vectors::{SenseSimilarity, add_scaled, cosine, norm};
use crate::wordnet::wsd::{self, Word};
use crate::wordnet::{Exact, Measure, NodeVectors, Wordnet, word_of};

enum Scorer {
    /// Two words are as similar as their closest synsets.
    Exact(Exact),
    Vectors(NodeVectors),
}

pub struct NodeSimilarity {
    network: Network,
    scorer: Scorer,
}

impl NodeSimilarity {
    /// The table whose vectors are those of synsets or nodes, if there is one.
    pub fn vector_table(tables: &Tables) -> Option<&'static str> {
        let of_synsets = tables.has_as("sense_vectors", "synset_vectors").then_some("sense_vectors");
        of_synsets.or(tables.has("node_vectors").then_some("node_vectors"))
    }

    /// By an exact measure, or with none by the build's vectors.
    pub fn open(tables: &Tables, exact: Option<Measure>) -> Result<Self> {
        let network = match (tables.has_wordnet(), exact.is_none() || tables.has("node_edges")) {
            (true, _) => Network::Wordnet(tables.wordnet()?),
            (false, true) => Network::read(|name| tables.table(name), |name| tables.has(name))?,
            _ => return Err(Error::Usage("an exact measure needs a build that has a WordNet or a graph".into())),
        };
        if let Some(measure) = exact {
            return Self::exact(network, measure);
        }
        let table = tables.table(Self::vector_table(tables).unwrap_or("node_vectors"))?;
        Ok(Self { scorer: Scorer::Vectors(read_node_vectors(&table, network.ids())?), network })
    }

    pub fn exact(network: Network, measure: Measure) -> Result<Self> {
        Ok(Self { scorer: Scorer::Exact(network.exact(measure)?), network })
    }

    /// `measure` tells how the vectors of two words' synsets are compared.
    pub fn between(&self, mentions: [Mention; 2], measure: SenseSimilarity) -> Option<f64> {
        let [first, second] = mentions.map(|mention| self.nodes(mention));
        match &self.scorer {
            Scorer::Exact(exact) => {
                greatest(first.iter().flat_map(|&one| second.iter().map(move |&other| exact.between(one, other))))
            }
            Scorer::Vectors(vectors) => {
                let contexts =
                    mentions.map(|mention| self.context(vectors, mention).filter(|_| measure.needs_contexts()));
                let sets = [(first, &contexts[0]), (second, &contexts[1])];
                let [first, second] = sets.map(|(nodes, context)| senses(vectors, nodes, context.as_deref()));
                measure.of(&first, &second).map(f64::from)
            }
        }
    }

    /// A node is compared with all nodes, and a word with all words of its part of speech.
    pub fn against_all(&self, mention: Mention, measure: SenseSimilarity) -> Option<Ranking<'_>> {
        match (self.network.find(mention.word), &self.network) {
            (Some(node), _) => {
                let mut scores = self.node_against_all(node)?;
                scores[node as usize] = f64::NAN;
                Some(Ranking { scores, name: Box::new(|node| self.network.name(node)) })
            }
            (None, Network::Wordnet(wordnet)) => self.word_against_all(wordnet, mention, measure),
            (None, Network::Graph { .. }) => None,
        }
    }

    fn node_against_all(&self, node: u32) -> Option<Vec<f64>> {
        match &self.scorer {
            Scorer::Exact(exact) => Some(exact.against_all(node)),
            Scorer::Vectors(vectors) => {
                let score = |other| vectors.cosine(node, other).map_or(f64::NAN, f64::from);
                vectors.get(node).map(|_| (0..vectors.rows.len() as u32).into_par_iter().map(score).collect())
            }
        }
    }

    fn word_against_all<'a>(
        &self,
        wordnet: &'a Wordnet,
        mention: Mention,
        measure: SenseSimilarity,
    ) -> Option<Ranking<'a>> {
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
            Scorer::Vectors(vectors) => {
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
