//! The claims that a person should look at first.

use std::cmp::Reverse;
use std::ops::Range;

use rayon::prelude::*;
use schemars::JsonSchema;
use sensemill_base::{Result, keep_best};
use sensemill_text::Pos;
use serde::Serialize;

use super::entry::relations::{all_hypernyms, all_synonyms};
use crate::build::Tables;
use crate::build::senses::{self, Detail};

/// The most frequent words, and the best terms, that are gone through.
const WORDS: usize = 3000;
const TERMS: i32 = 1000;
/// A claim is doubtful with such a chance.
const DOUBTFUL: Range<f32> = 0.3..0.65;
/// Of each kind, for one word.
const CLAIMS_PER_WORD: usize = 2;
const MEMBERS_SHOWN: usize = 4;

/// A claim that is about as likely to be false as true.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Doubt {
    /// `hypernym`, `synonym`, `link` or `term`.
    pub kind: &'static str,
    pub word: String,
    /// The word's uses in the corpus.
    pub count: i64,
    /// The sense that it is about.
    pub sense: Option<String>,
    /// A few of that sense's members.
    pub members: Vec<String>,
    /// The other word or the synset; empty for a term.
    pub object: String,
    /// That of a synset.
    pub gloss: Option<String>,
    /// Its chance.
    pub score: f32,
    /// Whether commands and exports give it by default.
    pub shown: bool,
}

pub fn read(tables: &Tables) -> Result<Vec<Doubt>> {
    let frequent_first = |a: &(String, i64), b: &(String, i64)| (b.1, &a.0).cmp(&(a.1, &b.0));
    let mut words = tables.scan("words", &["word", "pos", "count"], |batch| {
        let (words, counts, tags) =
            (batch.text("word"), batch.int64("count"), batch.text("pos").map(Pos::from_name_or_x));
        let mut rows = Vec::from_iter((0..batch.len()).filter(|&row| tags[row].is_nominal()));
        keep_best(&mut rows, WORDS, |&a, &b| (counts[b], a).cmp(&(counts[a], b)));
        rows.into_iter().map(|row| (words.get(row).to_owned(), counts[row])).collect()
    })?;
    keep_best(&mut words, WORDS, frequent_first);
    words.sort_by(|a, b| a.0.cmp(&b.0));
    words.dedup_by(|later, kept| later.0 == kept.0);
    let mut doubts =
        words.par_iter().map(|(word, count)| of_word(tables, word, *count)).collect::<Result<Vec<_>>>()?.concat();
    doubts.extend(tables.scan("terminology", &["word", "count", "score", "rank"], |batch| {
        let (counts, scores, ranks) = (batch.int64("count"), batch.float32("score"), batch.int32("rank"));
        let doubtful = (0..batch.len()).filter(|&row| ranks[row] <= TERMS && scores[row] < DOUBTFUL.end);
        let doubt = |row: usize| {
            let word = batch.text("word").get(row).to_owned();
            Doubt { kind: "term", word, count: counts[row], score: scores[row], shown: true, ..Doubt::default() }
        };
        doubtful.map(doubt).collect()
    })?);
    doubts.sort_by_key(|doubt| Reverse(doubt.count));
    Ok(doubts)
}

fn of_word(tables: &Tables, word: &str, count: i64) -> Result<Vec<Doubt>> {
    let senses = senses::of_word(tables, word, Detail { members: MEMBERS_SHOWN, hypernyms: 0, class_words: None })?;
    let doubt = |kind, sense: Option<String>, object, score, shown| {
        let members = senses.iter().find(|it| Some(&it.name) == sense.as_ref()).map(|it| it.members.clone());
        Doubt {
            kind,
            word: word.into(),
            count,
            members: members.unwrap_or_default(),
            sense,
            object,
            gloss: None,
            score,
            shown,
        }
    };
    let hypernyms =
        all_hypernyms(tables, word)?.into_iter().map(|it| doubt("hypernym", it.of_sense, it.word, it.score, it.shown));
    let synonyms =
        all_synonyms(tables, word)?.into_iter().map(|it| doubt("synonym", None, it.word, it.score, it.shown));
    let links = senses.iter().filter(|sense| sense.pos.is_nominal()).filter_map(|sense| {
        let link = sense.link.clone().or(sense.doubtful_link.clone())?;
        Some(Doubt {
            gloss: Some(link.gloss),
            ..doubt("link", Some(sense.name.clone()), link.synset, link.score?, sense.link.is_some())
        })
    });
    let mut kinds: [Vec<Doubt>; 3] = [hypernyms.collect(), synonyms.collect(), links.collect()];
    for claims in &mut kinds {
        claims.retain(|claim| DOUBTFUL.contains(&claim.score));
        // What users already see matters most.
        claims.sort_by(|a, b| b.shown.cmp(&a.shown).then(b.score.total_cmp(&a.score)));
        claims.truncate(CLAIMS_PER_WORD);
    }
    Ok(kinds.concat())
}
