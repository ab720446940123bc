//! `sensemill._native`: hands Python's calls to the library. Results cross as JSON, and tables as Arrow.

mod arrow;
mod building;
mod calls;
mod errors;
mod lexicon;
mod texts;

use pyo3::prelude::*;

// As in the binary, and for the same reason.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pymodule]
mod _native {
    use std::ffi::OsString;
    use std::path::PathBuf;

    use pyo3::prelude::*;

    use crate::calls;
    #[pymodule_export]
    use crate::{arrow::Table, building::run, lexicon::Lexicon, texts::parse};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init(_module: &Bound<'_, PyModule>) -> PyResult<()> {
        calls::remember_process();
        Ok(())
    }

    /// Runs the command line. `program` is what a Slurm job starts.
    #[pyfunction]
    fn main(py: Python, arguments: Vec<OsString>, program: PathBuf) -> u8 {
        py.detach(|| sensemill::main(arguments, Some(program)))
    }

    #[pyfunction]
    fn cluster(py: Python, edges: Vec<(String, String, f32)>, method: &str, seed: u64) -> PyResult<Vec<Vec<String>>> {
        calls::call(py, || sensemill::cluster(edges, method, seed))
    }
}
