//! Algorithm 5: an unlinked sense is typed by the ancestors of its linked relatives.

use sensemill_base::{Result, Scored, keep_best};
use sensemill_text::Pos;

use super::{Pcz, Wordnet};
use crate::graph::{Graph, RowsBuilder};
use crate::vectors::{Fitted, Network, damped, figures};

static WEIGHTS: Fitted<Network<TypeGrounds>> = Fitted::new(include_str!("../../models/weights/types.toml"));

/// With weights, relatives beyond these add only noise.
const WEIGHTED_VOTERS: usize = 30;
/// A type with more synsets under it than this share of all, and than this number, says nothing: "object".
const VAGUE_SHARE: f32 = 0.12;
const VAGUE_SYNSETS: f32 = 1000.0;

figures! {
    pub struct TypeGrounds {
        is_name: f32,
        is_verb: f32,
        /// The share of the voters that are of the type, and their number.
        agreement: f32,
        witnesses: f32,
        /// The share of all the best relatives that are, linked or not; and of the very best.
        of_related: f32,
        of_nearest: f32,
        /// The best score of a hypernym of the sense that may mean the type, or a kind of it; and of any at all.
        named: f32,
        best_hypernym: f32,
    }
}

#[derive(Clone, Copy)]
pub struct Type {
    pub synset: u32,
    pub votes: f32,
    /// That the sense is of this type.
    pub chance: f32,
    /// At most one of a sense's types is.
    pub is_shown: bool,
}

#[derive(Clone, Copy)]
pub struct Typing {
    /// How far above a relative's synset its votes reach.
    pub hops: u32,
    /// The types kept for a sense.
    pub top: usize,
    /// Whether a vote counts by the relative's weight.
    pub weighted: bool,
    /// The least chance of a type that is shown, and that a gap is proposed under.
    pub min_shown: f32,
    /// The least share of a gap's linked relatives that are of its type.
    pub gap_agreement: f32,
    /// The least number of a gap's relatives that name it in return.
    pub gap_mutual: usize,
}

impl Typing {
    pub const BEST: Self = Self { hops: 3, top: 3, weighted: true, min_shown: 0.6, gap_agreement: 0.15, gap_mutual: 1 };
}

pub struct Typer {
    pub pcz: Pcz,
    pub wordnet: Wordnet,
    /// Each sense's synset, if it is linked.
    pub links: Vec<Option<u32>>,
    /// For each synset, the types that it votes for, each with the inverse of its distance.
    ballots: Graph,
    /// For each synset, those that lie under it.
    sizes: Vec<u32>,
    pub(super) typing: Typing,
}

impl Typer {
    pub fn new(pcz: Pcz, wordnet: Wordnet, links: Vec<Option<u32>>, typing: Typing) -> Result<Self> {
        let (mut ballots, mut sizes) = (RowsBuilder::default(), vec![0; wordnet.len()]);
        for synset in wordnet.synsets() {
            let above = &wordnet.ancestors[synset][1..];
            above.iter().for_each(|ancestor| sizes[ancestor.id as usize] += 1);
            let near = above.iter().take_while(|ancestor| ancestor.score <= typing.hops as f32);
            ballots.push(near.map(|ancestor| Scored::new(ancestor.id, 1.0 / ancestor.score)));
        }
        Ok(Self { pcz, wordnet, links, ballots: ballots.finish()?, sizes, typing })
    }

    /// The linked relatives that vote, best first, each with its synset.
    pub(super) fn voters(&self, sense: u32) -> impl Iterator<Item = (Scored, u32)> + Clone {
        let linked = self.pcz.related[sense].iter().filter_map(|&other| Some((other, self.links[other.id as usize]?)));
        linked.take(if self.typing.weighted { WEIGHTED_VOTERS } else { usize::MAX })
    }

    /// The sense's types, best first. `votes` is scratch space.
    pub fn types(&self, sense: u32, votes: &mut Vec<f32>) -> Vec<Scored> {
        if matches!(self.pcz.name(sense).pos, Pos::Adj | Pos::Adv) {
            return Vec::new();
        }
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

    /// The same with their chances. The first that is likely, and says something, is shown.
    pub fn judged_types(&self, sense: u32, votes: &mut Vec<f32>) -> Vec<Type> {
        let judge = |Scored { id: synset, score: votes }| Type {
            synset,
            votes,
            chance: WEIGHTS.chance(&self.grounds(sense, synset)),
            is_shown: false,
        };
        let mut types: Vec<Type> = self.types(sense, votes).into_iter().map(judge).collect();
        let most = VAGUE_SYNSETS.max(VAGUE_SHARE * self.wordnet.len() as f32);
        let is_fit =
            |it: &&mut Type| it.chance >= self.typing.min_shown && self.sizes[it.synset as usize] as f32 <= most;
        types.iter_mut().find(is_fit).into_iter().for_each(|it| it.is_shown = true);
        types
    }

    pub fn grounds(&self, sense: u32, kind: u32) -> TypeGrounds {
        let (pcz, is_under) = (&self.pcz, |synset: u32| self.wordnet.hops_up(synset, kind).is_some());
        let is_witness = |other: &&Scored| self.links[other.id as usize].is_some_and(is_under);
        let share = |voters: &[Scored]| {
            let weight = |voters: &mut dyn Iterator<Item = &Scored>| voters.map(|it| it.score).sum::<f32>();
            weight(&mut voters.iter().filter(is_witness)) / weight(&mut voters.iter()).max(f32::MIN_POSITIVE)
        };
        let voters: Vec<Scored> = self.voters(sense).take(WEIGHTED_VOTERS).map(|(other, _)| other).collect();
        let may_mean = |word: u32| self.wordnet.synsets_of(&pcz.label_words[word], Pos::Noun).take(2).any(is_under);
        let best = |labels: &mut dyn Iterator<Item = f32>| labels.fold(0.0, f32::max).min(1.0);
        TypeGrounds {
            is_name: (pcz.name(sense).pos == Pos::Propn).into(),
            is_verb: (pcz.name(sense).pos == Pos::Verb).into(),
            agreement: share(&voters),
            witnesses: damped(voters.iter().filter(is_witness).count() as f32),
            of_related: share(pcz.related.first(sense, WEIGHTED_VOTERS)),
            of_nearest: share(pcz.related.first(sense, WEIGHTED_VOTERS / 6)),
            named: best(&mut pcz.labels_of(sense).filter(|(label, _)| may_mean(label.word)).map(|(_, score)| score)),
            best_hypernym: best(&mut pcz.labels_of(sense).map(|(_, score)| score)),
        }
    }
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
