//! A trained projection, which names hypernyms for any word with a vector.

use sensemill_base::{Result, Scored, Set};
use sensemill_table::Table;
use sensemill_text::normal;
use serde::Serialize;

use super::{Vectors, WordColumns};
use crate::taxonomy::Predictor;
use crate::vectors::Projection;
use crate::wordnet::word_of;

/// A word's own spelling, and its variants in case and tag, may be among its best candidates.
const SPARE: usize = 5;

pub struct HypernymModel {
    pub vectors: Vectors,
    projections: Vec<Projection>,
    candidates: Vec<Scored>,
}

/// What a projection says of one word.
#[derive(Clone, Debug, Serialize)]
pub struct Predictions {
    pub word: String,
    /// The best first. None for a word with no vector.
    pub hypernyms: Option<Vec<Prediction>>,
}

/// A word that a projection takes for a hypernym.
#[derive(Clone, Debug, Serialize)]
pub struct Prediction {
    pub hypernym: String,
    pub score: f32,
}

impl HypernymModel {
    pub fn read(table: impl Fn(&str) -> Result<Table>) -> Result<Self> {
        let (rows, vectors) = (table("projection")?.matrix()?, Vectors::read(&table("vectors")?)?);
        let width = rows.dimensions();
        let projection = |rows: &[f32]| Projection {
            matrix: rows[..width * width].to_vec(),
            centre: rows[width * width..].to_vec(),
        };
        let candidates = table("hypernym_candidates")?.scan(&["word", "pos", "bonus"], |batch| {
            let rows = WordColumns::WORD.ids(&batch, &vectors.words).into_iter().zip(batch.float32("bonus"));
            Ok(rows.map(|(row, &bonus)| Scored::new(row, bonus)).collect::<Vec<_>>())
        })?;
        Ok(Self {
            projections: rows.chunks(width * (width + 1)).map(projection).collect(),
            candidates: candidates.concat(),
            vectors,
        })
    }

    /// `predict` for words as they were typed.
    pub fn describe(&self, typed: &[&str], k: usize) -> Result<Vec<Predictions>> {
        let words: Vec<String> = typed.iter().map(|word| word_of(normal(word).trim())).collect();
        let predictions = self.predict(&words.iter().map(String::as_str).collect::<Vec<_>>(), k)?;
        Ok(words.into_iter().zip(predictions).map(|(word, hypernyms)| Predictions { word, hypernyms }).collect())
    }

    /// For each word, its `k` best hypernyms in lower case; None if it has no vector. A term with no vector of its own
    /// has the mean of its words'.
    pub fn predict(&self, words: &[&str], k: usize) -> Result<Vec<Option<Vec<Prediction>>>> {
        let Self { vectors, projections, candidates } = self;
        let vector = |word: &&str| {
            let own = vectors.noun(word).map(|row| vectors.matrix.row(row).to_vec());
            own.or_else(|| vectors.mean(word.split(' ').map(|word| (word, None))))
        };
        let found: Vec<Option<Vec<f32>>> = words.iter().map(vector).collect();
        let known: Vec<&[f32]> = found.iter().flatten().map(Vec::as_slice).collect();
        let mut best = Predictor::new(&vectors.matrix, projections, candidates)?.predict(&known, k + SPARE).into_iter();
        let named = |word: &str, best: Vec<Scored>| {
            let mut seen = Set::from_iter([word.to_lowercase()]);
            let named = best
                .iter()
                .map(|it| Prediction { hypernym: vectors.words.word(it.id).to_lowercase(), score: it.score });
            named.filter(|it| seen.insert(it.hypernym.clone())).take(k).collect()
        };
        Ok(words
            .iter()
            .zip(&found)
            .map(|(word, found)| Some(named(word, found.as_ref().and_then(|_| best.next())?)))
            .collect())
    }
}

/// The pairs of the table `pairs` that have this relation, each as its word and the other.
pub fn read_training_pairs(table: &Table, relation: &str) -> Result<Vec<[String; 2]>> {
    let rows = super::read_texts(table, ["word", "relation", "other"])?.into_iter();
    Ok(rows.filter(|row| row[1] == relation).map(|[word, _, other]| [word, other]).collect())
}
