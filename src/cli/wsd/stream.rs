//! Works through a text of any length on all threads, and still answers a line at once when no more is waiting.

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use rayon::prelude::*;

use super::source::Blocks;
use crate::{Passage, Result};

/// What one thread takes at a time. Much of the work is done once for each distinct word of a piece.
const PIECE_BYTES: usize = 2 << 20;
/// Blocks that may wait to be worked on.
const WAITING_BLOCKS: usize = 64;

pub fn bytes_of(passages: &[Passage]) -> usize {
    passages.iter().map(|passage| passage.text.len()).sum()
}

/// Does `work` on several pieces of the text at once, while `finish` takes the results of earlier ones in order.
pub fn transform<T: Send>(
    open: impl FnOnce() -> Result<Blocks> + Send + 'static,
    work: impl Fn(Vec<Passage>) -> Result<T> + Sync,
    finish: impl FnMut(T) -> Result<()> + Send,
) -> Result<()> {
    let (to_workers, waiting) = sync_channel(WAITING_BLOCKS * rayon::current_num_threads());
    // Nothing waits for the reader, which may be held up by a terminal when the work has failed.
    std::thread::spawn(move || {
        let mut blocks = open().unwrap_or_else(|error| Box::new(std::iter::once(Err(error))));
        blocks.all(|block| block.is_ok() & to_workers.send(block).is_ok())
    });
    let (to_finisher, results) = sync_channel::<Vec<T>>(0);
    std::thread::scope(|scope| {
        let finisher = scope.spawn(move || results.into_iter().flatten().try_for_each(finish));
        let worked = work_on(&waiting, to_finisher, work);
        worked.and(finisher.join().expect("the finisher does not panic"))
    })
}

fn work_on<T: Send>(
    blocks: &Receiver<Result<Vec<Passage>>>,
    to_finisher: SyncSender<Vec<T>>,
    work: impl Fn(Vec<Passage>) -> Result<T> + Sync,
) -> Result<()> {
    while let Ok(first) = blocks.recv() {
        let (mut pieces, mut failure) = (vec![first?], Ok(()));
        let mut in_last = bytes_of(&pieces[0]);
        while pieces.len() < rayon::current_num_threads() || in_last < PIECE_BYTES {
            match (blocks.try_recv(), pieces.last_mut()) {
                (Ok(Ok(block)), Some(last)) if in_last < PIECE_BYTES => {
                    in_last += bytes_of(&block);
                    last.extend(block);
                }
                (Ok(Ok(block)), _) => in_last = bytes_of(pieces.push_mut(block)),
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
