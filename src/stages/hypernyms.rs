//! `hypernyms` and `removed_hypernyms`: each word's pairs are judged by its senses, their classes and the other pairs.

use std::ops::Range;

use sensemill_base::{Interner, Result, Set};
use sensemill_runner::{ByRange, Input, Job, Part, settings};
use sensemill_text::Language;

use super::edits;
use super::hypernym_edits::{HypernymEdits, PairEditor};
use crate::build::hypernyms::{
    read_class_labels, read_classes, read_hypernym_names, read_language, read_pairs, read_sense_labels,
};
use crate::senses::SenseName;
use crate::taxonomy::{Denoiser, Denoising, Labels, Lists, Reason, SenseView, Verdict};

settings! {
    pub struct Settings {
        /// `evidence`, or the published `classes`, which gives each sense exactly its class's labels.
        method: Denoising = Denoising::Evidence,
        /// For `evidence`: the least score of a pair. Raise it for precision, or lower it for recall.
        min_score: f32 = 0.2 => 0.0..=1.0,
    }
}

pub struct Stage {
    settings: Settings,
    denoiser: Denoiser,
    /// Every word that has pairs or senses, in byte order.
    words: Vec<String>,
    senses: Lists<Sense>,
    sense_names: Interner,
    editor: PairEditor,
}

/// A sense by its ids in `Stage::sense_names` and among the owners of sense labels and of class labels.
struct Sense {
    name: u32,
    is_largest: bool,
    labels: Option<u32>,
    class: Option<u32>,
}

struct Row<'a> {
    word: u32,
    sense: &'a str,
    verdict: Verdict<'a>,
}

impl ByRange for Stage {
    const NAME: &str = "hypernyms";
    const VERSION: u32 = 1;
    const INPUTS: &[Input] = &[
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
    const OUTPUTS: &[&str] = &["hypernyms", "removed_hypernyms"];
    const ROWS_PER_TASK: usize = 60_000;
    type Settings = Settings;

    fn load(settings: Settings, job: &Job) -> Result<Self> {
        let noisy = job.table("noisy_hypernyms")?;
        let (of_senses, of_classes) = (job.optional_table("sense_hypernyms")?, job.optional_table("class_labels")?);
        let editor = PairEditor::new(HypernymEdits::read(job)?, job)?;
        let hypernyms =
            editor.edits.extend(read_hypernym_names([&noisy].into_iter().chain(&of_senses).chain(&of_classes))?);
        let sense_labels = of_senses.map(|table| read_sense_labels(&table, &hypernyms, usize::MAX)).transpose()?;
        let class_labels = of_classes.map(|table| read_class_labels(&table, &hypernyms)).transpose()?;
        let (sense_labels, class_labels) = (sense_labels.unwrap_or_default(), class_labels.unwrap_or_default());
        let classes = job.optional_table("classes")?.map(|table| read_classes(&table)).transpose()?;
        let (senses, sense_names) = index_senses(&sense_labels, &class_labels, &classes.unwrap_or_default());
        let pairs = read_pairs(&noisy, hypernyms)?;
        let mut words: Vec<String> = pairs.lists.names.iter().chain(senses.names.iter()).map(String::from).collect();
        words.extend(editor.edits.rules.all().iter().map(|rule| rule.subject.word.clone()));
        // Three sorted runs, which the stable sort merges.
        words.sort();
        words.dedup();
        // A list that comes without its corpus is taken for English.
        let language = job.optional_table("shards")?.map_or(Ok("en".into()), |shards| read_language(&shards))?;
        let patterns = &Language::of(&language).patterns;
        let denoiser = Denoiser::new(pairs, sense_labels, class_labels, |word| patterns.is_vacuous(word))?;
        Ok(Self { settings, denoiser, words, senses, sense_names, editor })
    }

    fn items(&self) -> usize {
        self.words.len()
    }

    fn run(&self, words: Range<u32>, job: &Job, part: &Part) -> Result<()> {
        let (kept, removed): (Vec<Row>, Vec<Row>) =
            self.judge(words, job).into_iter().partition(|row| row.verdict.accepted);
        let added = kept.chunk_by(|a, b| a.word == b.word).map(|rows| {
            let added = rows.iter().filter(|row| row.verdict.count.is_none()).map(|row| row.verdict.hypernym);
            added.collect::<Set<u32>>().len() as u64
        });
        job.count("pairs added", added.sum());
        job.count("pairs removed", removed.len() as u64);
        let (word, hypernym) = (|id: u32| &self.words[id as usize], |id| &self.denoiser.pairs.hypernyms[id]);
        part.rows("hypernyms", &kept)
            .ids("hyponym", |row| row.word, word)
            .text("sense", |row| row.sense)
            .ids("hypernym", |row| row.verdict.hypernym, hypernym)
            .text("hypernym_sense", |row| row.verdict.hypernym_sense)
            .float32("score", |row| row.verdict.score)
            .ids("origin", |row| row.verdict.count.is_some().into(), |found| ["added", "kept"][found as usize])
            .ids("reason", |row| row.verdict.reason as u32, Reason::text_at)
            .write()?;
        part.rows("removed_hypernyms", &removed)
            .ids("hyponym", |row| row.word, word)
            .ids("hypernym", |row| row.verdict.hypernym, hypernym)
            .int64("count", |row| row.verdict.count.unwrap_or(0) as i64)
            .float32("score", |row| row.verdict.score)
            .ids("reason", |row| row.verdict.reason as u32, Reason::text_at)
            .write()
    }
}

impl Stage {
    fn judge<'a>(&'a self, words: Range<u32>, job: &Job) -> Vec<Row<'a>> {
        let Self { denoiser, settings, .. } = self;
        let (mut ballots, mut verdicts, mut rows) = (denoiser.ballots(), Vec::new(), Vec::new());
        for word in words {
            let spelling = &self.words[word as usize];
            let senses = self.senses.named(spelling);
            let view = |sense: &Sense| SenseView {
                is_largest: sense.is_largest,
                labels: denoiser.sense_labels.lists.of(sense.labels),
                class_labels: denoiser.class_labels.lists.of(sense.class),
            };
            let views: Vec<SenseView> = senses.iter().map(view).collect();
            match settings.method {
                Denoising::Evidence => {
                    denoiser.by_evidence(spelling, &views, settings.min_score, &mut ballots, &mut verdicts)
                }
                Denoising::Classes => denoiser.by_classes(spelling, &views, &mut verdicts),
            }
            let name = |verdict: &Verdict| verdict.sense.map_or("", |at| &self.sense_names[senses[at].name]);
            let mut named: Vec<_> = verdicts.drain(..).map(|verdict| (name(&verdict), verdict)).collect();
            self.editor.edit(spelling, &mut named, &denoiser.pairs.hypernyms, job);
            let sense = |(sense, verdict): &(&'a str, Verdict)| if verdict.accepted { *sense } else { "" };
            named.sort_by(|a, b| {
                sense(a).cmp(sense(b)).then(b.1.score.total_cmp(&a.1.score)).then(a.1.hypernym.cmp(&b.1.hypernym))
            });
            rows.extend(named.into_iter().map(|(sense, verdict)| Row { word, sense, verdict }));
        }
        rows
    }
}

/// The nouns' senses that have labels or a class, by word and then by name.
fn index_senses(
    sense_labels: &Labels,
    class_labels: &Labels,
    classes: &[(i32, Vec<String>)],
) -> (Lists<Sense>, Interner) {
    let mut names = sense_labels.lists.names.clone();
    let mut class_of = vec![None; names.len()];
    for (class, senses) in classes {
        let class = class_labels.lists.names.id(&class.to_string());
        for sense in senses {
            let id = names.intern(sense) as usize;
            class_of.resize(names.len(), None);
            class_of[id] = class;
        }
    }
    let parsed = names.iter().zip(0..).filter_map(|(name, id)| Some((SenseName::parse(name)?, name, id)));
    let mut parsed: Vec<_> = parsed.filter(|(sense, ..)| sense.pos.is_nominal()).collect();
    parsed.sort_by_key(|&(sense, name, _)| (sense.word, name));
    let mut senses = Lists::default();
    for (sense, _, name) in parsed {
        let labels = sense_labels.lists.ids().contains(&name).then_some(name);
        let sorted = senses
            .push(sense.word, Sense { name, is_largest: sense.number == 0, labels, class: class_of[name as usize] });
        debug_assert!(sorted);
    }
    (senses, names)
}
