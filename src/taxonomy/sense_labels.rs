//! Hypernyms for each sense, from the pairs of its members.
//!
//! Each member votes for its best hypernyms, by its weight and their shares of its evidence. The word's own hypernyms
//! mix its senses, so each goes to the senses whose members agree with it most, or else to the largest. The best labels
//! pass part of their votes on to their own hypernyms. A name's evidence and the common noun's are kept apart.
//!
//! The method `jobimtext` scores a label by the members' summed counts times the number of members that have it, and
//! `sensegram` by their weights times their counts.

use sensemill_base::{Result, Scored, keep_best};
use serde::{Deserialize, Serialize};

use super::ballot::Ballot;
use super::pairs::{Pair, Pairs, shares};
use crate::graph::Graph;
use crate::senses::Inventory;

/// The members' best hypernyms that stay in the running, and those that also vote for their own hypernyms.
const CANDIDATES: usize = 30;
const CLIMBERS: usize = 10;
/// A sense takes a hypernym of its word in full once its members give it this many votes, of 1 in all.
const FULL_FIT: f32 = 0.003;
/// Unless another sense fits far better: it then needs this share of that one's votes.
const RIVAL_FIT: f32 = 0.2;
/// The votes that a member is worth for itself: a word's hypernym is often its neighbour too.
const MEMBER_FIT: f32 = 0.02;
/// A hypernym with this many hyponyms is trusted by half.
const HALF_TRUST: f32 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Labelling {
    Votes,
    /// The members' summed counts, times the number of members that have the hypernym.
    Jobimtext,
    /// The members' counts, each times the member's weight.
    Sensegram,
}

#[derive(Clone, Copy)]
pub struct LabelOptions {
    pub method: Labelling,
    pub own_weight: f32,
    pub inherited_weight: f32,
    pub min_count: u64,
    pub min_members: u32,
    pub labels: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Label {
    pub hypernym: u32,
    pub weight: f32,
    /// The members' votes for it, of 1 in all.
    pub support: f32,
}

pub struct SenseLabeller {
    pub inventory: Inventory,
    pub pairs: Pairs,
    options: LabelOptions,
    /// For each word of the inventory: its id as a hyponym and as a hypernym, and its profile.
    hyponym_ids: Vec<Option<u32>>,
    hypernym_ids: Vec<Option<u32>>,
    profiles: Graph,
    parents: Graph,
    breadths: Vec<f32>,
}

/// What a sense's members say.
struct Poll {
    votes: Vec<Scored>,
    /// For each of the word's own pairs, how well it fits the sense.
    fits: Vec<f32>,
}

impl SenseLabeller {
    pub fn new(inventory: Inventory, pairs: Pairs, options: LabelOptions) -> Result<Self> {
        let words = &inventory.words;
        // Patterns join nouns; "run" the verb has nothing to do with "run" the noun's hypernyms.
        let nouns = || (0..words.len() as u32).map(|word| words.pos(word).is_nominal().then(|| words.word(word)));
        let hyponym_ids: Vec<_> = nouns().map(|word| pairs.lists.names.id(word?)).collect();
        let hypernym_ids = nouns().map(|word| pairs.hypernyms.id(word?)).collect();
        let own = |(word, id): (u32, &Option<u32>)| (pairs.lists.of(*id), words.pos(word));
        let profiles = pairs.profiles((0..).zip(&hyponym_ids).map(own))?;
        let (parents, breadths) = (pairs.parents()?, pairs.breadths());
        Ok(Self { inventory, pairs, options, hyponym_ids, hypernym_ids, profiles, parents, breadths })
    }

    pub fn ballot(&self) -> Ballot {
        Ballot::new(self.pairs.hypernyms.len())
    }

    fn pairs_of(&self, word: u32) -> &[Pair] {
        self.pairs.lists.of(self.hyponym_ids[word as usize])
    }

    /// The labels of each of the word's senses, best first.
    pub fn label(&self, word: u32, ballot: &mut Ballot) -> Vec<Vec<Label>> {
        let senses = self.inventory.senses_of(word).iter();
        if !self.inventory.words.pos(word).is_nominal() {
            return vec![Vec::new(); senses.len()];
        }
        let polls: Vec<Poll> = senses.clone().map(|&sense| self.poll(sense, ballot)).collect();
        // A tagger takes "Python" at the start of a sentence for the noun, so the name's senses compete too.
        let words = &self.inventory.words;
        let namesakes =
            words.with_spelling(words.spelling(word)).filter(|&other| other != word && words.pos(other).is_nominal());
        let rivals: Vec<Poll> = namesakes
            .flat_map(|other| self.inventory.senses_of(other))
            .map(|&sense| self.poll(sense, ballot))
            .collect();
        let best_fit = |pair: usize| polls.iter().chain(&rivals).map(|poll| poll.fits[pair]).fold(0.0, f32::max);
        let own: Vec<Scored> = shares(self.pairs_of(word), self.inventory.words.pos(word)).collect();
        let full_fits: Vec<f32> =
            (0..own.len()).map(best_fit).map(|best| (best / 2.0).min(FULL_FIT).max(best * RIVAL_FIT)).collect();
        let labels = |(index, (&sense, poll)): (usize, (&u32, &Poll))| {
            let mut best = match self.options.method {
                Labelling::Votes => {
                    // A hypernym that fits no sense goes to the largest.
                    let part =
                        |fit: f32, full: f32| if full > 0.0 { (fit / full).min(1.0) } else { f32::from(index == 0) };
                    let fitted = own.iter().zip(&poll.fits).zip(&full_fits);
                    let fitted = fitted.map(|((own, &fit), &full)| Scored::new(own.id, own.score * part(fit, full)));
                    self.count_votes(word, &poll.votes, fitted, ballot)
                }
                _ => self.count_pairs(sense, ballot),
            };
            best.retain(|label| Some(label.id) != self.hypernym_ids[word as usize]);
            keep_best(&mut best, self.options.labels, Scored::best_first);
            let support = |id| poll.votes.iter().find(|vote| vote.id == id).map_or(0.0, |vote| vote.score);
            best.iter()
                .map(|label| Label { hypernym: label.id, weight: label.score, support: support(label.id) })
                .collect()
        };
        senses.zip(&polls).enumerate().map(labels).collect()
    }

    fn poll(&self, sense: u32, ballot: &mut Ballot) -> Poll {
        let members = &self.inventory.members[sense];
        let total: f32 = members.iter().map(|member| member.score).sum();
        ballot.clear();
        ballot.spread(members, &self.profiles, 1.0 / total.max(f32::MIN_POSITIVE));
        let (votes, own) = (ballot.best(CANDIDATES), self.pairs_of(self.inventory.word_of(sense)));
        if !own.is_empty() {
            ballot.spread(&votes[..votes.len().min(CLIMBERS)], &self.parents, 1.0);
            let members = members.iter().filter_map(|member| self.hypernym_ids[member.id as usize]);
            ballot.add(members.map(|id| Scored::new(id, 1.0)), MEMBER_FIT);
        }
        Poll { votes, fits: own.iter().map(|pair| ballot.get(pair.hypernym)).collect() }
    }

    fn count_votes(
        &self,
        word: u32,
        votes: &[Scored],
        own: impl Iterator<Item = Scored>,
        ballot: &mut Ballot,
    ) -> Vec<Scored> {
        ballot.clear();
        ballot.add(votes.iter().copied(), 1.0);
        ballot.add(own, self.options.own_weight);
        ballot.spread(&ballot.best(CLIMBERS), &self.parents, self.options.inherited_weight);
        let as_hypernym = self.hypernym_ids[word as usize];
        let weigh = |vote: Scored| {
            let opposite = as_hypernym.and_then(|word| self.pairs.between(vote.id, word));
            // A word's neighbours include its hyponyms, and theirs would otherwise label it.
            let backwards = opposite.is_some_and(|pair| pair.weight > pair.reverse);
            let breadth = self.breadths[vote.id as usize];
            Scored::new(vote.id, vote.score * breadth / (breadth + HALF_TRUST) * if backwards { 0.25 } else { 1.0 })
        };
        ballot.best(CANDIDATES.max(self.options.labels + 1)).into_iter().map(weigh).collect()
    }

    /// The published scores.
    fn count_pairs(&self, sense: u32, ballot: &mut Ballot) -> Vec<Scored> {
        let members = &self.inventory.members[sense];
        let counted =
            |member: &Scored| self.pairs_of(member.id).iter().filter(|pair| pair.count >= self.options.min_count);
        let by_weight = self.options.method == Labelling::Sensegram;
        ballot.clear();
        for member in members {
            let counts = counted(member).map(|pair| Scored::new(pair.hypernym, pair.count as f32));
            ballot.add(counts, if by_weight { member.score } else { 1.0 });
        }
        let mut sums: Vec<Scored> = ballot.iter().collect();
        ballot.clear();
        ballot.add(members.iter().flat_map(counted).map(|pair| Scored::new(pair.hypernym, 1.0)), 1.0);
        sums.retain(|sum| ballot.get(sum.id) >= self.options.min_members as f32);
        sums.iter_mut().filter(|_| !by_weight).for_each(|sum| sum.score *= ballot.get(sum.id));
        sums
    }
}
