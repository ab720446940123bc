//! A field's own vocabulary: its terms with their variants, its abbreviations, and the sentences that define them.

pub mod abbreviations;
pub mod definitions;
pub mod expansion;
pub mod gaps;
pub mod meanings;

mod alignment;
mod boilerplate;
mod counting;
mod frequencies;
mod grouping;
mod phrases;
mod termhood;

pub use counting::{Counted, Counter, Sign, Variant};
pub use frequencies::Frequencies;
pub use grouping::{Grouper, Term};
pub use phrases::{Class, PhraseFinder};
pub use termhood::Judge;

/// The double quotation marks. A single one may be an apostrophe.
pub const QUOTES: [char; 5] = ['"', '“', '”', '«', '»'];
