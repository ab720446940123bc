//! Works through a corpus of any size on all threads, a shard at a time.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::mpsc::{Receiver, channel, sync_channel};

use sensemill_base::{Error, Result};
use sensemill_text::{Language, Model};

use super::corpus::{CorpusSummary, Files};
use crate::formats::corpus::{Bundle, Count, Options, Placer, Stretch, Tally, for_each_bundle};

/// The model, if the text is to be tagged, and its language.
pub type Reading<'a> = (Option<&'a Model>, &'static Language);

/// What is made of a shard, with what was counted in it and the bytes of the files that it stands for.
type Made<T> = Result<(T, Tally, u64)>;

impl Files {
    /// `make` turns each shard into something that `take` then gets in order. `advance` is told of each further number
    /// of the files' bytes.
    pub fn stream<T: Send>(
        &self,
        (model, language): Reading,
        make: impl Fn(Stretch) -> Result<T> + Sync,
        mut take: impl FnMut(T) -> Result<()>,
        advance: &dyn Fn(u64),
    ) -> Result<CorpusSummary> {
        let paths: Vec<&Path> = self.files.iter().map(|file| file.path.as_path()).collect();
        let (paths, make, mut totals) = (&paths, &make, BTreeMap::<String, Count>::new());
        std::thread::scope(|scope| {
            let (to_taker, waiting) = sync_channel::<Receiver<Made<T>>>(rayon::current_num_threads() - 1);
            let reader = scope.spawn(move || {
                // Shards take turns at the one placer, each handing it on to the next.
                let (to_first, mut turn) = channel();
                to_first.send(Placer::default()).ok();
                for_each_bundle(paths, &self.options, |bundle| {
                    let ((to_next, next_turn), (result, made)) = (channel(), channel());
                    let own_turn = std::mem::replace(&mut turn, next_turn);
                    let work = move || {
                        let origins = bundle.origins().into_iter().map(|(file, line)| (&*self.files[file].name, line));
                        let (origins, bytes) = (Vec::from_iter(origins), bundle.stored_bytes);
                        let parsed = bundle.read(paths, &self.options, model, language)?;
                        let (tally, mut placer) =
                            (parsed.tally.clone(), own_turn.recv().map_err(|_| Error::Interrupted)?);
                        let stretch = Placer::place(&mut placer, parsed, &origins);
                        to_next.send(placer).ok();
                        Ok((make(stretch)?, tally, bytes))
                    };
                    scope.spawn(move || result.send(work()).ok());
                    to_taker.send(made).map_err(|_| Error::Interrupted)
                })
            });
            for made in waiting {
                let (made, tally, bytes) = made.recv().expect("no shard's thread panics")?;
                tally.counts.into_iter().for_each(|(name, count)| totals.entry(name.into()).or_default().add(count));
                take(made)?;
                advance(bytes);
            }
            reader.join().expect("the reader does not panic")
        })?;
        let ([documents, sentences, tokens], left_out) = Tally::sum_up(totals);
        Ok(CorpusSummary { documents, sentences, tokens, notes: [&self.notes[..], &left_out].concat() })
    }
}

/// Texts in memory, each read as a record of a file is. Without ids, each is known by its place, from 0.
pub fn of_texts(texts: &[&str], ids: Option<&[&str]>, (model, language): Reading, tokenized: bool) -> Result<Stretch> {
    const MOST_BYTES: usize = 1 << 30;
    if ids.is_some_and(|ids| ids.len() != texts.len()) {
        return Err(Error::Usage(format!("there are {} texts, and as many ids are needed", texts.len())));
    }
    if texts.iter().map(|text| text.len()).sum::<usize>() > MOST_BYTES {
        return Err(Error::Usage("the texts are more than 1 GiB; give them a part at a time".into()));
    }
    let id =
        |at: usize| ids.map(|ids| ids[at]).filter(|id| !id.is_empty()).map_or_else(|| at.to_string(), String::from);
    let options = Options { keeps_texts: true, tokenized, ..Options::default() };
    let bundle = Bundle::of_records(texts.iter().enumerate().map(|(at, &text)| (id(at), text)), &options);
    let parsed = bundle.read(&[Path::new("the texts")], &options, model, language)?;
    Ok(Placer::default().place(parsed, &[("", 1)]))
}
