//! `senses` and `sense_summary`: each word's ego network is clustered, a range of spellings to a task.

use std::cmp::Reverse;
use std::ops::Range;

use sensemill_base::{Result, lasting_id, rng_for};
use sensemill_runner::{ByRange, Input, Job, Part, settings};

use super::edits;
use super::sense_rows::{self, EarlierIds, Sense};
use crate::build::{Thesaurus, read_counts};
use crate::counts::Vocabulary;
use crate::curation::Rules;
use crate::graph::{DenseGraph, Method};
use crate::senses::{Cluster, EgoNetworks, Granularity, Inducer, Refiner, SenseTests, label};

settings! {
    pub struct Settings {
        /// N: the neighbours of a word that form its ego network.
        neighbors: usize = 200 => 1..=DenseGraph::MAX_NODES / 2,
        /// Further words for the network, which name the word though it does not name them.
        admirers: usize = 60 => 0..=DenseGraph::MAX_NODES / 2,
        /// n: each is joined to this many of its own neighbours. Fewer give finer senses.
        connectivity: usize = 70 => 1..=10_000,
        /// Weigh those edges by their rank, not their score.
        rank_weights: bool = true,
        /// How the network is clustered: `cw`, `mcl`, `maxmax` or `components`, with any parameters, as in `mcl r=1.6`.
        method: Method = Method::WHISPERS,
        /// Two clusters are one sense when more than this share of the pairs between their best members are neighbours.
        merge_above: f32 = 0.4 => 0.0..=1.0,
        /// How many of a cluster's ten best members must name the word in return; 0 keeps every cluster.
        min_support: f32 = 1.5 => 0.0..=10.0,
        /// With `min_support`: the estimated uses that a sense needs, unless it is the strongest of its word.
        min_uses: f32 = 15.0 => 0.0..,
        /// A smaller cluster is no sense.
        min_size: usize = 5 => 1..,
        /// The best members that a sense keeps.
        members: usize = 50 => 1..,
    }
}

pub struct Stage {
    settings: Settings,
    words: Vocabulary,
    counts: Option<Vec<u64>>,
    networks: EgoNetworks,
    order: Vec<u32>,
    edits: Rules,
    earlier_ids: EarlierIds,
}

impl ByRange for Stage {
    const NAME: &str = "senses";
    const VERSION: u32 = 1;
    const INPUTS: &[Input] = &[
        Input::table("thesaurus"),
        Input::table("words").optional(),
        edits::STOP_WORDS,
        edits::SENSE_EDITS,
        Input::PREVIOUS,
    ];
    const OUTPUTS: &[&str] = &["senses", "sense_summary"];
    const SEEDED: bool = true;
    const ROWS_PER_TASK: usize = 550_000;
    const TASK_MEMORY: u64 = 64 << 20;
    type Settings = Settings;

    fn load(settings: Settings, job: &Job) -> Result<Self> {
        let Thesaurus { words, neighbors: mut thesaurus } = Thesaurus::read(&job.table("thesaurus")?)?;
        // A thesaurus that was supplied still holds the stopped words.
        let stopped = edits::rules(job, edits::STOP_WORDS)?;
        if !stopped.all().is_empty() {
            let is_stopped: Vec<bool> =
                thesaurus.nodes().map(|word| stopped.stops(words.word(word), Some(words.pos(word)))).collect();
            thesaurus.retain_edges(|word, near| !is_stopped[word as usize] && !is_stopped[near.id as usize]);
        }
        let order = sense_rows::spelling_order(&words);
        let Settings { neighbors, admirers, connectivity, rank_weights, .. } = settings;
        let networks = EgoNetworks::new(thesaurus, Granularity { neighbors, admirers, connectivity, rank_weights })?;
        let counts = job.optional_table("words")?.map(|table| read_counts(&table, &words, u64::MAX)).transpose()?;
        let edits = edits::rules(job, edits::SENSE_EDITS)?;
        edits
            .all()
            .iter()
            .filter(|rule| words.spelled(&rule.subject.word).is_empty())
            .for_each(|rule| job.note(rule.unmatched()));
        Ok(Self { settings, words, counts, networks, order, edits, earlier_ids: EarlierIds::read(job)? })
    }

    fn items(&self) -> usize {
        self.order.len()
    }

    fn run(&self, places: Range<u32>, job: &Job, part: &Part) -> Result<()> {
        let Settings { min_size, merge_above, min_support, min_uses, .. } = self.settings;
        let tests = SenseTests { min_size, merge_above, min_support, min_uses };
        let mut refiner = Refiner::new(&self.networks.thesaurus, &self.words, self.counts.as_deref(), tests);
        let (mut inducer, mut senses) = (self.networks.inducer(self.settings.method), Vec::new());
        for spelling in places.map(|place| self.order[place as usize]) {
            let mut found = self.induce(spelling, &mut inducer, &mut refiner, job)?;
            found.sort_by_key(|sense| (sense.word, Reverse(sense.members.len())));
            found.iter_mut().for_each(|sense| sense.members.truncate(self.settings.members));
            for of_word in found.chunk_by(|a, b| a.word == b.word) {
                let word = of_word[0].word;
                for cluster in of_word {
                    let (label, members) = (label(&cluster.members, &self.words), cluster.members.clone());
                    let id = lasting_id(&format!("{}#{}~{label}", self.words.word(word), self.words.pos(word)));
                    senses.push(Sense { word, id, label, members, share: cluster.share(of_word) });
                }
            }
        }
        self.earlier_ids.pass_on(&mut senses, &self.words);
        sense_rows::write(&senses, &self.words, part)
    }

    fn finish(job: &Job) -> Result<()> {
        if job.output("sense_summary")?.rows() == 0 {
            job.note("no word has a sense: the corpus is too small. Useful senses need a few million tokens");
        }
        Ok(())
    }
}

impl Stage {
    /// The senses of each word of a spelling, as edited.
    fn induce(&self, spelling: u32, inducer: &mut Inducer, refiner: &mut Refiner, job: &Job) -> Result<Vec<Cluster>> {
        let words = &self.words;
        let clusters = |word| inducer.clusters(word, &mut rng_for(job.seed(), words.word(word)));
        let mut senses = refiner.senses(words.with_spelling(spelling).map(clusters).collect::<Result<_>>()?);
        for rule in self.edits.of(&words.spellings()[spelling]) {
            if !rule.edit_senses(&mut senses, words) {
                job.note(rule.unmatched());
            }
        }
        Ok(senses)
    }
}
