//! `synsets`: a graph of synonyms, clustered so that a word may lie in several.

use rayon::prelude::*;
use sensemill_base::{Error, Result, Strings};
use sensemill_runner::{Input, Job, OneTask, Part, settings};
use sensemill_text::Pos;

use super::algorithm::{Algorithm, Contexts};
use crate::build::Vectors;
use crate::formats::graphs::read_edges;
use crate::graph::{Clusters, Graph, Method, Repeats, Watset};
use crate::senses::SenseName;
use crate::vectors::cosine;

/// What the paper gives an edge whose words have no vectors, or no positive cosine.
const UNKNOWN_WEIGHT: f32 = 0.3;
const ROWS_PER_PART: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Weights {
    Auto,
    Ones,
    Count,
    Vectors,
}

settings! {
    pub struct Stage {
        /// An edge weighs `ones`; `count`, the sum over the lines that give it; or `vectors`, its words' cosine.
        /// `auto` is `vectors` if there are any, and otherwise `count`.
        weights: Weights = Weights::Auto,
        /// `watset`, or a method by itself: `cw`, `mcl`, `maxmax` or `components`, with any parameters.
        method: Algorithm = Algorithm::Watset,
        /// The method that splits each word into senses, such as `cw mode=top` or `mcl r=1.4`.
        local: Method = Watset::STEP,
        /// The method that clusters the senses.
        global: Method = Watset::STEP,
        /// `none` for simplified Watset; `cosine`, `dot` or `jaccard` for the full algorithm.
        similarity: Contexts = Contexts::None,
    }
}

impl OneTask for Stage {
    const NAME: &str = "synsets";
    const VERSION: u32 = 3;
    const INPUTS: &[Input] = &[
        Input::files("graph").or_skip("pass --input graph=FILE, with two synonyms on each line"),
        Input::table("vectors").optional(),
    ];
    const OUTPUTS: &[&str] = &["synsets"];
    const SEEDED: bool = true;

    fn run(&self, job: &Job, part: &Part) -> Result<()> {
        let (words, mut graph) =
            read_edges(job.files("graph").iter().map(|file| &file.path))?.into_graph(Repeats::Sum)?;
        if graph.edge_count() == 0 {
            return Err(Error::Failed("the input `graph` has no edge between two words".into()));
        }
        match (self.weights, job.optional_table("vectors")?) {
            (Weights::Ones, _) => graph.change_rows(|_, row| row.iter_mut().for_each(|edge| edge.score = 1.0)),
            (Weights::Count, _) | (Weights::Auto, None) => {}
            (_, Some(table)) => weigh_by_cosine(&mut graph, &words, &Vectors::read(&table)?, job),
            (_, None) => return Err(Error::Usage("synsets.weights=vectors needs --input vectors=FILE".into())),
        }
        let &Self { method, local, global, similarity, .. } = self;
        let watset = Watset { local, global, similarity: similarity.into(), seed: job.seed() };
        write(&method.clusters(graph, watset, job)?, &words, part)
    }
}

fn weigh_by_cosine(graph: &mut Graph, words: &Strings, vectors: &Vectors, job: &Job) {
    let rows: Vec<Option<&[f32]>> =
        graph.nodes().into_par_iter().map(|word| vectors.vector(&words[word], None)).collect();
    let unknown = rows.iter().filter(|row| row.is_none()).count();
    if unknown > 0 {
        job.note(format!("{unknown} of {} words have no vector, and their edges weigh {UNKNOWN_WEIGHT}", words.len()));
    }
    graph.change_rows(|word, edges| {
        for edge in edges {
            let weight = rows[word as usize].zip(rows[edge.id as usize]).map(|(one, other)| cosine(one, other));
            edge.score = weight.filter(|&weight| weight > 0.0).unwrap_or(UNKNOWN_WEIGHT);
        }
    });
}

fn write(synsets: &Clusters, words: &Strings, part: &Part) -> Result<()> {
    let mut senses = vec![0; words.len()];
    let members =
        (0..).zip(synsets.iter()).flat_map(|(synset, members)| members.iter().map(move |&word| (synset, word)));
    let mut all_rows = members.map(|(synset, word)| {
        senses[word as usize] += 1;
        (synset, word, senses[word as usize] - 1)
    });
    loop {
        let rows: Vec<(i32, u32, u32)> = all_rows.by_ref().take(ROWS_PER_PART).collect();
        if rows.is_empty() {
            return Ok(());
        }
        part.rows("synsets", &rows)
            .int32("synset", |row| row.0)
            .ids("word", |row| row.1, |word| &words[word])
            .text("sense", |row| SenseName { word: &words[row.1], pos: Pos::X, number: row.2 }.to_string())
            .write()?;
    }
}
