//! `noisy_hypernyms` and `hypernym_mentions`: each shard is searched for patterns, then the pairs are summed by range.
//! The same pass over the corpus gives `synonym_mentions`, and `placed_mentions` for `sense_pairs`.

use std::cmp::Reverse;
use std::fmt::Write;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use sensemill_base::{AtPath, Error, Result};
use sensemill_runner::{Input, Job, Kind, Part, Tasks, settings};
use sensemill_table::{Tally, TallyWriter};
use sensemill_text::language::{Language, PatternSet};
use serde::{Deserialize, Serialize};

use super::corpus;
use super::sense_pairs::Placed;
use crate::build::Corpus;
use crate::build::hypernyms::read_language;
use crate::formats::input::open_text;
use crate::taxonomy::{Extractor, Mention, SynonymMention, discount_repeats};

settings! {
    pub struct Settings {
        /// The least evidence for a pair: the sum of its mentions' weights, in which a pattern's repeats count for less.
        min_weight: f32 = 0.5 => 0.0..,
        /// Whether a multiword term is a hyponym of its head, as "programming language" is of "language".
        compound_heads: bool = true,
        /// Whether to use the patterns that ship for the corpus's language, beside those of `--input patterns=FILE`.
        built_in: bool = true,
    }
}

const MAX_PATTERN_FILE_BYTES: u64 = 1 << 20;
/// A tally holds integers.
const WEIGHT_UNITS: f32 = 1000.0;
/// The shard of a mention that is in no sentence.
const NO_SHARD: u32 = u32::MAX;

pub struct Stage {
    settings: Settings,
    corpus: Corpus,
    language: String,
    has_patterns: bool,
    extractor: Extractor,
}

#[derive(Serialize, Deserialize)]
pub enum Task {
    Search { shard: usize },
    Compounds,
    Sum { keys: Range<u32> },
    SumSynonyms { keys: Range<u32> },
}

/// A mention, or the sum of a pair's.
#[derive(Clone, Copy)]
struct Row<'a> {
    hyponym: &'a str,
    hypernym: &'a str,
    pattern: &'a str,
    shard: u32,
    sentence: u32,
    count: usize,
    weight: f32,
    name_share: f32,
}

impl Kind for Stage {
    const NAME: &str = "noisy_hypernyms";
    const VERSION: u32 = 12;
    const INPUTS: &[Input] = &[
        corpus::SENTENCES,
        corpus::TOKEN_TYPES,
        corpus::DUPLICATES,
        corpus::TERMS,
        corpus::TERM_PLACES,
        Input::table("shards"),
        Input::files("patterns").optional(),
    ];
    const OUTPUTS: &[&str] = &["noisy_hypernyms", "hypernym_mentions", "synonym_mentions", "placed_mentions"];
    const ROUNDS: usize = 2;
    type Settings = Settings;
    type Task = Task;

    fn open(settings: Settings, job: &Job) -> Result<Self> {
        let language = read_language(&job.table("shards")?)?;
        let mut patterns = Language::of(&language).patterns.clone();
        if !settings.built_in {
            patterns.clear_patterns();
        }
        for file in job.files("patterns") {
            patterns.extend(read_patterns(&file.path)?);
        }
        let has_patterns = !patterns.is_empty();
        Ok(Self { settings, corpus: corpus::open(job)?, language, has_patterns, extractor: Extractor::new(patterns) })
    }

    fn plan(&self, round: usize, job: &Job, tasks: &mut Tasks<Task>) -> Result<()> {
        if round > 0 {
            let ranges = |folder| Tally::<2>::ranges(&job.spilled(folder)?);
            let synonyms = ranges("synonyms")?.into_iter().map(|keys| Task::SumSynonyms { keys });
            return tasks.extend(ranges("mentions")?.into_iter().map(|keys| Task::Sum { keys }).chain(synonyms));
        }
        if !self.has_patterns {
            let with_patterns = Language::all().filter(|(_, language)| !language.patterns.is_empty());
            let known = with_patterns.map(|(code, _)| code).collect::<Vec<_>>().join(", ");
            job.note(format!(
                "no hypernym patterns for the language `{}` (built in: {known}); give some with --input patterns=FILE",
                self.language
            ));
            return Ok(());
        }
        let searches = (0..self.corpus.shard_count()).map(|shard| Task::Search { shard });
        tasks.extend(searches.chain(self.settings.compound_heads.then_some(Task::Compounds)))
    }

    fn run(&self, task: Task, job: &Job, part: &Part) -> Result<()> {
        let mut tally = TallyWriter::default();
        match task {
            Task::Search { shard } => {
                let (text, mut synonyms) = (self.corpus.shard(shard)?, TallyWriter::default());
                let mut placed = Placed::default();
                self.extractor.extract(&text, |mention| {
                    placed.add(&mention);
                    add(&mut tally, shard as u32, mention);
                });
                placed.write(shard, part)?;
                self.extractor.extract_synonyms(&text, |mention| add_synonyms(&mut synonyms, mention));
                synonyms.spill(part.spill("synonyms")?)?;
            }
            Task::SumSynonyms { keys } => {
                return write_synonyms(&Tally::read(&job.spilled("synonyms")?, keys)?, part);
            }
            Task::Compounds => self.add_compounds(job, &mut tally)?,
            Task::Sum { keys } => return self.write(&Tally::read(&job.spilled("mentions")?, keys)?, part),
        }
        tally.spill(part.spill("mentions")?)
    }
}

fn read_patterns(path: &Path) -> Result<PatternSet> {
    let mut text = String::new();
    if open_text(path)?.take(MAX_PATTERN_FILE_BYTES + 1).read_to_string(&mut text).at(path)? as u64
        > MAX_PATTERN_FILE_BYTES
    {
        return Err(Error::bad_file(path, "a pattern file may hold at most 1 MiB"));
    }
    PatternSet::parse(&text).map_err(|cause| {
        let before = &text.as_bytes()[..cause.span().map_or(0, |span| span.start)];
        Error::bad_line(path, memchr::memchr_iter(b'\n', before).count() as u64 + 1, cause.message())
    })
}

/// A key is the hyponym, the hypernym, the pattern and the place, with NULs between.
fn add(tally: &mut TallyWriter<2>, shard: u32, mention: Mention) {
    let Mention { hyponym, hypernym, pattern, sentence, .. } = mention;
    let weight = (mention.weight * WEIGHT_UNITS).round().max(1.0) as u32;
    tally.add([weight, mention.is_name.into()], |key| {
        key.extend([hyponym, "\0", hypernym, "\0", pattern, "\0"]);
        write!(key, "{:016x}", u64::from(shard) << 32 | sentence as u64).expect("a string takes any text");
    });
}

fn parse_row<'a>((key, [weight, is_name]): (&'a str, [u64; 2])) -> Option<Row<'a>> {
    let (hyponym, rest) = key.split_once('\0')?;
    let (hypernym, rest) = rest.split_once('\0')?;
    let (pattern, place) = rest.rsplit_once('\0')?;
    let place = u64::from_str_radix(place, 16).ok()?;
    let (shard, sentence) = ((place >> 32) as u32, place as u32);
    Some(Row {
        hyponym,
        hypernym,
        pattern,
        shard,
        sentence,
        count: 1,
        weight: weight as f32 / WEIGHT_UNITS,
        name_share: is_name as f32,
    })
}

fn add_synonyms(
    tally: &mut TallyWriter<2>,
    SynonymMention { words: [word, other], pos, pattern, weight }: SynonymMention,
) {
    let counts = [1, (weight * WEIGHT_UNITS).round() as u32];
    tally.add(counts, |key| key.extend([word, "\0", other, "\0", pos.name(), "\0", pattern]));
}

fn write_synonyms(tally: &Tally<2>, part: &Part) -> Result<()> {
    let split = tally.sorted().map(|(key, totals)| {
        let mut cells = key.splitn(4, '\0');
        ([(); 4].map(|()| cells.next().unwrap_or_default()), totals)
    });
    let rows: Vec<([&str; 4], [u64; 2])> = split.collect();
    let named = ["word", "other", "pos", "pattern"].into_iter().enumerate();
    named
        .fold(part.rows("synonym_mentions", &rows), |table, (at, column)| table.text(column, move |row| row.0[at]))
        .int64("count", |row| row.1[0] as i64)
        .float32("weight", |&(_, [count, weight])| discount_repeats(weight as f32 / WEIGHT_UNITS, count as usize))
        .write()
}

impl Stage {
    fn add_compounds(&self, job: &Job, tally: &mut TallyWriter<2>) -> Result<()> {
        let Some(table) = job.optional_table(corpus::TERMS.name)? else { return Ok(()) };
        let heads = table.has_column("head").then_some("head");
        for batch in table.batches(&Vec::from_iter(["word", "pos"].into_iter().chain(heads))) {
            let batch = batch?;
            let (words, tags, heads) = (batch.text("word"), batch.text("pos"), heads.map(|it| batch.text(it)));
            for row in (0..batch.len()).filter(|&row| tags.get(row) != "PROPN") {
                let (hyponym, parsed) = (words.get(row), heads.as_ref().map(|heads| heads.get(row)));
                if let Some(hypernym) = self.extractor.compound_head(hyponym, parsed) {
                    let (pattern, sentence, position, shape) = ("compound head", 0, 0, 0);
                    add(
                        tally,
                        NO_SHARD,
                        Mention { hyponym, hypernym, pattern, weight: 1.0, is_name: false, sentence, position, shape },
                    );
                }
            }
        }
        Ok(())
    }

    fn write(&self, tally: &Tally<2>, part: &Part) -> Result<()> {
        let mentions: Vec<Row> = tally.sorted().filter_map(parse_row).collect();
        let mut pairs: Vec<Row> = Vec::new();
        for rows in mentions.chunk_by(|a, b| (a.hyponym, a.hypernym) == (b.hyponym, b.hypernym)) {
            let total = |rows: &[Row], cell: fn(&Row) -> f32| rows.iter().map(cell).sum::<f32>();
            let by_pattern = rows.chunk_by(|a, b| a.pattern == b.pattern);
            let weight = by_pattern.map(|same| discount_repeats(total(same, |row| row.weight), same.len())).sum();
            let name_share = total(rows, |row| row.weight * row.name_share) / total(rows, |row| row.weight);
            if weight >= self.settings.min_weight {
                pairs.push(Row { count: rows.len(), weight, name_share, ..rows[0] });
            }
        }
        pairs.chunk_by_mut(|a, b| a.hyponym == b.hyponym).for_each(|rows| rows.sort_by_key(|row| Reverse(row.count)));
        let pair = |table, rows| {
            part.rows(table, rows).text("hyponym", |row: &Row| row.hyponym).text("hypernym", |row| row.hypernym)
        };
        pair("noisy_hypernyms", &pairs)
            .int64("count", |row| row.count as i64)
            .float32("weight", |row| row.weight)
            .float32("name_share", |row| row.name_share)
            .write()?;
        pair("hypernym_mentions", &mentions)
            .text("pattern", |row| row.pattern)
            .int32("shard", |row| row.shard as i32)
            .int32("sentence", |row| row.sentence as i32)
            .float32("weight", |row| row.weight)
            .write()
    }
}
