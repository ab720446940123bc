//! Shares out a treebank's written tokens among their words, as our tokens are to be cut.

use crate::normal::{folded, is_hyphen};
use crate::{Pos, Tree, TreeWord};

/// The sentence with "dárselo" written as "dár", "se" and "lo", and with "ao" written whole by the first of "a" and "o".
pub fn shared_out(tree: &Tree) -> Tree {
    let mut tree = tree.clone();
    let is_one = |a: &TreeWord, b: &TreeWord| {
        let is_solid = a.written.ends_with(char::is_alphabetic) && b.written.starts_with(char::is_alphabetic);
        !a.space_after && (b.written.is_empty() || is_solid)
    };
    for words in tree.chunk_by_mut(is_one).filter(|words| words.len() > 1) {
        let token: String = words.iter().map(|word| &*word.written).collect();
        let pieces = host_and_clitics(&token, words).unwrap_or_else(|| vec![&token]);
        for (at, word) in words.iter_mut().enumerate() {
            word.written = pieces.get(at).copied().unwrap_or_default().to_owned();
        }
    }
    tree
}

/// A clitic takes the hyphen before it. A function word is no host: with another one it makes a contraction.
fn host_and_clitics<'a>(token: &'a str, words: &[TreeWord]) -> Option<Vec<&'a str>> {
    let is_host = words[0].pos.is_content() || words[0].pos == Pos::Aux;
    let (mut host, mut pieces) = (is_host.then_some(token)?, Vec::new());
    for clitic in words[1..].iter().rev() {
        let (before, end) = host.split_at_checked(host.len().checked_sub(clitic.form.len())?)?;
        (folded(end) == folded(&clitic.form)).then_some(())?;
        let before = before.strip_suffix(is_hyphen).unwrap_or(before);
        pieces.insert(0, &host[before.len()..]);
        host = before;
    }
    pieces.insert(0, host);
    (!host.is_empty()).then_some(pieces)
}

/// A sentence's text, and the byte at which each word starts. One that is not written lies in the word before it.
pub fn text_and_starts(tree: &Tree) -> (String, Vec<usize>) {
    let (mut text, mut starts) = (String::new(), Vec::new());
    for word in tree {
        starts.push(text.len().saturating_sub(word.written.is_empty().into()));
        text.extend([&*word.written, if word.space_after { " " } else { "" }]);
    }
    (text, starts)
}
