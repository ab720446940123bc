//! What a lexical sample holds, whatever its format.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use sensemill_base::Map;

/// For each word and each of its senses, the weighted words that stand for it. Words are in lower case.
pub type Related = BTreeMap<String, BTreeMap<String, Vec<(String, f64)>>>;

/// Decides the measures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Task {
    SemEval2010,
    SemEval2013,
    Twsi,
    Russe,
    /// Uses that the user has labelled.
    Sample,
}

/// Senses, each with a weight. There are none in an abstention.
pub type Labels = Vec<(String, f64)>;

/// One use of a word.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Instance {
    pub id: String,
    /// The target as the set names it, such as `add.v`. Each is scored by itself.
    pub item: String,
    /// Its lemma in lower case.
    pub word: String,
    /// Empty where only a key was found.
    pub context: String,
    /// The word's bytes in `context`.
    pub span: Range<usize>,
    pub gold: Labels,
}

pub struct Dataset {
    pub task: Task,
    /// Ordered by item.
    pub instances: Vec<Instance>,
    /// For TWSI: the substitutes of the gold senses.
    pub substitutes: Related,
    /// The files that it was read from.
    pub sources: Vec<PathBuf>,
}

/// A system's answers.
#[derive(Default)]
pub struct Answers {
    /// By item and id.
    pub labels: Map<(String, String), Labels>,
    /// The words that stand for its senses, where it gave any.
    pub related: Related,
}
