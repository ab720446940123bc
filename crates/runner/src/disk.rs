//! Every change that the runner makes to a file system, so that a test can fail each in turn.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::SystemTime;

use sensemill_base::{AtPath, Result};

pub fn change<T>(path: &Path, action: impl FnOnce() -> io::Result<T>) -> Result<T> {
    #[cfg(test)]
    super::tests::faults::strike(path).at(path)?;
    action().at(path)
}

pub fn create_folder(path: &Path) -> Result<()> {
    change(path, || fs::create_dir_all(path))
}

pub fn write(path: &Path, content: &[u8]) -> Result<()> {
    change(path, || fs::write(path, content))
}

pub fn rename(from: &Path, to: &Path) -> Result<()> {
    change(to, || fs::rename(from, to))
}

pub fn symlink(target: &Path, link: &Path) -> Result<()> {
    change(link, || std::os::unix::fs::symlink(target, link))
}

/// A hard link, or a copy where the file systems allow none.
pub fn link_or_copy(from: &Path, to: &Path) -> Result<()> {
    change(to, || fs::hard_link(from, to).or_else(|_| fs::copy(from, to).map(drop)))
}

pub fn touch(path: &Path) -> Result<()> {
    change(path, || File::open(path)?.set_modified(SystemTime::now()))
}

pub fn remove_file(path: &Path) -> Result<()> {
    change(path, || or_absent(fs::remove_file(path)))
}

pub fn remove_folder(path: &Path) -> Result<()> {
    change(path, || or_absent(fs::remove_dir_all(path)))
}

pub fn sync(path: &Path) -> Result<()> {
    change(path, || File::open(path)?.sync_all())
}

/// A folder's entries in order of name; none if it does not exist.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = or_absent(entries).at(folder)?;
    paths.sort();
    Ok(paths)
}

fn or_absent<T: Default>(outcome: io::Result<T>) -> io::Result<T> {
    outcome.or_else(|cause| if cause.kind() == ErrorKind::NotFound { Ok(T::default()) } else { Err(cause) })
}

enum Order {
    Sync(PathBuf, File),
    Remove(PathBuf),
    Report(SyncSender<Result<()>>),
}

/// Flushes files and removes spill folders on a thread of its own, while the stages go on.
pub struct Syncer(SyncSender<Order>);

impl Syncer {
    /// Each waiting file is open, and a process may open only so many.
    const MOST_WAITING: usize = 128;

    pub fn start() -> Self {
        let (sender, orders) = sync_channel(Self::MOST_WAITING);
        std::thread::spawn(move || Self::serve(orders));
        Self(sender)
    }

    fn serve(orders: Receiver<Order>) {
        let mut outcome = Ok(());
        for order in orders {
            match order {
                Order::Sync(path, file) => outcome = outcome.and_then(|()| change(&path, || file.sync_all())),
                Order::Remove(folder) => outcome = outcome.and(remove_folder(&folder)),
                Order::Report(reply) => drop(reply.send(std::mem::replace(&mut outcome, Ok(())))),
            }
        }
    }

    /// The file or folder may be renamed as soon as this returns.
    pub fn add(&self, path: &Path) -> Result<()> {
        self.send(Order::Sync(path.to_owned(), File::open(path).at(path)?));
        Ok(())
    }

    pub fn remove(&self, folder: &Path) {
        self.send(Order::Remove(folder.to_owned()));
    }

    /// Waits for all that it was given.
    pub fn wait(&self) -> Result<()> {
        let (reply, outcome) = sync_channel(1);
        self.send(Order::Report(reply));
        outcome.recv().expect("the syncer answers")
    }

    fn send(&self, order: Order) {
        self.0.send(order).expect("the syncer outlives its handle");
    }
}
