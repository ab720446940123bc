//! How similar two words are by a build's word or sense vectors.

use std::sync::Arc;

use sensemill_base::{Map, Result, Set};
use sensemill_table::Table;
use sensemill_text::{Language, Pos};

use super::mention::Mention;
use crate::build::{SenseVectors, Tables, Vectors};
use crate::vectors::{SenseSimilarity, cosine};

/// A sense whose cosine with the context is this much lower is e times less likely.
const TEMPERATURE: f32 = 0.05;
/// The most frequent words say nothing of a context.
const COMMON_WORDS: u32 = 100;

pub struct VectorSimilarity {
    pub words: Arc<Vectors>,
    senses: Option<Arc<SenseVectors>>,
    /// Vectors that were trained here are of lemmas. This holds the lemmas of the wanted forms that have no vector.
    lemmas: Map<String, String>,
}

impl VectorSimilarity {
    /// For comparing these mentions.
    pub fn open<'a>(tables: &Tables, mentions: impl Iterator<Item = Mention<'a>>) -> Result<Self> {
        let (words, senses, language) = (tables.vectors()?, tables.sense_vectors()?, tables.language()?);
        let wanted = mentions.flat_map(|it| it.context.iter().map(String::as_str).chain([it.word]));
        let missing: Set<&str> = wanted.filter(|word| words.find(word, None).is_none()).collect();
        let forms = tables.optional_table("forms")?.filter(|_| !missing.is_empty());
        let lemmas = forms.map(|forms| read_lemmas(&forms, &missing, language)).transpose()?.unwrap_or_default();
        Ok(Self { words, senses, lemmas })
    }

    /// By a measure of their senses, or with none by the cosine of the words' own vectors.
    pub fn by(&self, measure: Option<SenseSimilarity>, [first, second]: [Mention; 2]) -> Option<f32> {
        match measure {
            Some(measure) => measure.of(&self.senses_of(first), &self.senses_of(second)),
            None => Some(cosine(self.vector(first)?, self.vector(second)?)),
        }
    }

    fn lemma<'a>(&'a self, word: &'a str) -> &'a str {
        self.lemmas.get(word).map_or(word, String::as_str)
    }

    fn vector(&self, mention: Mention) -> Option<&[f32]> {
        self.words.vector(self.lemma(mention.word), mention.pos)
    }

    /// Those of the word's tag, each with its chance in the context. A word with none has its own vector as its one.
    fn senses_of(&self, mention: Mention) -> Vec<(&[f32], f32)> {
        let word = self.lemma(mention.word);
        let tag = self.words.find(word, mention.pos).map(|id| self.words.words.pos(id)).unwrap_or(Pos::X);
        let fits = |pos: Pos| pos == tag || [pos, tag].contains(&Pos::X);
        let mut vectors: Vec<&[f32]> = Vec::new();
        if let Some(senses) = &self.senses {
            let own = senses.senses_of(word).filter(|&sense| fits(senses.name(sense).pos));
            vectors.extend(own.map(|sense| senses.matrix.row(sense)));
        }
        vectors.extend(self.vector(mention).filter(|_| vectors.is_empty()));
        let is_telling =
            |word: &&str| self.words.find(word, None).is_some_and(|id| self.words.ranks[id as usize] > COMMON_WORDS);
        let context = self
            .words
            .mean(mention.context.iter().map(|word| self.lemma(word)).filter(is_telling).map(|word| (word, None)));
        let chance = |vector| context.as_ref().map_or(1.0, |context| (cosine(vector, context) / TEMPERATURE).exp());
        vectors.into_iter().map(|vector| (vector, chance(vector))).collect()
    }
}

/// The word that each of these lower-cased forms most often is.
fn read_lemmas(forms: &Table, wanted: &Set<&str>, language: &Language) -> Result<Map<String, String>> {
    let found = forms.scan(&["word", "form", "count"], |batch| {
        let rows = batch.text("form").iter().zip(batch.text("word").iter()).zip(batch.int64("count"));
        let rows = rows.map(|((form, word), &count)| (count, language.fold(form), word));
        Ok(rows
            .filter(|row| wanted.contains(row.1.as_str()))
            .map(|(count, form, word)| (count, form, word.to_owned()))
            .collect::<Vec<_>>())
    })?;
    let mut found = found.concat();
    found.sort_unstable();
    Ok(found.into_iter().map(|(_, form, word)| (form, word)).collect())
}
