//! Trains the parser with a dynamic oracle (Goldberg and Nivre 2013), so that it learns to go on after a mistake.

use super::Example;
use super::learner::{Learner, best, knob};
use crate::text::TreeWord;
use crate::text::fine_tag::FineTag;
use crate::text::parser::{Action, LABELS, Parser, State};

pub const EPOCHS: usize = 12;

/// Takes each sentence with the tags that a tagger gave it.
pub fn train(mut examples: Vec<(&Example, Vec<FineTag>)>, epoch_done: &dyn Fn()) -> Parser {
    let (mut actions, mut labels) = (Learner::new(knob("PB", 19.0) as u32), Learner::new(knob("LB", 15.0) as u32));
    let (mut rng, mut state) = (fastrand::Rng::with_seed(1), State::default());
    for epoch in 0..knob("PE", EPOCHS as f32) as usize {
        rng.shuffle(&mut examples);
        for (Example { tree, words, .. }, tags) in &examples {
            state.start(words, tags);
            while !state.is_done() {
                let action = state.forced_action().unwrap_or_else(|| {
                    let scores = &actions.scores(&state.action_features())[..state.choices().len()];
                    let costs = costs(&state, tree);
                    let is_right = |action: usize| costs[..scores.len()].iter().all(|&cost| costs[action] <= cost);
                    actions.learn(scores, is_right);
                    let explores = epoch > 0 && rng.u8(..10) > 0;
                    Action::ALL
                        [best((0..scores.len()).filter(|&action| explores || is_right(action)), scores).unwrap_or(0)]
                });
                if action == Action::Shift {
                    state.shift();
                    continue;
                }
                let relation = state.forced_relation(action).unwrap_or_else(|| {
                    let scores = &labels.scores(&state.label_features(action))[..LABELS.len()];
                    let (head, dependent) = state.arc(action);
                    if tree[dependent].head == head {
                        labels.learn(scores, |label| LABELS[label] == tree[dependent].relation);
                    }
                    LABELS[best(0..scores.len(), scores).unwrap_or(0)]
                });
                state.attach(action, relation);
            }
        }
        epoch_done();
    }
    Parser { actions: actions.finish(), labels: labels.finish() }
}

/// How many arcs of `tree` each action puts out of reach. With crossing arcs, all three may lose some.
fn costs(state: &State, tree: &[TreeWord]) -> [usize; 3] {
    let next = state.next_word();
    let mut stack = state.stacked();
    let (top, second) = (stack.next().expect("with an empty stack the action is forced"), stack.next());
    let unread_dependents = tree[next..].iter().filter(|word| word.head == Some(top)).count();
    let head = tree[top].head;
    // The root is attached last, as if its head came after the sentence.
    let is_head_ahead = |from: usize| head.map_or(second.is_none(), |head| head >= from);
    let shift = state.stacked().filter(|&word| tree[word].head == Some(next)).count()
        + usize::from(tree[next].head.is_none_or(|head| state.stacked().skip(1).any(|word| word == head)));
    let left = unread_dependents + usize::from(is_head_ahead(next + 1) || head.is_some() && head == second);
    let right = unread_dependents + usize::from(is_head_ahead(next));
    [shift, left, right]
}
