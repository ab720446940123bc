//! The arguments of every command that chooses senses.

use crate::cli::choice::{one_of, some_of};
use crate::{FeatureKind, Inventory, Method, WsdOptions};

/// Each command has its own `--model`, since that of `eval wsi` may also name a language model.
#[derive(clap::Args)]
pub struct OptionArgs {
    /// Answer with WordNet's own senses, chosen so [default: on a build of eds-membed or path2vec, its own way]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = some_of(Method::chooses_synsets))]
    method: Option<Method>,
    /// What is chosen among
    #[arg(long, value_name = "NAME", value_parser = one_of::<Inventory>(), default_value = "senses")]
    inventory: Inventory,
    /// The kinds of features that are pooled [default: dependencies]
    #[arg(long, value_name = "KINDS", value_parser = one_of::<FeatureKind>(), value_delimiter = ',')]
    features: Vec<FeatureKind>,
    /// Add to the context's features their neighbours in the table `feature_thesaurus`
    #[arg(long)]
    expand: bool,
    /// With sense vectors: keep only this many context words, those that tell the senses apart best; 0 for all
    #[arg(long, short = 'p', value_name = "P", default_value_t = WsdOptions::default().filter)]
    filter: usize,
    /// Abstain where nothing in the context matches, instead of taking the largest cluster
    #[arg(long)]
    no_backoff: bool,
}

impl OptionArgs {
    pub fn with_model(&self, model: Option<Method>) -> WsdOptions {
        WsdOptions {
            method: self.method.or(model),
            inventory: if self.method.is_some() { Inventory::Wordnet } else { self.inventory },
            features: self.features.clone(),
            expand: self.expand,
            filter: self.filter,
            back_off: !self.no_backoff,
        }
    }
}
