//! From a word's clusters of uses and of neighbours to its senses.
//!
//! Two senses differ both in their topic and in their substitutes. Topic alone would split a word that is used in
//! several fields, and substitutes alone one that is used in several constructions.

use sensemill_base::Scored;
use sensemill_text::Pos;
use serde::Deserialize;

use super::centres::Centre;
use super::cues::Model;
use super::groups::{Group, Groups, Likeness, pairs};
use super::members::{Neighbors, are_borrowed};
use super::repeats::{Listing, kindred, leftover, twins};
use super::vector::{Packed, long_dot, to_unit};
use crate::counts::Vocabulary;
use crate::graph::Graph;
use crate::senses::{Cluster, close_neighbors};
use crate::vectors::{Fitted, Network, damped, figures};

pub static SENSE_WEIGHTS: Fitted<SenseWeights> = Fitted::new(include_str!("../../models/weights/senses.toml"));

/// A word whose neighbours form no cluster has senses only if its uses fill so many centres.
const LEAST_UNCLUSTERED_CENTRES: usize = 3;
/// A group with fewer uses, or a smaller share of them, does not show that a word is ambiguous.
const LEAST_TELLING_USES: f32 = 15.0;
const LEAST_TELLING_SHARE: f32 = 0.03;
/// A sense with less of the uses needs members of its own.
const MINOR_SHARE: f32 = 0.1;
/// A member is akin to so many of its neighbours.
const KIN: usize = 50;
/// Where true senses often have kindred members, the bar of kinship falls only this part of the way from 1.
const LENIENT: f32 = 0.5;
/// A group is at home in a cluster of neighbours that has this part of its substitutes.
const HOME_MASS: f32 = 0.4;
/// The uses of content words in the least and the greatest corpus that the weights were fitted on.
const CORPUS_USES: [f32; 2] = [1e6, 4e7];
/// The perplexities of a field's content words and of general text's.
const VOCABULARIES: [f64; 2] = [5000.0, 9000.0];
/// Within a field, one meaning is used on topics that seem far apart. So its bars move by these log-odds.
const FIELD_JOINING: f32 = 1.1;
const FIELD_AMBIGUITY: f32 = 0.8;
/// Beyond these, a word's uses and its share of all uses say no more.
const MOST_USES: f32 = 2e4;
const MOST_SHARE: f32 = 1e-3;

figures! {
    /// What the chance that a word is ambiguous depends on.
    pub struct Split {
        /// Of its two groups that are least alike.
        pair: Likeness,
        /// How far those have their substitutes in the same clusters of neighbours.
        same_neighbors: f32,
        lesser_share: f32,
        groups: f32,
        uses: f32,
        frequency: f32,
    }
}

/// The file says what each is for.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SenseWeights {
    same: Network<Likeness>,
    ambiguous: Network<Split>,
}

#[derive(Clone, Copy)]
pub struct Grouping {
    /// Two groups of uses are one sense if the chance of that is above this.
    pub join_above: f32,
    /// A word has several senses only if the chance of that is at least this.
    pub min_ambiguity: f32,
    pub max_senses: usize,
    /// Of two senses' ten best.
    pub max_shared_members: usize,
    /// Of two senses of a name or a term, or of a verb's minor sense and another.
    pub max_kinship: f32,
    pub min_size: usize,
}

/// How much a corpus holds, and of how many things.
#[derive(Clone, Copy)]
pub struct Breadth {
    /// The uses of all words.
    uses: f32,
    /// From 0 for general text to 1 for a field's.
    narrowness: f32,
}

impl Breadth {
    /// From each word's uses.
    pub fn new(uses: &[i64]) -> Self {
        let all = uses.iter().sum::<i64>().max(1) as f64;
        let entropy: f64 = uses.iter().map(|&own| own as f64 / all * (all / own.max(1) as f64).ln()).sum();
        let [field, general] = VOCABULARIES.map(f64::ln);
        Self { uses: all as f32, narrowness: ((general - entropy) / (general - field)).clamp(0.0, 1.0) as f32 }
    }
}

fn log_odds(chance: f32) -> f32 {
    (chance / (1.0 - chance)).ln()
}

/// What a network is asked, for whoever fits it. A centre is a word and a place among that one's.
pub enum Question {
    Same([Vec<(u32, u32)>; 2]),
    Ambiguous(u32),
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
    pub corpus: Breadth,
    pub grouping: Grouping,
    pub weights: &'a SenseWeights,
    /// If there is a list, it gets each question with its figures.
    pub asked: Option<Vec<(Question, Split)>>,
}

impl Grounder<'_> {
    /// The senses of the words of one spelling. `clusters` are those that their neighbours alone give; they stay as
    /// they are for a word with no uses.
    pub fn senses(&mut self, mut words: Vec<WordUses>, mut clusters: Vec<Cluster>) -> Vec<Cluster> {
        let (vocabulary, mut senses) = (self.words, Vec::new());
        let class = |word| Model::of_slot(vocabulary.pos(word)) as u8;
        words.sort_by_key(|it| class(it.word));
        for alike in words.chunk_by(|a, b| class(a.word) == class(b.word)) {
            let own: Vec<Cluster> = clusters.extract_if(.., |it| class(it.word) == class(alike[0].word)).collect();
            senses.extend(self.senses_of_class(alike, &own));
        }
        senses.extend(clusters);
        senses
    }

    /// Those of a word, or of a noun and the name that is spelled like it.
    fn senses_of_class(&mut self, words: &[WordUses], clusters: &[Cluster]) -> Vec<Cluster> {
        let vocabulary = self.words;
        let is_name = |word: u32| vocabulary.pos(word) == Pos::Propn;
        let owned = words.iter().flat_map(|it| (0..).zip(it.centres).map(|(index, centre)| (it.word, index, centre)));
        let (owners, centres): (Vec<_>, Vec<_>) =
            owned.map(|(word, index, it)| ((word, index), (it, is_name(word)))).unzip();
        let is_other = |near: &Scored| words.iter().all(|it| it.word != near.id);
        let neighbors = Neighbors::new(words.iter().flat_map(|it| &it.neighbors).copied().filter(is_other), clusters);
        if clusters.is_empty() && centres.len() < LEAST_UNCLUSTERED_CENTRES || neighbors.candidates.is_empty() {
            return Vec::new();
        }
        let vectors: Vec<_> = neighbors.candidates.iter().map(|it| self.vectors[it.id as usize].unpacked()).collect();
        let mut groups = Groups::new(&centres, &neighbors.candidates, &vectors, self.about(words[0].word));
        let Grouping { join_above, max_senses, .. } = self.grouping;
        groups.join_alike(log_odds(join_above) - FIELD_JOINING * self.corpus.narrowness, max_senses, |groups, pair| {
            let (likeness, of_group) = (groups.likeness(pair), |at: usize| &groups.groups[at].centres);
            if let Some(asked) = &mut self.asked {
                let centres = pair.map(|at| of_group(at).iter().map(|&centre| owners[centre]).collect());
                asked.push((Question::Same(centres), Split { pair: likeness, ..Split::default() }));
            }
            self.weights.same.log_odds(&likeness)
        });
        let groups =
            [false, true].map(|of_name| self.unless_plain(&groups, of_name, words[0].word, &neighbors)).concat();
        let groups = self.without_repeats(groups, words[0].word, &neighbors);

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
        let is_sound = |sense: &Cluster| {
            let name = words.iter().find(|it| it.word == sense.word && is_name(it.word));
            let is_noun = |word| vocabulary.pos(word) == Pos::Noun;
            sense.members.len() >= self.grouping.min_size
                && !name.is_some_and(|it| are_borrowed(sense.core(), &it.neighbors, is_noun))
        };
        groups.iter().map(sense).filter(is_sound).collect()
    }

    fn without_repeats(&self, mut groups: Vec<Group>, word: u32, neighbors: &Neighbors) -> Vec<Group> {
        let (all, most) = (groups.iter().map(|it| it.uses).sum::<f32>(), self.grouping.max_shared_members);
        // The senses of other words share their broad neighbours though they differ.
        let minor = if self.words.pos(word).is_nominal() { MINOR_SHARE } else { 0.0 };
        while groups.len() > 1 {
            let members = |group| neighbors.that_fit(group, &groups).into_iter().map(|it| self.words.spelling(it.id));
            let listed = Vec::from_iter(
                groups.iter().map(|it| Listing { share: it.uses / all, members: members(it).collect() }),
            );
            let bar = |[a, b]: [usize; 2]| {
                self.kinship_bar(word, [&groups[a], &groups[b]], listed[a].share.min(listed[b].share))
            };
            let repeat = twins(&listed, most).or_else(|| leftover(&listed, most, minor));
            let repeat = repeat.or_else(|| kindred(&listed, bar, |&member, &other| self.is_near(word, member, other)));
            let Some([kept, joined]) = repeat else { break };
            let other = groups.remove(joined);
            groups[kept - usize::from(kept > joined)].absorb(&other);
        }
        groups
    }

    /// The kinship above which two groups are one, of which the lesser has this share of the uses.
    ///
    /// A name or a term seldom means two things of one kind: France is one country in history and in sport. Nor does a
    /// verb in its minor uses. Other words often do, as "bass" is a voice and an instrument, though less so within a field.
    fn kinship_bar(&self, word: u32, [a, b]: [&Group; 2], share: f32) -> f32 {
        let strictness = match share < MINOR_SHARE {
            _ if a.is_name() != b.is_name() => 0.0,
            _ if a.is_name() || self.words.word(word).contains(' ') => 1.0,
            true if self.words.pos(word) == Pos::Verb => 1.0,
            true => LENIENT,
            false => LENIENT * self.corpus.narrowness,
        };
        1.0 - strictness * (1.0 - self.grouping.max_kinship)
    }

    /// Whether a word that is spelled as `member`, and could stand for `word`, has `other` among its nearest.
    fn is_near(&self, word: u32, member: u32, other: u32) -> bool {
        let class = |word| Model::of_slot(self.words.pos(word)) as u8;
        let nearest = |word| close_neighbors(self.thesaurus, word).iter().take(KIN);
        let alike = self.words.with_spelling(member).filter(|&it| class(it) == class(word));
        alike.flat_map(nearest).any(|near| self.words.spelling(near.id) == other)
    }

    /// The figures that are the same for all of a word's groups.
    fn about(&self, word: u32) -> Likeness {
        let (pos, [least, most]) = (self.words.pos(word), CORPUS_USES);
        Likeness {
            is_verb: (pos == Pos::Verb).into(),
            is_modifier: matches!(pos, Pos::Adj | Pos::Adv).into(),
            corpus_size: damped(self.corpus.uses.clamp(least, most) / least),
            ..Likeness::default()
        }
    }

    /// The groups of a name, or else the others. Any word's uses fall into groups: unless it is ambiguous, they are one.
    fn unless_plain(&mut self, all: &Groups, of_name: bool, word: u32, neighbors: &Neighbors) -> Vec<Group> {
        let (groups, is_tagged) = (&all.groups, self.words.pos(word) != Pos::X);
        let own: Vec<usize> = (0..groups.len()).filter(|&at| groups[at].is_name() == of_name).collect();
        let uses: f32 = own.iter().map(|&at| groups[at].uses).sum();
        let is_telling = |at: usize| groups[at].uses >= (LEAST_TELLING_SHARE * uses).max(LEAST_TELLING_USES);
        let home = |at: usize| neighbors.masses(&groups[at]).iter().position(|&mass| mass > HOME_MASS);
        // With no tags, slots differ by inflection and construction as much as by meaning.
        let may_differ = |&[a, b]: &[usize; 2]| {
            is_telling(a) && is_telling(b) && (is_tagged || home(a).zip(home(b)).is_some_and(|(a, b)| a != b))
        };
        let judged = pairs(own.len()).map(|pair| pair.map(|at| own[at])).filter(may_differ);
        let farthest =
            judged.map(|it| (it, self.weights.same.log_odds(&all.likeness(it)))).min_by(|a, b| a.1.total_cmp(&b.1));
        let is_ambiguous = farthest.is_some_and(|(pair, _)| {
            let [one, other] = pair.map(|at| neighbors.masses(&groups[at]));
            let split = Split {
                pair: all.likeness(pair),
                same_neighbors: long_dot(&one, &other) * to_unit(long_dot(&one, &one) * long_dot(&other, &other)),
                lesser_share: (groups[pair[0]].uses.min(groups[pair[1]].uses) / uses).sqrt(),
                groups: damped(own.len() as f32),
                uses: damped(uses.min(MOST_USES) / 100.0),
                frequency: damped((uses / self.corpus.uses).min(MOST_SHARE) * 3e5),
            };
            self.asked.iter_mut().filter(|_| !of_name).for_each(|asked| asked.push((Question::Ambiguous(word), split)));
            self.weights.ambiguous.log_odds(&split)
                >= log_odds(self.grouping.min_ambiguity) + FIELD_AMBIGUITY * self.corpus.narrowness
        });
        let mut kept: Vec<Group> = own.iter().map(|&at| groups[at].clone()).collect();
        if kept.len() > 1 && !is_ambiguous {
            kept.split_off(1).iter().for_each(|other| kept[0].absorb(other));
        }
        kept
    }
}
