//! The checksum of a whole file, as a manifest records it.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::Path;

use rayon::prelude::*;
use sensemill_base::{AtPath, Error, Result};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

/// A file's hash is that of its blocks' hashes, so that one large file uses every core.
const BLOCK_BYTES: u64 = 16 << 20;
const READ_BYTES: u64 = 128 << 10;

/// Of a file of that many bytes, in hexadecimal.
pub fn checksum(file: &File, bytes: u64) -> io::Result<String> {
    let of_block = |block: u64| {
        let (start, end) = (block * BLOCK_BYTES, bytes.min((block + 1) * BLOCK_BYTES));
        let (mut hasher, mut buffer) = (Xxh3Default::new(), vec![0; READ_BYTES.min(bytes) as usize]);
        for offset in (start..end).step_by(READ_BYTES as usize) {
            let piece = &mut buffer[..READ_BYTES.min(end - offset) as usize];
            file.read_exact_at(piece, offset)?;
            hasher.update(piece);
        }
        Ok(hasher.digest128().to_le_bytes())
    };
    let hashes: io::Result<Vec<_>> = match bytes.div_ceil(BLOCK_BYTES) {
        blocks @ ..=1 => (0..blocks).map(of_block).collect(),
        blocks => (0..blocks).into_par_iter().map(of_block).collect(),
    };
    Ok(format!("{:032x}", xxh3_128(hashes?.as_flattened())))
}

pub fn verify(path: &Path, expected: &str) -> Result<()> {
    let found = File::open(path).and_then(|file| checksum(&file, file.metadata()?.len())).at(path)?;
    if found == expected { Ok(()) } else { Err(damaged(path)) }
}

pub fn damaged(path: &Path) -> Error {
    Error::bad_file(path, "it is damaged, or was changed by hand; restore it, or run its stage with --force")
}
