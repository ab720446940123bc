use std::sync::{Mutex, OnceLock, PoisonError};

use sensemill_base::Result;

/// Something costly, made when it is first needed. After a failure it is tried again.
pub struct Lazy<T> {
    value: OnceLock<T>,
    making: Mutex<()>,
}

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self { value: OnceLock::new(), making: Mutex::default() }
    }
}

impl<T> Lazy<T> {
    pub fn get(&self) -> Option<&T> {
        self.value.get()
    }

    /// Threads wait for the one that is making it. Rayon's own make it again instead, since it may be waiting for them.
    pub fn get_or_make(&self, make: impl FnOnce() -> Result<T>) -> Result<&T> {
        if let Some(made) = self.get() {
            return Ok(made);
        }
        let may_wait = rayon::current_thread_index().is_none();
        let _turn = may_wait.then(|| self.making.lock().unwrap_or_else(PoisonError::into_inner));
        self.get().map_or_else(|| make().map(|made| self.value.get_or_init(|| made)), Ok)
    }
}
