//! From settings to a ranker, for the commands and the stage alike.

use std::path::Path;
use std::sync::Arc;

use sensemill_base::{Error, Result};

use super::thesaurus::{Neighbors, ThesaurusEstimator};
use super::vectors::VectorEstimator;
use crate::build::Tables;
use crate::build::shards::Parser;
use crate::build::substitutes::Estimation;
use crate::fetch::models::{self, Meters};
use crate::formats::substitutes::probabilities;
use crate::substitute::{Estimator, Kinship, Ranker, Weights};
use crate::wordnet::Wordnet;

/// The estimators that come from a build.
pub const THESAURUS: &str = "thesaurus";
pub const VECTORS: &str = "vectors";

/// What an estimator or a P(s|T) may need besides its settings.
pub struct Sources {
    /// A build's, or a stage's inputs.
    pub(super) tables: Option<Arc<Tables>>,
    pub(super) parser: Arc<Parser>,
}

impl Sources {
    /// Text is parsed as the corpus was. English is tagged even where its corpus was not, and so is text of no corpus.
    pub fn new(tables: Option<Arc<Tables>>) -> Result<Self> {
        let own = tables.as_ref().map(|tables| tables.parser()).transpose()?.flatten();
        let own = own.filter(|parser| parser.has_model() || parser.language() != "en");
        Ok(Self { parser: own.unwrap_or_else(|| Arc::new(Parser::new("en", None, false))), tables })
    }

    pub fn ranker(&self, settings: &Estimation, wordnet: Option<Arc<Wordnet>>, meters: Meters) -> Result<Ranker> {
        let Estimation { model, inject, pattern, temperature, beta, precision } = settings;
        let needs = |what: &str, how: &str| Error::Usage(format!("`{what}` needs {how}"));
        let tables = |what| self.tables.clone().ok_or_else(|| needs(what, "a finished build: give --out DIR"));
        let mut kinships = Vec::<Arc<dyn Kinship>>::new();
        if inject.thesaurus {
            kinships.push(Arc::new(Neighbors::open(tables(THESAURUS)?)?));
        }
        let needed = || wordnet.ok_or_else(|| needs("wordnet", "a WordNet: give --wordnet PATH"));
        let wordnet = inject.wordnet.then(needed).transpose()?;
        if let Some(wordnet) = wordnet.as_ref().filter(|_| model != THESAURUS) {
            kinships.push(wordnet.clone());
        }
        let estimator: Box<dyn Estimator> = match model.as_str() {
            THESAURUS => Box::new(ThesaurusEstimator::open(tables(THESAURUS)?, wordnet)?),
            VECTORS => Box::new(VectorEstimator::open(&*tables(VECTORS)?, self.parser.clone(), inject.embs)?),
            file if Path::new(file).is_file() => Box::new(probabilities::read(Path::new(file), inject.embs)?),
            name => models::open(name, *precision, inject.clone(), pattern.clone(), meters)?,
        };
        Ok(Ranker::new(estimator, kinships, self.parser.clone(), Weights { temperature: *temperature, beta: *beta }))
    }
}
