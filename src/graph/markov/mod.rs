//! Markov clustering (van Dongen 2000): random walks are lengthened and sharpened in turn until each has settled.
//!
//! Loops, pruning and the test for the end are those of the `mcl` program at its default scheme.

mod flow;
mod product;
mod pruning;
mod row;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use sensemill_base::{Result, Scored};

use self::flow::{Flow, Rows};
use self::product::product;
use self::row::{Row, greatest, mass};
use super::components::Components;
use crate::vectors::Advance;

/// A row has settled when its entries differ by less than this.
const SETTLED: f32 = 1e-4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Markov {
    /// The power to which each round raises the matrix.
    pub expansion: usize,
    /// The power to which it then raises each entry. A greater one gives smaller clusters.
    pub inflation: f32,
    /// The most rounds.
    pub rounds: usize,
}

impl Default for Markov {
    fn default() -> Self {
        Self { expansion: 2, inflation: 2.0, rounds: 100 }
    }
}

impl Markov {
    /// `advance` is told of the nodes as their walks settle.
    pub(super) fn labels<'a>(
        &self,
        nodes: usize,
        edges: impl Fn(u32) -> &'a [Scored] + Sync,
        advance: Advance,
    ) -> Result<Vec<u32>> {
        let mut flow = Flow::new(&Vec::from_iter(0..nodes as u32), 1, |nodes| {
            let mut rows = Rows::new();
            nodes.iter().for_each(|&node| rows.push(&first_row(node, edges(node))));
            Ok(rows)
        })?;
        let mut most_settled = 0;
        for _ in 0..self.rounds {
            let settled;
            (flow, settled) = self.round(&flow, || advance(0))?;
            advance(settled.saturating_sub(most_settled) as u64)?;
            most_settled = most_settled.max(settled);
            if settled == nodes {
                break;
            }
        }
        advance((nodes - most_settled) as u64)?;
        Ok(basins(&flow))
    }

    /// The next flow, and how many of its rows have settled.
    fn round(&self, flow: &Flow, go_on: impl Fn() -> Result<()> + Sync) -> Result<(Flow, usize)> {
        let mut longer = None;
        for _ in 2..self.expansion {
            longer = Some(product(longer.as_ref().unwrap_or(flow), flow, &go_on, |row| scale_to_one(row))?);
        }
        let settled = AtomicUsize::new(0);
        let next = product(longer.as_ref().unwrap_or(flow), flow, go_on, |row| {
            scale_to_one(row);
            if chaos(row) < SETTLED {
                settled.fetch_add(1, Relaxed);
            }
            self.inflate(row);
        })?;
        Ok((next, settled.into_inner()))
    }

    fn inflate(&self, row: &mut Row) {
        // Relative to the greatest, so that no power underflows for all.
        let scale = greatest(row).recip();
        let power = |share: f32| if self.inflation == 2.0 { share * share } else { share.powf(self.inflation) };
        row.iter_mut().for_each(|entry| entry.score = power(entry.score * scale));
        scale_to_one(row);
        pruning::drop_faint(row);
    }
}

/// A node's edges, and a loop as heavy as the heaviest of them.
fn first_row(node: u32, edges: &[Scored]) -> Row {
    let heaviest = greatest(edges);
    let mut row: Row = edges.iter().map(|edge| Scored::new(edge.id, edge.score / heaviest)).collect();
    pruning::trim_hub(&mut row);
    row.push(Scored::new(node, 1.0));
    scale_to_one(&mut row);
    row
}

fn scale_to_one(row: &mut [Scored]) {
    let mass = mass(row);
    row.iter_mut().for_each(|entry| entry.score /= mass);
}

/// 0 if all entries are equal.
fn chaos(row: &[Scored]) -> f32 {
    let squares: f64 = row.iter().map(|entry| f64::from(entry.score).powi(2)).sum();
    (greatest(row) - squares as f32) * row.len() as f32
}

/// An attractor keeps some of its own flow, and joins those that it shares it with. Any other node joins the one that
/// takes most of its flow, so a node that lies evenly between two clusters does not make them one.
fn basins(flow: &Flow) -> Vec<u32> {
    let mut basins = Components::new(flow.len());
    for node in 0..flow.len() as u32 {
        let row = &flow[node];
        let bar = greatest(row) * 0.99;
        let ends = row.iter().filter(|entry| entry.score >= bar).map(|entry| entry.id);
        if ends.clone().any(|end| end == node) {
            ends.for_each(|end| basins.join(node, end));
        } else {
            basins.join(node, ends.min().unwrap_or(node));
        }
    }
    basins.into_labels()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::Graph;
    use crate::graph::fixtures::{random, undirected};

    /// On whole matrices and with no pruning.
    fn naive(graph: &Graph, markov: Markov) -> Vec<u32> {
        let all = || 0..graph.len();
        let scaled = |row: Vec<f64>| row.iter().map(|entry| entry / row.iter().sum::<f64>()).collect::<Vec<_>>();
        let first = |node: usize| {
            let mut row = vec![0.0; graph.len()];
            graph[node as u32].iter().for_each(|edge| row[edge.id as usize] = f64::from(edge.score));
            row[node] = row.iter().copied().fold(1e-9, f64::max);
            scaled(row)
        };
        let mut flow: Vec<Vec<f64>> = all().map(first).collect();
        for _ in 0..30 {
            let step = |row: Vec<f64>| all().map(|to| all().map(|via| row[via] * flow[via][to]).sum()).collect();
            let walk = |row: &Vec<f64>| (1..markov.expansion).fold(row.clone(), |row, _| step(row));
            let inflate = |row: Vec<f64>| scaled(row.iter().map(|entry| entry.powf(markov.inflation.into())).collect());
            flow = flow.iter().map(walk).map(inflate).collect();
        }
        let end = |node: usize| all().find(|&to| flow[node][to] > 0.1);
        all().map(|node| all().find(|&other| end(other) == end(node)).unwrap() as u32).collect()
    }

    #[test]
    fn pruned_and_blocked_products_give_the_clusters_of_whole_matrices() {
        for (seed, (expansion, inflation)) in (0..).zip([(2, 2.0), (2, 2.0), (2, 1.6), (2, 4.0), (3, 3.0)]) {
            let (graph, markov) = (random(40, seed), Markov { expansion, inflation, rounds: 100 });
            let labels = markov.labels(40, |node| &graph[node], &|_| Ok(())).unwrap();
            assert!(labels.iter().any(|&label| label != 0));
            assert_eq!(labels, naive(&graph, markov), "{markov:?}");
        }
    }

    #[test]
    fn cliques_in_several_large_pieces_are_found_with_progress_and_can_be_stopped() {
        let (size, nodes) = (130, 5 * 130);
        let rows: Vec<Vec<Scored>> = (0..nodes)
            .map(|node| {
                let clique = node / size * size..(node / size + 1) * size;
                clique.filter(|&other| other != node).map(|other| Scored::new(other, 1.0)).collect()
            })
            .collect();
        let cluster = |advance: Advance| Markov::default().labels(rows.len(), |node| &rows[node as usize], advance);
        let done = AtomicUsize::new(0);
        let labels = cluster(&|work| {
            done.fetch_add(work as usize, Relaxed);
            Ok(())
        });
        assert_eq!(labels.unwrap(), Vec::from_iter((0..nodes).map(|node| node / size * size)));
        assert_eq!(done.into_inner(), rows.len());
        assert!(cluster(&|_| Err(sensemill_base::Error::Failed("stopped".into()))).is_err());
    }

    #[test]
    fn the_middle_of_a_path_joins_one_side() {
        let graph = undirected(5, &[(0, 1, 1.0), (1, 2, 1.0), (2, 3, 1.0), (3, 4, 1.0)]);
        let labels = Markov::default().labels(5, |node| &graph[node], &|_| Ok(())).unwrap();
        assert!(labels == [0, 0, 0, 3, 3] || labels == [0, 0, 2, 2, 2], "{labels:?}");
    }
}
