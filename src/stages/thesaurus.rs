//! `thesaurus`: each word's nearest neighbours by their features, a range of words to a task. The cosine takes a
//! second round, as reranking a list needs a figure from every neighbour's own.

use rayon::prelude::*;
use sensemill_base::Result;
use sensemill_runner::{Input, Job, Kind, Loaded, Part, Slice, Tasks, settings};
use sensemill_text::Pos;
use serde::{Deserialize, Serialize};

use super::edits;
use super::thesaurus_rows::{Row, ranked, write};
use crate::build::{FeatureMatrix, WordColumns, read_vocabulary};
use crate::counts::{Reranker, SimilarityIndex, SimilarityScratch, Vocabulary, crowding};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Similarity {
    Shared,
    Cosine,
}

settings! {
    pub struct Settings {
        /// `shared`, the number of features that two words share, or `cosine`, over weighted features.
        similarity: Similarity = Similarity::Cosine,
        /// The neighbours that each word keeps.
        neighbors: usize = 200 => 1..=10_000,
        /// The least score of a neighbour.
        min_similarity: f32 = 0.0,
        /// Compare only words with the same tag.
        same_pos: bool = true,
        /// For the cosine: a feature finds only this many of its heaviest words.
        words_per_feature: usize = 1000 => 2..,
        /// For the cosine: a neighbour with n features is trusted by n / (n + damping), or rare words crowd the lists.
        damping: f32 = 200.0 => 0.0..,
        /// For the cosine: how much a neighbour loses for being near to everything; 0 for nothing.
        hub_penalty: f32 = 0.35 => 0.0..=1.0,
        /// For the cosine: how much a neighbour gains for sharing the word's stem; 0 for nothing.
        spelling_bonus: f32 = 0.8 => 0.0..=10.0,
        /// For the cosine: the share of a frequent word's list that goes to words like its minor senses.
        minor_share: f32 = 0.2 => 0.0..=0.5,
    }
}

const FEATURES_PER_TASK: usize = 260_000;
/// Words with few features still have whole lists, and those are what a task holds.
const NEIGHBORS_PER_TASK: usize = 750_000;
const BYTES_PER_NEIGHBOR: usize = 48;
/// A word with fewer features has too few to spare for a minor sense.
const FREQUENT_FEATURES: usize = 250;
/// The neighbours that stand for a word's main senses.
const MAIN_NEIGHBORS: usize = 60;
/// The rank of a neighbour that was found for a minor sense, until the list is reranked.
const MINOR: i32 = 0;

pub struct Stage {
    settings: Settings,
    words: Loaded<Vocabulary>,
    search: Loaded<Search>,
    reranker: Loaded<Reranker>,
}

struct Search {
    /// One for each tag, or one for all words.
    indexes: Vec<SimilarityIndex>,
    is_frequent: Vec<bool>,
}

#[derive(Serialize, Deserialize)]
pub enum Task {
    Search { words: Slice },
    Rerank { batch: u32 },
}

impl Kind for Stage {
    const NAME: &str = "thesaurus";
    const VERSION: u32 = 2;
    const INPUTS: &[Input] = &[Input::table("word_features"), edits::STOP_WORDS];
    const OUTPUTS: &[&str] = &["thesaurus"];
    type Settings = Settings;
    type Task = Task;

    fn open(settings: Settings, _: &Job) -> Result<Self> {
        Ok(Self { settings, words: Loaded::new(), search: Loaded::new(), reranker: Loaded::new() })
    }

    fn rounds(&self) -> usize {
        if self.settings.similarity == Similarity::Cosine { 2 } else { 1 }
    }

    fn load(&self, round: usize, job: &Job) -> Result<()> {
        self.load_words(job)?;
        if round == 0 {
            return self.search.fill(|| Search::load(&self.settings, &self.words, job));
        }
        let Settings { hub_penalty, spelling_bonus, .. } = self.settings;
        let crowdings: Vec<f32> = job.spilled("crowdings")?.collect(0..1)?;
        self.reranker.fill(|| Ok(Reranker::new(&self.words, &crowdings, hub_penalty, spelling_bonus)))
    }

    fn plan(&self, round: usize, job: &Job, tasks: &mut Tasks<Task>) -> Result<()> {
        let task = |words: Slice| if round == 0 { Task::Search { words } } else { Task::Rerank { batch: words.index } };
        self.load_words(job)?;
        let by_features = job.table("word_features")?.rows().div_ceil(FEATURES_PER_TASK);
        let by_neighbors =
            (self.words.len() * self.settings.neighbors.min(self.words.len())).div_ceil(NEIGHBORS_PER_TASK);
        tasks.extend(Slice::each_of(by_features.max(by_neighbors)).map(task))
    }

    fn run(&self, task: Task, job: &Job, part: &Part) -> Result<()> {
        let Settings { similarity, neighbors, min_similarity, .. } = self.settings;
        match task {
            Task::Search { words } if similarity == Similarity::Shared => {
                write(&self.search(words, neighbors, min_similarity).0, &self.words, part)
            }
            Task::Search { words } => {
                let (rows, crowdings) = self.search(words, neighbors + neighbors / 4, 0.0);
                part.spill("nearest")?.whole(part.index() as u32, &rows)?;
                part.spill("crowdings")?.whole(0, &crowdings)
            }
            Task::Rerank { batch } => {
                let mut rows = Vec::new();
                let found: Vec<Row> = job.spilled("nearest")?.collect(batch..batch + 1)?;
                for found in found.chunk_by(|a, b| a.word == b.word) {
                    let of_kind = |minor| {
                        found.iter().filter(move |row| (row.rank == MINOR) == minor).map(|row| row.neighbor).collect()
                    };
                    let nearest = self.reranker.rerank(
                        found[0].word,
                        of_kind(false),
                        of_kind(true),
                        neighbors,
                        self.settings.minor_places(),
                    );
                    rows.extend(ranked(found[0].word, &nearest).take_while(|row| row.neighbor.score >= min_similarity));
                }
                write(&rows, &self.words, part)
            }
        }
    }

    fn task_memory(&self, _: usize) -> u64 {
        (NEIGHBORS_PER_TASK * BYTES_PER_NEIGHBOR) as u64
    }
}

impl Search {
    fn load(settings: &Settings, words: &Vocabulary, job: &Job) -> Result<Self> {
        let table = job.table("word_features")?;
        let cosine = settings.similarity == Similarity::Cosine;
        let (FeatureMatrix { cells, features }, limit, damping) = if cosine {
            let mut matrix = FeatureMatrix::by_association(&table, words, 1)?;
            matrix.cells.normalise_rows();
            (matrix, settings.words_per_feature, settings.damping)
        } else {
            (FeatureMatrix::unweighted(&table, words)?, usize::MAX, 0.0)
        };
        let appeal = |word: u32| cells[word].len() as f32 / (cells[word].len() as f32 + damping);
        let mut groups = vec![Vec::new(); Pos::ALL.len()];
        let stopped = edits::rules(job, edits::STOP_WORDS)?;
        for rule in stopped
            .all()
            .iter()
            .filter(|rule| !words.spelled(&rule.subject.word).any(|word| rule.subject.allows(words.pos(word))))
        {
            job.note(rule.unmatched());
        }
        let wanted = cells.nodes().filter(|&word| !stopped.stops(words.word(word), Some(words.pos(word))));
        wanted.for_each(|word| groups[settings.group(words.pos(word))].push(word));
        let index = |rows: Vec<u32>| SimilarityIndex::new(&cells, features, rows, limit, appeal);
        let indexes = groups.into_par_iter().with_max_len(1).map(index).collect::<Result<_>>()?;
        let is_frequent = cells.nodes().map(|word| cosine && cells[word].len() >= FREQUENT_FEATURES).collect();
        Ok(Self { indexes, is_frequent })
    }
}

impl Stage {
    fn load_words(&self, job: &Job) -> Result<()> {
        self.words.fill(|| read_vocabulary(&job.table("word_features")?, &[WordColumns::WORD]))
    }

    fn search(&self, words: Slice, k: usize, least: f32) -> (Vec<Row>, Vec<f32>) {
        let words = words.of(self.words.len());
        let (mut scratch, mut rows, mut crowdings) =
            (SimilarityScratch::default(), Vec::with_capacity(words.len() * k.min(250)), Vec::new());
        for word in words {
            let index = &self.search.indexes[self.settings.group(self.words.pos(word))];
            let nearest = index.nearest(word, k, least, &mut scratch);
            rows.extend(ranked(word, nearest));
            crowdings.push(crowding(nearest));
            if self.search.is_frequent[word as usize] && nearest.len() == k && self.settings.minor_places() > 0 {
                let main = nearest[..k.min(MAIN_NEIGHBORS)].to_vec();
                let minor = index.nearest_otherwise(word, &main, 2 * self.settings.minor_places(), &mut scratch);
                rows.extend(minor.iter().map(|&neighbor| Row { word, neighbor, rank: MINOR }));
            }
        }
        (rows, crowdings)
    }
}

impl Settings {
    fn minor_places(&self) -> usize {
        (self.neighbors as f32 * self.minor_share) as usize
    }

    fn group(&self, pos: Pos) -> usize {
        if self.same_pos { pos as usize } else { 0 }
    }
}
