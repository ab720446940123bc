//! `senses` and `sense_summary`: each word's ego network is clustered and held against its uses, a range of
//! spellings to a task.

use std::cmp::Reverse;
use std::ops::Range;
use std::path::Path;

use sensemill_base::{Buffer, Result, Set, lasting_id, rng_for};
use sensemill_runner::{ByRange, Declared, Input, Job, Part, settings};
use sensemill_table::Table;
use sensemill_text::Pos;

use super::edits;
use super::sense_rows::{self, EarlierIds, Sense};
use crate::build::uses::{read_centres, read_word_vectors};
use crate::build::{Thesaurus, read_counts};
use crate::counts::Vocabulary;
use crate::curation::Rules;
use crate::graph::{DenseGraph, Method};
use crate::schemas;
use crate::senses::{Cluster, EgoNetworks, Granularity, Inducer, Refiner, SenseTests, label};
use crate::uses::{
    Breadth, Centre, Grounder, Grouping, Packed, Question, SENSE_WEIGHTS, SenseWeights, Split, WordUses,
};

settings! {
    pub struct Settings {
        /// N: the neighbours of a word that form its ego network.
        neighbors: usize = 200 => 1..=DenseGraph::MAX_NODES / 2,
        /// Reverse neighbours for the network: further words that have this one among their own neighbours.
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
        /// Find the senses among each word's uses, if there is a corpus. The clusters of its neighbours then only help.
        from_uses: bool = false,
        /// With `from_uses`: two clusters of uses are one sense if the chance of that is above this. Raise it for finer senses.
        join_above: f32 = 0.55 => 0.0..=1.0,
        /// With `from_uses`: the least chance of being ambiguous that a word needs to keep several senses.
        min_ambiguity: f32 = 0.22 => 0.0..=1.0,
        /// With `from_uses`: the most senses of a word, or of a noun and the name that is spelled like it.
        max_senses: usize = 6 => 1..=200,
        /// With `from_uses`: two senses that share more of their ten best members are one meaning twice.
        max_shared_members: usize = 5 => 0..=10,
        /// With `from_uses`: two senses of a name or a term are one if their members are more akin. Other words' bars
        /// follow from it, and 1 joins none.
        max_kinship: f32 = 0.6 => 0.0..=1.0,
    }
}

/// A tag that a spelling has this seldom, both in uses and as a share of them, is mostly the tagger's mistake.
const SLIP_USES: u64 = 20;
const SLIP_SHARE: f64 = 0.02;

pub struct Stage {
    settings: Settings,
    words: Vocabulary,
    counts: Option<Vec<u64>>,
    networks: EgoNetworks,
    order: Vec<u32>,
    edits: Rules,
    earlier_ids: EarlierIds,
    uses: Option<Uses>,
}

/// `use_clusters`, of which each task reads its own words' centres.
struct Uses {
    table: Table,
    vectors: Buffer<Packed>,
    corpus: Breadth,
}

/// What one task works with.
struct Tools<'a> {
    inducer: Inducer<'a>,
    refiner: Refiner<'a>,
    grounder: Option<Grounder<'a>>,
}

impl ByRange for Stage {
    const NAME: &str = "senses";
    const VERSION: u32 = 9;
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

    fn declare(settings: Settings, _: &Path) -> Result<Option<Declared>, String> {
        Ok(settings.from_uses.then(|| Declared {
            inputs: [Self::INPUTS, &[Input::table("use_clusters").optional()]].concat(),
            outputs: Self::OUTPUTS.iter().chain(&["sense_centres"]).filter_map(|name| schemas::named(name)).collect(),
            seeded: true,
        }))
    }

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
        let with_vectors =
            |table| read_word_vectors(&table, &words).map(|(vectors, corpus)| Uses { table, vectors, corpus });
        let uses = job.optional_table("use_clusters")?.map(with_vectors).transpose()?;
        Ok(Self { settings, words, counts, networks, order, edits, earlier_ids: EarlierIds::read(job)?, uses })
    }

    fn items(&self) -> usize {
        self.order.len()
    }

    fn run(&self, places: Range<u32>, job: &Job, part: &Part) -> Result<()> {
        let (mut tools, mut senses) = (self.tools(&SENSE_WEIGHTS), Vec::new());
        let spellings = &self.order[places.start as usize..places.end as usize];
        let (centres, mut owned) = (self.centres(spellings)?, Vec::new());
        for &spelling in spellings {
            let mut found = self.induce(spelling, &centres, &mut tools, job)?;
            found.sort_by_key(|sense| {
                (sense.word, Reverse(sense.uses.map_or(sense.members.len(), |uses| uses as usize)))
            });
            found.iter_mut().for_each(|sense| sense.members.truncate(self.settings.members));
            for of_word in found.chunk_by(|a, b| a.word == b.word) {
                let word = of_word[0].word;
                for cluster in of_word {
                    let (label, members) = (label(&cluster.members, &self.words), cluster.members.clone());
                    let id = lasting_id(&format!("{}#{}~{label}", self.words.word(word), self.words.pos(word)));
                    owned.extend(cluster.centres.iter().map(|&centre| (senses.len() as u32, centre)));
                    senses.push(Sense { word, id, label, members, share: cluster.share(of_word) });
                }
            }
        }
        self.earlier_ids.pass_on(&mut senses, &self.words);
        let names = sense_rows::write(&senses, &self.words, part)?;
        if !self.settings.from_uses {
            return Ok(());
        }
        owned.sort_by_key(|&(sense, centre)| (&names[sense], centre));
        part.rows("sense_centres", &owned)
            .ids("sense", |row| row.0, |sense| &names[sense])
            .ids("pos", |row| self.words.pos(row.1.0) as u32, Pos::name_at)
            .int32("centre", |row| row.1.1 as i32)
            .write()
    }

    fn finish(job: &Job) -> Result<()> {
        if job.output("sense_summary")?.rows() == 0 {
            job.note("no word has a sense: the corpus is too small. Useful senses need a few million tokens");
        }
        Ok(())
    }
}

impl Stage {
    fn tools<'a>(&'a self, weights: &'a SenseWeights) -> Tools<'a> {
        let Settings { min_size, merge_above, min_support, min_uses, .. } = self.settings;
        let Settings { join_above, min_ambiguity, max_senses, max_shared_members, max_kinship, .. } = self.settings;
        let (words, tests) = (&self.words, SenseTests { min_size, merge_above, min_support, min_uses });
        let grouping = Grouping { join_above, min_ambiguity, max_senses, max_shared_members, max_kinship, min_size };
        let grounder = |Uses { vectors, corpus, .. }: &'a Uses| Grounder {
            words,
            thesaurus: &self.networks.thesaurus,
            vectors,
            corpus: *corpus,
            grouping,
            weights,
            asked: None,
        };
        Tools {
            inducer: self.networks.inducer(self.settings.method),
            refiner: Refiner::new(&self.networks.thesaurus, words, self.counts.as_deref(), tests),
            grounder: self.uses.as_ref().map(grounder),
        }
    }

    /// What the networks are asked on the way to the senses of some spellings: a word, its tag and the question.
    pub(super) fn questions(
        &self,
        spellings: &Set<String>,
        weights: &SenseWeights,
        job: &Job,
    ) -> Result<Vec<([String; 3], Split)>> {
        let (words, mut tools) = (&self.words, self.tools(weights));
        let wanted =
            Vec::from_iter(self.order.iter().copied().filter(|&it| spellings.contains(&words.spellings()[it])));
        let centres = self.centres(&wanted)?;
        tools.grounder.iter_mut().for_each(|grounder| grounder.asked = Some(Vec::new()));
        wanted.iter().try_for_each(|&spelling| self.induce(spelling, &centres, &mut tools, job).map(drop))?;
        let spell = |group: &[(u32, u32)]| {
            Vec::from_iter(group.iter().map(|&(word, at)| format!("{}#{at}", words.pos(word)))).join(" ")
        };
        let row = |(question, figures)| {
            let (word, question) = match question {
                Question::Same([one, other]) => (one[0].0, format!("{} = {}", spell(&one), spell(&other))),
                Question::Ambiguous(word) => (word, String::new()),
            };
            ([words.word(word).to_owned(), words.pos(word).to_string(), question], figures)
        };
        Ok(tools.grounder.and_then(|grounder| grounder.asked).into_iter().flatten().map(row).collect())
    }

    /// Those of the words of these spellings, by rising word.
    fn centres(&self, spellings: &[u32]) -> Result<Vec<(u32, Vec<Centre>)>> {
        let ends = spellings.iter().min().zip(spellings.iter().max());
        let Some((uses, (&first, &last))) = self.uses.as_ref().zip(ends) else { return Ok(Vec::new()) };
        read_centres(&uses.table, &self.words, [first, last].map(|spelling| &self.words.spellings()[spelling]))
    }

    fn is_slip(&self, word: u32) -> bool {
        let Some(counts) = self.counts.as_ref().filter(|_| self.uses.is_some()) else { return false };
        let all: f64 = self.words.with_spelling(self.words.spelling(word)).map(|it| counts[it as usize] as f64).sum();
        counts[word as usize] < SLIP_USES && (counts[word as usize] as f64) < SLIP_SHARE * all
    }

    /// The senses of each word of a spelling, as edited.
    fn induce(
        &self,
        spelling: u32,
        centres: &[(u32, Vec<Centre>)],
        Tools { inducer, refiner, grounder }: &mut Tools,
        job: &Job,
    ) -> Result<Vec<Cluster>> {
        let (words, mut clusters, mut used) = (&self.words, Vec::new(), Vec::new());
        for word in words.with_spelling(spelling).filter(|&word| !self.is_slip(word)) {
            let own = centres.binary_search_by_key(&word, |it| it.0).ok().map(|at| &centres[at].1[..]);
            let mut neighbors = inducer.nodes(word);
            // Its uses are too few to show a minor sense, which is what the far neighbours are for.
            if own.is_some_and(|own| own.len() == 1) {
                neighbors.truncate(self.settings.neighbors.div_ceil(2).max(self.settings.members));
            }
            clusters.push(inducer.clusters(word, &neighbors, &mut rng_for(job.seed(), words.word(word)))?);
            used.extend(own.map(|centres| WordUses { word, centres, neighbors }));
        }
        let mut senses = refiner.senses(clusters);
        if let Some(grounder) = grounder {
            senses = grounder.senses(used, senses);
        }
        for rule in self.edits.of(&words.spellings()[spelling]) {
            if !rule.edit_senses(&mut senses, words) {
                job.note(rule.unmatched());
            }
        }
        Ok(senses)
    }
}
