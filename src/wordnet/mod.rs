//! A lexical resource as one graph, and the methods that tie induced senses to it.

mod bags;
mod draft;
mod gaps;
mod graph;
mod linking;
mod overlap;
mod pcz;
mod profiles;
mod typing;

pub use draft::{Draft, HYPERNYM, LeftOut, SenseEntry};
pub use gaps::Gap;
pub use graph::{Pointer, Sense, Wordnet, word_of};
pub use linking::{Link, Linking, Similarity};
pub use pcz::{Label, Pcz};
pub use typing::{Typer, Typing};

#[cfg(test)]
pub(crate) mod fixtures;
