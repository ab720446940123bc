//! Two words' sketches side by side.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use schemars::JsonSchema;
use sensemill_base::{Result, keep_best};
use serde::Serialize;

use super::relations::describe;
use super::search::Search;
use super::sketch::{SketchOptions, Tally};
use crate::counts::{Tie, log_dice};

/// A collocate is one word's own if it takes at least this many times as large a share of that word's uses.
const OWN_RATIO: f64 = 4.0;
/// The other word must also have missed so many lines with it, or its having few would be chance.
const LEAST_MISSED: f64 = 3.0;

/// It serialises to what `sensemill sketch WORD OTHER --json` prints.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Contrast {
    /// The first lemma or phrase.
    pub word: String,
    /// Its lines.
    pub count: u64,
    /// The second.
    pub other: String,
    /// Its lines.
    pub other_count: u64,
    /// Whether a sentence that repeats an earlier one counts too.
    pub repeats_counted: bool,
    /// Relation by relation: the first word's own, then the shared ones, then the second's own, each by falling score.
    pub collocates: Vec<ContrastedCollocate>,
}

/// A `Collocate` of either of two words.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ContrastedCollocate {
    /// Such as `-obj`.
    pub relation: String,
    /// The same in plain words.
    pub heading: String,
    /// Its lemma.
    pub word: String,
    /// The first word's lines with it.
    pub count: u64,
    /// Its logDice with the first word, if they occur together.
    pub score: Option<f32>,
    /// The second word's lines with it.
    pub other_count: u64,
    /// Likewise.
    pub other_score: Option<f32>,
    /// `first`, `both` or `second`.
    pub typical_of: &'static str,
}

const SIDES: [&str; 3] = ["first", "both", "second"];

/// A place in `SIDES`. None if only one word has it, but too seldom to tell.
fn side(counts: [u64; 2], uses: [u64; 2], min_count: u64) -> Option<usize> {
    let is_own = |own: usize| {
        let (expected, seen) = (counts[own] as f64 * uses[1 - own] as f64 / uses[own] as f64, counts[1 - own] as f64);
        counts[own] >= min_count && expected >= OWN_RATIO * seen && expected - seen >= LEAST_MISSED
    };
    [is_own(0), !is_own(1) && counts.iter().all(|&count| count >= min_count.max(1)), is_own(1)]
        .iter()
        .position(|&it| it)
}

impl Contrast {
    pub(super) fn read(searches: [&Search; 2], options: &SketchOptions) -> Result<Self> {
        let (tallies, dictionary) = ([Tally::of(searches[0])?, Tally::of(searches[1])?], &searches[0].index.dictionary);
        let uses = tallies.each_ref().map(|tally| tally.uses);
        let frequent = tallies.iter().flat_map(|tally| &tally.joined).filter(|(_, count)| **count >= options.min_count);
        let keys = Vec::from_iter(frequent.map(|(&key, _)| key).collect::<BTreeSet<(Tie, u32)>>());
        let mut relations = Vec::new();
        for same in keys.chunk_by(|a, b| a.0 == b.0) {
            let ((relation, heading), mut sides) = (describe(same[0].0, dictionary)?, SIDES.map(|_| Vec::new()));
            for key in same {
                let counts = tallies.each_ref().map(|tally| tally.joined.get(key).copied().unwrap_or(0));
                let Some(side) = side(counts, uses, options.min_count) else { continue };
                let frequency = dictionary.count(key.1)?;
                let scores = [0, 1].map(|at| log_dice(counts[at], uses[at], frequency));
                let [score, other_score] = scores.map(|score| score.is_finite().then_some(score));
                let collocate = ContrastedCollocate {
                    relation: relation.clone(),
                    heading: heading.clone(),
                    word: dictionary.spelling(key.1)?.to_owned(),
                    count: counts[0],
                    score,
                    other_count: counts[1],
                    other_score,
                    typical_of: SIDES[side],
                };
                sides[side].push(([scores[0], scores[0].min(scores[1]), scores[1]][side], collocate));
            }
            for side in &mut sides {
                keep_best(side, options.most(), |a, b| b.0.total_cmp(&a.0).then_with(|| a.1.word.cmp(&b.1.word)));
            }
            relations.push(sides.into_iter().flatten().map(|(_, collocate)| collocate).collect::<Vec<_>>());
        }
        relations.sort_by_cached_key(|best| Reverse(best.iter().map(|it| it.count + it.other_count).sum::<u64>()));
        Ok(Self {
            word: searches[0].pattern.text.clone(),
            count: uses[0],
            other: searches[1].pattern.text.clone(),
            other_count: uses[1],
            repeats_counted: searches[0].counts_repeats(),
            collocates: relations.concat(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_collocate_is_one_word_s_own_only_if_the_other_had_its_chance() {
        let of = |counts| side(counts, [1000, 100], 2).map(|side| SIDES[side]);
        assert_eq!(
            [of([40, 0]), of([40, 3]), of([4, 9]), of([10, 0])],
            [Some("first"), Some("both"), Some("second"), None]
        );
    }
}
