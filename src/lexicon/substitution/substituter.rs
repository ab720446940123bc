//! Ranks the words that could stand in a word's place.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sensemill_base::Result;

use super::report::Substitutes;
use super::sources::Sources;
use crate::build::substitutes::Estimation;
use crate::build::{Lazy, Tables};
use crate::formats::resource;
use crate::substitute::{Injection, Occurrence, Pattern, Precision, Query, Ranker, Ranking, View, locate};
use crate::wordnet::Wordnet;

/// Where Debian's `wordnet-base` puts it.
const SYSTEM_WORDNET: &str = "/usr/share/wordnet";

/// The options of `sensemill substitute`. Each that is none takes its default.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SubstituteOptions {
    /// A masked language model, by its name or folder; `thesaurus` or `vectors`; or a file of probabilities. A lexicon
    /// takes the one that its senses came from, or else its thesaurus.
    pub model: Option<String>,
    /// How the target is made known.
    pub inject: Option<Injection>,
    /// What the input `pattern` puts in the target's place.
    pub pattern: Option<Pattern>,
    /// The lower, the more the similarity to the target counts.
    pub temperature: Option<f32>,
    /// The higher, the rarer the substitutes.
    pub beta: Option<f32>,
    /// Of a language model's products.
    pub precision: Option<Precision>,
    /// For the relations to the target, in place of the build's own, or else the system's.
    pub wordnet: Option<PathBuf>,
    /// Give the model's own tokens, none lemmatised or dropped; by default masked and in floats.
    pub raw: bool,
}

impl SubstituteOptions {
    /// The language model that serves without a build.
    pub fn usual_model() -> String {
        Estimation::default().model
    }

    /// The defaults for telling senses apart by their substitutes, where P(s|T) only blurs.
    pub fn for_induction(self) -> Self {
        Self { inject: self.inject.or_else(|| Some(Estimation::default().inject)), ..self }
    }

    /// What an option means at length, by its name.
    pub fn meaning(option: &str) -> Option<&'static str> {
        Estimation::meaning(option)
    }

    fn settings(&self, has_wordnet: bool) -> Estimation {
        let (given, mut usual) = (self.clone(), Estimation::default());
        // The stage's defaults are for telling senses apart, which P(s|T) only blurs.
        match self.raw {
            true => (usual.inject.views, usual.precision, usual.beta) = (vec![View::Masked], Precision::Float, 0.0),
            false => (usual.inject.embs, usual.inject.wordnet) = (true, has_wordnet),
        }
        Estimation {
            model: given.model.unwrap_or(usual.model),
            inject: given.inject.unwrap_or(usual.inject),
            pattern: given.pattern.unwrap_or(usual.pattern),
            temperature: given.temperature.unwrap_or(usual.temperature),
            beta: given.beta.unwrap_or(usual.beta),
            precision: given.precision.unwrap_or(usual.precision),
        }
    }
}

/// Is told of the work that takes long. `()` is told nothing.
pub trait SubstituteProgress {
    /// A model's file is fetched. What this returns is given the bytes so far, and those in all if they are known.
    fn download(&self, _url: &str) -> Box<dyn Fn(u64, Option<u64>)> {
        Box::new(|_, _| ())
    }

    /// So many targets are to be ranked. What this returns is given the number of each further batch.
    fn rank(&self, _targets: usize) -> Box<dyn Fn(u64) + Sync> {
        Box::new(|_| ())
    }
}

impl SubstituteProgress for () {}

/// An estimator of substitutes with its settings. It is loaded by the first question. Many threads can share one.
pub struct Substituter {
    sources: Sources,
    settings: Estimation,
    options: SubstituteOptions,
    wordnet: Lazy<Option<Arc<Wordnet>>>,
    ranker: Lazy<Ranker>,
}

impl Substituter {
    /// For English, with no build. `Lexicon::substituter` gives one that has a build's tables and language.
    pub fn new(options: &SubstituteOptions) -> Result<Self> {
        Self::with(None, options.clone())
    }

    pub(crate) fn with(tables: Option<Arc<Tables>>, mut options: SubstituteOptions) -> Result<Self> {
        let has_own = tables.as_ref().is_some_and(|it| it.has_wordnet());
        let of_system = || (!has_own && Path::new(SYSTEM_WORDNET).is_dir()).then(|| SYSTEM_WORDNET.into());
        options.wordnet = options.wordnet.or_else(of_system);
        let settings = options.settings(options.wordnet.is_some() || has_own);
        settings.validate()?;
        Ok(Self {
            sources: Sources::new(tables)?,
            settings,
            options,
            wordnet: Lazy::default(),
            ranker: Lazy::default(),
        })
    }

    /// The model that is used.
    pub fn model(&self) -> &str {
        &self.settings.model
    }

    /// How the target is made known. The default depends on whether there is a WordNet.
    pub fn injection(&self) -> &Injection {
        &self.settings.inject
    }

    /// For each query, the `limit` best of the vocabulary, or else all of its candidates.
    pub fn substitutes(
        &self,
        queries: Vec<Query>,
        limit: usize,
        progress: &dyn SubstituteProgress,
    ) -> Result<Vec<Substitutes>> {
        let (occurrences, wordnet) = rayon::join(|| locate(queries, &*self.sources.parser), || self.wordnet());
        let (occurrences, wordnet) = (occurrences?, wordnet?.filter(|_| !self.options.raw));
        let rankings = occurrences.iter().zip(self.rank(&occurrences, limit, progress)?);
        Ok(rankings.map(|(occurrence, ranking)| Substitutes::new(occurrence, ranking, wordnet.as_deref())).collect())
    }

    pub(crate) fn rank(
        &self,
        occurrences: &[Occurrence],
        limit: usize,
        progress: &dyn SubstituteProgress,
    ) -> Result<Vec<Ranking>> {
        let (ranker, count) = (self.ranker(progress)?, progress.rank(occurrences.len()));
        let rank = if self.options.raw { Ranker::rank_entries } else { Ranker::rank };
        rank(ranker, occurrences, limit, &|done| {
            count(done);
            Ok(())
        })
    }

    /// Loads the model now, and so finds what it lacks.
    pub fn load(&self, progress: &dyn SubstituteProgress) -> Result<()> {
        self.ranker(progress).map(drop)
    }

    fn ranker(&self, progress: &dyn SubstituteProgress) -> Result<&Ranker> {
        self.ranker.get_or_make(|| self.sources.ranker(&self.settings, self.wordnet()?, &|url| progress.download(url)))
    }

    pub(crate) fn wordnet(&self) -> Result<Option<Arc<Wordnet>>> {
        let read = || match &self.options.wordnet {
            Some(path) => Ok(Some(resource::read_path(path, None)?.wordnet.into())),
            None => self.sources.tables.as_ref().filter(|it| it.has_wordnet()).map(|it| it.wordnet()).transpose(),
        };
        self.wordnet.get_or_make(read).cloned()
    }

    /// The files and folders that it reads. A build is guarded anyway.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = PathBuf> {
        self.options.wordnet.clone().into_iter().chain(Some(PathBuf::from(self.model())).filter(|it| it.exists()))
    }
}
