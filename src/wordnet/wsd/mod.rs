//! Chooses among the senses that a lexical resource gives a word.

mod collocations;
mod degree;
mod lesk;
mod mix;
mod sums;
mod words;

pub use collocations::{Collocation, CollocationCounter, Collocations};
pub use degree::Edges;
pub use lesk::Lesk;
pub use mix::Mix;
use sensemill_base::Scored;
pub use sums::SumSim;
pub use words::{Mention, Term, Word};

use super::{NodeVectors, Wordnet};

/// A sentence with the resource's words in it.
pub struct Passage<'a> {
    pub words: Vec<Word<'a>>,
    pub mentions: Vec<Mention>,
}

/// The synsets that one word of a sentence may mean.
pub struct Candidates {
    /// A word is no context for itself, wherever it repeats.
    pub word: Option<u32>,
    /// With their prior probabilities, in the resource's order.
    pub readings: Vec<Scored>,
}

impl Candidates {
    fn is_open(&self) -> bool {
        self.readings.len() > 1
    }
}

pub enum SynsetRanker {
    Mix(Mix),
    FirstSense,
    Lesk(Lesk),
    Sums(SumSim, NodeVectors),
    Degree(Edges),
}

impl SynsetRanker {
    /// For each mention of each sentence, its synsets from the best down. Ties go to the resource's earlier sense.
    pub fn rank(&self, wordnet: &Wordnet, document: &[Passage]) -> Vec<Vec<Vec<Scored>>> {
        let candidates =
            |passage: &Passage| passage.mentions.iter().map(|it| self.candidates(wordnet, it.term)).collect();
        let sentences: Vec<Vec<Candidates>> = document.iter().map(candidates).collect();
        let (each, mut room) = (sentences.iter(), Vec::new());
        let scores: Vec<Vec<Vec<f32>>> = match self {
            Self::Mix(mix) => mix.score(wordnet, document, &sentences),
            Self::FirstSense => {
                each.map(|words| words.iter().map(|it| vec![0.0; it.readings.len()]).collect()).collect()
            }
            Self::Lesk(lesk) => each.map(|words| lesk.score(words, &mut room)).collect(),
            Self::Sums(sum, vectors) => each.map(|words| sum.score(vectors, words, &mut room)).collect(),
            Self::Degree(edges) => each.map(|words| edges.score(wordnet, words)).collect(),
        };
        let rank = |(words, scores): (Vec<Candidates>, Vec<_>)| words.into_iter().zip(scores).map(ranked).collect();
        sentences.into_iter().zip(scores).map(rank).collect()
    }

    /// The probabilities that one word's scores stand for; zeros if the scores are all the same.
    pub fn confidences(&self, ranked: &[Scored]) -> Vec<f32> {
        let (best, worst) = (ranked[0].score, ranked[ranked.len() - 1].score);
        let share = |reading: &Scored| match self {
            _ if ranked.len() == 1 => 1.0,
            _ if best == worst => 0.0,
            Self::Mix(_) | Self::Lesk(_) => (reading.score - best).exp(),
            _ => reading.score.max(0.0),
        };
        let total = ranked.iter().map(share).sum::<f32>().max(f32::MIN_POSITIVE);
        ranked.iter().map(|reading| share(reading) / total).collect()
    }

    fn candidates(&self, wordnet: &Wordnet, term: Term) -> Candidates {
        let readings = match self {
            Self::Mix(mix) => term.readings_with(wordnet, |synset| mix.collocations.mentions(term.word, synset)),
            _ => term.readings(wordnet),
        };
        Candidates { word: Some(term.word), readings }
    }
}

fn ranked((word, scores): (Candidates, Vec<f32>)) -> Vec<Scored> {
    let mut readings: Vec<_> =
        word.readings.iter().zip(scores).map(|(one, score)| Scored::new(one.id, score)).collect();
    readings.sort_by(|a, b| b.score.total_cmp(&a.score));
    readings
}

/// The place of the first of the best scores.
pub(super) fn best(scores: &[f32]) -> Option<usize> {
    (0..scores.len()).min_by(|&a, &b| scores[b].total_cmp(&scores[a]))
}

fn log_priors(word: &Candidates) -> Vec<f32> {
    word.readings.iter().map(|reading| reading.score.ln()).collect()
}

/// The places in a sentence, grouped by their word.
fn by_word(sentence: &[Candidates]) -> Vec<Vec<usize>> {
    let mut places: Vec<usize> = (0..sentence.len()).collect();
    places.sort_by_key(|&at| sentence[at].word);
    places.chunk_by(|&a, &b| sentence[a].word == sentence[b].word).map(<[usize]>::to_vec).collect()
}
