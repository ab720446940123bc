//! A greedy arc-hybrid dependency parser (Kuhlmann, Gómez-Rodríguez and Satta 2011).
//!
//! A word leaves the stack when it gets its head, with all its own dependents attached, so the arc is labelled
//! there and then, and later decisions see the label.

mod features;
mod state;

use serde::{Deserialize, Serialize};

pub use self::state::{Action, State};
use super::Relation;
use super::weights::{Weights, best};

pub const ACTION_LANES: usize = 4;
pub const LABEL_LANES: usize = 48;

#[derive(Serialize, Deserialize)]
pub struct Parser {
    pub actions: Weights<ACTION_LANES>,
    pub labels: Weights<LABEL_LANES>,
}

impl Parser {
    /// Parses the sentence that `state` was started on, in two steps a word.
    #[inline(always)]
    pub fn parse(&self, state: &mut State) {
        while !state.is_done() {
            let action = match state.forced_action() {
                Some(action) => action,
                None => {
                    let scores = self.actions.add(&state.action_features(), [0; _]);
                    state.best_action(|action| scores[action as usize])
                }
            };
            if action == Action::Shift {
                state.shift();
                continue;
            }
            let relation = match state.forced_relation(action) {
                Some(relation) => relation,
                None => LABELS[best(&self.labels.add(&state.label_features(action), [0; _]), LABELS.len())],
            };
            state.attach(action, relation);
        }
    }
}

/// The relations that the labeller chooses from: all but `root`.
pub const LABELS: [Relation; Relation::ALL.len() - 1] = {
    let mut labels = [Relation::Dep; _];
    let mut at = 0;
    while at < labels.len() {
        labels[at] = Relation::ALL[at + (at >= Relation::Root as usize) as usize];
        at += 1;
    }
    labels
};
