//! What a way of choosing senses must do, and which one a build gets.

use std::sync::Arc;

use sensemill_base::{Error, Result};
use sensemill_text::Shard;

use super::dense::{Dense, context_vectors};
use super::{Choice, Sparse};
use crate::disambiguate::{Measure, Target};
use crate::lexicon::Lookups;
use crate::lexicon::synsets::{self, SynsetModel, Tagger};

pub trait Model: Send + Sync {
    /// A choice for each target, in order, or none to abstain.
    fn choose(&self, shard: &Shard, targets: &[Target]) -> Result<Vec<Option<Choice>>>;

    /// Reads at once what `choose` would look up word by word. The choices stay the same.
    fn expect_long_text(&self) -> Result<()> {
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Method {
    /// Dependencies and nearby words as likelihoods, with each sense's frequency and the word's case
    Mix,
    /// Algorithm 3 as published: the members' mean significance for the context's features
    #[value(alias = "algorithm3")]
    Features,
    /// The cosine of the context's words with the sense's members
    ClusterWords,
    /// The cosine of the context's words with those that the members occur with
    ContextWords,
    /// The overlap of the context with `sense_clues` and the members
    Clues,
    /// The cosine of the context's word vectors with the sense's vector
    Cosine,
    /// The probability that the sense's vector gives to the context's context vectors
    Probability,
}

/// A table of features that `Method::Mix`, `Features` and `ContextWords` can pool.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Features {
    /// The table `word_features`
    #[value(alias = "dependency")]
    Dependencies,
    /// The table `cooccurrences`, which is built on request
    #[value(alias = "cooccurrence")]
    Cooccurrences,
    /// The table `trigrams`, which is built on request
    #[value(alias = "trigram")]
    Trigrams,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Inventory {
    /// Each sense stands for itself
    #[default]
    Senses,
    /// Each sense stands for its semantic class, with that one's words and labels
    Classes,
}

/// The default of SenseGram.
const TELLING_WORDS: usize = 3;

#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    /// Each command has its own `--model`, since that of `eval wsi` may also name a language model.
    #[arg(skip)]
    pub model: Option<Method>,
    /// Answer with WordNet's own senses, chosen so [default: on a build of eds-membed or path2vec, its own way]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    pub method: Option<synsets::Method>,
    /// What is chosen among
    #[arg(long, value_name = "NAME", value_enum, default_value_t)]
    pub inventory: Inventory,
    /// The kinds of features that are pooled [default: dependencies]
    #[arg(long, value_name = "KINDS", value_delimiter = ',')]
    pub features: Vec<Features>,
    /// Add to the context's features their neighbours in the table `feature_thesaurus`
    #[arg(long)]
    pub expand: bool,
    /// With sense vectors: keep only this many context words, those that tell the senses apart best; 0 for all
    #[arg(long, short = 'p', value_name = "P", default_value_t = TELLING_WORDS)]
    pub filter: usize,
    /// Abstain where nothing in the context matches, instead of taking the largest cluster
    #[arg(long, alias = "no-back-off")]
    pub no_backoff: bool,
}

impl Default for Options {
    fn default() -> Self {
        let inventory = Inventory::default();
        Self {
            model: None,
            method: None,
            inventory,
            features: Vec::new(),
            expand: false,
            filter: TELLING_WORDS,
            no_backoff: false,
        }
    }
}

/// The model that was asked for, or else the best one for the tables that there are.
pub(super) fn open(lookups: &Arc<Lookups>, options: &Options) -> Result<Box<dyn Model>> {
    if let Some(method) = options.method.or(synsets::Method::own_of(lookups)) {
        if options.model.is_some() {
            return Err(Error::Usage("this build's senses are WordNet's own: choose among them with --method".into()));
        }
        return Ok(Box::new(SynsetModel::new(Tagger::open(lookups, Some(method))?)));
    }
    let method = match options.model {
        Some(method) => method,
        None if lookups.has("sense_vectors") && context_vectors(lookups)?.is_some() => Method::Probability,
        None if lookups.has("sense_vectors") => Method::Cosine,
        None if lookups.has("word_features") || !options.features.is_empty() => Method::Mix,
        None => Method::Clues,
    };
    Ok(match method {
        Method::Cosine => Box::new(Dense::open(lookups.clone(), Measure::Cosine, options)?),
        Method::Probability => Box::new(Dense::open(lookups.clone(), Measure::Probability, options)?),
        _ => Box::new(Sparse::open(lookups.clone(), method, options)?),
    })
}

/// The targets of all-words disambiguation.
pub fn content_words(shard: &Shard) -> Vec<Target> {
    targets(shard, &shard.types.pos.iter().map(|pos| pos.is_content()).collect::<Vec<_>>())
}

/// The tokens of the types that are wanted.
pub(super) fn targets(shard: &Shard, is_wanted: &[bool]) -> Vec<Target> {
    let mut targets = Vec::new();
    for (sentence, span) in shard.spans.iter().enumerate() {
        let wanted = shard.tokens[span.range()].iter().enumerate().filter(|(_, token)| is_wanted[**token as usize]);
        targets.extend(wanted.map(|(at, _)| Target { sentence, at }));
    }
    targets
}
