//! Weights that were fitted to data. They are files in `models/`, so that refitting them changes no code.

use std::ops::Deref;
use std::sync::OnceLock;

use serde::de::DeserializeOwned;

/// A TOML file that is compiled in, and read into the fields of `T` when first used.
pub struct Fitted<T> {
    toml: &'static str,
    weights: OnceLock<T>,
}

impl<T> Fitted<T> {
    pub const fn new(toml: &'static str) -> Self {
        Self { toml, weights: OnceLock::new() }
    }
}

impl<T: DeserializeOwned> Deref for Fitted<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.weights.get_or_init(|| toml::from_str(self.toml).expect("a file in `models/` names each weight"))
    }
}
