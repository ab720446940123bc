//! Learns which words a token stands for.

use std::collections::BTreeMap;

use super::retokenize::highest;
use crate::contractions::{Contractions, Part, Place};
use crate::normal::{folded, unstressed};
use crate::{Pos, Tree};

/// The sentences are shared out. A token is given the words that it most often has under its tag.
pub fn learn(trees: &[Tree]) -> Contractions {
    let mut votes = BTreeMap::<(String, Pos), BTreeMap<Vec<Part>, u32>>::new();
    let mut unstressed_hosts = 0;
    for tree in trees {
        let positions: Vec<usize> = (0..tree.len()).collect();
        for words in positions.chunk_by(|_, &next| tree[next].written.is_empty()) {
            let (first, top) = (&tree[words[0]], highest(tree, words));
            let (written, form) = (folded(&first.written), folded(&first.form));
            let is_host = tree.get(words[0] + 1).is_some_and(|next| next.written.starts_with(char::is_alphabetic))
                && !first.space_after
                && written.ends_with(char::is_alphabetic);
            if is_host && unstressed(&written) != written {
                unstressed_hosts += if unstressed(&written) == form { 1 } else { -1 };
            }
            let part = |&at: &usize| {
                let word = &tree[at];
                let place = match word.head {
                    _ if at == top => Place::Top,
                    Some(head) if words.contains(&head) => Place::Below(word.relation),
                    _ => Place::Beside(word.relation),
                };
                let form = folded(&word.form);
                Part { lemma: word.lemma.clone().unwrap_or_else(|| form.clone()), form, pos: word.pos, place }
            };
            let is_plain = words.len() == 1 && (written == form || first.pos.is_content());
            let parts = if is_plain { Vec::new() } else { words.iter().map(part).collect() };
            *votes.entry((written, tree[top].pos)).or_default().entry(parts).or_default() += 1;
        }
    }
    let mut contractions = Contractions { unstresses_hosts: unstressed_hosts > 0, ..Contractions::default() };
    for ((written, pos), mut readings) in votes {
        let plain = readings.remove(&Vec::new()).unwrap_or(0);
        if readings.values().sum::<u32>() > plain
            && let Some((parts, _)) = readings.into_iter().max_by_key(|(_, count)| *count)
        {
            contractions.words.entry(&written).push((pos, parts));
        }
    }
    contractions
}
