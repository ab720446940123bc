//! Stages of the kind `command`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process, test_kill_process};

use super::{RUN, contents, in_state, project, stage};
use crate::support::Space;

const RUN_MINE: &str = "run job/mine.toml --corpus corpus --out out";
const COLUMNS: &str = r#""count int32", "word text", "pos text""#;
const COPY: &str = "cp \"$1\"/part-000000.parquet \"$2\"";

/// A pipeline whose last stage runs a shell script on `words`.
fn with_script(script: &str, columns: &str) -> Space {
    let space = project();
    space.write("job/script.sh", script);
    space.write("job/data/list.txt", "one");
    let pipeline = format!(
        r#"
        [stages.sentences]
        tokenized = true
        [stages.words]
        [stages.mine]
        kind = "command"
        run = ["sh", "script.sh", "{{words}}", "{{copy}}", "{{seed}}", "$HOME; {{other}}"]
        reads = ["words"]
        files = ["data"]
        writes = [{{ table = "copy", columns = [{columns}] }}]
        "#
    );
    space.write("job/mine.toml", pipeline);
    space
}

#[test]
fn a_command_is_cached_until_what_it_declares_changes() {
    let space = with_script(&format!("{COPY}; echo \"$3 $4\" $(cat data/list.txt)"), COLUMNS);
    assert_eq!(stage(&space.json(RUN_MINE), "mine")["notes"][0], "0 $HOME; {other} one");
    assert_eq!(space.rows("out/copy", &["word", "count"]), space.rows("out/words", &["word", "count"]));
    assert!(in_state(&space.json(RUN_MINE), "built").is_empty());
    space.write("job/data/list.txt", "two");
    assert_eq!(stage(&space.json(&format!("{RUN_MINE} --seed 4")), "mine")["notes"][0], "4 $HOME; {other} two");
    space.write("job/data/list.txt", "six");
    space.fails("status --out out --check", 1, &["out of date: mine"]);
    space.write("job/script.sh", COPY);
    let report = space.json(RUN_MINE);
    assert!(
        in_state(&report, "built") == ["mine"]
            && stage(&report, "mine")["reason"].to_string().contains("script.sh changed")
    );
    space.write("job/printed.toml", space.run("init --out out").stdout);
    assert!(in_state(&space.json("run job/printed.toml --out out"), "built").is_empty());
}

#[test]
fn what_a_command_does_wrong_is_named() {
    for (script, columns, status, words) in [
        ("echo out of cheese >&2; exit 3", COLUMNS, 1, "`sh` failed (exit status: 3)\n  out of cheese"),
        ("true", COLUMNS, 1, "wrote no Parquet file at `{copy}`"),
        ("echo a,b > \"$2\"", COLUMNS, 1, "the table `copy` that `sh` wrote"),
        (
            COPY,
            r#""word text", "freq int64""#,
            1,
            "its columns are word, pos, count, but the pipeline declares word, freq",
        ),
        (COPY, r#""word int64", "pos text", "count int64""#, 1, "the column `word` needs integers"),
        (COPY, r#""word string""#, 2, "must be a name and then text"),
        (COPY, r#""word text", "word text""#, 2, "two columns `word`"),
        (COPY, "", 2, "needs `columns`"),
    ] {
        let space = with_script(script, columns);
        space.fails(RUN_MINE, status, &[words]);
        assert!(contents(&space, "out").is_empty());
    }
    with_script(COPY, COLUMNS).fails(
        &format!("{RUN_MINE} --set mine.run=no-such-program"),
        1,
        &["cannot run `no-such-program`"],
    );
}

#[test]
fn a_command_may_make_one_of_our_tables_for_later_stages() {
    let space = project();
    space.run(&format!("{RUN} --out plain"));
    let command = r#"
        [stages.mine]
        kind = "command"
        run = ["cp", "{raw}/part-000000.parquet", "{thesaurus}"]
        reads = ["raw"]
        writes = [{ table = "thesaurus" }]
    "#;
    let rename = "[stages.thesaurus]\noutputs = { thesaurus = 'raw' }";
    space.write("mine.toml", space.run("init --out plain").stdout.replace("[stages.thesaurus]", rename) + command);
    space.run("run mine.toml senses --corpus corpus --out out");
    let [ours, theirs] = ["plain/senses", "out/senses"].map(|table| space.rows(table, &["sense", "member"]));
    assert!(!ours.is_empty() && ours == theirs);
}

#[test]
fn a_killed_run_takes_the_program_and_all_its_children_along() {
    // Each holds the pipe open: a child, an orphan, and one in a session of its own, which speaks last.
    let children = "sleep 600 & (sleep 600 &); setsid sh -c 'echo started; exec sleep 600' & wait";
    let space = with_script(&format!("exec > ../pipe; {children}"), COLUMNS);
    rustix::fs::mkfifoat(rustix::fs::CWD, space.path("pipe"), rustix::fs::Mode::RWXU).unwrap();
    let mut run = space.command(RUN_MINE).stderr(Stdio::null()).spawn().unwrap();
    let mut said = BufReader::new(std::fs::File::open(space.path("pipe")).unwrap()).lines();
    assert_eq!(said.next().unwrap().unwrap(), "started");
    run.kill().and_then(|()| run.wait()).unwrap();
    let (sender, closed) = std::sync::mpsc::channel();
    std::thread::spawn(move || sender.send(said.count()));
    assert_eq!(closed.recv_timeout(std::time::Duration::from_secs(120)), Ok(0));
}

#[test]
fn a_signal_ends_the_program_too() {
    let space = with_script("echo $$ > ../started; mv ../started ../pid; exec sleep 600", COLUMNS);
    let mut run = space.command(RUN_MINE).stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(run.stderr.take().unwrap()).lines();
    while !space.path("pid").exists() && run.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    let program = Pid::from_raw(std::fs::read_to_string(space.path("pid")).unwrap().trim().parse().unwrap()).unwrap();
    kill_process(Pid::from_child(&run), Signal::TERM).unwrap();
    assert!(log.any(|line| line.unwrap().contains("stopped by a signal")));
    assert!(run.wait().unwrap().code() == Some(1) && test_kill_process(program).is_err());
}

#[test]
#[ignore = "needs python3 with duckdb"]
fn the_example_finds_mutual_neighbors() {
    let (space, pipeline) = (project(), concat!(env!("CARGO_MANIFEST_DIR"), "/examples/mutual_neighbors.toml"));
    let outcome = space.command("run --corpus corpus --out out").arg(pipeline).output().unwrap();
    assert!(outcome.status.success(), "{}", String::from_utf8_lossy(&outcome.stderr));
    let mut near = space.rows("out/thesaurus", &["word", "pos", "neighbor", "neighbor_pos", "rank"]);
    near.retain(|row| row[4].parse::<u32>().unwrap() <= 3);
    let is_mutual = |row: &&Vec<String>| near.iter().any(|other| other[..2] == row[2..4] && other[2..4] == row[..2]);
    let mut expected: Vec<Vec<String>> = near.iter().filter(is_mutual).map(|row| row[..3].to_vec()).collect();
    expected.sort();
    assert!(!expected.is_empty());
    assert_eq!(space.rows("out/mutual_neighbors", &["word", "pos", "neighbor"]), expected);
}
