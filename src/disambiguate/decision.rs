//! From a context and a profile to a sense, with the features that decided it.

use sensemill_base::keep_best;
use sensemill_text::{Sentence, Shard};

use super::context::Cue;
use super::profile::Weights;
use super::{Context, Profile};
use crate::counts::{Feature, Role};

const REASONS: usize = 4;
/// A word this many tokens away counts half as much as it would beside the target.
const HALF_DISTANCE: f32 = 8.0;
/// The senses' frequencies are estimates, and count only so much.
const PRIOR_TRUST: f32 = 0.4;
/// The log odds that a word in lower case is no name, and that one with a capital within a sentence is.
const LOWER_CASE_ODDS: f32 = 3.0;
const CAPITAL_ODDS: f32 = 1.5;

/// What is known of a sense before any context is read.
#[derive(Clone, Copy, Debug, Default)]
pub struct Candidate {
    /// About how often the corpus has it.
    pub uses: f32,
    /// The number of its members.
    pub size: usize,
    pub is_name: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    /// An index of the candidates.
    pub best: usize,
    /// For each candidate. What they lack of 1 is the chance that none fits.
    pub confidences: Vec<f32>,
    /// The strongest first.
    pub reasons: Vec<Reason>,
}

/// A feature of the context that speaks for the chosen sense.
#[derive(Clone, Debug, PartialEq)]
pub struct Reason {
    pub feature: String,
    /// How much more it gave that sense than the runner-up.
    pub weight: f32,
    /// The position in the shard of the word that it comes from.
    pub token: usize,
}

impl Reason {
    /// The few that speak most for a sense, among some cues with their weights and the case of the token `own`.
    /// `spell` gives a cue's feature and token.
    pub fn strongest<C: Ord>(
        leads: impl Iterator<Item = (f32, C)>,
        case: Option<(Case, f32)>,
        own: usize,
        spell: impl Fn(C) -> (String, usize),
    ) -> Vec<Self> {
        let leads = leads.map(|(weight, cue)| (weight, Some(cue))).chain(case.map(|(_, weight)| (weight, None)));
        let mut leads = Vec::from_iter(leads);
        leads.retain(|lead| lead.0 > 0.0);
        keep_best(&mut leads, REASONS, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        let reason = |(weight, cue): (f32, Option<C>)| match cue.map(&spell) {
            Some((feature, token)) => Some(Self { feature, weight, token }),
            None => case.map(|(case, _)| case.reason(own, weight)),
        };
        leads.into_iter().filter_map(reason).collect()
    }

    /// That the word at this position of the shard is near.
    pub fn near(shard: &Shard, token: usize, weight: f32) -> Self {
        Self { feature: Feature::Word(Role::Near, &shard.types.words[shard.tokens[token]]).spelling(), weight, token }
    }
}

impl Verdict {
    /// For a word with one sense.
    pub fn certain() -> Self {
        Self { best: 0, confidences: vec![1.0], reasons: Vec::new() }
    }

    /// For a context that says nothing: the first of the candidates that are greatest by `key`.
    pub fn guess<K: PartialOrd>(candidates: &[Candidate], key: impl Fn(&Candidate) -> K) -> Self {
        let greater = |best, next| if key(&candidates[next]) > key(&candidates[best]) { next } else { best };
        Self {
            best: (0..candidates.len()).fold(0, greater),
            confidences: vec![0.0; candidates.len()],
            reasons: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scoring {
    /// The weights are log-likelihoods, to which the senses' frequencies and the word's case are added.
    Bayes,
    /// Algorithm 3: the greatest sum of weights wins. If there is none, the largest cluster does, or no sense.
    Overlap { back_off: bool },
}

impl Scoring {
    /// Takes two candidates or more, in the order of the profile.
    pub fn decide(self, context: &Context, profile: &Profile, candidates: &[Candidate]) -> Option<Verdict> {
        let (mut scores, matches) = (vec![0.0; candidates.len()], profile.find(context.cues.iter().map(|cue| cue.key)));
        let strength = |cue: &Cue| {
            cue.similarity / if self == Self::Bayes { 1.0 + cue.distance as f32 / HALF_DISTANCE } else { 1.0 }
        };
        for &(index, weights) in &matches {
            let strength = strength(&context.cues[index]);
            scores.iter_mut().enumerate().for_each(|(sense, score)| *score += strength * weights.of(sense));
        }
        let case = Case::of(context.target.sentence(context.shard), context.target.at).filter(|_| self == Self::Bayes);
        match self {
            Self::Bayes => scores.iter_mut().zip(candidates).for_each(|(score, candidate)| {
                *score += PRIOR_TRUST * candidate.uses.max(f32::MIN_POSITIVE).ln()
                    + case.map_or(0.0, |it| it.odds(candidate));
            }),
            Self::Overlap { back_off } if scores.iter().all(|&score| score == 0.0) => {
                return back_off.then(|| Verdict::guess(candidates, |it| (it.size, it.uses)));
            }
            Self::Overlap { .. } => {}
        }

        let [best, second] = leaders(&scores);
        let lead = |(index, weights): (usize, Weights)| {
            (strength(&context.cues[index]) * (weights.of(best) - weights.of(second)), index)
        };
        let of_case = case.map(|case| (case, case.odds(&candidates[best]) - case.odds(&candidates[second])));
        let spell = |index: usize| (context.spell(&context.cues[index]), context.cues[index].token);
        let reasons =
            Reason::strongest(matches.into_iter().map(lead), of_case, context.target.token(context.shard), spell);
        let confidences = if self == Self::Bayes { softmax(scores) } else { shares(scores) };
        Some(Verdict { best, confidences, reasons })
    }
}

#[derive(Clone, Copy)]
pub enum Case {
    Lower,
    Capital,
}

impl Case {
    /// None where it tells nothing: for a sentence's first word, and from a writer who does not start with a capital.
    pub fn of(sentence: Sentence, at: usize) -> Option<Self> {
        let first = (0..at).map(|before| sentence.form(before)).find(|form| form.starts_with(char::is_alphanumeric))?;
        if sentence.form(at).starts_with(char::is_uppercase) {
            Some(Self::Capital)
        } else {
            (!first.starts_with(char::is_lowercase)).then_some(Self::Lower)
        }
    }

    pub fn odds(self, candidate: &Candidate) -> f32 {
        match (self, candidate.is_name) {
            (Self::Lower, false) => LOWER_CASE_ODDS,
            (Self::Capital, true) => CAPITAL_ODDS,
            _ => 0.0,
        }
    }

    fn reason(self, token: usize, weight: f32) -> Reason {
        let feature = match self {
            Self::Lower => "case lower",
            Self::Capital => "case capital",
        };
        Reason { feature: feature.into(), weight, token }
    }
}

/// The places of the greatest of two scores or more, and of the next. A tie goes to the earlier.
pub fn leaders(scores: &[f32]) -> [usize; 2] {
    let greatest_but = |left_out| {
        let others = (0..scores.len()).filter(|&index| Some(index) != left_out);
        others.reduce(|best, next| if scores[next] > scores[best] { next } else { best }).expect("there are two scores")
    };
    let best = greatest_but(None);
    [best, greatest_but(Some(best))]
}

pub(super) fn softmax(mut scores: Vec<f32>) -> Vec<f32> {
    let greatest = scores.iter().copied().fold(f32::MIN, f32::max);
    scores.iter_mut().for_each(|score| *score = (*score - greatest).exp());
    shares(scores)
}

fn shares(mut scores: Vec<f32>) -> Vec<f32> {
    let total: f32 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= total);
    scores
}

#[cfg(test)]
mod tests {
    use sensemill_text::{Model, annotate};

    use super::*;
    use crate::disambiguate::{Draft, Target, feature_key};

    /// Decides between `jaguar` the animal, and the name, whose cluster is larger.
    fn decide(scoring: Scoring, text: &str, at: usize) -> Option<Verdict> {
        let mut draft = Draft::new(2);
        draft.add(feature_key("near prey"), [14400.0, 10000.0]);
        draft.add(feature_key("near car"), [0.0, 65025.0]);
        let candidates = [(10, false), (20, true)].map(|(size, is_name)| Candidate { uses: 1.0, size, is_name });
        let shard = annotate(&[text], Some(Model::english()));
        let target = Target { sentence: 0, at };
        let mut context = Context::new(&shard, &[target]);
        context.read(target);
        scoring.decide(&context, &draft.finish(), &candidates)
    }

    #[test]
    fn overlap_follows_algorithm_3() {
        let [backing_off, strict] = [true, false].map(|back_off| Scoring::Overlap { back_off });
        let reasons = vec![Reason { feature: "near car".into(), weight: 65025.0, token: 7 }];
        let verdict = Verdict { best: 1, confidences: vec![14400.0 / 89425.0, 75025.0 / 89425.0], reasons };
        assert_eq!(decide(strict, "The jaguar dragged its prey under a car.", 1), Some(verdict));
        assert_eq!(decide(strict, "The jaguar slept.", 1), None);
        assert_eq!(
            decide(backing_off, "The jaguar slept.", 1).map(|it| (it.best, it.confidences)),
            Some((1, vec![0.0; 2]))
        );
    }

    #[test]
    fn case_counts_only_within_a_sentence_that_starts_with_a_capital() {
        let of_name = |text, at| decide(Scoring::Bayes, text, at).unwrap().confidences[1];
        assert_eq!(
            [of_name("Jaguar slept.", 0), of_name("\"Jaguar slept.\"", 1), of_name("the jaguar slept.", 1)],
            [0.5; 3]
        );
        assert!(of_name("The jaguar slept.", 1) < 0.1 && of_name("The Jaguar slept.", 1) > 0.8);
    }
}
