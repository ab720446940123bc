//! A build answers wherever it is copied, and whatever happens to its folder meanwhile.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::support::{Space, TOY};
use crate::toy_corpus;

fn shell(space: &Space, script: &str) {
    let ran = Command::new("sh").args(["-ec", script]).env("TOY", TOY.path("out")).current_dir(space.path("")).status();
    assert!(ran.unwrap().success(), "{script}");
}

#[test]
fn a_copy_without_links_answers_as_its_build_does() {
    let space = Space::new();
    shell(
        &space,
        r#"cp -rL "$TOY" followed
        mkdir visible; cp -rL "$TOY"/* visible
        cp -a "$TOY" dropped; find dropped -type l -delete
        cp -a "$TOY" spelled; find spelled -type l | while read link; do to=$(readlink $link); rm $link; echo $to > $link; done
        cp -a "$TOY" locked; chmod -R a-w locked"#,
    );
    space.write("text.txt", "The python shed its skin.\n");
    for query in ["show python --json", "wsd --file text.txt", "similarity cobra viper"] {
        let expected = space.run(&format!("{query} --out {}", TOY.path("out").display())).stdout;
        for copy in ["followed", "visible", "dropped", "spelled", "locked"] {
            assert_eq!(space.run(&format!("{query} --out {copy}")).stdout, expected, "{query} in {copy}");
        }
    }
    shell(&space, "chmod -R u+w locked");
    space.fails("run lexicon --out followed", 1, &["without its links", "sensemill snapshot"]);
    for copy in ["followed", "dropped"] {
        space.run(&format!("clean --out {copy}"));
        space.run(&format!("snapshot {copy}-again --out {copy}"));
    }
    assert!(super::in_state(&space.json("run lexicon --out dropped"), "built").is_empty());
    assert_eq!(super::contents(&space, "dropped"), super::contents(&TOY, "out"));
}

#[test]
fn a_reader_on_a_pipe_keeps_its_build_through_rebuilds_and_clean() {
    let space = Space::new();
    space.run(&format!("snapshot out --out {}", TOY.path("out").display()));
    let mut reader =
        space.command("wsd --out out --json").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut lines, mut answers) =
        (reader.stdin.take().unwrap(), BufReader::new(reader.stdout.take().unwrap()).lines());
    writeln!(lines, "The python shed its skin.").unwrap();
    assert!(answers.next().unwrap().unwrap().contains("python"));
    for seed in [2, 3] {
        space.write("other.txt", toy_corpus::text(seed, 300));
        space.run("run lexicon --corpus other.txt --out out");
        space.run("clean --out out");
    }
    writeln!(lines, "He caught a bass in the river.").unwrap();
    drop(lines);
    assert!(Vec::from_iter(answers.map(Result::unwrap)).concat().contains("bass#NOUN"));
    assert!(reader.wait().unwrap().success());
    assert!(space.json("clean --out out")["freed_bytes"].as_u64().unwrap() > 0);
}
