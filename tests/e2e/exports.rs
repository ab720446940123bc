//! `export`. The ignored tests need the packages of `tests/requirements.txt`, Java and Debian's `liblucene8-java`.

mod guard;
mod solr;

use std::fs;
use std::process::Command;

use crate::support::{Space, TOY};

/// In byte order.
const TERMS: [&str; 10] =
    ["\"q\"", "#tag", "3:1,5", "<a&b>", "=1+2", "C#", "Paris, Texas", "a=>b\\", "ice cream", "ice_cream"];
const CONSUMERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/consumers");

/// A build in `out` of supplied tables, in which each awkward term is related to the next.
fn awkward(tables: &[&str]) -> Space {
    let space = Space::new();
    let mut run = format!("run lexicon {} --out out", tables.join(" "));
    for table in tables {
        let columns = required(table);
        let mut csv = csv::Writer::from_path(space.path(table)).unwrap();
        csv.write_record(&columns).unwrap();
        for (index, term) in TERMS.iter().enumerate() {
            let next = TERMS[(index + 1) % TERMS.len()];
            let cell = |column: &&str| match *column {
                "word" | "hyponym" => term.to_string(),
                "neighbor" | "member" | "hypernym" | "synonym" => next.into(),
                "sense" => format!("{term}#NOUN#0"),
                "related_sense" | "hypernym_sense" => format!("{next}#NOUN#0"),
                "pos" | "neighbor_pos" | "member_pos" => "NOUN".into(),
                "kind" => "synonym".into(),
                "score" | "weight" => "0.1".into(),
                _ => "1".into(),
            };
            csv.write_record(columns.iter().map(cell)).unwrap();
        }
        run += &format!(" --input {table}={table}");
    }
    space.run(&run);
    space
}

fn required(table: &str) -> Vec<&'static str> {
    let columns = crate::support::schema(table).columns.iter();
    columns.filter(|column| !column.optional).map(|column| column.name.as_str()).collect()
}

fn pairs() -> Vec<[String; 2]> {
    (0..TERMS.len()).map(|index| [TERMS[index].into(), TERMS[(index + 1) % TERMS.len()].into()]).collect()
}

pub fn stdout_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn jobimtext_files_import_back_unchanged() {
    let files = [
        ("thesaurus", "thesaurus"),
        ("senses", "senses"),
        ("pcz", "pcz"),
        ("sense_hypernyms", "pcz"),
        ("classes", "classes"),
        ("class_labels", "classes"),
    ];
    for built in [&*TOY, &awkward(&files.map(|file| file.0))] {
        let space = Space::new();
        space.run(&format!("export jobimtext --out {}", built.path("out").display()));
        for (table, file) in files {
            space.run(&format!("run lexicon {table} --input {table}=export/{file}.tsv --out out"));
            let rows = |space: &Space| space.rows(&format!("out/{table}"), &required(table));
            assert!(!rows(built).is_empty() && rows(&space) == rows(built), "{table}");
        }
    }
}

#[test]
fn csv_keeps_terms_as_text() {
    let space = awkward(&["thesaurus", "senses"]);
    for (option, formula) in [("", "'=1+2"), ("--verbatim", "=1+2")] {
        let written = space.json(&format!("export csv --out out --table thesaurus --to csv {option}"));
        assert_eq!(written["files"], serde_json::json!(["csv/thesaurus.csv"]));
        let mut csv = csv::Reader::from_path(space.path("csv/thesaurus.csv")).unwrap();
        let rows: Vec<[String; 6]> = csv.deserialize().map(Result::unwrap).collect();
        let expected = |[word, next]: [String; 2]| {
            [&word, "NOUN", &next, "NOUN", "0.1", "1"].map(|cell| cell.replace("=1+2", formula))
        };
        assert_eq!(rows, pairs().into_iter().map(expected).collect::<Vec<_>>());
    }
    assert_eq!(
        space.json("export csv --out out")["files"],
        serde_json::json!(["export/senses.csv", "export/thesaurus.csv"])
    );
    space.fails("export csv --out out --table word", 2, &["senses, thesaurus"]);
}

#[test]
fn our_wn_lmf_is_a_lexical_resource_and_a_failed_export_spares_the_old_file() {
    let space = awkward(&["senses", "hypernyms"]);
    space.run("export wn-lmf --out out --to lexicon.xml");
    space.run("run lexicon wordnet_synsets --input wordnet=lexicon.xml --out back");
    let mut lemmas = space.rows("back/wordnet_synsets", &["lemmas"]).concat();
    lemmas.sort();
    assert_eq!((&lemmas[..8], lemmas.len()), (&TERMS.map(String::from)[..8], TERMS.len()));
    assert_eq!(space.rows("back/wordnet_relations", &["relation"]), [["hypernym"]; TERMS.len()]);

    let before = fs::read(space.path("lexicon.xml")).unwrap();
    space.fails("export solr --out out --to lexicon.xml", 1, &["synonyms"]);
    assert_eq!(fs::read(space.path("lexicon.xml")).unwrap(), before);
}

#[test]
fn concepts_have_their_written_forms() {
    let skos = TOY.run("export skos --out out --base https://example.org/").stdout;
    assert!(skos.contains(
        "skos:notation \"reptile#NOUN#0\" ;\n  skos:prefLabel \"reptile\"@en ;\n  skos:altLabel \"reptiles\"@en"
    ));
}

#[test]
#[ignore = "needs Python with wn and rdflib"]
fn wn_and_rdflib_read_the_exports() {
    let space = awkward(&["senses", "hypernyms", "classes", "wordnet_links"]);
    for (format, file) in [("wn-lmf", "lexicon.xml"), ("skos", "lexicon.ttl")] {
        space.run(&format!("export {format} --out out --to {file}"));
        let script = format!("{CONSUMERS}/read_exports.py");
        let found = stdout_of(Command::new("python3").args([&script, format]).arg(space.path(file)));
        assert_eq!(serde_json::from_str::<Vec<[String; 2]>>(&found).unwrap(), pairs(), "{format}");
    }
}

#[test]
fn the_library_exports_what_the_command_does() {
    let (space, written) = (Space::new(), std::cell::Cell::new(0));
    let mut options = sensemill::ExportOptions::new("skos");
    options.to = Some(space.path("toy.ttl"));
    let lexicon = sensemill::Lexicon::open(TOY.path("out")).unwrap();
    let files = lexicon.export(&options, &|bytes| written.set(written.get() + bytes)).unwrap();
    let text = fs::read_to_string(&files[0]).unwrap();
    assert!(text == TOY.run("export skos --out out").stdout && text.len() as u64 == written.get());
}

#[test]
fn options_that_a_format_cannot_take_are_refused() {
    for (options, word) in [
        ("skos --base nowhere", "absolute IRI"),
        ("wn-lmf --id 9lives", "a letter"),
        ("solr --table words", "no --table"),
        ("word2vec --table a --table b", "once"),
        ("solr --json", "--to"),
    ] {
        TOY.fails(&format!("export {options} --out out"), 2, &[word]);
    }
}

#[test]
fn show_names_the_command_for_a_build_without_senses() {
    let space = Space::new();
    space.write("graph.tsv", "cat\tdog\t1\n");
    space.run("run watset --input graph=graph.tsv --out out");
    space.fails("show cat --out out", 1, &["no senses to show", "export csv"]);
}
