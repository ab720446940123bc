use sensemill_base::Interner;

use super::Lists;

/// A label as a table holds it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StoredLabel {
    pub hypernym: u32,
    pub hypernym_sense: u32,
    pub weight: f32,
    /// How much of the sense or class stands behind it, from 0 to 1.
    pub support: f32,
}

/// The labels of senses or of classes, best first.
#[derive(Default)]
pub struct Labels {
    pub lists: Lists<StoredLabel>,
    /// In byte order, from the empty string.
    pub hypernym_senses: Interner,
}

impl Labels {
    pub const NO_SENSE: u32 = 0;
}
