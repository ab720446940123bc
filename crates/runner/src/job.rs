//! What a running stage sees of the runner.

use std::path::Path;
use std::sync::{Arc, Mutex};

use sensemill_base::{Error, Result};
use sensemill_table::{Schema, Shuffle, Table};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::plan::Binding;
use super::shelf::Record;
use super::stage::Stage;
use super::{InputFile, Source, disk};

const REMEMBERED: &str = "value";

/// Each task has its own, so that the notes and counts of a keyed task are cached with its parts.
pub struct Job {
    stage: Arc<Stage>,
    said: Mutex<Record>,
}

impl Job {
    pub(super) fn new(stage: &Arc<Stage>) -> Self {
        Self { stage: stage.clone(), said: Mutex::default() }
    }

    pub(super) fn into_record(self) -> Record {
        self.said.into_inner().unwrap()
    }

    /// A required input table, by the kind's own name for it.
    pub fn table(&self, input: &str) -> Result<Table> {
        let undeclared = || Error::Failed(format!("`{}` has no input `{input}`", self.stage.node().name));
        self.optional_table(input)?.ok_or_else(undeclared)
    }

    pub fn optional_table(&self, input: &str) -> Result<Option<Table>> {
        let Some((folder, opened)) = self.stage.tables.get(input) else { return Ok(None) };
        if opened.get().is_none() {
            opened.set(Table::open(folder)?).ok();
        }
        Ok(opened.get().cloned())
    }

    /// For a program that reads the table itself.
    pub fn table_folder(&self, input: &str) -> Option<&Path> {
        self.stage.tables.get(input).map(|(folder, _)| folder.as_path())
    }

    /// A table of an input that is a build. None if the input was not given, or is optional and lacks the table.
    pub fn table_of(&self, input: &str, table: &str) -> Result<Option<Table>> {
        let Some(Binding { input, name }) = self.binding(input) else { return Ok(None) };
        assert!(matches!(input.source, Source::Build(tables) if tables.contains(&table)), "{table} is not declared");
        let build = &self.stage.session.plan.builds[name];
        if input.optional { build.optional_table(table) } else { build.table(table).map(Some) }
    }

    /// For a kind that reads `Input::PREVIOUS`: its main table as it last was, if there is one.
    pub fn previous(&self) -> Result<Option<Table>> {
        for ancestor in self.stage.session.plan.ancestors(self.stage.node()) {
            match ancestor.build.whole_version(ancestor.table, &ancestor.version) {
                // Or a damaged table could never be built again.
                Err(_) if !ancestor.is_given => {
                    self.note("its earlier table is damaged or gone, so some ids may be new")
                }
                outcome => return outcome.map(Some),
            }
        }
        Ok(None)
    }

    /// An input's files, ordered by content hash so that renaming changes nothing; none if it was not given.
    pub fn files(&self, input: &str) -> &[InputFile] {
        self.binding(input).and_then(|binding| self.stage.session.files.get(&binding.name)).map_or(&[], Vec::as_slice)
    }

    /// What earlier rounds wrote to one of the outputs.
    pub fn output(&self, output: &str) -> Result<Table> {
        Table::open(&self.stage.draft.join(output))
    }

    /// The main output's schema. `Part::rows` knows the output by the schema's name.
    pub fn output_schema(&self) -> &'static Schema {
        self.stage.node().outputs[0].1
    }

    pub fn output_schemas(&self) -> impl Iterator<Item = &'static Schema> {
        self.stage.node().outputs.iter().map(|output| output.1)
    }

    pub fn pipeline_folder(&self) -> &Path {
        &self.stage.session.plan.base
    }

    /// Fails once the run is stopping, so that a long task can end early.
    pub fn go_on(&self) -> Result<()> {
        self.stage.session.go_on()
    }

    /// For a long task, such as training: the work that it will report through `advance`.
    pub fn expect_work(&self, work: u64) {
        self.stage.meter().expected += work;
    }

    /// Shows progress from inside a task, and fails once the run is stopping.
    pub fn advance(&self, work: u64) -> Result<()> {
        self.stage.meter().advance(work);
        self.go_on()
    }

    /// # Panics
    /// In a kind that is not `SEEDED`, whose cached rows would outlive a change of seed.
    pub fn seed(&self) -> u64 {
        self.stage.recipe.seed.expect("a kind that reads the seed is SEEDED")
    }

    /// A folder that the stage's tasks share, removed when the stage ends.
    pub fn scratch(&self) -> &Path {
        &self.stage.scratch
    }

    /// What the tasks of an earlier round wrote through `Part::spill`.
    pub fn spilled(&self, name: &str) -> Result<Shuffle> {
        Shuffle::open(&self.stage.scratch.join(name))
    }

    /// Frees spill files that no later round reads. On a cluster they stay, for a run that resumes.
    pub fn discard(&self, name: &str) -> Result<()> {
        if self.is_on_cluster() { Ok(()) } else { disk::remove_folder(&self.stage.scratch.join(name)) }
    }

    /// In the process that plans: whether the tasks run on other machines.
    pub fn is_on_cluster(&self) -> bool {
        self.stage.session.cluster.is_some()
    }

    /// Tells the user something about the result. It is kept with the stage, and `status` repeats it.
    pub fn note(&self, text: impl Into<String>) {
        self.said.lock().unwrap().notes.push(text.into());
    }

    /// Adds to a figure that the run reports and the manifest keeps, such as `tokens`.
    pub fn count(&self, name: &str, amount: u64) {
        *self.said.lock().unwrap().counts.entry(name.to_owned()).or_default() += amount;
    }

    /// Keeps a small value for later runs of this kind with these settings.
    pub fn remember(&self, key: &str, value: &impl Serialize) -> Result<()> {
        let value = Some(serde_json::to_string(value).map_err(|cause| Error::Failed(cause.to_string()))?);
        if self.remembered(key) != value {
            self.stage.remember(self.stage.key(REMEMBERED, key), Record { value, ..Record::default() });
        }
        Ok(())
    }

    pub fn recall<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        serde_json::from_str(&self.remembered(key)?).ok()
    }

    fn binding(&self, input: &str) -> Option<&Binding> {
        self.stage.node().inputs.iter().find(|binding| binding.input.name == input)
    }

    fn remembered(&self, key: &str) -> Option<String> {
        let entry = self.stage.find(&self.stage.key(REMEMBERED, key))?;
        self.stage.keep(&entry);
        entry.record.value
    }
}
