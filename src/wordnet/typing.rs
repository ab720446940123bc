//! Algorithm 5: an unlinked sense is typed by the ancestors of its linked relatives.

use sensemill_base::{Result, Scored, keep_best};

use super::{Pcz, Wordnet};
use crate::graph::{Graph, RowsBuilder};

/// With weights, relatives beyond these add only noise.
const WEIGHTED_VOTERS: usize = 30;

#[derive(Clone, Copy)]
pub struct Typing {
    /// How far above a relative's synset its votes reach.
    pub hops: u32,
    /// The types kept for a sense.
    pub top: usize,
    /// Whether a vote counts by the relative's weight, and adjectives vote for the synsets that they are `similar` to.
    pub weighted: bool,
    /// The least share of a gap's linked relatives that are of its type.
    pub gap_agreement: f32,
    /// The least number of a gap's relatives that name it in return.
    pub gap_mutual: usize,
}

impl Typing {
    pub const BEST: Self = Self { hops: 3, top: 3, weighted: true, gap_agreement: 0.15, gap_mutual: 1 };
}

pub struct Typer {
    pub pcz: Pcz,
    pub wordnet: Wordnet,
    /// Each sense's synset, if it is linked.
    pub links: Vec<Option<u32>>,
    /// For each synset, the types that it votes for, each with the inverse of its distance.
    pub(super) ballots: Graph,
    pub(super) typing: Typing,
}

impl Typer {
    pub fn new(pcz: Pcz, wordnet: Wordnet, links: Vec<Option<u32>>, typing: Typing) -> Result<Self> {
        let similar = wordnet.relations.id("similar").filter(|_| typing.weighted);
        let mut ballots = RowsBuilder::default();
        for synset in wordnet.synsets() {
            let above = &wordnet.ancestors[synset][1..];
            if above.is_empty() {
                ballots.push(cluster_heads(&wordnet, synset, similar).map(|head| Scored::new(head, 1.0)));
            } else {
                let near = above.iter().take_while(|ancestor| ancestor.score <= typing.hops as f32);
                ballots.push(near.map(|ancestor| Scored::new(ancestor.id, 1.0 / ancestor.score)));
            }
        }
        Ok(Self { pcz, wordnet, links, ballots: ballots.finish()?, typing })
    }

    /// The linked relatives that vote, best first, each with its synset.
    pub(super) fn voters(&self, sense: u32) -> impl Iterator<Item = (Scored, u32)> + Clone {
        let linked = self.pcz.related[sense].iter().filter_map(|&other| Some((other, self.links[other.id as usize]?)));
        linked.take(if self.typing.weighted { WEIGHTED_VOTERS } else { usize::MAX })
    }

    /// The sense's types, best first. `votes` is scratch space.
    pub fn types(&self, sense: u32, votes: &mut Vec<f32>) -> Vec<Scored> {
        votes.resize(self.wordnet.len(), 0.0);
        let best = self.pcz.related[sense].first().map_or(1.0, |best| best.score);
        let mut types = Vec::new();
        for (other, synset) in self.voters(sense) {
            let weight = if self.typing.weighted { other.score / best } else { 1.0 };
            for ballot in self.ballots[synset].iter().filter(|_| weight > 0.0) {
                if votes[ballot.id as usize] == 0.0 {
                    types.push(*ballot);
                }
                votes[ballot.id as usize] += weight * ballot.score;
            }
        }
        types.iter_mut().for_each(|kind| kind.score = std::mem::take(&mut votes[kind.id as usize]));
        keep_best(&mut types, self.typing.top, Scored::best_first);
        types.shrink_to_fit();
        types
    }
}

/// Adjectives have no hypernyms but cluster around a head, which is `similar` to each of its satellites.
fn cluster_heads(wordnet: &Wordnet, synset: u32, similar: Option<u32>) -> impl Iterator<Item = u32> {
    let mut targets = wordnet.pointers_from(synset).iter().filter(|pointer| Some(pointer.relation) == similar);
    targets.next().map(|first| if targets.next().is_none() { first.target } else { synset }).into_iter()
}

#[cfg(test)]
mod tests {
    use super::super::fixtures::{links, pcz, resource};
    use super::*;

    #[test]
    fn each_ancestor_within_three_hops_gets_the_inverse_of_its_distance() {
        let wordnet = resource(
            "entity;entity;; being;being;entity; person;person;being; author;author;person;
             asimov;asimov;author; tolkien;tolkien;author; pilot;pilot;person;",
        );
        let pcz = pcz("roddenberry#PROPN#0 asimov#PROPN#0 tolkien#PROPN#0 pilot#NOUN#0 spock#PROPN#0");
        let links = links(&pcz, &wordnet);
        let typer = Typer::new(pcz, wordnet, links, Typing { top: 9, weighted: false, ..Typing::BEST }).unwrap();
        let types = typer.types(typer.pcz.names.id("roddenberry#PROPN#0").unwrap(), &mut Vec::new());
        let types: Vec<_> =
            types.iter().map(|kind| (&typer.wordnet.ids[kind.id], (kind.score * 6.0).round())).collect();
        assert_eq!(types, [("author", 12.0), ("person", 12.0), ("being", 7.0), ("entity", 2.0)]);
    }
}
