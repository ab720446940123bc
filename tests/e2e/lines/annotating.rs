//! `wsd --corpus`, `parse`, and the same from the library.

use arrow_cast::display::array_value_to_string;
use sensemill::{Lexicon, Parser, RecordBatch};

use super::{AWKWARD, POSTS, SETTINGS, TEXTS, json_lines, slice, treebank};
use crate::support::Space;
use crate::toy_corpus;

const TAGS: [&str; 9] = ["document", "start", "end", "text", "word", "pos", "sense", "sense_id", "confidence"];
const TOKENS: [&str; 10] = ["document", "start", "end", "text", "word", "pos", "sentence", "id", "head", "relation"];

fn cells(batch: &RecordBatch, columns: &[&str]) -> Vec<Vec<String>> {
    assert!(batch.schema().fields().iter().map(|field| field.name()).eq(columns));
    let row = |row| batch.columns().iter().map(|column| array_value_to_string(column, row).unwrap()).collect();
    (0..batch.num_rows()).map(row).collect()
}

/// Runs a command that writes `table/a.parquet`.
fn table_of(space: &Space, command: &str, columns: &[&str]) -> Vec<Vec<String>> {
    std::fs::create_dir_all(space.path("table")).unwrap();
    space.run(&format!("{command} --to table/a.parquet"));
    space.rows("table", columns)
}

fn written(text: &str, row: &[String]) -> String {
    slice(text, row[1].parse().unwrap(), row[2].parse().unwrap())
}

#[test]
fn tags_slice_their_documents_and_are_those_of_the_build_and_of_the_library() {
    let (space, [posts, out]) =
        (Space::new(), ["posts.jsonl", "out"].map(|name| POSTS.path(name).display().to_string()));
    let rows = table_of(&space, &format!("wsd --corpus {posts} {SETTINGS} --out {out}"), &TAGS);
    assert!(rows.iter().all(|row| written(&TEXTS[&row[0]], row) == row[3]));
    assert!(rows.iter().any(|row| row[3] == "py</b>thon"));
    // The build leaves out repeated sentences, which this does not.
    let stored = POSTS.rows("out/sense_tags", &["document", "start", "sense"]);
    let own: std::collections::BTreeSet<_> = rows.iter().map(|row| [&row[0], &row[1], &row[6]]).collect();
    let same = stored.iter().filter(|row| own.contains(&[&row[0], &row[1], &row[2]])).count();
    assert!(rows.len() > stored.len() && same * 100 > stored.len() * 99, "{same} of {}", stored.len());

    let disambiguator = Lexicon::open(&out).unwrap().disambiguator().unwrap();
    let batch = disambiguator.tag(&["", &TEXTS["d7"]], Some(&["empty", "d7"]), false).unwrap();
    assert_eq!(cells(&batch, &TAGS), Vec::from_iter(rows.into_iter().filter(|row| row[0] == "d7")));
    let explained = disambiguator.tag(&["The hunter trapped the venomous python."], None, true).unwrap();
    let last = cells(&explained, &[&TAGS[..], &["reasons"]].concat()).pop().unwrap();
    assert!(last[0] == "0" && last[9].contains("venomous +"), "{last:?}");
}

#[test]
fn a_document_keeps_its_offsets_across_shards_in_text_and_markup() {
    let (space, long) = (Space::new(), toy_corpus::text(2, 300).replace(".\n", " 🦦.\r\n") + AWKWARD);
    space.write("texts/a.txt", format!("\u{feff}\n{long}\n\nEels hide.\n"));
    space.write("texts/b.html", "<h1>Top</h1><p>Ötters   <b>swim</b>.<p>They eat.");
    space.write("texts/c.vert", "<doc id=\"v\">\n<s>\nÉels\tNNS\téel\n<g/>\n!\tSENT\t!\n</s>\n");
    let corpus = "--corpus texts --set sentences.shard_bytes=2000";
    let texts = json_lines(&space.run(&format!("text {corpus} --json")).stdout);
    let text = |id: &str| texts.iter().find(|it| it["document"] == id).unwrap()["text"].as_str().unwrap();
    assert_eq!(
        [text("a.txt:2"), text("b.html"), text("v")],
        [&format!("{long}\n\n"), "Ötters swim.\nThey eat.\n", "Éels!\n"]
    );
    let rows = table_of(&space, &format!("parse {corpus}"), &TOKENS);
    assert!(rows.len() > 3000 && rows.iter().all(|row| written(text(&row[0]), row) == row[3]));

    let printed = space.run(&format!("parse {corpus}")).stdout;
    assert_eq!(printed.matches("# newdoc").count(), 4);
    let sentences = treebank::read(&printed);
    let tokens = sentences.iter().flat_map(|sentence| sentence.tokens.iter().map(move |token| (sentence, token)));
    let spelled = tokens.map(|(it, token)| {
        [it.document.clone(), token.characters().0.to_string(), token.lemma.clone(), token.head.to_string()]
    });
    let parsed = |row: &Vec<String>| [0, 1, 4, 8].map(|column| row[column].clone());
    assert!(spelled.eq(rows.iter().map(parsed)));
}

#[test]
fn the_library_parses_texts_in_memory() {
    let rows = cells(&Parser::english().parse(&["", "Ötters swim."], None).unwrap(), &TOKENS);
    assert_eq!(rows[1], ["1", "7", "11", "swim", "swim", "VERB", "1", "2", "0", "root"]);
    assert_eq!(Parser::english().parse(&[], None).unwrap().num_rows(), 0);
    assert!(Parser::english().parse(&["a"], Some(&[])).is_err());
}

#[test]
fn bad_input_names_its_line_and_leaves_no_file() {
    let (space, out) = (Space::new(), POSTS.path("out").display().to_string());
    space.write("a.jsonl", "{\"text\": \"Eels hide.\"}\n{\"text\": \n");
    space.fails(&format!("wsd --corpus a.jsonl --to tags.parquet --out {out}"), 1, &["a.jsonl, line 2"]);
    assert!(!space.path("tags.parquet").exists());
    assert!(
        space
            .run("parse --corpus a.jsonl --set sentences.skip_bad=true")
            .stderr
            .contains("left out malformed records: 1")
    );
    space.fails("parse --corpus a.jsonl --to a.jsonl", 2, &["it is an input"]);
    space.fails("parse --corpus a.jsonl --set sentences.colum=x", 2, &["column"]);
}
