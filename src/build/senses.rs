//! The one place where a sense is joined with its members, labels, share, class and link.

use rayon::prelude::*;
use schemars::JsonSchema;
use sensemill_base::{Map, Result, Set, lasting_id};
use sensemill_text::Pos;
use serde::Serialize;

use super::claims::{Claim, Claims};
use super::classes::ClassEntry;
use super::rows::{Rows, Run};
use super::tables::Tables;
use crate::senses::SenseName;
use crate::wordnet::Wordnet;

/// So many of a sense's members have a say in which words show its class.
pub const NEAR_MEMBERS: usize = 16;

/// One sense of a word. Each list holds its best few, the best first.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Sense {
    /// Such as `python#NOUN#0`.
    #[serde(rename = "sense")]
    pub name: String,
    /// Unlike the name, it lasts from build to build.
    #[serde(rename = "sense_id")]
    pub id: i64,
    /// The lower-cased lemma.
    pub word: String,
    /// Its tag.
    #[schemars(with = "String")]
    pub pos: Pos,
    /// A few words that tell it from the word's other senses.
    pub label: String,
    /// Of the word's uses under its tag: as `sense_summary` has it, or for senses from neighbours as `sense_tags` counts it.
    pub share: Option<f32>,
    /// What the models of disambiguation start from. They cannot take a count, which is made of their own answers.
    #[serde(skip)]
    pub(crate) estimated_share: Option<f32>,
    /// How many members it has in all.
    pub size: usize,
    /// The words that are most like it.
    pub members: Vec<String>,
    /// One for each of `members`; none for a synset's or a class's words.
    pub member_scores: Vec<f32>,
    /// What it is likely a kind of: its shown rows of `hypernyms`, a near one before a distant one.
    pub hypernyms: Vec<String>,
    /// The chance of each of `hypernyms`; none for a synset's or a class's.
    pub hypernym_scores: Vec<f32>,
    /// Its semantic class. An answer of disambiguation has it only where the sense stands for it.
    pub class: Option<ClassEntry>,
    /// Its synset in WordNet.
    pub link: Option<Synset>,
    /// The link that the table has and does not show.
    #[serde(skip)]
    pub(crate) doubtful_link: Option<Synset>,
    /// Where the senses are WordNet's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sense_key: Option<String>,
}

/// A synset of WordNet, or of the resource in its place.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Synset {
    /// The resource's own id, such as `01743605-n`.
    pub synset: String,
    /// Its words, between commas.
    pub lemmas: String,
    /// Its definition, and any examples.
    pub gloss: String,
    /// The chance of the link or the type that names it; none where the sense is the synset itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f32>,
}

/// A word that stands for a sense.
pub struct Member {
    pub word: String,
    pub pos: Pos,
    pub weight: f32,
}

/// How much of each sense is read.
#[derive(Clone, Copy)]
pub struct Detail {
    pub members: usize,
    pub hypernyms: usize,
    /// The words to show of its class. With none, the classes are not read at all.
    pub class_words: Option<usize>,
}

/// A spelling's senses under every tag, in the order of their names.
pub fn of_word(tables: &Tables, word: &str, detail: Detail) -> Result<Vec<Sense>> {
    let mut senses = starting_with(tables, &format!("{word}#"), detail)?;
    senses.retain(|sense| sense.word == word);
    Ok(senses)
}

/// Gives `digest` each initial letter with all its senses, a letter to a thread. The results are in the letters' order.
pub fn by_initial<T: Send>(
    tables: &Tables,
    detail: Detail,
    digest: impl Fn(&str, Vec<Sense>) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let initials = tables.scan("senses", &["sense"], |batch| {
        Vec::from_iter(batch.text("sense").values().filter_map(|name| name.chars().next()).collect::<Set<_>>())
    })?;
    let initials: std::collections::BTreeSet<String> = initials.into_iter().map(String::from).collect();
    initials.par_iter().map(|initial| digest(initial, starting_with(tables, initial, detail)?)).collect()
}

/// The senses whose names start so.
pub fn starting_with(tables: &Tables, prefix: &str, detail: Detail) -> Result<Vec<Sense>> {
    let members = tables.starting_with("senses", prefix, &["member", "weight"])?;
    if members.is_empty() {
        return Ok(Vec::new());
    }
    let of = |table, columns: &[&'static str]| tables.starting_with(table, prefix, columns);
    let summary = of("sense_summary", &["label", "share", "size"])?;
    // Senses from uses have counted shares already, and those include the uses inside terms, which have no tags.
    let counts = if tables.has("sense_centres") { Rows::default() } else { of("sense_counts", &["share"])? };
    let marks = tables.has_column("wordnet_links", "shown")?.then_some("shown");
    let links = of("wordnet_links", &[&["synset", "score"], marks.as_slice()].concat())?;
    // Links had no chances before types had.
    let has_chances = !tables.has("wordnet_types") || tables.has_column("wordnet_types", "probability")?;
    let with_ids = if tables.has("sense_summary") { "sense_summary" } else { "senses" };
    let ids = if tables.has_column(with_ids, "sense_id")? { of(with_ids, &["sense_id"])? } else { Rows::default() };
    let classes = detail.class_words.map(|_| tables.classes()).transpose()?;

    let sizes = by_sense(&summary, summary.int32("size"));
    let summary = by_sense(&summary, summary.text("label").zip(summary.float32("share")));
    let (counted, ids) = (by_sense(&counts, counts.float32("share")), by_sense(&ids, ids.int64("sense_id")));
    let shown = marks.into_iter().flat_map(|column| links.int32(column)).chain(std::iter::repeat(1));
    let links = by_sense(&links, links.text("synset").zip(links.float32("score")).zip(shown));
    let mut hypernyms = hypernyms_by_sense(tables, prefix, detail.hypernyms)?;

    let mut senses = Vec::new();
    let read = detail.members.max(if classes.is_some() { NEAR_MEMBERS } else { 0 });
    for Run { key: name, rows, mut cells, mut scores } in members.runs(["sense", "member", "weight"], read) {
        let Some(SenseName { word, pos, .. }) = SenseName::parse(name) else { continue };
        let (label, estimated_share) = summary.get(name).copied().unzip();
        let (hypernyms, hypernym_scores) = hypernyms.remove(name).unwrap_or_default();
        let near = &cells[..cells.len().min(NEAR_MEMBERS)];
        let class = classes.zip(detail.class_words).and_then(|(classes, words)| classes.of_sense(name, near, words));
        // Supplied senses have no summary.
        let label = label.or(cells.first().map(String::as_str)).unwrap_or_default().to_owned();
        let link = |is_shown: bool| {
            let own = links.get(name).filter(|(_, shown)| (*shown != 0) == is_shown);
            own.map(|&((synset, score), _)| Synset::read(tables, synset, has_chances.then_some(score))).transpose()
        };
        cells.truncate(detail.members);
        scores.truncate(detail.members);
        senses.push(Sense {
            name: name.to_owned(),
            id: ids.get(name).copied().unwrap_or_else(|| lasting_id(name)),
            word: word.to_owned(),
            pos,
            label,
            share: counted.get(name).copied().or(estimated_share),
            estimated_share,
            // An exported lexicon has only the best of them.
            size: sizes.get(name).map_or(rows, |&size| size as usize),
            class,
            members: cells,
            member_scores: scores,
            hypernyms,
            hypernym_scores,
            link: link(true)?,
            doubtful_link: link(false)?,
            sense_key: None,
        });
    }
    Ok(senses)
}

/// A sense's hypernyms and their chances.
type Hypernyms = (Vec<String>, Vec<f32>);

/// A build that has not judged its hypernyms, such as one of a supplied inventory, gives its labels, with no chances.
fn hypernyms_by_sense(tables: &Tables, prefix: &str, limit: usize) -> Result<Map<String, Hypernyms>> {
    if !tables.has("hypernyms") {
        let labels = tables.starting_with("sense_hypernyms", prefix, &["hypernym", "weight"])?;
        let runs = labels.runs(["sense", "hypernym", "weight"], limit).into_iter();
        return Ok(runs.map(|run| (run.key.to_owned(), (run.cells, Vec::new()))).collect());
    }
    let claims = Claims::of_senses(tables, prefix)?;
    let best = |own: &[Claim]| own.iter().take(limit).map(|it| (it.hypernym.to_owned(), it.score)).collect();
    let shown = claims.shown();
    let of_senses = shown.chunk_by(|a, b| a.sense == b.sense).filter(|own| !own[0].sense.is_empty());
    Ok(of_senses.map(|own| (own[0].sense.to_owned(), best(own))).collect())
}

/// The cell of each sense's first row.
fn by_sense<T>(rows: &Rows, cells: impl Iterator<Item = T>) -> Map<&str, T> {
    let mut first = Map::default();
    rows.text("sense").zip(cells).for_each(|(sense, cell)| _ = first.entry(sense).or_insert(cell));
    first
}

/// All of a sense's members, the best first.
pub fn members(tables: &Tables, sense: &str) -> Result<Vec<Member>> {
    let rows = tables.rows("senses", sense, &["member", "member_pos", "weight"])?;
    let cells = rows.text("member").zip(rows.text("member_pos").map(Pos::from_name_or_x)).zip(rows.float32("weight"));
    Ok(cells.map(|((word, pos), weight)| Member { word: word.to_owned(), pos, weight }).collect())
}

impl Sense {
    /// One of WordNet's own, for one of its words.
    pub(crate) fn of_synset(wordnet: &Wordnet, word: u32, synset: u32) -> Self {
        let members: Vec<String> = wordnet.lemmas(synset).map(String::from).collect();
        let (word, id, label) = (&wordnet.words[word], &wordnet.ids[synset], members.join(", "));
        Self {
            name: wordnet.name(synset),
            id: lasting_id(&format!("{word} {id}")),
            word: word.to_owned(),
            pos: wordnet.pos[synset as usize],
            share: None,
            estimated_share: None,
            size: members.len(),
            members,
            member_scores: Vec::new(),
            hypernyms: wordnet.parents(synset).flat_map(|parent| wordnet.lemmas(parent)).map(String::from).collect(),
            hypernym_scores: Vec::new(),
            class: None,
            link: Some(Synset {
                synset: id.into(),
                lemmas: label.clone(),
                gloss: wordnet.glosses[synset].into(),
                score: None,
            }),
            label,
            doubtful_link: None,
            sense_key: None,
        }
    }

    /// Keeps so many of its members and of its hypernyms.
    pub(crate) fn truncate(&mut self, members: usize, hypernyms: usize) {
        self.members.truncate(members);
        self.member_scores.truncate(members);
        self.hypernyms.truncate(hypernyms);
        self.hypernym_scores.truncate(hypernyms);
    }
}

impl Synset {
    pub(crate) fn read(tables: &Tables, synset: &str, score: Option<f32>) -> Result<Self> {
        let rows = tables.rows("wordnet_synsets", synset, &["lemmas", "gloss"])?;
        Ok(Self {
            synset: synset.into(),
            lemmas: rows.text("lemmas").collect(),
            gloss: rows.text("gloss").collect(),
            score,
        })
    }
}
