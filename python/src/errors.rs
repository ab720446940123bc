//! The library's errors as the exceptions of `sensemill.errors`.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::{PyErr, PyResult};
use sensemill::{Error, Result};

mod raised {
    pyo3::import_exception!(sensemill.errors, SensemillError);
    pyo3::import_exception!(sensemill.errors, UsageError);
    pyo3::import_exception!(sensemill.errors, FileError);
    pyo3::import_exception!(sensemill.errors, NoBuildError);
    pyo3::import_exception!(sensemill.errors, NoTableError);
    pyo3::import_exception!(sensemill.errors, UnknownWordError);
    pyo3::import_exception!(sensemill.errors, InternalError);
}

pub fn usage(message: impl ToString) -> PyErr {
    raised::UsageError::new_err(message.to_string())
}

fn exception(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::Usage(_) | Error::NoTarget(_) => usage(message),
        Error::Io { .. } | Error::BadFile { .. } => raised::FileError::new_err(message),
        Error::NoBuild { .. } => raised::NoBuildError::new_err(message),
        Error::NoTable { .. } => raised::NoTableError::new_err(message),
        Error::UnknownWord { .. } => raised::UnknownWordError::new_err(message),
        Error::Interrupted => PyKeyboardInterrupt::new_err(message),
        _ => raised::SensemillError::new_err(message),
    }
}

/// PyO3 would raise a panic as an exception that `except Exception` does not catch.
pub fn raising<T>(work: impl FnOnce() -> Result<T>) -> PyResult<T> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(outcome) => outcome.map_err(exception),
        Err(panic) => Err(raised::InternalError::new_err(describe(&*panic))),
    }
}

pub fn describe(panic: &(dyn Any + Send)) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref::<&str>().copied());
    format!("a fault in sensemill: {}", text.unwrap_or("a panic"))
}
