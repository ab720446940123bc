//! Draws a bounded sample of each word's uses from the corpus.

use sensemill_base::{Interner, Result, keep_best};
use sensemill_text::{Pos, Shard};

use super::cues::{CueWord, FRAME};
use super::{Use, UseReader};
use crate::counts::Vocabulary;
use crate::disambiguate::Target;

/// A word with this share of the content words counts half as a cue (Arora et al. 2017).
const HALF_WEIGHT_SHARE: f64 = 1e-3;

pub struct Sampling {
    pub words: Vocabulary,
    /// For each of `words`: its uses, those as the head of a term included, and how many of them are drawn.
    pub uses: Vec<u64>,
    pub(super) drawn: Vec<f32>,
    /// In byte order, from the empty `FRAME`.
    pub cue_words: Interner,
    /// For each of those: 1 if it is rare, and near 0 if it is everywhere.
    pub rarities: Vec<f32>,
}

impl Sampling {
    /// `counts` are those of `words`, in which a term's words are not counted.
    pub fn new(words: Vocabulary, counts: &[u64], most_uses: u64) -> Self {
        let (mut uses, mut pieces, mut totals) = (counts.to_vec(), Interner::default(), Vec::new());
        for (id, &count) in (0..).zip(counts) {
            if let Some(head) = head_of_term(&words, id) {
                uses[head as usize] += count;
            }
            for piece in words.word(id).split(' ').filter(|_| words.pos(id) != Pos::Num).map(|it| pieces.intern(it)) {
                totals.resize(totals.len().max(piece as usize + 1), 0);
                totals[piece as usize] += count;
            }
        }
        let all: u64 = (0..).zip(counts).filter(|&(id, _)| words.pos(id).is_content()).map(|(_, count)| count).sum();
        let mut frequent: Vec<(&str, u64)> = pieces.iter().zip(totals).filter(|it| !it.0.is_empty()).collect();
        keep_best(&mut frequent, CueWord::MAX.into(), |a, b| b.1.cmp(&a.1).then(a.0.cmp(b.0)));
        frequent.push(("", 0));
        frequent.sort_unstable();
        let rarity = |count: u64| (HALF_WEIGHT_SHARE / (HALF_WEIGHT_SHARE + count as f64 / all.max(1) as f64)) as f32;
        let drawn =
            |(id, &uses): (u32, &u64)| if words.pos(id).is_content() { uses.min(most_uses) as f32 } else { 0.0 };
        Self {
            drawn: (0..).zip(&uses).map(drawn).collect(),
            rarities: frequent.iter().map(|it| rarity(it.1)).collect(),
            cue_words: frequent.iter().map(|it| it.0).collect(),
            uses,
            words,
        }
    }

    pub(super) fn cue_word(&self, word: &str) -> Option<CueWord> {
        self.cue_words.id(word).map(|id| id as CueWord).filter(|&id| id != FRAME)
    }

    /// The sample of one shard.
    pub fn draw(&self, shard: &Shard, rng: &mut fastrand::Rng) -> Result<Vec<Use>> {
        // A word, and how many of 2^32 of its uses are drawn.
        let with_rate = |id: Option<u32>| {
            let share = |id: u32| f64::from(self.drawn[id as usize]) / self.uses[id as usize] as f64;
            id.map_or((0, 0), |id| (id, (share(id) * (1u64 << 32) as f64) as u64))
        };
        let of_type = |(spelling, &pos): (Option<u32>, &Pos)| {
            let id = spelling.and_then(|spelling| self.words.tagged(spelling, pos));
            [id, id.and_then(|id| head_of_term(&self.words, id))].map(with_rate)
        };
        let spellings = self.words.spellings().ids(&shard.types.words);
        let types: Vec<_> = spellings.into_iter().zip(&shard.types.pos).map(of_type).collect();
        let mut reader = UseReader::new(shard, 0..shard.tokens.len(), |word| Ok(self.cue_word(word)))?;
        let mut sample = Vec::new();
        for (sentence, span) in shard.spans.iter().enumerate() {
            for (at, &token) in shard.tokens[span.range()].iter().enumerate() {
                let ([(word, rate), (head, head_rate)], draw) = (types[token as usize], u64::from(rng.u32(..)));
                if draw < rate {
                    sample.push(Use { word, ..reader.read(Target { sentence, at }) });
                }
                if draw < head_rate {
                    sample.push(Use { word: head, ..reader.read_head(Target { sentence, at }) });
                }
            }
        }
        Ok(sample)
    }
}

/// The share of the content words that a cue word of this rarity has.
pub fn share_of_rarity(rarity: f32) -> f32 {
    HALF_WEIGHT_SHARE as f32 * (rarity.recip() - 1.0)
}

/// The noun that a term ends in. The words of a name are no uses of theirs.
fn head_of_term(words: &Vocabulary, term: u32) -> Option<u32> {
    let (pos, (_, last)) = (words.pos(term), words.word(term).rsplit_once(' ')?);
    words.id(last, pos).filter(|_| matches!(pos, Pos::Noun | Pos::X))
}
