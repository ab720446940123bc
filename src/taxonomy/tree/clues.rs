//! How likely a term is to be another's parent: a logistic function of the clues.

use serde::Deserialize;

use super::Support;
use super::compounds::Part;
use crate::vectors::{Fitted, logistic};

pub static WEIGHTS: Fitted<Weights> = Fitted::new(include_str!("../../../models/weights/taxonomy.toml"));

/// The file says what each is for.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Weights {
    bias: f32,
    named: f32,
    rival_drafts: f32,
    pattern_count: f32,
    pattern_share: f32,
    denoised: f32,
    class: f32,
    head: f32,
    ending: f32,
    last_of_list: f32,
    inner: f32,
    modifier: f32,
    akin: f32,
    pub nearest_in_ball: f32,
    pub nearest_by_siblings: f32,
    outlier: f32,
    detour: f32,
    crowded: f32,
    root: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reason {
    Pinned,
    Draft,
    Compound,
    Pattern,
    Class,
    Embedding,
    Heading,
    Root,
}

impl Reason {
    pub fn name(self) -> &'static str {
        ["pinned", "draft", "compound", "pattern", "class", "embedding", "heading", "root"][self as usize]
    }
}

#[derive(Clone, Copy, Default)]
pub struct Clues {
    /// The log-odds that a draft's edge is given, and how many parents it has for the term.
    pub draft: Option<(f32, usize)>,
    pub part: Option<Part>,
    pub support: Support,
    /// Of the pattern counts of all the term's hypernyms.
    pub share: f32,
    /// The log-odds that the parent gains for being near in the embedding.
    pub nearness: f32,
    /// The embedding puts the two farther apart than the mean edge of the draft.
    pub is_outlier: bool,
    /// The chance that the parent is that of another parent of the term.
    pub detour: f32,
    /// The parent's children in the draft.
    pub children: usize,
    pub is_root: bool,
}

impl Clues {
    /// What the clues say before any is set against another, as a weight of up to about 4.
    pub fn plain_weight(&self) -> f32 {
        let flags = [self.draft.is_some(), self.part == Some(Part::Head)];
        flags.into_iter().map(f32::from).sum::<f32>() + self.share + self.support.denoised.min(1.0)
    }

    /// The chance, and the clue that counts most.
    pub fn judge(&self) -> (f32, Reason) {
        let (Support { count, denoised, class, .. }, weights) = (self.support, &*WEIGHTS);
        let compound = self.part.map_or(0.0, |part| match part {
            Part::Head | Part::HeadOfPhrase => weights.head,
            Part::Ending => weights.ending,
            Part::LastOfList => weights.last_of_list,
            Part::Akin => weights.akin,
            Part::Inner => weights.inner,
            Part::Modifier => weights.modifier,
        });
        let clues = [
            (
                self.draft.map_or(0.0, |(trust, parents)| trust + weights.rival_drafts * (parents as f32).log2()),
                Reason::Draft,
            ),
            (compound, Reason::Compound),
            (weights.pattern_count * count.ln_1p() + weights.pattern_share * self.share, Reason::Pattern),
            (
                weights.denoised * denoised.min(1.0) + weights.class * class,
                if count > 0.0 { Reason::Pattern } else { Reason::Class },
            ),
            (self.nearness + weights.outlier * f32::from(self.is_outlier), Reason::Embedding),
        ];
        let is_named = self.draft.is_some() || self.part.is_some() || count > 0.0;
        let against = weights.detour * self.detour
            + weights.root * f32::from(self.is_root)
            + weights.crowded * (self.children as f32).ln_1p();
        let log_odds =
            weights.bias + weights.named * f32::from(is_named) + against + clues.iter().map(|clue| clue.0).sum::<f32>();
        let strongest = clues.into_iter().filter(|clue| clue.0 != 0.0).min_by(|a, b| b.0.total_cmp(&a.0));
        (logistic(log_odds), strongest.map_or(Reason::Embedding, |clue| clue.1))
    }
}
