//! `export lexicon`.

use serde_json::Value;

use super::{POSTS, json_lines};
use crate::support::Space;
use crate::toy_corpus;

fn exported() -> Space {
    let space = Space::new();
    space.run(&format!("export lexicon --to toy.lexicon --out {}", POSTS.path("out").display()));
    space
}

#[test]
fn alone_in_a_folder_it_shows_and_tags_as_its_build_does() {
    let (space, out) = (exported(), POSTS.path("out").display().to_string());
    for word in ["python", "reptiles", "tamed"] {
        let mut expected = POSTS.json(&format!("show {word} --out out"));
        expected["senses"].as_array_mut().unwrap().iter_mut().for_each(|it| it["examples"] = Value::Array(Vec::new()));
        assert_eq!(space.json(&format!("show {word} --out toy.lexicon")), expected);
    }
    space.write("new.txt", toy_corpus::text(5, 300));
    let [own, whole] = ["toy.lexicon", &out]
        .map(|out| json_lines(&space.run(&format!("wsd --file new.txt --json --out {out}")).stdout));
    let same = own.iter().zip(&whole).filter(|(a, b)| a["sense"] == b["sense"]).count();
    assert!(own.len() == whole.len() && same * 100 >= own.len() * 99, "{same} of {}", own.len());
    assert!(!space.json("why cobra viper --out toy.lexicon")["neighbors"].as_array().unwrap().is_empty());
    let count = |why: Value| why["hypernyms"][0]["count"].as_i64().unwrap();
    assert_eq!(
        count(space.json("why cobra reptile --out toy.lexicon")),
        count(POSTS.json("why cobra reptile --out out"))
    );

    space.run("export lexicon --to again.lexicon --out toy.lexicon");
    assert_eq!(space.json("show python --out again.lexicon"), space.json("show python --out toy.lexicon"));
}

#[test]
fn it_has_no_path_and_no_corpus_and_says_so() {
    let space = exported();
    let bytes = std::fs::read(space.path("toy.lexicon")).unwrap();
    let text = String::from_utf8_lossy(&bytes);
    assert!(
        text.contains("sense_summary") && !text.contains(env!("CARGO_TARGET_TMPDIR")) && !text.contains("posts.jsonl")
    );
    let members = tar::Archive::new(&bytes[..])
        .entries()
        .unwrap()
        .map(|it| it.unwrap().path().unwrap().into_owned())
        .collect::<Vec<_>>();
    let quoting = ["sentences", "index", "documents", "sense_examples", "sense_tags"];
    assert!(!members.iter().any(|path| quoting.iter().any(|table| path.starts_with(table))));
    for command in ["concordance python", "sketch python", "changes --by source", "export conllu", "text d1"] {
        space.fails(&format!("{command} --out toy.lexicon"), 1, &["is an exported lexicon, which lacks the corpus"]);
    }
    space.fails("status --out toy.lexicon", 1, &["exported lexicon"]);
    space.fails("export skos --to toy.lexicon --out toy.lexicon", 2, &["it is an input"]);

    space.write("short.lexicon", &bytes[..bytes.len() / 2]);
    space.fails("show python --out short.lexicon", 1, &["cut short"]);
    space.write("notes.txt", "no lexicon");
    space.fails("show python --out notes.txt", 1, &["neither a build's folder nor"]);
}
