//! Corpus files to shards of annotated sentences.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use crate::base::{AtPath, Error, Result};
use crate::formats::corpus::language::{self, Foreign};
use crate::formats::corpus::{self, Format, Options, Piece, Tally};
use crate::lexicon::shards;
use crate::pipeline::{Input, InputFile, Job, Kind, Part, Tasks, settings};
use crate::text::{self, Model};

/// Of the sampled text, in other languages than the model's.
const REFUSED_SHARE: f64 = 0.75;
const NOTED_SHARE: f64 = 0.2;

settings! {
    pub struct Settings {
        /// `auto`, `text` (a paragraph a line), `wrapped`, `jsonl`, `parquet`, `csv`, `tsv`, `mediawiki`, `leipzig`,
        /// `conll` or `vertical`.
        format: Format = Format::Auto,
        /// The column or field that holds the text.
        column: String = "text".into(),
        /// The one that holds a document's id. Without it, a sentence is known by its file and line.
        id_column: String = String::new(),
        /// The language of the text, as an ISO 639-1 code. Without a model for it, tokens are not tagged.
        language: String = "en".into(),
        /// Refuse text that is plainly not in the model's language.
        check_language: bool = true,
        /// A line is a sentence, split on spaces and kept verbatim, with no tagging.
        tokenized: bool = false,
        /// Leave out and count malformed lines and records, instead of stopping at the first.
        skip_bad: bool = false,
        /// The mean size of a shard's text; the largest are twice that.
        shard_bytes: usize = 16 << 20 => 1024..=(256 << 20),
    }
}

pub struct Stage {
    options: Options,
    language: String,
    check_language: bool,
    supplied_model: Option<Model>,
    /// The file and the first line of each shard that was planned.
    origins: Mutex<Vec<(String, u64)>>,
}

#[derive(Serialize, Deserialize)]
pub struct Task {
    /// For messages only.
    path: PathBuf,
    piece: Piece,
}

/// A file's pieces by key and first line, remembered so that an unchanged file is not read again.
type Cuts = Vec<(String, u64)>;

impl Kind for Stage {
    const NAME: &str = "sentences";
    const VERSION: u32 = 4 + 1000 * text::VERSION;
    const INPUTS: &[Input] = &[Input::files("corpus"), Input::files("model").optional()];
    const OUTPUTS: &[&str] = &["sentences", "token_types", "shards", "shard_counts"];
    type Settings = Settings;
    type Task = Task;

    fn open(settings: Settings, job: &Job) -> Result<Self> {
        let supplied_model = match job.files("model") {
            [] => None,
            [InputFile { path, .. }] => {
                Some(Model::from_bytes(&std::fs::read(path).at(path)?).map_err(|cause| Error::bad_file(path, cause))?)
            }
            _ => return Err(Error::Usage("`--input model` takes one file".into())),
        };
        let Settings { format, column, id_column, language, check_language, tokenized, skip_bad, shard_bytes } =
            settings;
        let language = match &supplied_model {
            Some(model) => model.language().to_owned(),
            None => language::code(&language).ok_or_else(|| {
                Error::Usage(format!("sentences.language must be a code such as `de`, but is `{language}`"))
            })?,
        };
        let options = Options { format, column, id_column, tokenized, skip_bad, piece_bytes: shard_bytes };
        Ok(Self { options, language, check_language, supplied_model, origins: Mutex::default() })
    }

    fn plan(&self, _: usize, job: &Job, tasks: &mut Tasks<Task>) -> Result<()> {
        self.check_language(job)?;
        let model_hash = job.files("model").first().map_or("", |file| &file.hash);
        let mut origins = self.origins.lock().expect("only the planner holds it");
        tasks.expect_work(job.files("corpus").iter().map(|file| file.bytes).sum());
        for file in job.files("corpus") {
            let cuts = self.plan_file(file, model_hash, job, tasks)?;
            origins.extend(cuts.into_iter().map(|(_, first_line)| (file.hash.clone(), first_line)));
        }
        Ok(())
    }

    fn run(&self, Task { path, piece }: Task, _: &Job, part: &Part) -> Result<()> {
        let first_line = piece.first_line;
        let (shard, tally) = piece
            .read(&self.options, self.model())
            .map_err(|fault| Error::bad_line(&path, first_line + u64::from(fault.line), fault.cause))?;
        shards::write(&shard, part)?;
        let counts: Vec<_> = tally.counts.into_iter().collect();
        part.rows("shard_counts", &counts).text("name", |row| row.0).int64("count", |row| row.1 as i64).write()
    }

    fn finish(&self, job: &Job, part: &Part) -> Result<()> {
        let counts = read_counts(job)?;
        report(&counts, job)?;
        let origins = self.origins.lock().expect("planning is over");
        let count = |shard: usize, name| counts[shard].get(name).map_or(0, |&count| count as i64);
        let numbers: Vec<usize> = (0..origins.len()).collect();
        part.rows("shards", &numbers)
            .int32("shard", |&shard| shard as i32)
            .text("file", |&shard| &origins[shard].0)
            .int64("first_line", |&shard| origins[shard].1 as i64)
            .ids("language", |_| 0, |_| &self.language)
            .int64("sentences", |&shard| count(shard, Tally::SENTENCES))
            .int64("tokens", |&shard| count(shard, Tally::TOKENS))
            .write()
    }
}

impl Stage {
    fn has_model(&self) -> bool {
        !self.options.tokenized && (self.supplied_model.is_some() || self.language == "en")
    }

    fn model(&self) -> Option<&Model> {
        self.has_model().then(|| self.supplied_model.as_ref().unwrap_or_else(|| Model::english()))
    }

    fn check_language(&self, job: &Job) -> Result<()> {
        let expected = &self.language;
        if !self.has_model() && !self.options.tokenized {
            job.note(format!("no model for `{expected}`, so running text is not tagged; `sensemill train` makes one"));
        }
        if !self.has_model() || !self.check_language {
            return Ok(());
        }
        let files: Vec<_> = job.files("corpus").iter().map(|file| (file.path.as_path(), file.bytes)).collect();
        match language::find_foreign(&files, expected, &self.options) {
            Some(Foreign { name, code, file, share }) if share >= REFUSED_SHARE => {
                let ways_out = format!(
                    "use `--set sentences.language={code}` and no model, or `--input model=FILE` from `sensemill train`; \
                     `--set sentences.check_language=false` parses it as it is"
                );
                return Err(Error::bad_file(
                    file,
                    format!("the text is {name}, but the model is for `{expected}`: {ways_out}"),
                ));
            }
            Some(Foreign { name, share, .. }) if share >= NOTED_SHARE => {
                job.note(format!(
                    "{:.0}% of a sample is not in the model's language, but mostly {name}",
                    100.0 * share
                ));
            }
            _ => {}
        }
        Ok(())
    }

    fn plan_file(&self, file: &InputFile, model_hash: &str, job: &Job, tasks: &mut Tasks<Task>) -> Result<Cuts> {
        let memo = format!("{}-{model_hash}-{:?}", file.hash, Format::of_name(&file.path));
        if let Some(cuts) = job.recall::<Cuts>(&memo).filter(|cuts| cuts.iter().all(|(key, _)| tasks.is_cached(key))) {
            cuts.iter().try_for_each(|(key, _)| tasks.reuse(key, file.bytes / cuts.len() as u64))?;
            return Ok(cuts);
        }
        let (mut cuts, mut position) = (Cuts::new(), 0);
        for piece in corpus::pieces(&file.path, &self.options)? {
            let piece = piece?;
            let key = format!("{}-{model_hash}", piece.key());
            cuts.push((key.clone(), piece.first_line));
            let work = piece.file_position.saturating_sub(std::mem::replace(&mut position, piece.file_position));
            tasks.push_keyed(&key, work, Task { path: file.path.clone(), piece })?;
        }
        job.remember(&memo, &cuts)?;
        Ok(cuts)
    }
}

/// Each shard's tally, whether it was parsed in this run or in an earlier one.
fn read_counts(job: &Job) -> Result<Vec<BTreeMap<String, u64>>> {
    let table = job.output("shard_counts")?;
    let read = |shard| {
        let mut counts = BTreeMap::new();
        for batch in table.part(shard).batches(&["name", "count"]) {
            let batch = batch?;
            counts
                .extend(batch.text("name").iter().zip(batch.int64("count")).map(|(name, &n)| (name.into(), n as u64)));
        }
        Ok(counts)
    };
    (0..table.part_count()).map(read).collect()
}

fn report(counts: &[BTreeMap<String, u64>], job: &Job) -> Result<()> {
    let mut totals: BTreeMap<&str, u64> = BTreeMap::new();
    for (name, count) in counts.iter().flatten() {
        *totals.entry(name).or_default() += count;
    }
    let read = [Tally::DOCUMENTS, Tally::SENTENCES, Tally::TOKENS].map(|name| (name, totals.remove(name).unwrap_or(0)));
    let left_out: Vec<String> = totals.iter().map(|(reason, count)| format!("left out {reason}: {count}")).collect();
    if let (_, 0) = read[2] {
        let files = job.files("corpus");
        let others = if files.len() > 1 { format!(" or the {} other files", files.len() - 1) } else { String::new() };
        let first = files.first().map(|file| file.path.display().to_string()).unwrap_or_default();
        let reasons: String = left_out.iter().map(|reason| format!("; {reason}")).collect();
        return Err(Error::Failed(format!("the corpus is empty: no text in {first}{others}{reasons}")));
    }
    read.iter().for_each(|&(name, count)| job.count(name, count));
    left_out.into_iter().for_each(|reason| job.note(reason));
    Ok(())
}
