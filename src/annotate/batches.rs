//! Any number of texts in memory, parsed or tagged in pieces on all threads.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_array::{Int64Array, RecordBatch};
use rayon::prelude::*;
use sensemill_base::{Error, Result};

use super::Parser;
use crate::lexicon::wsd::Disambiguator;

/// A smaller piece is not worth a thread, and a larger one would be slow to stop.
const PIECE_BYTES: [usize; 2] = [32 << 10, 2 << 20];
/// From so many bytes on, all senses are read at once.
const LONG_TEXT_BYTES: usize = 1 << 20;

/// Texts to parse or to tag.
#[derive(Clone, Copy, Debug, Default)]
pub struct Texts<'a> {
    /// Each is a document.
    pub texts: &'a [&'a str],
    /// One for each text. Without them, a text is known by its place, from 0.
    pub ids: Option<&'a [&'a str]>,
    /// Set it, from any thread, and the work ends with [`Error::Interrupted`].
    pub stop: Option<&'a AtomicBool>,
}

impl Texts<'_> {
    fn bytes(&self) -> usize {
        self.texts.iter().map(|text| text.len()).sum()
    }

    /// There is always one piece, so that the columns are known.
    fn in_pieces(&self, annotate: impl Fn(&[&str], &[&str]) -> Result<RecordBatch> + Sync) -> Result<Vec<RecordBatch>> {
        if self.ids.is_some_and(|ids| ids.len() != self.texts.len()) {
            return Err(Error::Usage(format!("there are {} texts, and as many ids are needed", self.texts.len())));
        }
        let full = (self.bytes() / (2 * rayon::current_num_threads())).clamp(PIECE_BYTES[0], PIECE_BYTES[1]);
        let (mut starts, mut bytes) = (vec![0], 0);
        for (at, text) in self.texts.iter().enumerate() {
            if bytes >= full {
                starts.push(at);
                bytes = 0;
            }
            bytes += text.len();
        }
        starts.push(self.texts.len());
        let piece = |ends: &[usize]| {
            if self.stop.is_some_and(|stop| stop.load(Relaxed)) {
                return Err(Error::Interrupted);
            }
            let given = |at: usize| self.ids.map(|ids| ids[at]).filter(|id| !id.is_empty());
            let ids =
                Vec::from_iter((ends[0]..ends[1]).map(|at| given(at).map_or_else(|| at.to_string(), String::from)));
            annotate(&self.texts[ends[0]..ends[1]], &Vec::from_iter(ids.iter().map(String::as_str)))
        };
        starts.par_windows(2).with_max_len(1).map(piece).collect()
    }
}

impl Disambiguator {
    /// The rows of [`Self::tag`], in one batch or more.
    pub fn tag_all(&self, texts: &Texts, reasons: bool) -> Result<Vec<RecordBatch>> {
        // What all pieces share is read first, and on all threads.
        self.tables().terms()?;
        if texts.bytes() >= LONG_TEXT_BYTES {
            self.expect_long_text()?;
        }
        texts.in_pieces(|texts, ids| self.tag(texts, Some(ids), reasons))
    }
}

impl Parser {
    /// The rows of [`Self::parse`], in one batch or more.
    pub fn parse_all(&self, texts: &Texts) -> Result<Vec<RecordBatch>> {
        let (batches, mut before) = (texts.in_pieces(|texts, ids| self.parse(texts, Some(ids)))?, 0);
        let number_on = |batch: RecordBatch| {
            let (schema, mut columns, _) = batch.into_parts();
            let place = schema.index_of("sentence").expect("tokens have that column");
            let numbers: Int64Array = columns[place].as_primitive::<Int64Type>().unary(|number| number + before);
            before = numbers.values().last().copied().unwrap_or(before);
            columns[place] = Arc::new(numbers);
            RecordBatch::try_new(schema, columns).expect("a column was replaced by its like")
        };
        Ok(batches.into_iter().map(number_on).collect())
    }
}
