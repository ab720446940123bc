use std::sync::Mutex;

use rayon::prelude::*;
use sensemill_base::{Buffer, Error, Interner, Result, Scored};
use sensemill_table::{Batch, Table};

use super::WordColumns;
use super::vocabulary::WordGatherer;
use crate::counts::Vocabulary;
use crate::graph::Graph;

/// Reads a table as a graph with a row for each of `nodes` sources. `decode` gives each row's source and edge, and
/// the sources must rise. A row is left out if its source or its target is `u32::MAX`.
pub fn read_graph<E: Iterator<Item = (u32, Scored)>>(
    table: &Table,
    columns: &[&str],
    nodes: usize,
    decode: impl Fn(&Batch) -> E + Sync,
) -> Result<Graph> {
    EdgeRuns::read(table, columns, decode)?.into_graph(nodes, |source| source)
}

/// A table's edges as they were read, before their sources have their last numbers.
pub(super) struct EdgeRuns {
    edges: Buffer<Scored>,
    /// Each source with the number of its next edges.
    runs: Vec<(u32, usize)>,
    first_column: String,
}

impl EdgeRuns {
    pub(super) fn read<E: Iterator<Item = (u32, Scored)>>(
        table: &Table,
        columns: &[&str],
        decode: impl Fn(&Batch) -> E + Sync,
    ) -> Result<Self> {
        let mut edges = Buffer::<Scored>::zeroed(table.rows())?;
        let mut rest = &mut edges[..];
        let slots: Vec<&mut [Scored]> = table.group_rows().filter_map(|rows| rest.split_off_mut(..rows)).collect();
        let fill = |(group, slots): (usize, &mut [Scored])| {
            let mut runs: Vec<(u32, usize)> = Vec::new();
            let rows =
                decode(&table.read_group(group, columns)?).filter(|row| row.0 != u32::MAX && row.1.id != u32::MAX);
            for (slot, (source, edge)) in slots.iter_mut().zip(rows) {
                *slot = edge;
                match runs.last_mut() {
                    Some((last, length)) if *last == source => *length += 1,
                    _ => runs.push((source, 1)),
                }
            }
            Ok(runs)
        };
        let runs: Vec<_> = slots.into_par_iter().with_max_len(1).enumerate().map(fill).collect::<Result<_>>()?;
        let (mut read, mut written) = (0, 0);
        for (runs, rows) in runs.iter().zip(table.group_rows()) {
            let kept: usize = runs.iter().map(|&(_, length)| length).sum();
            if read != written {
                edges.copy_within(read..read + kept, written);
            }
            (read, written) = (read + rows, written + kept);
        }
        edges.truncate(written);
        Ok(Self { edges, runs: runs.concat(), first_column: columns[0].to_owned() })
    }

    pub(super) fn renumber_targets(mut self, renumber: impl Fn(u32) -> u32 + Sync) -> Self {
        self.edges
            .par_chunks_mut(1 << 16)
            .for_each(|edges| edges.iter_mut().for_each(|edge| edge.id = renumber(edge.id)));
        self
    }

    pub(super) fn into_graph(mut self, nodes: usize, renumber: impl Fn(u32) -> u32) -> Result<Graph> {
        self.runs.iter_mut().for_each(|run| run.0 = renumber(run.0));
        if !self.runs.is_sorted_by_key(|&(source, _)| source) {
            let column = self.first_column;
            return Err(Error::Failed(format!(
                "a table is not sorted by `{column}`; run its stage again with --force"
            )));
        }
        let mut degrees = vec![0; nodes];
        self.runs.iter().for_each(|&(source, length)| degrees[source as usize] += length);
        Ok(Graph::from_degrees(degrees, self.edges))
    }
}

/// The distinct strings of some text columns, numbered in byte order.
pub fn read_names(table: &Table, columns: &[&str]) -> Result<Interner> {
    let names = Mutex::new(Interner::default());
    table.scan(columns, |batch| {
        let mut names = names.lock().expect("no holder panics");
        for name in columns.iter().flat_map(|column| batch.text(column).values()) {
            names.intern(name);
        }
        Ok(())
    })?;
    Ok(names.into_inner().expect("no holder panics").sorted().0)
}

/// Some text columns of a small table, row by row.
pub fn read_texts<const N: usize>(table: &Table, columns: [&str; N]) -> Result<Vec<[String; N]>> {
    let rows = |batch: Batch| {
        let texts = columns.map(|column| batch.text(column));
        Ok((0..batch.len()).map(|row| texts.map(|text| text.get(row).to_owned())).collect::<Vec<_>>())
    };
    Ok(table.scan(&columns, rows)?.into_iter().flatten().collect())
}

/// Reads the columns `[source, target, weight]` as a graph. A row is left out if a name is not among those given.
pub fn read_named_graph(table: &Table, columns: [&str; 3], sources: &Interner, targets: &Interner) -> Result<Graph> {
    read_graph(table, &columns, sources.len(), |batch| {
        let ids = |column, names: &Interner| batch.text(column).map(|name| names.id(name).unwrap_or(u32::MAX));
        with_weights(ids(columns[0], sources), ids(columns[1], targets), batch.float32(columns[2]))
    })
}

pub fn with_weights(
    sources: Vec<u32>,
    targets: Vec<u32>,
    weights: &[f32],
) -> impl Iterator<Item = (u32, Scored)> + use<> {
    let edges: Vec<Scored> = targets.into_iter().zip(weights).map(|(id, &weight)| Scored::new(id, weight)).collect();
    sources.into_iter().zip(edges)
}

/// Each word's neighbours, best first.
pub struct Thesaurus {
    pub words: Vocabulary,
    pub neighbors: Graph,
}

impl Thesaurus {
    pub fn read(table: &Table) -> Result<Self> {
        let words = WordGatherer::default();
        let edges = EdgeRuns::read(table, &["word", "pos", "neighbor", "neighbor_pos", "score"], |batch| {
            let [sources, targets] =
                [WordColumns::WORD, WordColumns::NEIGHBOR].map(|columns| words.gather(batch, columns));
            with_weights(sources, targets, batch.float32("score"))
        })?;
        let (words, settle) = words.finish()?;
        let neighbors = edges.renumber_targets(&settle).into_graph(words.len(), &settle)?;
        Ok(Self { words, neighbors })
    }
}
