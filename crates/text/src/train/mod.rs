//! Makes a model from a treebank. The same input gives the same bytes.
//!
//! Training sees each quarter of the treebank through the dictionary and tagger of the other three, so it meets new
//! words and wrong tags as real text has them. A sentence that our tokenizer cuts otherwise than the treebank is
//! learned both ways, and one sentence in ten gets a noun phrase in quotation marks. The parser learns with a dynamic
//! oracle.

mod contractions;
mod cuts;
mod example;
mod learner;
mod parser;
mod periods;
mod quotes;
mod retokenize;
mod tagger;
mod written;

use rayon::prelude::*;

use self::example::Example;
use super::agreement::Agreement;
use super::contractions::Contractions;
use super::cuts::Cuts;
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

pub fn train(trees: &[Tree], language: &str, mut lists: WordLists, step_done: &(dyn Fn() + Sync)) -> Model {
    let (code, language) = (language, Language::of(language));
    let is_ruled = language.is_cut_by_rule();
    let trees: Vec<Tree> = if is_ruled { trees.to_vec() } else { trees.iter().map(written::shared_out).collect() };
    let fold_of = |sentence: usize| sentence * FOLDS / trees.len();
    let periods = periods::learn(&trees, language);
    let rules = Tokenizer::new(&periods, language);
    let words_without =
        |fold| dictionary::collect((0..trees.len()).filter(|&at| fold_of(at) != fold).map(|at| &trees[at]));
    let words: Vec<_> = (0..=FOLDS).into_par_iter().map(words_without).collect();
    let (mut cuts, mut contractions) = (Cuts::default(), Contractions::default());
    if !is_ruled {
        let unseen: Vec<_> = trees.iter().enumerate().map(|(at, tree)| (tree, &words[fold_of(at)])).collect();
        (cuts, contractions) = (cuts::learn(&unseen, rules, language), contractions::learn(&trees));
        lists.agreement = Agreement::learn(trees.iter().flatten());
    }
    let tokenizer = rules.taught(&cuts, &words[FOLDS]);
    // A sentence that we tokenize differently is learned both ways, to serve raw text and treebank tokens alike.
    let mut folded: Vec<(usize, Tree)> = Vec::new();
    let mut rng = fastrand::Rng::with_seed(1);
    for (at, tree) in trees.iter().enumerate() {
        let quoted = (at % QUOTE_EVERY == 0).then(|| quotes::quote_a_phrase(tree, &mut rng)).flatten();
        let versions = [retokenize::retokenize(tree, tokenizer), quoted.or_else(|| Some(tree.clone()))];
        folded.extend(versions.into_iter().flatten().map(|tree| (fold_of(at), tree)));
    }
    let lemmatizer = match is_ruled {
        true => Lemmatizer::train(trees.iter().flatten(), &lists, language),
        false => Lemmatizer::train(folded.iter().flat_map(|(_, tree)| tree), &lists, language),
    };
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
        language: code.to_owned(),
        parser: parser::train(tagged, step_done),
        // No sentence is in fold number `FOLDS`, so these two have seen them all.
        tagger: taggers.swap_remove(FOLDS),
        dictionary: dictionaries.swap_remove(FOLDS),
        lemmatizer,
        cuts,
        contractions,
        periods,
        lists,
    }
}
