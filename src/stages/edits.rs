//! The edits file, as a table for each thing that it can change: an edit then reruns only the stages that it affects.

use sensemill_base::Result;
use sensemill_runner::{Input, Job, OneTask, Part, settings};
use sensemill_text::Language;

use crate::build::edits::read_rules;
use crate::build::hypernyms::read_language;
use crate::curation::{Action, Rules};
use crate::formats::edits::read_edits;

settings! {
    pub struct Stage {
        /// Lower-case the words of the rules. Turn it off for tokenized text that keeps its capitals.
        fold_case: bool = true,
    }
}

pub const STOP_WORDS: Input = Input::table("stop_words").optional();
pub const SENSE_EDITS: Input = Input::table("sense_edits").optional();
pub const HYPERNYM_EDITS: Input = Input::table("hypernym_edits").optional();
pub const SYNONYM_EDITS: Input = Input::table("synonym_edits").optional();
pub const LINK_EDITS: Input = Input::table("link_edits").optional();
pub const TERM_EDITS: Input = Input::table("term_edits").optional();

fn table_of(action: Action) -> &'static str {
    match action {
        Action::Stop => STOP_WORDS.name,
        Action::DropSense | Action::MergeSenses => SENSE_EDITS.name,
        Action::AddHypernym | Action::DropHypernym => HYPERNYM_EDITS.name,
        Action::AddSynonym | Action::DropSynonym => SYNONYM_EDITS.name,
        Action::AddLink | Action::DropLink => LINK_EDITS.name,
        Action::AddTerm | Action::DropTerm => TERM_EDITS.name,
    }
}

/// The rules of one of the inputs above; none without an edits file.
pub fn rules(job: &Job, input: Input) -> Result<Rules> {
    read_rules(job.optional_table(input.name)?)
}

impl OneTask for Stage {
    const NAME: &str = "edits";
    const VERSION: u32 = 5;
    const INPUTS: &[Input] = &[
        Input::files("edits").or_skip("to correct the resource, pass --input edits=FILE"),
        Input::table("shards").optional(),
    ];
    const OUTPUTS: &[&str] =
        &[STOP_WORDS.name, SENSE_EDITS.name, HYPERNYM_EDITS.name, SYNONYM_EDITS.name, LINK_EDITS.name, TERM_EDITS.name];

    fn run(&self, job: &Job, part: &Part) -> Result<()> {
        let code = job.optional_table("shards")?.as_ref().map_or(Ok(String::new()), read_language)?;
        let language = self.fold_case.then(|| Language::of(&code));
        let files = job.files("edits").iter().map(|file| read_edits(&file.path, language));
        let rules = Rules::new(files.collect::<Result<Vec<_>>>()?.concat());
        job.count("rules", rules.all().len() as u64);
        Self::OUTPUTS.iter().try_for_each(|&table| {
            let rules = rules.all().iter().filter(|rule| table_of(rule.action) == table);
            let mut rows: Vec<_> =
                rules.map(|rule| (rule.subject.to_string(), rule.action.name(), &rule.object)).collect();
            rows.sort();
            part.rows(table, &rows)
                .text("subject", |row| &row.0)
                .text("action", |row| row.1)
                .text("object", |row| row.2)
                .write()
        })
    }
}
