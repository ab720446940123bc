//! Typed Parquet tables, and the spill files that tasks pass to each other.

mod batch;
mod lookup;
mod matrix;
mod read;
mod schema;
mod shuffle;
mod tally;
mod text_pages;
mod write;

pub use batch::Batch;
pub use lookup::Lookup;
pub use matrix::Matrix;
pub use read::Table;
pub use schema::{Column, ColumnType, Schema};
pub use shuffle::{Shuffle, ShuffleWriter};
pub use tally::{Tally, TallyWriter};
pub use write::Rows;
