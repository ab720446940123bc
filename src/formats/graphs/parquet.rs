use std::path::Path;

use arrow_array::{Array, RecordBatch};
use sensemill_base::{AtPath, Error, Result};

use super::columns::Columns;
use super::share::{Share, check_name};
use crate::formats::arrays::{numbers, texts};
use crate::formats::input::open_parquet;

pub fn read(path: &Path, share: &mut Share) -> Result<()> {
    let builder = open_parquet(path)?;
    let mut names: Vec<&str> = builder.schema().fields().iter().map(|field| field.name().as_str()).collect();
    // pandas stores a row's number after its columns, where it would pass for a weight.
    while names.pop_if(|name| name.starts_with("__index_level_")).is_some() {}
    let columns =
        match (Columns::of_header(&names, &|at| builder.schema().field(at).data_type().is_numeric()), names.len()) {
            (Some(columns), _) => columns,
            (None, 2) => Columns { weight: None, ..Columns::UNNAMED },
            (None, 3) => Columns::UNNAMED,
            (None, _) => {
                let cause = format!("expected the columns source, target and weight, but found: {}", names.join(", "));
                return Err(Error::bad_file(path, cause));
            }
        };
    let mut rows_before = 0;
    for batch in builder.with_batch_size(1 << 14).build().at(path)? {
        let batch = batch.map_err(|cause| Error::bad_file(path, cause))?;
        read_batch(&batch, columns, rows_before, share).map_err(|cause| Error::bad_file(path, cause))?;
        rows_before += batch.num_rows();
    }
    Ok(())
}

fn read_batch(batch: &RecordBatch, columns: Columns, rows_before: usize, share: &mut Share) -> Result<(), String> {
    let of_column = |at: usize, cause| format!("the column `{}` {cause}", batch.schema().field(at).name());
    let names = |at: usize| texts(batch.column(at)).map_err(|cause| of_column(at, cause));
    let (sources, targets) = (names(columns.ends[0])?, names(columns.ends[1])?);
    let weights =
        columns.weight.map(|at| numbers(batch.column(at)).map_err(|cause| of_column(at, cause))).transpose()?;
    let weights = weights.as_ref();
    let mut push = |row: usize, source: Option<&str>, target: Option<&str>| {
        if weights.is_some_and(|weights| weights.is_null(row)) {
            return Err("the weight is not a number".into());
        }
        let (source, target) = (check_name(source.unwrap_or_default())?, check_name(target.unwrap_or_default())?);
        share.push(source, target, weights.map_or(1.0, |weights| weights.value(row) as f32))
    };
    for (row, (source, target)) in sources.iter().zip(&targets).enumerate() {
        push(row, source, target).map_err(|cause| format!("row {}: {cause}", rows_before + row + 1))?;
    }
    share.end_block();
    Ok(())
}
