use std::fs;
use std::process::Command;

use sensemill::{GlossaryTerms, Lexicon};

use super::{DEFINITION, MEDICINE, shared};
use crate::exports::stdout_of;
use crate::support::Space;

const LISTED: &str = "Cancer of the Breast\nelectrocardiogram\n=1+2\n<b & \"c\">\nbreast cancers\nsupport resources\n";

fn export(file: &str) -> (Space, Vec<u8>) {
    let space = Space::new();
    space.write("terms.txt", LISTED);
    space.run(&format!("export glossary --terms terms.txt --to {file} {}", shared()));
    let written = fs::read(space.path(file)).unwrap();
    (space, written)
}

#[test]
fn an_entry_has_what_the_tables_know_of_its_term() {
    let lexicon = Lexicon::open(MEDICINE.path("out")).unwrap();
    let entries = lexicon.glossary(GlossaryTerms::Listed(&Vec::from_iter(LISTED.lines().map(String::from)))).unwrap();
    let [cancer, electrocardiogram, formula, _, boilerplate] = &entries[..] else { panic!("{entries:?}") };
    assert_eq!((&*cancer.term, cancer.count), ("breast cancer", 25));
    assert_eq!(cancer.variants, ["breast cancers", "cancer of the breast"]);
    let definition = cancer.definition.as_ref().unwrap();
    assert_eq!((&*definition.sentence, definition.line), (DEFINITION, Some(1)));
    assert!(definition.file.as_ref().unwrap().ends_with("medicine.txt"));
    assert!(cancer.example.as_ref().is_some_and(|example| example.contains("breast") && example != DEFINITION));
    assert_eq!(electrocardiogram.abbreviations, ["ECG"]);
    assert_eq!([formula.count, boilerplate.count], [0, 8]);
    let top = lexicon.glossary(GlossaryTerms::Top(30)).unwrap();
    assert!(top.len() == 30 && top.is_sorted_by_key(|entry| entry.rank));
}

#[test]
fn text_stays_text_in_a_sheet_and_a_page() {
    let rows: Vec<_> = csv::Reader::from_reader(&export("g.csv").1[..]).into_records().map(Result::unwrap).collect();
    assert_eq!(
        [&rows[0][6], &rows[0][7], &rows[2][0], &rows[3][0]],
        [DEFINITION, "medicine.txt, line 1", "'=1+2", "<b & \"c\">"]
    );
    let page = String::from_utf8(export("g.html").1).unwrap();
    assert!(page.contains("&lt;b &amp; ") && !page.contains("<b ") && page.contains(DEFINITION));
    let (space, _) = export("g.tsv");
    space.fails(&format!("export glossary --to g.pdf {}", shared()), 2, &[".pdf", ".tbx"]);
    space.fails(&format!("export glossary --terms terms.txt --to terms.txt {}", shared()), 2, &["terms.txt"]);
    space.write("text.txt", "Otters swim.");
    space.run("run jobimtext words --corpus text.txt --out other");
    space.fails("export glossary --out other", 1, &["terminology"]);
}

#[test]
fn its_skos_reads_back_as_a_resource() {
    let (space, _) = export("g.ttl");
    space.run("run lexicon wordnet_synsets --input wordnet=g.ttl --out out");
    let synsets = super::lines(&space, "wordnet_synsets", &["lemmas", "gloss"]);
    super::assert_has(
        &synsets,
        &[&format!("breast cancer, breast cancers, cancer of the breast/{DEFINITION}"), "<b & \"c\">/"],
    );
}

#[test]
#[ignore = "needs the packages of tests/requirements.txt"]
fn other_programs_read_each_format() {
    for file in ["g.xlsx", "g.ttl", "g.tbx"] {
        let (space, script) =
            (export(file).0, concat!(env!("CARGO_MANIFEST_DIR"), "/tests/consumers/read_glossary.py"));
        let terms: Vec<String> =
            serde_json::from_str(&stdout_of(Command::new("python3").arg(script).arg(space.path(file)))).unwrap();
        assert_eq!(terms[..4], ["<b & \"c\">", "=1+2", "breast cancer", "electrocardiogram"], "{file}");
    }
}

#[test]
fn a_piece_of_a_longer_term_and_a_phrase_that_points_get_no_entry() {
    let space = Space::new();
    let text = super::PEOPLE.map(|person| {
        format!("The {person} had magnetic resonance imaging.\nThe same scanner held the {person} still.\n")
    });
    space.write("scans.txt", text.concat());
    space.run("run lexicon --corpus scans.txt --out out");
    let terms = super::lines(&space, "terminology", &["word"]);
    assert!(terms.contains(&"resonance imaging".into()) && !terms.contains(&"same scanner".into()), "{terms:?}");
    space.run("export glossary --out out --to glossary.csv");
    let sheet = std::fs::read_to_string(space.path("glossary.csv")).unwrap();
    assert!(sheet.contains("\nmagnetic resonance imaging,") && !sheet.contains("\nresonance imaging,"), "{sheet}");
}

#[test]
fn a_command_and_a_phrase_that_points_are_no_narrower_terms() {
    let space = Space::new();
    let terms = ["table", "foreign table", "ALTER TABLE", "second table", "given table", "to_table"];
    let text = super::PEOPLE.map(|person| String::from_iter(terms.map(|term| format!("The {person} saw a {term}.\n"))));
    space.write("manual.txt", text.concat() + &"A table holds rows.\n".repeat(99));
    let edits = terms[1..].iter().map(|term| format!("add-term\t{term}\nadd-hypernym\t{term}\ttable\n"));
    space.write("edits.tsv", String::from_iter(edits).to_lowercase());
    space.run("run lexicon --corpus manual.txt --input edits=edits.tsv --set duplicates.drop=false --out out");
    let entries = Lexicon::open(space.path("out")).unwrap().glossary(GlossaryTerms::Listed(&["table".into()])).unwrap();
    assert_eq!(entries[0].narrower, ["foreign table"]);
}

#[test]
fn a_word_that_only_code_uses_gets_no_entry() {
    let space = Space::new();
    let text = super::PEOPLE
        .map(|person| format!("The {person} closed the filehandle.\n\n{person} = ( char argv ) + ( char argv )\n\n"));
    space.write("manual.txt", text.concat());
    space.run("run lexicon --corpus manual.txt --out out");
    let entries = Lexicon::open(space.path("out")).unwrap().glossary(GlossaryTerms::Top(99)).unwrap();
    let words = Vec::from_iter(entries.iter().map(|entry| entry.word.as_str()));
    assert!(super::lines(&space, "terminology", &["word", "pos"]).iter().any(|line| line.contains("argv")));
    assert!(words.contains(&"filehandle") && !words.iter().any(|word| word.contains("argv")), "{words:?}");
}
