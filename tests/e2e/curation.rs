//! Edits, lasting ids, `diff` and keywords.

use std::collections::BTreeSet;

use crate::corpora::{fuzz_rounds, mutated};
use crate::support::{Space, TOY};
use crate::toy_corpus;

fn toy_run(space: &Space, arguments: &str) -> String {
    let outcome = space.run(&format!("run lexicon --corpus {} --out out {arguments}", TOY.path("toy.txt").display()));
    outcome.stdout + &outcome.stderr
}

/// The name of the word's sense that has this member.
fn sense_with(space: &Space, word: &str, member: &str) -> Option<String> {
    let rows = space.rows("out/senses", &["sense", "word", "member", "weight"]).into_iter();
    let found = rows.filter(|row| row[1] == word && row[2] == member);
    found.max_by(|a, b| a[3].parse::<f32>().unwrap().total_cmp(&b[3].parse().unwrap())).map(|row| row[0].clone())
}

fn has(space: &Space, table: &str, columns: &[&str], row: &[&str]) -> bool {
    space.rows(&format!("out/{table}"), columns).iter().any(|found| found == row)
}

#[test]
fn edits_reach_every_later_table_and_stale_ones_are_reported() {
    let space = Space::new();
    let rules = [
        "# The owner's corrections",
        "stop\tgecko",
        "drop-sense\tbass~trout",
        "merge-senses\torange~apple\torange~crimson",
        "add-hypernym\tpython~cobra\tconstrictor",
        "drop-hypernym\tlizard\treptile",
        "add-synonym\tviolin\tfiddle",
        "drop-sense\tpython~violin",
        "drop-hypernym\tcobra\tfurniture",
        "stop\tunicorn",
    ];
    space.write("edits.tsv", rules.join("\r"));
    let said = toy_run(&space, "--input edits=edits.tsv");

    for (table, column) in [
        ("thesaurus", "word"),
        ("thesaurus", "neighbor"),
        ("senses", "member"),
        ("classes", "word"),
        ("hypernyms", "hyponym"),
    ] {
        assert!(has(&TOY, table, &[column], &["gecko"]) && !has(&space, table, &[column], &["gecko"]), "{table}");
    }
    let noun_senses = |word: &str| {
        space.rows("out/sense_summary", &["word", "pos"]).iter().filter(|row| **row == [word, "NOUN"]).count()
    };
    assert_eq!((noun_senses("bass"), noun_senses("orange"), noun_senses("python")), (1, 1, 2));
    assert_eq!(sense_with(&space, "bass", "guitar").unwrap(), "bass#NOUN#0");
    assert_eq!(sense_with(&space, "orange", "apple"), sense_with(&space, "orange", "crimson"));

    let snake = sense_with(&space, "python", "cobra").unwrap();
    assert!(has(&space, "hypernyms", &["sense", "hypernym"], &[&snake, "constrictor"]));
    assert!(has(&space, "sense_hypernyms", &["sense", "hypernym", "rank"], &[&snake, "constrictor", "1"]));
    assert!(!has(&space, "hypernyms", &["hyponym", "hypernym"], &["lizard", "reptile"]));
    assert!(has(
        &space,
        "removed_hypernyms",
        &["hyponym", "hypernym", "reason"],
        &["lizard", "reptile", "an edit says so"]
    ));
    assert!(has(&space, "synonyms", &["word", "synonym"], &["violin", "fiddle"]));

    let stale: BTreeSet<&str> = said
        .lines()
        .filter(|line| line.contains("no longer matches"))
        .filter_map(|line| line.split('`').nth(1))
        .collect();
    assert_eq!(stale, ["drop-hypernym cobra furniture", "drop-sense python~violin", "stop unicorn"].into());

    // A hypernym rule leaves the thesaurus and the senses alone, and so does saving the file another way.
    space.write(
        "edits.tsv",
        format!(
            "\u{feff}Action;Subject;Object\r\n{}\r\nAdd Hypernym;\"Viper\";snake\r\n",
            rules.join("\r\n").replace('\t', ";")
        ),
    );
    let report = space.json("run lexicon --out out");
    let built: Vec<_> = report["stages"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|stage| stage["state"] == "built")
        .map(|stage| &stage["name"])
        .collect();
    assert!(
        built.iter().any(|name| *name == "hypernyms")
            && !built.iter().any(|name| *name == "thesaurus" || *name == "senses"),
        "{built:?}"
    );
    assert!(has(&space, "hypernyms", &["hyponym", "hypernym"], &["viper", "snake"]));
}

#[test]
fn links_are_added_and_dropped() {
    let space = Space::new();
    let synsets =
        "synset\tpos\tlemmas\tgloss\thypernym\nreptile\tn\treptile\ta scaly animal\t\ncode\tn\tcode\ta text\t\n";
    let snakes =
        toy_corpus::TOPICS[0].members.split(' ').map(|word| format!("{word}-1\tn\t{word}\ta reptile\treptile\n"));
    space.write("synsets.tsv", synsets.to_owned() + &snakes.collect::<String>());
    space.write("edits.tsv", "add-link\tpython~compiler\tcode\ndrop-link\tcobra\nadd-link\tviper~cobra\tnowhere\n");
    let said = toy_run(&space, "--input edits=edits.tsv --input wordnet=synsets.tsv");
    let program = sense_with(&space, "python", "compiler").unwrap();
    assert!(has(&space, "wordnet_links", &["sense", "synset"], &[&program, "code"]));
    assert!(
        has(&space, "wordnet_links", &["word"], &["lizard"]) && !has(&space, "wordnet_links", &["word"], &["cobra"])
    );
    assert!(said.contains("`add-link viper~cobra nowhere` no longer matches") && !said.contains("`drop-link cobra`"));
}

#[test]
fn a_malformed_rule_is_named_by_its_line() {
    let space = Space::new();
    for (rule, cause) in [
        ("halt\tcat", "not an action"),
        ("merge-senses\ta~b\tc~d", "the same WORD"),
        ("add-link\tcat\tx", "WORD~MEMBER"),
    ] {
        space.write("edits.tsv", format!("stop\tdog\n\n{rule}\n"));
        space.fails("run lexicon edits --input edits=edits.tsv --out out", 1, &["edits.tsv, line 3", cause]);
    }
}

#[test]
fn ids_last_when_text_is_added_and_diff_tells_what_changed() {
    let space = Space::new();
    let more = toy_corpus::text(7, 6000).replace("cobra", "mamba");
    space.write("more.txt", more.replace("peach", "trumpet"));
    toy_run(&space, &format!("--corpus more.txt --input previous={}", TOY.path("out").display()));
    let id_of = |space: &Space, table: &str, column: &str, sense: String| {
        space
            .rows(&format!("out/{table}"), &["sense", column])
            .into_iter()
            .find(|row| row[0] == sense)
            .unwrap()
            .remove(1)
    };
    for (word, member) in [("python", "lizard"), ("python", "compiler"), ("bass", "trout"), ("trumpet", "violin")] {
        let [old, new] = [&*TOY, &space]
            .map(|space| id_of(space, "sense_summary", "sense_id", sense_with(space, word, member).unwrap()));
        assert_eq!(old, new, "{word}~{member}");
    }
    let [old, new] =
        [&*TOY, &space].map(|space| id_of(space, "classes", "class_id", sense_with(space, "viper", "lizard").unwrap()));
    assert_eq!(old, new);
    let ids = space.rows("out/sense_summary", &["sense_id"]);
    assert_eq!(ids.iter().collect::<BTreeSet<_>>().len(), ids.len());

    let forward = space.json(&format!("diff {} out", TOY.path("out").display()));
    let has_item = |list: &serde_json::Value, text: &str| {
        list.as_array().unwrap().iter().any(|item| item.to_string().contains(text))
    };
    assert!(has_item(&forward["new_words"], "mamba#NOUN") && !has_item(&forward["lost_words"], "cobra#NOUN"));
    assert!(has_item(&forward["appeared"], "trumpet#NOUN") || has_item(&forward["split"], "trumpet#NOUN"));
    assert!(has_item(&forward["added_hypernyms"], r#""mamba""#));
    let backward = space.json(&format!("diff out {}", TOY.path("out").display()));
    assert_eq!(
        (&backward["lost_words"], &backward["removed_hypernyms"]),
        (&forward["new_words"], &forward["added_hypernyms"])
    );
    assert!(
        space.run("diff out out").stdout.lines().all(|line| line.ends_with(": 0") || line.starts_with("senses kept"))
    );
}

#[test]
fn keywords_are_the_words_of_the_corpus_s_own_topic() {
    let space = Space::new();
    let fish = toy_corpus::TOPICS[3].contexts();
    let text = toy_corpus::text(3, 6000);
    let about_fish = text
        .lines()
        .filter(|line| line.trim_end_matches('.').split(' ').filter(|word| fish.contains(word)).count() > 1);
    space.write("fish.txt", about_fish.collect::<Vec<_>>().join("\n"));
    space.run(&format!(
        "run lexicon keywords --corpus fish.txt --input reference={} --out out",
        TOY.path("out").display()
    ));
    let keywords = space.rows("out/keywords", &["word"]).concat();
    assert!(["trout", "river", "slippery"].iter().all(|word| keywords.contains(&word.to_string())), "{keywords:?}");
    assert!(!["the", "farmer", "violin"].iter().any(|word| keywords.contains(&word.to_string())));
}

#[test]
fn damaged_edits_are_read_or_refused_by_line() {
    let (space, sample) = (Space::new(), "stop\tя\nmerge-senses\tc##PROPN~a\tc#~b\nadd-link,\"a, b~c\",1-n\n");
    for seed in 0..fuzz_rounds() / 5 {
        space.write("edits.tsv", mutated(sample.as_bytes(), &mut fastrand::Rng::with_seed(seed)));
        let said = space.attempt("run lexicon edits --input edits=edits.tsv --out out");
        assert!(said.status == Some(0) || said.stderr.contains("edits.tsv, line"), "seed {seed}: {}", said.stderr);
    }
}

#[test]
fn an_edit_is_lowered_as_its_language_is() {
    let space = Space::new();
    space.write("text.txt", "Ilık su içtik. Bu çay çok ılık.");
    space.write("edits.tsv", "stop\tILIK\n");
    space.run("run lexicon edits --corpus text.txt --set sentences.language=tr --input edits=edits.tsv --out out");
    assert_eq!(space.rows("out/stop_words", &["subject"]), [["ılık"]]);
}
