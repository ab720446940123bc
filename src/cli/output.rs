//! What commands print and write.

mod meter;

use std::fmt::Display;
use std::io::Write;
use std::path::Path;

pub use meter::Meter;
use sensemill_base::{AtPath, Result};
use serde::Serialize;

/// Its name in errors.
pub const STANDARD_OUTPUT: &str = "standard output";

/// The `--json` flag of every command that prints results.
#[derive(clap::Args, Clone, Copy)]
pub struct Output {
    /// Print JSON instead of text for people
    #[arg(long)]
    pub json: bool,
}

impl Output {
    pub fn print(self, result: &(impl Serialize + Display)) -> Result<()> {
        if self.json {
            print(format_args!("{}\n", serde_json::to_string_pretty(result).expect("results have string keys")))
        } else {
            print(result)
        }
    }
}

/// Like `print!`, but a closed pipe is an error and not a panic.
pub fn print(text: impl Display) -> Result<()> {
    std::io::stdout().lock().write_all(text.to_string().as_bytes()).at(Path::new(STANDARD_OUTPUT))
}
