//! Parquet pages for text columns, made straight from ids.
//!
//! The library's writer hashes every cell's string to build its dictionary, which costs more than computing most of
//! our tables. Here each distinct id is spelled once. See "Encodings" in the Parquet format specification.

use bytes::Bytes;
use parquet::basic::{Compression, Encoding};
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::Result;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::statistics::Statistics;
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;
use sensemill_base::Strings;

/// One row group's cells.
pub enum TextCells {
    Plain(Strings),
    Dictionary { values: Strings, keys: Vec<u32> },
}

impl TextCells {
    /// An encoded column chunk, with the description that a row group needs to take it in.
    pub fn encode(&self, column: ColumnDescPtr, zstd_level: i32) -> Result<(Bytes, ColumnCloseResult)> {
        let (values, rows, pages) = match self {
            Self::Plain(values) => {
                (values, values.len(), vec![data_page(plain(values), values.len(), Encoding::PLAIN)])
            }
            Self::Dictionary { values, keys } => {
                let dictionary = Page::DictionaryPage {
                    buf: plain(values),
                    num_values: values.len() as u32,
                    encoding: Encoding::PLAIN,
                    is_sorted: false,
                };
                let data = data_page(packed(keys, values.len()), keys.len(), Encoding::RLE_DICTIONARY);
                (values, keys.len(), vec![dictionary, data])
            }
        };
        let encodings = pages.iter().map(Page::encoding).collect();
        let mut sink = TrackedWrite::new(Vec::new());
        let mut writer = SerializedPageWriter::new(&mut sink);
        let written =
            pages.into_iter().map(|page| writer.write_page(compress(page, zstd_level)?)).collect::<Result<Vec<_>>>()?;
        let bytes = Bytes::from(sink.into_inner()?);
        let (least, greatest) = (values.iter().min().map(Into::into), values.iter().max().map(Into::into));
        let metadata = ColumnChunkMetaData::builder(column)
            .set_compression(Compression::ZSTD(Default::default()))
            .set_encodings(encodings)
            .set_num_values(rows as i64)
            .set_total_compressed_size(bytes.len() as i64)
            .set_total_uncompressed_size(written.iter().map(|page| page.uncompressed_size as i64).sum())
            .set_dictionary_page_offset((written.len() > 1).then_some(0))
            .set_data_page_offset(written.last().map_or(0, |page| page.offset as i64))
            .set_statistics(Statistics::byte_array(least, greatest, None, Some(0), false))
            .build()?;
        let close = ColumnCloseResult {
            bytes_written: bytes.len() as u64,
            rows_written: rows as u64,
            metadata,
            bloom_filter: None,
            column_index: None,
            offset_index: None,
        };
        Ok((bytes, close))
    }
}

fn plain(values: &Strings) -> Bytes {
    let mut bytes = Vec::with_capacity(values.len() * 16);
    for value in values.iter() {
        bytes.extend((value.len() as u32).to_le_bytes());
        bytes.extend(value.as_bytes());
    }
    bytes.into()
}

/// One bit-packed run. Keys take whole bytes: that needs no shifting, and zstd models bytes best.
fn packed(keys: &[u32], distinct: usize) -> Bytes {
    fn append<const WIDTH: usize>(bytes: &mut Vec<u8>, keys: &[u32]) {
        let start = bytes.len();
        bytes.resize(start + keys.len().next_multiple_of(8) * WIDTH, 0);
        for (slot, key) in bytes[start..].as_chunks_mut::<WIDTH>().0.iter_mut().zip(keys) {
            slot.copy_from_slice(&key.to_le_bytes()[..WIDTH]);
        }
    }
    let width = distinct.saturating_sub(1).max(1).ilog2() / 8 + 1;
    let mut bytes = vec![8 * width as u8];
    let mut header = keys.len().div_ceil(8) << 1 | 1;
    while header >= 0x80 {
        bytes.push(header as u8 | 0x80);
        header >>= 7;
    }
    bytes.push(header as u8);
    [append::<1>, append::<2>, append::<3>][width as usize - 1](&mut bytes, keys);
    bytes.into()
}

fn data_page(buf: Bytes, rows: usize, encoding: Encoding) -> Page {
    Page::DataPage {
        buf,
        num_values: rows as u32,
        encoding,
        def_level_encoding: Encoding::RLE,
        rep_level_encoding: Encoding::RLE,
        statistics: None,
    }
}

fn compress(mut page: Page, level: i32) -> Result<CompressedPage> {
    let (Page::DataPage { buf, .. } | Page::DataPageV2 { buf, .. } | Page::DictionaryPage { buf, .. }) = &mut page;
    let size = buf.len();
    *buf = zstd::bulk::compress(buf, level)?.into();
    Ok(CompressedPage::new(page, size))
}
