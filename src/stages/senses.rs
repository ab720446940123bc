//! `senses` and `sense_summary`: each word's ego network is clustered, a range of words to a task.

use std::ops::Range;

use super::word_rows::WordRows;
use crate::base::{Result, Scored, Strings, rng_for};
use crate::graph::DenseGraph;
use crate::lexicon::{Thesaurus, WordColumns};
use crate::pipeline::{Input, Job, Kind, Part, Tasks, settings};
use crate::senses::{Granularity, Inducer, Sense, SenseName};

settings! {
    pub struct Settings {
        /// N: the neighbours of a word that form its ego network.
        neighbors: usize = 200 => 1..=DenseGraph::MAX_NODES,
        /// n: each is joined to this many of its own neighbours. Fewer give finer senses.
        connectivity: usize = 200 => 1..,
        /// A smaller cluster is no sense.
        min_size: usize = 5 => 1..,
    }
}

const WORDS_PER_TASK: usize = 2500;
const LABEL_MEMBERS: usize = 3;

pub struct Stage {
    settings: Settings,
    thesaurus: Thesaurus,
    /// The words in the order of their senses' names, where "new york#" comes before "new#".
    order: Vec<u32>,
}

struct Row {
    name: u32,
    word: u32,
    sense: Sense,
}

impl Kind for Stage {
    const NAME: &str = "senses";
    const VERSION: u32 = 1;
    const INPUTS: &[Input] = &[Input::table("thesaurus")];
    const OUTPUTS: &[&str] = &["senses", "sense_summary"];
    const SEEDED: bool = true;
    type Settings = Settings;
    type Task = Range<u32>;

    fn open(settings: Settings, job: &Job) -> Result<Self> {
        let thesaurus = Thesaurus::read(&job.table("thesaurus")?)?;
        let prefix = |word| format!("{}#{}#", thesaurus.words.word(word), thesaurus.words.pos(word));
        let order = thesaurus.neighbors.nodes().map(prefix).collect::<Strings>().sorted_ids();
        Ok(Self { settings, thesaurus, order })
    }

    fn plan(&self, _: usize, _: &Job, tasks: &mut Tasks<Range<u32>>) -> Result<()> {
        tasks.extend(super::id_ranges(self.order.len(), WORDS_PER_TASK))
    }

    fn run(&self, places: Range<u32>, job: &Job, part: &Part) -> Result<()> {
        let Settings { neighbors, connectivity, min_size } = self.settings;
        let mut inducer = Inducer::new(&self.thesaurus.neighbors, Granularity { neighbors, connectivity, min_size });
        let (words, mut names, mut rows) = (&self.thesaurus.words, Strings::default(), Vec::new());
        for word in places.map(|place| self.order[place as usize]) {
            for (sense, number) in inducer.senses(word, &mut rng_for(job.seed(), words.word(word))).into_iter().zip(0..)
            {
                let name = names.push(&SenseName { word: words.word(word), pos: words.pos(word), number }.to_string());
                rows.push(Row { name, word, sense });
            }
        }
        rows.sort_by_key(|row| &names[row.name]);
        self.write(&names, &rows, part)
    }

    fn finish(&self, job: &Job, _: &Part) -> Result<()> {
        if self.order.is_empty() || job.output("sense_summary")?.rows() == 0 {
            job.note("no word has a sense: the corpus is too small. Useful senses need a few million tokens");
        }
        Ok(())
    }
}

impl Stage {
    fn write(&self, names: &Strings, senses: &[Row], part: &Part) -> Result<()> {
        let words = &self.thesaurus.words;
        let members: Vec<(u32, u32, Scored)> = senses
            .iter()
            .flat_map(|row| row.sense.members.iter().map(|&member| (row.name, row.word, member)))
            .collect();
        part.rows("senses", &members)
            .ids("sense", |row| row.0, |name| &names[name])
            .words(WordColumns::WORD, words, |row| row.1)
            .words(WordColumns::MEMBER, words, |row| row.2.id)
            .float32("weight", |row| row.2.score)
            .write()?;
        let label = |row: &Row| {
            row.sense
                .members
                .iter()
                .take(LABEL_MEMBERS)
                .map(|member| words.word(member.id))
                .collect::<Vec<_>>()
                .join(", ")
        };
        part.rows("sense_summary", senses)
            .text("sense", |row| &names[row.name])
            .words(WordColumns::WORD, words, |row| row.word)
            .text("label", label)
            .int32("size", |row| row.sense.members.len() as i32)
            .float32("share", |row| row.sense.share)
            .write()
    }
}
