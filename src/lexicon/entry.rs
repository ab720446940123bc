//! Everything that a build says of one word, read from the few row groups that hold it, and the ways to a word.

mod groups;
mod network;
mod overview;
mod search;
mod synsets;

use std::collections::BTreeSet;

pub use groups::{hypernyms, hyponyms};
pub use network::Network;
pub use overview::Overview;
pub use search::{complete, spelling_hint};
use sensemill_base::Result;
use serde::Serialize;
pub(super) use synsets::Synsets;

use super::Lookups;
use super::lookups::{SENSE_COLUMNS, WORD_COLUMNS};
use crate::wordnet::Wordnet;

/// How many members, clues and neighbours an entry holds.
const SHOWN: usize = 12;
const LABELS_SHOWN: usize = 5;
const TYPES_SHOWN: usize = 2;

/// All that a build says of one word. It serialises to what `sensemill show --json` prints.
#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    /// The lemma that was found.
    pub word: String,
    /// One for each tag, the most frequent first.
    pub uses: Vec<Use>,
    /// In the order of `uses`, then by falling share.
    pub senses: Vec<SenseEntry>,
}

/// A word under one tag.
#[derive(Clone, Debug, Serialize)]
pub struct Use {
    /// A Universal POS tag.
    pub pos: String,
    /// In the corpus, if the build counted words.
    pub count: Option<i64>,
    /// The best in the thesaurus.
    pub neighbors: Vec<String>,
}

/// One sense of a word. Each list holds its best few, the best first.
#[derive(Clone, Debug, Default, Serialize)]
pub struct SenseEntry {
    /// Such as `python#NOUN#0`.
    pub sense: String,
    /// A Universal POS tag.
    pub pos: String,
    /// Of the word's uses under its tag: as counted by `sense_tags`, or else as estimated.
    pub share: Option<f32>,
    /// The words that are most like it.
    pub members: Vec<String>,
    /// What it is a kind of.
    pub hypernyms: Vec<String>,
    /// Features of its contexts.
    pub clues: Vec<String>,
    /// The senses of other words whose vectors are nearest.
    pub nearest: Vec<String>,
    /// From the stage `sense_examples`.
    pub examples: Vec<Example>,
    /// Its semantic class.
    pub class: Option<ClassEntry>,
    /// Its synset in WordNet.
    pub link: Option<Synset>,
    /// For a sense with no link: what it is a kind of.
    pub types: Vec<Synset>,
}

/// A sentence of the corpus.
#[derive(Clone, Debug, Serialize)]
pub struct Example {
    /// As it was written.
    pub text: String,
    /// The word's characters in `text`.
    pub start: i32,
    /// Exclusive.
    pub end: i32,
}

/// A semantic class.
#[derive(Clone, Debug, Serialize)]
pub struct ClassEntry {
    /// Its number in the table `classes`.
    pub class: i32,
    /// How many senses it has.
    pub size: usize,
    /// Its hypernyms, the best first.
    pub labels: Vec<String>,
    /// Some of its words.
    pub members: Vec<String>,
}

/// A synset of WordNet, or of the resource in its place.
#[derive(Clone, Debug, Serialize)]
pub struct Synset {
    /// The resource's own id, such as `01743605-n`.
    pub synset: String,
    /// Its words, between commas.
    pub lemmas: String,
    /// Its definition, and any examples.
    pub gloss: String,
}

impl Entry {
    /// Looks up a word as it is typed, or else in lower case, or else as a written form of some word.
    pub(crate) fn find(lookups: &Lookups, typed: &str) -> Result<Option<Self>> {
        let typed = typed.split_whitespace().collect::<Vec<_>>().join(" ");
        if let Some(synsets) = lookups.synsets()? {
            return Ok(synsets.entry(&typed));
        }
        for word in [typed.clone(), typed.to_lowercase(), typed.to_lowercase().replace('_', " ")] {
            if let Some(entry) = Self::read(lookups, &word)?.filter(Self::has_relations) {
                return Ok(Some(entry));
            }
        }
        Self::read(lookups, &search::lemma_of(lookups, &typed.to_lowercase())?.unwrap_or(typed))
    }

    fn has_relations(&self) -> bool {
        !self.senses.is_empty() || self.uses.iter().any(|it| !it.neighbors.is_empty())
    }

    fn read(lookups: &Lookups, word: &str) -> Result<Option<Self>> {
        let (uses, mut senses) = (uses(lookups, word)?, senses(lookups, word)?);
        let place = |sense: &SenseEntry| uses.iter().position(|it| it.pos == sense.pos);
        senses.sort_by(|a, b| place(a).cmp(&place(b)).then(b.share.unwrap_or(0.0).total_cmp(&a.share.unwrap_or(0.0))));
        Ok((!uses.is_empty() || !senses.is_empty()).then(|| Entry { word: word.to_owned(), uses, senses }))
    }
}

fn uses(lookups: &Lookups, word: &str) -> Result<Vec<Use>> {
    let (words, thesaurus) =
        (lookups.rows("words", word, WORD_COLUMNS)?, lookups.rows("thesaurus", word, &["pos", "neighbor"])?);
    let of_tag = |pos: &str| Use {
        pos: pos.to_owned(),
        count: words.matching("pos", pos, words.int64("count")).next(),
        neighbors: thesaurus.strings("neighbor", ("pos", pos), SHOWN),
    };
    let tags: BTreeSet<&str> = words.text("pos").chain(thesaurus.text("pos")).collect();
    let mut uses: Vec<Use> = tags.into_iter().map(of_tag).collect();
    uses.sort_by_key(|it| std::cmp::Reverse(it.count));
    Ok(uses)
}

fn senses(lookups: &Lookups, word: &str) -> Result<Vec<SenseEntry>> {
    let rows = lookups.sense_rows("senses", word, SENSE_COLUMNS)?;
    let names: BTreeSet<_> = rows.matching("word", word, rows.text("sense").zip(rows.text("pos"))).collect();
    let entry =
        |(sense, pos)| SenseEntry::read(lookups, sense, pos, rows.strings("member", ("sense", sense), usize::MAX));
    names.into_iter().map(entry).collect()
}

impl SenseEntry {
    fn read(lookups: &Lookups, sense: &str, pos: &str, members: Vec<String>) -> Result<Self> {
        let first = |table, column: &'static [&'static str], limit| {
            lookups.rows(table, sense, column).map(|rows| rows.text(column[0]).take(limit).map(String::from).collect())
        };
        let synsets = |table, limit| -> Result<Vec<Synset>> {
            let ids: Vec<String> = first(table, &["synset"], limit)?;
            ids.into_iter().map(|id| Synset::read(lookups, id)).collect()
        };
        let shares = if lookups.has("sense_counts") { "sense_counts" } else { "sense_summary" };
        Ok(Self {
            sense: sense.to_owned(),
            pos: pos.to_owned(),
            share: lookups.rows(shares, sense, &["share"])?.float32("share").next(),
            hypernyms: first("sense_hypernyms", &["hypernym"], LABELS_SHOWN)?,
            clues: first("sense_clues", &["feature"], SHOWN)?,
            nearest: lookups.sense_vectors()?.map(|vectors| vectors.nearest(sense, SHOWN)).unwrap_or_default(),
            examples: examples(lookups, sense)?,
            class: ClassEntry::of_sense(lookups, sense, &members)?,
            link: synsets("wordnet_links", 1)?.pop(),
            types: synsets("wordnet_types", TYPES_SHOWN)?,
            members: members.into_iter().take(SHOWN).collect(),
        })
    }
}

fn examples(lookups: &Lookups, sense: &str) -> Result<Vec<Example>> {
    let rows = lookups.rows("sense_examples", sense, &["text", "start", "end"])?;
    let cells = rows.text("text").zip(rows.int32("start")).zip(rows.int32("end"));
    Ok(cells.map(|((text, start), end)| Example { text: text.to_owned(), start, end }).collect())
}

impl ClassEntry {
    /// The sense's class, shown by the members that are nearest to the sense.
    fn of_sense(lookups: &Lookups, sense: &str, related: &[String]) -> Result<Option<Self>> {
        let classes = lookups.classes()?;
        Ok(classes.class_of(sense).map(|class| Self {
            class,
            size: classes.size(class),
            labels: classes.labels(class).to_vec(),
            members: classes.words_near(class, related, SHOWN),
        }))
    }
}

impl Synset {
    pub(crate) fn of_wordnet(wordnet: &Wordnet, synset: u32) -> Self {
        let lemmas = wordnet.lemmas(synset).collect::<Vec<_>>().join(", ");
        Self { synset: wordnet.ids[synset].to_owned(), lemmas, gloss: wordnet.glosses[synset].to_owned() }
    }

    pub(crate) fn read(lookups: &Lookups, synset: String) -> Result<Self> {
        let rows = lookups.rows("wordnet_synsets", &synset, &["lemmas", "gloss"])?;
        Ok(Self { lemmas: rows.text("lemmas").collect(), gloss: rows.text("gloss").collect(), synset })
    }
}
