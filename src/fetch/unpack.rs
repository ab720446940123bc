//! Takes one folder out of a tar archive.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use sensemill_base::{AtPath, Error, Result};

use crate::formats::input;

const MAX_BYTES: u64 = 4 << 30;

/// Copies the regular files that lie directly in `inner` to a folder of that name in `parent`, unless it is there.
/// Only their last names are used and links are passed over, so nothing can land elsewhere.
pub fn unpack(archive: &Path, inner: &Path, parent: &Path) -> Result<()> {
    let lacking = || Error::bad_file(archive, format!("the archive has no files in `{}`", inner.display()));
    let target = parent.join(inner.file_name().ok_or_else(lacking)?);
    if target.exists() {
        return Ok(());
    }
    let draft = tempfile::tempdir_in(parent).at(parent)?;
    let (mut tar, mut bytes) = (tar::Archive::new(input::open_bytes(archive)?), 0u64);
    let folder = draft.path().join("files");
    for entry in tar.entries().at(archive)? {
        let mut entry = entry.at(archive)?;
        let path = entry.path().at(archive)?.into_owned();
        let is_wanted = entry.header().entry_type().is_file() && path.parent() == Some(inner);
        bytes = bytes.saturating_add(entry.size());
        if bytes > MAX_BYTES {
            return Err(Error::bad_file(archive, format!("the archive holds more than {} GiB", MAX_BYTES >> 30)));
        }
        if let Some(copy) = path.file_name().filter(|_| is_wanted).map(|name| folder.join(name)) {
            fs::create_dir_all(&folder).at(&folder)?;
            io::copy(&mut entry, &mut File::create(&copy).at(&copy)?).at(archive)?;
        }
    }
    if folder.exists() { fs::rename(&folder, &target).at(&target) } else { Err(lacking()) }
}
