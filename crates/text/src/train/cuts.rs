//! Learns where a treebank cuts words, by logistic regression with AdaGrad.

use std::collections::{BTreeMap, BTreeSet};

use sensemill_base::Map;

use super::written::text_and_starts;
use crate::cuts::{Cuts, Question, Ruled, Subject, goes_on_with_number};
use crate::dictionary::Dictionary;
use crate::normal::{is_apostrophe, is_hyphen};
use crate::string_map::StringMap;
use crate::tokenizer::{Tokenizer, Tokens};
use crate::{Language, Pos, Tree, TreeWord};

const EPOCHS: usize = 10;
const RATE: f32 = 0.6;
/// A lighter feature is left out of the model.
const MIN_WEIGHT: f32 = 0.02;
/// A solid clitic, or the last letter of its host, that is seen less often is not combined with others.
const MIN_COUNT: u32 = 2;
const MAX_CLITIC_BYTES: usize = 24;

/// Takes each sentence, shared out, with a dictionary that has not seen it. `tokenizer` has only its rules.
pub fn learn(trees: &[(&Tree, &Dictionary)], tokenizer: Tokenizer, language: &Language) -> Cuts {
    let sentences = || trees.iter().map(|&(tree, _)| tree);
    let cuts = Cuts { tails: tails(sentences()), spaces_thousands: spaces_thousands(sentences()), ..Cuts::default() };
    let (mut examples, mut tokens) = (Vec::new(), Tokens::default());
    for &(tree, dictionary) in trees {
        let (text, starts) = text_and_starts(tree);
        let written = tree.iter().zip(starts).filter(|(word, _)| !word.written.is_empty());
        let starts: BTreeSet<usize> = written.map(|(_, start)| start).collect();
        tokenizer.tokenize(&text, &mut tokens);
        cuts.revise_by(Ruled { text: &text, language, dictionary }, &mut tokens, |Question { subject, features }| {
            let is_yes = match subject {
                Subject::Join(at) => !starts.contains(at),
                Subject::Elision(at) => starts.contains(at) && !starts.contains(&text.floor_char_boundary(at - 1)),
                Subject::Clitics(word, cuts) => starts.range(word.start + 1..word.end).eq(*cuts),
            };
            examples.push((features.clone(), is_yes));
            f32::from(is_yes)
        });
    }
    Cuts { weights: fit(examples), ..cuts }
}

fn fit(mut examples: Vec<(Vec<u32>, bool)>) -> BTreeMap<u32, f32> {
    // Each feature's weight, and the sum of its squared gradients.
    let (mut learned, mut rng) = (Map::<u32, (f32, f32)>::default(), fastrand::Rng::with_seed(1));
    for _ in 0..EPOCHS {
        rng.shuffle(&mut examples);
        for (features, is_yes) in &examples {
            let score: f32 = features.iter().filter_map(|feature| learned.get(feature)).map(|it| it.0).sum();
            let error = f32::from(*is_yes) - 1.0 / (1.0 + (-score).exp());
            for &feature in features {
                let (weight, squares) = learned.entry(feature).or_insert((0.0, 1.0));
                *squares += error * error;
                *weight += RATE * error / squares.sqrt();
            }
        }
    }
    let weights = learned.into_iter().map(|(feature, (weight, _))| (feature, weight));
    weights.filter(|(_, weight)| weight.abs() >= MIN_WEIGHT).collect()
}

/// Clitics with a hyphen or an apostrophe count as they were seen. Solid ones combine freely, after any host's last letter.
fn tails<'a>(trees: impl Iterator<Item = &'a Tree>) -> StringMap<Vec<u8>> {
    let is_clitic = |a: &TreeWord, b: &TreeWord| {
        let letters = b.written.trim_start_matches(|c| is_hyphen(c) || is_apostrophe(c));
        let is_light = matches!(b.pos, Pos::Pron | Pos::Aux | Pos::Part | Pos::Adv | Pos::Det | Pos::Cconj | Pos::Adp);
        let is_glued = !a.space_after && a.written.ends_with(char::is_alphabetic);
        is_glued && is_light && letters.starts_with(char::is_alphabetic) && letters.len() <= MAX_CLITIC_BYTES
    };
    let mut tails = BTreeSet::<(String, Vec<String>)>::new();
    let [mut letters, mut inner, mut solid] = [(); 3].map(|()| BTreeMap::<String, u32>::new());
    for words in trees.flat_map(|tree| tree.chunk_by(is_clitic)).filter(|words| words.len() > 1) {
        let clitics: Vec<String> = words[1..].iter().map(|word| word.written.to_lowercase()).collect();
        let mut letter = String::new();
        if clitics[0].starts_with(char::is_alphabetic) {
            letter.extend(words[0].written.to_lowercase().chars().next_back());
            *letters.entry(letter.clone()).or_default() += 1;
            clitics.iter().for_each(|clitic| *solid.entry(clitic.clone()).or_default() += 1);
            clitics.iter().rev().skip(1).for_each(|clitic| *inner.entry(clitic.clone()).or_default() += 1);
        }
        for apostrophe in ["'", "’"] {
            tails.insert((letter.clone(), clitics.iter().map(|it| it.replace(is_apostrophe, apostrophe)).collect()));
        }
    }
    let [letters, inner, solid] = [letters, inner, solid]
        .map(|counts| Vec::from_iter(counts.into_iter().filter(|it| it.1 >= MIN_COUNT).map(|it| it.0)));
    for (letter, last) in letters.iter().flat_map(|letter| solid.iter().map(move |last| (letter, last))) {
        tails.insert((letter.clone(), vec![last.clone()]));
        tails.extend(inner.iter().map(|first| (letter.clone(), vec![first.clone(), last.clone()])));
    }
    let mut ends = StringMap::<Vec<u8>>::default();
    for (letter, clitics) in tails {
        let end = letter + &clitics.concat();
        end.char_indices().for_each(|(at, _)| _ = ends.entry(&end[at..]));
        *ends.entry(&end) = clitics.iter().map(|clitic| clitic.len() as u8).collect();
    }
    ends
}

fn spaces_thousands<'a>(trees: impl Iterator<Item = &'a Tree>) -> bool {
    let mut votes = 0;
    for tree in trees {
        let (text, starts) = text_and_starts(tree);
        let range = |at: usize| starts[at]..starts[at] + tree[at].written.len();
        let is_spaced = |word: &&TreeWord| word.pos == Pos::Num && word.written.contains(char::is_whitespace);
        let are_written = |&at: &usize| !tree[at - 1].written.is_empty() && !tree[at].written.is_empty();
        let is_apart = |&at: &usize| goes_on_with_number(&text, &range(at - 1), &range(at));
        votes += tree.iter().filter(is_spaced).count() as i64;
        votes -= (1..tree.len()).filter(are_written).filter(is_apart).count() as i64;
    }
    votes > 0
}
