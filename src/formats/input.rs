//! Opens users' files: decompressed, decoded, and line by line.

use std::fmt::Display;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use sensemill_base::{AtPath, Error, Result};

/// Far above any real paragraph or record, and low enough to refuse a file with no line ends quickly.
pub const MAX_LINE_BYTES: usize = 64 << 20;
pub const NOT_UTF8: &str = "the text is not UTF-8; convert it, with iconv say";
pub const HEAD_BYTES: u64 = 1 << 16;
const BUFFER_BYTES: usize = 1 << 16;
/// No data set keeps its files further down.
const DEEPEST: usize = 5;

/// A folder's files in the order of their names, or else the path itself. Spark and Hadoop leave markers and checksums
/// beside their parts, under names that start with `_` or `.`; those are passed over.
pub fn files_in(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let is_shown =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with(['_', '.']);
    let mut files = Vec::new();
    let walk = walkdir::WalkDir::new(path).follow_links(true).max_depth(DEEPEST).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(is_shown) {
        let entry =
            entry.map_err(|cause| Error::Io { path: cause.path().unwrap_or(path).to_owned(), source: cause.into() })?;
        files.extend(entry.file_type().is_file().then(|| entry.into_path()));
    }
    if files.is_empty() { Err(Error::bad_file(path, "the folder holds no files")) } else { Ok(files) }
}

/// The files in the same folder as this one, in the order of their names. There are none if it cannot be listed.
pub fn files_beside(file: &Path) -> Vec<PathBuf> {
    let entries = file.with_file_name(".").read_dir().into_iter().flatten().flatten();
    let mut files: Vec<PathBuf> = entries.map(|entry| file.with_file_name(entry.file_name())).collect();
    files.retain(|file| file.is_file());
    files.sort();
    files
}

/// The file's content, decompressed if it is gzip, zstd, bzip2 or xz.
pub fn open_bytes(path: &Path) -> Result<Box<dyn Read + Send>> {
    decompress(File::open(path).at(path)?, path)
}

fn decompress(file: File, path: &Path) -> Result<Box<dyn Read + Send>> {
    let mut file = BufReader::new(file);
    Ok(match file.fill_buf().at(path)? {
        [0x1F, 0x8B, ..] => Box::new(flate2::bufread::MultiGzDecoder::new(file)),
        [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => {
            let mut decoder = zstd::Decoder::with_buffer(file).at(path)?;
            // The most that `zstd --long` asks for. The window is only as large as the file says.
            decoder.window_log_max(31).at(path)?;
            Box::new(decoder)
        }
        [b'B', b'Z', b'h', b'1'..=b'9', 0x31 | 0x17, ..] => Box::new(super::bzip2_blocks::Decoder::new(file)),
        [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => Box::new(liblzma::bufread::XzDecoder::new_multi_decoder(file)),
        _ => Box::new(file),
    })
}

/// The same as text: a byte order mark is honoured and removed, and UTF-8 is assumed without one.
pub fn open_text(path: &Path) -> Result<impl BufRead + Send + use<>> {
    Ok(open_metered(path)?.0)
}

/// The same, with a way to tell how far it has been read.
pub fn open_metered(path: &Path) -> Result<(impl BufRead + Send + use<>, Meter)> {
    open_encoded(path, None)
}

/// The same, for a file that is known to be in another encoding. A byte order mark overrules that.
pub fn open_encoded(path: &Path, encoding: Option<&'static Encoding>) -> Result<(impl BufRead + Send + use<>, Meter)> {
    let file = File::open(path).at(path)?;
    let meter = Meter(file.try_clone().at(path)?);
    let bytes = decompress(file, path)?;
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    // UTF-8 passes through unchecked, so that a reader can name the line that is not.
    let encoding = encoding.filter(|&encoding| encoding != encoding_rs::UTF_8);
    let decoded =
        decoder.encoding(encoding).bom_override(true).strip_bom(true).utf8_passthru(encoding.is_none()).build(bytes);
    Ok((BufReader::with_capacity(BUFFER_BYTES, decoded), meter))
}

/// A second handle on a file that is being read.
pub struct Meter(File);

impl Meter {
    /// Of the file as it is stored; 0 for a pipe.
    pub fn bytes_read(&self) -> u64 {
        (&self.0).stream_position().unwrap_or(0)
    }
}

/// The start of a file's text, from which its format is told. The last line may be cut short.
pub fn read_head(path: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&read_start(&mut open_text(path)?, HEAD_BYTES, path)?).into_owned())
}

/// Takes up to so many bytes from the file at `path`, which can then be read on.
pub fn read_start(file: &mut impl Read, bytes: u64, path: &Path) -> Result<Vec<u8>> {
    let mut start = Vec::new();
    file.take(bytes).read_to_end(&mut start).map_err(|cause| Error::bad_file(path, damaged(cause)))?;
    Ok(start)
}

pub fn is_parquet(head: &str) -> bool {
    // The magic number is followed by a page header or a footer, which start with a control character.
    head.strip_prefix("PAR1").is_some_and(|rest| rest.starts_with(|c: char| c < ' ' && !c.is_whitespace()))
}

/// Parquet is read from its end, so a file that was compressed as a whole is first unpacked into an unnamed one.
pub fn open_parquet(path: &Path) -> Result<ParquetRecordBatchReaderBuilder<File>> {
    let (mut file, mut magic) = (File::open(path).at(path)?, [0; 4]);
    if file.read_exact(&mut magic).is_ok() && &magic != b"PAR1" {
        file = tempfile::tempfile().at(&std::env::temp_dir())?;
        std::io::copy(&mut open_bytes(path)?, &mut file).at(path)?;
    }
    ParquetRecordBatchReaderBuilder::try_new(file).at(path)
}

/// The lower-cased end of a file's name, under any compression: `csv` for `News.CSV.gz`.
pub fn extension(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let endings = name.split('.').skip(1).filter(|end| !["gz", "zst", "zstd", "bz2", "xz"].contains(end));
    endings.last().unwrap_or_default().to_owned()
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
        // A file with the line ends of the old Mac OS comes as one line.
        for (line, number) in line.split('\r').zip(number..).filter(|(line, _)| !line.trim().is_empty()) {
            visit(line).map_err(|cause| Error::bad_line(path, number, cause))?;
        }
    }
    Ok(())
}
