//! `thesaurus` from vectors: each word's nearest neighbours by cosine. They are found when the stage opens, and
//! written a range of words to a task.

use std::ops::Range;

use sensemill_base::{Result, Scored, keep_best};
use sensemill_runner::{Input, Job, Kind, Part, Tasks, settings};
use sensemill_text::Pos;

use crate::build::{Vectors, read_counts};
use crate::counts::Vocabulary;
use crate::graph::Graph;
use crate::stages::{edits, id_ranges, thesaurus_rows};
use crate::vectors::{Group, Neighbors, Search, norm};

settings! {
    pub struct Settings {
        /// The neighbours that each word keeps.
        neighbors: usize = 200 => 1..=10_000,
        /// `exact`, `approximate`, or `auto`, which is exact up to 200,000 words.
        search: Search = Search::Auto,
        /// Compare only words with the same tag.
        same_pos: bool = true,
        /// With a corpus: a word seen fewer times gets neighbours but is none, as its vector is mostly noise. The 5,000
        /// most frequent words always count.
        min_neighbor_count: u64 = 0,
        /// Take only this many of the most frequent words; 0 for all.
        max_words: usize = 0,
    }
}

const LEAST_NEIGHBOR_WORDS: usize = 5000;
const WORDS_PER_TASK: usize = 2500;

pub struct Stage {
    neighbors: usize,
    words: Vocabulary,
    /// For each vector, its word. Vectors that differ only in case share one.
    word_of: Vec<u32>,
    /// For each word, its vectors.
    rows_of: Vec<Vec<u32>>,
    nearest: Graph,
}

impl Kind for Stage {
    const NAME: &str = "vector_thesaurus";
    const VERSION: u32 = 1;
    const INPUTS: &[Input] = &[Input::table("vectors"), Input::table("words").optional(), edits::STOP_WORDS];
    const OUTPUTS: &[&str] = &["thesaurus"];
    type Settings = Settings;
    type Task = Range<u32>;

    fn open(settings: Settings, job: &Job) -> Result<Self> {
        let (vectors, stopped) = (Vectors::read(&job.table("vectors")?)?, edits::rules(job, edits::STOP_WORDS)?);
        let (words, word_of) = vectors.lower_cased();
        let mut rows = vectors.most_frequent(settings.max_words);
        let zeros = rows.extract_if(.., |&mut row| !norm(vectors.matrix.row(row)).is_normal()).count();
        if zeros > 0 {
            job.note(format!("words whose vector is all zeros have no neighbours: {zeros}"));
        }
        let word = |row: u32| word_of[row as usize];
        rows.retain(|&row| !stopped.stops(words.word(word(row)), Some(words.pos(word(row)))));
        let counts = job.optional_table("words")?.map(|table| read_counts(&table, &words, u64::MAX)).transpose()?;
        let is_rare =
            |word: u32| counts.as_ref().is_some_and(|counts| counts[word as usize] < settings.min_neighbor_count);
        let mut groups = vec![Group::default(); Pos::ALL.len()];
        for (place, &row) in rows.iter().enumerate() {
            let group = &mut groups[if settings.same_pos { words.pos(word(row)) as usize } else { 0 }];
            if place >= LEAST_NEIGHBOR_WORDS && is_rare(word(row)) { &mut group.guests } else { &mut group.rows }
                .push(row);
        }
        job.expect_work(rows.len() as u64);
        let advance = |work| job.advance(work);
        let found = Neighbors::within(&vectors.matrix, &groups, settings.neighbors, settings.search, &advance)?;
        if let Some(recall) = found.recall {
            job.note(format!("the search was approximate, with a recall of {recall:.3} on a sample"));
        }
        let mut rows_of = vec![Vec::new(); words.len()];
        rows.into_iter().for_each(|row| rows_of[word(row) as usize].push(row));
        Ok(Self { neighbors: settings.neighbors, words, word_of, rows_of, nearest: found.graph })
    }

    fn plan(&self, _: usize, _: &Job, tasks: &mut Tasks<Range<u32>>) -> Result<()> {
        tasks.extend(id_ranges(self.words.len(), WORDS_PER_TASK))
    }

    fn run(&self, words: Range<u32>, _: &Job, part: &Part) -> Result<()> {
        let mut rows = Vec::new();
        words.for_each(|word| rows.extend(thesaurus_rows::ranked(word, &self.neighbors_of(word))));
        if rows.is_empty() { Ok(()) } else { thesaurus_rows::write(&rows, &self.words, part) }
    }

    fn resident_memory(settings: &Settings, job: &Job) -> Result<u64> {
        Ok(Neighbors::working_bytes(job.table("vectors")?.rows(), settings.neighbors))
    }
}

impl Stage {
    /// "Python" and "python" pool their neighbours, as they often hold different senses.
    fn neighbors_of(&self, word: u32) -> Vec<Scored> {
        let all = self.rows_of[word as usize].iter().flat_map(|&row| &self.nearest[row]);
        let mut nearest: Vec<Scored> =
            all.map(|near| Scored::new(self.word_of[near.id as usize], near.score)).collect();
        if self.words.len() < self.word_of.len() {
            nearest.retain(|near| near.id != word);
            nearest.sort_unstable_by(|a, b| a.id.cmp(&b.id).then(a.best_first(b)));
            nearest.dedup_by_key(|near| near.id);
        }
        keep_best(&mut nearest, self.neighbors, Scored::best_first);
        nearest
    }
}
