//! Decides which hypernyms a word keeps, loses and gains.

use std::collections::BTreeMap;

use sensemill_base::{Result, Set};
use sensemill_text::Language;

use super::beliefs::chance_in;
use super::strays::Support;
use super::subjects::{Subject, Subjects};
use super::{Denoiser, Grounds, HypernymWeights, Nearness};
use crate::taxonomy::spelling::{Likeness, likeness, respellings};
use crate::taxonomy::tree::{self, Edge, Hierarchy};
use crate::taxonomy::{Pair, StoredLabel};

/// A vote below this confirms nothing.
const FAINT: f32 = 0.1;
/// From this chance on, a hypernym is taken for a kind of a group's members: a musician is a person.
const LIKELY_MEMBER: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reason {
    Patterns,
    Neighbors,
    Class,
    Inherited,
    Head,
    Ending,
    SameWord,
    Vacuous,
    Collective,
    Reversed,
    Cycle,
    Unconfirmed,
    Weak,
    NoClassLabel,
    Edited,
}

impl Reason {
    /// The wording of the reason `index`, which is `reason as u32`.
    pub fn text_at(index: u32) -> &'static str {
        [
            "patterns found it",
            "similar words have it",
            "it labels the class",
            "it is a hypernym of other hypernyms",
            "it is the head of the term",
            "words that end alike have it",
            "the two words are the same",
            "the hypernym is vacuous",
            "a group is not one of its members",
            "the opposite pair is stronger",
            "it would close a cycle of stronger pairs",
            "seldom found, and nothing confirms it",
            "too little confirms it",
            "it labels no class of the word",
            "an edit says so",
        ][index as usize]
    }

    /// The evidence that is strongest; or for a pair that is not kept, whether there is any beside patterns.
    fn of(Grounds { found, votes, likeness, .. }: &Grounds, is_kept: bool) -> Self {
        let others = [
            (Self::Neighbors, votes.near.max(votes.related).max(likeness.related_to_near / 2.0)),
            (Self::Class, 0.8 * votes.class),
            (Self::Inherited, 0.8 * votes.above_own.max(votes.above_related).max(votes.above_head)),
            (Self::Head, likeness.is_head),
            (Self::Ending, 0.8 * votes.short_ending.max(votes.long_ending)),
        ];
        let strongest = |a: (Self, f32), b: (Self, f32)| if b.1 > a.1 { b } else { a };
        match is_kept {
            true => others.into_iter().fold((Self::Patterns, found.share + found.weight / 2.0), strongest).0,
            false if others.iter().any(|other| other.1 >= FAINT) => Self::Weak,
            false => Self::Unconfirmed,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verdict<'a> {
    pub hypernym: u32,
    /// Empty if the word has no sense.
    pub sense: &'a str,
    pub hypernym_sense: &'a str,
    pub score: f32,
    /// Orders a sense's hypernyms for showing: the score, and more for one that is nearer than another.
    pub merit: f32,
    /// The pair's count, if patterns found it.
    pub count: Option<u64>,
    pub accepted: bool,
    pub reason: Reason,
}

#[derive(Clone, Copy)]
struct Judged {
    hypernym: u32,
    score: f32,
    /// What it gains over its score in the order of showing.
    nearness: f32,
    vote: f32,
    part: f32,
    reason: Reason,
}

fn find(judged: &[Judged], hypernym: u32) -> Option<Judged> {
    judged.binary_search_by_key(&hypernym, |it| it.hypernym).ok().map(|at| judged[at])
}

/// The last round's chances, and what rules a pair out whatever its chance.
pub struct Judge<'a> {
    denoiser: Denoiser<'a>,
    /// For each subject, the hypernyms that may be kept or that patterns found.
    judged: Vec<Box<[Judged]>>,
    objections: BTreeMap<[u32; 2], Reason>,
    vacuous: Vec<bool>,
    language: &'a Language,
    min_score: f32,
    min_shown: f32,
    nearness: Nearness,
}

impl<'a> Judge<'a> {
    /// A pair is kept from `min_score` and shown from `min_shown`.
    pub fn new(
        subjects: &'a Subjects,
        weights: &HypernymWeights,
        [min_score, min_shown]: [f32; 2],
        language: &'a Language,
    ) -> Result<Self> {
        let (last, nearness) = (weights.rounds.last(), weights.nearness);
        let denoiser = Denoiser::after(subjects, weights, weights.rounds.len().saturating_sub(1))?;
        let judge = |subject, hypernym, grounds: &Grounds| {
            let chance = last.map_or(0.0, |network| network.chance(grounds));
            let score = subjects.doubted(chance, subjects.get(subject), hypernym, grounds);
            (score >= min_score || grounds.found.word_weight > 0.0).then(|| Judged {
                hypernym,
                score,
                nearness: nearness.stated * grounds.found.share + nearness.related * grounds.likeness.related_to_near,
                vote: grounds.votes.related.powi(2),
                part: grounds.found.part,
                reason: Reason::of(grounds, score >= min_score),
            })
        };
        let judged = denoiser.next_round(judge, Vec::into_boxed_slice);
        let vacuous = subjects.hypernyms().iter().map(|word| language.patterns.is_vacuous(word)).collect();
        let objections = BTreeMap::new();
        let mut judge = Self { denoiser, judged, objections, vacuous, language, min_score, min_shown, nearness };
        judge.doubt_strays();
        judge.break_cycles();
        Ok(judge)
    }

    /// A term's head is no stray, whichever sense has it.
    fn doubt_strays(&mut self) {
        let subjects = self.denoiser.subjects;
        let support = |Judged { score, vote, part, .. }| Support { score, vote, part };
        for senses in subjects.all.ids().map(|word| subjects.all.span(word)).filter(|senses| senses.len() > 1) {
            let (head, judged) = (subjects.get(senses.start as u32).head, &mut self.judged[senses]);
            let before = judged.to_vec();
            for it in judged.iter_mut().flatten().filter(|it| Some(it.hypernym) != head) {
                it.score =
                    support(*it).score_beside(before.iter().filter_map(|own| find(own, it.hypernym)).map(support));
            }
        }
    }

    /// No two words are kept as each other's hypernym, and those that are shown form no cycle at all.
    fn break_cycles(&mut self) {
        let (subjects, mut edges) = (self.denoiser.subjects, Vec::new());
        for (subject, judged) in subjects.all.all().iter().zip(&self.judged) {
            let kept = judged.iter().filter(|it| it.score >= self.min_score && !self.vacuous[it.hypernym as usize]);
            edges.extend(kept.filter_map(|&Judged { hypernym: parent, score, .. }| {
                Some(Edge { term: subject.as_hypernym?, parent, score, reason: tree::Reason::Pattern })
            }));
        }
        edges.sort_by(|a, b| b.score.total_cmp(&a.score));
        let (mut met, mut shown) = (Set::default(), Hierarchy::new(subjects.hypernyms().len()));
        for edge @ Edge { term, parent, score, .. } in edges {
            if met.contains(&[term, parent]) {
            } else if met.contains(&[parent, term]) {
                self.objections.insert([term, parent], Reason::Reversed);
            } else if score >= self.min_shown && !shown.add(edge) {
                self.objections.insert([term, parent], Reason::Cycle);
            } else {
                met.insert([term, parent]);
            }
        }
    }

    /// Whether the hypernym names one thing of this kind, and not a body of them.
    fn names_one(&self, hypernym: u32, kind: u32) -> bool {
        let Denoiser { subjects, ref beliefs, .. } = self.denoiser;
        let is_of_kind = hypernym == kind || chance_in(&beliefs.parents[hypernym], kind) >= LIKELY_MEMBER;
        is_of_kind && self.language.patterns.grammar.members_of(&subjects.hypernyms()[hypernym]).is_none()
    }

    /// A verdict for each hypernym of each of the word's senses, and for each other pair that patterns found.
    pub fn verdicts(&self, word: u32) -> Vec<Verdict<'a>> {
        let Denoiser { subjects, ref beliefs, .. } = self.denoiser;
        let (pairs, itself) = (subjects.pairs(word), subjects.all[word][0].as_hypernym);
        let (spelling, hypernyms) = (&subjects.all.names[word], subjects.hypernyms());
        let respelled = Vec::from_iter(respellings(spelling, self.language));
        let is_same = |other: &str| {
            matches!(likeness(spelling, other), Likeness::Spacing | Likeness::Initials)
                || respelled.iter().any(|it| it == other)
        };
        let members = self.language.patterns.grammar.members_of(spelling).and_then(|kind| hypernyms.id(kind));
        let objection = |hypernym: u32| match self.vacuous[hypernym as usize] {
            true => Some(Reason::Vacuous),
            false if is_same(&hypernyms[hypernym]) => Some(Reason::SameWord),
            false if members.is_some_and(|kind| self.names_one(hypernym, kind)) => Some(Reason::Collective),
            false => self.objections.get(&[itself?, hypernym]).copied(),
        };
        let (judged, mut verdicts) = (&self.judged[subjects.all.span(word)], Vec::new());
        for (subject, judged) in subjects.all[word].iter().zip(judged) {
            let kept = judged.iter().filter(|it| it.score >= self.min_score && objection(it.hypernym).is_none());
            let shown = kept.clone().filter(|it| it.score >= self.min_shown);
            verdicts.extend(kept.map(|&Judged { hypernym, score, nearness, reason, .. }| {
                let above = shown.clone().map(|other| chance_in(&beliefs.parents[hypernym], other.hypernym));
                Verdict {
                    hypernym,
                    sense: subjects.sense_name(subject),
                    hypernym_sense: subjects.sense_of_hypernym(subject, hypernym),
                    score,
                    merit: score + nearness + self.nearness.below_another * above.fold(0.0, f32::max),
                    count: Pair::find(pairs, hypernym).map(|pair| pair.count),
                    accepted: true,
                    reason,
                }
            }));
        }
        with_removals(verdicts, pairs, |pair| {
            let best =
                judged.iter().filter_map(|it| find(it, pair.hypernym)).max_by(|a, b| a.score.total_cmp(&b.score));
            let (score, reason) = best.map_or((0.0, Reason::Unconfirmed), |it| (it.score, it.reason));
            let reversed = (pair.reverse > pair.weight).then_some(Reason::Reversed);
            (score, objection(pair.hypernym).or(reversed).unwrap_or(reason))
        })
    }
}

impl Subjects {
    /// The published method: a verdict for each class label of each of the word's senses, and for each other pair.
    pub fn class_verdicts(&self, word: u32) -> Vec<Verdict<'_>> {
        let (pairs, mut verdicts) = (self.pairs(word), Vec::new());
        for subject in &self.all[word] {
            let labels = self.class_labels(subject).iter().filter(|it| Some(it.hypernym) != subject.as_hypernym);
            verdicts.extend(labels.map(|label| Verdict {
                hypernym: label.hypernym,
                sense: self.sense_name(subject),
                hypernym_sense: &self.sources.class_labels.hypernym_senses[label.hypernym_sense],
                score: label.weight,
                merit: label.weight,
                count: Pair::find(pairs, label.hypernym).map(|pair| pair.count),
                accepted: true,
                reason: Reason::Class,
            }));
        }
        with_removals(verdicts, pairs, |_| (0.0, Reason::NoClassLabel))
    }

    /// The sense that it has as a label of the subject or its class, or else its only one.
    fn sense_of_hypernym(&self, subject: &Subject, hypernym: u32) -> &str {
        let find =
            |labels: &[StoredLabel]| labels.iter().find(|it| it.hypernym == hypernym).map(|it| it.hypernym_sense);
        let of_sense = find(self.labels(subject)).map(|id| &self.sources.sense_labels.hypernym_senses[id]);
        let of_class = find(self.class_labels(subject)).map(|id| &self.sources.class_labels.hypernym_senses[id]);
        let only = if let [only] = self.meanings[hypernym] { Some(self.sense_name(self.get(only.id))) } else { None };
        [of_sense, of_class, only].into_iter().flatten().find(|name| !name.is_empty()).unwrap_or("")
    }
}

/// Adds a verdict for each of `pairs` that has none yet. `why` gives its score and reason.
fn with_removals<'a>(
    mut verdicts: Vec<Verdict<'a>>,
    pairs: &[Pair],
    why: impl Fn(&Pair) -> (f32, Reason),
) -> Vec<Verdict<'a>> {
    let kept: Set<u32> = verdicts.iter().map(|verdict| verdict.hypernym).collect();
    verdicts.extend(pairs.iter().filter(|pair| !kept.contains(&pair.hypernym)).map(|pair| {
        let ((score, reason), hypernym, count) = (why(pair), pair.hypernym, Some(pair.count));
        Verdict { hypernym, sense: "", hypernym_sense: "", score, merit: score, count, accepted: false, reason }
    }));
    verdicts
}
