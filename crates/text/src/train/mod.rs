//! Makes a model from a treebank. The same input gives the same bytes.

mod example;
mod learner;
mod parser;
mod periods;
mod quotes;
mod retokenize;
mod tagger;

use rayon::prelude::*;

use self::example::Example;
use super::fine_tag::FineTag;
use super::lemmatizer::Lemmatizer;
use super::lexeme::Lexeme;
use super::tokenizer::Tokenizer;
use super::{Language, Model, Tree, WordLists, dictionary};

/// The treebank is cut into this many runs of sentences. Each is seen through the dictionary and the tagger of the
/// others, so that training meets as many new words and wrong tags as real text has.
const FOLDS: usize = 4;

/// One sentence in this many gets a phrase in quotes.
const QUOTE_EVERY: usize = 10;

/// How often `train` reports progress.
pub const TRAINING_STEPS: usize = (FOLDS + 1) * tagger::EPOCHS + parser::EPOCHS;

pub fn train(trees: &[Tree], language: &str, lists: WordLists, step_done: &(dyn Fn() + Sync)) -> Model {
    let periods = periods::learn(trees, Language::of(language));
    let tokenizer = Tokenizer::new(&periods, Language::of(language));
    // A sentence that we tokenize differently is learned both ways, to serve raw text and treebank tokens alike.
    let mut folded: Vec<(usize, Tree)> = Vec::new();
    let mut rng = fastrand::Rng::with_seed(1);
    for (at, tree) in trees.iter().enumerate() {
        let quoted = (at % QUOTE_EVERY == 0).then(|| quotes::quote_a_phrase(tree, &mut rng)).flatten();
        let versions = [retokenize::retokenize(tree, tokenizer), quoted.or_else(|| Some(tree.clone()))];
        folded.extend(versions.into_iter().flatten().map(|tree| (at * FOLDS / trees.len(), tree)));
    }
    let dictionary_without =
        |fold| dictionary::collect(folded.iter().filter(|(of, _)| *of != fold).map(|(_, tree)| tree));
    let mut dictionaries: Vec<_> = (0..=FOLDS).into_par_iter().map(dictionary_without).collect();
    let example = |(fold, tree): (usize, Tree)| {
        let (words, form_features) =
            tree.iter().map(|word| Lexeme::new(&word.form, &dictionaries[fold], &lists)).unzip();
        Example { tags: tree.iter().map(FineTag::of).collect(), tree, fold, words, form_features }
    };
    let examples: Vec<Example> = folded.into_par_iter().map(example).collect();

    let tagger_without =
        |fold| tagger::train(examples.iter().filter(|example| example.fold != fold).collect(), step_done);
    let mut taggers: Vec<_> = (0..=FOLDS).into_par_iter().map(tagger_without).collect();
    let tagged: Vec<(&Example, Vec<FineTag>)> =
        examples.iter().map(|example| (example, tagger::predict(&taggers[example.fold], example))).collect();
    Model {
        language: language.to_owned(),
        parser: parser::train(tagged, step_done),
        // No sentence is in fold number `FOLDS`, so these two have seen them all.
        tagger: taggers.swap_remove(FOLDS),
        dictionary: dictionaries.swap_remove(FOLDS),
        lemmatizer: Lemmatizer::train(trees, &lists, Language::of(language)),
        periods,
        lists,
    }
}
