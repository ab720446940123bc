//! `multiwords`: phrases are counted by shard, summed by range, and the frequent ones tested.

use std::collections::BTreeMap;
use std::ops::Range;

use sensemill_base::{Map, Result};
use sensemill_runner::{Input, Job, Kind, Part, Tasks, settings};
use sensemill_table::{Tally, TallyWriter};
use sensemill_text::Pos;
use serde::{Deserialize, Serialize};

use super::corpus;
use crate::build::Corpus;
use crate::counts::{Phrase, PhraseKind, TermTests, count_phrases};
use crate::formats::terms::read_terms;

settings! {
    pub struct Settings {
        /// Read each name, such as "New York", as one word.
        names: bool = true,
        /// Read each established compound, such as "sea lion", as one word.
        compounds: bool = true,
        /// How often a name must be seen to be told apart from the names around it.
        min_name_count: u64 = 3 => 1..,
        /// How often a compound must be seen.
        min_compound_count: u64 = 8 => 1..,
        /// The least pointwise mutual information, in bits, between a compound's halves.
        min_association: f64 = 5.0,
        /// The least share of a compound's occurrences that come within a few lines of the one before.
        min_repetition: f64 = 0.25 => 0.0..=1.0,
    }
}

pub struct Stage {
    settings: Settings,
    corpus: Corpus,
}

#[derive(Serialize, Deserialize)]
pub enum Task {
    Count { shard: usize },
    KeepFrequent { keys: Range<u32> },
}

impl Kind for Stage {
    const NAME: &str = "multiwords";
    const VERSION: u32 = 1;
    const INPUTS: &[Input] =
        &[corpus::SENTENCES, corpus::TOKEN_TYPES, corpus::DUPLICATES, Input::files("terms").optional()];
    const OUTPUTS: &[&str] = &["multiwords"];
    const ROUNDS: usize = 2;
    type Settings = Settings;
    type Task = Task;

    fn open(settings: Settings, job: &Job) -> Result<Self> {
        Ok(Self { settings, corpus: corpus::open_unmerged(job)? })
    }

    fn plan(&self, round: usize, job: &Job, tasks: &mut Tasks<Task>) -> Result<()> {
        let wanted = self.settings.names || self.settings.compounds;
        match round {
            0 => tasks.extend((0..self.corpus.shard_count()).filter(|_| wanted).map(|shard| Task::Count { shard })),
            _ => tasks
                .extend(Tally::<2>::ranges(&job.spilled("all")?)?.into_iter().map(|keys| Task::KeepFrequent { keys })),
        }
    }

    fn run(&self, task: Task, job: &Job, part: &Part) -> Result<()> {
        let mut tally = TallyWriter::default();
        let folder = match task {
            Task::Count { shard } => {
                for phrase in count_phrases(&self.corpus.shard(shard)?) {
                    tally.add([phrase.count as u32, phrase.repeats as u32], |key| {
                        key.push_str(&phrase.text);
                        key.push(char::from(phrase.kind as u8));
                    });
                }
                "all"
            }
            Task::KeepFrequent { keys } => {
                let all = Tally::<2>::read(&job.spilled("all")?, keys)?;
                let least = self.settings.min_name_count.min(self.settings.min_compound_count);
                for (key, counts) in all.keys.iter().zip(&all.counts).filter(|(_, counts)| counts[0] >= least) {
                    tally.add(counts.map(|count| count.min(u32::MAX.into()) as u32), |text| text.push_str(key));
                }
                "frequent"
            }
        };
        tally.spill(part.spill(folder)?)
    }

    fn finish(&self, job: &Job, part: &Part) -> Result<()> {
        let tally = Tally::<2>::read(&job.spilled("frequent")?, 0..u32::MAX)?;
        let mut terms = self.accepted(&tally);
        let listed = job.files("terms").iter().map(|file| read_terms(&file.path)).collect::<Result<Vec<_>>>()?;
        terms
            .extend(listed.iter().flatten().filter(|term| term.contains(' ')).map(|term| ((term.as_str(), Pos::X), 0)));
        let rows: Vec<_> = terms.into_iter().collect();
        let origin = |pos| match Pos::ALL[pos as usize] {
            Pos::Propn => "name",
            Pos::Noun => "compound",
            _ => "list",
        };
        part.rows("multiwords", &rows)
            .text("word", |row| row.0.0)
            .ids("pos", |row| row.0.1 as u32, Pos::name_at)
            .int64("count", |row| row.1 as i64)
            .ids("origin", |row| row.0.1 as u32, origin)
            .write()
    }
}

impl Stage {
    fn accepted<'a>(&self, tally: &'a Tally<2>) -> BTreeMap<(&'a str, Pos), u64> {
        let Settings { names, compounds, min_name_count, min_compound_count, min_association, min_repetition } =
            self.settings;
        let tests = TermTests { min_name_count, min_compound_count, min_association, min_repetition };
        let phrases = tally.keys.iter().zip(&tally.counts).map(|(key, &[count, repeats])| {
            let (text, kind) = key.split_at(key.len() - 1);
            Phrase { text, kind: PhraseKind::ALL[usize::from(kind.as_bytes()[0])], count, repeats }
        });
        let is_part = |phrase: &Phrase<&str>| matches!(phrase.kind, PhraseKind::Word | PhraseKind::Compound);
        let parts: Map<&str, u64> = phrases.clone().filter(is_part).map(|phrase| (phrase.text, phrase.count)).collect();
        let tokens = phrases.clone().filter(|phrase| phrase.kind == PhraseKind::Word).map(|phrase| phrase.count).sum();
        phrases
            .filter(|phrase| if phrase.kind == PhraseKind::Compound { compounds } else { names })
            .filter(|phrase| tests.accept(phrase, tokens, |text| parts.get(text).copied().unwrap_or(0)))
            .map(|phrase| {
                ((phrase.text, if phrase.kind == PhraseKind::Compound { Pos::Noun } else { Pos::Propn }), phrase.count)
            })
            .collect()
    }
}
