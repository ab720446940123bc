//! Tags a sentence from left to right.

use super::fine_tag::FineTag;
use super::lexeme::Lexeme;
use super::weights::features;

pub const LANES: usize = 32;
pub type ContextFeatures = [u32; 21];

/// Replaces `tags` with the sentence's. `choose` is asked, with its position, about each word that has a choice.
#[inline(always)]
pub fn tag(words: &[Lexeme], tags: &mut Vec<FineTag>, mut choose: impl FnMut(usize, &ContextFeatures) -> FineTag) {
    tags.clear();
    let edge = Lexeme::default();
    let (mut tag_1, mut tag_2) = (u32::MAX, u32::MAX);
    // Whether a verb has come since the last punctuation mark or conjunction tells "-ed" and "-s" forms apart.
    let mut clause = 0;
    for (at, this) in words.iter().enumerate() {
        let tag = match this.sure {
            Some(tag) => tag,
            None => {
                let near = |offset| words.get(at.wrapping_add_signed(offset)).unwrap_or(&edge);
                let (before, next, after) = (near(-1), near(1), near(2));
                let features = features![
                    [tag_1],
                    [tag_1, tag_2],
                    [tag_1, this.word],
                    [tag_1, this.class],
                    [tag_1, this.suffix],
                    [tag_1, next.class],
                    [before.word],
                    [before.word, this.class],
                    [before.word, this.word],
                    [near(-2).word],
                    [next.word],
                    [next.word, this.class],
                    [next.word, this.word],
                    [next.class, this.word],
                    [next.class, this.class],
                    [next.class, after.class],
                    [next.suffix],
                    [after.word],
                    [before.shape.into(), this.shape.into(), next.shape.into()],
                    [u32::from(at == 0), this.class, next.shape.into()],
                    [clause, this.class],
                ];
                choose(at, &features)
            }
        };
        tags.push(tag);
        (tag_1, tag_2) = (tag.index() as u32, tag_1);
        use super::Pos::{Aux, Cconj, Punct, Sconj, Verb};
        if matches!(tag.pos(), Aux | Cconj | Punct | Sconj | Verb) {
            clause = tag_1 + 1;
        }
    }
}
