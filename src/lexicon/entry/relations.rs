//! The words that a word is related to, with their scores.

use std::cmp::Reverse;

use sensemill_base::{Result, keep_best};
use sensemill_text::Pos;
use serde::Serialize;

use super::spelling::Word;
use crate::build::claims::Claims;
use crate::build::{Rows, Tables};

/// A word that occurs in similar contexts.
#[derive(Clone, Debug, Serialize)]
pub struct Neighbor {
    pub word: String,
    pub pos: Pos,
    /// A cosine, or a count of shared features.
    pub score: f32,
}

/// A word that can stand for another.
#[derive(Clone, Debug, Serialize)]
pub struct Synonym {
    pub word: String,
    /// `synonym`, `variant` for another spelling, or `acronym`.
    pub kind: String,
    /// From 0 to 1.
    pub score: f32,
}

/// A broader word.
#[derive(Clone, Debug, Serialize)]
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
    let has_shown = tables.has_column("synonyms", "shown")?;
    let rows =
        tables.rows("synonyms", lemma, &["pos", "synonym", "kind", "score", "shown"][..4 + usize::from(has_shown)])?;
    let shown = has_shown.then(|| rows.int32("shown")).into_iter().flatten().chain(std::iter::repeat(1));
    let cells = rows.text("synonym").zip(rows.text("kind")).zip(rows.float32("score")).zip(shown);
    let own = rows.matching("pos", tag(tables, lemma, word, &rows)?.name(), cells);
    let own = own.filter_map(|(cells, shown)| (shown != 0).then_some(cells)).take(limit);
    Ok(own.map(|((word, kind), score)| Synonym { word: word.into(), kind: kind.into(), score }).collect())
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
pub(super) fn all_hypernyms(tables: &Tables, lemma: &str) -> Result<Vec<Hypernym>> {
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
