//! Masked language models of BERT's kind, run on the processor from their published files.
//!
//! Products are in 8 bits, after a Hadamard rotation that spreads the states' outliers. Texts are packed end to end,
//! with no padding. Only the target passes through the last layer's products and the vocabulary projection.

mod config;
mod encoder;
mod linear;
mod tensors;
mod tokens;

use bytes::Bytes;
use sensemill_base::{Error, Result};

use self::config::Config;
use self::encoder::Encoder;
use self::linear::Linear;
use self::tensors::{Tensor, Tensors};
use self::tokens::Tokens;
use super::{Entries, Estimate, Estimator, Injection, Occurrence, Pattern, Precision};
use crate::vectors::{add_scaled, dot, normalize};

const CONFIG: &str = "config.json";
const TOKENIZER: &str = "tokenizer.json";
const WEIGHTS: &str = "model.safetensors";
/// What a model consists of.
pub const FILES: [&str; 3] = [CONFIG, TOKENIZER, WEIGHTS];

pub struct Transformer {
    tokens: Tokens,
    encoder: Encoder,
    decoder: Decoder,
    entries: Entries,
    injection: Injection,
    pattern: Pattern,
}

/// The output embeddings. They give logits, and also each entry's similarity to the target.
struct Decoder {
    embeddings: Tensor,
    product: Linear,
    inverse_lengths: Vec<f32>,
}

impl Transformer {
    /// Takes the contents of `FILES`. An error is the name of one of them, and what is wrong with it.
    pub fn load(
        [config, tokenizer, weights]: [Bytes; 3],
        precision: Precision,
        injection: Injection,
        pattern: Pattern,
    ) -> Result<Self, (&'static str, String)> {
        let config = Config::parse(&config).map_err(|cause| (CONFIG, cause))?;
        let tensors = Tensors::parse(&weights).map_err(|cause| (WEIGHTS, cause))?;
        let text = || Tokens::load(&tokenizer, &config).map_err(|cause| (TOKENIZER, cause));
        let products = || {
            rayon::join(|| Decoder::load(&config, &tensors, precision), || Encoder::load(&config, &tensors, precision))
        };
        let (tokens, (decoder, encoder)) = rayon::join(text, products);
        let (encoder, decoder) =
            (encoder.map_err(|cause| (WEIGHTS, cause))?, decoder.map_err(|cause| (WEIGHTS, cause))?);
        let tokens = tokens?;
        // Subword vocabularies list their tokens by frequency.
        let ranks = (0..config.vocab_size as u32).collect();
        let entries = Entries { forms: tokens.forms(config.vocab_size), ranks, are_lemmas: false };
        Ok(Self { tokens, encoder, decoder, entries, injection, pattern })
    }

    /// For each occurrence, the mean of its views' states. Logits are linear in the state, so this averages them.
    fn states(&self, occurrences: &[Occurrence]) -> Result<Vec<f32>> {
        let (views, width) = (&self.injection.views, self.decoder.embeddings.columns());
        let mut sequences = Vec::new();
        for occurrence in occurrences {
            for &view in views {
                sequences.push(self.tokens.sequence(occurrence, view, &self.pattern).map_err(about(occurrence))?);
            }
        }
        let mut means = vec![0.0; occurrences.len() * width];
        for (at, state) in self.encoder.encode(&sequences).chunks(width).enumerate() {
            add_scaled(&mut means[at / views.len() * width..][..width], 1.0 / views.len() as f32, state);
        }
        Ok(means)
    }

    /// For each occurrence, the direction of its target's embedding. It is weighed as one view is, so that one
    /// temperature suits any number of views.
    fn targets(&self, occurrences: &[Occurrence]) -> Result<Vec<f32>> {
        let mut directions = Vec::new();
        for occurrence in occurrences {
            let pieces = self.tokens.word(occurrence.target()).map_err(about(occurrence))?;
            let mut direction = self.decoder.embeddings.mean_row(&pieces);
            normalize(&mut direction);
            directions.extend(direction.iter().map(|cell| cell / self.injection.views.len() as f32));
        }
        Ok(directions)
    }
}

fn about(occurrence: &Occurrence) -> impl Fn(String) -> Error {
    |cause| Error::Failed(format!("text {}: {cause}", occurrence.id))
}

impl Decoder {
    fn load(config: &Config, tensors: &Tensors, precision: Precision) -> Result<Self, String> {
        let names = config.names();
        let own = format!("{}.weight", names.decoder);
        let name = if tensors.has(&own) { own } else { format!("{}.word_embeddings.weight", names.embeddings) };
        let embeddings = tensors.get(&name, &[config.vocab_size, config.hidden_size])?;
        let bias = tensors.vector(&format!("{}.bias", names.decoder_bias), config.vocab_size)?;
        let rows = (0..embeddings.rows()).map(|entry| embeddings.row(entry));
        let inverse_lengths = rows.map(|row| dot(&row, &row).sqrt().max(1e-9).recip()).collect();
        Ok(Self {
            product: Linear::new(std::slice::from_ref(&embeddings), bias, precision),
            embeddings,
            inverse_lengths,
        })
    }

    /// From the logits of a direction.
    fn cosines(&self, logits: &[f32]) -> Vec<f32> {
        let cells = logits.iter().zip(self.product.bias()).zip(&self.inverse_lengths);
        cells.map(|((logit, bias), inverse_length)| (logit - bias) * inverse_length).collect()
    }
}

impl Estimator for Transformer {
    fn entries(&self) -> &Entries {
        &self.entries
    }

    fn estimate(&self, occurrences: &[Occurrence]) -> Result<Vec<Estimate>> {
        let (mut states, mut logits) = (self.states(occurrences)?, Vec::new());
        if self.injection.embs {
            states.extend(self.targets(occurrences)?);
        }
        self.decoder.product.apply(&states, &mut logits);
        let rows: Vec<&[f32]> = logits.chunks(self.entries.forms.len()).collect();
        let (fits, of_targets) = rows.split_at(occurrences.len());
        let nearness = |at: usize| of_targets.get(at).map_or_else(Vec::new, |logits| self.decoder.cosines(logits));
        Ok(fits.iter().enumerate().map(|(at, fit)| Estimate { fit: fit.to_vec(), nearness: nearness(at) }).collect())
    }

    fn pieces(&self, phrase: &str) -> Vec<u32> {
        self.tokens.word(phrase).unwrap_or_default()
    }
}
