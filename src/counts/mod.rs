//! From tokens to a thesaurus: terms, contexts, their counts and significance, and similarity.

mod arcs;
mod collocates;
mod contexts;
mod divergence;
mod feature;
mod keyness;
mod merges;
mod pairs;
mod reranking;
mod significance;
mod similarity;
mod spellings;
mod term_candidates;
mod term_merger;
mod vocabulary;

pub use arcs::{Collapser, Label};
pub use collocates::{Joined, Tie, log_dice, most_typical};
pub use contexts::{Contexts, Extractor};
pub use divergence::Divergence;
pub use feature::{Dependency, Feature, Role, SENTENCE_END, SENTENCE_START};
pub use keyness::{Frequency, Keyness};
pub use merges::Merges;
pub use pairs::{FeatureLimits, Pair, PairCounter};
pub use reranking::{Reranker, crowding};
pub use significance::{Counts, Significance, association, relation_weight};
pub use similarity::{SimilarityIndex, SimilarityScratch};
pub use spellings::Spellings;
pub use term_candidates::{NEARBY_TOKENS, Phrase, PhraseKind, TermTests, count_phrases};
pub use term_merger::TermMerger;
pub use vocabulary::Vocabulary;
