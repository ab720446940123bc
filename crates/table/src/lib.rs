//! Typed Parquet tables, and the spill files that tasks pass to each other.

mod batch;
mod checksum;
mod lookup;
mod mapped;
mod matrix;
mod part;
mod read;
mod schema;
mod seal;
mod shuffle;
mod tally;
#[cfg(test)]
mod tests;
mod text_pages;
mod write;

pub use batch::Batch;
pub use checksum::checksum;
pub use mapped::Mapped;
pub use matrix::Matrix;
pub use read::{Stored, Table};
pub use schema::{Column, ColumnType, Schema};
pub use shuffle::{Shuffle, ShuffleWriter};
pub use tally::{Tally, TallyWriter};
pub use write::Rows;
