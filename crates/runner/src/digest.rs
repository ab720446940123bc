//! Content hashes, and a memory of them that saves reading a file twice.

use std::fs::{File, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use sensemill_base::{AtPath, Map, Result};
use sensemill_table::checksum;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::disk;

/// A remembered hash is forgotten after this many changing runs that did not ask for it.
const MOST_IDLE_RUNS: u8 = 4;

pub fn of_value(value: &impl Serialize) -> String {
    format!("{:032x}", xxh3_128(&serde_json::to_vec(value).expect("keys are strings")))
}

pub fn of_file(path: &Path) -> Result<String> {
    File::open(path).and_then(|file| checksum(&file, file.metadata()?.len())).at(path)
}

/// A version of a file, as far as an ordinary write changes it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Stamp {
    device: u64,
    inode: u64,
    bytes: u64,
    modified: (i64, i64),
}

impl Stamp {
    fn of(file: &Metadata) -> Self {
        Self { device: file.dev(), inode: file.ino(), bytes: file.len(), modified: (file.mtime(), file.mtime_nsec()) }
    }
}

#[derive(Serialize, Deserialize)]
struct Known {
    hash: String,
    /// Unlike the time of modification, the time of change cannot be set back.
    changed: (i64, i64),
    links: u64,
    idle_runs: u8,
}

fn changed(file: &Metadata) -> (i64, i64) {
    (file.ctime(), file.ctime_nsec())
}

/// Whether the file system's clock has ticked since the last write, so that another would show.
fn has_settled(file: &Metadata) -> bool {
    let (seconds, nanoseconds) = changed(file);
    let tick = if nanoseconds == 0 { Duration::from_secs(2) } else { Duration::from_millis(12) };
    UNIX_EPOCH + Duration::new(seconds.max(0) as u64, nanoseconds as u32) + tick < SystemTime::now()
}

#[derive(Default)]
struct Memory {
    known: Map<Stamp, Known>,
    has_learned: bool,
}

#[derive(Default)]
pub struct Hashes(Mutex<Memory>);

impl Hashes {
    /// A missing or damaged file only costs time.
    pub fn load(path: &Path) -> Self {
        let stored =
            File::open(path).and_then(zstd::decode_all).ok().and_then(|bytes| postcard::from_bytes(&bytes).ok());
        let mut known: Map<Stamp, Known> = stored.unwrap_or_default();
        known.values_mut().for_each(|known| known.idle_runs = known.idle_runs.saturating_add(1));
        Self(Mutex::new(Memory { known, has_learned: false }))
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let mut memory = self.0.lock().unwrap();
        if !std::mem::take(&mut memory.has_learned) {
            return Ok(());
        }
        memory.known.retain(|_, known| known.idle_runs < MOST_IDLE_RUNS);
        let draft = path.with_extension("new");
        let bytes = postcard::to_stdvec(&memory.known).expect("a map has a length");
        // For a corpus of small files it would otherwise be as large as the text.
        disk::write(&draft, &zstd::bulk::compress(&bytes, 1).at(&draft)?)?;
        disk::rename(&draft, path)
    }

    pub fn of(&self, path: &Path) -> Result<String> {
        self.find(path, |known, file| known.changed == changed(file))
    }

    /// Our own files also get a new time of change whenever a build that shares them comes or goes.
    pub fn of_part(&self, path: &Path) -> Result<String> {
        self.find(path, |known, file| known.changed == changed(file) || known.links != file.nlink())
    }

    /// For a file of our own, just hashed, that we have since linked or renamed.
    pub fn vouch(&self, path: &Path, hash: &str) -> Result<()> {
        path.metadata().at(path).map(|file| self.learn(&file, hash))
    }

    fn find(&self, path: &Path, still_holds: impl Fn(&Known, &Metadata) -> bool) -> Result<String> {
        let file = path.metadata().at(path)?;
        let mut memory = self.0.lock().unwrap();
        if let Some(known) = memory.known.get_mut(&Stamp::of(&file)).filter(|known| still_holds(known, &file)) {
            let (hash, is_relinked) = (known.hash.clone(), known.links != file.nlink());
            (known.changed, known.links, known.idle_runs) = (changed(&file), file.nlink(), 0);
            memory.has_learned |= is_relinked;
            return Ok(hash);
        }
        drop(memory);
        let has_settled = has_settled(&file);
        let hash = File::open(path).and_then(|opened| checksum(&opened, file.len())).at(path)?;
        if has_settled {
            self.learn(&file, &hash);
        }
        Ok(hash)
    }

    fn learn(&self, file: &Metadata, hash: &str) {
        let known = Known { hash: hash.to_owned(), changed: changed(file), links: file.nlink(), idle_runs: 0 };
        let mut memory = self.0.lock().unwrap();
        memory.known.insert(Stamp::of(file), known);
        memory.has_learned = true;
    }
}
