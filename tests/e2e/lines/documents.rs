//! The table `documents`, and the tables that name its rows.

use std::fs;
use std::sync::Arc;

use arrow_array::{ArrayRef, BooleanArray, Date32Array, RecordBatch, StringArray};
use parquet::arrow::ArrowWriter;

use super::{POSTS, TEXTS, slice};
use crate::support::{Space, schema};
use crate::toy_corpus;

#[test]
fn every_format_gives_its_documents_with_their_metadata() {
    let space = Space::new();
    let columns: [(&str, ArrayRef); 3] = [
        ("text", Arc::new(StringArray::from(vec!["Crabs walk."]))),
        ("day", Arc::new(Date32Array::from(vec![31]))),
        ("genre", Arc::new(BooleanArray::from(vec![true]))),
    ];
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let mut parquet = ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
    parquet.write(&batch).unwrap();
    let files: [(&str, Vec<u8>); 8] = [
        ("a.txt", "Otters swim.\nThey eat.\n\nEels hide.\n".into()),
        ("copy/a.txt", "Otters swim.\nThey eat.\n\nEels hide.\n".into()),
        (
            "b.json",
            r#"[{"text":"Seals dive.","genre":"news","meta":{"line":7},"tags":[1]},{"text":"Go.","file":"x"}]"#.into(),
        ),
        ("c.csv", "\u{feff}Genre;text\r\n blog ;Frogs jump.\r\n".into()),
        ("d.html", "<p>Newts crawl.</p>".into()),
        ("e.vert", "<doc id='v1' genre=\"a &amp; b\">\n<s>\nToads\tNNS\ttoad\n</s>\n</doc>\n".into()),
        (
            "f.conllu",
            "# newdoc id = c1\n# meta::genre = talk\n# sent_id = 1\n# day = no\n1\tHi\thi\tINTJ\t_\t_\t0\troot\t_\t_\n"
                .into(),
        ),
        ("g.parquet", parquet.into_inner().unwrap()),
    ];
    files.iter().for_each(|(name, bytes)| space.write(&format!("texts/{name}"), bytes));
    space.run("run lexicon documents --corpus texts --out out");
    let columns = ["document", "file", "line", "tokens", "genre", "day", "meta.line", "file_2"];
    // The file that is read first spells a field's name.
    let stored = sensemill_table::Table::open(&space.path("out/documents")).unwrap().columns();
    let columns = columns.map(|name| &*stored.iter().find(|it| it.name.eq_ignore_ascii_case(name)).unwrap().name);
    let mut rows: Vec<String> = space.rows("out/documents", &columns).iter().map(|row| row.join("|")).collect();
    rows.sort();
    let expected = [
        "a.txt:1|a.txt|1|6||||",
        "a.txt:4|a.txt|4|3||||",
        "b.json:1:2|b.json|1|2||||x",
        "b.json:1|b.json|1|3|news||7|",
        "c.csv:2|c.csv|2|3|blog|||",
        "c1|f.conllu|1|1|talk|||",
        "copy/a.txt:1|copy/a.txt|1|6||||",
        "copy/a.txt:4|copy/a.txt|4|3||||",
        "d.html|d.html|1|3||||",
        "g.parquet:1|g.parquet|1|3|true|1970-02-01||",
        "v1|e.vert|1|1|a & b|||",
    ];
    assert_eq!(rows, expected);
    assert_eq!(space.run("text d.html --out out").stdout, "Newts crawl.\n");
    assert_eq!(space.run("text copy/a.txt:1 --corpus texts").stdout, "Otters swim.\nThey eat.\n\n");
    space.write("texts/d.html", "<p>Newts run.</p>");
    space.fails("text d.html --out out", 1, &["d.html has changed"]);
    space.fails("text d.htm --out out", 1, &["no document `d.htm`"]);
}

#[test]
fn moving_the_corpus_reruns_nothing_and_a_rename_only_what_names_documents() {
    let space = Space::new();
    space.write("texts/a.txt", toy_corpus::text(1, 600));
    space.run("run lexicon --corpus texts --out out");
    let built = |corpus: &str| {
        let report = space.json(&format!("run lexicon --corpus {corpus} --out out"));
        let stages = report["stages"].as_array().unwrap().iter().filter(|stage| stage["state"] == "built");
        stages.map(|stage| stage["name"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    fs::rename(space.path("texts"), space.path("moved")).unwrap();
    assert!(built("moved").is_empty());
    fs::rename(space.path("moved/a.txt"), space.path("moved/b.txt")).unwrap();
    let (built, names_documents) =
        (built("moved"), |table| schema(table).columns.iter().any(|it| it.name == "document"));
    let reads_tags = |stage: &str| ["index", "sense_pairs"].contains(&stage);
    assert!(
        built[0] == "documents" && built.iter().all(|it| reads_tags(it) || it != "sentences" && names_documents(it)),
        "{built:?}"
    );
    assert_eq!(space.rows("out/sense_tags", &["document"])[0], ["b.txt:1"]);
}

#[test]
fn tags_examples_and_sentences_name_their_document_and_characters() {
    let written = |row: &[String]| slice(&TEXTS[&row[0]], row[1].parse().unwrap(), row[2].parse().unwrap());
    let tags = POSTS.rows("out/sense_tags", &["document", "start", "end", "sense"]);
    let pythons: Vec<String> =
        tags.iter().filter(|row| row[3].starts_with("python#")).map(|row| written(row)).collect();
    assert!(pythons.len() > 300 && pythons.iter().all(|it| it == "python" || it == "py</b>thon"));
    let examples =
        POSTS.rows("out/sense_examples", &["document", "document_start", "document_end", "text", "start", "end"]);
    let own = |row: &[String]| slice(&row[3], row[4].parse().unwrap(), row[5].parse().unwrap());
    assert!(
        examples.len() > 100
            && examples.iter().all(|row| written(row) == own(row) || written(row).contains(['<', '&']))
    );
    let sentences = POSTS.rows("out/sentence_places", &["document", "start", "end"]);
    assert!(
        sentences.len() > 10_000 && sentences.iter().all(|row| written(row).find('.') == Some(written(row).len() - 1))
    );
}
