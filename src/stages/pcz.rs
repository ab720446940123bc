//! `pcz`: each sense's members are disambiguated; then the senses left with too few go, with every mention of them.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use sensemill_base::{Interner, Result, Scored, Set, sort_best_first};
use sensemill_runner::{Input, Job, Kind, Loaded, Part, Slice, Tasks, settings};
use serde::{Deserialize, Serialize};

use crate::build::{read_inventory, read_names};
use crate::senses::{Inventory, SenseMatcher};

settings! {
    pub struct Settings {
        /// The best members of each sense that are disambiguated and compared.
        members: usize = 50 => 1..,
        /// A sense with fewer disambiguated members is left out.
        min_size: usize = 3,
    }
}

const MEMBERS_PER_TASK: usize = 450_000;

pub struct Stage {
    settings: Settings,
    inventory: Loaded<Inventory>,
    /// The second round needs no more of the inventory than these.
    names: Loaded<Interner>,
}

#[derive(Serialize, Deserialize)]
pub enum Task {
    Disambiguate { senses: Slice },
    Close { batch: u32 },
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Arc {
    sense: u32,
    related: Scored,
}

impl Kind for Stage {
    const NAME: &str = "pcz";
    const VERSION: u32 = 1;
    const INPUTS: &[Input] = &[Input::table("senses")];
    const OUTPUTS: &[&str] = &["pcz"];
    const ROUNDS: usize = 2;
    type Settings = Settings;
    type Task = Task;

    fn open(settings: Settings, _: &Job) -> Result<Self> {
        Ok(Self { settings, inventory: Loaded::new(), names: Loaded::new() })
    }

    fn load(&self, round: usize, job: &Job) -> Result<()> {
        if round > 0 {
            return self.names.fill(|| read_names(&job.table("senses")?, &["sense"]));
        }
        let mut inventory = read_inventory(&job.table("senses")?)?;
        inventory.members.truncate_rows(self.settings.members);
        self.inventory.fill(|| Ok(inventory))
    }

    fn plan(&self, round: usize, job: &Job, tasks: &mut Tasks<Task>) -> Result<()> {
        let task = |senses: Slice| {
            if round == 0 { Task::Disambiguate { senses } } else { Task::Close { batch: senses.index } }
        };
        tasks.extend(Slice::all(&job.table("senses")?, MEMBERS_PER_TASK).map(task))
    }

    fn run(&self, task: Task, job: &Job, part: &Part) -> Result<()> {
        match task {
            Task::Disambiguate { senses } => {
                let (arcs, small) = self.disambiguate(senses.of(self.inventory.len()));
                part.spill("arcs")?.whole(part.index() as u32, &arcs)?;
                part.spill("small")?.whole(0, &small)
            }
            Task::Close { batch } => {
                let small: Set<u32> = job.spilled("small")?.collect(0..1)?.into_iter().collect();
                let mut arcs: Vec<Arc> = job.spilled("arcs")?.collect(batch..batch + 1)?;
                arcs.retain(|arc| !small.contains(&arc.related.id));
                let name = |sense| &self.names[sense];
                part.rows("pcz", &arcs)
                    .ids("sense", |arc| arc.sense, name)
                    .ids("related_sense", |arc| arc.related.id, name)
                    .float32("weight", |arc| arc.related.score)
                    .write()
            }
        }
    }
}

impl Stage {
    /// The arcs of the senses that keep enough, and the senses that do not.
    fn disambiguate(&self, senses: Range<u32>) -> (Vec<Arc>, Vec<u32>) {
        let mut matcher = SenseMatcher::new(&self.inventory, self.settings.members);
        let (mut arcs, mut small, mut related) = (Vec::new(), Vec::new(), Vec::new());
        for sense in senses {
            let members = &self.inventory.members[sense];
            matcher.set_context(members.iter().copied().chain([Scored::new(self.inventory.word_of(sense), 1.0)]));
            related.clear();
            related.extend(
                members.iter().filter_map(|member| Some(Scored::new(matcher.best_sense([member.id])?, member.score))),
            );
            sort_best_first(&mut related);
            if related.len() < self.settings.min_size {
                small.push(sense);
            } else {
                arcs.extend(related.iter().map(|&related| Arc { sense, related }));
            }
        }
        (arcs, small)
    }
}
