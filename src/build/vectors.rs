//! Tables that name the rows of a matrix.

use std::sync::OnceLock;

use rayon::prelude::*;
use sensemill_base::{Interner, Map, Result, Scored, keep_best};
use sensemill_table::{Matrix, Table};
use sensemill_text::Pos;

use crate::counts::Vocabulary;
use crate::senses::SenseName;
use crate::vectors::{add_scaled, cosine, norm};

/// Word vectors. A word's id is its row.
pub struct Vectors {
    /// Those from a file keep its capitals.
    pub words: Vocabulary,
    /// Each word's place by frequency, from 1.
    pub ranks: Vec<u32>,
    pub matrix: Matrix,
    /// For each spelling that has capitals, lower-cased, its most frequent word.
    capitalised: OnceLock<Map<String, u32>>,
}

impl Vectors {
    /// Reads `vectors` or `context_vectors`.
    pub fn read(table: &Table) -> Result<Self> {
        let (mut words, mut ranks) = (Vocabulary::default(), Vec::new());
        for batch in table.batches(&["word", "pos", "rank"]) {
            let batch = batch?;
            for (word, pos) in batch.text("word").iter().zip(batch.text("pos").map(Pos::from_name_or_x)) {
                words.push(word, pos);
            }
            ranks.extend(batch.int32("rank").iter().map(|&rank| rank as u32));
        }
        Ok(Self { words, ranks, matrix: table.matrix()?, capitalised: OnceLock::new() })
    }

    /// The word with that tag, or else the most frequent one that is spelled so, or else one that differs in case.
    pub fn find(&self, word: &str, pos: Option<Pos>) -> Option<u32> {
        let spelled = |word: &str| {
            let tagged = pos.and_then(|pos| self.words.id(word, pos));
            tagged.or_else(|| self.words.spelled(word).min_by_key(|&id| self.ranks[id as usize]))
        };
        spelled(word).or_else(|| {
            let lower = word.to_lowercase();
            spelled(&lower).or_else(|| self.capitalised().get(&lower).copied())
        })
    }

    /// For a lower-cased word: "Berlin" says more than the rare "berlin".
    pub fn most_frequent_case(&self, word: &str, pos: Pos) -> Option<u32> {
        let capitalised =
            self.capitalised().get(word).copied().filter(|&id| [pos, Pos::X].contains(&self.words.pos(id)));
        self.find(word, Some(pos)).into_iter().chain(capitalised).min_by_key(|&id| self.ranks[id as usize])
    }

    /// The word as a noun or a name, whichever is more frequent, or else as anything.
    pub fn noun(&self, word: &str) -> Option<u32> {
        let nouns = self.words.spelled(word).filter(|&id| self.may_be_noun(id));
        nouns.min_by_key(|&id| self.ranks[id as usize]).or_else(|| self.find(word, None))
    }

    pub fn may_be_noun(&self, id: u32) -> bool {
        matches!(self.words.pos(id), Pos::Noun | Pos::Propn | Pos::X)
    }

    pub fn vector(&self, word: &str, pos: Option<Pos>) -> Option<&[f32]> {
        self.find(word, pos).map(|id| self.matrix.row(id))
    }

    /// The mean of the unit vectors of those words that have one.
    pub fn mean<'a>(&self, words: impl IntoIterator<Item = (&'a str, Option<Pos>)>) -> Option<Vec<f32>> {
        let vectors = words.into_iter().filter_map(|(word, pos)| self.vector(word, pos));
        let lengths: Vec<_> = vectors.map(|row| (row, norm(row))).filter(|row| row.1 > 0.0).collect();
        let mut mean = vec![0.0; self.matrix.dimensions()];
        lengths.iter().for_each(|(row, length)| add_scaled(&mut mean, 1.0 / (length * lengths.len() as f32), row));
        (!lengths.is_empty()).then_some(mean)
    }

    /// The ids of the `count` most frequent words, or of all if that is 0, most frequent first.
    pub fn most_frequent(&self, count: usize) -> Vec<u32> {
        let mut ids: Vec<u32> = (0..self.words.len() as u32).collect();
        ids.sort_unstable_by_key(|&id| self.ranks[id as usize]);
        ids.truncate(if count == 0 { usize::MAX } else { count });
        ids
    }

    /// The words in lower case, as all other tables spell them, and each row's among them.
    pub fn lower_cased(&self) -> (Vocabulary, Vec<u32>) {
        let ids = 0..self.words.len() as u32;
        let lower: Vec<(String, Pos)> =
            ids.map(|id| (self.words.word(id).to_lowercase(), self.words.pos(id))).collect();
        let words: Vocabulary = lower.iter().map(|(word, pos)| (word.as_str(), *pos)).collect();
        let ids = lower.iter().map(|(word, pos)| words.id(word, *pos).expect("it was just added")).collect();
        (words, ids)
    }

    fn capitalised(&self) -> &Map<String, u32> {
        self.capitalised.get_or_init(|| {
            let mut ids = self.most_frequent(0);
            ids.retain(|&id| self.words.word(id).contains(char::is_uppercase));
            ids.into_iter().rev().map(|id| (self.words.word(id).to_lowercase(), id)).collect()
        })
    }
}

/// The vectors of induced senses. A sense's id is its row.
pub struct SenseVectors {
    pub names: Interner,
    pub matrix: Matrix,
}

impl SenseVectors {
    pub fn read(table: &Table) -> Result<Self> {
        Ok(Self { names: super::read_names(table, &["sense"])?, matrix: table.matrix()? })
    }

    pub fn name(&self, sense: u32) -> SenseName<'_> {
        SenseName::parse(&self.names[sense]).expect("the stage takes its names from an inventory")
    }

    /// The `k` senses of other words that are nearest to the named one.
    pub fn nearest(&self, name: &str, k: usize) -> Vec<String> {
        let Some(sense) = self.names.id(name) else { return Vec::new() };
        let own: Vec<u32> = self.senses_of(self.name(sense).word).collect();
        let score = |other| (!own.contains(&other)).then(|| cosine(self.matrix.row(sense), self.matrix.row(other)));
        nearest(self.names.len(), k, score).into_iter().map(|near| self.names[near].to_owned()).collect()
    }

    /// The senses of a lower-cased word, under every tag.
    pub fn senses_of(&self, word: &str) -> impl Iterator<Item = u32> {
        self.names.starting_with(&format!("{word}#")).filter(move |&sense| self.name(sense).word == word)
    }
}

/// The `k` of `0..count` that score best. For a few questions, one pass beats building an index.
pub fn nearest(count: usize, k: usize, score: impl Fn(u32) -> Option<f32> + Sync) -> Vec<u32> {
    let mut best = (0..count as u32).into_par_iter().filter_map(|id| Some(Scored::new(id, score(id)?))).collect();
    keep_best(&mut best, k, Scored::best_first);
    best.iter().map(|near| near.id).collect()
}
