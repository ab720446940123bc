use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Read};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytemuck::Pod;
use memmap2::MmapMut;
use rustix::io::Errno;

use super::{AtPath, Error, Result};

thread_local! {
    static BUDGET: RefCell<Option<Arc<BufferBudget>>> = const { RefCell::new(None) };
}

/// The bytes that the buffers of some threads may hold in memory, and the folder that takes the rest.
pub struct BufferBudget {
    left: AtomicUsize,
    largest: AtomicUsize,
    folder: PathBuf,
}

impl BufferBudget {
    pub fn new(bytes: usize, folder: PathBuf) -> Arc<Self> {
        Arc::new(Self { left: bytes.into(), largest: bytes.into(), folder })
    }

    /// Makes this thread's buffers draw on it. A thread with no budget has all of its buffers in memory.
    pub fn bind_thread(self: &Arc<Self>) {
        BUDGET.set(Some(self.clone()));
    }

    /// For a process that is short of memory for other reasons: a larger buffer is a file, whatever the budget has left.
    pub fn allow_at_once(&self, bytes: usize) {
        self.largest.store(bytes, Relaxed);
    }

    /// The bytes that no buffer holds.
    pub fn left(&self) -> usize {
        self.left.load(Relaxed)
    }

    fn take(&self, bytes: usize) -> bool {
        bytes <= self.largest.load(Relaxed)
            && self.left.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(bytes)).is_ok()
    }

    fn map_file(&self, bytes: usize) -> io::Result<MmapMut> {
        let file = tempfile::tempfile_in(&self.folder)?;
        let reserved = rustix::fs::fallocate(&file, rustix::fs::FallocateFlags::empty(), 0, bytes as u64);
        fill_unless(reserved, &file, bytes as u64)?;
        // SAFETY: the file has no name, so nothing else can change it.
        unsafe { MmapMut::map_mut(&file) }
    }
}

/// A file's blocks are taken before it is mapped, so that a full disk is an error and not a SIGBUS. Where they cannot
/// be reserved, as on NFS before 4.2, they are written.
fn fill_unless(reserved: Result<(), Errno>, mut file: &File, bytes: u64) -> io::Result<()> {
    match reserved {
        // The first two are one number on Linux, and two on macOS.
        Err(errno) if [Errno::OPNOTSUPP, Errno::NOTSUP, Errno::NOSYS, Errno::INVAL].contains(&errno) => {
            io::copy(&mut io::BufReader::with_capacity(1 << 20, io::repeat(0).take(bytes)), &mut file)?;
            file.sync_data()
        }
        outcome => Ok(outcome?),
    }
}

/// Bytes of a budget, given back when this is dropped.
struct Share(Arc<BufferBudget>, usize);

impl Drop for Share {
    fn drop(&mut self) {
        self.0.left.fetch_add(self.1, Relaxed);
    }
}

/// A fixed-size array for whatever grows with the corpus. It is memory while the budget lasts, then a mapped file.
pub struct Buffer<T> {
    map: MmapMut,
    len: usize,
    _share: Option<Share>,
    item: PhantomData<T>,
}

impl<T: Pod> Buffer<T> {
    pub fn zeroed(len: usize) -> Result<Self> {
        let bytes = (len * size_of::<T>()).max(1);
        let (map, _share) = match BUDGET.with_borrow(Clone::clone) {
            Some(budget) if !budget.take(bytes) => (budget.map_file(bytes).at(&budget.folder)?, None),
            budget => {
                let share = budget.map(|budget| Share(budget, bytes));
                let map = MmapMut::map_anon(bytes)
                    .map_err(|cause| Error::Failed(format!("cannot allocate {bytes} bytes: {cause}")))?;
                // Only a hint: huge pages save most faults and TLB misses where the kernel grants them.
                #[cfg(target_os = "linux")]
                map.advise(memmap2::Advice::HugePage).ok();
                (map, share)
            }
        };
        Ok(Self { map, len, _share, item: PhantomData })
    }

    /// The rest of a file that nothing will change. Writes stay in this process.
    pub fn mapped(file: &File, start: u64) -> io::Result<Self> {
        if !start.is_multiple_of(align_of::<T>() as u64) {
            return Err(io::Error::other("its numbers are not aligned"));
        }
        // SAFETY: the store never changes a file that it has published.
        let map = unsafe { memmap2::MmapOptions::new().offset(start).no_reserve_swap().map_copy(file) }?;
        Ok(Self { len: map.len() / size_of::<T>(), map, _share: None, item: PhantomData })
    }

    /// Hides all but the first `len` items.
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.map[..self.len * size_of::<T>()])
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.map[..self.len * size_of::<T>()])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_thread_keeps_to_its_own_budget() {
        let in_memory_within = |bytes| {
            let work = move || {
                let folder = tempfile::tempdir().unwrap();
                BufferBudget::new(bytes, folder.path().into()).bind_thread();
                drop(Buffer::<u8>::zeroed(100));
                [(); 3].map(|()| Buffer::<u8>::zeroed(100).unwrap()).map(|buffer| buffer._share.is_some())
            };
            std::thread::spawn(work)
        };
        let found = [100, 250].map(in_memory_within).map(|thread| thread.join().unwrap());
        assert_eq!(found, [[true, false, false], [true, true, false]]);
    }

    #[test]
    fn a_buffer_that_the_process_has_no_room_for_is_a_file() {
        let budget = BufferBudget::new(1000, PathBuf::new());
        budget.allow_at_once(100);
        assert_eq!([budget.take(101), budget.take(100)], [false, true]);
    }

    #[test]
    fn a_file_system_with_no_fallocate_gets_zeros_and_a_full_one_is_an_error() {
        let file = tempfile::tempfile().unwrap();
        fill_unless(Err(Errno::OPNOTSUPP), &file, 3_000_001).unwrap();
        assert_eq!(file.metadata().unwrap().len(), 3_000_001);
        assert_eq!(fill_unless(Err(Errno::NOSPC), &file, 1).unwrap_err().kind(), io::ErrorKind::StorageFull);
    }
}
