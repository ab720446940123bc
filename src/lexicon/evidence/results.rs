//! What evidence is asked for, and what is found.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use crate::lexicon::entry::relations::Synonym;

/// Why two words are neighbours, or one is a hypernym of the other. It serialises to what `sensemill why --json` prints.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Explanation {
    pub word: String,
    pub other: String,
    /// In both directions.
    pub neighbors: Vec<NeighborRank>,
    pub shared_feature_count: usize,
    /// The most significant first.
    pub shared_features: Vec<SharedFeature>,
    /// Pairs of sentences in which the two have the same feature.
    pub sentences: Vec<Quote>,
    /// In both directions.
    pub hypernyms: Vec<Hypernymy>,
    /// `other` as a synonym of `word`, under each tag.
    pub synonyms: Vec<Synonym>,
}

/// How much evidence is gathered.
#[derive(Clone, Copy, Debug)]
pub struct EvidenceLimits {
    /// The shared features to list.
    pub features: usize,
    /// The sentences to quote for a hypernym, and the pairs of them for a neighbour.
    pub sentences: usize,
    /// The most shards to search for a neighbour's sentences.
    pub shards: usize,
}

impl Default for EvidenceLimits {
    fn default() -> Self {
        Self { features: 12, sentences: 3, shards: 6 }
    }
}

/// The place of one word in the other's list.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct NeighborRank {
    pub word: String,
    pub pos: String,
    pub neighbor: String,
    pub neighbor_pos: String,
    pub rank: i32,
    pub score: f32,
}

/// A context that both words occur in.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct SharedFeature {
    pub feature: String,
    /// With the first word, and with the other.
    pub counts: [i64; 2],
    /// The lesser of its two significances.
    pub score: f32,
}

/// How often one pattern found a pair.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct PatternCount {
    pub pattern: String,
    pub count: i64,
    pub weight: f32,
}

/// What denoising did with a pair, in one sense of the hyponym.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Verdict {
    /// `kept`, `added` or `removed`.
    pub outcome: String,
    pub sense: String,
    /// The chance that a gold resource confirms the pair.
    pub score: f32,
    /// Whether commands give the pair by default.
    pub shown: bool,
    pub reason: String,
    /// Empty for a pair that was removed.
    #[serde(flatten)]
    pub support: Support,
}

/// What speaks for a hypernym of one sense.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Support {
    /// The pair's mentions in which the hyponym had this sense, if the corpus was tagged.
    pub mentions: Option<i64>,
    /// Words that are like the sense and have the hypernym, the surest first.
    pub similar: Vec<Step>,
    /// The sense's other hypernyms that have it, and the term's head if that has.
    pub through: Vec<Step>,
    /// The hypernym is the head of the term.
    pub is_head: bool,
    /// The sense's class, if the hypernym labels that.
    pub class: Option<i32>,
}

/// Another word that has the hypernym. `why` explains that pair in turn.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Step {
    pub word: String,
    /// Of that pair.
    pub score: f32,
}

/// A sentence of the corpus, and where it stands.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Quote {
    /// The pattern that it shows, or the context word that the two words share.
    pub shows: String,
    pub text: String,
    pub file: Option<PathBuf>,
    pub line: i64,
    pub document: Option<String>,
}

/// Why one word is, or is not, a hyponym of another.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Hypernymy {
    pub hyponym: String,
    pub hypernym: String,
    /// Its count in `noisy_hypernyms`; 0 if it is not there.
    pub count: i64,
    pub patterns: Vec<PatternCount>,
    pub verdicts: Vec<Verdict>,
    pub sentences: Vec<Quote>,
}
