//! `term_pairs`: all evidence that joins two of the taxonomy's terms, cleaned.

use sensemill_base::{Map, Result};
use sensemill_runner::{Input, Job, OneTask, Part, settings};
use sensemill_table::{Batch, Table};
use sensemill_text::Pos;

use super::terms::{is_other_word, read_terms};
use crate::build::resource::{WORDNET_TABLES, read_wordnet};
use crate::formats::graphs::read_edges;
use crate::taxonomy::tree::{Evidence, Support, Terms};
use crate::wordnet::{Wordnet, word_of};

settings! {
    pub struct Stage {
        /// Add the pairs of the nouns of `--input wordnet=PATH`.
        wordnet: bool = false,
    }
}

/// The count that a direct hypernym in WordNet is given. One that is n steps up gets an n-th of it.
const WORDNET_COUNT: f32 = 30.0;
/// Only a class's best labels say much of each member.
const CLASS_LABELS: i32 = 3;
/// The score of a pair that patterns found and denoising did not keep. With 0 it would pass for one that was never judged.
const REMOVED: f32 = 0.01;

impl OneTask for Stage {
    const NAME: &str = "term_pairs";
    const VERSION: u32 = 6;
    const INPUTS: &[Input] = &[
        Input::table("taxonomy_terms"),
        Input::files("evidence").optional(),
        Input::table("noisy_hypernyms").optional(),
        Input::table("hypernyms").optional(),
        Input::table("classes").optional(),
        Input::table("class_labels").optional(),
    ];
    const OUTPUTS: &[&str] = &["term_pairs"];

    fn more_inputs(&self) -> Vec<Input> {
        if self.wordnet { WORDNET_TABLES.map(Input::table).to_vec() } else { Vec::new() }
    }

    fn run(&self, job: &Job, part: &Part) -> Result<()> {
        let terms = read_terms(job)?;
        let mut found = Gatherer { terms: &terms, evidence: Evidence::default() };
        let judged = job.optional_table("hypernyms")?;
        if let Some(table) = job.optional_table("noisy_hypernyms")? {
            let denoised = if judged.is_some() { REMOVED } else { 0.0 };
            found.add_table(&table, &["count"], |batch, row| Support {
                denoised,
                ..counted(batch.int64("count")[row] as f32)
            })?;
        }
        if let Some(table) = judged {
            found.add_table(&table, &["score", "sense"], |batch, row| {
                let is_other = is_other_word(batch.text("sense").get(row), &terms);
                Support { denoised: if is_other { REMOVED } else { batch.float32("score")[row] }, ..Support::default() }
            })?;
        }
        if let Some((classes, labels)) = job.optional_table("classes")?.zip(job.optional_table("class_labels")?) {
            found.add_classes(&classes, &labels)?;
        }
        let listed = read_edges(job.files("evidence").iter().map(|file| &file.path))?;
        let like: Vec<&[u32]> = listed.names.iter().map(|name| terms.like(name)).collect();
        listed
            .edges()
            .for_each(|(narrow, broad)| found.add(like[narrow as usize], like[broad.id as usize], given(broad.score)));
        if self.wordnet {
            found.add_wordnet(&read_wordnet(|name| job.table(name))?);
        }
        let rows: Vec<_> = found.evidence.antisymmetric().pairs().collect();
        if rows.is_empty() {
            job.note("no evidence joins two terms; give --corpus PATH, --input lexicon=DIR or --input evidence=FILE");
        }
        part.rows("term_pairs", &rows)
            .ids("hyponym", |row| row.0[0], |term| &terms[term])
            .ids("hypernym", |row| row.0[1], |term| &terms[term])
            .float32("count", |row| row.1.count)
            .float32("denoised", |row| row.1.denoised)
            .float32("class_score", |row| row.1.class)
            .float32("given", |row| row.1.given)
            .write()
    }
}

fn counted(count: f32) -> Support {
    Support { count, ..Support::default() }
}

fn given(count: f32) -> Support {
    Support { given: count, ..counted(count) }
}

struct Gatherer<'a> {
    terms: &'a Terms,
    evidence: Evidence,
}

impl Gatherer<'_> {
    /// Of terms that are spelled alike, each can be a hyponym, but only the first gathers the hyponyms.
    fn add(&mut self, hyponyms: &[u32], hypernyms: &[u32], support: Support) {
        for (&hyponym, &hypernym) in
            hyponyms.iter().zip(hypernyms.first().into_iter().cycle()).filter(|_| hyponyms != hypernyms)
        {
            self.evidence.add([hyponym, hypernym], support);
        }
    }

    fn add_table(
        &mut self,
        table: &Table,
        columns: &[&str],
        support: impl Fn(&Batch, usize) -> Support + Sync,
    ) -> Result<()> {
        let terms = self.terms;
        let found = table.scan(&[&["hyponym", "hypernym"], columns].concat(), |batch| {
            let [narrow, broad] = ["hyponym", "hypernym"].map(|column| batch.text(column).map(|word| terms.like(word)));
            let rows = (0..batch.len()).filter(|&row| !narrow[row].is_empty() && !broad[row].is_empty());
            Ok(rows.map(|row| (narrow[row], broad[row], support(&batch, row))).collect::<Vec<_>>())
        })?;
        found.into_iter().flatten().for_each(|(narrow, broad, support)| self.add(narrow, broad, support));
        Ok(())
    }

    fn add_classes(&mut self, classes: &Table, labels: &Table) -> Result<()> {
        let (terms, mut by_class) = (self.terms, Map::<i32, Vec<(&[u32], i32)>>::default());
        for batch in labels.batches(&["class", "hypernym", "rank"]) {
            let batch = batch?;
            let labels = batch
                .text("hypernym")
                .map(|word| terms.like(word))
                .into_iter()
                .zip(batch.int32("rank").iter().copied());
            let best = batch.int32("class").iter().zip(labels).filter(|(_, label)| label.1 <= CLASS_LABELS);
            best.for_each(|(&class, label)| by_class.entry(class).or_default().push(label));
        }
        for batch in classes.batches(&["class", "word"]) {
            let batch = batch?;
            for (class, members) in batch.int32("class").iter().zip(batch.text("word").map(|word| terms.like(word))) {
                for &(label, rank) in by_class.get(class).into_iter().flatten() {
                    self.add(members, label, Support { class: 1.0 / rank as f32, ..Support::default() });
                }
            }
        }
        Ok(())
    }

    fn add_wordnet(&mut self, wordnet: &Wordnet) {
        let terms = self.terms;
        for term in terms.ids() {
            let synsets =
                |word: &str| Some(wordnet.synsets_of(word, Pos::Noun).collect::<Vec<_>>()).filter(|it| !it.is_empty());
            for synset in Wordnet::singular(&word_of(&terms[term]), synsets).unwrap_or_default() {
                for ancestor in &wordnet.ancestors[synset][1..] {
                    let support = given(WORDNET_COUNT / ancestor.score);
                    wordnet.lemmas(ancestor.id).for_each(|lemma| self.add(&[term], terms.like(lemma), support));
                }
            }
        }
    }
}
