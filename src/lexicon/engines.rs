use std::sync::{Arc, Mutex, PoisonError};

use sensemill_base::Result;

use crate::build::Lazy;

/// An engine may hold a language model or whole tables, so few are kept.
const KEPT: usize = 3;

/// The engines of one kind that were last asked for, each under its options.
pub struct Engines<Options, Engine>(Mutex<Vec<(Options, Arc<Lazy<Engine>>)>>);

impl<Options, Engine> Default for Engines<Options, Engine> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<Options: Clone + PartialEq, Engine: Clone> Engines<Options, Engine> {
    pub fn get(&self, options: &Options, open: impl FnOnce() -> Result<Engine>) -> Result<Engine> {
        let mut latest_first = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = latest_first.iter().position(|(own, _)| own == options).map(|at| latest_first.remove(at).1);
        let engine = kept.unwrap_or_default();
        latest_first.insert(0, (options.clone(), engine.clone()));
        latest_first.truncate(KEPT);
        drop(latest_first);
        engine.get_or_make(open).cloned()
    }
}
