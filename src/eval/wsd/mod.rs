//! All-words disambiguation against WordNet's sense keys, scored as the unified framework's scorer does it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use sensemill_base::{Error, Result};

use super::Scores;
use super::statistics::Agreement;
use crate::formats::resource::is_xml;
use crate::formats::sense_tagged::{Document, Keys, TaggedWord, key_file_beside, read_keys, read_task};
use crate::wordnet::wsd::{Mention, Passage, SynsetRanker};
use crate::wordnet::{Wordnet, plain_key};

/// The parts of speech, by the number that follows `%` in a plain sense key.
const PARTS: [(&str, &str); 4] = [("noun", "%1"), ("verb", "%2"), ("adj", "%3"), ("adv", "%4")];

pub struct Task {
    /// None if only the key file was given.
    text: Option<Vec<Document>>,
    gold: Keys,
    /// The files that it was read from.
    pub sources: Vec<PathBuf>,
}

impl Task {
    /// `gold` is the task's XML, its folder, or its key file alone. `keys` replaces the key file beside the XML.
    pub fn read(gold: &Path, keys: Option<&Path>) -> Result<Self> {
        let path = if gold.is_dir() { data_file_in(gold)? } else { gold.to_owned() };
        if !is_xml(&path)? {
            return Ok(Self { text: None, gold: read_keys(&path)?, sources: vec![path] });
        }
        let lacking = || Error::bad_file(&path, "no key file NAME.gold.key.txt lies beside it; name one with --key");
        let key_file = keys.map(Path::to_owned).or_else(|| key_file_beside(&path)).ok_or_else(lacking)?;
        let (mut documents, gold) = (read_task(&path)?, read_keys(&key_file)?);
        if !documents.iter().flat_map(Document::words).any(|word| gold.contains_key(&word.id)) {
            return Err(Error::bad_file(&key_file, format!("it names no instance of {}", path.display())));
        }
        documents.par_iter_mut().for_each(Document::lemmatize);
        Ok(Self { text: Some(documents), gold, sources: vec![path, key_file] })
    }

    pub fn has_text(&self) -> bool {
        self.text.is_some()
    }

    /// An instance whose word the resource lacks gets no answer.
    pub fn answer(&self, wordnet: &Wordnet, ranker: &SynsetRanker) -> Keys {
        let answers = |document: &Document| {
            let passages: Vec<Passage> = document.sentences.iter().map(|words| passage(wordnet, words)).collect();
            let mut answers = Vec::new();
            for (ranked, (passage, words)) in
                ranker.rank(wordnet, &passages).into_iter().zip(passages.iter().zip(&document.sentences))
            {
                for (mention, readings) in passage.mentions.iter().zip(ranked) {
                    let (id, sense) = (&words[mention.span.start].id, mention.term.sense_in(wordnet, readings[0].id));
                    let key = sense.map(|sense| &wordnet.keys[sense]).filter(|key| !key.is_empty() && !id.is_empty());
                    answers.extend(key.map(|key| (id.clone(), vec![key.to_owned()])));
                }
            }
            answers
        };
        self.text.par_iter().flatten().flat_map_iter(answers).collect()
    }

    /// Another system's answers.
    pub fn read_answers(&self, path: &Path) -> Result<Keys> {
        let answers = read_keys(path)?;
        if answers.keys().any(|id| self.gold.contains_key(id)) {
            return Ok(answers);
        }
        let example = |keys: &Keys| keys.keys().next().cloned().unwrap_or_default();
        let (theirs, ours) = (example(&answers), example(&self.gold));
        Err(Error::bad_file(path, format!("it answers no instance of the task: it has `{theirs}`, the task `{ours}`")))
    }

    /// F1 for the whole task, for each part of speech, and for each set of a pooled task.
    pub fn score(&self, answers: &Keys, first_senses: Option<&Keys>) -> Scores {
        let f1 = |ids: &[&str]| {
            let scores = Scores::default().measure("f1", self.tally(ids, answers).0.f());
            first_senses
                .iter()
                .fold(scores, |scores, first| scores.measure("first_sense", self.tally(ids, first).0.f()))
        };
        let all: Vec<&str> = self.gold.keys().map(String::as_str).collect();
        let (agreement, answered) = self.tally(&all, answers);
        let mut scores = f1(&all).measure("precision", agreement.precision).measure("recall", agreement.recall);
        scores = scores.count("instances", all.len()).count("answered", answered);
        for (name, ids) in self.by_part_of_speech().chain(self.by_set()) {
            scores.add_all(name, f1(&ids));
        }
        scores
    }

    fn by_part_of_speech(&self) -> impl Iterator<Item = (&str, Vec<&str>)> {
        let with = |mark| self.gold.iter().filter(move |(_, keys)| plain_key(&keys[0]).contains(mark));
        let parts = PARTS.map(|(name, mark)| (name, with(mark).map(|(id, _)| id.as_str()).collect::<Vec<_>>()));
        parts.into_iter().filter(|(_, ids)| !ids.is_empty())
    }

    /// A pooled task writes `senseval2.d000.s000.t000`.
    fn by_set(&self) -> BTreeMap<&str, Vec<&str>> {
        let mut sets: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for id in self.gold.keys() {
            if let [set, _, _, _] = id.split('.').collect::<Vec<_>>()[..] {
                sets.entry(set).or_default().push(id);
            }
        }
        sets
    }

    /// Any of an instance's gold keys is right, and several answers share its one point. Also counts the answered.
    fn tally(&self, ids: &[&str], answers: &Keys) -> (Agreement, usize) {
        let points = |&id: &&str| {
            let (given, gold) = (answers.get(id)?, &self.gold[id]);
            let right = given.iter().filter(|key| gold.iter().any(|gold| plain_key(gold) == plain_key(key)));
            Some(right.count() as f64 / given.len() as f64)
        };
        let points: Vec<f64> = ids.iter().filter_map(points).collect();
        (Agreement::of(points.iter().sum(), points.len(), ids.len()), points.len())
    }
}

fn passage<'a>(wordnet: &Wordnet, tagged: &'a [TaggedWord]) -> Passage<'a> {
    let words: Vec<_> = tagged.iter().map(TaggedWord::word).collect();
    let mention = |at: usize| Mention::of_word(wordnet, &words, at, !tagged[at].id.is_empty());
    Passage { mentions: (0..words.len()).filter_map(mention).collect(), words }
}

fn data_file_in(folder: &Path) -> Result<PathBuf> {
    let files = folder.read_dir().into_iter().flatten().filter_map(|entry| Some(entry.ok()?.path()));
    match &files.filter(|path| key_file_beside(path).is_some()).collect::<Vec<_>>()[..] {
        [only] => Ok(only.clone()),
        _ => Err(Error::bad_file(folder, "expected one NAME.data.xml here, with NAME.gold.key.txt beside it")),
    }
}
