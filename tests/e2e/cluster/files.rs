use std::fs::File;
use std::io::Write;
use std::process::Stdio;
use std::sync::Arc;

use arrow_array::{ArrayRef, Float64Array, Int64Array, RecordBatch};
use parquet::arrow::ArrowWriter;

use crate::corpora::parquet;
use crate::support::Space;

/// With the local step `together`, the sense graph is the graph as it was read.
const ECHO: &str = "cluster graph -l together";
const EDGES: &str = "1#0\t2#0\t0.500000\n2#0\t3#0\t2.000000\n";

#[test]
fn every_layout_gives_the_same_edges() {
    let space = Space::new();
    for text in [
        "1\t2\t0.5\n3\t2\t2\n2\t1\t0.25\n3\t3\t1\n1\t3\t0\n",
        "\u{feff}1 \t2\t.5\t\r\n\r\n\t\t\r\n2\t3\t2e0",
        "# A comment\n# From\tTo\n1  2 0.5\n2 3 2\n",
        "1,2,0.5\n2,3,2\n",
        "1,2,0.5\r2,3,2\r",
        "1 2 0,5\n2 3 2,0\n",
        "sep=;\nfrom;to;weight;remark\n1;2;0,5;\"seen\ntwice\"\n2;3;2;\nTotal;;2,5;\n",
        "Our graph\n\n1|2|0.5\n2|3|2\n",
        "```tsv\nu\tv\tstrength\n1\t2\t0.5\n2\t3\t2\n```\n",
        "1 2 {'kind': 'a b', 'weight': 0.5}\n2 3 {'weight': np.float64(2.0), 'year': 1999}\n",
        "1,2,{'kind': 'a b', 'weight': 0.5}\n2,3,{'weight': 2}\n",
        "A title;;\n\nWeight;Note;Target;Source\n0.5;\"a;b\";2;1\n2;;3;2\n",
        "\"\",\"from\",\"to\",\"weight\"\r\n\"7\",\"1\",\"2\",0.5\r\n\"8\",\"2\",\"3\",2\r\n",
        "\"a\"\t\"b\"\t\"score\"\n\"1\"\t\"2\"\t0.5\n\"2\"\t\"3\"\t2\n",
    ] {
        space.write("edges", text);
        assert_eq!(space.run(&format!("{ECHO} edges")).stdout, EDGES, "{text:?}");
    }
    for text in ["a b {}\n", "source,target,remark\na,b,seen\n", "a\tb\t\n"] {
        space.write("edges", text);
        assert_eq!(space.run(&format!("{ECHO} edges")).stdout, "a#0\tb#0\t1.000000\n", "{text:?}");
    }
    space.write("edges", "source\ttarget\t2\n\"a\tb, c\n");
    assert_eq!(space.run(&format!("{ECHO} edges")).stdout, "\"a#0\tb, c#0\t1.000000\nsource#0\ttarget#0\t2.000000\n");
}

#[test]
fn a_name_is_one_node_however_its_accents_and_spaces_were_typed() {
    let space = Space::new();
    space.write("edges", "cafe\u{301}\tice\u{a0}cream\t2\ncafé\tcafe\u{301}\t1\nice cream\tcafé\t3\n");
    assert_eq!(space.run(&format!("{ECHO} edges")).stdout, "café#0\tice cream#0\t3.000000\n");
}

#[test]
fn the_index_of_a_data_frame_is_no_weight() {
    let space = Space::new();
    let column = |value: i64| Arc::new(Int64Array::from(vec![value])) as ArrayRef;
    space.write("edges", parquet(vec![("source", column(1)), ("target", column(2)), ("__index_level_0__", column(7))]));
    assert_eq!(space.run(&format!("{ECHO} edges")).stdout, "1#0\t2#0\t1.000000\n");
}

#[test]
fn compressed_text_comes_through_a_pipe() {
    let mut child =
        Space::new().command(ECHO).current_dir("/").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(&zstd::encode_all(&b"1\t2\t0.5\n2\t3\t2\n"[..], 1).unwrap()).unwrap();
    assert_eq!(child.wait_with_output().unwrap().stdout, EDGES.as_bytes());
}

#[test]
fn parquet_is_read_from_a_file_or_a_folder() {
    let space = Space::new();
    space.write("edges/_SUCCESS", "done");
    let write = |weights: [f64; 2]| {
        let columns: [(&str, ArrayRef); 3] = [
            ("weight", Arc::new(Float64Array::from(weights.to_vec()))),
            ("src", Arc::new(Int64Array::from(vec![1, 2]))),
            ("dst", Arc::new(Int64Array::from(vec![2, 3]))),
        ];
        let (batch, file) =
            (RecordBatch::try_from_iter(columns).unwrap(), File::create(space.path("edges/part")).unwrap());
        let mut writer = ArrowWriter::try_new(file, batch.schema(), None).unwrap();
        writer.write(&batch).and_then(|()| writer.close()).unwrap();
    };
    write([0.5, 2.0]);
    assert_eq!(space.run(&format!("{ECHO} edges")).stdout, EDGES);
    write([0.5, -2.0]);
    space.fails("cluster cw edges/part", 1, &["row 2", "negative"]);
}

#[test]
fn the_first_bad_line_is_named_and_nothing_is_written() {
    let (space, filler) = (Space::new(), "one\tother\t1\n".repeat(30_000));
    let faults: [(&[u8], &str); 8] = [
        (b"a\tb\t-1", "negative"),
        (b"a\tb\t", "the weight is empty"),
        (b"a\tb\tNaN", "not a finite number"),
        (b"a\tb\t1,500", "thousands separator"),
        (b"a b 1", "expected two nodes"),
        (b"a\tb\t1\t2", "expected two nodes"),
        (b"\tb\t1", "no name"),
        (b"caf\xe9\tb\t1", "not UTF-8"),
    ];
    for (line, cause) in faults {
        space.write("bad.tsv", [filler.as_bytes(), line, b"\n", filler.as_bytes(), b"later"].concat());
        space.fails("cluster cw bad.tsv -o out.tsv --threads 4", 1, &["bad.tsv, line 30001", cause]);
    }
    assert!(!space.path("out.tsv").exists());
    for (text, causes) in [
        ("a,b\n\"c,d\ne,f\n", ["line 2", "never closed"]),
        ("a\tb\nc\t\"d\ne\"\n", ["line 2", "a line end"]),
        ("\"a\nb\"\tc\nd\te\n", ["line 1", "a line end"]),
        ("from;score\nheron;2\n", ["line 1", "needs the columns source and target"]),
        ("a b 1\nc\td\t1\n", ["line 1", "expected two nodes"]),
        ("source,target\n", ["bad.csv", "no edges"]),
        ("", ["bad.csv", "no edges"]),
    ] {
        space.write("bad.csv", text);
        space.fails("cluster cw bad.csv", 1, &causes);
    }
}
