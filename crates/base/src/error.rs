use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Every message names what is wrong, where, and the way out if there is one.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A wrong command line, setting or pipeline: exit status 2.
    #[error("{0}")]
    Usage(String),
    #[error("{}: {source}{}", path.display(), way_out(source))]
    Io { path: PathBuf, source: io::Error },
    /// A file whose content cannot be used.
    #[error("{}{}: {cause}", path.display(), line.map(|line| format!(", line {line}")).unwrap_or_default())]
    BadFile { path: PathBuf, line: Option<u64>, cause: String },
    #[error("{out} holds no finished build; make one with `sensemill run lexicon --corpus PATH --out {out}`", out = folder.display())]
    NoBuild { folder: PathBuf },
    /// A build lacks a table. `advice` says so, and names the run that makes it.
    #[error("{advice}")]
    NoTable { table: String, advice: String },
    #[error("`{word}` is not in this build{}", suggestion.as_ref().map(|it| format!("; did you mean `{it}`?")).unwrap_or_default())]
    UnknownWord { word: String, suggestion: Option<String> },
    /// A text lacks the word or the place that was asked about.
    #[error("{0}")]
    NoTarget(String),
    /// A sound request that cannot be met.
    #[error("{0}")]
    Failed(String),
    #[error("stopped by a signal; run the same command to resume")]
    Interrupted,
}

fn way_out(cause: &io::Error) -> &'static str {
    if cause.kind() == io::ErrorKind::FileTooLarge { "; raise the limit on file size, `ulimit -f`" } else { "" }
}

impl Error {
    pub fn bad_file(path: &Path, cause: impl Display) -> Self {
        Self::BadFile { path: path.to_owned(), line: None, cause: cause.to_string() }
    }

    /// `line` counts from 1.
    pub fn bad_line(path: &Path, line: u64, cause: impl Display) -> Self {
        Self::BadFile { path: path.to_owned(), line: Some(line), cause: cause.to_string() }
    }
}

/// Names the file that an error is about.
pub trait AtPath<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<io::Error>> AtPath<T> for Result<T, E> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|source| match source.into() {
            // The system reports neither kind: they come from the decoders of formats.
            cause if matches!(cause.kind(), io::ErrorKind::Other | io::ErrorKind::InvalidData) => {
                Error::bad_file(path, cause)
            }
            source => Error::Io { path: path.to_owned(), source },
        })
    }
}
