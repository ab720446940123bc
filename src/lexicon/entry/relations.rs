//! The words that a word is related to, with their scores.

use std::cmp::Reverse;

use schemars::JsonSchema;
use sensemill_base::{Result, keep_best};
use sensemill_text::Pos;
use serde::Serialize;

use super::spelling::Word;
use crate::build::claims::Claims;
use crate::build::{Rows, Tables};

/// A word that occurs in similar contexts.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Neighbor {
    pub word: String,
    #[schemars(with = "String")]
    pub pos: Pos,
    /// A cosine, or a count of shared features.
    pub score: f32,
}

/// A word that can stand for another.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Synonym {
    pub word: String,
    /// `synonym`, `variant` for another spelling, or `acronym`.
    pub kind: String,
    /// The tag of both words.
    #[schemars(with = "String")]
    pub pos: Pos,
    /// The chance that the two mean the same.
    pub score: f32,
    /// Whether a search for the word can safely find it too.
    pub shown: bool,
    /// The sentence that best shows the two together.
    pub sentence: Option<String>,
}

/// A broader word.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Hypernym {
    pub word: String,
    /// Its own sense, if one fits.
    pub sense: Option<String>,
    /// The sense of the narrower word that it holds for, if one fits.
    pub of_sense: Option<String>,
    /// The chance that a gold resource confirms the pair, which is a low bound on its truth.
    pub score: f32,
    /// Whether it is likely enough to be given by default.
    pub shown: bool,
}

pub fn neighbors(tables: &Tables, lemma: &str, word: Word, limit: usize) -> Result<Vec<Neighbor>> {
    let rows = tables.rows("thesaurus", lemma, &["pos", "neighbor", "neighbor_pos", "score"])?;
    let cells =
        rows.text("neighbor").zip(rows.text("neighbor_pos").map(Pos::from_name_or_x)).zip(rows.float32("score"));
    let own = rows.matching("pos", tag(tables, lemma, word, &rows)?.name(), cells).take(limit);
    Ok(own.map(|((word, pos), score)| Neighbor { word: word.into(), pos, score }).collect())
}

pub fn synonyms(tables: &Tables, lemma: &str, word: Word, limit: usize) -> Result<Vec<Synonym>> {
    let pos = tag(tables, lemma, word, &tables.rows("synonyms", lemma, &["pos"])?)?;
    Ok(all_synonyms(tables, lemma)?.into_iter().filter(|it| it.shown && it.pos == pos).take(limit).collect())
}

/// The doubtful ones too, by tag and then by falling score.
pub(crate) fn all_synonyms(tables: &Tables, lemma: &str) -> Result<Vec<Synonym>> {
    let rows = tables.rows("synonyms", lemma, &["pos", "synonym", "kind", "score"])?;
    let optional = |column| match tables.has_column("synonyms", column)? {
        true => tables.rows("synonyms", lemma, &[column]),
        false => Ok(Rows::default()),
    };
    let (marks, quotes) = (optional("shown")?, optional("sentence")?);
    let (mut marks, mut quotes) = (marks.int32("shown"), quotes.text("sentence"));
    let cells = rows.text("synonym").zip(rows.text("pos")).zip(rows.text("kind")).zip(rows.float32("score"));
    let described = cells.map(|(((word, pos), kind), score)| Synonym {
        word: word.into(),
        pos: Pos::from_name_or_x(pos),
        kind: kind.into(),
        score,
        shown: marks.next() != Some(0),
        sentence: quotes.next().filter(|text| !text.is_empty()).map(String::from),
    });
    Ok(described.collect())
}

pub fn hypernyms(tables: &Tables, lemma: &str, _: Word, limit: usize) -> Result<Vec<Hypernym>> {
    let mut found = all_hypernyms(tables, lemma)?;
    found.retain(|hypernym| hypernym.shown);
    keep_best(&mut found, limit, |a, b| {
        b.score.total_cmp(&a.score).then_with(|| (&a.word, &a.of_sense).cmp(&(&b.word, &b.of_sense)))
    });
    Ok(found)
}

/// The doubtful ones too, by sense and then by falling score.
pub(crate) fn all_hypernyms(tables: &Tables, lemma: &str) -> Result<Vec<Hypernym>> {
    let (claims, name) = (Claims::of_word(tables, lemma)?, |name: &str| (!name.is_empty()).then(|| name.to_owned()));
    let described = claims.all().zip(claims.hypernym_senses()).map(|(claim, sense)| Hypernym {
        word: claim.hypernym.into(),
        sense: name(sense),
        of_sense: name(claim.sense),
        score: claim.score,
        shown: claim.is_shown,
    });
    Ok(described.collect())
}

/// The tag that was asked for, or else the most frequent of those that the rows have.
fn tag(tables: &Tables, lemma: &str, word: Word, rows: &Rows) -> Result<Pos> {
    let mut tags: Vec<Pos> = rows.text("pos").map(Pos::from_name_or_x).collect();
    tags.dedup();
    let counted =
        tags.into_iter().map(|pos| Ok((Reverse(tables.count(lemma, pos)?), pos))).collect::<Result<Vec<_>>>()?;
    Ok(word.pos.or(counted.into_iter().min().map(|(_, pos)| pos)).unwrap_or(Pos::X))
}
