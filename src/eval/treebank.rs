//! Scores a model against a treebank: on the treebank's own words, and from its raw text.

use std::ops::Range;
use std::path::Path;

use sensemill_base::Result;
use sensemill_text::{Model, Pos, Relation, Tree, TreeWord, annotate};

use super::Scores;
use super::statistics::ratio;
use crate::formats::conllu;

const MEASURES: [&str; 4] = ["upos", "lemmas", "uas", "las"];
/// Text in which a smaller share of the punctuation touches the word before it has been tokenised.
const MIN_ATTACHED_SHARE: f64 = 0.1;

/// Counts as the CoNLL 2018 shared task does, with punctuation and without the subtypes of relations, but ignores the
/// case of lemmas. On gold words a measure is a share of them all, and from raw text it is an F1.
pub fn score(model: &Model, path: &Path) -> Result<Scores> {
    let trees = conllu::read_trees(path)?;
    let mut right = [0; 4];
    for tree in &trees {
        let forms: Vec<&str> = tree.iter().map(|word| &*word.form).collect();
        for (gold, guess) in tree.iter().zip(model.analyze(&forms)) {
            let same_head = gold.head == guess.head;
            let guess = TreeWord { lemma: Some(guess.lemma), ..TreeWord::new("", guess.pos, None, guess.relation) };
            count(&mut right, gold, &guess, same_head);
        }
    }
    let words = trees.iter().map(Vec::len).sum();
    let counts = Scores::default().count("sentences", trees.len()).count("words", words);
    let measures = MEASURES.into_iter().zip(right);
    let mut scores = measures.fold(counts, |scores, (name, right)| scores.measure(name, ratio(right, words)));
    if has_raw_text(&trees) {
        scores.add_all("raw", compare(&trees, &parse_text(model, &trees)));
    }
    Ok(scores)
}

fn count(right: &mut [usize; 4], gold: &TreeWord, guess: &TreeWord, same_head: bool) {
    let universal = |relation: Relation| relation.name().split(':').next();
    let checks = [
        gold.pos == guess.pos,
        gold.lemma.is_none() || gold.plain_lemma() == guess.lemma,
        same_head,
        same_head && universal(gold.relation) == universal(guess.relation),
    ];
    right.iter_mut().zip(checks).for_each(|(count, check)| *count += usize::from(check));
}

fn has_raw_text(trees: &[Tree]) -> bool {
    let before_marks = || trees.iter().flat_map(|tree| tree.windows(2)).filter(|pair| pair[1].pos == Pos::Punct);
    ratio(before_marks().filter(|pair| !pair[0].space_after).count(), before_marks().count()) >= MIN_ATTACHED_SHARE
}

/// All sentences are one paragraph, so nothing but its own marks shows where one ends.
fn parse_text(model: &Model, trees: &[Tree]) -> Vec<Tree> {
    let words = trees.iter().flatten();
    let text: String = words.flat_map(|word| [&*word.written, if word.space_after { " " } else { "" }]).collect();
    let shard = annotate(&[&text], Some(model));
    shard.sentences().map(|sentence| model.spell_out(sentence).into_iter().map(|(_, word)| word).collect()).collect()
}

/// The words and sentences of a text, by the letters that they cover.
struct Placed<'a> {
    words: Vec<PlacedWord<'a>>,
    sentences: Vec<Range<usize>>,
}

struct PlacedWord<'a> {
    word: &'a TreeWord,
    /// Words that are written as one each cover all of it.
    letters: Range<usize>,
    is_shared: bool,
    /// Among all words of the text.
    head: Option<usize>,
}

impl<'a> Placed<'a> {
    fn new(trees: &'a [Tree]) -> Self {
        let (mut words, mut sentences, mut end) = (Vec::new(), Vec::new(), 0);
        for tree in trees {
            let (first, start) = (words.len(), end);
            for token in tree.chunk_by(|_, next| next.written.is_empty()) {
                // Spaces and invisible characters are in no token, or in another one on each side.
                let is_shown =
                    |c: &char| c.is_alphanumeric() || !sensemill_text::normal(&c.to_string()).trim().is_empty();
                let letters = end..end + token[0].written.chars().filter(is_shown).count();
                end = letters.end;
                words.extend(token.iter().map(|word| PlacedWord {
                    word,
                    letters: letters.clone(),
                    is_shared: token.len() > 1,
                    head: word.head.map(|head| first + head),
                }));
            }
            sentences.push(start..end);
        }
        Self { words, sentences }
    }
}

fn compare(gold: &[Tree], guess: &[Tree]) -> Scores {
    let (gold, guess) = (Placed::new(gold), Placed::new(guess));
    let partners = align(&gold.words, &guess.words);
    let mut right = [0; 4];
    for (guess, partner) in guess.words.iter().zip(&partners) {
        let Some(gold) = partner.map(|at| &gold.words[at]) else { continue };
        count(&mut right, gold.word, guess.word, guess.head.map(|head| partners[head]) == gold.head.map(Some));
    }
    let is_gold = |sentence: &&Range<usize>| {
        gold.sentences.binary_search_by_key(&(sentence.start, sentence.end), |it| (it.start, it.end)).is_ok()
    };
    let sentences = guess.sentences.iter().filter(is_gold).count();
    let f1 = |right: usize| ratio(2 * right, gold.words.len() + guess.words.len());
    let cuts = Scores::default()
        .measure("sentences", ratio(2 * sentences, gold.sentences.len() + guess.sentences.len()))
        .measure("words", f1(partners.iter().flatten().count()));
    MEASURES.into_iter().zip(right).fold(cuts, |scores, (name, right)| scores.measure(name, f1(right)))
}

/// The gold word of each guess. Words match by their letters or, where either side shares a token, by their forms.
fn align(gold: &[PlacedWord], guess: &[PlacedWord]) -> Vec<Option<usize>> {
    let (mut partners, mut golds, mut guesses) = (vec![None; guess.len()], 0..0, 0..0);
    while golds.end < gold.len() && guesses.end < guess.len() {
        // The shortest stretch at whose end both sides have a cut.
        (golds, guesses) = (golds.end..golds.end, guesses.end..guesses.end);
        let mut end = gold[golds.start].letters.end;
        loop {
            let before = (golds.end, guesses.end);
            for (words, taken) in [(gold, &mut golds), (guess, &mut guesses)] {
                while let Some(word) = words.get(taken.end).filter(|it| it.letters.start < end || it.letters.end <= end)
                {
                    (end, taken.end) = (end.max(word.letters.end), taken.end + 1);
                }
            }
            if before == (golds.end, guesses.end) {
                break;
            }
        }
        let mut next = golds.start;
        for at in guesses.clone() {
            let matches = |&other: &usize| match (&gold[other], &guess[at]) {
                (a, b) if a.is_shared || b.is_shared => a.word.form.to_lowercase() == b.word.form.to_lowercase(),
                (a, b) => a.letters == b.letters,
            };
            partners[at] = (next..golds.end).find(matches).inspect(|other| next = other + 1);
        }
    }
    partners
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Words between spaces, each under the first. `du=de` is a word with its written token, and `=le` one with none.
    fn trees(text: &str) -> Vec<Tree> {
        let word = |(at, word): (usize, &str)| {
            let (written, form) = word.split_once('=').unwrap_or((word, word));
            TreeWord { written: written.into(), ..TreeWord::new(form, Pos::X, (at > 0).then_some(0), Relation::Dep) }
        };
        text.split(" | ").map(|sentence| sentence.split(' ').enumerate().map(word).collect()).collect()
    }

    #[test]
    fn raw_scores_are_those_of_a_worked_example() {
        let gold = trees("vin du=de =le pays . | l' eau des=de =les puits . | dar se");
        let guess = trees("vin du=de =le pays . | l'eau des puits . | darse=dar =se");
        // Right are 5 words, then "puits" and its period, whose head is not, then 2; of 13 and of 11.
        let scores = compare(&gold, &guess);
        let found = ["sentences", "words", "uas"].map(|name| scores.get(name).unwrap());
        assert_eq!(found, [1.0, 18.0 / 24.0, 14.0 / 24.0]);
        let joined = compare(&trees("a . | b . | c"), &trees("a . b . | c"));
        assert_eq!([joined.get("sentences"), joined.get("words")], [Some(0.4), Some(1.0)]);
    }
}
