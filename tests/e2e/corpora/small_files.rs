//! Folders of many small files.

use std::collections::BTreeSet;
use std::os::unix::fs::MetadataExt;

use super::sentences;
use crate::support::Space;
use crate::toy_corpus;

const RUN: &str = "run lexicon sentences --corpus texts --out out";

/// A shard that is not parsed again keeps its file.
fn shard_files(space: &Space) -> BTreeSet<u64> {
    space.path("out/sentences").read_dir().unwrap().map(|entry| entry.unwrap().metadata().unwrap().ino()).collect()
}

#[test]
fn small_files_share_shards_and_a_new_one_changes_only_its_own() {
    let (space, text) = (Space::new(), toy_corpus::text(4, 600));
    for (number, line) in text.lines().enumerate() {
        space.write(&format!("texts/{number}.txt"), format!("{}{line}\n", "\n".repeat(number % 5)));
    }
    assert!(space.run(RUN).stdout.contains("600 documents, 600 sentences"));
    let mut found: Vec<_> = sentences(&space).into_iter().map(|(_, line, text)| (line, text)).collect();
    let mut expected: Vec<_> =
        (0..).zip(text.lines()).map(|(number, line)| (number % 5 + 1, line.to_owned())).collect();
    found.sort();
    expected.sort();
    assert_eq!(found, expected);
    let before = shard_files(&space);
    assert!((16..=32).contains(&before.len()), "{}", before.len());

    std::fs::rename(space.path("texts/7.txt"), space.path("texts/renamed.txt")).unwrap();
    space.run(RUN);
    assert_eq!(shard_files(&space), before);
    space.write("texts/new.txt", "Herons wade in the shallows.");
    space.run(RUN);
    assert_eq!(shard_files(&space).difference(&before).count(), 1);
}

#[test]
fn a_quotation_and_a_fault_name_their_own_file_among_many() {
    let space = Space::new();
    for (number, line) in toy_corpus::text(4, 300).lines().enumerate() {
        space.write(&format!("texts/{number}.txt"), format!("{line}\nThis is note {number}.\n"));
    }
    space.write("texts/herons.txt", "They wade.\n\nWe saw waders such as herons.\nThey like waders such as herons.\n");
    space.run("run lexicon noisy_hypernyms --corpus texts --out out");
    let answer = space.run("why heron wader --out out").stdout;
    assert!(answer.contains("herons.txt, line 3") && answer.contains("herons.txt, line 4"), "{answer}");

    space.write("texts/latin.txt", b"One.\nCaf\xe9.\n");
    space.fails(RUN, 1, &["latin.txt", "line 2"]);
}
