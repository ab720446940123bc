//! Keeps slow requests from holding up quick ones.

use rayon::{ThreadPool, ThreadPoolBuilder};
use sensemill_base::{Error, Result};
use tokio::sync::Semaphore;

/// Quick requests share the cores, and some wait for a disk or for Wikimedia.
const QUICK_PER_CORE: usize = 4;
const SLOW_PER_CORE: usize = 2;

pub struct Lanes {
    /// Work that they split would otherwise queue before that of the quick ones.
    slow_threads: ThreadPool,
    slow_turns: Semaphore,
}

impl Lanes {
    /// The threads that requests of both kinds may hold at once.
    pub fn threads() -> usize {
        (QUICK_PER_CORE + SLOW_PER_CORE) * rayon::current_num_threads()
    }

    pub fn new() -> Result<Self> {
        let slow = SLOW_PER_CORE * rayon::current_num_threads();
        let slow_threads = ThreadPoolBuilder::new().num_threads(slow).start_handler(|_| give_way()).build();
        let slow_threads = slow_threads.map_err(|cause| Error::Failed(format!("cannot start threads: {cause}")))?;
        Ok(Self { slow_threads, slow_turns: Semaphore::new(slow) })
    }

    pub async fn run<T: Send + 'static>(
        &'static self,
        is_quick: bool,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        let turn = if is_quick { None } else { self.slow_turns.acquire().await.ok() };
        // The turn lasts as long as the work, even if the client has gone.
        let work = move || if let Some(_turn) = turn { self.slow_threads.install(work) } else { work() };
        tokio::task::spawn_blocking(work).await.map_err(|cause| Error::Failed(cause.to_string()))
    }
}

/// Only Linux gives each thread a priority of its own.
fn give_way() {
    if cfg!(target_os = "linux") {
        _ = rustix::process::nice(10);
    }
}
