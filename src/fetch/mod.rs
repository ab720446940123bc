//! All that comes over the network: data sets and language models.

pub mod datasets;
mod download;
#[cfg(feature = "transformers")]
mod hub;
pub mod models;
mod unpack;
