//! `senses` and `sense_summary`: each word's ego network is clustered, a range of spellings to a task.

use std::ops::Range;

use super::word_rows::WordRows;
use crate::base::{Result, Scored, Strings, rng_for};
use crate::counts::Vocabulary;
use crate::graph::DenseGraph;
use crate::lexicon::{Thesaurus, WordColumns, read_counts};
use crate::pipeline::{Input, Job, Kind, Part, Tasks, settings};
use crate::senses::{EgoNetworks, Granularity, Refiner, SenseName};

settings! {
    pub struct Settings {
        /// N: the neighbours of a word that form its ego network.
        neighbors: usize = 200 => 1..=DenseGraph::MAX_NODES / 2,
        /// Further words for the network, which name the word though it does not name them.
        admirers: usize = 40 => 0..=DenseGraph::MAX_NODES / 2,
        /// n: each is joined to this many of its own neighbours. Fewer give finer senses.
        connectivity: usize = 70 => 1..,
        /// Two clusters are one sense when more than this share of the pairs between their best members are neighbours.
        merge_above: f32 = 0.3 => 0.0..=1.0,
        /// How many of a cluster's ten best members must name the word in return; 0 keeps every cluster.
        min_support: f32 = 1.2 => 0.0..=10.0,
        /// With `min_support`: the estimated uses that a sense needs, unless it is the strongest of its word.
        min_uses: f32 = 15.0 => 0.0..,
        /// A smaller cluster is no sense.
        min_size: usize = 5 => 1..,
        /// The best members that a sense keeps.
        members: usize = 50 => 1..,
    }
}

const SPELLINGS_PER_TASK: usize = 2500;
const LABEL_MEMBERS: usize = 3;

pub struct Stage {
    settings: Settings,
    words: Vocabulary,
    counts: Option<Vec<u64>>,
    networks: EgoNetworks,
    /// The spellings in the order of their senses' names, where "new york#" comes before "new#".
    order: Vec<u32>,
}

struct Sense {
    name: u32,
    word: u32,
    members: Vec<Scored>,
    share: f32,
}

impl Kind for Stage {
    const NAME: &str = "senses";
    const VERSION: u32 = 1;
    const INPUTS: &[Input] = &[Input::table("thesaurus"), Input::table("words").optional()];
    const OUTPUTS: &[&str] = &["senses", "sense_summary"];
    const SEEDED: bool = true;
    type Settings = Settings;
    type Task = Range<u32>;

    fn open(settings: Settings, job: &Job) -> Result<Self> {
        let Thesaurus { words, neighbors: thesaurus } = Thesaurus::read(&job.table("thesaurus")?)?;
        let prefix = |(spelling, word)| format!("{word}#{}", words.pos(words.with_spelling(spelling).start));
        let order = (0..).zip(words.spellings().iter()).map(prefix).collect::<Strings>().sorted_ids();
        let Settings { neighbors, admirers, connectivity, .. } = settings;
        let networks = EgoNetworks::new(thesaurus, Granularity { neighbors, admirers, connectivity })?;
        let counts = job.optional_table("words")?.map(|table| read_counts(&table, &words)).transpose()?;
        Ok(Self { settings, words, counts, networks, order })
    }

    fn plan(&self, _: usize, _: &Job, tasks: &mut Tasks<Range<u32>>) -> Result<()> {
        tasks.extend(super::id_ranges(self.order.len(), SPELLINGS_PER_TASK))
    }

    fn run(&self, places: Range<u32>, job: &Job, part: &Part) -> Result<()> {
        let Settings { min_size, merge_above, min_support, min_uses, members, .. } = self.settings;
        let (thesaurus, words, counts) = (&self.networks.thesaurus, &self.words, self.counts.as_deref());
        let refiner = Refiner { thesaurus, words, counts, min_size, merge_above, min_support, min_uses };
        let (mut inducer, mut names, mut senses) = (self.networks.inducer(), Strings::default(), Vec::new());
        for spelling in places.map(|place| self.order[place as usize]) {
            let clusters = |word| inducer.clusters(word, &mut rng_for(job.seed(), words.word(word)));
            let found = refiner.senses(words.with_spelling(spelling).map(clusters));
            for (cluster, number) in found.chunk_by(|a, b| a.word == b.word).flat_map(|of_word| of_word.iter().zip(0..))
            {
                let word = cluster.word;
                let name = names.push(&SenseName { word: words.word(word), pos: words.pos(word), number }.to_string());
                let members = cluster.members.iter().take(members).copied().collect();
                senses.push(Sense { name, word, members, share: cluster.share(&found) });
            }
        }
        senses.sort_by_key(|sense| &names[sense.name]);
        self.write(&names, &senses, part)
    }

    fn finish(&self, job: &Job, _: &Part) -> Result<()> {
        if self.order.is_empty() || job.output("sense_summary")?.rows() == 0 {
            job.note("no word has a sense: the corpus is too small. Useful senses need a few million tokens");
        }
        Ok(())
    }

    fn task_memory(&self, _: usize) -> u64 {
        64 << 20
    }
}

impl Stage {
    fn write(&self, names: &Strings, senses: &[Sense], part: &Part) -> Result<()> {
        let members: Vec<(u32, u32, Scored)> = senses
            .iter()
            .flat_map(|sense| sense.members.iter().map(|&member| (sense.name, sense.word, member)))
            .collect();
        part.rows("senses", &members)
            .ids("sense", |row| row.0, |name| &names[name])
            .words(WordColumns::WORD, &self.words, |row| row.1)
            .words(WordColumns::MEMBER, &self.words, |row| row.2.id)
            .float32("weight", |row| row.2.score)
            .write()?;
        let label = |sense: &Sense| {
            sense
                .members
                .iter()
                .take(LABEL_MEMBERS)
                .map(|member| self.words.word(member.id))
                .collect::<Vec<_>>()
                .join(", ")
        };
        part.rows("sense_summary", senses)
            .text("sense", |sense| &names[sense.name])
            .words(WordColumns::WORD, &self.words, |sense| sense.word)
            .text("label", label)
            .int32("size", |sense| sense.members.len() as i32)
            .float32("share", |sense| sense.share)
            .write()
    }
}
