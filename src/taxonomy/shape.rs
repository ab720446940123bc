//! How a sentence put a pair, in terms that hold for any language's patterns.

use crate::vectors::figures;

figures! {
    /// For one mention each figure is 0 or 1, and for several it is the share of their weight.
    pub struct Shape {
        /// The hyponym opens a clause that says what it is.
        defines: f32,
        /// That clause is in a document's first sentence.
        opens: f32,
        /// The hypernym comes first, and the hyponym is an example of it.
        exemplifies: f32,
        /// No word joins the two.
        adjoins: f32,
        /// The pattern names the hypernym itself.
        implied: f32,
        listed: f32,
        is_name: f32,
        definite: f32,
        inflected: f32,
        /// The hyponym is only the head of its phrase.
        head_alone: f32,
        /// A preposition follows it.
        cut_short: f32,
        /// The same of the hypernym, as in "is a member of".
        hypernym_cut_short: f32,
        hypernym_definite: f32,
        hypernym_inflected: f32,
        hypernym_modified: f32,
        /// It is not the first of several.
        hypernym_later: f32,
    }
}

impl Shape {
    pub const FIGURES: usize = size_of::<Self>() / size_of::<f32>();

    pub fn figures(self) -> [f32; Self::FIGURES] {
        bytemuck::cast(self)
    }

    /// One mention's, as a bit for each figure.
    pub fn bits(self) -> u32 {
        self.figures().iter().rev().fold(0, |bits, &figure| bits << 1 | u32::from(figure > 0.0))
    }

    /// From shares that are stored in a byte each.
    pub fn of_bytes(bytes: [u8; Self::FIGURES]) -> Self {
        bytemuck::cast(bytes.map(|byte| f32::from(byte) / 255.0))
    }
}
