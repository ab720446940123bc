//! Rows that are each some tokens of a stretch, as the columns of an Arrow batch.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::builder::LargeStringBuilder;
use arrow_array::{ArrayRef, Int64Array, RecordBatch};

use crate::formats::corpus::Stretch;

pub struct Columns<'a, R> {
    rows: &'a [R],
    made: Vec<(&'static str, ArrayRef, bool)>,
}

impl<'a, R> Columns<'a, R> {
    /// Starts with `document`, `start`, `end` and `text`. `place` gives a row's sentence, and its tokens in the shard.
    pub fn new(stretch: &'a Stretch, rows: &'a [R], place: impl Fn(&R) -> (usize, Range<usize>)) -> Self {
        let (characters, mut slice) = (|row: &R| stretch.places.of(place(row).1), stretch.slicer());
        Self { rows, made: Vec::new() }
            .text("document", |row| &stretch.document(place(row).0).id)
            .int64("start", |row| characters(row).start as i64)
            .int64("end", |row| characters(row).end as i64)
            .text("text", |row| slice(place(row).0, characters(row)))
    }

    pub fn text(self, name: &'static str, mut cell: impl FnMut(&'a R) -> &'a str) -> Self {
        let mut cells = LargeStringBuilder::with_capacity(self.rows.len(), 8 * self.rows.len());
        self.rows.iter().for_each(|row| cells.append_value(cell(row)));
        self.array(name, Arc::new(cells.finish()))
    }

    pub fn int64(self, name: &'static str, cell: impl Fn(&R) -> i64) -> Self {
        let cells = Int64Array::from_iter_values(self.rows.iter().map(cell));
        self.array(name, Arc::new(cells))
    }

    pub fn array(mut self, name: &'static str, cells: ArrayRef) -> Self {
        self.made.push((name, cells, false));
        self
    }

    pub fn finish(self) -> RecordBatch {
        RecordBatch::try_from_iter_with_nullable(self.made).expect("each column has a cell for each row")
    }
}
