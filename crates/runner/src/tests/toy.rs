//! Toy kinds, and a project folder in which to run them. Every table has the columns of `words`.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use sensemill_base::{AtPath, Error, Result};
use sensemill_table::{Column, ColumnType, Schema, Table};

use super::scheduling::Probe;
use crate::*;

static KINDS: &[Registered] = &[
    Registered::of::<Split>(),
    Registered::of::<Total>(),
    Registered::of::<Jitter>(),
    Registered::of::<Import>(),
    Registered::of::<Novel>(),
    Registered::of::<Number>(),
    Registered::of::<Probe>(),
];

static SCHEMAS: LazyLock<[Schema; 1]> = LazyLock::new(|| {
    let columns = [("word", ColumnType::Text), ("pos", ColumnType::Text), ("count", ColumnType::Int64)];
    [Schema {
        name: "words".into(),
        columns: columns.map(|(name, kind)| Column::new(name, kind)).into(),
        ..Schema::default()
    }]
});

pub static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| Catalogue {
    kinds: KINDS,
    schemas: &*SCHEMAS,
    pipelines: vec![("toy", PIPELINE)],
    curation: &["stop"],
    lasting: &["words"],
});

pub const PIPELINE: &str = r#"
[stages.tokens]
kind = "split"

[stages.counts]
kind = "total"
inputs = { words = "tokens" }

[stages.top]
kind = "total"
inputs = { words = "counts" }
least = 2

[stages.noisy]
kind = "jitter"
inputs = { words = "counts" }
"#;

pub type Counts = Vec<(String, i64)>;

fn read(table: &Table) -> Result<Counts> {
    let rows = table.scan(&["word", "count"], |batch| {
        Ok(batch.text("word").iter().map(String::from).zip(batch.int64("count").to_vec()).collect::<Counts>())
    });
    Ok(rows?.concat())
}

fn write(rows: &Counts, part: &Part) -> Result<()> {
    part.rows("words", rows).text("word", |row| &row.0).text("pos", |_| "X").int64("count", |row| row.1).write()
}

fn split(path: &PathBuf) -> Result<Counts> {
    let text = fs::read_to_string(path).at(path)?;
    assert!(!text.contains("PANIC"), "asked to");
    if text.contains("FAIL") {
        return Err(Error::bad_file(path, "asked to fail"));
    }
    Ok(text.split_whitespace().map(|word| (word.to_owned(), 1)).collect())
}

macro_rules! toy_kind {
    ($name:literal, $inputs:expr, $outputs:expr, $settings:ty, $task:ty) => {
        const NAME: &str = $name;
        const VERSION: u32 = 1;
        const INPUTS: &[Input] = $inputs;
        const OUTPUTS: &[&str] = $outputs;
        type Settings = $settings;
        type Task = $task;

        fn open(settings: $settings, _: &Job) -> Result<Self> {
            Ok(Self(settings))
        }
    };
}

settings! {
    pub struct SplitSettings {
        /// Lower-case the words.
        fold: bool = false,
    }
}

/// One keyed task for each file.
struct Split(SplitSettings);

impl Kind for Split {
    toy_kind!("split", &[Input::files("corpus")], &["words"], SplitSettings, PathBuf);

    fn plan(&self, _: usize, job: &Job, tasks: &mut Tasks<PathBuf>) -> Result<()> {
        job.count("recalled", job.recall("files").unwrap_or(0));
        job.remember("files", &job.files("corpus").len())?;
        job.files("corpus").iter().try_for_each(|file| tasks.push_keyed(&file.hash, 1, file.path.clone()))
    }

    fn run(&self, path: PathBuf, job: &Job, part: &Part) -> Result<()> {
        let mut rows = split(&path)?;
        rows.iter_mut().filter(|_| self.0.fold).for_each(|row| row.0.make_ascii_lowercase());
        job.count("tokens", rows.len() as u64);
        write(&rows, part)
    }
}

settings! {
    pub struct TotalSettings {
        /// A word counted fewer times is dropped.
        least: i64 = 1 => 1..,
        /// So are these.
        without: Vec<String> = Vec::new(),
    }
}

struct Total(TotalSettings);

impl Kind for Total {
    toy_kind!("total", &[Input::table("words"), Input::files("stop").optional()], &["words"], TotalSettings, ());

    fn plan(&self, _: usize, _: &Job, tasks: &mut Tasks<()>) -> Result<()> {
        tasks.extend([()])
    }

    fn run(&self, (): (), job: &Job, part: &Part) -> Result<()> {
        let mut totals: BTreeMap<String, i64> = BTreeMap::new();
        read(&job.table("words")?)?.into_iter().for_each(|(word, count)| *totals.entry(word).or_default() += count);
        for file in job.files("stop") {
            split(&file.path)?.iter().for_each(|(word, _)| _ = totals.remove(word));
        }
        totals.retain(|word, count| *count >= self.0.least && !self.0.without.contains(word));
        if totals.is_empty() { Ok(()) } else { write(&totals.into_iter().collect(), part) }
    }
}

settings! {
    pub struct JitterSettings {
        /// The most that is added.
        amount: f32 = 9.7,
        /// A word to add.
        extra: Option<String> = None,
    }
}

/// Its second round reads what the first left.
struct Jitter(JitterSettings);

impl Kind for Jitter {
    toy_kind!("jitter", &[Input::table("words")], &["words"], JitterSettings, usize);
    const ROUNDS: usize = 2;
    const SEEDED: bool = true;

    fn plan(&self, round: usize, _: &Job, tasks: &mut Tasks<usize>) -> Result<()> {
        tasks.extend([round])
    }

    fn run(&self, round: usize, job: &Job, part: &Part) -> Result<()> {
        let spill = job.scratch().join("spill");
        if round == 1 {
            return write(&[split(&spill)?, vec![("~rows".into(), job.output("words")?.rows() as i64)]].concat(), part);
        }
        let (mut rows, mut rng) = (read(&job.table("words")?)?, fastrand::Rng::with_seed(job.seed()));
        rows.iter_mut().for_each(|row| row.1 += (rng.f32() * self.0.amount) as i64);
        fs::write(&spill, self.0.extra.as_deref().unwrap_or_default()).at(&spill)?;
        write(&rows, part)
    }
}

settings! { pub struct NoSettings {} }

struct Import(NoSettings);

impl Kind for Import {
    toy_kind!("import", &[Input::files("files")], &[], NoSettings, PathBuf);

    fn plan(&self, _: usize, job: &Job, tasks: &mut Tasks<PathBuf>) -> Result<()> {
        assert_eq!(job.output_schema().name, "words");
        tasks.extend(job.files("files").iter().map(|file| file.path.clone()))
    }

    fn run(&self, path: PathBuf, _: &Job, part: &Part) -> Result<()> {
        write(&split(&path)?, part)
    }
}

/// The words that another build's `counts` lacks.
struct Novel(NoSettings);

impl Kind for Novel {
    toy_kind!(
        "novel",
        &[Input::table("words"), Input::build("other", &["counts"]).optional()],
        &["words"],
        NoSettings,
        ()
    );

    fn plan(&self, _: usize, _: &Job, tasks: &mut Tasks<()>) -> Result<()> {
        tasks.extend([()])
    }

    fn run(&self, (): (), job: &Job, part: &Part) -> Result<()> {
        let old = job.table_of("other", "counts")?.map_or(Ok(Counts::new()), |table| read(&table))?;
        write(
            &read(&job.table("words")?)?.into_iter().filter(|row| old.iter().all(|known| known.0 != row.0)).collect(),
            part,
        )
    }
}

/// Each word keeps its number, and a new word gets the next.
struct Number(NoSettings);

impl Kind for Number {
    toy_kind!("number", &[Input::table("words"), Input::PREVIOUS], &["words"], NoSettings, ());

    fn plan(&self, _: usize, _: &Job, tasks: &mut Tasks<()>) -> Result<()> {
        tasks.extend([()])
    }

    fn run(&self, (): (), job: &Job, part: &Part) -> Result<()> {
        let old: BTreeMap<_, _> =
            job.previous()?.map_or(Ok(Counts::new()), |table| read(&table))?.into_iter().collect();
        let mut unused = old.values().max().map_or(0, |last| last + 1)..;
        let mut rows = read(&job.table("words")?)?;
        rows.iter_mut().for_each(|row| row.1 = old.get(&row.0).copied().or_else(|| unused.next()).unwrap());
        write(&rows, part)
    }
}

/// Holds `toy.toml`, three files in `corpus`, and a runner that builds into `out`.
pub struct Project {
    pub root: PathBuf,
    pub runner: Runner,
    pub request: Request,
    _folder: tempfile::TempDir,
}

impl Project {
    pub fn new() -> Self {
        // These tests sync thousands of files, which costs nothing in memory.
        let folder = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap();
        let root = folder.path().canonicalize().unwrap().join("project");
        let limits = Limits { threads: 2, memory: 8 << 30, jobserver: None };
        let (targets, force, cache, tmp, wait, slurm, interrupt) = Default::default();
        let runner = Runner {
            catalogue: &CATALOGUE,
            dropped: Vec::new(),
            folder: root.join("out"),
            targets,
            force,
            cache,
            tmp,
            wait,
            limits,
            slurm,
            interrupt,
        };
        let request = Request { pipeline: root.join("toy.toml").display().to_string(), ..Request::default() };
        let mut project = Self { root, runner, request, _folder: folder };
        project.write("toy.toml", PIPELINE);
        project.write("corpus/a.txt", "the cat sat");
        project.write("corpus/b.txt", "The dog sat");
        project.write("corpus/c.txt", "the zebra");
        project.input("corpus", "corpus");
        project
    }

    pub fn built() -> Self {
        let project = Self::new();
        assert_eq!(project.run(), "tokens counts top noisy");
        project
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.root.join(name).parent().unwrap()).unwrap();
        fs::write(self.root.join(name), text).unwrap();
    }

    pub fn input(&mut self, name: &str, path: &str) -> &mut Self {
        self.request.inputs.insert(name.into(), vec![self.root.join(path)]);
        self
    }

    pub fn set(&mut self, setting: &str, value: &str) -> &mut Self {
        self.request.settings.insert(setting.into(), value.into());
        self
    }

    pub fn only(&mut self, targets: &[&str]) -> &mut Self {
        self.runner.targets = targets.iter().map(|&target| target.into()).collect();
        self
    }

    pub fn attempt(&self) -> Result<Report> {
        self.runner.run(&self.request, &mut |_| {})
    }

    /// The stages that ran.
    #[track_caller]
    pub fn run(&self) -> String {
        in_state(&self.attempt().unwrap(), State::Built)
    }

    #[track_caller]
    pub fn error(&self) -> String {
        self.attempt().expect_err("the run fails").to_string()
    }

    pub fn build(&self) -> Build {
        Build::open(&self.runner.folder).unwrap()
    }

    pub fn status(&self) -> Report {
        status(&self.build(), &CATALOGUE).unwrap()
    }

    /// Every table that an outside reader finds in the output folder.
    pub fn tables(&self) -> BTreeMap<String, Counts> {
        let paths = crate::disk::list(&self.runner.folder).unwrap();
        let table = |path: PathBuf| {
            (path.file_name().unwrap().display().to_string(), read(&Table::open(&path).unwrap()).unwrap())
        };
        paths.into_iter().filter(|path| path.is_symlink() && path.is_dir()).map(table).collect()
    }

    pub fn words(&self, table: &str) -> String {
        self.tables()[table].iter().map(|(word, count)| format!("{word}:{count}")).collect::<Vec<_>>().join(" ")
    }

    /// What the same request gives in a new folder, on one thread.
    pub fn clean_tables(&self) -> BTreeMap<String, Counts> {
        let mut clean = Self::new();
        (clean.request, clean.runner.limits.threads) = (self.request.clone(), 1);
        clean.run();
        clean.tables()
    }
}

pub fn in_state(report: &Report, state: State) -> String {
    report.stages.iter().filter(|stage| stage.state == state).map(|stage| &*stage.name).collect::<Vec<_>>().join(" ")
}
