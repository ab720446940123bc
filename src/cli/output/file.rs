//! Where a result is written.

use std::fs::{File, Permissions};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use sensemill_base::{AtPath, Result};

use super::STANDARD_OUTPUT;

/// Gives `write` the file, or else standard output, unbuffered and with its name for errors.
///
/// A file is replaced only when the new one is whole, so a failure leaves nothing for make to trust. A link stays a link,
/// and a pipe or a device is written as it is.
pub fn write_to<T>(file: Option<&Path>, write: impl FnOnce(&Path, &mut dyn Write) -> Result<T>) -> Result<T> {
    let Some(path) = file else { return flushed(Path::new(STANDARD_OUTPUT), std::io::stdout().lock(), write) };
    let permissions = match path.metadata() {
        Ok(old) if !old.is_file() => return flushed(path, File::create(path).at(path)?, write),
        Ok(old) => old.permissions(),
        Err(_) => Permissions::from_mode(0o666),
    };
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let draft =
        tempfile::Builder::new().permissions(permissions).tempfile_in(target.parent().unwrap_or(path)).at(path)?;
    let result = flushed(path, draft.as_file(), write)?;
    draft.persist(target).map_err(|failure| failure.error).at(path)?;
    Ok(result)
}

fn flushed<T>(path: &Path, mut out: impl Write, write: impl FnOnce(&Path, &mut dyn Write) -> Result<T>) -> Result<T> {
    let result = write(path, &mut out)?;
    out.flush().at(path).map(|()| result)
}
