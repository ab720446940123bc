//! fastText's own models. A word's vector is the mean of its own row and those of its character n-grams.

use std::io::{self, BufRead, Read};
use std::path::Path;

use sensemill_base::{Error, Result};

use super::file::{Blocks, Options, VectorFile, bad_vector};
use crate::formats::input::{damaged, open_text};
use crate::vectors::add_scaled;

pub const MAGIC: &[u8] = &793_712_314_i32.to_le_bytes();
const NEGATIVE_SAMPLING: i32 = 2;
const SUPERVISED: i32 = 3;

struct Reader<'a, R> {
    path: &'a Path,
    bytes: R,
}

struct Subwords {
    lengths: std::ops::RangeInclusive<usize>,
    buckets: u32,
}

pub fn read(path: &Path, options: Options) -> Result<VectorFile> {
    let mut reader = Reader { path, bytes: open_text(path)? };
    let [_magic, _version, dimensions, _, _, _, _, _, loss, model, buckets, shortest, longest, _, _, _] =
        reader.values::<[i32; 16]>()?;
    let mut file = VectorFile::new(path, dimensions as u64, options)?;
    let [entries, words, _labels] = reader.values::<[u32; 3]>()?;
    let [_tokens, pruned] = reader.values::<[i64; 2]>()?;
    let keys = (0..entries).map(|_| reader.entry()).collect::<Result<Vec<_>>>()?;
    if pruned >= 0 {
        return Err(Error::bad_file(
            path,
            "it is a quantized fastText model; give the .bin or the .vec that it came from",
        ));
    }
    let subwords = Subwords { lengths: shortest as usize..=longest as usize, buckets: buckets as u32 };
    let inputs = reader.matrix(file.vectors.dimensions, u64::from(words) + u64::from(subwords.buckets))?;
    // With other losses the rows of the output belong to labels, or to the nodes of a tree.
    let has_contexts = loss == NEGATIVE_SAMPLING && model != SUPERVISED;
    let outputs = has_contexts.then(|| reader.matrix(inputs.dimensions, words.into())).transpose()?;
    for (word, key) in (0..words).zip(&keys) {
        if file.is_full() {
            break;
        }
        let rows: Vec<u32> = subwords.of(key).map(|bucket| words + bucket).collect();
        let mut vector = inputs.row(word).to_vec();
        rows.iter().for_each(|&row| add_scaled(&mut vector, 1.0, inputs.row(row)));
        vector.iter_mut().for_each(|value| *value /= (rows.len() + 1) as f32);
        if file.add(key, &vector, |cause| bad_vector(path, word as usize, cause))?
            && let Some(outputs) = &outputs
        {
            file.contexts.push(outputs.row(word))?;
        }
    }
    Ok(file)
}

impl<R: BufRead> Reader<'_, R> {
    fn fail(&self, cause: io::Error) -> Error {
        Error::bad_file(self.path, damaged(cause))
    }

    fn values<T: bytemuck::Pod>(&mut self) -> Result<T> {
        let mut values = T::zeroed();
        self.bytes.read_exact(bytemuck::bytes_of_mut(&mut values)).map_err(|cause| self.fail(cause))?;
        Ok(values)
    }

    /// A word, which its count and its type follow.
    fn entry(&mut self) -> Result<Vec<u8>> {
        let mut key = Vec::new();
        (&mut self.bytes).take(1 << 16).read_until(0, &mut key).map_err(|cause| self.fail(cause))?;
        key.pop();
        self.values::<[u8; 9]>().map(|_| key)
    }

    fn matrix(&mut self, dimensions: usize, rows: u64) -> Result<Blocks> {
        let (is_quantized, shape) = (self.values::<u8>()?, self.values::<[u64; 2]>()?);
        if is_quantized != 0 || shape != [rows, dimensions as u64] {
            return Err(Error::bad_file(self.path, damaged("its matrix does not fit its dictionary")));
        }
        let (mut matrix, mut row) = (Blocks::new(dimensions), vec![0f32; dimensions]);
        for _ in 0..rows {
            self.bytes.read_exact(bytemuck::cast_slice_mut(&mut row)).map_err(|cause| self.fail(cause))?;
            matrix.push(&row)?;
        }
        Ok(matrix)
    }
}

impl Subwords {
    /// The buckets of the n-grams of `<word>`. A bracket alone is none.
    fn of(&self, word: &[u8]) -> impl Iterator<Item = u32> {
        let bracketed = [b"<", word, b">"].concat();
        let mut bounds: Vec<usize> = (0..bracketed.len()).filter(|&at| bracketed[at] & 0xC0 != 0x80).collect();
        let (letters, mut hashes) = (bounds.len(), Vec::new());
        bounds.push(bracketed.len());
        for first in 0..letters {
            for length in (1..=letters - first).take(*self.lengths.end()).filter(|length| self.lengths.contains(length))
            {
                if length > 1 || (first > 0 && first + 1 < letters) {
                    hashes.push(hash(&bracketed[bounds[first]..bounds[first + length]]));
                }
            }
        }
        hashes.into_iter().filter_map(|hash| hash.checked_rem(self.buckets))
    }
}

/// FNV-1a, except that fastText's bytes are signed.
fn hash(bytes: &[u8]) -> u32 {
    bytes.iter().fold(2_166_136_261, |hash, &byte| (hash ^ byte as i8 as u32).wrapping_mul(16_777_619))
}
