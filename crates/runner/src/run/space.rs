//! Says before any work that the disk is too small. It can only estimate, so it refuses only what is hopeless.

use std::path::Path;

use bytesize::ByteSize;
use sensemill_base::{Error, Result};

use crate::inputs::Files;
use crate::progress::Observer;
use crate::{Event, InputFile, Manifest};

/// How much text grows when it is decompressed.
const EXPANSION: f64 = 3.0;
/// What `lexicon` takes for each byte of text, and what its spill files take at their peak.
const TABLES_PER_BYTE: f64 = 2.5;
const SPILL_PER_BYTE: f64 = 2.5;
/// Not even the parsed text fits in less.
const LEAST_PER_BYTE: f64 = 0.1;

pub fn check(
    folder: &Path,
    tmp: Option<&Path>,
    files: &Files,
    previous: Option<&Manifest>,
    observe: Observer,
) -> Result<()> {
    let text = text_bytes(files);
    let added = text - previous.map_or(0.0, |previous| text_bytes(&previous.inputs));
    if added <= 0.0 {
        return Ok(());
    }
    // The published tables stay until the new ones are whole.
    let (tables, spill) = (text * TABLES_PER_BYTE, text * SPILL_PER_BYTE);
    let needs = match tmp {
        Some(tmp) => vec![(folder, tables, added * LEAST_PER_BYTE), (tmp, spill, 0.0)],
        None => vec![(folder, tables + spill, added * LEAST_PER_BYTE)],
    };
    for (place, likely, least) in needs {
        let Some(free) = free_bytes(place).filter(|&free| free < likely) else { continue };
        let [shown_free, shown_likely] = [free, likely].map(|bytes| ByteSize(bytes as u64).display().si());
        let shortage = format!("{} has {shown_free} free, and this run needs about {shown_likely}", place.display());
        if free < least {
            return Err(Error::Failed(format!("the disk is too small: {shortage}")));
        }
        observe(Event::Warning {
            message: format!("warning: the disk may fill: {shortage}; see `sensemill clean` and --tmp"),
        });
    }
    Ok(())
}

fn text_bytes(files: &Files) -> f64 {
    let expanded = |file: &InputFile| file.bytes as f64 * if file.is_compressed() { EXPANSION } else { 1.0 };
    files.values().flatten().map(expanded).sum()
}

/// None where the file system does not say.
fn free_bytes(place: &Path) -> Option<f64> {
    let disk = place.ancestors().find_map(|path| rustix::fs::statvfs(path).ok()).filter(|disk| disk.f_blocks > 0)?;
    Some(disk.f_bavail as f64 * disk.f_frsize as f64)
}
