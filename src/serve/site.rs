//! The build that is being served, which gives way to the next when a run publishes one.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock};
use std::time::SystemTime;

use sensemill_base::Result;

use super::request::Reply;
use super::substitutes::Substituter;
use super::{Hosts, Images};
use crate::build::Build;
use crate::lexicon::entry::Overview;
use crate::lexicon::wsd::{Disambiguator, Options};
use crate::lexicon::{Lookups, once};

pub struct Site {
    folder: PathBuf,
    pub(super) hosts: Hosts,
    pub(super) images: Option<Images>,
    /// For substitutes.
    model: Option<String>,
    current: RwLock<Arc<Snapshot>>,
}

/// One whole build, with what has been read of it.
pub(super) struct Snapshot {
    pub build: Arc<Build>,
    pub lookups: Lookups,
    pub images: Option<Images>,
    /// When its manifest was written.
    published: Option<SystemTime>,
    model: Option<String>,
    disambiguator: Shared<Disambiguator>,
    substituter: Shared<Substituter>,
    overview: Shared<Overview>,
}

impl Site {
    pub fn open(folder: PathBuf, hosts: Hosts, images: Option<Images>, model: Option<String>) -> Result<Self> {
        let current = RwLock::new(Arc::new(Snapshot::open(&folder, images.clone(), model.clone())?));
        Ok(Self { folder, hosts, images, model, current })
    }

    /// A run may free a build's files while a request reads them. That request is answered from the next build.
    pub(super) fn with_snapshot(&self, answer: impl Fn(&Snapshot) -> Reply) -> Reply {
        let snapshot = self.latest();
        answer(&snapshot).or_else(|refusal| match self.latest() {
            next if refusal.status.is_server_error() && !Arc::ptr_eq(&next, &snapshot) => answer(&next),
            _ => Err(refusal),
        })
    }

    /// While the folder holds no build, the last one goes on answering.
    fn latest(&self) -> Arc<Snapshot> {
        let (current, published) =
            (self.current.read().unwrap_or_else(PoisonError::into_inner).clone(), published(&self.folder));
        if published == current.published {
            return current;
        }
        let mut current = self.current.write().unwrap_or_else(PoisonError::into_inner);
        if published != current.published
            && let Ok(next) = Snapshot::open(&self.folder, self.images.clone(), self.model.clone())
        {
            *current = Arc::new(next);
        }
        current.clone()
    }
}

fn published(folder: &Path) -> Option<SystemTime> {
    folder.join("manifest.json").metadata().and_then(|file| file.modified()).ok()
}

impl Snapshot {
    fn open(folder: &Path, images: Option<Images>, model: Option<String>) -> Result<Self> {
        let (published, build) = (published(folder), Arc::new(Build::open(folder)?));
        let lookups = Lookups::of_build(build.clone());
        let (disambiguator, substituter, overview) = Default::default();
        Ok(Self { build, lookups, images, published, model, disambiguator, substituter, overview })
    }

    pub fn disambiguator(&self) -> Result<&Disambiguator> {
        self.disambiguator.get(|| Disambiguator::open(self.build.clone(), &Options::default()))
    }

    pub fn substituter(&self) -> Result<&Substituter> {
        self.substituter.get(|| Substituter::open(&self.build, self.model.as_deref()))
    }

    pub fn overview(&self) -> Result<&Overview> {
        self.overview.get(|| Overview::read(&self.build, &self.lookups))
    }
}

/// Something costly, which the first request makes while the others wait.
struct Shared<T> {
    value: OnceLock<T>,
    making: Mutex<()>,
}

impl<T> Default for Shared<T> {
    fn default() -> Self {
        Self { value: OnceLock::new(), making: Mutex::default() }
    }
}

impl<T> Shared<T> {
    fn get(&self, make: impl FnOnce() -> Result<T>) -> Result<&T> {
        let _turn = self.making.lock().unwrap_or_else(PoisonError::into_inner);
        once(&self.value, make)
    }
}
