//! Senses from uses: a use becomes a point, a word's points are clustered, and the clusters are joined into senses.

mod centres;
mod classifier;
mod confidence;
mod cues;
mod grounding;
mod groups;
mod means;
mod members;
mod predictor;
mod reader;
mod repeats;
mod sample;
mod space;
mod training;
mod vector;
mod whitening;

pub use centres::{Centre, find_centres};
pub use classifier::{Classifier, Evidence};
pub use confidence::Spread;
pub use cues::{CueWord, Model, Use};
pub use grounding::{Breadth, Grounder, Grouping, Question, SENSE_WEIGHTS, SenseWeights, Split, WordUses};
pub use means::{SenseMean, Sides, centre, centre_means};
pub use reader::UseReader;
pub use sample::{Sampling, share_of_rarity};
pub use space::{CueVectors, Entry as CueEntry, prefetch_cues};
pub use training::{CueRecord, Training, WordRecord};
pub use vector::{Packed, Vector, ZERO};
