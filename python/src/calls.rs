//! How work is called: without the GIL, on threads that exist in this process, and open to Ctrl-C if it is long.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use sensemill::{Error, Result};
use serde::Serialize;

use crate::errors::raising;

const SIGNAL_CHECK: Duration = Duration::from_millis(50);

/// The process that imported the module, which alone has the threads of rayon's global pool.
static IMPORTER: AtomicU32 = AtomicU32::new(0);
/// A forked child's own pool, with the id of the child.
static FORKED: Mutex<Option<(u32, Arc<ThreadPool>)>> = Mutex::new(None);

pub fn remember_process() {
    IMPORTER.store(std::process::id(), Relaxed);
}

fn pool(threads: Option<NonZeroUsize>) -> Result<ThreadPool> {
    let builder = ThreadPoolBuilder::new().num_threads(threads.map_or(0, NonZeroUsize::get));
    builder.build().map_err(|cause| Error::Failed(format!("cannot start threads: {cause}")))
}

fn pool_of_child(process: u32) -> Result<Arc<ThreadPool>> {
    let mut kept = FORKED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, pool)) = kept.as_ref().filter(|(owner, _)| *owner == process) {
        return Ok(pool.clone());
    }
    let pool = Arc::new(pool(None)?);
    // Dropping a parent's pool would wake threads that are not here.
    std::mem::forget(kept.replace((process, pool.clone())));
    Ok(pool)
}

/// Runs work on so many threads of its own, or else on all.
pub fn on_threads<T: Send>(threads: Option<NonZeroUsize>, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    match (threads, std::process::id()) {
        (Some(_), _) => pool(threads)?.install(work),
        (None, process) if process == IMPORTER.load(Relaxed) => work(),
        (None, process) => pool_of_child(process)?.install(work),
    }
}

pub fn call<T: Send>(py: Python, work: impl FnOnce() -> Result<T> + Send) -> PyResult<T> {
    py.detach(|| raising(|| on_threads(None, work)))
}

/// The result as the commands print it with `--json`.
pub fn ask<T: Serialize>(py: Python, work: impl FnOnce() -> Result<T> + Send) -> PyResult<String> {
    call(py, || work().map(|answer| json(&answer)))
}

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("keys are strings")
}

/// Runs work beside this thread, which passes its messages to `listen` and watches for signals. After an exception
/// from either, `stop` is set, and the exception is raised once the work has ended.
pub fn call_stoppably<T: Send>(
    py: Python,
    stop: &AtomicBool,
    listen: impl Fn(Python, String) -> PyResult<()> + Sync,
    work: impl FnOnce(Sender<String>) -> Result<T> + Send,
) -> PyResult<T> {
    py.detach(|| {
        std::thread::scope(|scope| {
            let (sender, messages) = mpsc::channel();
            let worker = scope.spawn(|| raising(|| on_threads(None, || work(sender))));
            let mut outcome = Ok(());
            while outcome.is_ok() {
                let message = match messages.recv_timeout(SIGNAL_CHECK) {
                    Err(RecvTimeoutError::Disconnected) => break,
                    message => message.ok(),
                };
                outcome =
                    Python::attach(|py| py.check_signals().and_then(|()| message.map_or(Ok(()), |it| listen(py, it))));
            }
            stop.store(outcome.is_err(), Relaxed);
            let result = worker.join().expect("its panics are caught");
            outcome.and(result)
        })
    })
}
