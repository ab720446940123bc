//! The choice of an estimator and its settings, which the commands and the stage share.

use std::path::Path;
use std::sync::Arc;

use sensemill_base::{Error, Result};
use sensemill_runner::{Build, Settings, settings};

use super::thesaurus::{Neighbors, ThesaurusEstimator};
use super::vectors::VectorEstimator;
use crate::build::resource::{WORDNET_TABLES, read_wordnet};
use crate::fetch::models::{self, Meters};
use crate::formats::substitutes::probabilities;
use crate::lexicon::Lookups;
use crate::substitute::{Estimator, Injection, Kinship, Pattern, Precision, Ranker, View, Weights};
use crate::wordnet::Wordnet;

/// The estimators that come from a build.
pub const THESAURUS: &str = "thesaurus";
pub const VECTORS: &str = "vectors";

settings! {
    pub struct Options {
        /// A masked language model, by its name on huggingface.co or its folder; `thesaurus` or `vectors`, which
        /// come from a build; or a file of another model's probabilities.
        model: String = "FacebookAI/roberta-base".into(),
        /// How the target is made known, as parts joined by `+`: the inputs `masked`, `original`, `duplicate` and
        /// `pattern`, whose logits are averaged, and P(s|T) from `embs`, `wordnet` or a build's `thesaurus`.
        inject: Injection = "original+pattern".parse().expect("the default is sound"),
        /// What `pattern` puts in the target's place.
        pattern: Pattern = "{target} or {mask}".parse().expect("the default is sound"),
        /// Of P(s|T): the lower, the more the similarity to the target counts.
        temperature: f32 = 0.03 => 0.001..,
        /// The power of the frequency prior that is divided out: the higher, the rarer the substitutes.
        beta: f32 = 0.2 => -10.0..=10.0,
        /// Of a language model's products: `int8`, or `float`, which is exact and slower.
        precision: Precision = Precision::Int8,
    }
}

/// What an estimator or a P(s|T) may need besides its settings.
#[derive(Default)]
pub struct Sources {
    pub build: Option<Arc<Build>>,
    /// The build's, or a stage's inputs.
    pub tables: Option<Arc<Lookups>>,
    pub wordnet: Option<Arc<Wordnet>>,
}

impl Sources {
    pub fn new(build: Option<Arc<Build>>, wordnet: Option<Wordnet>) -> Self {
        let tables = build.clone().map(|build| Arc::new(Lookups::of_build(build)));
        Self { build, tables, wordnet: wordnet.map(Arc::new) }
    }
}

/// The WordNet that a build was linked to, if any.
pub fn linked_wordnet(build: &Build) -> Result<Option<Wordnet>> {
    build.manifest().tables.contains_key(WORDNET_TABLES[0]).then(|| read_wordnet(|name| build.table(name))).transpose()
}

impl Options {
    /// For the best substitutes. The default is for telling senses apart, which P(s|T) only blurs.
    pub fn for_ranking(sources: &Sources) -> Self {
        let usual = Self::default();
        Self { inject: Injection { embs: true, wordnet: sources.wordnet.is_some(), ..usual.inject }, ..usual }
    }

    /// The model's exact probabilities for a masked word.
    pub fn plain() -> Self {
        let usual = Self::default();
        let inject = Injection { views: vec![View::Masked], ..usual.inject };
        Self { inject, precision: Precision::Float, beta: 0.0, ..usual }
    }

    pub fn open(&self, sources: &Sources, meters: Meters) -> Result<Ranker> {
        self.check().map_err(Error::Usage)?;
        let needs = |what: &str, how: &str| Error::Usage(format!("`{what}` needs {how}"));
        let tables = |what| sources.tables.clone().ok_or_else(|| needs(what, "a build: give --out DIR"));
        let mut kinships = Vec::<Arc<dyn Kinship>>::new();
        if self.inject.thesaurus {
            kinships.push(Arc::new(Neighbors::open(tables(THESAURUS)?)?));
        }
        if self.inject.wordnet {
            kinships.push(sources.wordnet.clone().ok_or_else(|| needs("wordnet", "a WordNet: give --wordnet PATH"))?);
        }
        let estimator: Box<dyn Estimator> = match self.model.as_str() {
            THESAURUS => {
                let build =
                    sources.build.clone().ok_or_else(|| needs(THESAURUS, "a finished build: give --out DIR"))?;
                Box::new(ThesaurusEstimator::open(build)?)
            }
            VECTORS => Box::new(VectorEstimator::open(&*tables(VECTORS)?, self.inject.embs)?),
            file if Path::new(file).is_file() => Box::new(probabilities::read(Path::new(file), self.inject.embs)?),
            name => models::open(name, self.precision, self.inject.clone(), self.pattern.clone(), meters)?,
        };
        Ok(Ranker::new(estimator, kinships, Weights { temperature: self.temperature, beta: self.beta }))
    }
}
