//! `sensemill eval`, on builds small enough to score by hand.

use serde_json::Value;

use crate::support::{Space, TOY};
use crate::toy_corpus::TOPICS;
use crate::wordnet::{linked_toy, toy_resource};

const RESOURCE: &str = "synset,lemmas,hypernyms
animal,animal,
fish,fish,animal
snake,snake,animal
trout,trout,fish
pike,pike,fish
carp,carp,fish
eel,eel,fish
cobra,cobra,snake
piano,piano,
";

/// A build of the given tables alone, in `out`, beside `wn.csv`.
fn supplied(tables: &[(&str, &str)]) -> Space {
    let space = Space::new();
    space.write("wn.csv", RESOURCE);
    let (mut stages, mut inputs) = (String::new(), String::new());
    for (table, rows) in tables {
        space.write(&format!("{table}.csv"), rows);
        stages += &format!(" {table}");
        inputs += &format!(" --input {table}={table}.csv");
    }
    space.run(&format!("run lexicon{stages}{inputs} --out out"));
    space
}

#[track_caller]
fn assert_scores(scores: &Value, expected: &[(&str, f64)]) {
    for (name, value) in expected {
        assert!(scores[name].as_f64().is_some_and(|found| (found - value).abs() < 1e-6), "{name} in {scores}");
    }
}

const THESAURUS: &str = "word,pos,neighbor,neighbor_pos,score,rank
trout,NOUN,trouts,NOUN,4,1
trout,NOUN,pike,NOUN,3,2
trout,NOUN,cobras,NOUN,2,3
trout,NOUN,piano,NOUN,1,4
pike,NOUN,trout,NOUN,3,1
cobra,NOUN,pike,NOUN,1,1
piano,NOUN,organ,NOUN,1,1
";

#[test]
fn a_thesaurus_scores_the_path_similarity_of_ten_neighbours() {
    let space = supplied(&[("thesaurus", THESAURUS)]);
    space.write("words.txt", "trout\neel\n");
    // `pike` is 2 edges from `trout` and `cobra` 4; the word's own plural is passed over, and `eel` has no entry.
    let scores = space.json("eval thesaurus --gold wn.csv --words words.txt --out out");
    assert_scores(&scores, &[("listed", (1.0 / 3.0 + 1.0 / 5.0) / 10.0 / 2.0), ("words", 2.0)]);
    space.fails("eval thesaurus --out out", 2, &["--gold"]);
}

#[test]
fn similarity_reads_each_publishers_layout() {
    let space = supplied(&[("thesaurus", THESAURUS)]);
    let layouts = [
        "Trout\tpike\t9\r\ntrout\tcobra\t5\r\ntrout\tpiano\t1\r\ntrout\tsea bass\t7",
        "trout-n pike-n 9.0\ntrout-n cobra-n 5.0\ntrout-n piano-n 1.0\ntrout-n bass-n 7.0\n",
        "#id;word1;word2;score;\n0;trout;pike;9,0;\n1;trout;cobra;5;\n2;trout;piano;1;\n3;trout;bass;7;\n",
        ",word1,word2,similarity\n0,trout,pike,9\n1,trout,cobra,5\n2,trout,piano,1\n3,trout,bass,7\n",
    ];
    for layout in layouts {
        space.write("gold.txt", layout);
        // The cosines of the three known pairs fall as the judgements do.
        let scores = space.json("eval similarity --gold gold.txt --out out");
        assert_scores(&scores, &[("spearman", 1.0), ("coverage", 0.75), ("spearman_all", 0.4), ("pairs", 4.0)]);
    }
    space.write("answers.txt", "pike trout 0.1\ntrout cobra 0.5\n");
    let scores = space.json("eval similarity --gold gold.txt --answers answers.txt");
    assert_scores(&scores, &[("spearman", -1.0), ("coverage", 0.5)]);
    space.write("gold.txt", "trout pike 9\ntrout cobra high\n");
    space.fails("eval similarity --gold gold.txt --out out", 1, &["gold.txt, line 2", "`high`"]);
    space.write("gold.txt", "trout pike n/a\ntrout cobra 5\n");
    space.fails("eval similarity --gold gold.txt --out out", 1, &["line 1", "`n/a`"]);
    space.fails("eval similarity --gold gold.txt", 2, &["--out"]);
}

#[test]
fn an_exact_measure_is_scored_with_no_build() {
    let space = Space::new();
    space.write("wn.csv", RESOURCE);
    // The paths have 1, 2 and 4 edges, and the judges swap the first two.
    space.write("gold.tsv", "trout\tfish\t8\ntrout\tpike\t9\ntrout\tcobra\t1\ntrout\tzander\t9\n");
    let scores = space.json("eval similarity --gold gold.tsv --wordnet wn.csv");
    assert_scores(&scores, &[("spearman", 0.5), ("coverage", 0.75)]);
}

#[test]
fn hypernyms_are_scored_on_labelled_pairs_or_against_a_resource() {
    let pairs = "hyponym,hypernym,count\ntrout,fish,9\ntrout,piano,5\ncobra,animal,2\ntrout,thing,1\nzander,fish,1\n";
    let space = supplied(&[("noisy_hypernyms", pairs)]);
    space.write("gold.tsv", "trout\tfish\thyper\ntrout\tpiano\trandom\ncobra\tanimal\thyper\npike\tfish\thyper\n");
    let expected = [("average_precision", (1.0 + 2.0 / 3.0 + 3.0 / 4.0) / 3.0), ("recall", 2.0 / 3.0)];
    assert_scores(&space.json("eval hypernymy --gold gold.tsv --out out"), &expected);
    assert_scores(&space.json("eval hypernymy --gold gold.tsv --answers noisy_hypernyms.csv"), &expected);
    let scores = space.json("eval hypernymy --gold wn.csv --out out");
    assert_scores(&scores, &[("noisy.precision", 2.0 / 3.0), ("noisy.right", 2.0)]);
    let inputs = "--input noisy_hypernyms=noisy_hypernyms.csv --input wordnet=wn.csv";
    space.run(&format!("run lexicon noisy_hypernyms wordnet_synsets {inputs} --out linked"));
    assert_eq!(space.json("eval hypernymy --out linked"), scores);
}

#[test]
fn scores_are_compared_with_their_precision_a_tenth_at_a_time() {
    let rows = TOPICS[3].members.split(' ').map(|fish| format!("{fish},fish,0.85,1\n{fish},fruit,0.25,0\n"));
    let space = supplied(&[("hypernyms", &format!("hyponym,hypernym,score,shown\n{}", rows.collect::<String>()))]);
    space.write("topics.tsv", toy_resource(&[]));
    let scores = space.json("eval hypernymy --gold topics.tsv --out out");
    let expected = [
        ("denoised.precision", 1.0),
        ("with_doubtful.precision", 0.5),
        ("calibration.80_to_90.precision", 1.0),
        ("calibration.20_to_30.precision", 0.0),
    ];
    assert_scores(&scores, &expected);
    // Only the words that were not fitted on count.
    assert!(scores["calibration.80_to_90.pairs"].as_u64() < Some(12), "{scores}");
}

#[test]
fn a_sense_is_coherent_with_three_near_members() {
    let members = [(0, "pike"), (0, "carp"), (0, "eel"), (1, "cobra"), (1, "piano"), (1, "fish")];
    let rows = members.map(|(number, member)| format!("trout#NOUN#{number},trout,NOUN,{member},NOUN,1\n")).concat();
    let space = supplied(&[("senses", &format!("sense,word,pos,member,member_pos,weight\n{rows}"))]);
    space.write("words.txt", "trout\npike\neel\ncarp\n");
    let scores = space.json("eval senses --gold wn.csv --words words.txt --out out");
    assert_scores(&scores, &[("covered", 0.25), ("per_word", 0.5), ("coherent", 0.5)]);
}

#[test]
fn the_toy_build_scores_well_against_its_own_topics() {
    let space = Space::new();
    space.write("topics.tsv", toy_resource(&[]));
    let score = |task: &str| space.json(&format!("eval {task} --gold topics.tsv --out {}", TOY.path("out").display()));
    // Sisters are two edges apart, which scores a third.
    assert!(score("thesaurus")["frequent"].as_f64().unwrap() > 0.3);
    assert!(score("senses")["coherent"].as_f64().unwrap() > 0.9);
    assert!(score("classes")["hpc_score"].as_f64().unwrap() > 0.0);
}

#[test]
fn hidden_links_and_removed_synsets_come_back() {
    let scores = linked_toy("").json("eval links --out out");
    assert_scores(&scores, &[("types.accuracy", 1.0), ("gaps.found", 1.0), ("gaps.relinked", 0.0)]);
    assert!(scores["types.most_frequent"].as_f64().unwrap() <= 0.5, "{scores}");
    assert!(scores["recall"].as_f64() > scores["first_sense.recall"].as_f64(), "{scores}");
}

#[test]
fn a_treebank_is_scored_with_the_built_in_model() {
    let space = Space::new();
    let words = "1 The the DET _ _ 2 det _ _\n2 dogs dog NOUN _ _ 3 nsubj _ _\n3 barked bark VERB _ _ 0 root _ _\n\
                 4 . . NOUN _ _ 3 punct _ _\n\n";
    space.write("gold.conllu", words.replace(' ', "\t"));
    assert_scores(&space.json("eval treebank --gold gold.conllu"), &[("upos", 0.75), ("las", 1.0)]);
    space.fails("eval treebank --gold gold.conllu --model gold.conllu", 1, &["gold.conllu"]);
}

#[test]
fn the_baselines_of_twsi_abstain_where_the_system_does() {
    let space = Space::new();
    let header =
        "context_id\ttarget\ttarget_pos\ttarget_position\tgold_sense_ids\tpredict_sense_ids\tgolden_related\tcontext\n";
    let rows = "1\tpython\tn\t0,6\t0\t0\tcobra:1\tpython\n2\tpython\tn\t0,6\t1\t0\tperl:1\tpython\n\
        3\tbass\tn\t0,4\t0\t-1\ttrout:1\tbass\n4\tbass\tn\t0,4\t1\t-1\tcello:1\tbass\n";
    space.write("Dataset-TWSI.csv", header.to_owned() + rows);
    // One of two answers is right, among four instances, and the one sense that it uses can do no better.
    let scores = space.json("eval wsi --gold Dataset-TWSI.csv --answers Dataset-TWSI.csv");
    assert_scores(&scores, &["f1", "one_sense.f1", "upper_bound.f1"].map(|name| (name, 1.0 / 3.0)));
}
