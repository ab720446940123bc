//! `sense_pairs`: each mention goes to the sense that its hyponym has in that sentence, and is summed there.

use std::ops::Range;

use sensemill_base::{Interner, Map, Result};
use sensemill_runner::{Input, Job, Kind, Part, Tasks, settings};
use sensemill_table::{Table, Tally, TallyWriter};
use serde::{Deserialize, Serialize};

use crate::senses::SenseName;
use crate::taxonomy::{Mention, Shape, discount_repeats};

settings! {
    pub struct Stage {}
}

#[derive(Serialize, Deserialize)]
pub enum Task {
    Assign { part: usize },
    Sum { keys: Range<u32> },
}

/// A tally holds the mentions, their weight, that weight times their confidence, and the weight of each of their shapes.
const TOTALS: usize = 3 + Shape::FIGURES;
const WEIGHT_UNITS: f32 = 1000.0;

/// A hyponym, its sense, a hypernym and a pattern, with their totals.
type Summed<'a> = ([&'a str; 4], [u64; TOTALS]);

impl Kind for Stage {
    const NAME: &str = "sense_pairs";
    const VERSION: u32 = 1;
    const INPUTS: &[Input] = &[Input::table("placed_mentions"), Input::table("sense_tags")];
    const OUTPUTS: &[&str] = &["sense_pairs"];
    const ROUNDS: usize = 2;
    type Settings = Self;
    type Task = Task;

    fn open(settings: Self, _: &Job) -> Result<Self> {
        Ok(settings)
    }

    fn plan(&self, round: usize, job: &Job, tasks: &mut Tasks<Task>) -> Result<()> {
        if round == 0 {
            return tasks.extend((0..job.table("placed_mentions")?.part_count()).map(|part| Task::Assign { part }));
        }
        tasks.extend(Tally::<TOTALS>::ranges(&job.spilled("pairs")?)?.into_iter().map(|keys| Task::Sum { keys }))
    }

    fn run(&self, task: Task, job: &Job, part: &Part) -> Result<()> {
        match task {
            Task::Assign { part: index } => {
                assign(&job.table("placed_mentions")?.part(index), &job.table("sense_tags")?)?
                    .spill(part.spill("pairs")?)
            }
            Task::Sum { keys } => write(&Tally::read(&job.spilled("pairs")?, keys)?, part),
        }
    }
}

/// One shard's rows of `placed_mentions`.
#[derive(Default)]
pub(super) struct Placed {
    names: Interner,
    /// A hyponym, a hypernym and a pattern; a sentence, a position and a shape; and a weight.
    rows: Vec<([u32; 3], [i32; 3], f32)>,
}

impl Placed {
    pub(super) fn add(&mut self, it: &Mention) {
        let names = [it.hyponym, it.hypernym, it.pattern].map(|name| self.names.intern(name));
        self.rows.push((names, [it.sentence as i32, it.position as i32, it.shape as i32], it.weight));
    }

    pub(super) fn write(&self, shard: usize, part: &Part) -> Result<()> {
        let name = |id: u32| &self.names[id];
        part.rows("placed_mentions", &self.rows)
            .int32("shard", |_| shard as i32)
            .int32("sentence", |row| row.1[0])
            .int32("position", |row| row.1[1])
            .ids("hyponym", |row| row.0[0], name)
            .ids("hypernym", |row| row.0[1], name)
            .ids("pattern", |row| row.0[2], name)
            .float32("weight", |row| row.2)
            .int32("shape", |row| row.1[2])
            .write()
    }
}

/// `mentions` are those of one shard.
fn assign(mentions: &Table, tags: &Table) -> Result<TallyWriter<TOTALS>> {
    let columns = ["shard", "sentence", "position", "hyponym", "hypernym", "pattern", "weight", "shape"];
    let batches = mentions.batches(&columns).collect::<Result<Vec<_>>>()?;
    let places =
        batches.iter().flat_map(|it| it.int32("sentence").iter().copied().zip(it.int32("position").iter().copied()));
    let mut senses: Map<(i32, i32), (String, f32)> = places.map(|place| (place, Default::default())).collect();
    if let Some(&shard) = batches.first().and_then(|batch| batch.int32("shard").first()) {
        read_tags(&tags.part(shard as usize), &mut senses)?;
    }
    let mut tally = TallyWriter::default();
    for batch in &batches {
        let [hyponyms, hypernyms, patterns] = ["hyponym", "hypernym", "pattern"].map(|column| batch.text(column));
        let [sentences, positions, shapes] = ["sentence", "position", "shape"].map(|column| batch.int32(column));
        for (row, &weight) in batch.float32("weight").iter().enumerate() {
            let (hyponym, (sense, confidence)) = (hyponyms.get(row), &senses[&(sentences[row], positions[row])]);
            // The sense of a phrase's head is none of the phrase.
            let is_own = SenseName::parse(sense).is_some_and(|it| it.word == hyponym && it.pos.is_nominal());
            let (sense, confidence) = if is_own { (sense.as_str(), *confidence) } else { ("", 0.0) };
            let units = |weight: f32| (weight * WEIGHT_UNITS).round() as u32;
            let totals = std::array::from_fn(|at| match at {
                0 => 1,
                1 => units(weight),
                2 => units(weight * confidence),
                _ => units(weight) * (shapes[row] as u32 >> (at - 3) & 1),
            });
            tally.add(totals, |key| {
                key.extend([hyponym, "\0", sense, "\0", hypernyms.get(row), "\0", patterns.get(row)])
            });
        }
    }
    Ok(tally)
}

/// Fills in the sense and confidence of those sentences and positions that have a tag.
fn read_tags(tags: &Table, senses: &mut Map<(i32, i32), (String, f32)>) -> Result<()> {
    let mut places: Vec<_> = senses.iter_mut().collect();
    places.sort_unstable_by_key(|(place, _)| **place);
    let mut places = places.into_iter().peekable();
    for batch in tags.batches(&["sentence", "position", "sense", "confidence"]) {
        let batch = batch?;
        let tagged = batch.int32("sentence").iter().copied().zip(batch.int32("position").iter().copied());
        for (row, tagged) in tagged.enumerate() {
            while let Some((&place, sense)) = places.next_if(|(place, _)| **place <= tagged) {
                if place == tagged {
                    *sense = (batch.text("sense").get(row).to_owned(), batch.float32("confidence")[row]);
                }
            }
        }
    }
    Ok(())
}

fn write(tally: &Tally<TOTALS>, part: &Part) -> Result<()> {
    let split = tally.sorted().map(|(key, totals)| {
        let mut cells = key.splitn(4, '\0');
        ([(); 4].map(|()| cells.next().unwrap_or_default()), totals)
    });
    let summed: Vec<Summed> = split.collect();
    let pairs: Vec<&[Summed]> = summed.chunk_by(|a, b| a.0[..3] == b.0[..3]).collect();
    let total = |pair: &[Summed], at: usize| pair.iter().map(|it| it.1[at]).sum::<u64>();
    let share = |pair: &[Summed], at: usize| total(pair, at) as f32 / total(pair, 1).max(1) as f32;
    let weight = |(_, totals): &Summed| discount_repeats(totals[1] as f32 / WEIGHT_UNITS, totals[0] as usize);
    part.rows("sense_pairs", &pairs)
        .text("hyponym", |pair| pair[0].0[0])
        .text("sense", |pair| pair[0].0[1])
        .text("hypernym", |pair| pair[0].0[2])
        .int64("count", |pair| total(pair, 0) as i64)
        .int32("patterns", |pair| pair.len() as i32)
        .float32("weight", |pair| pair.iter().map(weight).sum())
        .float32("confidence", |pair| share(pair, 2))
        .bytes("shape", |pair, bytes| bytes.extend((3..TOTALS).map(|at| (share(pair, at) * 255.0).round() as u8)))
        .write()
}
