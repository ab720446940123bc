//! The lexicon that is being served, which gives way to the next when a run publishes one.

use std::sync::{Arc, PoisonError, RwLock};

use super::guard::Hosts;
use super::routes::Log;
use crate::fetch::images::Images;
use crate::{EditsFile, Lexicon, Result, SubstituteOptions};

pub struct Site {
    pub(super) hosts: Hosts,
    pub(super) images: Option<Images>,
    pub(super) substitution: SubstituteOptions,
    pub(super) edits: Option<EditsFile>,
    current: RwLock<Arc<Lexicon>>,
}

impl Site {
    /// A `model` for substitutes is loaded now, so that one which cannot be is refused at the start.
    pub fn new(
        lexicon: Lexicon,
        hosts: Hosts,
        images: Option<Images>,
        model: Option<String>,
        edits: Option<EditsFile>,
    ) -> Result<Self> {
        let substitution = SubstituteOptions { model, ..SubstituteOptions::default() };
        if substitution.model.is_some() {
            lexicon.substituter(&substitution)?.load(&Log)?;
        }
        Ok(Self { hosts, images, substitution, edits, current: RwLock::new(Arc::new(lexicon)) })
    }

    /// The latest. While the folder holds no build, the last one goes on answering.
    pub(super) fn lexicon(&self) -> Arc<Lexicon> {
        let current = self.current.read().unwrap_or_else(PoisonError::into_inner).clone();
        if current.is_current() {
            return current;
        }
        let mut current = self.current.write().unwrap_or_else(PoisonError::into_inner);
        if !current.is_current()
            && let Ok(next) = current.reopen()
        {
            *current = Arc::new(next);
        }
        current.clone()
    }
}
