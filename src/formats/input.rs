//! Opens users' files: decompressed, decoded, and line by line.

use std::fmt::Display;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use crate::base::{AtPath, Error, Result};

/// Far above any real paragraph or record, and low enough to refuse a file with no line ends quickly.
pub const MAX_LINE_BYTES: usize = 64 << 20;
pub const NOT_UTF8: &str = "the text is not UTF-8; convert it, with iconv say";
const BUFFER_BYTES: usize = 1 << 16;

/// The file's content, decompressed if it is gzip, zstd, bzip2 or xz.
pub fn open_bytes(path: &Path) -> Result<Box<dyn Read + Send>> {
    let mut file = BufReader::new(File::open(path).at(path)?);
    Ok(match file.fill_buf().at(path)? {
        [0x1F, 0x8B, ..] => Box::new(flate2::bufread::MultiGzDecoder::new(file)),
        [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => {
            Box::new(zstd::Decoder::with_buffer(file).at(path)?)
        }
        [b'B', b'Z', b'h', b'1'..=b'9', 0x31 | 0x17, ..] => Box::new(bzip2::bufread::MultiBzDecoder::new(file)),
        [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => Box::new(liblzma::bufread::XzDecoder::new_multi_decoder(file)),
        _ => Box::new(file),
    })
}

/// The same as text: a byte order mark is honoured and removed, and UTF-8 is assumed without one.
pub fn open_text(path: &Path) -> Result<impl BufRead + Send + use<>> {
    let decoded =
        encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).utf8_passthru(true).build(open_bytes(path)?);
    Ok(BufReader::with_capacity(BUFFER_BYTES, decoded))
}

/// The cause to give when a decompressor or the disk fails in the middle of a file.
pub fn damaged(cause: impl Display) -> String {
    format!("the file is damaged or cut short: {cause}")
}

/// A text file's lines, without their LF or CRLF.
pub struct Lines {
    path: PathBuf,
    reader: Box<dyn BufRead + Send>,
    line: Vec<u8>,
    number: u64,
}

impl Lines {
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self { path: path.to_owned(), reader: Box::new(open_text(path)?), line: Vec::new(), number: 0 })
    }

    /// The next line with its number, from 1.
    pub fn next_line(&mut self) -> Result<Option<(u64, &str)>> {
        self.line.clear();
        self.number += 1;
        let error = |cause: &dyn Display| Error::bad_line(&self.path, self.number, cause);
        match (&mut self.reader).take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut self.line) {
            Err(cause) => Err(error(&damaged(cause))),
            Ok(0) => Ok(None),
            Ok(bytes) if bytes > MAX_LINE_BYTES => {
                Err(error(&format_args!("the line is longer than {} MiB", MAX_LINE_BYTES >> 20)))
            }
            Ok(_) => match str::from_utf8(&self.line) {
                Ok(line) => Ok(Some((self.number, line.trim_end_matches(['\n', '\r'])))),
                Err(_) => Err(error(&NOT_UTF8)),
            },
        }
    }
}

/// Visits each line that is not blank. A cause that `visit` returns becomes an error with the file and line.
pub fn for_each_line(path: &Path, mut visit: impl FnMut(&str) -> Result<(), String>) -> Result<()> {
    let mut lines = Lines::open(path)?;
    while let Some((number, line)) = lines.next_line()? {
        if !line.trim().is_empty() {
            visit(line).map_err(|cause| Error::bad_line(path, number, cause))?;
        }
    }
    Ok(())
}
