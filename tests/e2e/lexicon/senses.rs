use std::collections::{BTreeMap, BTreeSet};

use crate::support::{Space, TOY};
use crate::toy_corpus::TOPICS;

fn in_topic(topic: usize, word: &str) -> bool {
    TOPICS[topic].members.split(' ').any(|member| member == word)
}

/// The topic of each noun sense of a topic's word: the one that most of its members belong to.
fn topics_of_senses() -> BTreeMap<String, usize> {
    let mut members = BTreeMap::<String, Vec<String>>::new();
    for row in TOY.rows("out/senses", &["sense", "word", "pos", "member"]) {
        if row[2] == "NOUN" && (0..TOPICS.len()).any(|topic| in_topic(topic, &row[1])) {
            members.entry(row[0].clone()).or_default().push(row[3].clone());
        }
    }
    let topic = |members: &[String]| {
        (0..TOPICS.len()).max_by_key(|&topic| members.iter().take(10).filter(|word| in_topic(topic, word)).count())
    };
    members.into_iter().map(|(sense, members)| (sense, topic(&members).unwrap())).collect()
}

fn topics_of(word: &str) -> Vec<usize> {
    let mut topics: Vec<usize> = topics_of_senses()
        .iter()
        .filter(|(sense, _)| sense.starts_with(&format!("{word}#")))
        .map(|(_, &topic)| topic)
        .collect();
    topics.sort();
    topics
}

#[test]
fn homonyms_get_a_sense_for_each_topic_and_other_words_one() {
    assert_eq!(topics_of("python"), [0, 1]);
    assert_eq!(topics_of("bass"), [2, 3]);
    assert_eq!(topics_of("lizard"), [0]);
    assert_eq!(topics_of("violin"), [2]);
}

#[test]
fn shares_sum_to_one_and_follow_use() {
    let mut totals = BTreeMap::<_, f32>::new();
    for row in TOY.rows("out/sense_summary", &["word", "pos", "share"]) {
        let share: f32 = row[2].parse().unwrap();
        *totals.entry((row[0].clone(), row[1].clone())).or_default() += share;
        assert!(
            row[..2] != ["python", "NOUN"] || (0.3..0.7).contains(&share),
            "both topics use python equally, but one has {share}"
        );
    }
    assert!(totals.len() > 50 && totals.values().all(|total| (total - 1.0).abs() < 1e-3));
}

#[test]
fn related_senses_and_classes_keep_to_a_topic() {
    let topics = topics_of_senses();
    let to_python: Vec<_> = TOY
        .rows("out/pcz", &["sense", "related_sense"])
        .into_iter()
        .filter(|row| row[1].starts_with("python#NOUN"))
        .collect();
    assert!(to_python.len() > 10);
    for row in to_python.iter().filter(|row| topics.get(&row[0]).is_some_and(|&topic| topic < 2)) {
        assert_eq!(topics[&row[0]], topics[&row[1]], "{row:?}");
    }
    let mut classes = BTreeMap::<String, BTreeSet<usize>>::new();
    for row in TOY.rows("out/classes", &["class", "sense"]) {
        if let Some(&topic) = topics.get(&row[1]) {
            classes.entry(row[0].clone()).or_default().insert(topic);
        }
    }
    assert!(classes.len() >= 5 && classes.values().all(|topics| topics.len() == 1), "{classes:?}");
}

#[test]
fn show_tells_the_snake_from_the_program() {
    let entry = TOY.json("show Python --out out");
    let senses = entry["senses"].as_array().unwrap().iter().filter(|sense| sense["pos"] == "NOUN");
    let labels: BTreeSet<_> = senses.clone().map(|sense| sense["hypernyms"][0].as_str().unwrap()).collect();
    assert_eq!(labels, ["program", "reptile"].into());
    for sense in senses {
        let cues = TOPICS[usize::from(sense["hypernyms"][0] == "program")].contexts();
        let clue = sense["clues"][0].as_str().unwrap();
        assert!(cues.iter().any(|cue| cue.starts_with(&clue.rsplit(' ').next().unwrap()[..2])), "{clue}");
        assert!(sense["class"]["members"].as_array().unwrap().len() >= 5);
    }
    assert!(TOY.run("show python --out out").stdout.contains("reptile"));
    assert_eq!(TOY.json("show reptiles --out out")["word"], "reptile");
    TOY.fails("show pyhton --out out", 1, &["pyhton", "python"]);
}

#[test]
fn a_tiny_corpus_says_that_it_is_too_small() {
    let space = Space::new();
    space.write("text.txt", "The cat sat on the mat.\n");
    assert!(space.run("run lexicon --corpus text.txt --out out").stdout.contains("too small"));
    assert!(space.rows("out/classes", &["sense"]).is_empty());
}
