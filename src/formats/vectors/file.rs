//! What a file of vectors holds, whatever its layout.

use std::collections::BTreeMap;
use std::path::Path;

use sensemill_base::{Error, Result, Strings};
use sensemill_table::Matrix;

/// Far above any real model, so that a damaged header is refused at once.
const MAX_DIMENSIONS: usize = 65_536;
const BLOCK_ROWS: usize = 4096;

#[derive(Clone, Copy)]
pub struct Options {
    /// Reading stops after this many.
    pub max_words: usize,
    /// Leave out a word that is not UTF-8, where it would otherwise be an error.
    pub skip_bad_words: bool,
}

/// Rows whose number is not known beforehand.
pub struct Blocks {
    pub dimensions: usize,
    blocks: Vec<Matrix>,
    rows: usize,
}

pub struct VectorFile {
    /// Each row's word as the file spells it. One may repeat.
    pub keys: Strings,
    pub vectors: Blocks,
    /// A row for each word, or none at all.
    pub contexts: Blocks,
    /// What was left out, and how often.
    pub left_out: BTreeMap<&'static str, usize>,
    pub(super) options: Options,
}

impl Blocks {
    pub(super) fn new(dimensions: usize) -> Self {
        Self { dimensions, blocks: Vec::new(), rows: 0 }
    }

    pub(super) fn push(&mut self, values: &[f32]) -> Result<()> {
        if self.rows.is_multiple_of(BLOCK_ROWS) {
            self.blocks.push(Matrix::zeroed(BLOCK_ROWS, self.dimensions)?);
        }
        self.blocks[self.rows / BLOCK_ROWS].row_mut((self.rows % BLOCK_ROWS) as u32).copy_from_slice(values);
        self.rows += 1;
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.rows == 0
    }

    pub fn row(&self, row: u32) -> &[f32] {
        self.blocks[row as usize / BLOCK_ROWS].row(row % BLOCK_ROWS as u32)
    }
}

impl VectorFile {
    pub(super) fn new(path: &Path, dimensions: u64, options: Options) -> Result<Self> {
        if !(1..=MAX_DIMENSIONS as u64).contains(&dimensions) {
            let cause = format!("it gives vectors {dimensions} dimensions, and from 1 to {MAX_DIMENSIONS} can be read");
            return Err(Error::bad_file(path, cause));
        }
        let (vectors, contexts) = (Blocks::new(dimensions as usize), Blocks::new(dimensions as usize));
        Ok(Self { keys: Strings::default(), vectors, contexts, left_out: BTreeMap::new(), options })
    }

    pub(super) fn is_full(&self) -> bool {
        self.keys.len() >= self.options.max_words
    }

    /// Says whether the word was added. `place` turns a cause into an error that says where it lies.
    pub(super) fn add(&mut self, key: &[u8], values: &[f32], place: impl Fn(String) -> Error) -> Result<bool> {
        let shown = || String::from_utf8_lossy(key).chars().take(40).collect::<String>();
        if !crate::vectors::norm(values).is_finite() {
            return Err(place(format!("the vector of `{}` holds NaN, or a number that is too large", shown())));
        }
        let reason = match str::from_utf8(key) {
            Ok("") => "vectors with no word",
            Ok(key) => {
                self.keys.push(key);
                return self.vectors.push(values).map(|()| true);
            }
            Err(_) if self.options.skip_bad_words => "words that are not UTF-8",
            Err(_) => {
                let way_out = "convert the file, or leave such words out with --set vectors.skip_bad_words=true";
                return Err(place(format!("the word `{}` is not UTF-8; {way_out}", shown())));
            }
        };
        *self.left_out.entry(reason).or_default() += 1;
        Ok(false)
    }
}

/// For binary files, which have no lines. `index` counts from 0.
pub(super) fn bad_vector(path: &Path, index: usize, cause: impl std::fmt::Display) -> Error {
    Error::bad_file(path, format!("vector {}: {cause}", index + 1))
}
