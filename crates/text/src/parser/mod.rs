//! A greedy arc-hybrid dependency parser (Kuhlmann, Gómez-Rodríguez and Satta 2011).
//!
//! A word leaves the stack when it gets its head, with all its own dependents attached, so the arc is labelled
//! there and then, and later decisions see the label.

mod features;
mod state;

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

pub use self::state::{Action, State};
use super::Relation;
use super::fine_tag::FineTag;
use super::network::{Network, Sums};

pub const HIDDEN: usize = 64;
/// The actions, then the relations of a left arc, then those of a right arc.
pub const CLASSES: usize = Action::ALL.len() + 2 * Relation::ALL.len();

/// For a left and a right arc, and each tag of its dependent, a bit for each relation that it may have.
pub type LabelChoices = [[u64; FineTag::COUNT]; 2];

#[derive(Serialize, Deserialize)]
pub struct Parser {
    pub network: Network<HIDDEN>,
    pub labels: LabelChoices,
}

impl Parser {
    /// Parses the sentences that the states were started on, in two steps a word.
    /// They take turns, so that one's rows reach the cache while the others step.
    pub fn parse(&self, states: &mut [State]) {
        let mut waiting = VecDeque::with_capacity(states.len());
        for state in states {
            if let Some(choices) = state.next_choices() {
                waiting.push_back((self.network.find(&state.features()), choices, state));
            }
        }
        while let Some((rows, choices, state)) = waiting.pop_front() {
            let mut sums = Sums::ZERO;
            self.network.add(&rows, &mut sums);
            match Action::ALL[self.network.choose(&sums, 0, choices)] {
                Action::Shift => state.shift(),
                action => {
                    let (first, choices) = relation_choices(&self.labels, state, action);
                    state.attach(action, Relation::ALL[self.network.choose(&sums, first, choices)]);
                }
            }
            if let Some(choices) = state.next_choices() {
                waiting.push_back((self.network.find(&state.features()), choices, state));
            }
        }
    }

    pub fn is_sound(&self) -> bool {
        let is_set_of_relations = |choices: &u64| (1..1 << Relation::ALL.len()).contains(choices);
        self.network.class_count() == CLASSES && self.labels.as_flattened().iter().all(is_set_of_relations)
    }
}

/// The class of the first relation of the arc that `action` makes, and a bit for each relation that it may have.
#[inline(always)]
pub fn relation_choices(labels: &LabelChoices, state: &State, action: Action) -> (usize, u64) {
    let side = usize::from(action == Action::Right);
    (Action::ALL.len() + side * Relation::ALL.len(), labels[side][state.top_tag().index()])
}
