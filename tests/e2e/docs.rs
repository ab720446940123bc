//! The README and the manual: their commands parse and run, and what they point to exists.

mod fixtures;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use crate::support::Space;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Pages whose commands run, in order, on the files of `fixtures`. Those of the others must only parse.
const PAGES_THAT_RUN: &str = "README clustering corpora curating eds-membed evaluation exports hypernyms jobs lexicon \
    path2vec pipelines querying rebuilds serve similarity substitution supplied-tables synonyms synsets-and-frames \
    taxonomies terms vectors wordnet wsd";

/// These need the network or published data, or never end.
const NOT_RUN: &[&str] =
    &["serve", "fetch", "slurm", "semcor", "eval wsd", "eval wsi", "eval substitution", "framenet"];

struct Page {
    path: PathBuf,
    text: String,
}

impl Page {
    fn read(path: PathBuf) -> Self {
        Self { text: fs::read_to_string(&path).unwrap().replace("\\\n", " "), path }
    }

    fn name(&self) -> &str {
        self.path.file_stem().unwrap().to_str().unwrap()
    }

    fn prose(&self) -> impl Iterator<Item = &str> {
        self.text.split("```").step_by(2)
    }

    fn shell_lines(&self) -> impl Iterator<Item = &str> {
        let blocks = self.text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
        let lines = blocks.filter(|(language, _)| ["", "sh"].contains(language)).flat_map(|(_, block)| block.lines());
        lines.map(|line| line.trim_start_matches("$ ").split(" #").next().unwrap())
    }

    /// The parts of its shell lines that call one of `programs`, with the fixture in the place of Debian's WordNet.
    fn commands(&self, programs: &[&str]) -> Vec<String> {
        let parts = self.shell_lines().flat_map(|line| line.split(" | ")).map(str::trim);
        let calls = parts.filter(|part| part.split_once(' ').is_some_and(|(program, _)| programs.contains(&program)));
        calls.map(|call| call.replace("/usr/share/wordnet", "wordnet.tsv")).collect()
    }

    /// As GitHub names them.
    fn anchors(&self) -> Vec<String> {
        let headings = self.prose().flat_map(str::lines).filter(|line| line.starts_with('#'));
        let words = headings.map(|line| line.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-"));
        words.map(|words| words.chars().filter(|&c| c.is_alphanumeric() || "-_".contains(c)).collect()).collect()
    }
}

fn files_in(folder: &str, extension: &str) -> Vec<PathBuf> {
    glob::glob(&format!("{}/{folder}/*.{extension}", glob::Pattern::escape(ROOT))).unwrap().flatten().collect()
}

fn pages() -> impl Iterator<Item = Page> {
    files_in("docs", "md").into_iter().chain([Path::new(ROOT).join("README.md")]).map(Page::read)
}

/// Runs a line in which `sensemill` also gets the arguments `added`.
fn shell(space: &Space, line: &str, added: &str) -> Output {
    let script = format!("sensemill() {{ \"$BINARY\" \"$@\" {added}; }}; {line}");
    let mut command = Command::new("sh");
    command.args(["-c", &script]).current_dir(space.path("")).env_clear().env("HF_HUB_OFFLINE", "1");
    command.env("BINARY", env!("CARGO_BIN_EXE_sensemill")).env("HOME", space.path("")).output().unwrap()
}

fn complaint(page: &str, line: &str, output: &Output) -> String {
    format!("{page}: {line}\n{}", String::from_utf8_lossy(&output.stderr))
}

#[track_caller]
fn assert_none(complaints: impl IntoIterator<Item = String>) {
    let complaints: Vec<_> = complaints.into_iter().collect();
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}

fn can_run(line: &str) -> bool {
    let needs_a_model = line.starts_with("sensemill substitute") && !line.contains("--model thesaurus");
    let is_left_out = line.starts_with("sensemill sql") && !cfg!(feature = "sql");
    !needs_a_model && !is_left_out && !NOT_RUN.iter().any(|word| line.contains(word))
}

#[test]
fn the_commands_run() {
    let run_page = |name: &str| {
        let page = pages().find(|page| page.name() == name).unwrap();
        let (space, mut lines) = (fixtures::space(), page.commands(&["sensemill", "printf"]));
        assert!(!lines.is_empty(), "{name} has no commands");
        lines.retain(|line| can_run(line));
        let failed = lines.iter().map(|line| (line, shell(&space, line, ""))).filter(|it| !it.1.status.success());
        failed.map(|(line, output)| complaint(name, line, &output)).collect::<Vec<_>>()
    };
    assert_none(PAGES_THAT_RUN.split_whitespace().flat_map(run_page));
}

/// The options before `--help` are parsed, and nothing runs.
fn misuse(space: &Space, page: &str, line: &str) -> Option<String> {
    let output = shell(space, line.split(" < ").next()?.split(" > ").next()?, "--help");
    (!output.status.success()).then(|| complaint(page, line, &output))
}

#[test]
fn the_commands_parse() {
    let space = Space::new();
    for wrong in ["sensemill shw", "sensemill show x --ot build", "sensemill eval wsd --method none"] {
        assert!(misuse(&space, "", wrong).is_some(), "{wrong}");
    }
    let lines =
        pages().flat_map(|page| page.commands(&["sensemill"]).into_iter().map(move |it| (page.path.clone(), it)));
    assert_none(lines.filter_map(|(path, line)| misuse(&space, &path.to_string_lossy(), &line)));
}

/// Each built-in pipeline's name, alone and before each of its stages, and each `stage.key`.
fn names_in_pipelines() -> BTreeSet<String> {
    let (space, mut names) = (Space::new(), BTreeSet::new());
    for path in files_in("pipelines", "toml") {
        let (pipeline, mut stage) = (path.file_stem().unwrap().to_str().unwrap(), "");
        let printed = space.run(&format!("init {pipeline}")).stdout;
        for line in printed.lines() {
            if let Some(rest) = line.strip_prefix("[stages.") {
                stage = rest.trim_end_matches(']');
                names.extend([pipeline.to_owned(), format!("{pipeline} {stage}")]);
            } else if let Some((key, _)) = line.trim_start_matches("# ").split_once(" =") {
                names.insert(format!("{stage}.{key}"));
            }
        }
    }
    names
}

#[test]
fn the_pipelines_stages_and_settings_exist() {
    let (known, mut named) = (names_in_pipelines(), Vec::new());
    let is_name = |word: &str| word.starts_with(char::is_lowercase) && !word.contains(['/', '.', '>', '(']);
    for page in pages() {
        for line in page.commands(&["sensemill"]) {
            let mut words = line.split_whitespace().skip(1).take_while(|word| is_name(word));
            if let (Some("run" | "sweep" | "init"), Some(pipeline)) = (words.next(), words.next()) {
                named.extend(words.map(|stage| format!("{pipeline} {stage}")).chain([pipeline.to_owned()]));
            }
        }
        let assigned = page.text.split([' ', '\n', '`', '\'']).filter_map(|word| Some(word.split_once('=')?.0));
        let is_setting = |name: &&str| name.split_once('.').is_some_and(|(stage, key)| is_name(stage) && is_name(key));
        named.extend(assigned.filter(is_setting).map(str::to_owned));
    }
    assert!(named.iter().any(|name| name == "thesaurus.neighbors") && named.iter().any(|name| name == "lexicon words"));
    assert_none(named.into_iter().filter(|name| !known.contains(name)));
}

#[test]
fn the_links_lead_somewhere() {
    let is_broken = |page: &Page, link: &str| {
        let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
        let path = if file.is_empty() { page.path.clone() } else { page.path.parent().unwrap().join(file) };
        !path.exists() || !anchor.is_empty() && !Page::read(path).anchors().iter().any(|it| it == anchor)
    };
    assert_none(pages().flat_map(|page| {
        let links = page.prose().flat_map(|text| text.split("](").skip(1)).filter_map(|rest| rest.split(')').next());
        let broken = links.filter(|link| !link.contains("://") && is_broken(&page, link));
        broken.map(|link| format!("{}: {link}", page.name())).collect::<Vec<_>>()
    }));
}

#[test]
fn the_make_targets_exist() {
    let database = Command::new("make").args(["-pq", "-C", ROOT, "Makefile"]).env_remove("MAKEFLAGS").output().unwrap();
    let database = String::from_utf8(database.stdout).unwrap();
    let targets = database.lines().find_map(|line| line.strip_prefix(".PHONY:")).unwrap();
    assert_none(pages().flat_map(|page| {
        let quoted = page.prose().flat_map(|text| text.split('`').skip(1).step_by(2));
        let named = page.shell_lines().chain(quoted).filter_map(|line| line.strip_prefix("make ")?.split(' ').next());
        let unknown = named.filter(|&name| !name.starts_with('-') && !targets.split(' ').any(|target| target == name));
        unknown.map(|name| format!("{}: make {name}", page.name())).collect::<Vec<_>>()
    }));
}
