//! Words by what they share: a semantic class, or a hypernym.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use sensemill_base::{Result, keep_best};
use serde::Serialize;

use crate::build::Tables;
use crate::build::claims::{shown_rows, with_shown};
use crate::build::classes::ClassEntry;
use crate::senses::SenseName;

/// The words that each class of a list is shown by.
const LISTED_WORDS: usize = 12;

/// A stretch of a longer list.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Page<T> {
    pub total: usize,
    pub items: Vec<T>,
}

impl<T: Clone> Page<T> {
    /// Up to `limit` of a list's items, after the first `offset`.
    pub fn of<'a>(all: impl Iterator<Item = &'a T> + Clone, offset: usize, limit: usize) -> Self
    where
        T: 'a,
    {
        Self { total: all.clone().count(), items: all.skip(offset).take(limit).cloned().collect() }
    }
}

/// A hypernym, with the number of its hyponyms.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct BroadWord {
    pub word: String,
    pub hyponyms: usize,
}

/// A narrower word, in one of its senses.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Hyponym {
    pub word: String,
    pub sense: String,
    pub score: f32,
}

/// Some of the words below one.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Hyponyms {
    /// The lemma that was found.
    pub word: String,
    #[serde(flatten)]
    pub page: Page<Hyponym>,
}

/// With its `limit` most frequent words; none if there is no such class.
pub fn class(tables: &Tables, class: i32, limit: usize) -> Result<Option<ClassEntry>> {
    let classes = tables.classes()?;
    let counted = classes.senses(class).map(|sense| Ok((sense.word, tables.count(sense.word, sense.pos)?)));
    let mut words = counted.collect::<Result<Vec<_>>>()?;
    words.dedup_by_key(|word| word.0);
    keep_best(&mut words, limit, |a, b| (b.1, a.0).cmp(&(a.1, b.0)));
    let entry = classes.entry(class, words.into_iter().map(|(word, _)| word.to_owned()).collect());
    Ok((entry.size > 0).then_some(entry))
}

/// The classes that have a label with `filter` in it, the largest first.
pub fn classes(tables: &Tables, filter: &str, offset: usize, limit: usize) -> Result<Page<ClassEntry>> {
    let (classes, filter) = (tables.classes()?, tables.language()?.fold(filter.trim()));
    let is_wanted = |&class: &i32| filter.is_empty() || classes.labels(class).iter().any(|it| it.contains(&filter));
    let wanted: Vec<i32> = classes.all().filter(is_wanted).collect();
    let shown = wanted.iter().skip(offset).take(limit);
    let items = shown.filter_map(|&number| class(tables, number, LISTED_WORDS).transpose()).collect::<Result<_>>()?;
    Ok(Page { total: wanted.len(), items })
}

/// Each hypernym that a sense is shown with, and the words under it.
pub struct Hyponymy(BTreeMap<String, Vec<Hyponym>>);

impl Hyponymy {
    /// The table is sorted by hyponym, so all of it is gone through.
    pub fn read(tables: &Tables) -> Result<Self> {
        // As in `build::senses`, a build that has not judged its hypernyms gives its labels.
        let (table, score) =
            if tables.has("hypernyms") { ("hypernyms", "score") } else { ("sense_hypernyms", "weight") };
        let Some(table) = tables.optional_table(table)? else { return Ok(Self(BTreeMap::new())) };
        let own: &[&str] = if table.has_column("hyponym") { &["hyponym"] } else { &[] };
        let mut below = BTreeMap::<String, Vec<Hyponym>>::new();
        for batch in table.batches(&with_shown(&table, &[&["sense", "hypernym", score], own].concat())) {
            let batch = batch?;
            let (words, senses, hypernyms) =
                (own.first().map(|it| batch.text(it)), batch.text("sense"), batch.text("hypernym"));
            for row in shown_rows(&table, &batch) {
                let (sense, score) = (senses.get(row), batch.float32(score)[row]);
                let word = words.map_or_else(|| SenseName::parse(sense).map_or(sense, |it| it.word), |it| it.get(row));
                below.entry(hypernyms.get(row).into()).or_default().push(Hyponym {
                    word: word.into(),
                    sense: sense.into(),
                    score,
                });
            }
        }
        for words in below.values_mut() {
            words.sort_by(|a, b| a.word.cmp(&b.word).then(b.score.total_cmp(&a.score)));
            words.dedup_by(|later, kept| later.word == kept.word);
            words.sort_by(|a, b| b.score.total_cmp(&a.score));
        }
        Ok(Self(below))
    }

    /// The best first, each in its likeliest sense.
    pub fn below(&self, hypernym: &str) -> &[Hyponym] {
        self.0.get(hypernym).map_or(&[], Vec::as_slice)
    }

    /// Each hypernym with each word below it.
    pub fn pairs(&self) -> impl Iterator<Item = [&String; 2]> {
        self.0.iter().flat_map(|(broad, below)| below.iter().map(move |narrow| [broad, &narrow.word]))
    }

    pub fn broadest(&self, limit: usize) -> Page<BroadWord> {
        let mut counts = Vec::from_iter(self.0.iter().map(|(word, below)| (word, below.len())));
        keep_best(&mut counts, limit, |a, b| (b.1, a.0).cmp(&(a.1, b.0)));
        let items = counts.into_iter().map(|(word, hyponyms)| BroadWord { word: word.clone(), hyponyms });
        Page { total: self.0.len(), items: items.collect() }
    }

    /// `lemmas` are those that a typed word may stand for, the likeliest first. There is at least one.
    pub fn page(&self, lemmas: &[String], filter: &str, offset: usize, limit: usize) -> Hyponyms {
        let word = lemmas.iter().find(|lemma| self.0.contains_key(*lemma)).unwrap_or(&lemmas[0]);
        let wanted = self.below(word).iter().filter(|it| it.word.contains(filter));
        Hyponyms { word: word.clone(), page: Page::of(wanted, offset, limit) }
    }
}
