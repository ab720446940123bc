//! A corpus that comes as rows in memory, and not as files.

use std::fs::File;
use std::path::Path;

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;
use sensemill_base::{AtPath, Error, Result};
use sensemill_runner::{check_names, save_side_table};

use super::Run;

const TABLE: &str = "spooled_texts";
/// A row group is held in memory until it is written.
const GROUP_BYTES: usize = 64 << 20;

impl Run {
    /// Writes rows to the table `spooled_texts` of the output folder, in place of any that it had, and adds that to the
    /// corpus. They are read as those of a Parquet file are: `sentences.column` names the text.
    pub fn spool(self, schema: SchemaRef, rows: impl Iterator<Item = Result<RecordBatch>>) -> Result<Self> {
        check_names(&self.out, [TABLE].into_iter())?;
        save_side_table(&self.out, TABLE, |path| write(schema, rows, &path))?;
        let table = self.out.join(TABLE);
        Ok(self.corpus(table))
    }
}

fn write(schema: SchemaRef, rows: impl Iterator<Item = Result<RecordBatch>>, path: &Path) -> Result<()> {
    let properties = WriterProperties::builder().set_compression(Compression::LZ4_RAW).build();
    let writer = ArrowWriter::try_new(File::create(path).at(path)?, schema, Some(properties));
    let mut writer = writer.map_err(|cause| Error::Usage(format!("the rows cannot be stored: {cause}")))?;
    for batch in rows {
        writer.write(&batch?).at(path)?;
        if writer.in_progress_size() > GROUP_BYTES {
            writer.flush().at(path)?;
        }
    }
    writer.close().map(drop).at(path)
}
