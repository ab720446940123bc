//! Trains the parser with a dynamic oracle (Goldberg and Nivre 2013), so that it learns to go on after a mistake.

use super::example::Example;
use super::learner::Learner;
use crate::fine_tag::FineTag;
use crate::network::members;
use crate::parser::{Action, CLASSES, HIDDEN, LabelChoices, Parser, State, relation_choices};
use crate::{Relation, TreeWord};

pub const EPOCHS: usize = 30;

/// Takes each sentence with the tags that a tagger gave it.
pub fn train(mut examples: Vec<(&Example, Vec<FineTag>)>, epoch_done: &dyn Fn()) -> Parser {
    let labels = label_choices(&examples);
    let mut state = State::default();
    let learner = Learner::new(CLASSES);
    let network = learner.run(&mut examples, EPOCHS, epoch_done, |learner, (example, tags), epoch| {
        state.start(&example.words, tags);
        while let Some(choices) = state.next_choices() {
            learner.look_at(&state.features());
            // The first epoch's guesses are too poor to learn from their consequences.
            match learn_action(learner, &state, choices, &example.tree, epoch > 0) {
                Action::Shift => state.shift(),
                action => {
                    let (first, choices) = relation_choices(&labels, &state, action);
                    let (head, dependent) = state.arc(action);
                    let word = &example.tree[dependent];
                    let right = u64::from(word.head == head) << word.relation as u8;
                    state.attach(action, Relation::ALL[learner.choose(first, choices, right)]);
                }
            }
        }
    });
    Parser { network, labels }
}

/// Leaves out the relations that a tag has less than once in 300 times, as each choice takes time to score.
fn label_choices(examples: &[(&Example, Vec<FineTag>)]) -> LabelChoices {
    let mut counts = [[[0; Relation::ALL.len()]; FineTag::COUNT]; 2];
    for (example, tags) in examples {
        for (at, (word, tag)) in example.tree.iter().zip(tags).enumerate() {
            if let Some(head) = word.head.filter(|_| word.relation != Relation::Root) {
                counts[usize::from(head < at)][tag.index()][word.relation as usize] += 1;
            }
        }
    }
    let usual = |counts: [u64; _]| {
        let total: u64 = counts.iter().sum();
        let choices = (0..counts.len()).filter(|&relation| counts[relation] * 300 > total);
        choices.map(|relation| 1 << relation).reduce(|a, b| a | b).unwrap_or(1 << Relation::Dep as u8)
    };
    counts.map(|side| side.map(usual))
}

/// Teaches the actions that lose the fewest arcs, and returns the one to take.
fn learn_action(
    learner: &mut Learner<HIDDEN>,
    state: &State,
    choices: u64,
    tree: &[TreeWord],
    explores: bool,
) -> Action {
    if choices == 1 << Action::Right as u8 {
        return Action::Right;
    }
    let costs = costs(state, tree);
    let least = members(choices).map(|action| costs[action]).min();
    let right: u64 = members(choices).filter(|&action| Some(costs[action]) == least).map(|action| 1 << action).sum();
    let guess = learner.choose(0, choices, right);
    Action::ALL[if explores || right >> guess & 1 == 1 { guess } else { right.ilog2() as usize }]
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Pos;
    use crate::lexeme::Lexeme;

    /// Heads for the words of `range`, with no crossing arcs.
    fn grow(heads: &mut [Option<usize>], range: std::ops::Range<usize>, head: Option<usize>, rng: &mut fastrand::Rng) {
        if range.is_empty() {
            return;
        }
        let end = if head.is_some() { rng.usize(range.clone()) + 1 } else { range.end };
        let top = rng.usize(range.start..end);
        heads[top] = head;
        grow(heads, range.start..top, Some(top), rng);
        grow(heads, top + 1..end, Some(top), rng);
        grow(heads, end..range.end, head, rng);
    }

    #[test]
    fn the_costs_of_any_actions_add_up_to_the_wrong_heads() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let len = rng.usize(1..12);
            let mut heads = vec![None; len];
            grow(&mut heads, 0..len, None, &mut rng);
            let tree: Vec<TreeWord> =
                heads.iter().map(|&head| TreeWord::new("w", Pos::X, head, Relation::Dep)).collect();
            let (mut state, mut total) = (State::default(), 0);
            state.start(&vec![Lexeme::NONE; len], &vec![FineTag::default(); len]);
            while let Some(choices) = state.next_choices() {
                let action = rng.choice(members(choices).collect::<Vec<_>>()).unwrap();
                total += if state.next_word() < len { costs(&state, &tree)[action] } else { 0 };
                match Action::ALL[action] {
                    Action::Shift => state.shift(),
                    action => state.attach(action, Relation::Dep),
                }
            }
            assert_eq!(total, state.arcs().zip(&heads).filter(|((guess, _), head)| guess != *head).count());
        }
    }
}
