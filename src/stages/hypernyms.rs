//! `hypernyms` and `removed_hypernyms`: each sense's hypernyms are judged by its mentions, its relatives and the other pairs.

use rayon::prelude::*;
use sensemill_base::{Result, Set};
use sensemill_runner::{Input, Job, OneTask, Part, settings};
use sensemill_text::Language;

use super::edits;
use super::hypernym_edits::{HypernymEdits, PairEditor};
use crate::build::hypernyms::{read_hypernym_names, read_language};
use crate::build::subjects::read_sources;
use crate::taxonomy::{Denoising, HYPERNYM_WEIGHTS, Judge, Reason, Subjects, Verdict};
use crate::vectors::with_odds_times;

settings! {
    pub struct Stage {
        /// `evidence`, or the published `classes`, which gives each sense exactly its class's labels.
        method: Denoising = Denoising::Evidence,
        /// For `evidence`: the least score of a pair that the table keeps.
        min_score: f32 = 0.15 => 0.0..=1.0,
        /// For `evidence`: the least score of a sense's first shown hypernym. Lower it for more, and more errors.
        min_shown: f32 = 0.34 => 0.0..=1.0,
    }
}

/// A sense's further hypernyms tell less than its first, so they need so many times its least odds to be shown.
const FURTHER_ODDS: f32 = 1.85;

pub(super) const INPUTS: &[Input] = &[
    Input::table("noisy_hypernyms"),
    Input::table("sense_hypernyms").optional(),
    Input::table("classes").optional(),
    Input::table("class_labels").optional(),
    Input::table("shards").optional(),
    Input::table("senses").optional(),
    Input::table("dropped_labels").optional(),
    edits::HYPERNYM_EDITS,
    edits::STOP_WORDS,
];

/// What the published method does not read.
pub(super) const EVIDENCE: [Input; 7] = [
    Input::table("sense_pairs").optional(),
    Input::table("pcz").optional(),
    Input::table("sense_summary").optional(),
    Input::table("words").optional(),
    Input::table("term_variants").optional(),
    Input::table("sense_centres").optional(),
    Input::table("use_clusters").optional(),
];

struct Row<'a> {
    word: u32,
    verdict: Verdict<'a>,
    /// Among the sense's shown hypernyms, from 1.
    place: Option<usize>,
}

/// A round needs all of the one before, so there is one task, which uses every thread.
impl OneTask for Stage {
    const NAME: &str = "hypernyms";
    const VERSION: u32 = 12;
    const INPUTS: &[Input] = INPUTS;
    const OUTPUTS: &[&str] = &["hypernyms", "removed_hypernyms"];

    fn more_inputs(&self) -> Vec<Input> {
        if self.method == Denoising::Evidence { EVIDENCE.to_vec() } else { Vec::new() }
    }

    fn run(&self, job: &Job, part: &Part) -> Result<()> {
        let editor = PairEditor::new(HypernymEdits::read(job)?, job)?;
        let (subjects, language) = read_subjects(job, &editor.edits, self.method)?;
        let judge = (self.method == Denoising::Evidence)
            .then(|| Judge::new(&subjects, &HYPERNYM_WEIGHTS, [self.min_score, self.min_shown], language))
            .transpose()?;
        job.go_on()?;
        let of_word = |word| judge.as_ref().map_or_else(|| subjects.class_verdicts(word), |it| it.verdicts(word));
        let verdicts: Vec<_> = subjects.all.ids().into_par_iter().map(of_word).collect();
        let (mut kept, mut removed) = (Vec::new(), Vec::new());
        for (word, mut verdicts) in (0..).zip(verdicts) {
            editor.edit(&subjects.all.names[word], &mut verdicts, subjects.hypernyms(), job);
            for row in self.rows(word, verdicts) {
                if row.verdict.accepted { kept.push(row) } else { removed.push(row) }
            }
        }
        write(&kept, &removed, &subjects, job, part)
    }
}

pub(super) fn read_subjects(
    job: &Job,
    edits: &HypernymEdits,
    method: Denoising,
) -> Result<(Subjects, &'static Language)> {
    let noisy = job.table("noisy_hypernyms")?;
    let (of_senses, of_classes) = (job.optional_table("sense_hypernyms")?, job.optional_table("class_labels")?);
    let hypernyms = edits.extend(read_hypernym_names([&noisy].into_iter().chain(&of_senses).chain(&of_classes))?);
    let is_read = |name: &str| method == Denoising::Evidence || EVIDENCE.iter().all(|input| input.name != name);
    let table = |name: &str| if is_read(name) { job.optional_table(name) } else { Ok(None) };
    let sources = read_sources(&noisy, table, hypernyms, edits.rules.all().iter().map(|it| it.subject.word.as_str()))?;
    // A list that comes without its corpus is taken for English.
    let language = Language::of(&job.optional_table("shards")?.map_or(Ok("en".into()), |it| read_language(&it))?);
    Ok((Subjects::new(sources, &language.patterns.grammar)?, language))
}

impl Stage {
    /// In the order of the tables.
    fn rows<'a>(&self, word: u32, mut verdicts: Vec<Verdict<'a>>) -> Vec<Row<'a>> {
        let sense = |verdict: &Verdict<'a>| if verdict.accepted { verdict.sense } else { "" };
        verdicts
            .sort_by(|a, b| sense(a).cmp(sense(b)).then(b.score.total_cmp(&a.score)).then(a.hypernym.cmp(&b.hypernym)));
        let is_shown = |it: &&Verdict| it.accepted && (it.score >= self.min_shown || self.method == Denoising::Classes);
        let mut shown: Vec<&Verdict> = verdicts.iter().filter(is_shown).collect();
        shown.sort_by(|a, b| b.merit.total_cmp(&a.merit));
        let (least, mut has_first) = (with_odds_times(self.min_shown, FURTHER_ODDS), Set::default());
        shown.retain(|it| has_first.insert(it.sense) || it.score >= least || self.method == Denoising::Classes);
        let place = |own: &Verdict| shown.iter().filter(|it| it.sense == own.sense).position(|it| *it == own);
        verdicts.iter().map(|verdict| Row { word, verdict: *verdict, place: place(verdict).map(|at| at + 1) }).collect()
    }
}

fn write(kept: &[Row], removed: &[Row], subjects: &Subjects, job: &Job, part: &Part) -> Result<()> {
    let count = |is_counted: fn(&&Row) -> bool| {
        kept.iter().filter(is_counted).map(|row| (row.word, row.verdict.hypernym)).collect::<Set<_>>().len() as u64
    };
    job.count("pairs shown", count(|row| row.place.is_some()));
    job.count("pairs added", count(|row| row.verdict.count.is_none()));
    job.count("pairs removed", removed.len() as u64);
    let (word, hypernym) = (|id: u32| &subjects.all.names[id], |id: u32| &subjects.hypernyms()[id]);
    part.rows("hypernyms", kept)
        .ids("hyponym", |row| row.word, word)
        .text("sense", |row| row.verdict.sense)
        .ids("hypernym", |row| row.verdict.hypernym, hypernym)
        .text("hypernym_sense", |row| row.verdict.hypernym_sense)
        .float32("score", |row| row.verdict.score)
        .ids("origin", |row| row.verdict.count.is_some().into(), |found| ["added", "kept"][found as usize])
        .ids("reason", |row| row.verdict.reason as u32, Reason::text_at)
        .int32("shown", |row| row.place.is_some().into())
        .int32("place", |row| row.place.unwrap_or(0) as i32)
        .write()?;
    part.rows("removed_hypernyms", removed)
        .ids("hyponym", |row| row.word, word)
        .ids("hypernym", |row| row.verdict.hypernym, hypernym)
        .int64("count", |row| row.verdict.count.unwrap_or(0) as i64)
        .float32("score", |row| row.verdict.score)
        .ids("reason", |row| row.verdict.reason as u32, Reason::text_at)
        .write()
}
