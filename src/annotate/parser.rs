//! Sentences, tokens, lemmas, tags and dependencies, with no build.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_array::RecordBatch;
use sensemill_base::Result;
use sensemill_text::Language;

use super::columns::Columns;
use super::corpus::{Corpus, CorpusSummary};
use super::stream::{Reading, of_texts};
use crate::build::shards;
use crate::formats::conllu::{Sentences, Writer};
use crate::formats::corpus::Stretch;
use crate::formats::input::extension;
use crate::formats::record_batches;
use crate::lexicon::Lexicon;
use crate::stages::language_check;

/// Reads text as the stage `sentences` does. Many threads can share one, and a clone costs nothing.
///
/// ```
/// let tokens = sensemill::Parser::english().parse(&["Otters swim.", "They eat eels."], None)?;
/// assert_eq!(tokens.num_rows(), 7);
/// # Ok::<(), sensemill::Error>(())
/// ```
#[derive(Clone)]
pub struct Parser {
    parser: Arc<shards::Parser>,
    /// What the model was read from, which is never written over.
    source: Option<PathBuf>,
}

impl fmt::Debug for Parser {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Parser").field("language", &self.language()).finish_non_exhaustive()
    }
}

pub(super) fn reading(parser: &shards::Parser) -> Reading<'_> {
    (parser.model(), Language::of(parser.language()))
}

impl Lexicon {
    /// The one that read the build's corpus; the English one if it had none.
    pub fn parser(&self) -> Result<Parser> {
        let own = |parser| Parser { parser, source: Some(self.folder().to_owned()) };
        Ok(self.tables().parser()?.map_or_else(Parser::english, own))
    }
}

impl Parser {
    /// With the built-in model.
    pub fn english() -> Self {
        Self { parser: shards::Parser::new("en", None, false).into(), source: None }
    }

    /// The one that a run would take for a corpus with its settings, and with this file as `--input model`.
    pub fn for_corpus(corpus: &Corpus, model: Option<&Path>) -> Result<Self> {
        let (settings, is_language_set) = (corpus.resolve()?, corpus.settings.contains_key("sentences.language"));
        let cached = || language_check::cached_model(&settings, is_language_set, &corpus.paths);
        let source = model.map(Path::to_owned).or_else(cached);
        let supplied = source.as_deref().map(shards::parser::read_file).transpose()?.map(|(model, _)| model);
        Ok(Self { parser: settings.parser(supplied)?.into(), source })
    }

    /// An ISO 639 code.
    pub fn language(&self) -> &str {
        self.parser.language()
    }

    /// A row for each token, with the columns of `sensemill parse --to FILE.parquet`. Without `ids`, a text is known by
    /// its place, from 0.
    pub fn parse(&self, texts: &[&str], ids: Option<&[&str]>) -> Result<RecordBatch> {
        Ok(tokens(&of_texts(texts, ids, reading(&self.parser), self.parser.is_tokenized())?))
    }

    /// What `sensemill parse` does: writes Parquet if the file's name ends so, and otherwise CoNLL-U, with no file to
    /// standard output. `advance` is told of each further number of the corpus's bytes.
    pub fn parse_corpus(&self, corpus: &Corpus, to: Option<&Path>, advance: &dyn Fn(u64)) -> Result<CorpusSummary> {
        let settings = corpus.resolve()?;
        let (mut files, reading) = (corpus.open(&settings)?, reading(&self.parser));
        let sized = Vec::from_iter(files.files.iter().map(|file| (file.path.as_path(), file.bytes)));
        files.notes.extend(language_check::check(&sized, &self.parser, &files.options, settings.check_language)?);
        files.write(to, self.source.as_deref(), |sink| {
            if to.is_some_and(|file| extension(file) == "parquet") {
                let (encoder, mut writer) =
                    record_batches::open(self.parse(&[], None)?.schema(), &["start", "end", "sentence"])?;
                let encode = |stretch| encoder.encode(&tokens(&stretch));
                let summary = files.stream(reading, encode, |group| writer.put(group, sink), advance)?;
                return writer.finish(sink).map(|()| summary);
            }
            let spell = |stretch: Stretch| {
                let sentences = Sentences {
                    model: reading.0,
                    shard: &stretch.shard,
                    places: &stretch.places,
                    document: &|sentence| &stretch.document(sentence).id,
                    id: &|sentence| (stretch.sentences_before + sentence as u64 + 1).to_string(),
                    sense: &|_| None,
                };
                Ok(sentences.spell())
            };
            let mut writer = Writer::default();
            files.stream(reading, spell, |spelled| writer.put(spelled, sink), advance)
        })
    }
}

fn tokens(stretch: &Stretch) -> RecordBatch {
    let shard = &stretch.shard;
    let places = (0u32..)
        .zip(&shard.spans)
        .flat_map(|(sentence, span)| (0..span.end - span.start).map(move |at| (sentence, at)));
    let rows = Vec::from_iter(places);
    let sentence = |row: &(u32, u32)| shard.sentence(&shard.spans[row.0 as usize]);
    let place = |&(sentence, at): &(u32, u32)| {
        let token = (shard.spans[sentence as usize].start + at) as usize;
        (sentence as usize, token..token + 1)
    };
    Columns::new(stretch, &rows, place)
        .text("word", |row| sentence(row).word(row.1 as usize))
        .text("pos", |row| sentence(row).pos(row.1 as usize).name())
        .int64("sentence", |row| (stretch.sentences_before + u64::from(row.0)) as i64 + 1)
        .int64("id", |row| i64::from(row.1) + 1)
        .int64("head", |row| sentence(row).head(row.1 as usize).map_or(0, |head| head as i64 + 1))
        .text("relation", |row| sentence(row).relation(row.1 as usize).name())
        .finish()
}
