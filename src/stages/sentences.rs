//! Corpus files to shards of annotated sentences.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;

use encoding_rs::Encoding;
use sensemill_base::{Error, Result};
use sensemill_runner::{Input, InputFile, Job, Kind, Part, Tasks, settings};
use sensemill_text::{Language, Model};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::language_check;
use crate::build::shards::pieces::{self, Origin};
use crate::build::shards::{self, Parser};
use crate::formats::corpus::language;
use crate::formats::corpus::{self, Bundle, Choice, Count, Format, Options, Parsed, Tally};

/// The bucket of a group's spill that holds its cuts, after those of its bundles.
const CUTS: u32 = u32::MAX - 1;

settings! {
    pub struct Settings {
        /// `auto`, `text` (a paragraph a line), `wrapped`, `jsonl`, `parquet`, `csv`, `tsv`, `mediawiki`, `leipzig`,
        /// `conll`, `vertical`, `html`, `markdown` or `rst`.
        format: Format = Format::Auto,
        /// The encoding of files that do not declare theirs, such as `windows-1252` or `shift_jis`.
        encoding: String = "utf-8".into(),
        /// The column or field that holds the text.
        column: String = "text".into(),
        /// The one that holds a document's id. Without it, a sentence is known by its file and line.
        id_column: String = String::new(),
        /// The column of a vertical file that holds the tags, from 1. With 0, it is the one that has known tags.
        tag_column: usize = 0 => 0..=16,
        /// The one that holds the lemmas. With 0, it is the one that looks most like them.
        lemma_column: usize = 0 => 0..=16,
        /// The language of the text, as an ISO 639-1 code. It picks the model of `fetch language`; with none, tokens are not tagged.
        language: String = "en".into(),
        /// Refuse text that is plainly not in the model's language, or has no spaces between its words.
        check_language: bool = true,
        /// A line is a sentence, split on spaces and kept verbatim, with no tagging.
        tokenized: bool = false,
        /// Leave out and count malformed lines and records, instead of stopping at the first.
        skip_bad: bool = false,
        /// The mean size of a shard's text; the largest are twice that.
        shard_bytes: usize = 16 << 20 => 1024..=(256 << 20),
    }
}

impl Settings {
    pub fn options(&self) -> Result<Options> {
        let Self { format, encoding, column, id_column, tag_column, lemma_column, tokenized, skip_bad, .. } =
            self.clone();
        let encoding = Encoding::for_label_no_replacement(encoding.as_bytes()).ok_or_else(|| {
            Error::Usage(format!("sentences.encoding must be a name such as `windows-1252`, but is `{encoding}`"))
        })?;
        let (keeps_texts, piece_bytes) = (false, self.shard_bytes);
        Ok(Options {
            format,
            encoding,
            column,
            id_column,
            tag_column,
            lemma_column,
            tokenized,
            skip_bad,
            keeps_texts,
            piece_bytes,
        })
    }

    pub fn parser(&self, supplied: Option<Model>) -> Result<Parser> {
        let language = language::code(&self.language).ok_or_else(|| {
            Error::Usage(format!("sentences.language must be a code such as `de`, but is `{}`", self.language))
        })?;
        Ok(Parser::new(&language, supplied, self.tokenized))
    }
}

pub struct Stage {
    options: Options,
    parser: Parser,
    model_file: Option<Vec<u8>>,
    check_language: bool,
    cuts_first: bool,
    /// Of each piece that was planned.
    origins: Mutex<Vec<Origin>>,
}

/// Files that are cut together, by their places among the corpus's: a large one, or some small ones.
type Group = Vec<usize>;

/// On one machine the planner cuts the files while their first shards are parsed. On a cluster it would hold up every
/// node, so a round of tasks cuts them into spill files first.
#[derive(Serialize, Deserialize)]
pub enum Task {
    Parse { group: Group, bundle: Bundle },
    Cut { group: Group },
    ParseSpilled { group: Group, bundle: u32 },
}

/// One of a group's shards. They are remembered, so that unchanged files are not read again.
#[derive(Serialize, Deserialize)]
struct Cut {
    key: String,
    stored_bytes: u64,
    /// Each piece's file, by its place in the group, and its first line there.
    origins: Vec<(usize, u64)>,
}

impl Kind for Stage {
    const NAME: &str = "sentences";
    const VERSION: u32 = 8 + 1000 * sensemill_text::VERSION;
    const INPUTS: &[Input] = &[Input::files("corpus"), Input::files("model").optional()];
    const OUTPUTS: &[&str] = &["sentences", "token_types", "shards", "shard_counts", "shard_pieces", "supplied_model"];
    type Settings = Settings;
    type Task = Task;

    fn open(settings: Settings, job: &Job) -> Result<Self> {
        let (supplied_model, model_file) = match job.files("model") {
            [] => (None, None),
            [InputFile { path, .. }] => Some(shards::parser::read_file(path)?).unzip(),
            _ => return Err(Error::Usage("`--input model` takes one file".into())),
        };
        let (options, parser, check_language) =
            (settings.options()?, settings.parser(supplied_model)?, settings.check_language);
        Ok(Self {
            options,
            parser,
            model_file,
            check_language,
            cuts_first: job.is_on_cluster(),
            origins: Mutex::default(),
        })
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
            let chosen: Vec<_> = places.iter().map(|&place| sized[place]).collect();
            let note = language_check::check(&chosen, &self.parser, &self.options, self.check_language)?;
            note.into_iter().for_each(|note| job.note(note));
        }
        let hashed: Vec<_> = places.iter().map(|&place| (files[place].hash.as_str(), files[place].bytes)).collect();
        let groups = corpus::group_files(&hashed, self.options.piece_bytes).into_iter();
        let groups = groups.map(|group| group.into_iter().map(|at| places[at]).collect::<Group>());
        if round == 0 && self.cuts_first {
            let unparsed: Vec<_> = groups.filter(|group| cached_cuts(group, job, tasks).is_none()).collect();
            return tasks.extend(unparsed.into_iter().map(|group| Task::Cut { group }));
        }
        let (mut origins, mut shards) = (self.origins.lock().expect("only the planner holds it"), 0..);
        tasks.expect_work(hashed.iter().map(|file| file.1).sum());
        for group in groups {
            let cuts = match cached_cuts(&group, job, tasks) {
                Some(cuts) => cuts.iter().try_for_each(|cut| tasks.reuse(&cut.key, cut.stored_bytes)).map(|()| cuts)?,
                None if self.cuts_first => plan_spilled(&group, job, tasks)?,
                None => self.cut(&group, job, |cut, _, bundle| {
                    tasks.push_keyed(&cut.key, cut.stored_bytes, Task::Parse { group: group.clone(), bundle })
                })?,
            };
            job.remember(&memo(&group, job), &cuts)?;
            for (cut, shard) in cuts.into_iter().zip(&mut shards) {
                let origin = |(file, first_line): (usize, u64)| Origin {
                    shard,
                    file: files[group[file]].hash.clone(),
                    first_line,
                };
                origins.extend(cut.origins.into_iter().map(origin));
            }
        }
        Ok(())
    }

    fn run(&self, task: Task, job: &Job, part: &Part) -> Result<()> {
        match task {
            Task::Parse { group, bundle } => self.parse(&group, bundle, job, part),
            Task::Cut { group } => {
                let mut writer = part.spill(&memo(&group, job))?;
                let cuts = self.cut(&group, job, |_, number, bundle| writer.append_value(number, &bundle))?;
                writer.append_value(CUTS, &cuts)?;
                writer.finish()
            }
            Task::ParseSpilled { group, bundle } => {
                self.parse(&group, job.spilled(&memo(&group, job))?.value(bundle)?, job, part)
            }
        }
    }

    fn finish(&self, job: &Job, part: &Part) -> Result<()> {
        report(job)?;
        self.parser.write(self.model_file.as_deref(), part)?;
        let origins = self.origins.lock().expect("planning is over");
        let placed = pieces::place(&origins, &job.output("shard_pieces")?)?;
        pieces::write_placed(part.rows("shards", &placed), self.parser.language())
    }
}

impl Stage {
    /// Hands on each of a group's bundles, with its number.
    fn cut(&self, group: &Group, job: &Job, mut take: impl FnMut(&Cut, u32, Bundle) -> Result<()>) -> Result<Vec<Cut>> {
        let mut cuts = Vec::new();
        corpus::for_each_bundle(&paths(group, job), &self.options, |bundle| {
            let key = format!("{}-{}", bundle.key(), model_hash(job));
            let cut = Cut { key, stored_bytes: bundle.stored_bytes, origins: bundle.origins() };
            take(&cut, cuts.len() as u32, bundle).map(|()| cuts.push(cut))
        })?;
        Ok(cuts)
    }

    fn parse(&self, group: &Group, bundle: Bundle, job: &Job, part: &Part) -> Result<()> {
        let (model, language) = (self.parser.model(), Language::of(self.parser.language()));
        let Parsed { shard, extents, tally } = bundle.read(&paths(group, job), &self.options, model, language)?;
        shards::write(&shard, part)?;
        pieces::write_extents(part.rows("shard_pieces", &extents))?;
        let counts: Vec<_> = tally.counts.into_iter().collect();
        part.rows("shard_counts", &counts)
            .text("name", |row| row.0)
            .int64("count", |row| row.1.items as i64)
            .int64("words", |row| row.1.words as i64)
            .write()
    }
}

fn paths<'a>(group: &Group, job: &'a Job) -> Vec<&'a Path> {
    let files = job.files("corpus");
    group.iter().map(|&place| files[place].path.as_path()).collect()
}

fn model_hash(job: &Job) -> &str {
    job.files("model").first().map_or("", |file| &file.hash)
}

/// Stands for all that a group's cuts depend on, apart from the settings.
fn memo(group: &Group, job: &Job) -> String {
    let files = job.files("corpus");
    let describe = |&place: &usize| format!("{} {:?} ", files[place].hash, Format::of_name(&files[place].path));
    format!("{:032x}-{}", xxh3_128(group.iter().map(describe).collect::<String>().as_bytes()), model_hash(job))
}

/// A group's cuts, if every shard has been parsed before.
fn cached_cuts(group: &Group, job: &Job, tasks: &Tasks<Task>) -> Option<Vec<Cut>> {
    job.recall::<Vec<Cut>>(&memo(group, job)).filter(|cuts| cuts.iter().all(|cut| tasks.is_cached(&cut.key)))
}

fn plan_spilled(group: &Group, job: &Job, tasks: &mut Tasks<Task>) -> Result<Vec<Cut>> {
    let cuts: Vec<Cut> = job.spilled(&memo(group, job))?.value(CUTS)?;
    for (cut, bundle) in cuts.iter().zip(0..) {
        tasks.push_keyed(&cut.key, cut.stored_bytes, Task::ParseSpilled { group: group.clone(), bundle })?;
    }
    Ok(cuts)
}

/// Says what all shards hold and left out, whether they were parsed in this run or in an earlier one.
fn report(job: &Job) -> Result<()> {
    let mut totals = BTreeMap::<String, Count>::new();
    for batch in job.output("shard_counts")?.batches(&["name", "count", "words"]) {
        let batch = batch?;
        for (row, name) in batch.text("name").iter().enumerate() {
            let [items, words] = ["count", "words"].map(|column| batch.int64(column)[row] as u64);
            totals.entry(name.into()).or_default().add(Count { items, words });
        }
    }
    let (read, left_out) = Tally::sum_up(totals);
    if let [_, _, 0] = read {
        let files = job.files("corpus");
        let others = if files.len() > 1 { format!(" or the {} other files", files.len() - 1) } else { String::new() };
        let first = files.first().map(|file| file.path.display().to_string()).unwrap_or_default();
        let reasons: String = left_out.iter().map(|reason| format!("; {reason}")).collect();
        return Err(Error::Failed(format!("the corpus is empty: no text in {first}{others}{reasons}")));
    }
    [Tally::DOCUMENTS, Tally::SENTENCES, Tally::TOKENS]
        .into_iter()
        .zip(read)
        .for_each(|(name, count)| job.count(name, count));
    left_out.into_iter().for_each(|reason| job.note(reason));
    Ok(())
}
