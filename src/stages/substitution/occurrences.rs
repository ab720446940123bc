//! `occurrences`: a random sample of the uses of some words.

use std::cmp::Reverse;

use rayon::prelude::*;
use sensemill_base::{Result, Set, keep_best};
use sensemill_runner::{Input, Job, OneTask, Part, settings};
use sensemill_text::{Pos, folded};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::build::{WordColumns, read_words};
use crate::counts::Vocabulary;
use crate::disambiguate::Target;
use crate::formats::terms;
use crate::stages::corpus;
use crate::stages::disambiguation::placed::{self, PlacedCorpus, PlacedShard};
use crate::stages::word_rows::WordRows;

/// The tokens that are kept on each side of the word.
const REACH: usize = 40;

settings! {
    pub struct Stage {
        /// The lemmas to find senses of, separated by commas. `--input targets=FILE` gives more, one a line.
        words: String = String::new(),
        /// With no word chosen: this many of the most frequent nouns.
        most_frequent: usize = 50 => 1..,
        /// The uses that are sampled of each word and part of speech.
        per_word: usize = 200 => 1..=2000,
        /// A word that has a part of speech fewer times is left out under it.
        min_count: u64 = 5 => 1..,
        /// So is one that has it in a smaller share of its uses, which are mostly the tagger's slips.
        min_share: f32 = 0.05 => 0.0..=1.0,
    }
}

/// A word's first uses in this order make the sample, however the corpus is cut into shards.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Use {
    word: u32,
    /// It has a capital, though it is tagged as no name. Such a use is often a name all the same.
    may_be_name: bool,
    draw: u64,
    text: String,
    /// In characters.
    start: usize,
    end: usize,
    /// Its document, and its characters there.
    place: (String, [i64; 2]),
}

impl OneTask for Stage {
    const NAME: &str = "occurrences";
    const VERSION: u32 = 4;
    const INPUTS: &[Input] = &[
        corpus::SENTENCES,
        corpus::TOKEN_TYPES,
        corpus::DUPLICATES,
        corpus::TERMS,
        corpus::TERM_PLACES,
        Input::table("words"),
        Input::files("targets").optional(),
    ];
    const OUTPUTS: &[&str] = &["occurrences"];
    const SEEDED: bool = true;

    fn more_inputs(&self) -> Vec<Input> {
        placed::INPUTS.into()
    }

    fn run(&self, job: &Job, part: &Part) -> Result<()> {
        let (words, corpus) = (self.choose(job)?, PlacedCorpus::open(job)?);
        job.expect_work(corpus.shard_count() as u64);
        let of_shard = |index| {
            let uses = self.sample(uses_in(&corpus.shard(index)?, &words, job.seed()));
            job.advance(1).map(|()| uses)
        };
        let both = |one: Vec<Use>, other| Ok(self.sample(one.into_iter().chain(other).collect()));
        let uses = (0..corpus.shard_count()).into_par_iter().map(of_shard).try_reduce(Vec::new, both)?;
        let rows: Vec<(Use, i32)> = without_names(uses).into_iter().zip(1..).collect();
        part.rows("occurrences", &rows)
            .words(WordColumns::WORD, &words, |row| row.0.word)
            .int32("occurrence", |row| row.1)
            .text("text", |row| &row.0.text)
            .int32("start", |row| row.0.start as i32)
            .int32("end", |row| row.0.end as i32)
            .text("document", |row| &row.0.place.0)
            .int64("document_start", |row| row.0.place.1[0])
            .int64("document_end", |row| row.0.place.1[1])
            .write()
    }
}

impl Stage {
    fn choose(&self, job: &Job) -> Result<Vocabulary> {
        let (all, counts) = read_words(&job.table("words")?, self.min_count)?;
        let count = |id: u32| counts[id as usize];
        let mut named: Vec<String> = self.words.split(',').map(|word| folded(word.trim())).collect();
        named.retain(|word| !word.is_empty());
        for file in job.files("targets") {
            named.extend(terms::read_words(&file.path)?);
        }
        let mut chosen = Vec::new();
        if named.is_empty() {
            let is_noun = |&id: &u32| matches!(all.pos(id), Pos::Noun | Pos::X) && all.word(id).chars().count() > 2;
            chosen.extend((0..all.len() as u32).filter(is_noun));
            keep_best(&mut chosen, self.most_frequent, |&a, &b| (Reverse(count(a)), a).cmp(&(Reverse(count(b)), b)));
            job.note(format!("took the {} most frequent nouns; choose words with --input targets=FILE", chosen.len()));
        }
        for word in &named {
            let least = self.min_share * all.spelled(word).map(count).sum::<u64>() as f32;
            chosen.extend(all.spelled(word).filter(|&id| count(id) as f32 >= least));
        }
        named.retain(|word| all.spelled(word).is_empty());
        if !named.is_empty() {
            job.note(format!("not a lemma that the corpus has {} times or more: {}", self.min_count, named.join(", ")));
        }
        Ok(chosen.into_iter().map(|id| (all.word(id), all.pos(id))).collect())
    }

    fn sample(&self, mut uses: Vec<Use>) -> Vec<Use> {
        uses.sort_unstable();
        let (mut word, mut seen) = (u32::MAX, 0);
        uses.retain(|it| {
            (word, seen) = (it.word, if it.word == word { seen + 1 } else { 1 });
            seen <= self.per_word
        });
        uses
    }
}

/// Drops the uses that may be names, unless they are most of their word's, as with a German noun.
fn without_names(mut uses: Vec<Use>) -> Vec<Use> {
    let of_words = uses.chunk_by(|a, b| a.word == b.word);
    let capitalised: Set<u32> = of_words.filter(|own| own[own.len() / 2].may_be_name).map(|own| own[0].word).collect();
    uses.retain(|it| !it.may_be_name || capitalised.contains(&it.word));
    uses
}

fn uses_in(placed: &PlacedShard, words: &Vocabulary, seed: u64) -> Vec<Use> {
    let shard = &placed.shard;
    let ids: Vec<_> = shard.types.words.iter().zip(&shard.types.pos).map(|(word, &pos)| words.id(word, pos)).collect();
    let mut uses = Vec::new();
    for (number, sentence) in shard.sentences().enumerate() {
        let chosen = sentence.tokens.iter().enumerate().filter_map(|(at, &token)| Some((at, ids[token as usize]?)));
        // Two uses in one sentence are alike enough to pass for a sense.
        let mut seen = Set::default();
        let firsts = chosen.filter(|&(_, word)| seen.insert(word));
        uses.extend(firsts.map(|(at, word)| Use::new(word, placed, Target { sentence: number, at }, seed)));
    }
    uses
}

impl Use {
    fn new(word: u32, placed: &PlacedShard, target: Target, seed: u64) -> Self {
        let (sentence, at) = (target.sentence(&placed.shard), target.at);
        let place = (placed.id(placed.document(target)).to_owned(), placed.characters(target));
        let first = at.saturating_sub(REACH);
        let (text, end) = (sentence.text(first..sentence.len().min(at + REACH + 1)), sentence.text(first..at + 1));
        let end = end.chars().count();
        let draw = xxh3_64_with_seed(text.as_bytes(), seed.wrapping_add(end as u64));
        let is_common = !matches!(sentence.pos(at), Pos::Propn | Pos::X);
        let may_be_name = is_common && sentence.form(at).starts_with(char::is_uppercase);
        Self { word, may_be_name, draw, text, start: end - sentence.form(at).chars().count(), end, place }
    }
}
