//! The locks by which runs keep out of each other's way, and readers keep their builds. The system releases a lock
//! however the process ends.

use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use rustix::io::Errno;
use sensemill_base::{AtPath, Error, Result};

use super::disk;
use super::layout::{CACHE, LOCK, STORE, not_ours};

/// Opens the lock of a store or a cache, making it if need be.
fn open(root: &Path) -> Result<File> {
    let path = root.join(LOCK);
    if !disk::list(root)?.is_empty() && !path.exists() {
        return Err(not_ours(root));
    }
    disk::create_folder(root)?;
    disk::change(&path, || File::options().read(true).append(true).create(true).open(&path))
}

/// With `patience`, waits for the lock until that flag is set.
pub fn alone(root: &Path, patience: Option<&AtomicBool>) -> Result<File> {
    let (lock, folder) = (open(root)?, root.parent().unwrap_or(root));
    loop {
        match (lock.try_lock(), patience.map(|interrupt| interrupt.load(Relaxed))) {
            (Ok(()), _) => return Ok(lock),
            (Err(TryLockError::Error(cause)), _) => return Err(refusal(folder, cause)),
            (_, None) => {
                let folder = folder.display();
                return Err(Error::Failed(format!(
                    "another run holds the lock of {folder}; let it end, or pass --wait"
                )));
            }
            (_, Some(true)) => return Err(Error::Interrupted),
            (_, Some(false)) => std::thread::sleep(Duration::from_millis(50)),
        }
    }
}

/// A run has its folder to itself, and keeps only `clean` out of the cache.
pub fn for_run(folder: &Path, cache: Option<&Path>, patience: Option<&AtomicBool>) -> Result<(File, Option<File>)> {
    let share = |cache: &Path| {
        let lock = open(&cache.join(CACHE))?;
        lock.lock_shared().map(|()| lock).map_err(|cause| refusal(cache, cause))
    };
    Ok((alone(&folder.join(STORE), patience)?, cache.map(share).transpose()?))
}

fn refusal(folder: &Path, source: io::Error) -> Error {
    if !matches!(Errno::from_io_error(&source), Some(Errno::NOLCK | Errno::NOSYS | Errno::OPNOTSUPP)) {
        return Error::Io { path: folder.to_owned(), source };
    }
    let remedy = "mount it with locks (Lustre's option `flock`, or NFS's lock service), \
        or build in a folder on another file system and copy that here with `cp -a`";
    Error::bad_file(folder, format!("its file system has no flock, which keeps two runs apart ({source}); {remedy}"))
}

/// Opens a build's manifest for a reader. No run and no `clean` removes the build while the file is open.
pub fn lease(manifest: &Path) -> Result<Option<File>> {
    let file = match File::open(manifest) {
        Err(cause) if [ErrorKind::NotFound, ErrorKind::NotADirectory].contains(&cause.kind()) => return Ok(None),
        outcome => outcome.at(manifest)?,
    };
    // Where there are no locks nothing can run, and so nothing removes it.
    file.lock_shared().ok();
    let was_removed = file.metadata().at(manifest)?.nlink() == 0 && !manifest.exists();
    Ok((!was_removed).then_some(file))
}

/// Does `remove` unless a reader holds the manifest's lease. No reader takes it meanwhile.
pub fn unless_leased(manifest: &Path, remove: impl FnOnce() -> Result<()>) -> Result<()> {
    // NFS locks a file alone only if it is open for writing.
    let file = File::options().write(true).open(manifest).or_else(|_| File::open(manifest));
    if file.as_ref().is_ok_and(|file| file.try_lock().is_err()) { Ok(()) } else { remove() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_system_with_no_locks_is_named_with_the_remedy() {
        let message = |errno: Errno| refusal(Path::new("/lustre/out"), errno.into()).to_string();
        for errno in [Errno::NOLCK, Errno::NOSYS, Errno::OPNOTSUPP] {
            assert!(["/lustre/out", "no flock", "mount it"].iter().all(|words| message(errno).contains(words)));
        }
        assert!(!message(Errno::IO).contains("flock"));
    }
}
