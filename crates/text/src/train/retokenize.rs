//! Makes a treebank's sentence look as it would after our tokenizer, which keeps "well-known" and "zum" whole.

use super::written::text_and_starts;
use crate::tokenizer::{Tokenizer, Tokens};
use crate::{Pos, Relation, Tree, TreeWord};

/// Merges the words that start within one token, and spells each as it is written. `None` if that changes nothing.
pub fn retokenize(tree: &Tree, tokenizer: Tokenizer) -> Option<Tree> {
    let ((text, starts), mut tokens) = (text_and_starts(tree), Tokens::default());
    tokenizer.tokenize(&text, &mut tokens);
    let token_of = |word: usize| tokens.ranges.partition_point(|token| token.end <= starts[word]);
    let words: Vec<usize> = (0..tree.len()).collect();
    let groups: Vec<&[usize]> = words.chunk_by(|&a, &b| token_of(a) == token_of(b)).collect();
    if groups.len() == tree.len() && tree.iter().all(|word| word.written == word.form) {
        return None;
    }
    let merge = |group: &&[usize]| {
        // The highest word's head is outside the group, and taking it can make no cycle.
        let top = &tree[highest(tree, group)];
        let form: String = group.iter().map(|&word| &*tree[word].written).collect();
        let mut merged = TreeWord {
            written: form.clone(),
            // A contraction has the lemma of its highest word. A compound has none.
            lemma: top.lemma.clone().filter(|_| group[1..].iter().all(|&word| tree[word].written.is_empty())),
            form,
            head: top.head.map(|head| groups.partition_point(|group| group[0] <= head) - 1),
            space_after: tree[group[group.len() - 1]].space_after,
            ..top.clone()
        };
        // "based" is a verb, but "water-based" is an adjective.
        if group.len() > 1 && merged.pos == Pos::Verb && merged.relation == Relation::Amod {
            (merged.pos, merged.features) = (Pos::Adj, String::new());
        }
        merged
    };
    Some(groups.iter().map(merge).collect())
}

/// The first of these words that is nearest to the root.
pub fn highest(tree: &Tree, words: &[usize]) -> usize {
    let depth = |word: &usize| std::iter::successors(tree[*word].head, |&head| tree[head].head).count();
    words.iter().copied().min_by_key(depth).expect("there is a word")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hyphenated_words_and_contractions_become_one_word() {
        let mut tree = vec![
            TreeWord::new("zu", Pos::Adp, Some(5), Relation::Case),
            TreeWord::new("dem", Pos::Det, Some(5), Relation::Det),
            TreeWord::new("oil", Pos::Noun, Some(4), Relation::Compound),
            TreeWord::new("-", Pos::Punct, Some(2), Relation::Punct),
            TreeWord::new("based", Pos::Verb, Some(5), Relation::Amod),
            TreeWord::new("paint", Pos::Noun, None, Relation::Root),
        ];
        (tree[0].written, tree[1].written) = ("zum".into(), String::new());
        [0, 2, 3].into_iter().for_each(|at| tree[at].space_after = false);
        let expected = vec![
            TreeWord::new("zum", Pos::Adp, Some(2), Relation::Case),
            TreeWord::new("oil-based", Pos::Adj, Some(2), Relation::Amod),
            TreeWord::new("paint", Pos::Noun, None, Relation::Root),
        ];
        assert_eq!(retokenize(&expected, Tokenizer::untrained(crate::Language::any())), None);
        assert_eq!(retokenize(&tree, Tokenizer::untrained(crate::Language::any())), Some(expected));
    }
}
