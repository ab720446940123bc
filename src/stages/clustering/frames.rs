//! `frames` and `frame_triples`: triples are embedded, joined to their nearest neighbours and clustered.

use std::collections::BTreeMap;

use sensemill_base::{Error, Interner, Result, keep_best};
use sensemill_runner::{Input, Job, OneTask, Part, settings};
use sensemill_table::{Matrix, Table};
use sensemill_text::Pos;

use super::algorithm::{Algorithm, Contexts};
use crate::build::Vectors;
use crate::formats::graphs::ROLES;
use crate::graph::{Method, Watset};
use crate::vectors::{Triple, norm, normalize, triple_graph};
use crate::wordnet::word_of;

settings! {
    pub struct Stage {
        /// Each triple is joined to this many of its nearest.
        neighbors: usize = 10 => 1..=1000,
        /// Only this many of the most frequent triples are clustered.
        max_triples: usize = 200_000 => 1..,
        /// `watset`, or a method by itself: `cw`, `mcl`, `maxmax`, `components`, `singleton` or `together`.
        method: Algorithm = Algorithm::Watset,
        /// The method that splits each triple into senses, such as `cw` or `mcl r=1.4`.
        local: Method = Method::Components,
        /// The method that clusters the senses.
        global: Method = Method::WHISPERS,
        /// `none` for simplified Watset; `cosine`, `dot` or `jaccard` for the full algorithm.
        similarity: Contexts = Contexts::None,
        /// A cluster of fewer triples is no frame.
        min_size: usize = 1 => 1..,
    }
}

impl OneTask for Stage {
    const NAME: &str = "frames";
    const VERSION: u32 = 1;
    const INPUTS: &[Input] = &[Input::table("triples"), Input::table("vectors")];
    const OUTPUTS: &[&str] = &["frames", "frame_triples"];
    const SEEDED: bool = true;

    fn run(&self, job: &Job, part: &Part) -> Result<()> {
        let Triples { words, mut counted } = Triples::read(&job.table("triples")?)?;
        let vectors = unit_vectors(&words, &Vectors::read(&job.table("vectors")?)?)?;
        let rows_of = |[verb, subject, object]: Triple| [2 * verb, 2 * subject + 1, 2 * object + 1];
        let given = counted.len();
        counted.retain(|&(triple, _)| rows_of(triple).iter().all(|&row| norm(vectors.row(row)) > 0.0));
        self.keep_most_frequent(&mut counted, given, job)?;
        job.expect_work(counted.len() as u64);
        let embedded: Vec<Triple> = counted.iter().map(|&(triple, _)| rows_of(triple)).collect();
        let graph = triple_graph(&embedded, &vectors, self.neighbors, &|work| job.advance(work))?;
        let &Self { method, local, global, similarity, .. } = self;
        let watset = Watset { local, global, similarity: similarity.into(), seed: job.seed() };
        let clusters = method.clusters(graph, watset, job)?;
        let frames: Vec<(i32, &[u32])> =
            (0..).zip(clusters.iter().filter(|frame| frame.len() >= self.min_size)).collect();
        Triples { words, counted }.write(&frames, part)
    }
}

impl Stage {
    fn keep_most_frequent(&self, counted: &mut Vec<(Triple, i64)>, given: usize, job: &Job) -> Result<()> {
        if counted.is_empty() {
            return Err(Error::Failed(format!("none of the {given} triples has vectors for all three of its words")));
        }
        let too_many = counted.len().saturating_sub(self.max_triples);
        for (count, reason) in
            [(given - counted.len(), "with a word that has no vector"), (too_many, "past max_triples")]
        {
            if count > 0 {
                job.note(format!("left out triples {reason}: {count} of {given}"));
            }
        }
        keep_best(counted, self.max_triples, |a, b| (b.1, a.0).cmp(&(a.1, b.0)));
        counted.sort_unstable();
        Ok(())
    }
}

/// Two rows for each word: as a verb, and as anything else. A word with no vector has zeros.
fn unit_vectors(words: &Interner, vectors: &Vectors) -> Result<Matrix> {
    let mut matrix = Matrix::zeroed(2 * words.len(), vectors.matrix.dimensions())?;
    let as_argument = |word| {
        let others = vectors.words.spelled(word).filter(|&id| vectors.words.pos(id) != Pos::Verb);
        others.min_by_key(|&id| vectors.ranks[id as usize]).or_else(|| vectors.find(word, None))
    };
    for (row, found) in
        (0..).zip(words.iter().flat_map(|word| [vectors.find(word, Some(Pos::Verb)), as_argument(word)]))
    {
        if let Some(id) = found {
            matrix.row_mut(row).copy_from_slice(vectors.matrix.row(id));
            normalize(matrix.row_mut(row));
        }
    }
    Ok(matrix)
}

struct Triples {
    /// In byte order.
    words: Interner,
    /// Sorted.
    counted: Vec<(Triple, i64)>,
}

impl Triples {
    /// A supplied table may have tags and capitals. Triples that differ only in those become one.
    fn read(table: &Table) -> Result<Self> {
        let (mut words, mut counted) = (Interner::default(), Vec::<(Triple, i64)>::new());
        for batch in table.batches(&[&ROLES[..], &["count"]].concat()) {
            let batch = batch?;
            let ids = ROLES.map(|role| batch.text(role).map(|word| words.intern(&word_of(untagged(word)))));
            let triples = (0..batch.len()).map(|row| ids.each_ref().map(|ids| ids[row]));
            counted.extend(triples.zip(batch.int64("count").iter().copied()));
        }
        let (words, sorted_ids) = words.sorted();
        counted.iter_mut().for_each(|(triple, _)| *triple = triple.map(|word| sorted_ids[word as usize]));
        counted.sort_unstable();
        let merge = |same: &[(Triple, i64)]| (same[0].0, same.iter().fold(0, |sum, row| row.1.saturating_add(sum)));
        Ok(Self { words, counted: counted.chunk_by(|a, b| a.0 == b.0).map(merge).collect() })
    }

    /// The words that fill a role in some triples, most frequent first.
    fn fillers(&self, triples: &[u32], role: usize) -> String {
        let mut counts = BTreeMap::<&str, f64>::new();
        for (triple, count) in triples.iter().map(|&triple| self.counted[triple as usize]) {
            *counts.entry(&self.words[triple[role]]).or_default() += count as f64;
        }
        let mut counts: Vec<(&str, f64)> = counts.into_iter().collect();
        counts.sort_by(|a, b| b.1.total_cmp(&a.1));
        counts.into_iter().map(|(word, _)| word).collect::<Vec<_>>().join(", ")
    }

    fn write(&self, frames: &[(i32, &[u32])], part: &Part) -> Result<()> {
        part.rows("frames", frames)
            .int32("frame", |frame| frame.0)
            .int32("size", |frame| frame.1.len() as i32)
            .text("verbs", |frame| self.fillers(frame.1, 0))
            .text("subjects", |frame| self.fillers(frame.1, 1))
            .text("objects", |frame| self.fillers(frame.1, 2))
            .write()?;
        let members = frames.iter().flat_map(|&(frame, triples)| triples.iter().map(move |&triple| (frame, triple)));
        let rows: Vec<(i32, (Triple, i64))> =
            members.map(|(frame, triple)| (frame, self.counted[triple as usize])).collect();
        part.rows("frame_triples", &rows)
            .int32("frame", |row| row.0)
            .ids("verb", |(_, (triple, _))| triple[0], |word| &self.words[word])
            .ids("subject", |(_, (triple, _))| triple[1], |word| &self.words[word])
            .ids("object", |(_, (triple, _))| triple[2], |word| &self.words[word])
            .int64("count", |&(_, (_, count))| count)
            .write()
    }
}

/// The triples of DepCC cut Penn tags to two letters, as in `you#PR`, so any capitals after the last `#` are a tag.
fn untagged(word: &str) -> &str {
    let is_tag = |tag: &str| !tag.is_empty() && tag.bytes().all(|letter| letter.is_ascii_uppercase() || letter == b'$');
    word.rsplit_once('#').filter(|(word, tag)| !word.is_empty() && is_tag(tag)).map_or(word, |(word, _)| word)
}
