//! Senses from uses, on text in which each use's sense is known.

use std::sync::LazyLock;

use serde_json::Value;

use crate::support::Space;
use crate::toy_corpus::{self, TOPICS};

/// The toy text, in which `cobra`, `viper` and `lizard` are all written `crane`, and so is `harp` after "concert".
/// Beside it, the number of times that each meaning is used.
static PLANTED: LazyLock<(Space, [usize; 2])> = LazyLock::new(|| {
    let text = toy_corpus::text(3, 12_000);
    let uses =
        [["cobra", "viper", "lizard"].map(|it| text.matches(it).count()).iter().sum(), text.matches("harp").count()];
    let text = text.replace("cobra", "crane").replace("viper", "crane").replace("lizard", "crane");
    let (space, mut is_term) = (Space::new(), false);
    let harps = text.split("harp").map(String::from).reduce(|before, after| {
        is_term = !is_term;
        before + if is_term { "concert crane" } else { "crane" } + &after
    });
    space.write("text.txt", harps.unwrap());
    space.write("terms.txt", "concert crane\n");
    space.run("run lexicon --corpus text.txt --input terms=terms.txt --out out");
    (space, uses)
});

fn noun_senses(space: &Space, word: &str, out: &str) -> Vec<Value> {
    let entry = space.json(&format!("show {word} --out {out}"));
    entry["senses"].as_array().unwrap().iter().filter(|sense| sense["pos"] == "NOUN").cloned().collect()
}

fn answer(space: &Space, out: &str, word: &str, text: &str) -> (String, f64) {
    let output = space.command(&format!("wsd --json --word {word} --out {out}")).arg(text).output().unwrap();
    let answer: Value = serde_json::from_slice(&output.stdout).unwrap();
    (answer["sense"].as_str().unwrap().to_owned(), answer["confidence"].as_f64().unwrap())
}

const REPTILE: &str = "The hunter trapped the venomous crane in the swamp.";
const INSTRUMENT: &str = "The student tuned the mellow crane in the studio.";

#[test]
fn each_meaning_gets_its_share_members_and_examples_with_the_uses_inside_terms() {
    let (space, uses) = &*PLANTED;
    let senses = noun_senses(space, "crane", "out");
    assert_eq!(senses.len(), 2);
    for ((sense, topic), count) in senses.iter().zip([&TOPICS[0], &TOPICS[2]]).zip(uses) {
        // Without the uses in "concert crane" the second would have half its share.
        let (share, expected) = (sense["share"].as_f64().unwrap(), *count as f64 / (uses[0] + uses[1]) as f64);
        assert!((share - expected).abs() < 0.03, "{share} for {expected}");
        let is_own = |word: &str| topic.members.split(' ').any(|member| member == word) || word == "concert crane";
        assert!(sense["members"].as_array().unwrap()[..5].iter().all(|it| is_own(it.as_str().unwrap())), "{sense}");
        let example = sense["examples"][0]["text"].as_str().unwrap();
        assert!(topic.contexts().iter().filter(|word| example.contains(**word)).count() >= 2, "{example}");
    }
}

#[test]
fn confidence_needs_a_context_like_the_sense_s_own() {
    let space = &PLANTED.0;
    let [reptile, instrument] = [REPTILE, INSTRUMENT].map(|text| answer(space, "out", "crane", text));
    assert_eq!([&*reptile.0, &*instrument.0], ["crane#NOUN#0", "crane#NOUN#1"]);
    assert!(reptile.1 > 0.8 && instrument.1 > 0.8, "{reptile:?} {instrument:?}");
    assert!(answer(space, "out", "crane", "crane").1 <= 0.5);
    let [usual, foreign] = ["tuned the mellow violin in the studio", "installed the portable violin in the server"]
        .map(|text| answer(space, "out", "violin", &format!("The student {text}.")));
    assert!(usual.0 == foreign.0 && usual.1 > 0.7 && foreign.1 < 0.3, "{usual:?} {foreign:?}");
}

#[test]
fn the_uses_of_a_dropped_sense_fit_no_other_and_merged_senses_keep_theirs() {
    let (space, text) = (Space::new(), |name| PLANTED.0.path(name).display().to_string());
    let run = format!(
        "run lexicon senses --corpus {} --input terms={} --input edits=edits.tsv",
        text("text.txt"),
        text("terms.txt")
    );
    space.write("edits.tsv", "drop-sense\tcrane~violin\n");
    space.run(&format!("{run} --out out"));
    assert!(answer(&space, "out", "crane", REPTILE).1 > 0.5 && answer(&space, "out", "crane", INSTRUMENT).1 < 0.1);
    space.write("edits.tsv", "merge-senses\tcrane~violin\tcrane~gecko\n");
    space.run(&format!("{run} --out out"));
    assert_eq!(noun_senses(&space, "crane", "out").len(), 1);
    assert!([REPTILE, INSTRUMENT].iter().all(|text| answer(&space, "out", "crane", text).1 > 0.5));
}

#[test]
fn senses_from_neighbours_alone_are_a_setting_away() {
    let space = Space::new();
    space.write("text.txt", toy_corpus::text(1, 6000));
    space.run("run lexicon sense_examples --corpus text.txt --set senses.from_uses=false --out out");
    assert!(!space.path("out/sense_centres").exists() && !space.rows("out/sense_examples", &["sense"]).is_empty());
    assert_eq!(answer(&space, "out", "violin", "The student installed the violin.").1, 1.0);
    space.fails("wsd violin --model uses --out out", 1, &["no table"]);
}

#[test]
fn a_labelled_sample_is_scored() {
    let (space, out) = (Space::new(), PLANTED.0.path("out").display().to_string());
    let row = |(text, sense): (&str, &str)| {
        let start = text.find("crane").unwrap() + 3;
        format!("crane.n\t{sense}\t{start}\t{}\t“É {text}\r\n", start + 5)
    };
    let rows: String = [(REPTILE, "a"), (REPTILE, "a"), (INSTRUMENT, "b"), (INSTRUMENT, "b")].map(row).concat();
    space.write("sample.tsv", format!("Word\tSense\tStart\tEnd\tSentence\r\n{rows}"));
    let scores = space.json(&format!("eval wsi --gold sample.tsv --out {out} --save ours.key"));
    let figures = ["f1", "ari", "used", "sure_wrong", "one_sense.ari"].map(|name| scores[name].as_f64().unwrap());
    assert_eq!(figures, [1.0, 1.0, 2.0, 0.0, 0.0]);
    assert_eq!(space.json("eval wsi --gold sample.tsv --answers ours.key"), scores);
    space.write("bad.tsv", "word\tsense\tstart\tend\tsentence\ncrane\ta\t40\t45\tA crane.\n");
    space.fails(&format!("eval wsi --gold bad.tsv --out {out}"), 1, &["bad.tsv, line 2", "`40` to `45`"]);
}

#[test]
fn a_tag_that_a_frequent_word_seldom_has_gets_no_sense() {
    let (nouns, verbs) = (
        ["otter", "beaver", "mink", "seal", "walrus", "badger", "weasel", "marten"],
        ["chase", "follow", "watch", "bite", "greet", "avoid", "circle", "sniff"],
    );
    let mut rng = fastrand::Rng::with_seed(1);
    let sentence = |number: usize| {
        // "otter" is a verb 10 times, and "badger" 60.
        let verb = if number % 600 == 1 {
            "otter"
        } else if number % 100 == 2 {
            "badger"
        } else {
            verbs[rng.usize(..8)]
        };
        let [subject, object] = [(); 2].map(|()| nouns[rng.usize(..8)]);
        let tokens = [
            (&*number.to_string(), "NUM", 2, "nummod"),
            (subject, "NOUN", 3, "nsubj"),
            (verb, "VERB", 0, "root"),
            (object, "NOUN", 3, "obj"),
        ]
        .map(|(word, tag, head, relation)| format!("{word}\t{word}\t{tag}\t_\t_\t{head}\t{relation}\t_\t_"));
        String::from_iter((1..).zip(tokens).map(|(id, token)| format!("{id}\t{token}\n"))) + "\n"
    };
    let space = Space::new();
    space.write("text.conllu", String::from_iter((0..6000).map(sentence)));
    space.run("run lexicon senses --corpus text.conllu --out out");
    let senses = space.rows("out/sense_summary", &["sense"]).concat();
    let has = |name: &str| senses.iter().any(|sense| sense == name);
    assert_eq!(["otter#NOUN#0", "badger#VERB#0", "otter#VERB#0"].map(has), [true, true, false]);
}
