//! Text that repeats with small changes, as a form letter's does. Its phrases are frequent, but are no terms.

use sensemill_base::prefetch;
use sensemill_text::{Pos, Sentence, Shard};
use xxhash_rust::xxh3::xxh3_64;

/// So many words in a row seldom come twice by chance, and are more than a term has.
const STRETCH: usize = 8;

/// Remembers a fingerprint of each stretch of a shard. A newer one may take an older one's place.
pub struct Boilerplate {
    /// For each token type. All numbers have one.
    hashes: Vec<u64>,
    seen: Vec<u16>,
    /// Of the latest sentence.
    stretches: Vec<u64>,
    is_repeated: Vec<bool>,
}

impl Boilerplate {
    pub fn new(shard: &Shard) -> Self {
        let hash = |(word, &pos): (&str, &Pos)| if pos == Pos::Num { 1 } else { xxh3_64(word.as_bytes()) };
        let hashes = shard.types.words.iter().zip(&shard.types.pos).map(hash).collect();
        Self {
            hashes,
            seen: vec![0; shard.tokens.len().max(1 << 16).next_power_of_two()],
            stretches: Vec::new(),
            is_repeated: Vec::new(),
        }
    }

    /// For each token, whether it lies in a stretch that an earlier sentence had.
    pub fn read(&mut self, sentence: Sentence) -> &[bool] {
        self.is_repeated.clear();
        self.is_repeated.resize(sentence.len(), false);
        self.stretches.clear();
        let (mut stretch, mask) = (0u64, self.seen.len() - 1);
        for (at, &token) in sentence.tokens.iter().enumerate() {
            stretch = stretch.rotate_left(1) ^ self.hashes[token as usize];
            if let Some(leaving) = at.checked_sub(STRETCH) {
                stretch ^= self.hashes[sentence.tokens[leaving] as usize].rotate_left(STRETCH as u32);
            }
            if at + 1 >= STRETCH {
                prefetch(&self.seen[stretch as usize & mask]);
                self.stretches.push(stretch);
            }
        }
        for (start, &stretch) in self.stretches.iter().enumerate() {
            let fingerprint = (stretch >> 48) as u16 | 1;
            if std::mem::replace(&mut self.seen[stretch as usize & mask], fingerprint) == fingerprint {
                self.is_repeated[start..start + STRETCH].fill(true);
            }
        }
        &self.is_repeated
    }
}

#[cfg(test)]
mod tests {
    use sensemill_text::annotate;

    use super::*;

    #[test]
    fn only_the_words_that_changed_are_new() {
        let lines = ["gout", "mumps"].map(|it| format!("These pages offer information on the care of {it} today"));
        let shard = annotate(&[&lines[0], &lines[1]], None);
        let mut boilerplate = Boilerplate::new(&shard);
        let read = Vec::from_iter(shard.sentences().map(|sentence| boilerplate.read(sentence).to_vec()));
        assert_eq!(read, [vec![false; 10], [vec![true; 8], vec![false; 2]].concat()]);
    }
}
