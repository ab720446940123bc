//! From a word's clusters of uses and of neighbours to its senses.
//!
//! Two senses differ both in their topic and in their substitutes. Topic alone would split a word that is used in
//! several fields, and substitutes alone one that is used in several constructions.

use sensemill_base::Scored;
use sensemill_text::Pos;

use super::centres::Centre;
use super::cues::Model;
use super::groups::{Group, Groups, pairs};
use super::members::Neighbors;
use super::repeats::join_repeats;
use super::vector::Packed;
use crate::counts::Vocabulary;
use crate::graph::Graph;
use crate::senses::Cluster;

/// Groups whose substitutes have a greater cosine are one sense. A verb's senses share more of theirs.
const SYNONYMOUS: f32 = 0.75;
const SYNONYMOUS_VERBS: f32 = 0.82;
/// A word whose neighbours form no cluster has senses only if its uses fill so many centres.
const LEAST_UNCLUSTERED_CENTRES: usize = 3;
/// A group with fewer uses, or a smaller share of them, does not show that a word is ambiguous.
const LEAST_TELLING_USES: f32 = 15.0;
const LEAST_TELLING_SHARE: f32 = 0.03;
/// A word is frequent above this share of all uses, and above so many.
const FREQUENT_SHARE: f32 = 6e-5;
const FREQUENT_USES: f32 = 500.0;
/// What the bar of ambiguity rises by, each time that a word is e times as frequent (Zipf 1945).
const FREQUENCY_BONUS: f32 = 0.15;
/// And where two groups each have this part of their substitutes in a different cluster of neighbours.
const HOME_MASS: f32 = 0.4;
const AGREEMENT_BONUS: f32 = 0.12;
/// A corpus with fewer uses of content words is mostly of one field, where a word has fewer meanings.
const BROAD_CORPUS: f32 = 2e7;
/// What the bar of repeats falls by, each time that the corpus is e times smaller, and at most.
const NARROWNESS: f32 = 0.15;
const MOST_NARROWNESS: f32 = 0.225;
/// A verb's senses stand in slots that are more alike.
const VERB_ALLOWANCE: f32 = 0.1;

#[derive(Clone, Copy)]
pub struct Grouping {
    /// Clusters whose likeness, from about 0 to 2, is above this are one sense.
    pub join_above: f32,
    /// A word has several senses only if the likeness of some two is below this.
    pub ambiguous_below: f32,
    /// Its senses whose sameness, from 0 to about 5, is above this are one meaning twice.
    pub repeat_above: f32,
    pub min_size: usize,
}

/// What is known of one word: a spelling with a tag.
pub struct WordUses<'a> {
    pub word: u32,
    pub centres: &'a [Centre],
    /// Its ego network.
    pub neighbors: Vec<Scored>,
}

pub struct Grounder<'a> {
    pub words: &'a Vocabulary,
    pub thesaurus: &'a Graph,
    /// For each of `words`, the vector by which it is predicted.
    pub vectors: &'a [Packed],
    /// The uses of all words.
    pub all_uses: f32,
    pub grouping: Grouping,
}

impl Grounder<'_> {
    /// The senses of the words of one spelling. `clusters` are those that their neighbours alone give; they stay as
    /// they are for a word with no uses.
    pub fn senses(&self, mut words: Vec<WordUses>, mut clusters: Vec<Cluster>) -> Vec<Cluster> {
        let (class, mut senses) = (|word| Model::of_slot(self.words.pos(word)) as u8, Vec::new());
        words.sort_by_key(|it| class(it.word));
        for alike in words.chunk_by(|a, b| class(a.word) == class(b.word)) {
            let own: Vec<Cluster> = clusters.extract_if(.., |it| class(it.word) == class(alike[0].word)).collect();
            senses.extend(self.senses_of_class(alike, &own));
        }
        senses.extend(clusters);
        senses
    }

    /// Those of a word, or of a noun and the name that is spelled like it.
    fn senses_of_class(&self, words: &[WordUses], clusters: &[Cluster]) -> Vec<Cluster> {
        let is_name = |word: u32| self.words.pos(word) == Pos::Propn;
        let owned = words.iter().flat_map(|it| (0..).zip(it.centres).map(|(index, centre)| (it.word, index, centre)));
        let (owners, centres): (Vec<_>, Vec<_>) =
            owned.map(|(word, index, it)| ((word, index), (it, is_name(word)))).unzip();
        let is_other = |near: &Scored| words.iter().all(|it| it.word != near.id);
        let neighbors = Neighbors::new(words.iter().flat_map(|it| &it.neighbors).copied().filter(is_other), clusters);
        if clusters.is_empty() && centres.len() < LEAST_UNCLUSTERED_CENTRES || neighbors.candidates.is_empty() {
            return Vec::new();
        }
        let vectors: Vec<_> = neighbors.candidates.iter().map(|it| self.vectors[it.id as usize].unpacked()).collect();
        let mut groups = Groups::new(&centres, &neighbors.candidates, &vectors);
        groups.join_alike(self.grouping.join_above);
        let pos = self.words.pos(words[0].word);
        groups.join_synonymous(if pos == Pos::Verb { SYNONYMOUS_VERBS } else { SYNONYMOUS });
        let groups = [false, true].map(|of_name| self.unless_plain(&groups, of_name, pos, &neighbors));
        let all = groups.concat();
        let members = |group: &Group| neighbors.that_fit(group, &all);
        let groups =
            groups.map(|own| join_repeats(own, &centres, members, self.thesaurus, self.repeat_bar(pos))).concat();

        let sense = |group: &Group| {
            let word = words.iter().find(|it| is_name(it.word) == group.is_name()).unwrap_or(&words[0]).word;
            let is_only = groups.iter().filter(|other| other.is_name() == group.is_name()).count() == 1;
            let mut members = if is_only { neighbors.of_clusters(group, word) } else { Vec::new() };
            if !is_only || members.is_empty() && group.centres.len() >= LEAST_UNCLUSTERED_CENTRES {
                members = neighbors.that_fit(group, &groups);
            }
            let centres = group.centres.iter().map(|&at| owners[at]).collect();
            Cluster { centres, uses: Some(group.uses), ..Cluster::new(word, members) }
        };
        groups.iter().map(sense).filter(|sense| sense.members.len() >= self.grouping.min_size).collect()
    }

    fn repeat_bar(&self, pos: Pos) -> f32 {
        let narrowness = (NARROWNESS * (BROAD_CORPUS / self.all_uses).ln()).clamp(0.0, MOST_NARROWNESS);
        self.grouping.repeat_above - narrowness + if pos == Pos::Verb { VERB_ALLOWANCE } else { 0.0 }
    }

    /// The groups of a name, or else the others. Any word's uses fall into groups: unless two are far apart, they are one.
    fn unless_plain(
        &self,
        Groups { groups, likeness }: &Groups,
        of_name: bool,
        pos: Pos,
        neighbors: &Neighbors,
    ) -> Vec<Group> {
        let own: Vec<usize> = (0..groups.len()).filter(|&at| groups[at].is_name() == of_name).collect();
        let uses: f32 = own.iter().map(|&at| groups[at].uses).sum();
        let frequency = (uses / (FREQUENT_SHARE * self.all_uses).max(FREQUENT_USES)).ln().max(0.0);
        let bar = self.grouping.ambiguous_below + FREQUENCY_BONUS * frequency;
        let is_telling = |at: usize| groups[at].uses >= (LEAST_TELLING_SHARE * uses).max(LEAST_TELLING_USES);
        let home = |at: usize| neighbors.places.iter().position(|places| groups[at].mass_in(places) > HOME_MASS);
        let are_apart = |[a, b]: [usize; 2]| {
            let neighbors_agree = home(a).zip(home(b)).is_some_and(|(a, b)| a != b);
            // With no tags, slots differ by inflection and construction as much as by meaning.
            let is_borne_out = neighbors_agree || pos != Pos::X;
            is_borne_out
                && is_telling(a)
                && is_telling(b)
                && likeness[a][b] < bar + if neighbors_agree { AGREEMENT_BONUS } else { 0.0 }
        };
        let mut kept: Vec<Group> = own.iter().map(|&at| groups[at].clone()).collect();
        if kept.len() > 1 && !pairs(own.len()).any(|pair| are_apart(pair.map(|at| own[at]))) {
            kept.split_off(1).iter().for_each(|other| kept[0].absorb(other));
        }
        kept
    }
}
