//! From tokens to a thesaurus: terms, contexts, their counts and significance, and similarity.

mod arcs;
mod contexts;
mod feature;
mod keyness;
mod pairs;
mod reranking;
mod significance;
mod similarity;
mod spellings;
mod term_candidates;
mod term_merger;
mod vocabulary;

pub use arcs::{Collapser, Label};
pub use contexts::{Contexts, Extractor};
pub use feature::{Dependency, Feature, Role, SENTENCE_END, SENTENCE_START};
pub use keyness::{Frequency, Keyness};
pub use pairs::{FeatureLimits, Pair, PairCounter};
pub use reranking::{Reranker, crowding};
pub use significance::{Counts, Significance, association, relation_weight};
pub use similarity::{SimilarityIndex, SimilarityScratch};
pub use term_candidates::{Phrase, PhraseKind, TermTests, count_phrases};
pub use term_merger::TermMerger;
pub use vocabulary::Vocabulary;
