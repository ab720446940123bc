//! Second thoughts about a list of neighbours, from what a dot product cannot see.

use sensemill_base::{Scored, keep_best, sort_best_first};
use sensemill_text::Pos;
use xxhash_rust::xxh3::xxh3_64;

use super::Vocabulary;

/// The neighbours whose mean score says how crowded a word's part of the space is.
const CROWD: usize = 10;
/// The characters at each end of a word that stand for its stem and its suffix.
const AFFIX: usize = 4;
/// A compound resembles its head and its siblings for trivial reasons.
const COMPOUND_DISCOUNT: f32 = 0.8;

pub fn crowding(nearest: &[Scored]) -> f32 {
    nearest.iter().take(CROWD).map(|neighbor| neighbor.score).sum::<f32>() / CROWD as f32
}

#[derive(Clone, Copy)]
struct Profile {
    appeal: f32,
    stem: Option<u32>,
    suffix: Option<u32>,
    /// Hashes of the whole word, and of a compound's last.
    whole: u32,
    head: Option<u32>,
}

pub struct Reranker {
    profiles: Vec<Profile>,
    spelling_bonus: f32,
}

impl Reranker {
    /// A word in a crowded region is near to everything, so its scores are divided by a power, `hub_penalty`, of its
    /// crowding. Words that share a stem ("flood", "flooding") gain `spelling_bonus`, and a suffix half of it.
    pub fn new(words: &Vocabulary, crowdings: &[f32], hub_penalty: f32, spelling_bonus: f32) -> Self {
        let mean = (crowdings.iter().map(|&it| f64::from(it)).sum::<f64>() / crowdings.len().max(1) as f64) as f32;
        let profile = |(id, &crowding): (u32, &f32)| {
            let (word, pos) = (words.word(id), words.pos(id));
            let is_compound = pos == Pos::Noun && word.contains(' ');
            // Names that are spelled alike are not alike.
            let affix =
                |text: Option<&str>| text.filter(|_| pos != Pos::Propn).map(|text| xxh3_64(text.as_bytes()) as u32);
            let head = word.rsplit(' ').next().unwrap_or(word);
            Profile {
                appeal: (mean / crowding.max(mean / 2.0)).powf(hub_penalty)
                    * if is_compound { COMPOUND_DISCOUNT } else { 1.0 },
                stem: affix(head.char_indices().nth(AFFIX - 1).map(|(at, last)| &head[..at + last.len_utf8()])),
                suffix: affix(head.char_indices().nth_back(AFFIX - 1).map(|(at, _)| &head[at..])),
                whole: xxh3_64(word.as_bytes()) as u32,
                head: affix(is_compound.then_some(head)),
            }
        };
        Self { profiles: (0..).zip(crowdings).map(profile).collect(), spelling_bonus }
    }

    /// The word's `k` best neighbours, rescored. The first of `minor` that are not among them anyway get up to
    /// `minor_places` of the list.
    pub fn rerank(
        &self,
        word: u32,
        mut nearest: Vec<Scored>,
        mut minor: Vec<Scored>,
        k: usize,
        minor_places: usize,
    ) -> Vec<Scored> {
        nearest.iter_mut().chain(&mut minor).for_each(|neighbor| self.rescore(word, neighbor));
        keep_best(&mut nearest, k, Scored::best_first);
        if !minor.is_empty() {
            let rest = nearest.split_off(nearest.len().min(k - minor_places));
            for candidate in minor.into_iter().chain(rest) {
                if nearest.len() < k && nearest.iter().all(|known| known.id != candidate.id) {
                    nearest.push(candidate);
                }
            }
            sort_best_first(&mut nearest);
        }
        nearest
    }

    /// Scores stay at or below 1.
    fn rescore(&self, word: u32, neighbor: &mut Scored) {
        let (own, other) = (self.profiles[word as usize], self.profiles[neighbor.id as usize]);
        let shared = |a: Option<u32>, b| f32::from(a.is_some() && a == b);
        let kinship = shared(own.stem, other.stem).max(0.5 * shared(own.suffix, other.suffix));
        // Or "large city" and "old city" would crowd out "town".
        let kinship = if other.head == Some(own.whole) { 0.0 } else { kinship };
        neighbor.score = (neighbor.score * other.appeal * (1.0 + self.spelling_bonus * kinship)).min(1.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hubs_fall_and_relatives_rise() {
        let words: Vocabulary =
            ["event", "flood", "flooding", "storm"].into_iter().map(|word| (word, Pos::Noun)).collect();
        let reranker = Reranker::new(&words, &[0.5, 0.125, 0.25, 0.125], 1.0, 0.5);
        let nearest = vec![Scored::new(0, 0.5), Scored::new(2, 0.25), Scored::new(3, 0.25)];
        let expected = [Scored::new(3, 0.5), Scored::new(2, 0.375), Scored::new(0, 0.25)];
        assert_eq!(reranker.rerank(1, nearest.clone(), Vec::new(), 3, 1), expected);
        assert_eq!(
            reranker.rerank(1, nearest, vec![Scored::new(3, 0.25), Scored::new(0, 0.5)], 2, 1),
            [expected[0], expected[2]]
        );
    }

    #[test]
    fn a_word_s_own_compound_gains_nothing_by_its_stem() {
        let words: Vocabulary = ["city", "large city"].into_iter().map(|word| (word, Pos::Noun)).collect();
        let reranker = Reranker::new(&words, &[0.5; 2], 0.0, 1.0);
        let score = |word, other| reranker.rerank(word, vec![Scored::new(other, 0.25)], Vec::new(), 1, 0)[0].score;
        assert_eq!([score(0, 1), score(1, 0)], [0.25 * COMPOUND_DISCOUNT, 0.5]);
    }
}
