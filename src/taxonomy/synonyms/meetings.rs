//! Finds where the two words of each pair meet in a sentence, and counts the manners in which they do.

use sensemill_base::{Interner, Map};
use sensemill_text::{Language, Shard};
use serde::{Deserialize, Serialize};

use super::manner::{Manner, Mention, Scene};
use crate::counts::Spellings;
use crate::terms::PhraseFinder;

/// A word is compared with so many of the candidates' words before it.
const REACH: usize = 6;
const LONGEST_QUOTE: usize = 70;

/// How a pair met in some text, and the sentence that tells most.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Meetings {
    counts: [u32; Manner::Apart as usize + 1],
    /// The manner and the tokens of `sentence`.
    quoted: Option<(Manner, usize)>,
    pub sentence: String,
}

impl Meetings {
    pub fn count(&self, manner: Manner) -> u32 {
        self.counts[manner as usize]
    }

    /// The times that one is given as a gloss or a name of the other.
    pub fn statements(&self) -> u32 {
        self.counts[..=Manner::Named as usize].iter().sum()
    }

    pub fn is_empty(&self) -> bool {
        self.counts.iter().all(|&count| count == 0)
    }

    /// Whether the two words themselves were ever joined, and not only longer phrases that end in them.
    pub fn are_whole(&self) -> bool {
        self.counts[..=Manner::Loose as usize].iter().any(|&count| count > 0)
    }

    pub fn add(&mut self, other: Self) {
        self.counts.iter_mut().zip(other.counts).for_each(|(sum, count)| *sum = sum.saturating_add(count));
        if other.quoted.is_some_and(|theirs| self.quoted.is_none_or(|ours| theirs < ours)) {
            (self.quoted, self.sentence) = (other.quoted, other.sentence);
        }
    }
}

/// A pair's place among those that were asked about, with its meetings.
pub type Meeting = (u32, Meetings);

pub struct Meeter {
    language: &'static Language,
    words: Interner,
    /// The words that hold a space, by their hash. The corpus may have one as several tokens.
    phrases: Map<u64, u32>,
    /// For each word, a bit for the low bits of each of its partners. Most words that meet are no pair.
    partners: Vec<u64>,
    pairs: Map<[u32; 2], u32>,
}

impl Meeter {
    pub fn new<'a>(pairs: impl Iterator<Item = [&'a str; 2]>, language: &'static Language) -> Self {
        let mut words = Interner::default();
        let pairs: Map<[u32; 2], u32> = pairs.map(|pair| pair.map(|word| words.intern(word))).zip(0..).collect();
        let mut partners = vec![0; words.len()];
        for &[a, b] in pairs.keys() {
            partners[a as usize] |= 1 << (b % 64);
            partners[b as usize] |= 1 << (a % 64);
        }
        let phrases =
            words.iter().zip(0..).filter(|it| it.0.contains(' ')).map(|(word, id)| (Spellings::hash_of(word), id));
        Self { language, phrases: phrases.collect(), words, partners, pairs }
    }

    /// In the order of the pairs.
    pub fn meet(&self, shard: &Shard) -> Vec<Meeting> {
        let (finder, spellings) = (PhraseFinder::new(shard, self.language), Spellings::new(&shard.types));
        let (ids, mut met, mut mentions) =
            (self.words.ids(&shard.types.words), Map::<u32, Meetings>::default(), Vec::new());
        for sentence in shard.sentences() {
            mentions.clear();
            let mut at = 0;
            while at < sentence.len() {
                let run = at..finder.run_from(sentence, at).end.max(at + 1);
                let phrase =
                    (run.len() > 1).then(|| self.phrases.get(&spellings.hash(&sentence.tokens[run.clone()], true)));
                let single = |at: usize| {
                    Some(Mention {
                        word: ids[sentence.tokens[at] as usize]?,
                        tokens: at..at + 1,
                        is_whole: run.len() == 1,
                    })
                };
                mentions.extend(run.clone().filter_map(single));
                mentions.extend(phrase.flatten().map(|&word| Mention { word, tokens: run.clone(), is_whole: true }));
                at = run.end;
            }
            let scene = Scene { sentence, finder: &finder, language: self.language };
            for (place, second) in mentions.iter().enumerate() {
                let may_pair = |first: &&Mention| {
                    self.partners[second.word as usize] >> (first.word % 64) & 1 == 1
                        && first.tokens.end <= second.tokens.start
                };
                for first in mentions[place.saturating_sub(REACH)..place].iter().filter(may_pair) {
                    let in_order = self.pairs.get(&[first.word, second.word]);
                    let Some(&pair) = in_order.or_else(|| self.pairs.get(&[second.word, first.word])) else { continue };
                    let manner = match scene.manner(first, second) {
                        Manner::Glossed if in_order.is_none() => Manner::Glossing,
                        manner => manner,
                    };
                    let (meetings, quoted) = (met.entry(pair).or_default(), (manner, sentence.len()));
                    meetings.counts[manner as usize] += 1;
                    if sentence.len() <= LONGEST_QUOTE && meetings.quoted.is_none_or(|best| quoted < best) {
                        (meetings.quoted, meetings.sentence) = (Some(quoted), sentence.text(0..sentence.len()));
                    }
                }
            }
        }
        let mut met = Vec::from_iter(met);
        met.sort_by_key(|&(pair, _)| pair);
        met
    }
}
