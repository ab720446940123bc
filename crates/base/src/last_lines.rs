use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

/// Enough for a traceback.
const TAIL_BYTES: u64 = 4096;

/// The end of another process's log, without its blank lines.
pub fn last_lines(log: &Path) -> std::io::Result<Vec<String>> {
    let (mut file, mut bytes) = (File::open(log)?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL_BYTES)))?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).lines().filter(|line| !line.trim().is_empty()).map(String::from).collect())
}
