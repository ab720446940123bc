//! Sentences that repeat an earlier one, found by their hashes.
//!
//! Three rounds keep memory bounded: spill the hashes by their top bits, find the repeats within each range of hashes
//! and spill them by shard, then write them in order.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use sensemill_base::{Result, Set};
use sensemill_runner::{Input, Job, Kind, Part, Tasks, settings};
use sensemill_table::{Shuffle, ShuffleWriter, Table};
use serde::{Deserialize, Serialize};

const BUCKET_BITS: u32 = 10;
/// Of spilled records, for one task.
const TASK_BYTES: u64 = 8 << 20;

settings! {
    pub struct Settings {
        /// Leave out every copy of a sentence but the first.
        drop: bool = true,
    }
}

pub struct Stage {
    settings: Settings,
    sentences: Table,
}

#[derive(Serialize, Deserialize)]
pub enum Task {
    Spill { shards: Range<usize> },
    Find { buckets: Range<u32> },
    Write { shards: Range<u32> },
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
struct Place {
    shard: u32,
    sentence: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Hashed {
    hash: u64,
    place: Place,
}

impl Kind for Stage {
    const NAME: &str = "duplicates";
    const VERSION: u32 = 1;
    const INPUTS: &[Input] = &[super::corpus::SENTENCES];
    const OUTPUTS: &[&str] = &["duplicates"];
    const ROUNDS: usize = 3;
    type Settings = Settings;
    type Task = Task;

    fn open(settings: Settings, job: &Job) -> Result<Self> {
        Ok(Self { settings, sentences: job.table("sentences")? })
    }

    fn plan(&self, round: usize, job: &Job, tasks: &mut Tasks<Task>) -> Result<()> {
        let ranges = |name| job.spilled(name).and_then(|spilled| spilled.ranges(TASK_BYTES));
        match round {
            _ if !self.settings.drop => Ok(()),
            0 => tasks.extend(self.shard_ranges().into_iter().map(|shards| Task::Spill { shards })),
            1 => tasks.extend(ranges("hashes")?.into_iter().map(|buckets| Task::Find { buckets })),
            _ => tasks.extend(ranges("repeats")?.into_iter().map(|shards| Task::Write { shards })),
        }
    }

    fn run(&self, task: Task, job: &Job, part: &Part) -> Result<()> {
        match task {
            Task::Spill { shards } => self.spill(shards, part.spill("hashes")?),
            Task::Find { buckets } => find(&job.spilled("hashes")?, buckets, part.spill("repeats")?),
            Task::Write { shards } => {
                let mut places: Vec<Place> = Vec::new();
                job.spilled("repeats")?.read(shards, |found| places.extend(found))?;
                places.sort_unstable();
                part.rows("duplicates", &places)
                    .int32("shard", |place| place.shard as i32)
                    .int32("sentence", |place| place.sentence as i32)
                    .write()
            }
        }
    }

    fn finish(&self, job: &Job, _: &Part) -> Result<()> {
        let repeats = if self.settings.drop { job.output("duplicates")?.rows() } else { 0 };
        if repeats > 0 {
            job.note(format!("left out repeated sentences: {repeats} of {}", self.sentences.rows()));
        }
        Ok(())
    }
}

impl Stage {
    /// Small shards share a task, so that thousands of files do not make thousands of spills.
    fn shard_ranges(&self) -> Vec<Range<usize>> {
        let (mut ranges, mut start, mut rows) = (Vec::new(), 0, 0);
        let shards = self.sentences.part_count();
        for shard in 0..shards {
            rows += self.sentences.part(shard).rows();
            if rows * size_of::<Hashed>() >= TASK_BYTES as usize || shard + 1 == shards {
                ranges.push(start..shard + 1);
                (start, rows) = (shard + 1, 0);
            }
        }
        ranges
    }

    fn spill(&self, shards: Range<usize>, mut writer: ShuffleWriter) -> Result<()> {
        let mut buckets = vec![Vec::new(); 1 << BUCKET_BITS];
        for shard in shards {
            let mut sentences = 0..;
            for batch in self.sentences.part(shard).batches(&["hash"]) {
                for (&hash, sentence) in batch?.int64("hash").iter().zip(&mut sentences) {
                    let (hash, place) = (hash as u64, Place { shard: shard as u32, sentence });
                    buckets[(hash >> (64 - BUCKET_BITS)) as usize].push(Hashed { hash, place });
                }
            }
        }
        (0..).zip(&buckets).try_for_each(|(bucket, records)| writer.append(bucket, records))?;
        writer.finish()
    }
}

/// Equal hashes share a bucket and arrive in the corpus's order, so the first copy is the one that stays.
fn find(hashes: &Shuffle, buckets: Range<u32>, mut writer: ShuffleWriter) -> Result<()> {
    let (mut seen, mut repeats) = (Set::default(), Vec::new());
    hashes.read(buckets, |records: &[Hashed]| {
        repeats.extend(records.iter().filter(|record| !seen.insert(record.hash)).map(|record| record.place));
    })?;
    repeats.sort_unstable();
    repeats.chunk_by(|a, b| a.shard == b.shard).try_for_each(|places| writer.append(places[0].shard, places))?;
    writer.finish()
}
