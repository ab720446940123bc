//! Decides which hypernyms a word keeps, loses and gains.

use sensemill_base::{Result, Scored};
use sensemill_text::Pos;
use serde::{Deserialize, Serialize};

use super::pairs::shares;
use super::{Ballot, Labels, Pair, Pairs, StoredLabel};
use crate::graph::Graph;
use crate::vectors::Fitted;

/// The hypernyms of a word's hypernyms that may be added, and that pass their votes one step further.
const ANCESTORS: usize = 6;

static WEIGHTS: Fitted<Weights> = Fitted::new(include_str!("../../models/weights/hypernyms.toml"));

/// The file says what each is for.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Weights {
    prior_found: f32,
    prior_unfound: f32,
    no_sense: f32,
    head: f32,
    patterns: f32,
    patterns_unit: f32,
    share: f32,
    support: f32,
    label: f32,
    label_unit: f32,
    minor_sense_found: f32,
    minor_sense_unfound: f32,
    one_step: f32,
    two_steps: f32,
    step_unit: f32,
    class: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Denoising {
    /// Weighs all that is known of each pair.
    Evidence,
    /// As published: a sense gets exactly its class's labels.
    Classes,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reason {
    Patterns,
    Neighbors,
    Class,
    Inherited,
    SameWord,
    Vacuous,
    Reversed,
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
            "the two words are the same",
            "the hypernym is vacuous",
            "the opposite pair is stronger",
            "seldom found, and nothing confirms it",
            "too little confirms it",
            "it labels no class of the word",
            "an edit says so",
        ][index as usize]
    }
}

/// One sense of the word that is being judged.
pub struct SenseView<'a> {
    pub is_largest: bool,
    pub labels: &'a [StoredLabel],
    pub class_labels: &'a [StoredLabel],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verdict<'a> {
    pub hypernym: u32,
    /// A place among the word's senses.
    pub sense: Option<usize>,
    pub hypernym_sense: &'a str,
    pub score: f32,
    /// The pair's count, if patterns found it.
    pub count: Option<u64>,
    pub accepted: bool,
    pub reason: Reason,
}

/// All that speaks for one pair. Each figure but the first lies between 0 and 1.
#[derive(Default)]
struct Grounds {
    weight: f32,
    /// Of the weight of all the word's pairs.
    share: f32,
    /// Votes by way of one other hypernym, and of two.
    inherited: [f32; 2],
    support: f32,
    label_weight: f32,
    class_share: f32,
}

impl Grounds {
    /// What each kind of evidence adds to the log-odds of the pair.
    fn terms(&self, weights: &Weights) -> [(Reason, f32); 4] {
        let grows = |value: f32, unit: f32| if value > 0.0 { (1.0 + value / unit).ln() } else { 0.0 };
        let [support, label] = [self.support, self.label_weight].map(|value| grows(value, weights.label_unit));
        let [one_step, two_steps] = self.inherited.map(|votes| grows(votes, weights.step_unit));
        [
            (
                Reason::Patterns,
                weights.patterns * grows(self.weight, weights.patterns_unit) + weights.share * self.share,
            ),
            (Reason::Neighbors, weights.support * support + weights.label * label),
            (Reason::Inherited, weights.one_step * one_step + weights.two_steps * two_steps),
            (Reason::Class, weights.class * self.class_share),
        ]
    }
}

pub struct Denoiser {
    pub pairs: Pairs,
    /// These two number their hypernyms as `pairs` does.
    pub sense_labels: Labels,
    pub class_labels: Labels,
    vacuous: Vec<bool>,
    parents: Graph,
    breadths: Vec<f32>,
}

impl Denoiser {
    pub fn new(
        pairs: Pairs,
        sense_labels: Labels,
        class_labels: Labels,
        is_vacuous: impl Fn(&str) -> bool,
    ) -> Result<Self> {
        let vacuous = pairs.hypernyms.iter().map(is_vacuous).collect();
        Ok(Self { parents: pairs.parents()?, breadths: pairs.breadths(), vacuous, pairs, sense_labels, class_labels })
    }

    pub fn ballots(&self) -> [Ballot; 2] {
        [(); 2].map(|()| Ballot::new(self.pairs.hypernyms.len()))
    }

    /// The published method. Appends a verdict for each class label of each sense, and for each other pair.
    pub fn by_classes<'a>(&'a self, word: &str, senses: &[SenseView], verdicts: &mut Vec<Verdict<'a>>) {
        let (own, itself) = (self.pairs.lists.named(word), self.pairs.hypernyms.id(word));
        let labels = senses.iter().enumerate().flat_map(|(at, sense)| sense.class_labels.iter().map(move |l| (at, l)));
        let labels = labels.filter(|(_, label)| Some(label.hypernym) != itself);
        verdicts.extend(labels.clone().map(|(sense, label)| Verdict {
            hypernym: label.hypernym,
            sense: Some(sense),
            hypernym_sense: &self.class_labels.hypernym_senses[label.hypernym_sense],
            score: label.weight,
            count: Pair::find(own, label.hypernym).map(|pair| pair.count),
            accepted: true,
            reason: Reason::Class,
        }));
        let unlabelled = own.iter().filter(|pair| labels.clone().all(|(_, label)| label.hypernym != pair.hypernym));
        verdicts.extend(unlabelled.map(|pair| removal(pair, 0.0, Reason::NoClassLabel)));
    }

    /// Appends a verdict for each pair that patterns found and for each that is added, once for each sense that it fits.
    pub fn by_evidence<'a>(
        &'a self,
        word: &str,
        senses: &[SenseView],
        min_score: f32,
        ballots: &mut [Ballot; 2],
        verdicts: &mut Vec<Verdict<'a>>,
    ) {
        let (own, itself) = (self.pairs.lists.named(word), self.pairs.hypernyms.id(word));
        let total: f32 = own.iter().map(|pair| pair.weight).sum();
        let head = word.rsplit_once(' ').and_then(|(_, last)| self.pairs.hypernyms.id(last));
        let weights = &*WEIGHTS;
        for hypernym in self.candidates(itself, own, senses, ballots) {
            let pair = Pair::find(own, hypernym);
            let weight = pair.map_or(0.0, |pair| pair.weight);
            let inherited = ballots.each_ref().map(|ballot| ballot.get(hypernym));
            let mut grounds = Grounds { weight, share: weight / (total + 1.0), inherited, ..Grounds::default() };
            let (prior, minor_say) = match pair {
                Some(_) => (weights.prior_found, weights.minor_sense_found),
                None => (weights.prior_unfound, weights.minor_sense_unfound),
            };
            for sense in senses {
                let say = if sense.is_largest { 1.0 } else { minor_say };
                if let Some(label) = listed(sense.labels, hypernym) {
                    grounds.support = grounds.support.max(label.support * say);
                    grounds.label_weight = grounds.label_weight.max(label.weight.min(1.0));
                }
                grounds.class_share =
                    grounds.class_share.max(listed(sense.class_labels, hypernym).map_or(0.0, |l| l.support));
            }
            let terms = grounds.terms(weights);
            let prior = prior
                + weights.no_sense * f32::from(pair.is_some() && senses.is_empty())
                + weights.head * f32::from(pair.is_some() && head == Some(hypernym));
            let score = 1.0 / (1.0 + (-prior - terms.iter().map(|term| term.1).sum::<f32>()).exp());
            let objection = self.objection(itself, hypernym, weight).or_else(|| {
                let confirmed = terms[1..].iter().any(|term| term.1 > 0.0);
                (score < min_score).then_some(if confirmed { Reason::Weak } else { Reason::Unconfirmed })
            });
            if let Some(reason) = objection {
                verdicts.extend(pair.map(|pair| removal(pair, score, reason)));
                continue;
            }
            let reason =
                terms.into_iter().reduce(|a, b| if b.1 > a.1 { b } else { a }).map_or(Reason::Patterns, |t| t.0);
            let count = pair.map(|pair| pair.count);
            let verdict = Verdict { hypernym, sense: None, hypernym_sense: "", score, count, accepted: true, reason };
            self.assign(verdict, senses, verdicts);
        }
    }

    /// Every hypernym worth judging. Leaves the votes of one step and of two in the ballots.
    fn candidates(
        &self,
        word: Option<u32>,
        own: &[Pair],
        senses: &[SenseView],
        [one_step, two_steps]: &mut [Ballot; 2],
    ) -> Vec<u32> {
        one_step.clear();
        two_steps.clear();
        one_step.spread(&shares(own, Pos::X).collect::<Vec<Scored>>(), &self.parents, 1.0);
        let mut ancestors = one_step.best(ANCESTORS);
        // A path back through the word would let each of its pairs confirm itself.
        ancestors.retain(|ancestor| Some(ancestor.id) != word);
        two_steps.spread(&ancestors, &self.parents, 1.0);
        let labels = senses.iter().flat_map(|sense| sense.labels.iter().chain(sense.class_labels));
        let mut candidates: Vec<u32> = labels.map(|label| label.hypernym).collect();
        candidates.extend(own.iter().map(|pair| pair.hypernym).chain(ancestors.iter().map(|ancestor| ancestor.id)));
        candidates.sort_unstable();
        candidates.dedup();
        candidates
    }

    /// What rules a pair out, whatever its score.
    fn objection(&self, word: Option<u32>, hypernym: u32, weight: f32) -> Option<Reason> {
        if self.vacuous[hypernym as usize] {
            return Some(Reason::Vacuous);
        }
        let word = word?;
        let opposite = self.pairs.between(hypernym, word).map_or(0.0, |pair| pair.weight);
        // Where patterns do not tell the direction, the word with more hyponyms is the broader. So no pair goes both ways.
        let is_broader = (self.breadths[hypernym as usize], hypernym) > (self.breadths[word as usize], word);
        match word == hypernym {
            true => Some(Reason::SameWord),
            false => (opposite > weight || opposite == weight && !is_broader).then_some(Reason::Reversed),
        }
    }

    /// Gives an accepted pair to the senses that fit it about as well as the best one does.
    fn assign<'a>(&'a self, verdict: Verdict<'a>, senses: &[SenseView], verdicts: &mut Vec<Verdict<'a>>) {
        let hypernym = verdict.hypernym;
        let fit = |sense: &SenseView| {
            let passed_on = |label: &StoredLabel| {
                let parent = self.parents[label.hypernym].iter().find(|parent| parent.id == hypernym);
                label.weight * parent.map_or(f32::from(label.hypernym == hypernym), |parent| parent.score)
            };
            let class_share = listed(sense.class_labels, hypernym).map_or(0.0, |label| label.support);
            sense.labels.iter().map(passed_on).sum::<f32>() + 0.05 * class_share
        };
        let fits: Vec<f32> = senses.iter().map(fit).collect();
        let best = fits.iter().copied().fold(0.0, f32::max);
        if best == 0.0 {
            return verdicts.push(Verdict { sense: (senses.len() == 1).then_some(0), ..verdict });
        }
        for (at, sense) in senses.iter().enumerate().filter(|&(at, _)| fits[at] >= best / 2.0) {
            let sources = [(&self.sense_labels, sense.labels), (&self.class_labels, sense.class_labels)];
            let named = sources.map(|(table, labels)| {
                listed(labels, hypernym).map_or("", |l| &table.hypernym_senses[l.hypernym_sense])
            });
            let hypernym_sense = named.into_iter().find(|name| !name.is_empty()).unwrap_or("");
            verdicts.push(Verdict { sense: Some(at), hypernym_sense, ..verdict });
        }
    }
}

fn listed(labels: &[StoredLabel], hypernym: u32) -> Option<&StoredLabel> {
    labels.iter().find(|label| label.hypernym == hypernym)
}

fn removal(pair: &Pair, score: f32, reason: Reason) -> Verdict<'static> {
    let (hypernym, count) = (pair.hypernym, Some(pair.count));
    Verdict { hypernym, sense: None, hypernym_sense: "", score, count, accepted: false, reason }
}
