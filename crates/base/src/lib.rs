//! What every layer needs: errors, interned strings, large buffers, top-k and seeds.

mod buffer;
mod error;
mod grouped;
mod in_order;
mod last_lines;
mod prefetch;
mod strings;
mod top;

pub use buffer::{Buffer, BufferBudget};
pub use error::{AtPath, Error, Result};
pub use grouped::Grouped;
pub use in_order::in_order;
pub use last_lines::last_lines;
pub use prefetch::prefetch;
pub use strings::{Interner, Strings};
pub use top::{Scored, keep_best, sort_best_first};

/// A hash map for keys that the program makes itself. Its order must never reach an output.
pub type Map<K, V> = foldhash::HashMap<K, V>;
pub type Set<K> = foldhash::HashSet<K>;

/// A random source for one named item, so that its result depends on neither threads nor other items.
pub fn rng_for(seed: u64, item: &str) -> fastrand::Rng {
    fastrand::Rng::with_seed(xxhash_rust::xxh3::xxh3_64_with_seed(item.as_bytes(), seed))
}

/// An id for something new, made from a description of it. It fits the 53 bits that JSON readers keep.
pub fn lasting_id(description: &str) -> i64 {
    (xxhash_rust::xxh3::xxh3_64(description.as_bytes()) >> 11) as i64
}
