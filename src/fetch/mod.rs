//! All that comes over the network: data sets, language models and pictures.

pub mod datasets;
mod download;
mod http;
#[cfg(feature = "transformers")]
mod hub;
pub mod images;
pub mod models;
mod unpack;
