//! The candidates of a block of queries, gathered from rough cosines.

use sensemill_base::Scored;

use super::index::{Cell, MOST_ROWS};

#[derive(Clone, Copy)]
pub struct Wanted {
    pub k: usize,
    /// A candidate whose rough cosine is this far below the k-th may still be among the best k.
    pub slack: f32,
}

impl Wanted {
    /// Bounds the candidates of a query with many neighbours that are all as near, to within the slack.
    fn most(self) -> usize {
        4 * self.k + 64
    }
}

pub struct Shortlists {
    wanted: Wanted,
    /// For each query, the least rough cosine that is still of interest.
    floors: Vec<f32>,
    lists: Vec<Vec<Scored>>,
}

impl Shortlists {
    pub fn new(queries: usize, wanted: Wanted) -> Self {
        Self { wanted, floors: vec![f32::MIN; queries], lists: vec![Vec::new(); queries] }
    }

    #[inline]
    fn offer(&mut self, query: usize, candidate: Scored) {
        if self.lists[query].len() == self.lists[query].capacity() {
            self.prune(query);
            // A full list is the signal to prune, so it gets just the room for half as many again.
            let list = &mut self.lists[query];
            list.reserve_exact((list.len() / 2).max((2 * self.wanted.k).saturating_sub(list.len())).max(16));
        }
        self.lists[query].push(candidate);
    }

    /// What is left depends on the candidates, and not on the order in which they came.
    fn prune(&mut self, query: usize) {
        let (Wanted { k, slack }, list) = (self.wanted, &mut self.lists[query]);
        if list.len() <= k {
            return;
        }
        let mut floor = list.select_nth_unstable_by(k - 1, Scored::best_first).1.score - slack;
        list.retain(|candidate| candidate.score >= floor);
        if list.len() > self.wanted.most() {
            floor = list.select_nth_unstable_by(self.wanted.most() - 1, Scored::best_first).1.score;
            list.truncate(self.wanted.most());
        }
        self.floors[query] = floor;
    }

    pub fn take(&mut self, query: usize) -> Vec<Scored> {
        self.prune(query);
        std::mem::take(&mut self.lists[query])
    }
}

/// One thread's working space.
#[derive(Default)]
pub struct Scratch {
    pub products: Vec<i32>,
    flags: Vec<u8>,
}

impl Scratch {
    /// Offers the cell's rows to the queries whose products with them are at hand. With `mirror`, which is the cell's
    /// own lists and the queries' rows, the queries are offered to the cell's rows too.
    pub fn offer(
        &mut self,
        steps: &[f32],
        query: impl Fn(usize) -> usize,
        lists: &mut Shortlists,
        cell: &Cell,
        mut mirror: Option<(&mut Shortlists, &[u32])>,
    ) {
        self.flags.resize(cell.rows.len(), 0);
        for (row, (products, &step)) in self.products.chunks_exact(cell.rows.len()).zip(steps).enumerate() {
            let query = query(row);
            let floors = mirror.as_ref().map_or(&[f32::MAX; MOST_ROWS][..], |(lists, _)| &lists.floors);
            flag(products, (step, lists.floors[query]), &cell.columns.steps, floors, &mut self.flags);
            for column in memchr::memchr_iter(1, &self.flags) {
                let cosine = products[column] as f32 * (step * cell.columns.steps[column]);
                if cosine >= lists.floors[query] {
                    lists.offer(query, Scored::new(cell.rows[column], cosine));
                }
                if let Some((lists, rows)) = mirror.as_mut().filter(|(lists, _)| cosine >= lists.floors[column]) {
                    lists.offer(column, Scored::new(rows[row], cosine));
                }
            }
        }
    }
}

/// Sets a flag for each product whose rough cosine reaches its row's floor or its column's.
#[multiversion::multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
fn flag(products: &[i32], row: (f32, f32), steps: &[f32], floors: &[f32], flags: &mut [u8]) {
    let (row_step, row_floor) = row;
    for (((flag, &product), step), &floor) in flags.iter_mut().zip(products).zip(steps).zip(floors) {
        let cosine = product as f32 * (row_step * step);
        *flag = u8::from((cosine >= row_floor) | (cosine >= floor));
    }
}
