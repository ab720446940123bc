//! A temporary folder in which to run the binary and read its tables.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use arrow_cast::display::array_value_to_string;
use sensemill_table::{Schema, Table};

use crate::toy_corpus;

pub struct Space(tempfile::TempDir);

pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Space {
    pub fn new() -> Self {
        Self(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    /// `arguments` are split on spaces; add any that hold one to the command.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sensemill"));
        command.args(arguments.split_whitespace()).current_dir(&self.0).env_remove("MAKEFLAGS");
        // No test sees the models that its user has fetched.
        command.env("XDG_CACHE_HOME", self.path(".cache"));
        command
    }

    pub fn attempt(&self, arguments: &str) -> Outcome {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn run(&self, arguments: &str) -> Outcome {
        let outcome = self.attempt(arguments);
        assert_eq!(outcome.status, Some(0), "sensemill {arguments}\n{}", outcome.stderr);
        outcome
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json")).stdout).unwrap()
    }

    /// Expects this exit status and a message that holds each of `words`.
    #[track_caller]
    pub fn fails(&self, arguments: &str, status: i32, words: &[&str]) {
        let outcome = self.attempt(arguments);
        assert_eq!(outcome.status, Some(status), "sensemill {arguments}\n{}", outcome.stderr);
        for word in words {
            assert!(outcome.stderr.contains(word), "no `{word}` in: {}", outcome.stderr);
        }
    }

    /// Some columns of a table such as `out/words`, as text, in the stored order.
    pub fn rows(&self, table: &str, columns: &[&str]) -> Vec<Vec<String>> {
        let mut rows = Vec::new();
        for batch in Table::open(&self.path(table)).unwrap().batches(columns) {
            let batch = batch.unwrap();
            let cell = |column: &str, row| array_value_to_string(batch.column(column), row).unwrap();
            rows.extend((0..batch.len()).map(|row| columns.iter().map(|column| cell(column, row)).collect::<Vec<_>>()));
        }
        rows
    }
}

/// The files of `schemas/`, in order of name.
pub fn schemas() -> &'static [Schema] {
    static ALL: LazyLock<Vec<Schema>> = LazyLock::new(|| {
        let read = |path: PathBuf| {
            let name = path.file_stem().unwrap().display().to_string();
            Schema { name, ..toml::from_slice(&fs::read(&path).unwrap()).unwrap() }
        };
        let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/schemas")).unwrap();
        let mut all: Vec<Schema> = files.map(|file| read(file.unwrap().path())).collect();
        all.sort_by(|a, b| a.name.cmp(&b.name));
        all
    });
    &ALL
}

pub fn schema(name: &str) -> &'static Schema {
    schemas().iter().find(|schema| schema.name == name).unwrap()
}

/// `toy.txt` and its default `lexicon` build in `out`, made once. Tests must not change either.
pub static TOY: LazyLock<Space> = LazyLock::new(|| {
    let space = Space::new();
    space.write("toy.txt", toy_corpus::text(1, 12_000));
    space.run("run lexicon --corpus toy.txt --out out");
    space
});
