//! Hypernyms: patterns, labels and denoising.
