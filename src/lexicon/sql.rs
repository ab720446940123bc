//! SQL over a build's tables, by Polars. Nothing else in the crate uses Polars.

use std::io::Write;

use polars::prelude::*;
use polars::sql::SQLContext;
use sensemill_base::{Error, Result};

use crate::build::Build;

/// The rows that an SQL query gave.
#[derive(Clone, Debug)]
pub struct SqlRows(DataFrame);

/// Every table is known by its name, and is decoded only as far as the query needs.
pub fn query(build: &Build, text: &str) -> Result<SqlRows> {
    let (mut context, tables) = (SQLContext::new(), &build.manifest().tables);
    for (name, record) in tables.iter().filter(|(name, _)| text.contains(name.as_str())) {
        // Polars knows nothing of our checksums.
        build.table(name)?.verify()?;
        let folder = build.table_folder(name)?;
        let paths = record.files.keys().map(|file| PlRefPath::try_from_pathbuf(folder.join(file)));
        let literal = ScanArgsParquet { glob: false, hive_options: HiveOptions::new_disabled(), ..Default::default() };
        let frame = paths.collect::<PolarsResult<_>>().and_then(|paths| LazyFrame::scan_parquet_files(paths, literal));
        context.register(name, frame.map_err(failed)?);
    }
    let wrong = |cause: PolarsError| {
        let names: Vec<&str> = tables.keys().map(String::as_str).collect();
        let cause = cause.to_string();
        Error::Usage(format!(
            "{}\nThe tables are: {}",
            cause.split("\n\n").next().unwrap_or_default(),
            names.join(", ")
        ))
    };
    let mut plan = context.execute(text).map_err(wrong)?;
    plan.collect_schema().map_err(wrong)?;
    plan.collect().map(SqlRows).map_err(failed)
}

fn failed(cause: PolarsError) -> Error {
    match cause {
        PolarsError::IO { error, .. } if error.kind() == std::io::ErrorKind::BrokenPipe => {
            Error::Io { path: "standard output".into(), source: error.kind().into() }
        }
        cause => Error::Failed(cause.to_string()),
    }
}

impl SqlRows {
    pub fn rows(&self) -> usize {
        self.0.height()
    }

    /// The header and the first `limit` rows, as text.
    pub fn cells(&self, limit: usize) -> Vec<Vec<String>> {
        let columns = self.0.columns();
        let cell =
            |column: &Column, row| column.get(row).map(|value| value.str_value().into_owned()).unwrap_or_default();
        let rows = (0..self.rows().min(limit)).map(|row| columns.iter().map(|column| cell(column, row)).collect());
        [columns.iter().map(|column| column.name().to_string()).collect()].into_iter().chain(rows).collect()
    }

    pub fn write_csv(mut self, out: impl Write) -> Result<()> {
        CsvWriter::new(out).finish(&mut self.0).map_err(failed)
    }

    /// An array of objects.
    pub fn write_json(mut self, out: impl Write) -> Result<()> {
        JsonWriter::new(out).with_json_format(JsonFormat::Json).finish(&mut self.0).map_err(failed)
    }

    pub fn write_parquet(mut self, out: impl Write) -> Result<()> {
        ParquetWriter::new(out).finish(&mut self.0).map(drop).map_err(failed)
    }
}
