//! All that comes over the network: data sets, language models and pictures.

pub mod datasets;
mod download;
mod http;
#[cfg(feature = "transformers")]
mod hub;
#[cfg(any(feature = "transformers", test))]
mod hub_variables;
pub mod images;
mod releases;
mod retry;
mod unpack;

// These two need no HTTP client.
mod meter;
pub mod models;
