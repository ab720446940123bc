//! Keeps what has been read piece by piece, within one bound on memory.

use std::any::Any;
use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use sensemill_base::{Map, Result};
use sensemill_text::Pos;
use serde::Serialize;

/// An answer's many short strings take about this much more room than their JSON.
const BYTES_PER_JSON_BYTE: usize = 3;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Key {
    /// One column of a row group; with no name, the table's first.
    Column { table: &'static str, name: Option<&'static str>, group: usize },
    /// What one model of disambiguation knows of a spelling.
    Word { model: usize, spelling: String },
    /// A word's row of `cue_vectors`.
    Cue(String),
    /// What is shown of a word. It takes far less room than the row groups that it comes from.
    Entry { text: String, is_lemma: bool, pos: Option<Pos> },
    /// The glossary of so many terms.
    Glossary(usize),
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

    /// A copy of an answer. `make` may use rayon, so those who ask at once each make it.
    pub fn answer<T>(&self, key: &Key, make: impl FnOnce() -> Result<T>) -> Result<T>
    where
        T: Any + Send + Sync + Clone + Serialize,
    {
        let contents = self.contents.read().unwrap_or_else(PoisonError::into_inner);
        let kept = contents.slots.get(key).and_then(|(slot, _)| {
            slot.used.store(contents.clock, Relaxed);
            slot.value.try_lock().ok()?.clone()?.downcast::<T>().ok()
        });
        drop(contents);
        let sized = |made: T| {
            let bytes = BYTES_PER_JSON_BYTE * serde_json::to_vec(&made).map_or(0, |json| json.len());
            Ok((made, bytes))
        };
        let kept = kept.map_or_else(|| make().and_then(|made| self.get(key, || sized(made))), Ok)?;
        Ok(T::clone(&kept))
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
    /// Drops what has held the most room unused for the longest. By age alone, a few row groups would push out
    /// thousands of words.
    fn shrink_to(&mut self, bytes: usize) {
        let (now, mut worst_first) = (self.clock, Vec::from_iter(self.slots.drain()));
        let waste = |slot: &Slot, size: usize| (now + 1).saturating_sub(slot.used.load(Relaxed)).saturating_mul(size);
        worst_first.sort_by_cached_key(|(_, (slot, size))| Reverse(waste(slot, *size)));
        for (key, (slot, size)) in worst_first {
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

    #[test]
    fn large_values_do_not_push_out_a_small_one() {
        let cache = Cache::new(100_000);
        let get = |key, value: usize, bytes| *cache.get(&Key::Glossary(key), || Ok((value, bytes))).unwrap();
        get(0, 7, 10);
        (1..50).for_each(|key| assert_eq!(get(key, key, 20_000), key));
        assert_eq!((get(0, 8, 10), get(1, 8, 10)), (7, 8));
    }

    #[test]
    fn an_answer_is_made_once_and_counts_towards_the_bound() {
        let cache = Cache::new(10_000);
        let ask = |key, letter: &str| cache.answer(&Key::Glossary(key), || Ok(letter.repeat(1000))).unwrap();
        assert_eq!((ask(0, "a"), ask(0, "b")), ("a".repeat(1000), "a".repeat(1000)));
        (1..9).for_each(|key| assert!(ask(key, "c").starts_with('c') && cache.bytes() <= 10_000));
        assert!(ask(0, "b").starts_with('b'));
    }
}
