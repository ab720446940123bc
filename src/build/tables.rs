//! The tables of a build, or a stage's inputs, each read only as far as it is asked and then kept.

use std::ops::Range;
use std::sync::{Arc, PoisonError, RwLock};

use rayon::prelude::*;
use sensemill_base::{Error, Map, Result};
use sensemill_runner::{Build, Input, Job};
use sensemill_table::{Batch, Table};
use sensemill_text::{Language, Pos};

use super::cache::{Cache, Key};
use super::classes::Classes;
use super::corpus::read_terms;
use super::hypernyms::read_language;
use super::index::Index;
use super::lazy::Lazy;
use super::resource::{WORDNET_TABLES, read_wordnet};
use super::rows::{Rows, Stretch};
use super::shards::Parser;
use super::shards::parser::read_supplied;
use super::vectors::{SenseVectors, Vectors};
use crate::counts::TermMerger;
use crate::wordnet::Wordnet;

/// The columns to read besides the first.
type Columns<'a> = &'a [&'static str];

/// A search of a table that is absent finds no rows.
pub struct Tables {
    /// None for a stage, whose tables are all open from the start.
    build: Option<Arc<Build>>,
    opened: RwLock<Map<String, Arc<Table>>>,
    cache: Cache,
    whole: Whole,
}

/// What is of use only as a whole. Each is read once, and is not counted in the cache.
#[derive(Default)]
struct Whole {
    classes: Lazy<Classes>,
    index: Lazy<Index>,
    language: Lazy<String>,
    parser: Lazy<Option<Arc<Parser>>>,
    sense_vectors: Lazy<Option<Arc<SenseVectors>>>,
    terms: Lazy<Option<TermMerger>>,
    vectors: Lazy<Arc<Vectors>>,
    context_vectors: Lazy<Option<Arc<Vectors>>>,
    wordnet: Lazy<Arc<Wordnet>>,
}

impl Tables {
    pub fn of_build(build: Arc<Build>, cache_bytes: usize) -> Self {
        Self { build: Some(build), opened: RwLock::default(), cache: Cache::new(cache_bytes), whole: Whole::default() }
    }

    /// For a stage, whose inputs are no build yet.
    pub fn of_job(inputs: &[Input], job: &Job) -> Result<Self> {
        let mut opened = Map::default();
        for Input { name, .. } in inputs {
            opened.extend(job.optional_table(name)?.map(|table| (name.to_string(), Arc::new(table))));
        }
        let cache = Cache::new(Cache::DEFAULT_LIMIT);
        Ok(Self { build: None, opened: opened.into(), cache, whole: Whole::default() })
    }

    /// Before anything is read.
    pub fn with_cache_of(self, bytes: usize) -> Self {
        Self { cache: Cache::new(bytes), ..self }
    }

    /// The build's; none for a stage.
    pub fn folder(&self) -> Option<&std::path::Path> {
        self.build.as_deref().map(Build::folder)
    }

    pub fn cache(&self) -> &Cache {
        &self.cache
    }

    pub fn has(&self, table: &str) -> bool {
        match &self.build {
            Some(build) => build.manifest().tables.contains_key(table),
            None => self.already_open(table).is_some(),
        }
    }

    /// Fails, with the way to build it, if the table is absent. It opens nothing.
    pub fn require(&self, table: &str) -> Result<()> {
        if self.has(table) { Ok(()) } else { self.shared(table).map(drop) }
    }

    /// For a column that a supplied table may lack.
    pub fn has_column(&self, table: &str, column: &str) -> Result<bool> {
        Ok(self.has(table) && self.shared(table)?.has_column(column))
    }

    /// Whether the table is there, with the schema of that name. Several kinds of stage may make a table of one name.
    pub fn has_as(&self, table: &str, schema: &str) -> bool {
        match &self.build {
            Some(build) => build.manifest().tables.get(table).is_some_and(|record| record.schema == schema),
            None => table == schema && self.has(table),
        }
    }

    /// Fails, with the way to build it, if the table is absent.
    pub fn table(&self, name: &str) -> Result<Table> {
        self.shared(name).map(Arc::unwrap_or_clone)
    }

    pub fn optional_table(&self, name: &str) -> Result<Option<Table>> {
        self.has(name).then(|| self.table(name)).transpose()
    }

    fn already_open(&self, name: &str) -> Option<Arc<Table>> {
        self.opened.read().unwrap_or_else(PoisonError::into_inner).get(name).cloned()
    }

    fn shared(&self, name: &str) -> Result<Arc<Table>> {
        if let Some(table) = self.already_open(name) {
            return Ok(table);
        }
        let build = self.build.as_ref().ok_or_else(|| Error::Failed(format!("the stage has no input `{name}`")))?;
        let table = Arc::new(build.table(name)?);
        self.opened.write().unwrap_or_else(PoisonError::into_inner).insert(name.to_owned(), table.clone());
        Ok(table)
    }

    /// The rows whose first column is `key`.
    pub fn rows(&self, table: &'static str, key: &str, columns: Columns) -> Result<Rows> {
        self.between(table, key..&format!("{key}\0"), columns)
    }

    pub fn starting_with(&self, table: &'static str, prefix: &str, columns: Columns) -> Result<Rows> {
        self.between(table, prefix..&format!("{prefix}{}", char::MAX), columns)
    }

    fn between(&self, table: &'static str, keys: Range<&str>, columns: Columns) -> Result<Rows> {
        let Some(stored) = self.has(table).then(|| self.shared(table)).transpose()? else { return Ok(Rows::default()) };
        let (first, mut found) = (stored.first_column().unwrap_or_default(), Vec::new());
        for index in stored.groups_between(&keys) {
            let group = Group { cache: &self.cache, table, stored: &stored, index };
            let sorted = group.column(None)?;
            let rows = sorted.rows_between(first, &keys);
            if !rows.is_empty() {
                found.push(Stretch { rows, keys: sorted, others: group.columns(columns)? });
            }
        }
        Ok(Rows(found))
    }

    /// Of the rows whose first column starts with `prefix`, the few whose cell in another column passes a test. That one
    /// is gone through in parallel, and the rest are read only where it does.
    pub fn search(
        &self,
        table: &'static str,
        prefix: &str,
        (column, is_wanted): (&'static str, &(dyn Fn(&str) -> bool + Sync)),
        columns: Columns,
    ) -> Result<Rows> {
        let Some(stored) = self.has(table).then(|| self.shared(table)).transpose()? else { return Ok(Rows::default()) };
        let (first, columns) = (stored.first_column().unwrap_or_default(), [columns, &[column]].concat());
        let in_group = |index| {
            let (group, mut found) = (Group { cache: &self.cache, table, stored: &stored, index }, Vec::new());
            for (row, _) in group.column(Some(column))?.text(column).iter().enumerate().filter(|it| is_wanted(it.1)) {
                let keys = group.column(None)?;
                if keys.text(first).get(row).starts_with(prefix) {
                    found.push(Stretch { rows: row..row + 1, keys, others: group.columns(&columns)? });
                }
            }
            Ok(found)
        };
        let groups = stored.groups_between(&(prefix..&format!("{prefix}{}", char::MAX)));
        Ok(Rows(groups.into_par_iter().map(in_group).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect()))
    }

    /// Reads a whole table in parallel and keeps none of it, for what its order does not help to find.
    pub fn scan<T: Send>(
        &self,
        table: &str,
        columns: &[&str],
        pick: impl Fn(&Batch) -> Vec<T> + Sync,
    ) -> Result<Vec<T>> {
        let Some(table) = self.optional_table(table)? else { return Ok(Vec::new()) };
        Ok(table.scan(columns, |batch| Ok(pick(&batch)))?.into_iter().flatten().collect())
    }

    /// How often the corpus has a word under a tag, if the build counted it.
    pub fn count(&self, word: &str, pos: Pos) -> Result<Option<i64>> {
        let rows = self.rows("words", word, &["pos", "count"])?;
        Ok(rows.matching("pos", pos.name(), rows.int64("count")).next())
    }

    pub fn classes(&self) -> Result<&Classes> {
        let read = || Classes::read(self.optional_table("classes")?, self.optional_table("class_labels")?);
        self.whole.classes.get_or_make(read)
    }

    pub fn index(&self) -> Result<&Index> {
        self.whole.index.get_or_make(|| Index::open(self.table("index")?, &self.table("index_words")?))
    }

    /// Whether a sentence that repeats an earlier one counts as any other.
    pub fn keeps_repeats(&self) -> bool {
        let mut stages = self.build.iter().flat_map(|build| build.manifest().stages.values());
        !stages.any(|it| it.recipe.kind == "duplicates" && it.recipe.settings.get("drop").is_some_and(|it| *it == true))
    }

    /// The corpus's ISO 639 code; empty if there was no corpus. It loads no model.
    pub fn language_code(&self) -> Result<&str> {
        let read = || self.optional_table("shards")?.as_ref().map_or(Ok(String::new()), read_language);
        self.whole.language.get_or_make(read).map(String::as_str)
    }

    pub fn language(&self) -> Result<&'static Language> {
        self.language_code().map(Language::of)
    }

    /// How the corpus was parsed, if there was one.
    pub fn parser(&self) -> Result<Option<Arc<Parser>>> {
        let read = || match &self.build {
            Some(build) => Parser::of(build),
            None => {
                let (code, supplied) = (self.language_code()?, self.optional_table("supplied_model")?);
                let supplied = supplied.as_ref().map(read_supplied).transpose()?.flatten();
                Ok((!code.is_empty()).then(|| Parser::new(code, supplied, false)))
            }
        };
        self.whole.parser.get_or_make(|| Ok(read()?.map(Arc::new))).cloned()
    }

    pub fn terms(&self) -> Result<Option<&TermMerger>> {
        self.whole.terms.get_or_make(|| read_terms(self.optional_table("multiwords")?)).map(Option::as_ref)
    }

    pub fn vectors(&self) -> Result<Arc<Vectors>> {
        self.whole.vectors.get_or_make(|| Vectors::read(&self.table("vectors")?).map(Arc::new)).cloned()
    }

    /// Most files of vectors have none, and then leave the table empty.
    pub fn context_vectors(&self) -> Result<Option<Arc<Vectors>>> {
        let read = || {
            let table = self.optional_table("context_vectors")?.filter(|table| table.rows() > 0);
            table.map(|table| Vectors::read(&table).map(Arc::new)).transpose()
        };
        self.whole.context_vectors.get_or_make(read).cloned()
    }

    /// Those of induced senses, if there are any.
    pub fn sense_vectors(&self) -> Result<Option<Arc<SenseVectors>>> {
        let read = || SenseVectors::read(&self.table("sense_vectors")?).map(Arc::new);
        let are_induced = self.has_as("sense_vectors", "sense_vectors");
        self.whole.sense_vectors.get_or_make(|| are_induced.then(read).transpose()).cloned()
    }

    pub fn has_wordnet(&self) -> bool {
        self.has(WORDNET_TABLES[0])
    }

    pub fn wordnet(&self) -> Result<Arc<Wordnet>> {
        self.whole.wordnet.get_or_make(|| read_wordnet(|name| self.table(name)).map(Arc::new)).cloned()
    }
}

/// One row group. Its columns are kept one by one, so that readers share whichever they have in common.
struct Group<'a> {
    cache: &'a Cache,
    table: &'static str,
    stored: &'a Table,
    index: usize,
}

impl Group<'_> {
    /// With no name, the table's first.
    fn column(&self, name: Option<&'static str>) -> Result<Arc<Batch>> {
        self.cache.get(&Key::Column { table: self.table, name, group: self.index }, || {
            let name = name.or(self.stored.first_column()).unwrap_or_default();
            let batch = self.stored.read_group(self.index, &[name])?;
            let bytes = batch.column(name).get_array_memory_size();
            Ok((batch, bytes))
        })
    }

    fn columns(&self, names: Columns) -> Result<Vec<(&'static str, Arc<Batch>)>> {
        names.iter().map(|&name| Ok((name, self.column(Some(name))?))).collect()
    }
}
