//! Senses as a table: a row for each word or term that gets one.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use arrow_array::{Float32Array, RecordBatch};
use rayon::prelude::*;
use sensemill_base::{Error, Result, Strings};
use sensemill_text::Pos;

use super::columns::Columns;
use super::corpus::{Corpus, CorpusSummary};
use super::parser::reading;
use super::stream::of_texts;
use crate::disambiguate::Target;
use crate::formats::corpus::{Stretch, language};
use crate::formats::input::extension;
use crate::formats::record_batches;
use crate::lexicon::wsd::{Decision, Disambiguator, content_words, in_paragraphs};

/// From so many words on, all senses are read at once.
const LONG_TEXT: usize = 100_000;
/// What one thread tags at a time.
const WORDS_AT_ONCE: usize = 200_000;

struct Tag {
    sentence: usize,
    /// Of the shard.
    tokens: Range<usize>,
    pos: Pos,
    sense_id: i64,
    confidence: f32,
}

/// The tags of some paragraphs, and for each its word, its sense and its reasons.
#[derive(Default)]
struct Part(Vec<Tag>, [Strings; 3]);

impl Disambiguator {
    /// A row for each word or term that gets a sense, with the columns of `sensemill wsd --to`. Without `ids`, a text is
    /// known by its place, from 0. `reasons` adds the column of that name, and takes longer.
    pub fn tag(&self, texts: &[&str], ids: Option<&[&str]>, reasons: bool) -> Result<RecordBatch> {
        let (stretch, terms) =
            rayon::join(|| of_texts(texts, ids, reading(self.parser()), false), || self.tables().terms());
        terms.and(self.tags(stretch?, reasons))
    }

    /// What `sensemill wsd --corpus` does: writes the same rows as Parquet. `advance` is told of each further number of
    /// the corpus's bytes.
    pub fn tag_corpus(
        &self,
        corpus: &Corpus,
        to: &Path,
        reasons: bool,
        advance: &dyn Fn(u64),
    ) -> Result<CorpusSummary> {
        if matches!(&*extension(to), "csv" | "tsv" | "json" | "jsonl" | "conllu" | "txt") {
            return Err(Error::Usage(format!(
                "{}: the tags are written as Parquet, so name the file so",
                to.display()
            )));
        }
        let (settings, own) = (corpus.resolve()?, self.parser().language());
        if corpus.settings.contains_key("sentences.language")
            && language::code(&settings.language).as_deref() != Some(own)
        {
            return Err(Error::Usage(format!(
                "sentences.language is `{}`, but the build's is `{own}`",
                settings.language
            )));
        }
        let files = corpus.open(&settings)?;
        files.write(Some(to), self.tables().folder(), |sink| {
            let (encoder, mut writer) =
                record_batches::open(self.tag(&[], None, reasons)?.schema(), &["start", "end"])?;
            let encode = |stretch| encoder.encode(&self.tags(stretch, reasons)?);
            let summary = files.stream(reading(self.parser()), encode, |group| writer.put(group, sink), advance)?;
            writer.finish(sink).map(|()| summary)
        })
    }

    fn tags(&self, mut stretch: Stretch, reasons: bool) -> Result<RecordBatch> {
        if let Some(terms) = self.tables().terms()? {
            terms.merges(&stretch.shard).apply_with_places(&mut stretch.shard, &mut stretch.places.characters);
        }
        let targets = content_words(&stretch.shard);
        if targets.len() >= LONG_TEXT {
            self.expect_long_text()?;
        }
        let parts = in_paragraphs(&stretch.shard, &targets, WORDS_AT_ONCE).into_par_iter();
        let parts = parts.map(|targets| self.tag_part(&stretch, targets, reasons)).collect::<Result<Vec<Part>>>()?;
        let rows: Vec<(&Tag, &[Strings; 3], u32)> = parts
            .iter()
            .flat_map(|Part(tags, texts)| tags.iter().zip(0..).map(move |(tag, at)| (tag, texts, at)))
            .collect();
        let columns = Columns::new(&stretch, &rows, |(tag, ..)| (tag.sentence, tag.tokens.clone()))
            .text("word", |&(_, [words, ..], at)| &words[at])
            .text("pos", |(tag, ..)| tag.pos.name())
            .text("sense", |&(_, [_, senses, _], at)| &senses[at])
            .int64("sense_id", |(tag, ..)| tag.sense_id)
            .array("confidence", Arc::new(Float32Array::from_iter_values(rows.iter().map(|(tag, ..)| tag.confidence))));
        Ok(if reasons { columns.text("reasons", |&(_, [.., reasons], at)| &reasons[at]) } else { columns }.finish())
    }

    fn tag_part(&self, stretch: &Stretch, targets: &[Target], reasons: bool) -> Result<Part> {
        let (shard, mut part) = (&stretch.shard, Part::default());
        let mut add = |target: Target, decision: Decision| {
            let (Part(tags, [words, senses, because]), sense) = (&mut part, decision.sense());
            let places = decision.term.cloned().unwrap_or(target.at..target.at + 1);
            let tokens =
                Target { at: places.start, ..target }.token(shard)..Target { at: places.end, ..target }.token(shard);
            // The words of a term that the model itself found get one row.
            if tags.last().is_some_and(|last| last.tokens.start == tokens.start) {
                return;
            }
            tags.push(Tag {
                sentence: target.sentence,
                tokens,
                pos: sense.pos,
                sense_id: sense.id,
                confidence: decision.confidence(),
            });
            words.push(&sense.word);
            senses.push(&sense.name);
            if reasons {
                let spelled = decision.verdict.reasons.iter().map(|it| format!("{} {:+.2}", it.feature, it.weight));
                because.push(&spelled.collect::<Vec<_>>().join(", "));
            }
        };
        if reasons {
            let choices = targets.iter().zip(self.model().choose(shard, targets)?);
            choices.for_each(|(&target, choice)| choice.iter().for_each(|choice| add(target, choice.decision())));
        } else {
            self.model().decide(shard, targets, &mut add)?;
        }
        Ok(part)
    }
}
