//! A NumPy matrix, with a text file that names its rows.

use std::io::Read;
use std::path::Path;

use npyz::{NpyFile, NpyReader, Order};
use sensemill_base::{AtPath, Error, Result, Strings};

use super::file::{Options, VectorFile, bad_vector};
use crate::formats::input::{damaged, for_each_line, open_bytes};

pub const MAGIC: &[u8] = b"\x93NUMPY";

pub fn read(path: &Path, word_list: &Path, options: Options) -> Result<VectorFile> {
    let mut keys = Strings::default();
    for_each_line(word_list, |line| {
        // A count may follow the word, after a tab.
        keys.push(line.split('\t').next().unwrap_or(line).trim_ascii());
        Ok(())
    })?;
    let array = NpyFile::new(std::io::BufReader::new(open_bytes(path)?)).at(path)?;
    let (&[rows, dimensions], Order::C) = (array.shape(), array.order()) else {
        return Err(Error::bad_file(
            path,
            "expected a row for each word, in C order; save `numpy.ascontiguousarray(matrix)`",
        ));
    };
    if rows != keys.len() as u64 {
        return Err(Error::bad_file(
            path,
            format!("it has {rows} rows, but {} has {} words", word_list.display(), keys.len()),
        ));
    }
    let mut file = VectorFile::new(path, dimensions, options)?;
    match array.try_data::<f32>() {
        Ok(values) => add_rows(path, &keys, values, |value| value, &mut file)?,
        Err(array) => {
            let values =
                array.data::<f64>().map_err(|_| Error::bad_file(path, "its numbers are not float32 or float64"))?;
            add_rows(path, &keys, values, |value| value as f32, &mut file)?;
        }
    }
    Ok(file)
}

fn add_rows<T: npyz::Deserialize>(
    path: &Path,
    keys: &Strings,
    mut values: NpyReader<T, impl Read>,
    narrow: fn(T) -> f32,
    file: &mut VectorFile,
) -> Result<()> {
    for (index, key) in keys.iter().enumerate().take(file.options.max_words) {
        let row = values.by_ref().take(file.vectors.dimensions).map(|value| value.map(narrow));
        let row = row.collect::<Result<Vec<f32>, _>>().map_err(|cause| bad_vector(path, index, damaged(cause)))?;
        file.add(key.as_bytes(), &row, |cause| bad_vector(path, index, cause))?;
    }
    Ok(())
}
