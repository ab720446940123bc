//! Writes Arrow batches as one Parquet file. Any thread encodes a batch, and one takes them in order.

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::{ArrowColumnChunk, ArrowRowGroupWriterFactory, ArrowWriterOptions, compute_leaves};
use parquet::basic::{Compression, Encoding};
use parquet::errors::ParquetError;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;
use sensemill_base::{Error, Result};

use super::output::Sink;

pub struct Encoder(ArrowRowGroupWriterFactory);

/// It writes to a vector, which is emptied after each row group.
pub struct Writer(SerializedFileWriter<Vec<u8>>);

pub struct RowGroup(Vec<ArrowColumnChunk>);

fn failed(cause: ParquetError) -> Error {
    Error::Failed(format!("cannot write Parquet: {cause}"))
}

/// The integers of the columns in `rising` mostly rise by a little.
pub fn open(schema: SchemaRef, rising: &[&str]) -> Result<(Encoder, Writer)> {
    let mut properties = WriterProperties::builder()
        .set_compression(Compression::ZSTD(Default::default()))
        .set_statistics_enabled(EnabledStatistics::None);
    for &name in rising {
        properties = properties
            .set_column_dictionary_enabled(name.into(), false)
            .set_column_encoding(name.into(), Encoding::DELTA_BINARY_PACKED);
    }
    let options = ArrowWriterOptions::new().with_properties(properties.build()).with_skip_arrow_metadata(true);
    let writer = ArrowWriter::try_new_with_options(Vec::new(), schema, options);
    let (writer, factory) = writer.and_then(ArrowWriter::into_serialized_writer).map_err(failed)?;
    Ok((Encoder(factory), Writer(writer)))
}

impl Encoder {
    pub fn encode(&self, batch: &RecordBatch) -> Result<RowGroup> {
        if batch.num_rows() == 0 {
            return Ok(RowGroup(Vec::new()));
        }
        // The row group's number matters only to encryption.
        let columns = self.0.create_column_writers(0).map_err(failed)?.into_iter();
        let chunks =
            columns.zip(batch.schema_ref().fields()).zip(batch.columns()).map(|((mut writer, field), cells)| {
                compute_leaves(field, cells)?.iter().try_for_each(|leaf| writer.write(leaf))?;
                writer.close()
            });
        chunks.collect::<Result<_, _>>().map(RowGroup).map_err(failed)
    }
}

impl Writer {
    pub fn put(&mut self, RowGroup(chunks): RowGroup, sink: &mut Sink) -> Result<()> {
        if !chunks.is_empty() {
            let mut group = self.0.next_row_group().map_err(failed)?;
            chunks.into_iter().try_for_each(|chunk| chunk.append_to_row_group(&mut group)).map_err(failed)?;
            group.close().map_err(failed)?;
        }
        sink.put(std::mem::take(self.0.inner_mut()))
    }

    pub fn finish(self, sink: &mut Sink) -> Result<()> {
        sink.put(self.0.into_inner().map_err(failed)?)
    }
}
