//! From a method to the model that carries it out.

use std::sync::Arc;

use sensemill_base::{Error, Result};

use super::dense::Dense;
use super::method::{Inventory, Method, WsdOptions};
use super::model::Model;
use super::sparse::Sparse;
use super::synsets::SynsetModel;
use super::tagger::Tagger;
use super::uses::Uses;
use crate::build::Tables;
use crate::disambiguate::Measure;

/// The default one, with all of it read, for a stage that goes through the corpus and shows no sense to anyone.
pub fn corpus_model(tables: Tables) -> Result<Box<dyn Model>> {
    let options = WsdOptions::default();
    let model = match Method::for_induced_senses(&tables, &options)? {
        Method::Uses => Box::new(Uses::for_corpus(tables)?),
        _ => model(&tables.into(), &options)?,
    };
    model.expect_long_text().map(|()| model)
}

pub fn model(tables: &Arc<Tables>, options: &WsdOptions) -> Result<Box<dyn Model>> {
    let needs_synsets = options.method.is_some_and(|method| !method.chooses_induced_senses());
    if needs_synsets || options.inventory == Inventory::Wordnet || Method::for_synsets(tables).is_some() {
        if options.method.is_some_and(|method| !method.chooses_synsets()) {
            return Err(Error::Usage("these senses are WordNet's own: choose among them with --method".into()));
        }
        return Ok(Box::new(SynsetModel::new(Tagger::open(tables, options.method)?)));
    }
    Ok(match options.method.map_or_else(|| Method::for_induced_senses(tables, options), Ok)? {
        Method::Uses if !options.asks_for_features() => Box::new(Uses::open(tables.clone())?),
        Method::Uses => {
            return Err(Error::Usage(
                "--features, --expand and --inventory classes need another model, such as `mix`".into(),
            ));
        }
        Method::Cosine => Box::new(Dense::open(tables.clone(), Measure::Cosine, options)?),
        Method::Probability => Box::new(Dense::open(tables.clone(), Measure::Probability, options)?),
        method => Box::new(Sparse::open(tables.clone(), method, options)?),
    })
}
