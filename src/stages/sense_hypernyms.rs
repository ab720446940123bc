//! `sense_hypernyms`: each sense is labelled by its members' hypernyms, and each label is given its own sense.

use std::ops::Range;

use sensemill_base::{Map, Result, Scored};
use sensemill_runner::{ByRange, Input, Job, Part, settings};
use sensemill_text::Pos;

use super::edits;
use super::hypernym_edits::{HypernymEdits, senses_of};
use crate::build::hypernyms::{read_hypernym_names, read_pairs};
use crate::build::read_inventory;
use crate::senses::SenseMatcher;
use crate::taxonomy::{Label, LabelOptions, Labelling, SenseLabeller};

settings! {
    pub struct Settings {
        /// `votes`, or the published `jobimtext` or `sensegram`, which add up the members' counts.
        method: Labelling = Labelling::Votes,
        /// The best members of each sense that have a say.
        members: usize = 50 => 1..,
        /// For `votes`: the say of the word's own hypernyms, where they fit the sense; the members' is 1.
        own_weight: f32 = 0.5 => 0.0..,
        /// For `votes`: how much of its votes a hypernym passes on to its own hypernyms.
        inherited_weight: f32 = 0.5 => 0.0..,
        /// For the published methods: a pair seen fewer times is ignored.
        min_count: u64 = 1,
        /// For the published methods: the members that must have a hypernym.
        min_members: u32 = 1,
        /// The least weight of a label.
        min_weight: f32 = 0.002 => 0.0..,
        /// The labels that each sense keeps.
        labels: usize = 6 => 1..=1000,
    }
}

/// The members that stand for a hypernym's sense when one is chosen.
const COMPARED_MEMBERS: usize = 25;

pub struct Stage {
    min_weight: f32,
    labeller: SenseLabeller,
    /// Each hypernym as a word of the inventory.
    hypernym_words: Vec<Option<u32>>,
    is_stopped: Vec<bool>,
    /// For a sense, the hypernyms that edits name, each with whether it is added or dropped.
    edited: Map<u32, Vec<(u32, bool)>>,
}

struct Row {
    sense: u32,
    label: Label,
    hypernym_sense: Option<u32>,
    rank: i32,
}

impl ByRange for Stage {
    const NAME: &str = "sense_hypernyms";
    const VERSION: u32 = 1;
    const INPUTS: &[Input] =
        &[Input::table("senses"), Input::table("noisy_hypernyms"), edits::HYPERNYM_EDITS, edits::STOP_WORDS];
    const OUTPUTS: &[&str] = &["sense_hypernyms", "dropped_labels"];
    const ROWS_PER_TASK: usize = 900_000;
    type Settings = Settings;

    fn load(settings: Settings, job: &Job) -> Result<Self> {
        let Settings { method, members, own_weight, inherited_weight, min_count, min_members, min_weight, labels } =
            settings;
        let (mut inventory, noisy) = (read_inventory(&job.table("senses")?)?, job.table("noisy_hypernyms")?);
        let edits = HypernymEdits::read(job)?;
        let pairs = read_pairs(&noisy, edits.extend(read_hypernym_names([&noisy])?))?;

        let mut edited = Map::<u32, Vec<(u32, bool)>>::default();
        for (rule, hypernym) in
            edits.rules.all().iter().filter_map(|rule| Some((rule, pairs.hypernyms.id(&rule.object)?)))
        {
            senses_of(rule, &inventory)
                .into_iter()
                .for_each(|sense| edited.entry(sense).or_default().push((hypernym, rule.action.adds())));
        }
        let is_stopped = pairs.hypernyms.iter().map(|word| edits.stops(word)).collect();
        inventory.members.truncate_rows(members);
        let as_word = |word| [Pos::Noun, Pos::X, Pos::Propn].into_iter().find_map(|pos| inventory.words.id(word, pos));
        let hypernym_words = pairs.hypernyms.iter().map(as_word).collect();
        let options = LabelOptions { method, own_weight, inherited_weight, min_count, min_members, labels };
        Ok(Self {
            min_weight,
            labeller: SenseLabeller::new(inventory, pairs, options)?,
            hypernym_words,
            is_stopped,
            edited,
        })
    }

    fn items(&self) -> usize {
        self.labeller.inventory.len()
    }

    fn run(&self, senses: Range<u32>, _: &Job, part: &Part) -> Result<()> {
        let SenseLabeller { inventory, pairs, .. } = &self.labeller;
        let (mut ballot, mut matcher) = (self.labeller.ballot(), SenseMatcher::new(inventory, COMPARED_MEMBERS));
        let (mut rows, mut dropped, mut labelled) = (Vec::new(), Vec::new(), (u32::MAX, Vec::new()));
        for sense in senses {
            let word = inventory.word_of(sense);
            if labelled.0 != word {
                labelled = (word, self.labeller.label(word, &mut ballot));
            }
            let labels = &mut labelled.1[inventory.senses_of(word).partition_point(|&other| other < sense)];
            labels.retain(|label| label.weight >= self.min_weight && !self.is_stopped[label.hypernym as usize]);
            for &(hypernym, is_added) in self.edited.get(&sense).into_iter().flatten() {
                let weight = labels.first().map_or(1.0, |best| best.weight.max(1.0));
                let was_there = labels.extract_if(.., |label| label.hypernym == hypernym).count() > 0;
                if is_added {
                    labels.insert(0, Label { hypernym, weight, support: 1.0 });
                } else if was_there {
                    dropped.push((sense, hypernym));
                }
            }
            let Some(best_member) = inventory.members[sense].first().filter(|_| !labels.is_empty()) else { continue };
            let word_of = |label: &Label| self.hypernym_words[label.hypernym as usize];
            let related = labels.iter().filter_map(word_of).chain([word]).map(|id| Scored::new(id, best_member.score));
            matcher.set_context(inventory.members[sense].iter().copied().chain(related));
            let row = |(&label, rank)| Row { sense, label, hypernym_sense: matcher.best_sense(word_of(&label)), rank };
            rows.extend(labels.iter().zip(1..).map(row));
        }
        let name = |sense| if sense == u32::MAX { "" } else { &inventory.names[sense] };
        dropped.sort_unstable();
        part.rows("dropped_labels", &dropped)
            .ids("sense", |row| row.0, name)
            .ids("hypernym", |row| row.1, |id| &pairs.hypernyms[id])
            .write()?;
        part.rows("sense_hypernyms", &rows)
            .ids("sense", |row| row.sense, name)
            .ids("hypernym", |row| row.label.hypernym, |id| &pairs.hypernyms[id])
            .ids("hypernym_sense", |row| row.hypernym_sense.unwrap_or(u32::MAX), name)
            .float32("weight", |row| row.label.weight)
            .int32("rank", |row| row.rank)
            .float32("support", |row| row.label.support)
            .write()
    }
}
