//! A word's entry.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Deref;

use schemars::JsonSchema;
use sensemill_base::Result;
use sensemill_text::Pos;
use serde::Serialize;

use super::relations::{Hypernym, Synonym, all_hypernyms, all_synonyms};
use super::spelling::{Word, readings};
use crate::build::senses::{self, Detail, Sense, Synset};
use crate::build::{Key, Tables};
use crate::senses::SenseName;

/// How many members, clues and neighbours an entry holds.
pub(crate) const SHOWN: usize = 12;
const LABELS_SHOWN: usize = 5;
/// Another word of the form is worth showing if it has senses or neighbours, or so many uses for each of the likeliest.
const LEAST_USES: f64 = 0.05;

/// All that a build says of one word. It serialises to what `sensemill show --json` prints.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Entry {
    /// The lemma that was found.
    pub word: String,
    /// One for each tag, the most frequent first.
    pub uses: Vec<Use>,
    /// In the order of `uses`, then by falling share.
    pub senses: Vec<SenseEntry>,
    /// Its rows of `hypernyms`, the doubtful ones too: by sense, and then by falling score.
    pub hypernyms: Vec<Hypernym>,
    /// Its rows of `synonyms`, the doubtful ones too.
    pub synonyms: Vec<Synonym>,
    /// The less likely words that the same form stands for: "leave" beside "leaf", for "leaves".
    pub others: Vec<Entry>,
}

/// A word under one tag.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Use {
    /// A Universal POS tag.
    pub pos: String,
    /// In the corpus, if the build counted words.
    pub count: Option<i64>,
    /// The best in the thesaurus.
    pub neighbors: Vec<String>,
    /// One for each of `neighbors`, if the word has no senses. Otherwise its senses' members have the scores.
    pub neighbor_scores: Vec<f32>,
}

/// A `Sense`, whose fields it has too, with what only an entry shows. Each list holds its best few, the best first.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct SenseEntry {
    /// Its name, such as `python#NOUN#0`.
    #[serde(skip)]
    pub sense: String,
    #[serde(flatten)]
    core: Sense,
    /// Features of its contexts.
    pub clues: Vec<String>,
    /// The senses of other words whose vectors are nearest.
    pub nearest: Vec<String>,
    /// From the stage `sense_examples`.
    pub examples: Vec<Example>,
    /// For a sense with no link: what it is likely a kind of.
    pub types: Vec<Synset>,
    /// Why it has no link, in a build that has links.
    pub unlinked: Option<Unlinked>,
    /// A link that is too unsure to be its `link`.
    pub doubtful_link: Option<Synset>,
}

/// Why a sense has no synset.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Unlinked {
    /// The resource has the word, and may well have the sense.
    NoLinkFound,
    /// The resource lacks the word, under any tag.
    WordMissing,
}

/// A sentence of the corpus.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Example {
    /// As it was written.
    pub text: String,
    /// The word's characters in `text`.
    pub start: i32,
    /// Exclusive.
    pub end: i32,
}

impl Entry {
    pub(crate) fn find(tables: &Tables, word: Word) -> Result<Option<Self>> {
        let key = Key::Entry { text: word.text.to_owned(), is_lemma: word.is_lemma, pos: word.pos };
        tables.cache().answer(&key, || Self::gather(tables, word))
    }

    fn gather(tables: &Tables, word: Word) -> Result<Option<Self>> {
        // Each takes about as long as all the rest.
        let readings = rayon::join(|| readings(tables, word), || tables.classes()).0?;
        let Some((likeliest, others)) = readings.split_first() else { return Ok(None) };
        let mut entry = Self::read(tables, &likeliest.lemma, word)?;
        for reading in others {
            let other = Self::read(tables, &reading.lemma, word)?;
            if other.has_relations() || reading.uses > LEAST_USES * likeliest.uses {
                entry.others.push(other);
            }
        }
        Ok(Some(entry))
    }

    fn has_relations(&self) -> bool {
        !self.senses.is_empty() || self.uses.iter().any(|it| !it.neighbors.is_empty())
    }

    fn read(tables: &Tables, lemma: &str, word: Word) -> Result<Self> {
        let senses = senses_of(tables, lemma, word, [SHOWN, LABELS_SHOWN])?;
        let unlinked = why_unlinked(tables, lemma, &senses)?;
        let uses = uses(tables, lemma, word, senses.is_empty())?;
        let senses =
            senses.into_iter().map(|sense| SenseEntry::read(tables, sense, unlinked)).collect::<Result<_>>()?;
        let mut hypernyms = all_hypernyms(tables, lemma)?;
        hypernyms
            .retain(|it| word.admits(it.of_sense.as_deref().and_then(SenseName::parse).map_or(Pos::Noun, |it| it.pos)));
        let mut synonyms = all_synonyms(tables, lemma)?;
        synonyms.retain(|it| word.admits(it.pos));
        Ok(Self { word: lemma.to_owned(), uses, senses, hypernyms, synonyms, others: Vec::new() })
    }
}

/// For those of a word's senses that have no link.
fn why_unlinked(tables: &Tables, lemma: &str, senses: &[Sense]) -> Result<Option<Unlinked>> {
    if !tables.has("wordnet_links") || senses.is_empty() {
        return Ok(None);
    }
    let is_known = senses.iter().any(|sense| sense.link.is_some())
        || !tables.search("wordnet_senses", "", ("word", &|word| word == lemma), &[])?.is_empty();
    Ok(Some(if is_known { Unlinked::NoLinkFound } else { Unlinked::WordMissing }))
}

/// A build that does not mark its types has no chances for them, and gives its best.
fn likely_types(tables: &Tables, sense: &Sense) -> Result<Vec<Synset>> {
    if !tables.has_column("wordnet_types", "shown")? {
        let rows = tables.rows("wordnet_types", &sense.name, &["synset"])?;
        let best = rows.text("synset").take(usize::from(!matches!(sense.pos, Pos::Adj | Pos::Adv)));
        return best.map(|id| Synset::read(tables, id, None)).collect();
    }
    let rows = tables.rows("wordnet_types", &sense.name, &["synset", "probability", "shown"])?;
    let shown = rows.text("synset").zip(rows.float32("probability")).zip(rows.int32("shown")).filter(|it| it.1 != 0);
    shown.map(|((id, chance), _)| Synset::read(tables, id, Some(chance))).collect()
}

/// The thesaurus's scores would take an eighth of the cache.
fn uses(tables: &Tables, lemma: &str, word: Word, with_scores: bool) -> Result<Vec<Use>> {
    let words = tables.rows("words", lemma, &["pos", "count"])?;
    let thesaurus = tables.rows("thesaurus", lemma, &["pos", "neighbor"])?;
    let scored =
        with_scores.then(|| tables.rows("thesaurus", lemma, &["pos", "score"])).transpose()?.unwrap_or_default();
    let of_tag = |pos: &str| Use {
        pos: pos.to_owned(),
        count: words.matching("pos", pos, words.int64("count")).next(),
        neighbors: thesaurus.matching("pos", pos, thesaurus.text("neighbor")).take(SHOWN).map(String::from).collect(),
        neighbor_scores: scored.matching("pos", pos, scored.float32("score")).take(SHOWN).collect(),
    };
    let tags: BTreeSet<&str> = words.text("pos").chain(thesaurus.text("pos")).collect();
    let mut uses: Vec<Use> = tags.into_iter().filter(|tag| word.admits(Pos::from_name_or_x(tag))).map(of_tag).collect();
    uses.sort_by_key(|it| Reverse(it.count));
    Ok(uses)
}

/// Those of the most frequent tag first, and then by falling share. Each has so many members and hypernyms.
pub fn senses_of(tables: &Tables, lemma: &str, word: Word, [members, hypernyms]: [usize; 2]) -> Result<Vec<Sense>> {
    let (detail, mut counted) = (Detail { members, hypernyms, class_words: Some(members) }, Vec::new());
    for sense in senses::of_word(tables, lemma, detail)?.into_iter().filter(|sense| word.admits(sense.pos)) {
        counted.push(((Reverse(tables.count(lemma, sense.pos)?), sense.pos.name()), sense));
    }
    counted.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.share.unwrap_or(0.0).total_cmp(&a.1.share.unwrap_or(0.0))));
    Ok(counted.into_iter().map(|(_, sense)| sense).collect())
}

impl SenseEntry {
    pub(super) fn new(core: Sense, nearest: Vec<String>) -> Self {
        Self {
            sense: core.name.clone(),
            doubtful_link: core.doubtful_link.clone(),
            core,
            clues: Vec::new(),
            nearest,
            examples: Vec::new(),
            types: Vec::new(),
            unlinked: None,
        }
    }

    fn read(tables: &Tables, sense: Sense, unlinked: Option<Unlinked>) -> Result<Self> {
        let name = &sense.name;
        let clues = tables.rows("sense_clues", name, &["feature"])?;
        let examples = tables.rows("sense_examples", name, &["text", "start", "end"])?;
        let examples = examples.text("text").zip(examples.int32("start")).zip(examples.int32("end"));
        let nearest = tables.sense_vectors()?.map(|vectors| vectors.nearest(name, SHOWN)).unwrap_or_default();
        Ok(Self {
            clues: clues.text("feature").take(SHOWN).map(String::from).collect(),
            examples: examples.map(|((text, start), end)| Example { text: text.to_owned(), start, end }).collect(),
            types: likely_types(tables, &sense)?,
            unlinked: unlinked.filter(|_| sense.link.is_none()),
            ..Self::new(sense, nearest)
        })
    }
}

impl Deref for SenseEntry {
    type Target = Sense;

    fn deref(&self) -> &Sense {
        &self.core
    }
}
