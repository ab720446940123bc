//! A lexical resource as one graph: the methods that tie induced senses to it, measure it, embed it and apply it.

pub mod enrichment;
pub mod path2vec;
pub mod smoothing;
pub mod text;
pub mod wsd;

mod bags;
mod choice;
mod draft;
mod gaps;
mod graph;
mod link;
mod linking;
mod measures;
mod names;
mod node_vectors;
mod overlap;
mod pcz;
mod profiles;
mod topics;
mod typing;

pub use choice::Profiles;
pub use draft::{Draft, HYPERNYM, SenseEntry};
pub use gaps::Gap;
pub use graph::{Pointer, Sense, Wordnet, word_of};
pub use link::Link;
pub use linking::{Linking, Similarity};
pub use measures::{Exact, Measure, Sample};
pub use names::{MARKERS, SenseKeys, plain_key, pos_of_letter};
pub use node_vectors::NodeVectors;
pub use pcz::{Label, Pcz};
pub use topics::{GlossWord, Topics};
pub use typing::{Type, Typer, Typing};

#[cfg(test)]
pub(crate) mod fixtures;
