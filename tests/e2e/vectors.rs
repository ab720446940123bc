//! Word vectors, and the senses that are made of them.

use std::sync::LazyLock;

use sensemill_table::Matrix;

use crate::support::Space;
use crate::toy_corpus::{self, TOPICS};

const SMALL: &str = "--set vectors.dimensions=32 --set vectors.epochs=2 --set vectors.sample=0.01 --threads 1";

/// A `sensegram` build of the toy corpus, in `out`.
static TRAINED: LazyLock<Space> = LazyLock::new(|| {
    let space = Space::new();
    space.write("toy.txt", toy_corpus::text(1, 8000));
    space.run(&format!(
        "run sensegram --corpus toy.txt --out out {SMALL} --set thesaurus.neighbors=24 --set senses.connectivity=8"
    ));
    space
});

const WORDS: [(&str, [f32; 3]); 5] = [
    ("the", [1.0, 0.0, 0.25]),
    ("ice_cream", [0.0, -1.5, 2.0]),
    ("C#", [0.5, 0.5, 0.125]),
    ("zero", [0.0, 0.0, 0.0]),
    ("été", [0.75, 0.5, 0.0]),
];

fn text_file() -> String {
    WORDS.iter().map(|(word, [a, b, c])| format!("{word} {a} {b} {c}\n")).collect()
}

fn binary_file(line_end: &str) -> Vec<u8> {
    let row = |(word, values): &(&str, [f32; 3])| {
        [word.as_bytes(), b" ", bytemuck::cast_slice(values), line_end.as_bytes()].concat()
    };
    [b"5 3\n".to_vec()].into_iter().chain(WORDS.iter().map(row)).flatten().collect()
}

/// A model with no n-grams, whose context vectors are its word vectors in reverse.
fn fasttext_file() -> Vec<u8> {
    let head: [i32; 19] = [793_712_314, 12, 3, 5, 5, 1, 5, 1, 2, 2, 0, 0, 0, 100, 0, 0, 5, 5, 0];
    let mut bytes = [bytemuck::cast_slice(&head), bytemuck::cast_slice(&[9i64, -1])].concat();
    WORDS.iter().for_each(|(word, _)| bytes.extend([word.as_bytes(), &[0; 10]].concat()));
    for order in [[0, 1, 2, 3, 4], [4, 3, 2, 1, 0]] {
        bytes.extend(
            [&[0], bytemuck::cast_slice(&[5u64, 3]), bytemuck::cast_slice(&order.map(|at| WORDS[at].1))].concat(),
        );
    }
    bytes
}

fn vectors_of(space: &Space, table: &str) -> Vec<(String, Vec<f32>)> {
    let matrix = Matrix::open(&space.path(&format!("{table}.npy"))).unwrap();
    space
        .rows(table, &["word"])
        .into_iter()
        .zip(matrix.each_row())
        .map(|(row, vector)| (row[0].clone(), vector.to_vec()))
        .collect()
}

#[test]
fn every_layout_gives_the_same_vectors() {
    let space = Space::new();
    space.write("glove.txt", text_file());
    space.write("words.vec", format!("\u{feff}5 3\r\n\r\n{}", text_file().replace('\n', " \r\n")));
    space.write("c.bin", binary_file("\n"));
    space.write("gensim.bin.zst", zstd::encode_all(&binary_file("")[..], 1).unwrap());
    space.write("fasttext.bin", fasttext_file());
    space.write("words.txt", WORDS.map(|(word, _)| word).join("\n"));
    Matrix::write(&space.path("matrix.npy"), 3, WORDS.iter().map(|(_, values)| &values[..])).unwrap();
    let mut expected = WORDS.map(|(word, values)| (word.replace('_', " "), values.to_vec())).to_vec();
    expected.sort_by(|a, b| a.0.cmp(&b.0));
    for file in
        ["glove.txt", "words.vec", "c.bin", "gensim.bin.zst", "matrix.npy --input vectors=words.txt", "fasttext.bin"]
    {
        space.run(&format!("run sensegram vectors --input vectors={file} --out out"));
        assert_eq!(vectors_of(&space, "out/vectors"), expected, "{file}");
        assert_eq!(
            space.run("export word2vec --out out").stdout.replace(".0", ""),
            format!("5 3\n{}", text_file()).replace(".0", "")
        );
    }
    assert_eq!(vectors_of(&space, "out/context_vectors")[2], ("the".into(), WORDS[4].1.to_vec()));
    space.run("export word2vec --out out --to again.bin");
    assert_eq!(std::fs::read(space.path("again.bin")).unwrap(), binary_file("\n"));
}

#[test]
fn a_bad_file_is_refused_with_its_place_and_cause() {
    let space = Space::new();
    let (binary, fasttext) = (binary_file("\n"), fasttext_file());
    let cases: [(&[u8], &[&str]); 9] = [
        (&binary[..binary.len() - 6], &["vector 5", "cut short"]),
        (&fasttext[..fasttext.len() - 6], &["cut short"]),
        (b"3 2\na 1 2\nb 3 4\n", &["holds 2 vectors", "promises 3"]),
        (b"2 2\na 1 2\nb 3\n", &["line 3", "2 numbers, but found 1"]),
        (b"2 2\na 1 2 3\nb 3 4 5\n", &["line 2", "but found 3"]),
        (b"a 1 2\nb NaN 4\n", &["line 2", "`b` holds NaN"]),
        (b"a 1 2\nb\xC3 3 4\nc 5 6\n", &["line 2", "not UTF-8", "skip_bad_words"]),
        (b"1 99999999999\n", &["dimensions"]),
        (b"", &["empty"]),
    ];
    for (content, words) in cases {
        space.write("bad.vec", content);
        space.fails("run sensegram --input vectors=bad.vec --out out", 1, &[&["bad.vec"], words].concat());
    }
    space.write("odd.vec", b"a 1 2\nb\xC3 3 4\nc 5 6\na 7 8\n");
    let said = space.run("run sensegram vectors --input vectors=odd.vec --out out --set vectors.skip_bad_words=true");
    let said = said.stdout + &said.stderr;
    assert!(said.contains("not UTF-8: 1") && said.contains("repeats: 1"), "{said}");
    assert_eq!(vectors_of(&space, "out/vectors"), [("a".into(), vec![1.0, 2.0]), ("c".into(), vec![5.0, 6.0])]);
}

#[test]
fn few_words_get_only_real_neighbours_and_case_variants_pool_theirs() {
    let space = Space::new();
    space.write("few.txt", text_file() + "The 0 -1 1.5\n");
    for pipeline in ["sensegram", "egvi"] {
        space.run(&format!("run {pipeline} --input vectors=few.txt --out {pipeline}"));
        let rows = space.rows(&format!("{pipeline}/thesaurus"), &["word", "neighbor"]);
        let of_the: Vec<&str> = rows.iter().filter(|row| row[0] == "the").map(|row| row[1].as_str()).collect();
        assert_eq!((rows.len(), of_the), (12, vec!["ice cream", "été", "c#"]));
    }
}

#[test]
fn a_matrix_is_part_of_the_build() {
    let space = Space::new();
    space.write("glove.txt", text_file());
    space.run("run sensegram --input vectors=glove.txt --out out");
    space.run("snapshot copy --out out");
    let expected = vectors_of(&space, "copy/vectors");
    let stored = space.path("out/vectors.npy").canonicalize().unwrap();
    std::fs::remove_file(&stored).unwrap();
    Matrix::write(&stored, 3, [0.5; 15].chunks(3)).unwrap();
    space.run("run sensegram --out out");
    assert_eq!(vectors_of(&space, "out/vectors"), expected);
    space.write("mine/vectors.npy", "the user's own");
    space.fails("run sensegram --input vectors=glove.txt --out mine", 1, &["vectors.npy is in the way"]);
}

/// For each sense of the word, the topic that most of its members have.
fn topics_of(space: &Space, table: &str, word: &str) -> Vec<&'static str> {
    let rows = space.rows(table, &["sense", "word", "member"]);
    let topic = |rows: &[Vec<String>]| {
        let own =
            |topic: &&toy_corpus::Topic| rows.iter().filter(|row| topic.contexts().contains(&row[2].as_str())).count();
        TOPICS.iter().max_by_key(own).unwrap().hypernym
    };
    let mut topics: Vec<_> = rows.chunk_by(|a, b| a[0] == b[0]).filter(|rows| rows[0][1] == word).map(topic).collect();
    topics.sort_unstable();
    topics.dedup();
    topics
}

#[test]
fn trained_vectors_split_a_homonym_and_one_thread_repeats_them() {
    assert_eq!(topics_of(&TRAINED, "out/senses", "python"), ["program", "reptile"]);
    let nearest = TRAINED.json("show viper --out out")["senses"][0]["nearest"][0].as_str().unwrap().to_owned();
    assert!(
        TOPICS[0].contexts().contains(&nearest.split('#').next().unwrap()) && !nearest.starts_with("viper"),
        "{nearest}"
    );
    let space = Space::new();
    let corpus = TRAINED.path("toy.txt");
    space.run(&format!("run sensegram vectors --corpus {} --out out {SMALL}", corpus.display()));
    assert_eq!(vectors_of(&space, "out/context_vectors"), vectors_of(&TRAINED, "out/context_vectors"));
}

#[test]
fn egvi_splits_a_word_that_lies_between_two_groups_and_names_each() {
    let (space, mut rng) = (Space::new(), fastrand::Rng::with_seed(1));
    let mut line = |word: &str, topics: &[usize]| {
        let value = |axis| f32::from(u8::from(topics.contains(&axis))) + (rng.f32() - 0.5) / 4.0;
        format!("{word} {}\n", (0..12).map(value).map(|value| value.to_string()).collect::<Vec<_>>().join(" "))
    };
    let mut file = line("python", &[0, 1]);
    for (axis, topic) in TOPICS.iter().enumerate() {
        topic.members.split(' ').skip(1).for_each(|word| file += &line(word, &[axis]));
    }
    space.write("toy.vec", file);
    space.run("run egvi --input vectors=toy.vec --out out --set senses.neighbors=22 --set senses.connectivity=10");
    assert_eq!(topics_of(&space, "out/senses", "python"), ["program", "reptile"]);
    let members = space.rows("out/senses", &["sense", "member"]);
    assert!(space.rows("out/sense_summary", &["sense", "label"]).iter().all(|keyword| members.contains(keyword)));
}

#[test]
fn similarity_is_scored_by_words_by_senses_and_in_context() {
    let space = Space::new();
    let out = TRAINED.path("out").display().to_string();
    space.write(
        "pairs.txt",
        "reptiles\tviper\t9\npear\tmango\t8\nviper\tguitar\t2\npear\tcompiler\t1\npear\tunheard\t5\n",
    );
    let scores = space.json(&format!("eval similarity --gold pairs.txt --out {out}"));
    assert!(scores["spearman"].as_f64() > Some(0.5) && scores["maxsim"].as_f64() > Some(0.5), "{scores}");
    assert_eq!(scores["coverage"], 0.8);
    let row = |context: &str, other: &str, score| {
        format!(
            "1\tpython\tn\t{other}\tn\t{context} <b> python </b>\ta <b> {other} </b>\t{score}{}\n",
            "\t5".repeat(10)
        )
    };
    let (snake, code) = ("gecko , iguana , tortoise , turtle or", "linker , debugger , parser , editor or");
    space.write(
        "scws.txt",
        [row(snake, "viper", 9), row(snake, "compiler", 1), row(code, "viper", 1), row(code, "compiler", 9)].concat(),
    );
    let scores = space.json(&format!("eval similarity --gold scws.txt --out {out}"));
    assert!(scores["spearman"] == 0.0 && scores["avgsimc"].as_f64() > Some(0.8), "{scores}");
}

#[test]
fn the_files_of_a_sensegram_model_agree_with_each_other() {
    let space = Space::new();
    space.run(&format!("export sensegram --out {} --to model", TRAINED.path("out").display()));
    let lines = |name: &str| -> Vec<String> {
        let text = std::fs::read_to_string(space.path(&format!("model/model.{name}"))).unwrap();
        text.lines().filter(|line| line.starts_with("python")).map(String::from).collect()
    };
    let priors = lines("sense_vectors.inventory.csv");
    let sum: f32 = priors.iter().map(|line| line.split_once('\t').unwrap().1.parse::<f32>().unwrap()).sum();
    assert!(priors[1].starts_with("python#2\t") && (sum - 1.0).abs() < 1e-4);
    assert_eq!(
        [lines("sense_vectors").len(), lines("clusters").len(), lines("word_vectors").len()],
        [priors.len(), priors.len(), 1]
    );
    assert_eq!(lines("sense_vectors")[1].split(' ').count(), 33);
}

#[test]
fn clean_frees_the_matrices_of_earlier_builds() {
    let space = Space::new();
    space.write("words.txt", text_file());
    for words in [3, 4] {
        space
            .run(&format!("run sensegram vectors --input vectors=words.txt --set vectors.max_words={words} --out out"));
    }
    let pattern = format!("{}/**/vectors.npy", space.path("out/.store/stages").display());
    let matrices = || glob::glob(&pattern).unwrap().count();
    assert_eq!(matrices(), 2);
    space.run("clean --out out");
    assert_eq!(matrices(), 1);
    assert!(space.path("out/vectors.npy").exists());
}
