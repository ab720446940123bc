//! Damage to a table's files.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use sensemill_base::Result;

use crate::seal::Source;
use crate::{Column, ColumnType, Matrix, Rows, Schema, Stored, Table, checksum};

/// Three rows in two groups.
fn write_part(folder: &Path) -> PathBuf {
    let columns = vec![Column::new("word", ColumnType::Text), Column::new("count", ColumnType::Int64)];
    let schema = Schema { columns, group_rows: Some(2), ..Schema::default() };
    let (path, words) = (folder.join("t/part.parquet"), ["ant", "bee", "cod"]);
    fs::create_dir(folder.join("t")).unwrap();
    let rows = Rows::new(path.clone(), &schema, &[0u32, 1, 2]).ids("word", |&row| row, |id| words[id as usize]);
    rows.int64("count", |&row| i64::from(row) + 7).write().unwrap();
    path
}

/// Flips a bit of each byte in turn, and expects `read` to name the file.
fn assert_each_flip_is_named(path: &Path, read: impl Fn(&Table) -> Result<()>) {
    let (whole, name) = (fs::read(path).unwrap(), path.file_name().unwrap().to_str().unwrap());
    let checksums = [(name.to_owned(), checksum(&File::open(path).unwrap(), whole.len() as u64).unwrap())];
    let folder = path.ancestors().find(|folder| folder.join("t").is_dir()).unwrap().join("t");
    let attempt = || read(&Table::open_stored(&folder, Stored { checksums: checksums.clone().into(), lease: None })?);
    attempt().unwrap();
    for place in 0..whole.len() {
        let mut bytes = whole.clone();
        bytes[place] ^= 1 << (place % 8);
        fs::write(path, bytes).unwrap();
        assert!(attempt().is_err_and(|error| error.to_string().contains(name)), "byte {place}");
    }
}

fn scan(table: &Table) -> Result<()> {
    // As a build does, when the rows are not as many as it recorded.
    if table.rows() == 3 { table.scan(&["word", "count"], |_| Ok(())).map(drop) } else { table.verify() }
}

#[test]
fn any_flipped_bit_of_a_table_is_named() {
    let folder = tempfile::tempdir().unwrap();
    assert_each_flip_is_named(&write_part(folder.path()), scan);
}

#[test]
fn any_flipped_bit_of_a_table_with_no_seal_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = write_part(folder.path());
    let footer = Source::new(&File::open(&path).unwrap()).unwrap().footer().unwrap();
    let sealed = fs::read(&path).unwrap();
    fs::write(&path, [&sealed[..sealed.len() - footer.len() - (4 + 3) * 8], &footer].concat()).unwrap();
    assert_each_flip_is_named(&path, scan);
}

#[test]
fn any_flipped_bit_of_a_matrix_is_named() {
    let folder = tempfile::tempdir().unwrap();
    write_part(folder.path());
    Matrix::write(&folder.path().join("t.npy"), 1, [1.0, 2.0, 3.0].chunks(1)).unwrap();
    assert_each_flip_is_named(&folder.path().join("t.npy"), |table| table.matrix().map(drop));
}

#[test]
fn a_lookup_checks_only_what_it_reads() {
    let folder = tempfile::tempdir().unwrap();
    let path = write_part(folder.path());
    let mut bytes = fs::read(&path).unwrap();
    bytes[10] ^= 4;
    fs::write(&path, bytes).unwrap();
    let table = Table::open(path.parent().unwrap()).unwrap();
    assert_eq!(table.lookup("cod", &["count"]).unwrap()[0].int64("count"), [9]);
    assert!(
        table.lookup("ant", &["count"]).is_err_and(|error| error.to_string().contains("part.parquet: it is damaged"))
    );
}
