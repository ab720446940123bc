use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytemuck::Pod;
use memmap2::MmapMut;

use super::{AtPath, Error, Result};

/// The bytes that buffers may hold in memory, and the folder that takes the rest.
static LIMIT: Mutex<Option<(usize, PathBuf)>> = Mutex::new(None);
static IN_MEMORY: AtomicUsize = AtomicUsize::new(0);

/// From now on, buffers beyond `bytes` in all are mapped from unnamed files in `folder`.
pub fn limit_buffers(bytes: usize, folder: PathBuf) {
    *LIMIT.lock().expect("the limit is only assigned") = Some((bytes, folder));
}

/// A fixed-size array for whatever grows with the corpus. It is memory while the budget lasts, then a mapped file.
pub struct Buffer<T> {
    map: MmapMut,
    len: usize,
    in_memory: usize,
    item: PhantomData<T>,
}

impl<T: Pod> Buffer<T> {
    pub fn zeroed(len: usize) -> Result<Self> {
        let bytes = (len * size_of::<T>()).max(1);
        let limit = LIMIT.lock().expect("the limit is only assigned");
        let (map, in_memory) = match &*limit {
            Some((most, folder)) if IN_MEMORY.load(Relaxed) + bytes > *most => {
                let file = tempfile::tempfile_in(folder).at(folder)?;
                // Reserving the blocks makes a full disk an error here, and not a SIGBUS at the first write.
                rustix::fs::fallocate(&file, rustix::fs::FallocateFlags::empty(), 0, bytes as u64)
                    .map_err(std::io::Error::from)
                    .at(folder)?;
                // SAFETY: the file has no name, so nothing else can change it.
                (unsafe { MmapMut::map_mut(&file) }.at(folder)?, 0)
            }
            _ => {
                let map = MmapMut::map_anon(bytes)
                    .map_err(|cause| Error::Failed(format!("cannot allocate {bytes} bytes: {cause}")))?;
                // Only a hint: huge pages save most faults and TLB misses where the kernel grants them.
                #[cfg(target_os = "linux")]
                map.advise(memmap2::Advice::HugePage).ok();
                (map, bytes)
            }
        };
        IN_MEMORY.fetch_add(in_memory, Relaxed);
        Ok(Self { map, len, in_memory, item: PhantomData })
    }

    /// The rest of a file that nothing will change. Writes stay in this process.
    pub fn mapped(file: &std::fs::File, start: u64) -> std::io::Result<Self> {
        if !start.is_multiple_of(align_of::<T>() as u64) {
            return Err(std::io::Error::other("its numbers are not aligned"));
        }
        // SAFETY: the store never changes a file that it has published.
        let map = unsafe { memmap2::MmapOptions::new().offset(start).no_reserve_swap().map_copy(file) }?;
        Ok(Self { len: map.len() / size_of::<T>(), map, in_memory: 0, item: PhantomData })
    }

    /// Hides all but the first `len` items.
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }
}

impl<T> Drop for Buffer<T> {
    fn drop(&mut self) {
        IN_MEMORY.fetch_sub(self.in_memory, Relaxed);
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
