//! Rows of any type, passed from the tasks of one round to the next.

use std::ops::Range;

use sensemill_base::{Error, Result};
use sensemill_table::{Shuffle, ShuffleWriter};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Of spilled rows, for one task.
pub const TASK_BYTES: u64 = 16 << 20;
pub const ALL: Range<u32> = 0..u32::MAX;

/// Files each row under the first two bytes of its key, so that a range of buckets is a range of the sorted keys.
pub fn spill<T: Serialize>(writer: ShuffleWriter, rows: &[T], key: impl Fn(&T) -> &str) -> Result<()> {
    spill_in(writer, rows, |row| {
        key(row).bytes().chain([0; 2]).take(2).fold(0, |bucket, byte| bucket << 8 | u32::from(byte))
    })
}

pub fn spill_in<T: Serialize>(mut writer: ShuffleWriter, rows: &[T], bucket: impl Fn(&T) -> u32) -> Result<()> {
    let mut bucketed = Vec::from_iter(rows.iter().map(|row| (bucket(row), row)));
    bucketed.sort_by_key(|&(bucket, _)| bucket);
    bucketed.into_iter().try_for_each(|(bucket, row)| writer.append_value(bucket, row))?;
    writer.finish()
}

/// Visits the rows of some buckets, task by task.
pub fn read<T: DeserializeOwned>(spilled: &Shuffle, buckets: Range<u32>, mut visit: impl FnMut(T)) -> Result<()> {
    let mut is_whole = true;
    spilled.read(buckets, |mut bytes: &[u8]| {
        while let Some((row, rest)) = (!bytes.is_empty()).then(|| postcard::take_from_bytes(bytes).ok()).flatten() {
            visit(row);
            bytes = rest;
        }
        is_whole &= bytes.is_empty();
    })?;
    is_whole.then_some(()).ok_or_else(|| Error::Failed("a spill file is damaged; run its stage with --force".into()))
}

pub fn collect<T: DeserializeOwned>(spilled: &Shuffle, buckets: Range<u32>) -> Result<Vec<T>> {
    let mut all = Vec::new();
    read(spilled, buckets, |row| all.push(row))?;
    Ok(all)
}
