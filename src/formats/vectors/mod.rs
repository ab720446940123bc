//! Files of word vectors: word2vec's text and binary, GloVe's, fastText's, and NumPy's with a list of words.

mod fasttext;
mod file;
pub mod keys;
mod npy;
pub mod word2vec;

use std::path::Path;

use sensemill_base::{Error, Result};

pub use self::file::{Options, VectorFile};
use super::input::{open_text, read_start};

/// Holds a whole row of text.
const HEAD_BYTES: u64 = 1 << 20;

/// Reads one file, or a `.npy` matrix and its list of words in either order.
pub fn read(paths: &[&Path], options: Options) -> Result<VectorFile> {
    let heads =
        paths.iter().map(|path| read_start(&mut open_text(path)?, HEAD_BYTES, path)).collect::<Result<Vec<_>>>()?;
    let file = match (paths, heads.iter().position(|head| head.starts_with(npy::MAGIC))) {
        ([_, _], Some(at)) => npy::read(paths[at], paths[1 - at], options)?,
        ([path], Some(_)) => {
            return Err(Error::bad_file(
                path,
                "a .npy file has no words; give their list too, in a second --input vectors=FILE",
            ));
        }
        ([path], _) if heads[0].starts_with(fasttext::MAGIC) => fasttext::read(path, options)?,
        ([path, ..], _) if heads[0].starts_with(b"PAR1") => {
            return Err(Error::bad_file(
                path,
                "a table holds no vectors; take another build's with --input lexicon=DIR",
            ));
        }
        ([path], _) => word2vec::read(path, &heads[0], options)?,
        _ => return Err(Error::Usage("--input vectors takes one file, or a .npy file and its list of words".into())),
    };
    if file.keys.is_empty() { Err(Error::bad_file(paths[0], "the file holds no vectors")) } else { Ok(file) }
}
