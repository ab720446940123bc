//! A resource that is rebuilt week after week keeps its owner's work and its ids.

use std::collections::BTreeMap;

use crate::support::Space;
use crate::toy_corpus;

/// The id of each word that has one sense, and of that sense's class.
fn ids(space: &Space) -> [BTreeMap<String, String>; 2] {
    [("senses", "sense_id"), ("classes", "class_id")].map(|(table, id)| {
        let rows = space.rows(&format!("build/{table}"), &["word", id]);
        let wanted = rows.into_iter().filter(|row| ["cobra", "trout", "violin", "peach"].contains(&&*row[0]));
        wanted.map(|row| (row[0].clone(), row[1].clone())).collect()
    })
}

#[test]
fn the_recipe_works_every_week_and_ids_last_with_or_without_previous() {
    let (space, run) = (Space::new(), "run lexicon --corpus texts --input edits=edits.tsv --out build");
    space.write("edits.tsv", "stop\tgecko\n");
    space.write("texts/0.txt", toy_corpus::text(1, 4000));
    space.run(run);
    let first = ids(&space);
    assert_eq!([first[0].len(), first[1].len()], [4, 4]);
    for (week, option, newcomer) in [(1, "", "mamba"), (2, "--input previous=last-week", "krait"), (3, "", "taipan")] {
        space.write(&format!("texts/{week}.txt"), toy_corpus::text(week + 1, 2000).replace("viper", newcomer));
        space.run("snapshot last-week --out build");
        space.run(&format!("{run} {option}"));
        assert_eq!(ids(&space), first, "week {week}");
        let new_words = space.json("diff last-week build")["new_words"].to_string();
        assert!(new_words.contains(newcomer) && new_words.contains("mamba") == (week == 1), "{new_words}");
        space.run("status --out build --check");
    }
}

#[test]
fn a_run_that_would_drop_curation_is_refused_until_it_is_told_to() {
    let (space, run) = (Space::new(), "run lexicon words --corpus a.txt --out build");
    space.write("a.txt", toy_corpus::text(1, 50));
    space.write("edits.tsv", "stop\tgecko\n");
    space.write("terms.txt", "sea lion\n");
    space.run(&format!("{run} --input edits=edits.tsv --input terms=terms.txt"));
    space.fails(run, 2, &["--input edits=", "edits.tsv", "terms.txt", "--drop edits --drop terms"]);
    space.fails(&format!("{run} --drop terms"), 2, &["edits.tsv"]);
    assert!(!space.run("run lexicon words --out build --drop terms").stderr.contains("terms.txt"));
    space.run(&format!("{run} --drop edits"));
    space.run(run);
}

#[test]
fn a_previous_with_no_senses_is_an_error() {
    let space = Space::new();
    space.write("a.txt", toy_corpus::text(1, 50));
    space.run("run lexicon words --corpus a.txt --out partial");
    space.fails("run lexicon --corpus a.txt --input previous=partial --out build", 1, &["partial: it has no senses"]);
}
