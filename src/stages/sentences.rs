//! Corpus files to shards of annotated sentences.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;

use sensemill_base::{AtPath, Error, Result};
use sensemill_runner::{Input, InputFile, Job, Kind, Part, Tasks, settings};
use sensemill_text::Model;
use serde::{Deserialize, Serialize};

use crate::build::shards::{self, Parser};
use crate::formats::corpus::language::{self, Foreign};
use crate::formats::corpus::{self, Choice, Format, Options, Piece, Tally};

/// Of the sampled text, in other languages than the model's.
const REFUSED_SHARE: f64 = 0.75;
const NOTED_SHARE: f64 = 0.2;
/// The bucket of a file's spill that holds its cuts, after those of its pieces.
const CUTS: u32 = u32::MAX - 1;

settings! {
    pub struct Settings {
        /// `auto`, `text` (a paragraph a line), `wrapped`, `jsonl`, `parquet`, `csv`, `tsv`, `mediawiki`, `leipzig`,
        /// `conll`, `vertical`, `html`, `markdown` or `rst`.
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
    parser: Parser,
    check_language: bool,
    cuts_first: bool,
    /// The file and the first line of each shard that was planned.
    origins: Mutex<Vec<(String, u64)>>,
}

/// On one machine the planner cuts the files while their first pieces are parsed. On a cluster it would hold up every
/// node, so a round of tasks cuts them into spill files first. A `file` is a place among the corpus's.
#[derive(Serialize, Deserialize)]
pub enum Task {
    Parse { file: usize, piece: Piece },
    Cut { file: usize },
    ParseSpilled { file: usize, piece: u32 },
}

/// A file's pieces by key and first line, remembered so that an unchanged file is not read again.
type Cuts = Vec<(String, u64)>;

impl Kind for Stage {
    const NAME: &str = "sentences";
    const VERSION: u32 = 5 + 1000 * sensemill_text::VERSION;
    const INPUTS: &[Input] = &[Input::files("corpus"), Input::files("model").optional()];
    const OUTPUTS: &[&str] = &["sentences", "token_types", "shards", "shard_counts", "supplied_model"];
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
        let language = language::code(&language).ok_or_else(|| {
            Error::Usage(format!("sentences.language must be a code such as `de`, but is `{language}`"))
        })?;
        let parser = Parser::new(&language, supplied_model, tokenized);
        let options = Options { format, column, id_column, tokenized, skip_bad, piece_bytes: shard_bytes };
        Ok(Self { options, parser, check_language, cuts_first: job.is_on_cluster(), origins: Mutex::default() })
    }

    fn rounds(&self) -> usize {
        1 + usize::from(self.cuts_first)
    }

    fn plan(&self, round: usize, job: &Job, tasks: &mut Tasks<Task>) -> Result<()> {
        let files = job.files("corpus");
        let sized: Vec<_> = files.iter().map(|file| (file.path.as_path(), file.bytes)).collect();
        let Choice { places, notes } = corpus::choose_files(&sized, &self.options)?;
        if round == 0 {
            notes.into_iter().for_each(|note| job.note(note));
            self.check_language(&places.iter().map(|&place| sized[place]).collect::<Vec<_>>(), job)?;
        }
        if round == 0 && self.cuts_first {
            let unparsed: Vec<_> =
                places.into_iter().filter(|&file| cached_cuts(&files[file], job, tasks).is_none()).collect();
            return tasks.extend(unparsed.into_iter().map(|file| Task::Cut { file }));
        }
        let mut origins = self.origins.lock().expect("only the planner holds it");
        tasks.expect_work(places.iter().map(|&place| files[place].bytes).sum());
        for place in places {
            let file = &files[place];
            let cuts = match cached_cuts(file, job, tasks) {
                Some(cuts) => {
                    cuts.iter().try_for_each(|(key, _)| tasks.reuse(key, share(file, &cuts))).map(|()| cuts)?
                }
                None if self.cuts_first => plan_spilled(place, job, tasks)?,
                None => self.plan_while_cutting(place, job, tasks)?,
            };
            job.remember(&memo(file, job), &cuts)?;
            origins.extend(cuts.into_iter().map(|(_, first_line)| (file.hash.clone(), first_line)));
        }
        Ok(())
    }

    fn run(&self, task: Task, job: &Job, part: &Part) -> Result<()> {
        let files = job.files("corpus");
        match task {
            Task::Parse { file, piece } => self.parse(&files[file], piece, part),
            Task::Cut { file } => self.cut(&files[file], job, part),
            Task::ParseSpilled { file, piece } => {
                self.parse(&files[file], job.spilled(&memo(&files[file], job))?.value(piece)?, part)
            }
        }
    }

    fn finish(&self, job: &Job, part: &Part) -> Result<()> {
        let counts = read_counts(job)?;
        report(&counts, job)?;
        self.parser.write(part)?;
        let origins = self.origins.lock().expect("planning is over");
        let count = |shard: usize, name| counts[shard].get(name).map_or(0, |&count| count as i64);
        let numbers: Vec<usize> = (0..origins.len()).collect();
        part.rows("shards", &numbers)
            .int32("shard", |&shard| shard as i32)
            .text("file", |&shard| &origins[shard].0)
            .int64("first_line", |&shard| origins[shard].1 as i64)
            .ids("language", |_| 0, |_| self.parser.language())
            .int64("sentences", |&shard| count(shard, Tally::SENTENCES))
            .int64("tokens", |&shard| count(shard, Tally::TOKENS))
            .write()
    }
}

impl Stage {
    fn check_language(&self, files: &[(&Path, u64)], job: &Job) -> Result<()> {
        let expected = self.parser.language();
        if !self.parser.has_model() && !self.options.tokenized {
            job.note(format!("no model for `{expected}`, so running text is not tagged; `sensemill train` makes one"));
        }
        if !self.parser.has_model() || !self.check_language {
            return Ok(());
        }
        match language::find_foreign(files, expected, &self.options) {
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

    fn plan_while_cutting(&self, file: usize, job: &Job, tasks: &mut Tasks<Task>) -> Result<Cuts> {
        let (mut cuts, mut position) = (Cuts::new(), 0);
        for piece in corpus::pieces(&job.files("corpus")[file].path, &self.options)? {
            let piece = piece?;
            let key = key(&piece, job);
            cuts.push((key.clone(), piece.first_line));
            let work = piece.file_position.saturating_sub(std::mem::replace(&mut position, piece.file_position));
            tasks.push_keyed(&key, work, Task::Parse { file, piece })?;
        }
        Ok(cuts)
    }

    fn cut(&self, file: &InputFile, job: &Job, part: &Part) -> Result<()> {
        let (mut cuts, mut writer) = (Cuts::new(), part.spill(&memo(file, job))?);
        for piece in corpus::pieces(&file.path, &self.options)? {
            let piece = piece?;
            writer.append_value(cuts.len() as u32, &piece)?;
            cuts.push((key(&piece, job), piece.first_line));
        }
        writer.append_value(CUTS, &cuts)?;
        writer.finish()
    }

    fn parse(&self, file: &InputFile, piece: Piece, part: &Part) -> Result<()> {
        let first_line = piece.first_line;
        let (shard, tally) = piece
            .read(&self.options, self.parser.model())
            .map_err(|fault| Error::bad_line(&file.path, first_line + u64::from(fault.line), fault.cause))?;
        shards::write(&shard, part)?;
        let counts: Vec<_> = tally.counts.into_iter().collect();
        part.rows("shard_counts", &counts).text("name", |row| row.0).int64("count", |row| row.1 as i64).write()
    }
}

fn model_hash(job: &Job) -> &str {
    job.files("model").first().map_or("", |file| &file.hash)
}

fn key(piece: &Piece, job: &Job) -> String {
    format!("{}-{}", piece.key(), model_hash(job))
}

/// Stands for all that a file's cuts depend on, apart from the settings.
fn memo(file: &InputFile, job: &Job) -> String {
    format!("{}-{}-{:?}", file.hash, model_hash(job), Format::of_name(&file.path))
}

/// A file's cuts, if every piece has been parsed before.
fn cached_cuts(file: &InputFile, job: &Job, tasks: &Tasks<Task>) -> Option<Cuts> {
    job.recall::<Cuts>(&memo(file, job)).filter(|cuts| cuts.iter().all(|(key, _)| tasks.is_cached(key)))
}

/// Each piece's part of the work.
fn share(file: &InputFile, cuts: &Cuts) -> u64 {
    file.bytes / cuts.len() as u64
}

fn plan_spilled(place: usize, job: &Job, tasks: &mut Tasks<Task>) -> Result<Cuts> {
    let file = &job.files("corpus")[place];
    let cuts: Cuts = job.spilled(&memo(file, job))?.value(CUTS)?;
    for ((key, _), piece) in cuts.iter().zip(0..) {
        tasks.push_keyed(key, share(file, &cuts), Task::ParseSpilled { file: place, piece })?;
    }
    Ok(cuts)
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
