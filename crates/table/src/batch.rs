use arrow_array::cast::AsArray;
use arrow_array::types::{Float32Type, Int32Type, Int64Type};
use arrow_array::{Array, ArrayRef, BinaryArray, RecordBatch, StringArray};

/// Consecutive rows of a table.
///
/// # Panics
/// On a column that was not read, or not with that type: tables are checked against their schema when they are made.
#[derive(Clone)]
pub struct Batch(pub(super) RecordBatch);

impl Batch {
    pub fn len(&self) -> usize {
        self.0.num_rows()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn column(&self, name: &str) -> &ArrayRef {
        self.0.column_by_name(name).unwrap_or_else(|| panic!("column {name} was not read"))
    }

    pub fn text(&self, name: &str) -> Text<'_> {
        let column = self.column(name);
        match column.as_dictionary_opt::<Int32Type>() {
            Some(coded) => Text { values: coded.values().as_string(), keys: Some(coded.keys().values()) },
            None => Text { values: column.as_string(), keys: None },
        }
    }

    pub fn int32(&self, name: &str) -> &[i32] {
        self.column(name).as_primitive::<Int32Type>().values()
    }

    pub fn int64(&self, name: &str) -> &[i64] {
        self.column(name).as_primitive::<Int64Type>().values()
    }

    pub fn float32(&self, name: &str) -> &[f32] {
        self.column(name).as_primitive::<Float32Type>().values()
    }

    pub fn bytes(&self, name: &str) -> &BinaryArray {
        self.column(name).as_binary()
    }
}

/// A text column, still in the dictionary that Parquet stored if there was one.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    values: &'a StringArray,
    keys: Option<&'a [i32]>,
}

impl<'a> Text<'a> {
    #[inline]
    pub fn get(&self, row: usize) -> &'a str {
        self.values.value(self.keys.map_or(row, |keys| keys[row] as usize))
    }

    pub fn iter(self) -> impl ExactSizeIterator<Item = &'a str> {
        (0..self.keys.map_or(self.values.len(), <[i32]>::len)).map(move |row| self.get(row))
    }

    /// Every string of the row group at least once, without reading each row.
    pub fn values(self) -> impl ExactSizeIterator<Item = &'a str> {
        (0..self.values.len()).map(move |index| self.values.value(index))
    }

    /// Converts each row, calling `convert` once for each of `values`.
    pub fn map<T: Copy>(&self, convert: impl FnMut(&'a str) -> T) -> Vec<T> {
        let converted: Vec<T> = self.values().map(convert).collect();
        match self.keys {
            Some(keys) => keys.iter().map(|&key| converted[key as usize]).collect(),
            None => converted,
        }
    }
}
