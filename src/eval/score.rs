//! Scores a lexicon, or another system's answers, against gold data, as `sensemill eval` does.
//!
//! Where `gold` is a WordNet and may be left out, it is the one that the lexicon was linked to.

use std::num::NonZeroUsize;
use std::path::Path;

use sensemill_base::{AtPath, Error, Result};
use sensemill_text::{Model, Pos};

use super::clusters::{Gold, Protocol, clusters_of_build};
use super::gold::gold_wordnet;
use super::nouns::Sample;
use super::scores::Scores;
use crate::build::{Build, read_texts};
use crate::export::Guard;
use crate::formats::contexts::{self, Dataset, Task};
use crate::formats::graphs::read_clusters;
use crate::formats::resource::is_resource;
use crate::formats::substitutes::{answers, gold as substitutes};
use crate::formats::taxonomies::read_taxonomy;
use crate::formats::terms::read_domain_terms;
use crate::lexicon::Lexicon;
use crate::lexicon::similarity::Measure;
use crate::lexicon::substitution::{SubstituteProgress, Substituter};
use crate::lexicon::wsd::{Method, Tagger, WsdOptions};
use crate::wordnet::Wordnet;
use crate::wordnet::wsd::SynsetRanker;

/// What is scored.
#[derive(Clone, Copy, Debug)]
pub enum System<'a> {
    Lexicon(&'a Lexicon),
    /// A file of another system's.
    Answers(&'a Path),
}

/// Tags, lemmas and dependencies of a trained model, or of the built-in English one, against a CoNLL-U file.
pub fn treebank(model: Option<&Path>, gold: &Path) -> Result<Scores> {
    let read = |path| Model::from_bytes(&std::fs::read(path).at(path)?).map_err(|cause| Error::bad_file(path, cause));
    super::treebank::score(model.map(read).transpose()?.as_ref().unwrap_or_else(|| Model::english()), gold)
}

/// How near nouns are to their best neighbours in a WordNet. `words` lists the nouns, in place of a sample.
pub fn thesaurus(lexicon: &Lexicon, gold: Option<&Path>, words: Option<&Path>) -> Result<Scores> {
    on_nouns(lexicon.build(), gold, words, super::thesaurus::score)
}

/// How many senses nouns have, and how coherent and well labelled those are by a WordNet.
pub fn senses(lexicon: &Lexicon, gold: Option<&Path>, words: Option<&Path>) -> Result<Scores> {
    on_nouns(lexicon.build(), gold, words, super::senses::score)
}

fn on_nouns(
    build: &Build,
    gold: Option<&Path>,
    words: Option<&Path>,
    score: fn(&Build, &Wordnet, &Sample) -> Result<Scores>,
) -> Result<Scores> {
    let wordnet = gold_wordnet(gold, Some(build))?;
    score(build, &wordnet, &words.map_or_else(|| Sample::draw(build, &wordnet), Sample::read)?)
}

/// The hpc-score of the semantic classes and their labels, by a WordNet.
pub fn classes(lexicon: &Lexicon, gold: Option<&Path>) -> Result<Scores> {
    super::classes::score(lexicon.build(), &gold_wordnet(gold, Some(lexicon.build()))?)
}

/// The best terms, against a list of terms or the names of a lexical resource.
pub fn terms(lexicon: &Lexicon, gold: Option<&Path>) -> Result<Scores> {
    let listed = match gold {
        Some(list) if !is_resource(list)? => read_domain_terms(list)?,
        _ => gold_wordnet(gold, Some(lexicon.build()))?.words.iter().map(String::from).collect(),
    };
    super::terms::score(lexicon.build(), &listed)
}

/// The shown synonyms, against a WordNet or an ontology.
pub fn synonyms(lexicon: &Lexicon, gold: Option<&Path>) -> Result<Scores> {
    super::terms::score_synonyms(lexicon.build(), &gold_wordnet(gold, Some(lexicon.build()))?)
}

/// A WordNet's own senses, linked back; with a lexicon, also its types and gaps.
pub fn links(lexicon: Option<&Lexicon>, gold: Option<&Path>) -> Result<Scores> {
    let build = lexicon.map(Lexicon::build);
    super::links::score(build, gold_wordnet(gold, build)?)
}

/// Correlation with people's judgements of pairs. With no measure: a lexicon's best, then each of its sense vectors'.
/// `pos` is for the words that have none in the file.
pub fn similarity(system: System, gold: &Path, measure: Option<Measure>, pos: Option<Pos>) -> Result<Scores> {
    match system {
        System::Lexicon(lexicon) => super::similarity::score(lexicon, gold, measure, pos),
        System::Answers(answers) => super::similarity::score_answers(answers, gold),
    }
}

/// The same for an exact measure on a lexical resource that is in no build.
pub fn similarity_in_resource(resource: &Path, gold: &Path, measure: Measure, pos: Option<Pos>) -> Result<Scores> {
    super::similarity::score_resource(resource, gold, measure, pos)
}

/// Hypernym pairs, against labelled pairs or a WordNet.
pub fn hypernymy(system: System, gold: Option<&Path>) -> Result<Scores> {
    match (system, gold) {
        (System::Lexicon(lexicon), gold) => super::hypernymy::score(lexicon.build(), gold),
        (System::Answers(answers), Some(gold)) => super::hypernymy::score_answers(answers, gold),
        (System::Answers(_), None) => Err(Error::Usage("answers need their gold pairs".into())),
    }
}

/// A taxonomy's edges, against a .taxo file.
pub fn taxonomy(system: System, gold: &Path) -> Result<Scores> {
    let found = match system {
        System::Lexicon(lexicon) => read_texts(&lexicon.build().table("taxonomy")?, ["term", "parent"])?,
        System::Answers(answers) => read_taxonomy(answers)?,
    };
    Ok(super::taxonomy::score(&found, &read_taxonomy(gold)?))
}

/// Clusters, synsets or frames, against a cluster file, gold frames or a WordNet. It leaves out clusters of more than
/// `max_size` members, and with `shared` the items that only one side has.
pub fn clusters(system: System, gold: Option<&Path>, max_size: Option<usize>, shared: bool) -> Result<Scores> {
    let (found, build) = match system {
        System::Lexicon(lexicon) => (clusters_of_build(lexicon.build())?, Some(lexicon.build())),
        System::Answers(answers) => (read_clusters(answers)?, None),
    };
    let Gold { classes, protocol: usual } = Gold::read(gold, build)?;
    let protocol =
        Protocol { max_size: max_size.or(usual.max_size), shared_only: shared || usual.shared_only, ..usual };
    super::clusters::score(&found, &classes, protocol)
}

/// All-words disambiguation with WordNet's senses.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wsd<'a> {
    /// The gold key file, if it does not lie beside the task's XML.
    pub key: Option<&'a Path>,
    /// It answers, and its WordNet gives the first senses.
    pub lexicon: Option<&'a Lexicon>,
    /// How the lexicon chooses a sense.
    pub method: Option<Method>,
    /// Another system's, to score in place of the lexicon's.
    pub answers: Option<&'a Path>,
    /// For the first senses, beside `answers`.
    pub wordnet: Option<&'a Path>,
    /// A key file to write the answers to.
    pub save: Option<&'a Path>,
}

impl Wsd<'_> {
    /// The figure `first_sense` needs the task's text and a WordNet.
    pub fn score(self, gold: &Path) -> Result<Scores> {
        let task = super::wsd::Task::read(gold, self.key)?;
        let (answers, wordnet) = match (self.answers, self.lexicon) {
            (Some(answers), None) if self.wordnet.is_none() => (task.read_answers(answers)?, None),
            (Some(answers), lexicon) => {
                (task.read_answers(answers)?, Some(gold_wordnet(self.wordnet, lexicon.map(Lexicon::build))?.into()))
            }
            (None, Some(lexicon)) if task.has_text() => {
                let Tagger { wordnet, ranker } = Tagger::open(lexicon.tables(), self.method)?;
                (task.answer(&wordnet, &ranker), Some(wordnet))
            }
            (None, _) => return Err(Error::Usage("a build needs the task's text: give --gold NAME.data.xml".into())),
        };
        if self.save.is_some() {
            let lines: String = answers.iter().map(|(id, keys)| format!("{id} {}\n", keys.join(" "))).collect();
            let guard = Guard::sparing(task.sources.iter().map(|it| &**it).chain(self.lexicon.map(Lexicon::folder)));
            guard.write(self.save, |path, out| out.write_all(lines.as_bytes()).at(path))?;
        }
        let first = wordnet.filter(|_| task.has_text()).map(|wordnet| task.answer(&wordnet, &SynsetRanker::FirstSense));
        Ok(task.score(&answers, first.as_ref()))
    }
}

/// What tells the senses of a set's words apart.
#[derive(Clone, Copy)]
pub enum Inducer<'a> {
    /// A lexicon's senses. With `single`, its best one alone even where the set is graded.
    Lexicon { lexicon: &'a Lexicon, options: &'a WsdOptions, single: bool },
    /// The set's own contexts, clustered by their substitutes.
    Substitutes(&'a Substituter, &'a dyn SubstituteProgress),
    /// Another system's answers, and for TWSI the words of its senses.
    Answers { answers: &'a Path, senses: Option<&'a Path> },
}

/// Induced senses in context. Of the set's words it takes the one at the place `first` and each `every`th after it.
/// `save` is a file to write the answers to, as a SemEval key.
pub fn wsi(inducer: Inducer, gold: &Path, first: usize, every: NonZeroUsize, save: Option<&Path>) -> Result<Scores> {
    let mut dataset = Dataset::read(gold)?;
    let read = match inducer {
        Inducer::Lexicon { lexicon, .. } => vec![lexicon.folder().to_owned()],
        Inducer::Substitutes(substituter, _) => substituter.inputs().collect(),
        Inducer::Answers { answers, .. } => vec![answers.to_owned()],
    };
    let guard = Guard::sparing(dataset.sources.iter().cloned().chain(read));
    save.iter().try_for_each(|path| guard.check(path))?;
    dataset.thin(first, every.get());
    let answers = match inducer {
        Inducer::Lexicon { lexicon, options, single } => {
            super::wsi::answer(lexicon, options, &dataset, dataset.task == Task::SemEval2013 && !single)?
        }
        Inducer::Substitutes(substituter, progress) => super::substitution::induce(&dataset, substituter, progress)?,
        Inducer::Answers { answers: file, senses } => {
            let mut answers = contexts::Answers::read(file)?;
            if !dataset.instances.iter().any(|instance| answers.of(instance).is_some()) {
                return Err(Error::bad_file(file, format!("it answers no instance of {}", gold.display())));
            }
            answers.related = senses.map_or(Ok(std::mem::take(&mut answers.related)), contexts::read_related)?;
            answers
        }
    };
    if save.is_some() {
        guard.write(save, |path, out| contexts::write_key(&dataset, &answers, out).at(path))?;
    }
    Ok(super::wsi::score(&dataset, &answers))
}

/// Substitutes against SemEval-2007 or CoInCo, for the first item and each `every`th after it. A file of `answers` is
/// scored in place of the substituter's own, which `save` keeps.
pub fn substitution(
    substituter: &Substituter,
    gold: &Path,
    every: NonZeroUsize,
    [answers, save]: [Option<&Path>; 2],
    progress: &dyn SubstituteProgress,
) -> Result<Scores> {
    let items: Vec<_> = substitutes::read(gold)?.into_iter().step_by(every.get()).collect();
    let guard = Guard::sparing(substitutes::files(gold)?.into_iter().chain(substituter.inputs()));
    save.iter().try_for_each(|path| guard.check(path))?;
    let found = match answers {
        Some(file) => super::substitution::read_answers(file, &items)?,
        None => super::substitution::predict(substituter, &items, progress)?,
    };
    if save.is_some() {
        let lines = items.iter().zip(&found).map(|(item, answer)| (&*item.target, &*item.occurrence.id, &answer[..]));
        guard.write(save, |path, out| answers::write(lines, out).at(path))?;
    }
    Ok(super::substitution::score(&items, &found, substituter.wordnet()?.as_deref()))
}
