//! All that comes over the network: data sets, language models and pictures.

#[cfg(feature = "fetch")]
pub mod datasets;
#[cfg(feature = "fetch")]
mod download;
#[cfg(feature = "fetch")]
mod http;
#[cfg(all(feature = "fetch", feature = "transformers"))]
mod hub;
#[cfg(any(feature = "transformers", test))]
mod hub_variables;
#[cfg(feature = "fetch")]
pub mod images;
#[cfg(feature = "fetch")]
mod releases;
#[cfg(feature = "fetch")]
mod retry;
#[cfg(feature = "fetch")]
mod unpack;

// These need no HTTP client.
pub mod languages;
mod meter;
pub mod models;
