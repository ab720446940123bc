//! Everything that a build says of one word, read from the few row groups that hold it.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::base::{Error, Result, keep_best};
use crate::pipeline::Build;
use crate::table::Batch;

/// How many members, clues and neighbours an entry holds.
const SHOWN: usize = 12;
const LABELS_SHOWN: usize = 5;

#[derive(Serialize)]
pub struct Entry {
    pub word: String,
    /// One for each tag, the most frequent first.
    pub uses: Vec<Use>,
    /// In the order of `uses`, then by falling share.
    pub senses: Vec<SenseEntry>,
}

#[derive(Serialize)]
pub struct Use {
    pub pos: String,
    pub count: Option<i64>,
    pub neighbors: Vec<String>,
}

#[derive(Serialize)]
pub struct SenseEntry {
    pub sense: String,
    pub pos: String,
    pub share: Option<f32>,
    pub members: Vec<String>,
    pub hypernyms: Vec<String>,
    pub clues: Vec<String>,
    pub class: Option<ClassEntry>,
    pub link: Option<Synset>,
    /// For a sense with no link: what it is a kind of.
    pub types: Vec<Synset>,
}

#[derive(Serialize)]
pub struct ClassEntry {
    pub class: i32,
    pub size: usize,
    pub labels: Vec<String>,
    pub members: Vec<String>,
}

#[derive(Serialize)]
pub struct Synset {
    pub synset: String,
    pub lemmas: String,
    pub gloss: String,
}

impl Entry {
    /// Looks up a word as it is typed, or else in lower case, or else as a written form of some word.
    pub fn read(build: &Build, typed: &str) -> Result<Self> {
        let reader = Reader(build);
        let typed = typed.split_whitespace().collect::<Vec<_>>().join(" ");
        for word in [typed.clone(), typed.to_lowercase(), typed.to_lowercase().replace('_', " ")] {
            if let Some(entry) = reader
                .entry(&word)?
                .filter(|entry| entry.uses.iter().any(|it| !it.neighbors.is_empty()) || !entry.senses.is_empty())
            {
                return Ok(entry);
            }
        }
        let lemma = reader.lemma_of(&typed.to_lowercase())?;
        reader.entry(lemma.as_deref().unwrap_or(&typed))?.map_or_else(|| Err(reader.unknown(&typed)?), Ok)
    }
}

/// A table that the build lacks reads as an empty one.
struct Reader<'a>(&'a Build);

fn cells(batches: &[Batch], column: &str) -> Vec<String> {
    batches.iter().flat_map(|batch| batch.text(column).iter().map(String::from)).collect()
}

/// The first `limit` cells of `column` in the rows where `key` is `value`.
fn cells_where(batches: &[Batch], column: &str, (key, value): (&str, &str), limit: usize) -> Vec<String> {
    let rows = batches.iter().flat_map(|batch| batch.text(key).iter().zip(batch.text(column).iter()));
    rows.filter(|row| row.0 == value).take(limit).map(|row| row.1.to_owned()).collect()
}

impl Reader<'_> {
    fn lookup(&self, table: &str, key: &str, columns: &[&str]) -> Result<Vec<Batch>> {
        self.0.optional_table(table)?.map_or(Ok(Vec::new()), |table| table.lookup(key, columns))
    }

    /// The rows of the word's senses, and of any other word that starts with it and `#`.
    fn sense_rows(&self, table: &str, word: &str, columns: &[&str]) -> Result<Vec<Batch>> {
        let (first, end) = (format!("{word}#"), format!("{word}$"));
        self.0.optional_table(table)?.map_or(Ok(Vec::new()), |table| table.between(&first..&end, columns))
    }

    fn scan<T: Send>(&self, table: &str, columns: &[&str], pick: impl Fn(&Batch) -> Vec<T> + Sync) -> Result<Vec<T>> {
        let Some(table) = self.0.optional_table(table)? else { return Ok(Vec::new()) };
        Ok(table.scan(columns, |batch| Ok(pick(&batch)))?.into_iter().flatten().collect())
    }

    fn entry(&self, word: &str) -> Result<Option<Entry>> {
        let (uses, senses) = rayon::join(|| self.uses(word), || self.senses(word));
        let (uses, mut senses) = (uses?, senses?);
        let place = |sense: &SenseEntry| uses.iter().position(|it| it.pos == sense.pos);
        senses.sort_by(|a, b| place(a).cmp(&place(b)).then(b.share.unwrap_or(0.0).total_cmp(&a.share.unwrap_or(0.0))));
        Ok((!uses.is_empty() || !senses.is_empty()).then(|| Entry { word: word.to_owned(), uses, senses }))
    }

    fn uses(&self, word: &str) -> Result<Vec<Use>> {
        let (words, thesaurus) =
            (self.lookup("words", word, &["pos", "count"])?, self.lookup("thesaurus", word, &["pos", "neighbor"])?);
        let counts: Vec<_> =
            cells(&words, "pos").into_iter().zip(words.iter().flat_map(|batch| batch.int64("count"))).collect();
        let tags: BTreeSet<String> = [cells(&words, "pos"), cells(&thesaurus, "pos")].concat().into_iter().collect();
        let of_tag = |pos: String| Use {
            count: counts.iter().find(|(tag, _)| *tag == pos).map(|(_, count)| **count),
            neighbors: cells_where(&thesaurus, "neighbor", ("pos", &pos), SHOWN),
            pos,
        };
        let mut uses: Vec<Use> = tags.into_iter().map(of_tag).collect();
        uses.sort_by_key(|it| std::cmp::Reverse(it.count));
        Ok(uses)
    }

    fn senses(&self, word: &str) -> Result<Vec<SenseEntry>> {
        let members = self.sense_rows("senses", word, &["word", "pos", "member"])?;
        let names: BTreeSet<String> = cells_where(&members, "sense", ("word", word), usize::MAX).into_iter().collect();
        if names.is_empty() {
            return Ok(Vec::new());
        }
        let summary = self.sense_rows("sense_summary", word, &["share"])?;
        let shares: Vec<_> =
            cells(&summary, "sense").into_iter().zip(summary.iter().flat_map(|batch| batch.float32("share"))).collect();
        let (labels, clues) = (
            self.sense_rows("sense_hypernyms", word, &["hypernym"])?,
            self.sense_rows("sense_clues", word, &["feature"])?,
        );
        let (links, types) = (
            self.sense_rows("wordnet_links", word, &["synset"])?,
            self.sense_rows("wordnet_types", word, &["synset"])?,
        );
        let classes = self.scan("classes", &["class", "sense", "word"], |batch| vec![batch.clone()])?;
        let entry = |sense: String| {
            let of_sense = |rows, column, limit| cells_where(rows, column, ("sense", &sense), limit);
            let synsets =
                |rows| of_sense(rows, "synset", 2).into_iter().map(|id| self.synset(id)).collect::<Result<Vec<_>>>();
            let related = of_sense(&members, "member", usize::MAX);
            Ok(SenseEntry {
                pos: of_sense(&members, "pos", 1).concat(),
                share: shares.iter().find(|(name, _)| *name == sense).map(|(_, share)| **share),
                hypernyms: of_sense(&labels, "hypernym", LABELS_SHOWN),
                clues: of_sense(&clues, "feature", SHOWN),
                class: self.class(&classes, &sense, &related)?,
                link: synsets(&links)?.pop(),
                types: synsets(&types)?,
                members: related.into_iter().take(SHOWN).collect(),
                sense,
            })
        };
        names.into_iter().map(entry).collect()
    }

    /// The sense's class, shown by the members that are nearest to the sense.
    fn class(&self, classes: &[Batch], sense: &str, related: &[String]) -> Result<Option<ClassEntry>> {
        let column = |name| {
            classes.iter().flat_map(move |batch| batch.int32("class").iter().copied().zip(batch.text(name).iter()))
        };
        let Some((class, _)) = column("sense").find(|row| row.1 == sense) else { return Ok(None) };
        let mut members: Vec<&str> = column("word").filter(|row| row.0 == class).map(|row| row.1).collect();
        let size = members.len();
        members.dedup();
        members.sort_by_cached_key(|member| related.iter().position(|word| word == member).unwrap_or(usize::MAX));
        let labels = self.scan("class_labels", &["class", "hypernym"], |batch| {
            let rows = batch.int32("class").iter().zip(batch.text("hypernym").iter());
            rows.filter(|row| *row.0 == class).map(|row| row.1.to_owned()).collect()
        })?;
        Ok(Some(ClassEntry {
            class,
            size,
            labels,
            members: members.into_iter().take(SHOWN).map(String::from).collect(),
        }))
    }

    fn synset(&self, synset: String) -> Result<Synset> {
        let rows = self.lookup("wordnet_synsets", &synset, &["lemmas", "gloss"])?;
        Ok(Synset { lemmas: cells(&rows, "lemmas").concat(), gloss: cells(&rows, "gloss").concat(), synset })
    }

    /// The word that this lower-cased form most often stands for.
    fn lemma_of(&self, form: &str) -> Result<Option<String>> {
        let found = self.scan("forms", &["word", "form", "count"], |batch| {
            let (words, counts) = (batch.text("word"), batch.int64("count"));
            let rows = batch
                .text("form")
                .iter()
                .enumerate()
                .filter(|(_, written)| written.len() == form.len() && written.to_lowercase() == form);
            rows.map(|(row, _)| (counts[row], words.get(row).to_owned())).collect()
        })?;
        Ok(found.into_iter().max().map(|(_, word)| word))
    }

    fn unknown(&self, typed: &str) -> Result<Error> {
        let lowered = typed.to_lowercase();
        let mut near = self.scan("words", &["word", "count"], |batch| {
            let rows = batch.text("word").iter().zip(batch.int64("count"));
            let close = |word: &str| {
                word.len().abs_diff(lowered.len()) <= 1
                    && word.chars().next() == lowered.chars().next()
                    && strsim::osa_distance(word, &lowered) <= 1
            };
            rows.filter(|row| close(row.0)).map(|(word, &count)| (count, word.to_owned())).collect()
        })?;
        keep_best(&mut near, 1, |a, b| b.cmp(a));
        let hint = near.first().map(|(_, word)| format!("; did you mean `{word}`?")).unwrap_or_default();
        Ok(Error::Failed(format!("`{typed}` is not in {}{hint}", self.0.folder().display())))
    }
}
