//! Works through a text of any length on all threads, and still answers a line at once when no more is waiting.

use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use rayon::prelude::*;
use sensemill_base::{Error, Result};

use crate::formats::input::{MAX_LINE_BYTES, NOT_UTF8, damaged};

/// What one thread takes at a time. Much of the work is done once for each distinct word of a piece.
const PIECE_BYTES: usize = 2 << 20;
/// Blocks that may wait to be worked on. A block is what one read gave: 64 KiB or so.
const WAITING_BLOCKS: usize = 64;

/// Whole lines.
#[derive(Default)]
pub struct Piece {
    pub text: String,
    pub characters_before: usize,
    pub lines_before: usize,
}

/// Does `work` on several pieces of the source at once, while `finish` takes the results of earlier ones in order.
pub fn transform<T: Send>(
    source: impl BufRead + Send + 'static,
    name: PathBuf,
    work: impl Fn(Piece) -> Result<T> + Sync,
    finish: impl FnMut(T) -> Result<()> + Send,
) -> Result<()> {
    let (to_workers, blocks) = sync_channel(WAITING_BLOCKS * rayon::current_num_threads());
    // Nothing waits for the reader, which may be held up by a terminal when the work has failed.
    std::thread::spawn(move || read_blocks(source, &name, &to_workers).or_else(|error| to_workers.send(Err(error))));
    let (to_finisher, results) = sync_channel::<Vec<T>>(0);
    std::thread::scope(|scope| {
        let finisher = scope.spawn(move || results.into_iter().flatten().try_for_each(finish));
        let worked = work_on(&blocks, to_finisher, work);
        worked.and(finisher.join().expect("the finisher does not panic"))
    })
}

fn work_on<T: Send>(
    blocks: &Receiver<Result<Piece>>,
    to_finisher: SyncSender<Vec<T>>,
    work: impl Fn(Piece) -> Result<T> + Sync,
) -> Result<()> {
    while let Ok(first) = blocks.recv() {
        let (mut pieces, mut failure) = (vec![first?], Ok(()));
        while pieces.len() < rayon::current_num_threads() || pieces[pieces.len() - 1].text.len() < PIECE_BYTES {
            match (blocks.try_recv(), pieces.last_mut()) {
                (Ok(Ok(block)), Some(last)) if last.text.len() < PIECE_BYTES => last.text += &block.text,
                (Ok(Ok(block)), _) => pieces.push(block),
                (Ok(Err(error)), _) => failure = Err(error),
                (Err(_), _) => break,
            }
        }
        if to_finisher.send(pieces.into_par_iter().map(&work).collect::<Result<_>>()?).is_err() {
            break;
        }
        failure?;
    }
    Ok(())
}

/// Sends on what each read gives, up to the end of its last line.
fn read_blocks(mut source: impl BufRead, name: &Path, blocks: &SyncSender<Result<Piece>>) -> Result<()> {
    let (mut characters_before, mut lines_before) = (0, 0);
    let count_lines = |bytes: &[u8]| memchr::memchr_iter(b'\n', bytes).count();
    loop {
        let error =
            |passed: &[u8], cause: &str| Error::bad_line(name, (lines_before + count_lines(passed) + 1) as u64, cause);
        let ready = source.fill_buf().map_err(|cause| error(&[], &damaged(cause)))?;
        let mut bytes = ready[..memchr::memrchr(b'\n', ready).map_or(0, |last| last + 1)].to_vec();
        source.consume(bytes.len());
        if bytes.is_empty() {
            let line = source.by_ref().take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut bytes);
            match line.map_err(|cause| error(&[], &damaged(cause)))? {
                0 => return Ok(()),
                MAX_LINE_BYTES => {
                    return Err(error(&[], &format!("the line is longer than {} MiB", MAX_LINE_BYTES >> 20)));
                }
                _ => {}
            }
        }
        let text = String::from_utf8(bytes)
            .map_err(|bad| error(&bad.as_bytes()[..bad.utf8_error().valid_up_to()], NOT_UTF8))?;
        let block = Piece { characters_before, lines_before, text };
        characters_before += block.text.chars().count();
        lines_before += count_lines(block.text.as_bytes());
        if blocks.send(Ok(block)).is_err() {
            return Ok(());
        }
    }
}
