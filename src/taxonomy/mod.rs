//! Hypernyms, found by patterns, given to senses and classes, and denoised; and synonyms.

pub mod patterns;
pub mod spelling;
pub mod synonyms;
pub mod tree;

mod ballot;
mod class_labels;
mod denoising;
mod extraction;
mod labels;
mod lists;
mod pairs;
mod prediction;
mod sense_labels;
mod shape;

pub use ballot::Ballot;
pub use class_labels::{ClassLabel, ClassLabeller, Ranking};
pub use denoising::{Denoiser, Denoising, Finding, Grounds, HYPERNYM_WEIGHTS, Judge};
pub use denoising::{Reason, Sources, Subjects, Verdict};
pub use extraction::{Extractor, Mention, SynonymMention, discount_repeats};
pub use labels::{Labels, StoredLabel};
pub use lists::Lists;
pub use pairs::{Pair, Pairs};
pub use prediction::Predictor;
pub use sense_labels::{Label, LabelOptions, Labelling, SenseLabeller};
pub use shape::Shape;
