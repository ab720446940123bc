//! Puts phrases in quotation marks. Titles and terms stand so in much text, but seldom in a treebank.

use crate::{Pos, Relation, Tree, TreeWord};

/// The sentence with one of its noun phrases, chosen at random, in quotes; unless that phrase is scattered.
pub fn quote_a_phrase(tree: &Tree, rng: &mut fastrand::Rng) -> Option<Tree> {
    let is_phrase = |word: &TreeWord| matches!(word.pos, Pos::Noun | Pos::Propn) && word.relation != Relation::Flat;
    let head = rng.choice((0..tree.len()).filter(|&at| is_phrase(&tree[at])).collect::<Vec<_>>())?;
    let is_inside = |at: usize| {
        let branch = std::iter::successors(Some(at), |&at| tree[at].head).find(|&at| tree[at].head == Some(head));
        let is_close = |at: usize| matches!(tree[at].relation, Relation::Amod | Relation::Compound | Relation::Flat);
        at == head || branch.is_some_and(is_close)
    };
    let inside: Vec<usize> = (0..tree.len()).filter(|&at| is_inside(at)).collect();
    let (start, end) = (inside[0], inside[inside.len() - 1] + 1);
    if end - start != inside.len() {
        return None;
    }
    let mark = &[TreeWord::new("\"", Pos::Punct, Some(head), Relation::Punct)];
    let mut quoted = [&tree[..start], mark, &tree[start..end], mark, &tree[end..]].concat();
    for head in quoted.iter_mut().filter_map(|word| word.head.as_mut()) {
        *head += usize::from(*head >= start) + usize::from(*head >= end);
    }
    Some(quoted)
}
