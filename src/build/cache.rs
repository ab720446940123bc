//! Keeps what has been read piece by piece, within one bound on memory.

use std::any::Any;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use sensemill_base::{Map, Result};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Key {
    /// One column of a row group; with no name, the table's first.
    Column { table: &'static str, name: Option<&'static str>, group: usize },
    /// What one model of disambiguation knows of a spelling.
    Word { model: usize, spelling: String },
    /// A word's row of `cue_vectors`.
    Cue(String),
}

#[derive(Default)]
struct Slot {
    value: Mutex<Option<Arc<dyn Any + Send + Sync>>>,
    /// The clock when it was last asked for.
    used: AtomicUsize,
}

#[derive(Default)]
struct Contents {
    /// Each with its size in bytes.
    slots: Map<Key, (Arc<Slot>, usize)>,
    bytes: usize,
    /// Ticks with each new value, so that a hit writes only to its own slot.
    clock: usize,
}

pub struct Cache {
    limit: usize,
    contents: RwLock<Contents>,
}

impl Cache {
    /// In bytes.
    pub const DEFAULT_LIMIT: usize = 1 << 30;

    pub fn new(limit: usize) -> Self {
        Self { limit, contents: RwLock::default() }
    }

    pub fn limit(&self) -> usize {
        self.limit
    }

    pub fn bytes(&self) -> usize {
        self.contents.read().unwrap_or_else(PoisonError::into_inner).bytes
    }

    /// `make` gives the value and its size. Others who ask meanwhile wait for it, so it must not use rayon.
    pub fn get<T: Any + Send + Sync>(&self, key: &Key, make: impl FnOnce() -> Result<(T, usize)>) -> Result<Arc<T>> {
        let slot = self.slot(key);
        let mut kept = slot.value.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(value) = &*kept {
            return Ok(value.clone().downcast().expect("a key has one type of value"));
        }
        let (value, bytes) = make().map(|(value, bytes)| (Arc::new(value), bytes))?;
        *kept = Some(value.clone());
        self.charge(key, size_of::<(Key, Slot, T)>() + bytes);
        Ok(value)
    }

    /// Adds to the size of a value, if it is still kept.
    pub fn charge(&self, key: &Key, bytes: usize) {
        let contents = &mut *self.contents.write().unwrap_or_else(PoisonError::into_inner);
        let Some((_, size)) = contents.slots.get_mut(key) else { return };
        (*size, contents.bytes) = (*size + bytes, contents.bytes + bytes);
        if contents.bytes > self.limit {
            // More than is needed goes, so that the slots are seldom sorted.
            contents.shrink_to(self.limit / 4 * 3);
        }
    }

    fn slot(&self, key: &Key) -> Arc<Slot> {
        let touch = |slot: &Arc<Slot>, now| {
            slot.used.store(now, Relaxed);
            slot.clone()
        };
        let contents = self.contents.read().unwrap_or_else(PoisonError::into_inner);
        if let Some((slot, _)) = contents.slots.get(key) {
            return touch(slot, contents.clock);
        }
        drop(contents);
        let contents = &mut *self.contents.write().unwrap_or_else(PoisonError::into_inner);
        contents.clock += 1;
        touch(&contents.slots.entry(key.clone()).or_default().0, contents.clock)
    }
}

impl Contents {
    /// Drops what has lain unused the longest.
    fn shrink_to(&mut self, bytes: usize) {
        let mut oldest_first: Vec<_> = self.slots.drain().collect();
        oldest_first.sort_by_cached_key(|(_, (slot, _))| slot.used.load(Relaxed));
        for (key, (slot, size)) in oldest_first {
            if self.bytes > bytes {
                self.bytes -= size;
            } else {
                self.slots.insert(key, (slot, size));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn what_is_in_use_stays_and_the_bound_holds() {
        let (cache, made) = (Cache::new(10_000), Cell::new(0));
        let get = |group| {
            let make = || Ok((group, 1000)).inspect(|_| made.set(made.get() + 1));
            *cache.get(&Key::Column { table: "words", name: None, group }, make).unwrap()
        };
        for group in 1..=100 {
            assert_eq!((get(0), get(group)), (0, group));
            assert!(cache.bytes() <= 10_000);
        }
        assert_eq!(made.get(), 101);
        assert_eq!((get(1), made.get()), (1, 102));
    }
}
