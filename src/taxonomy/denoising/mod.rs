//! Gives each possible hypernym of each sense its chance. That takes rounds: each weighs what patterns found against
//! what the round before believed of similar senses, and of the hypernyms themselves.
//!
//! A sibling shows by having the subject's hypernyms, and a role by hyponyms that are unlike each other and by a
//! preposition after it. A true hypernym can mostly stand where its hyponyms do.

mod beliefs;
mod candidates;
mod doubts;
mod grounds;
mod strays;
mod subjects;
mod usage;
mod verdicts;

use rayon::prelude::*;
use sensemill_base::{Result, Scored};
use serde::{Deserialize, Serialize};

use self::beliefs::Beliefs;
use self::candidates::Quotas;
use self::grounds::Gatherer;
pub use self::grounds::Grounds;
pub use self::subjects::{Finding, Sources, Subjects};
pub use self::verdicts::{Judge, Reason, Verdict};
use crate::graph::Graph;
use crate::vectors::{Fitted, Network};

pub static HYPERNYM_WEIGHTS: Fitted<HypernymWeights> =
    Fitted::new(include_str!("../../../models/weights/hypernyms.toml"));

/// Each piece of work gets ballots of its own, which are as long as the vocabulary.
const SUBJECTS_PER_PIECE: usize = 8192;

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HypernymWeights {
    candidates: Quotas,
    nearness: Nearness,
    #[serde(default)]
    pub rounds: Vec<Network<Grounds>>,
}

/// What a hypernym gains in the order of showing. The file of weights says what each is for.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Nearness {
    stated: f32,
    related: f32,
    below_another: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Denoising {
    /// Weighs all that is known of each pair.
    Evidence,
    /// As published: a sense gets exactly its class's labels.
    Classes,
}

/// The subjects, with what is believed of them after some rounds.
pub struct Denoiser<'a> {
    subjects: &'a Subjects,
    candidates: Graph,
    beliefs: Beliefs,
}

impl<'a> Denoiser<'a> {
    pub fn after(subjects: &'a Subjects, weights: &HypernymWeights, rounds: usize) -> Result<Self> {
        let beliefs = Beliefs::of_findings(subjects)?;
        let mut denoiser =
            Self { subjects, candidates: candidates::list(subjects, &beliefs, &weights.candidates)?, beliefs };
        for network in weights.rounds.iter().take(rounds) {
            let chance = |_, hypernym, grounds: &Grounds| Some(Scored::new(hypernym, network.chance(grounds)));
            denoiser.beliefs = Beliefs::new(subjects, denoiser.next_round(chance, Beliefs::strongest))?;
        }
        Ok(denoiser)
    }

    /// For each subject, `digest` of what `judge` makes of it and each hypernym that it may have.
    pub fn next_round<T, U: Send>(
        &self,
        judge: impl Fn(u32, u32, &Grounds) -> Option<T> + Sync,
        digest: impl Fn(Vec<T>) -> U + Sync,
    ) -> Vec<U> {
        let of_subject = |gatherer: &mut Gatherer, subject: u32| {
            let mut judged = Vec::new();
            gatherer.gather(subject, &self.candidates[subject], |hypernym, grounds| {
                judged.extend(judge(subject, hypernym, grounds))
            });
            digest(judged)
        };
        let subjects = (0..self.subjects.len() as u32).into_par_iter().with_min_len(SUBJECTS_PER_PIECE);
        subjects.map_init(|| Gatherer::new(self.subjects, &self.beliefs), of_subject).collect()
    }
}
