//! `words`, `forms`, `lemmas` and `term_places`: each shard's types are counted, then summed by range of spelling.

use std::cmp::Reverse;
use std::ops::Range;

use sensemill_base::Result;
use sensemill_runner::{Input, Job, Kind, Part, Tasks, settings};
use sensemill_table::{Tally, TallyWriter};
use sensemill_text::{Pos, TokenTypes};
use serde::{Deserialize, Serialize};

use super::corpus;
use crate::build::forms::lookup_key;
use crate::build::{Corpus, read_terms, term_places};
use crate::counts::TermMerger;

settings! {
    pub struct Settings {}
}

pub struct Stage {
    corpus: Corpus,
    terms: Option<TermMerger>,
}

#[derive(Serialize, Deserialize)]
pub enum Task {
    Count { shard: usize },
    Sum { keys: Range<u32> },
    ListLemmas { keys: Range<u32> },
}

#[derive(Clone, Copy)]
struct Form<'a> {
    word: &'a str,
    pos: u32,
    form: &'a str,
    count: u64,
}

impl Kind for Stage {
    const NAME: &str = "words";
    const VERSION: u32 = 5;
    const INPUTS: &[Input] = &[corpus::SENTENCES, corpus::TOKEN_TYPES, corpus::DUPLICATES, corpus::TERMS];
    const OUTPUTS: &[&str] = &["words", "forms", "lemmas", "term_places"];
    const ROUNDS: usize = 2;
    type Settings = Settings;
    type Task = Task;

    fn open(_: Settings, job: &Job) -> Result<Self> {
        Ok(Self { corpus: corpus::open_unmerged(job)?, terms: read_terms(job.optional_table(corpus::TERMS.name)?)? })
    }

    fn plan(&self, round: usize, job: &Job, tasks: &mut Tasks<Task>) -> Result<()> {
        match round {
            0 => tasks.extend((0..self.corpus.shard_count()).map(|shard| Task::Count { shard })),
            _ => {
                let [forms, lemmas] = [job.spilled("forms")?, job.spilled("lemmas")?];
                tasks.extend(Tally::<1>::ranges(&forms)?.into_iter().map(|keys| Task::Sum { keys }))?;
                tasks.extend(Tally::<0>::ranges(&lemmas)?.into_iter().map(|keys| Task::ListLemmas { keys }))
            }
        }
    }

    fn run(&self, task: Task, job: &Job, part: &Part) -> Result<()> {
        match task {
            Task::Count { shard } => self.count(shard, part),
            Task::Sum { keys } => write(&Tally::read(&job.spilled("forms")?, keys)?, part),
            Task::ListLemmas { keys } => {
                let tally = Tally::<0>::read(&job.spilled("lemmas")?, keys)?;
                let rows: Vec<(&str, &str)> = tally.sorted().filter_map(|(key, [])| key.split_once('\0')).collect();
                part.rows("lemmas", &rows).text("form", |row| row.0).text("word", |row| row.1).write()
            }
        }
    }
}

impl Stage {
    fn counted_types(&self, index: usize, part: &Part) -> Result<(TokenTypes, Vec<u32>)> {
        let Some(terms) = &self.terms else { return self.corpus.counted_types(index) };
        let mut shard = self.corpus.shard(index)?;
        let merges = terms.merges(&shard);
        term_places::write(&merges, index, terms.fingerprint(&shard), part)?;
        merges.apply(&mut shard);
        let counts = shard.type_counts();
        Ok((shard.types, counts))
    }

    /// A key of `forms` is the word, a NUL, the tag as one letter, and the form unless it is the word itself.
    fn count(&self, shard: usize, part: &Part) -> Result<()> {
        let (types, counts) = self.counted_types(shard, part)?;
        let (mut tally, mut lemmas) = (TallyWriter::default(), TallyWriter::default());
        for (id, count) in (0..).zip(counts).filter(|&(_, count)| count > 0) {
            let (word, form) = (&types.words[id], &types.forms[id]);
            tally.add([count], |key| {
                key.push_str(word);
                key.extend(['\0', char::from(b'A' + types.pos[id as usize] as u8)]);
                key.push_str(if form == word { "" } else { form });
            });
            let key = lookup_key(form);
            if key != *word {
                lemmas.add([], |text| text.extend([&*key, "\0", word]));
            }
        }
        tally.spill(part.spill("forms")?).and(lemmas.spill(part.spill("lemmas")?))
    }
}

fn write(tally: &Tally<1>, part: &Part) -> Result<()> {
    let split = tally.sorted().filter_map(|(key, [count])| {
        let (word, rest) = key.split_once('\0')?;
        let (pos, form) = (u32::from(rest.bytes().next()? - b'A'), &rest[1..]);
        Some(Form { word, pos, form: if form.is_empty() { word } else { form }, count })
    });
    let mut forms: Vec<Form> = split.collect();
    let mut words = Vec::new();
    for forms in forms.chunk_by_mut(|a, b| (a.word, a.pos) == (b.word, b.pos)) {
        forms.sort_unstable_by_key(|form| (Reverse(form.count), form.form));
        words.push(Form { count: forms.iter().map(|form| form.count).sum(), ..forms[0] });
    }
    let named = |table, rows| {
        part.rows(table, rows).text("word", |row: &Form| row.word).ids("pos", |row| row.pos, Pos::name_at)
    };
    named("words", &words).int64("count", |row| row.count as i64).write()?;
    named("forms", &forms).text("form", |row| row.form).int64("count", |row| row.count as i64).write()
}
