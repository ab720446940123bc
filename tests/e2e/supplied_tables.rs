//! `--input TABLE=PATH`.

use std::sync::Arc;

use arrow_array::types::Int8Type;
use arrow_array::{ArrayRef, DictionaryArray, Float64Array, LargeStringArray, StringArray, UInt64Array};

use crate::corpora::{fuzz_rounds, mutated, parquet};
use crate::support::{Space, TOY, schema, schemas};

fn columns(table: &str) -> Vec<&'static str> {
    schema(table).columns.iter().map(|column| column.name.as_str()).collect()
}

/// Every row of the table that `path` gives, with its cells joined by `|`.
fn import(space: &Space, table: &str, path: &str) -> Vec<String> {
    space.run(&format!("run lexicon {table} --input {table}={path} --out out"));
    space.rows(&format!("out/{table}"), &columns(table)).iter().map(|row| row.join("|")).collect()
}

const PCZ: &str = "word\tcid\tcluster\tisas\nseal#NN\t2\tsea lion#NN#1:0.1,C##NP#0:0.2,eel#NN#?:0.3\tmammal#NN#0:9.4,animal#NN#?:12\n\
    C##NP\t0\tseal#NN#2:0.5\t\n";
const CLASSES: &str = "cid\thypernyms\tsize\tsenses\n12\tmammal#0:41.2,animal#3:50\t2\tseal#0, Paris, Texas#1\n";

/// A table, a file of the original tools, and its rows.
const ORIGINALS: [(&str, &str, &[&str]); 17] = [
    ("senses", "seal\t1:0.8, otter:0.5\n", &["seal#X#1|seal|X|otter|X|0.5"]),
    (
        "words",
        "otter#NN\t400\n\"\t7\notter#NNS\t12\nC#\t5000000000\n",
        &["\"|X|7", "C#|X|5000000000", "otter|NOUN|412"],
    ),
    (
        "thesaurus",
        "word#NN\tword#NN\t200\nword#NN\tscore#NN\t3\nword#NN\tword#VB\t87\nword#NN\trank#NP\t3\n",
        &["word|NOUN|word|VERB|87.0|1", "word|NOUN|rank|PROPN|3.0|2", "word|NOUN|score|NOUN|3.0|3"],
    ),
    ("word_features", "a\tx#NN#-nn\t2\nb\ty\t2\n", &["a|X|x#NN#-nn|2|2.0|1.0|0", "b|X|y|2|2.0|1.0|1"]),
    ("word_features", "b\ty\na\tx\nb\ty\na\tx\n", &["a|X|x|2|2.0|1.0|0", "b|X|y|2|2.0|1.0|1"]),
    ("word_features", "a\tx\t1.5\na\ty\t2.5\n", &["a|X|y|1|2.5|2.5|1", "a|X|x|1|1.5|1.5|0"]),
    (
        "senses",
        "# settings\nseal\t1\totter, sea lion\t3\n",
        &["seal#X#1|seal|X|otter|X|1.0", "seal#X#1|seal|X|sea lion|X|1.0"],
    ),
    (
        "senses",
        "seal\t0\twalrus\totter:8.0  walrus:9.0\n",
        &["seal#X#0|seal|X|walrus|X|9.0", "seal#X#0|seal|X|otter|X|8.0"],
    ),
    (
        "senses",
        "word\tcid\tkeyword\tcluster\nseal\t7\twalrus\twalrus\nseal\t8\tstamp\tstamp\n",
        &["seal#X#7|seal|X|walrus|X|1.0", "seal#X#8|seal|X|stamp|X|1.0"],
    ),
    (
        "senses",
        PCZ,
        &[
            "C##PROPN#0|C#|PROPN|seal|NOUN|0.5",
            "seal#NOUN#2|seal|NOUN|eel|NOUN|0.3",
            "seal#NOUN#2|seal|NOUN|C#|PROPN|0.2",
            "seal#NOUN#2|seal|NOUN|sea lion|NOUN|0.1",
        ],
    ),
    ("pcz", PCZ, &["C##PROPN#0|seal#NOUN#2|0.5", "seal#NOUN#2|C##PROPN#0|0.2", "seal#NOUN#2|sea lion#NOUN#1|0.1"]),
    ("sense_hypernyms", PCZ, &["seal#NOUN#2|animal||12.0|1|0.2", "seal#NOUN#2|mammal|mammal#NOUN#0|9.4|2|0.1"]),
    ("sense_clues", "seal\t0\totter\t,_@_,:0.5  a_@_b:2\n", &["seal#X#0|a_@_b|2.0|1", "seal#X#0|,_@_,|0.5|2"]),
    ("classes", CLASSES, &["12|Paris, Texas#X#1|Paris, Texas", "12|seal#X#0|seal"]),
    ("class_labels", CLASSES, &["12|animal|animal#X#3|50.0|1|0.2", "12|mammal|mammal#X#0|41.2|2|0.1"]),
    (
        "hypernyms",
        "hyponym\thypernym\tscore\nseal#1\tmammal#0\t2\neel\tfish\t1\n",
        &["eel||fish||1.0|kept", "seal|seal#X#1|mammal|mammal#X#0|2.0|kept"],
    ),
    ("sense_graph", "seal#0\totter#1\t2\notter#1\tseal#0\t3\nseal#0\tseal#0\t1\n", &["otter#X#1|seal#X#0|3.0"]),
];

#[test]
fn the_original_tools_files_become_our_tables() {
    let space = Space::new();
    for (table, content, expected) in ORIGINALS {
        space.write("file.csv", content);
        // Ids that are made from names, and notes that the original files lack, end a row.
        let rows = import(&space, table, "file.csv");
        let agrees = |(row, expected): (&String, &&str)| format!("{row}|").starts_with(&format!("{expected}|"));
        assert!(rows.len() == expected.len() && rows.iter().zip(expected).all(agrees), "{content}: {rows:?}");
    }
}

#[test]
fn hypernym_lists_are_read_in_each_spelling() {
    let space = Space::new();
    let lists = [
        "sea otter#NN ISA mammal#NN\t2\n",
        "hyponym\thypernym\tfreq\nsea otter\tmammal\t2\n",
        "sea otter\tmammal\nsea otter\tmammal\n",
        "\u{feff}My list\r\nCount;Hyponym;Hypernym;note\r\n;;;\r\n2;\"sea otter\";mammal;\r\n",
    ];
    for list in lists {
        space.write("list", list);
        import(&space, "noisy_hypernyms", "list");
        assert_eq!(
            space.rows("out/noisy_hypernyms", &["hyponym", "hypernym", "count"]),
            [["sea otter", "mammal", "2"]]
        );
    }
}

#[test]
fn a_folder_of_parts_is_one_table_and_totals_beside_pruned_counts_are_used() {
    let space = Space::new();
    let files = [
        ("part-00000", "a\tx\t1\n"),
        ("part-00001", "a\tx\t1\n"),
        ("W", "a\t4\nb\t12\n"),
        ("F", "x\t2\ny\t14\n"),
        ("_SUCCESS", ""),
    ];
    files.into_iter().for_each(|(name, content)| space.write(&format!("counts/{name}"), content));
    // PMI = log2(2 · 16 / (4 · 2)).
    assert_eq!(import(&space, "word_features", "counts"), ["a|X|x|2|4.0|2.0|0"]);
}

#[test]
fn our_own_tables_come_back_unchanged_from_parquet_and_from_shuffled_csv() {
    let space = Space::new();
    for schema in schemas().iter().filter(|schema| !schema.internal) {
        let (table, folder) = (schema.name.as_str(), TOY.path("out").join(&schema.name));
        // Features are numbered anew, and ties between their scores fall by their spelling.
        if !folder.exists() || table == "word_features" {
            continue;
        }
        let mut rows = TOY.rows(&format!("out/{table}"), &columns(table));
        if rows.is_empty() {
            continue;
        }
        let expected: Vec<String> = rows.iter().map(|row| row.join("|")).collect();
        assert!(import(&space, table, folder.to_str().unwrap()) == expected, "{table} from Parquet");
        fastrand::Rng::with_seed(1).shuffle(&mut rows);
        let mut csv = csv::Writer::from_path(space.path("table.csv")).unwrap();
        csv.write_record(columns(table)).and_then(|()| rows.iter().try_for_each(|row| csv.write_record(row))).unwrap();
        drop(csv);
        assert!(import(&space, table, "table.csv") == expected, "{table} from CSV");
    }
}

#[test]
fn a_thesaurus_alone_gives_senses_and_classes_and_with_word_counts_the_same_as_the_corpus() {
    let space = Space::new();
    let line = |row: &Vec<String>| format!("{}#{}\t{}#{}\t{}\n", row[0], row[1], row[2], row[3], row[4]);
    space.write("dt", TOY.rows("out/thesaurus", &columns("thesaurus")).iter().rev().map(line).collect::<String>());
    space.run("run lexicon --input thesaurus=dt --out out");
    assert!(!space.rows("out/classes", &["class"]).is_empty());
    // Or its ids would be passed on.
    std::fs::remove_dir_all(space.path("out")).unwrap();
    space.run(&format!("run lexicon --input thesaurus=dt --input words={} --out out", TOY.path("out/words").display()));
    let corpus = TOY.path("toy.txt");
    space.run(&format!("run lexicon classes --corpus {} --set senses.from_uses=false --out whole", corpus.display()));
    for table in ["senses", "classes"] {
        let rows = |out: &str| space.rows(&format!("{out}/{table}"), &columns(table));
        assert!(!rows("out").is_empty() && rows("out") == rows("whole"), "{table}");
    }
}

fn text(cells: &[Option<&str>]) -> ArrayRef {
    Arc::new(StringArray::from(cells.to_vec()))
}

#[test]
fn parquet_may_have_other_orders_and_types_and_what_is_wrong_is_named() {
    let space = Space::new();
    let sound = || -> Vec<(&str, ArrayRef)> {
        vec![
            ("score", Arc::new(UInt64Array::from(vec![1, 2]))),
            ("Word", Arc::new(DictionaryArray::<Int8Type>::from_iter(["seal", "seal"]))),
            ("pos", text(&[Some("NN"), Some("noun")])),
            ("neighbor", Arc::new(LargeStringArray::from(vec!["eel", "otter"]))),
            ("neighbor_pos", text(&[Some("NOUN"); 2])),
            ("comment", text(&[None, None])),
        ]
    };
    space.write("t.parquet", parquet(sound()));
    assert_eq!(import(&space, "thesaurus", "t.parquet"), ["seal|NOUN|otter|NOUN|2.0|1", "seal|NOUN|eel|NOUN|1.0|2"]);

    let faults: [(usize, (&str, ArrayRef), &str); 6] = [
        (0, ("weight", Arc::new(UInt64Array::from(vec![1, 2]))), "needs the column `score`"),
        (0, ("score", text(&[Some("1"); 2])), "`score` needs numbers"),
        (0, ("score", Arc::new(Float64Array::from(vec![1.0, f64::NAN]))), "row 2: the column `score` needs finite"),
        (2, ("pos", text(&[Some("animal"); 2])), "`pos` needs Universal or Penn tags"),
        (3, ("neighbor", text(&[Some("eel"), None])), "row 2: the column `neighbor` is null"),
        (4, ("tag", text(&[Some("NOUN"); 2])), "needs the column `neighbor_pos`"),
    ];
    for (at, column, cause) in faults {
        let mut columns = sound();
        columns[at] = column;
        space.write("t.parquet", parquet(columns));
        space.fails("run lexicon thesaurus --input thesaurus=t.parquet --out out", 1, &["t.parquet", cause]);
    }
}

#[test]
fn faults_in_text_are_named_with_their_line() {
    let space = Space::new();
    let faults = [
        ("thesaurus", "a\tb\t1\na\tc\n", "line 2: expected fields between tabs (word, neighbor, score)"),
        ("thesaurus", "word;neighbor;score\na;b;high\n", "line 2: the column `score` needs numbers"),
        ("thesaurus", "word,neighbor,score\na,,1\n", "line 2: the column `neighbor` is empty"),
        ("thesaurus", "", "no rows"),
        ("words", "a\t1.5\n", "line 1: the column `count` needs whole numbers"),
        ("pcz", "seal\t0\totter, eel\n", "line 1: the column `related_sense` needs senses"),
        ("classes", "class,sense\n1,seal#0\n2,seal#0\n", "`seal#X#0` has more than one `class`"),
    ];
    for (table, content, cause) in faults {
        space.write("file", content);
        space.fails(&format!("run lexicon {table} --input {table}=file --out out"), 1, &[cause]);
    }
}

#[test]
fn damaged_files_never_panic() {
    let space = Space::new();
    for (table, sample, _) in ORIGINALS {
        for seed in 0..fuzz_rounds() / 20 {
            space.write("file", mutated(sample.as_bytes(), &mut fastrand::Rng::with_seed(seed)));
            let said = space.attempt(&format!("run lexicon {table} --input {table}=file --out out"));
            let is_refused =
                said.status == Some(1) && said.stderr.contains("file") && !said.stderr.contains("panicked");
            assert!(said.status == Some(0) || is_refused, "{table}, seed {seed}: {}", said.stderr);
        }
    }
}
