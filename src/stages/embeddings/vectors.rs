//! `vectors` and `context_vectors`: trained on the corpus, or read from the user's file.

use std::cmp::Reverse;

use rayon::prelude::*;
use sensemill_base::{Buffer, Error, Result};
use sensemill_runner::{Input, Job, OneTask, Part, settings};
use sensemill_text::{Pos, Shard};

use crate::build::{FeatureMatrix, WordColumns, read_words};
use crate::counts::Vocabulary;
use crate::formats::vectors::{self as files, Options, keys};
use crate::stages::corpus;
use crate::stages::word_rows::WordRows;
use crate::vectors::{Architecture, Features, SENTENCE_END, Word2Vec, centre};

settings! {
    pub struct Stage {
        /// `skipgram`, which predicts a word from each word near it, or `cbow`, from their mean.
        model: Architecture = Architecture::Skipgram,
        /// The length of a vector.
        dimensions: usize = 200 => 1..=4096,
        /// The most words on each side that count as context.
        window: usize = 5 => 1..=100,
        /// The random words that each true one is set against.
        negatives: usize = 5 => 1..=100,
        /// A word seen fewer times gets no vector.
        min_count: u64 = 5 => 1..,
        /// Words with a greater share of the tokens are thinned out; 0 for none.
        sample: f64 = 1e-4 => 0.0..=1.0,
        /// The passes over the corpus. With 0 there are 3, or more over a small corpus, up to 30.
        epochs: usize = 0 => 0..=10_000,
        /// The learning rate at the start.
        rate: f32 = 0.025 => 1e-4..=1.0,
        /// Give each tag of a lemma a vector of its own.
        tags: bool = true,
        /// In parsed text, with `tags`: the steps on the dependencies of `word_features`, for each token of the text.
        dependencies: f32 = 0.0 => 0.0..=10.0,
        /// Take from each trained vector the mean of the frequent words of its tag, which all have in common.
        centre: bool = false,
        /// Keep only this many of the most frequent words, which in a file are the first; 0 for all.
        max_words: usize = 0,
        /// In a file, leave out a word that is not UTF-8, where it would otherwise be an error.
        skip_bad_words: bool = false,
    }
}

/// By default a small corpus is passed over until about this many tokens are seen.
const ENOUGH_TOKENS: u64 = 100_000_000;
/// The count from which a word is learnt well enough to speak for its tag.
const FREQUENT: u64 = 50;

impl OneTask for Stage {
    const NAME: &str = "vectors";
    const VERSION: u32 = 1;
    const INPUTS: &[Input] =
        &[corpus::SENTENCES, corpus::TOKEN_TYPES, Input::table("words"), corpus::DUPLICATES, corpus::TERMS];
    const OUTPUTS: &[&str] = &["vectors", "context_vectors"];
    const SEEDED: bool = true;
    const IMPORTS: bool = true;

    fn more_inputs(&self) -> Vec<Input> {
        (self.tags && self.dependencies > 0.0).then_some(Input::table("word_features")).into_iter().collect()
    }

    fn run(&self, job: &Job, part: &Part) -> Result<()> {
        if job.files("files").is_empty() { self.train(job, part) } else { self.import(job, part) }
    }
}

impl Stage {
    fn max_words(&self) -> usize {
        if self.max_words == 0 { usize::MAX } else { self.max_words }
    }

    fn tag(&self, pos: Pos) -> Pos {
        if self.tags { pos } else { Pos::X }
    }

    fn train(&self, job: &Job, part: &Part) -> Result<()> {
        let (corpus, (words, counts)) = (corpus::open(job)?, self.vocabulary(job)?);
        let encode = |shard| job.go_on().and_then(|()| self.encode(&corpus.shard(shard)?, &words));
        let text = (0..corpus.shard_count()).into_par_iter().map(encode).collect::<Result<Vec<_>>>()?;
        let tokens: u64 = text.iter().map(|piece| piece.len() as u64).sum();
        let epochs = if self.epochs > 0 { self.epochs } else { (ENOUGH_TOKENS / tokens).clamp(3, 30) as usize };
        job.expect_work(tokens * epochs as u64);
        let &Self { model: architecture, dimensions, window, negatives, sample, rate, .. } = self;
        let trainer = Word2Vec { architecture, dimensions, window, negatives, sample, epochs, rate, seed: job.seed() };
        let features = match job.optional_table("word_features")? {
            Some(table) if corpus.is_parsed()? => {
                let FeatureMatrix { cells, features } = FeatureMatrix::by_count(&table, &words)?;
                Features::new(&cells, features, self.dependencies)?
            }
            _ => None,
        };
        let mut trained = trainer.train_with(&counts, &text, features.as_ref(), &|work| job.advance(work))?;
        if self.centre {
            for &pos in Pos::ALL {
                let rows: Vec<u32> = (0..words.len() as u32).filter(|&word| words.pos(word) == pos).collect();
                centre(&mut trained.words, &rows, |word| counts[word as usize] >= FREQUENT);
            }
        }
        let mut ranks = vec![0; words.len()];
        by_frequency(&counts).into_iter().zip(1..).for_each(|(word, rank)| ranks[word] = rank);
        for (output, matrix) in [("vectors", &trained.words), ("context_vectors", &trained.contexts)] {
            write_words(output, &words, &ranks, part)?;
            part.matrix(output, matrix)?;
        }
        Ok(())
    }

    fn vocabulary(&self, job: &Job) -> Result<(Vocabulary, Vec<u64>)> {
        let (all, all_counts) = read_words(&job.table("words")?, if self.tags { self.min_count } else { 1 })?;
        let ids: Vec<u32> = (0..all.len() as u32).collect();
        let merged: Vec<&[u32]> = ids.chunk_by(|&a, &b| !self.tags && all.spelling(a) == all.spelling(b)).collect();
        let counts: Vec<u64> = merged.iter().map(|ids| ids.iter().map(|&id| all_counts[id as usize]).sum()).collect();
        let mut kept = by_frequency(&counts);
        kept.truncate(kept.partition_point(|&word| counts[word] >= self.min_count).min(self.max_words()));
        kept.sort_unstable();
        if kept.is_empty() {
            let cause = format!("no word occurs {} times; give more text, or lower vectors.min_count", self.min_count);
            return Err(Error::Failed(cause));
        }
        let words = kept.iter().map(|&word| merged[word][0]).map(|id| (all.word(id), self.tag(all.pos(id)))).collect();
        Ok((words, kept.into_iter().map(|word| counts[word]).collect()))
    }

    /// Words with no vector are left out, so windows close over them, as in word2vec.
    fn encode(&self, shard: &Shard, words: &Vocabulary) -> Result<Buffer<u32>> {
        let types = shard.types.words.iter().zip(&shard.types.pos);
        let ids: Vec<Option<u32>> = types.map(|(word, &pos)| words.id(word, self.tag(pos))).collect();
        let (mut text, mut length) = (Buffer::zeroed(shard.tokens.len() + shard.spans.len())?, 0);
        let slots = &mut text[..];
        for sentence in shard.sentences() {
            for id in sentence.tokens.iter().filter_map(|&token| ids[token as usize]).chain([SENTENCE_END]) {
                slots[length] = id;
                length += 1;
            }
        }
        text.truncate(length);
        Ok(text)
    }

    fn import(&self, job: &Job, part: &Part) -> Result<()> {
        let paths: Vec<_> = job.files("files").iter().map(|file| file.path.as_path()).collect();
        let mut file =
            files::read(&paths, Options { max_words: self.max_words(), skip_bad_words: self.skip_bad_words })?;
        let mut named: Vec<((String, Pos), u32)> = file.keys.iter().map(keys::parse).zip(0..).collect();
        named.par_sort_unstable();
        named.dedup_by(|later, first| later.0 == first.0);
        file.left_out.insert("later vectors of a word that repeats", file.keys.len() - named.len());
        for (reason, count) in file.left_out.iter().filter(|(_, count)| **count > 0) {
            job.note(format!("left out {reason}: {count}"));
        }
        let words: Vocabulary = named.iter().map(|((word, pos), _)| (word.as_str(), *pos)).collect();
        let ranks: Vec<i32> = named.iter().map(|&(_, row)| row as i32 + 1).collect();
        for (output, rows) in [("vectors", &file.vectors), ("context_vectors", &file.contexts)] {
            let count = if rows.is_empty() { 0 } else { named.len() };
            write_words(output, &words, &ranks[..count], part)?;
            part.matrix_rows(output, rows.dimensions, named[..count].iter().map(|&(_, row)| rows.row(row)))?;
        }
        Ok(())
    }
}

fn by_frequency(counts: &[u64]) -> Vec<usize> {
    let mut words: Vec<usize> = (0..counts.len()).collect();
    words.sort_by_key(|&word| Reverse(counts[word]));
    words
}

fn write_words(output: &str, words: &Vocabulary, ranks: &[i32], part: &Part) -> Result<()> {
    let rows: Vec<(u32, i32)> = (0..).zip(ranks.iter().copied()).collect();
    part.rows(output, &rows)
        .words(WordColumns::WORD, words, |row| row.0)
        .int32("row", |row| row.0 as i32)
        .int32("rank", |row| row.1)
        .write()
}
