//! Substitutes for a word that was clicked.

use std::sync::Arc;

use sensemill_base::Result;

use super::request::{Arguments, Refusal, Reply, json};
use super::site::Snapshot;
use crate::build::Build;
use crate::lexicon::substitution::{Options, Report, Sources, THESAURUS, linked_wordnet};
use crate::substitute::{Query, Ranker, locate};
use crate::wordnet::Wordnet;

pub struct Substituter {
    ranker: Ranker,
    wordnet: Option<Arc<Wordnet>>,
}

impl Substituter {
    /// Unless a model is named, it is the one that the build's senses came from, or else the build's thesaurus.
    pub fn open(build: &Arc<Build>, model: Option<&str>) -> Result<Self> {
        let sources = Sources::new(Some(build.clone()), linked_wordnet(build)?);
        let own =
            build.manifest().stages.get("substitutes").and_then(|stage| stage.recipe.settings.get("model")?.as_str());
        let options = Options { model: model.or(own).unwrap_or(THESAURUS).into(), ..Options::for_ranking(&sources) };
        let ranker = options.open(&sources, &|url| {
            eprintln!("fetching {url}");
            Box::new(|_, _| ())
        })?;
        Ok(Self { ranker, wordnet: sources.wordnet })
    }
}

pub(super) fn answer(snapshot: &Snapshot, given: &Arguments) -> Reply {
    let (start, end) = (given.number("start", 0, u32::MAX as usize)?, given.number("end", 0, u32::MAX as usize)?);
    let position = (!given.text("start").is_empty()).then(|| start..end.max(start));
    let (text, word) = (given.text("text").into(), given.text("word").into());
    let query = Query { id: "1".into(), text, word, position, ..Query::default() };
    let occurrences = locate(vec![query]).map_err(Refusal::bad_request)?;
    let Substituter { ranker, wordnet } = snapshot.substituter()?;
    let ranking = ranker.rank(&occurrences, given.number("limit", 10, 200)?, &|_| Ok(()))?.remove(0);
    json(&Report::new(&occurrences[0], ranking, wordnet.as_deref()))
}
