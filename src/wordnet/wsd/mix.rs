//! The default disambiguation. A sense scores by how common it is, by the cosine of its vector with the sentence and
//! the document, and by the collocations that it is known to have.

use sensemill_base::Map;
use sensemill_text::Pos;
use serde::Deserialize;

use super::{Candidates, Collocations, Passage, log_priors};
use crate::vectors::{Fitted, add_scaled, dot, norm, normalize};
use crate::wordnet::smoothing::informativeness;
use crate::wordnet::{NodeVectors, Wordnet};

static WEIGHTS: Fitted<Weights> = Fitted::new(include_str!("../../../models/weights/wordnet_wsd.toml"));

/// The file says what each is for.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Weights {
    prior: f32,
    sentence: f32,
    document: f32,
    collocation: f32,
}

/// The most content words on each side that count as the sentence.
const REACH: usize = 40;

pub struct Mix {
    vectors: NodeVectors,
    /// For each synset, how much it says of a context.
    weights: Vec<f32>,
    pub(super) collocations: Collocations,
}

/// The sum of a document's word vectors, and what each word adds to it.
struct Topic {
    whole: Vec<f32>,
    by_word: Map<Option<u32>, Vec<f32>>,
}

impl Mix {
    /// `counts` has each synset's tokens in the text that the vectors were made from.
    pub fn new(vectors: NodeVectors, counts: &[u64], collocations: Collocations) -> Self {
        Self { vectors, weights: informativeness(counts), collocations }
    }

    /// For each sentence, word and reading, the logarithm of its odds.
    pub fn score(&self, wordnet: &Wordnet, document: &[Passage], sentences: &[Vec<Candidates>]) -> Vec<Vec<Vec<f32>>> {
        let topic = self.topic(sentences);
        let score_sentence = |(passage, sentence): (&Passage, &Vec<Candidates>)| {
            let words: Vec<Vec<f32>> = sentence.iter().map(|word| self.word_vector(word)).collect();
            let score_word = |(at, word): (usize, &Candidates)| {
                if !word.is_open() {
                    return vec![0.0];
                }
                let mut context = self.sentence_vector(passage, &words, at);
                if wordnet.pos[word.readings[0].id as usize] == Pos::Noun {
                    add_scaled(&mut context, WEIGHTS.document / WEIGHTS.sentence, &topic.without(word));
                }
                let evidence = self.collocations.evidence(&passage.words, passage.mentions[at].span.clone(), word);
                self.mix(word, &context, evidence)
            };
            sentence.iter().enumerate().map(score_word).collect()
        };
        document.iter().zip(sentences).map(score_sentence).collect()
    }

    fn mix(&self, word: &Candidates, context: &[f32], evidence: Vec<f32>) -> Vec<f32> {
        let fits = word
            .readings
            .iter()
            .map(|one| self.vectors.get(one.id).map_or(0.0, |vector| dot(vector, context) / length(vector)));
        let sum = |((prior, fit), evidence): ((f32, f32), f32)| {
            WEIGHTS.prior * prior + WEIGHTS.sentence * fit + WEIGHTS.collocation * evidence
        };
        log_priors(word).into_iter().zip(fits).zip(evidence).map(sum).collect()
    }

    /// A word as context: the vectors of its readings, each by its probability and by how much it says.
    fn word_vector(&self, word: &Candidates) -> Vec<f32> {
        let mut sum = vec![0.0; self.vectors.dimensions()];
        for reading in &word.readings {
            if let Some(vector) = self.vectors.get(reading.id) {
                add_scaled(&mut sum, reading.score * self.weights[reading.id as usize] / length(vector), vector);
            }
        }
        sum
    }

    /// The other words of the sentence, which count less the further away they are.
    fn sentence_vector(&self, passage: &Passage, words: &[Vec<f32>], at: usize) -> Vec<f32> {
        let (own, mut sum) = (&passage.mentions[at], vec![0.0; self.vectors.dimensions()]);
        let near = passage.mentions.iter().zip(words).take(at + REACH + 1).skip(at.saturating_sub(REACH));
        for (other, vector) in near.filter(|(other, _)| other.term.word != own.term.word) {
            add_scaled(&mut sum, (other.span.start.abs_diff(own.span.start) as f32).sqrt().recip(), vector);
        }
        normalize(&mut sum);
        sum
    }

    fn topic(&self, sentences: &[Vec<Candidates>]) -> Topic {
        let zeros = || vec![0.0; self.vectors.dimensions()];
        let mut topic = Topic { whole: zeros(), by_word: Map::default() };
        for word in sentences.iter().flatten() {
            let vector = self.word_vector(word);
            add_scaled(&mut topic.whole, 1.0, &vector);
            add_scaled(topic.by_word.entry(word.word).or_insert_with(zeros), 1.0, &vector);
        }
        topic
    }
}

fn length(vector: &[f32]) -> f32 {
    norm(vector).max(f32::MIN_POSITIVE)
}

impl Topic {
    /// Of unit length, or zeros if the document has no other word.
    fn without(&self, word: &Candidates) -> Vec<f32> {
        let mut rest = self.whole.clone();
        add_scaled(&mut rest, -1.0, &self.by_word[&word.word]);
        normalize(&mut rest);
        rest
    }
}
