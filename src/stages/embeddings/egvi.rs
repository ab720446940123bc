//! `senses` by egvi, and their `anti_edges`. Those are found when the stage opens, and then a range of spellings is
//! clustered in each task.

use std::ops::Range;

use sensemill_base::{Result, lasting_id, rng_for};
use sensemill_runner::{Input, Job, Kind, Part, Tasks, settings};
use sensemill_table::Matrix;

use crate::build::{Thesaurus, Vectors, WordColumns};
use crate::graph::DenseGraph;
use crate::senses::{AntiEdgeInducer, Cluster, label};
use crate::stages::id_ranges;
use crate::stages::sense_rows::{self, EarlierIds, Sense};
use crate::stages::word_rows::WordRows;
use crate::vectors::anti_edges;

settings! {
    pub struct Settings {
        /// N: the neighbours of a word among which its anti-edges lie.
        neighbors: usize = 200 => 2..=DenseGraph::MAX_NODES,
        /// K: each is joined to this many of its own neighbours.
        connectivity: usize = 200 => 1..=10_000,
        /// Only this many of the most frequent words get senses.
        words: usize = 100_000 => 1..,
        /// A smaller cluster is no sense, unless it is the word's largest.
        min_size: usize = 3 => 1..,
    }
}

const SPELLINGS_PER_TASK: usize = 5000;
const ANTI_EDGES_PER_PART: usize = 1 << 20;

pub struct Stage {
    settings: Settings,
    thesaurus: Thesaurus,
    order: Vec<u32>,
    /// For each word.
    anti_edges: Vec<Vec<[u32; 2]>>,
    earlier_ids: EarlierIds,
}

impl Kind for Stage {
    const NAME: &str = "egvi";
    const VERSION: u32 = 1;
    const INPUTS: &[Input] = &[Input::table("thesaurus"), Input::table("vectors"), Input::PREVIOUS];
    const OUTPUTS: &[&str] = &["senses", "sense_summary", "anti_edges"];
    const SEEDED: bool = true;
    type Settings = Settings;
    type Task = Range<u32>;

    fn open(settings: Settings, job: &Job) -> Result<Self> {
        let (thesaurus, vectors) = (Thesaurus::read(&job.table("thesaurus")?)?, Vectors::read(&job.table("vectors")?)?);
        let (words, dimensions) = (&thesaurus.words, vectors.matrix.dimensions());
        let rows: Vec<Option<u32>> =
            (0..words.len() as u32).map(|id| vectors.most_frequent_case(words.word(id), words.pos(id))).collect();
        let zeros = vec![0.0; dimensions];
        let matrix = Matrix::from_rows(
            dimensions,
            rows.iter().map(|row| row.map_or(&zeros[..], |row| vectors.matrix.row(row))),
        )?;
        let mut egos: Vec<u32> = (0..words.len() as u32).collect();
        egos.sort_by_key(|&id| rows[id as usize].map_or(u32::MAX, |row| vectors.ranks[row as usize]));
        egos.truncate(settings.words);
        job.expect_work(2 * words.len() as u64);
        let nearest = |word| thesaurus.neighbors.first(word, settings.neighbors);
        let anti_edges = anti_edges(&matrix, nearest, &egos, &|work| job.advance(work))?;
        Ok(Self {
            settings,
            order: sense_rows::spelling_order(words),
            thesaurus,
            anti_edges,
            earlier_ids: EarlierIds::read(job)?,
        })
    }

    fn plan(&self, _: usize, _: &Job, tasks: &mut Tasks<Range<u32>>) -> Result<()> {
        tasks.extend(id_ranges(self.order.len(), SPELLINGS_PER_TASK))
    }

    fn run(&self, places: Range<u32>, job: &Job, part: &Part) -> Result<()> {
        let Thesaurus { words, neighbors } = &self.thesaurus;
        let (mut inducer, mut senses) = (AntiEdgeInducer::new(neighbors, self.settings.connectivity), Vec::new());
        for word in places.flat_map(|place| words.with_spelling(self.order[place as usize])) {
            let mut found =
                inducer.clusters(word, &self.anti_edges[word as usize], &mut rng_for(job.seed(), words.word(word)));
            found
                .truncate(found.partition_point(|(cluster, _)| cluster.members.len() >= self.settings.min_size).max(1));
            let all_members: usize = found.iter().map(|(cluster, _)| cluster.members.len()).sum();
            for (Cluster { members, .. }, keyword) in found {
                let id = lasting_id(&format!("{}#{}~{}", words.word(word), words.pos(word), label(&members, words)));
                let share = members.len() as f32 / all_members as f32;
                senses.push(Sense { word, id, label: words.word(keyword).to_owned(), members, share });
            }
        }
        self.earlier_ids.pass_on(&mut senses, words);
        sense_rows::write(&senses, words, part).map(drop)
    }

    fn finish(&self, _: &Job, part: &Part) -> Result<()> {
        let words = &self.thesaurus.words;
        let of_words = (0..).zip(&self.anti_edges);
        let rows: Vec<(u32, [u32; 2])> =
            of_words.flat_map(|(word, edges)| edges.iter().map(move |&ends| (word, ends))).collect();
        rows.chunks(ANTI_EDGES_PER_PART).try_for_each(|rows| {
            part.rows("anti_edges", rows)
                .words(WordColumns::WORD, words, |row| row.0)
                .words(WordColumns { word: "first", pos: "first_pos" }, words, |row| row.1[0])
                .words(WordColumns { word: "second", pos: "second_pos" }, words, |row| row.1[1])
                .write()
        })
    }

    fn resident_memory(settings: &Settings, job: &Job) -> Result<u64> {
        Ok((job.table("vectors")?.rows().min(settings.words) * settings.neighbors * 12) as u64)
    }
}
