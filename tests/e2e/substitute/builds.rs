//! The estimators that come from a build, and the pipeline, on text whose senses are known.

use super::{column, space, substitute};
use crate::support::TOY;
use crate::toy_corpus::{self, TOPICS, Topic};

const SENTENCES: [&str; 2] =
    ["They hunted the venomous python in the jungle.", "They installed the portable python on the server."];

fn are_members(words: &[String], topic: &Topic) -> bool {
    !words.is_empty() && words.iter().all(|word| topic.members.split(' ').any(|member| member == word))
}

#[test]
fn the_thesaurus_and_the_vectors_follow_the_context() {
    let space = space();
    // Each topic is an axis, and its members are its most frequent words.
    let mut rows = vec!["python 1 1".to_owned()];
    for (topic, axis) in TOPICS.iter().zip(["1 0", "0 1"]) {
        let words = topic.contexts().into_iter().skip(1).filter(|&word| word != "python");
        rows.extend(words.map(|word| format!("{word} {axis}")));
    }
    space.write("toy.vec", format!("{} 2\n{}\n", rows.len(), rows.join("\n")));
    space.run("run sensegram vectors --input vectors=toy.vec --out dense");
    for source in [format!("thesaurus --out {}", TOY.path("out").display()), "vectors --out dense".into()] {
        for (text, topic) in SENTENCES.iter().zip(&TOPICS) {
            let words = column(&substitute(&space, text, &format!("--word python --top 3 --model {source}")), "word");
            assert!(are_members(&words, topic), "{source}: {words:?} in {text}");
        }
    }
    space.fails(
        "substitute okapi --word okapi --model vectors --out dense --wordnet wordnet.tsv",
        1,
        &["no substitute"],
    );
}

#[test]
fn wordnet_s_kin_of_another_sense_do_not_outweigh_the_one_that_is_meant() {
    let space = space();
    space.write("wordnet.tsv", "synset\tlemmas\n1\tpython|cobra|viper|lizard\n");
    let arguments = format!("--word python --top 3 --model thesaurus --out {}", TOY.path("out").display());
    let [mut snakes, programs] = SENTENCES.map(|text| column(&substitute(&space, text, &arguments), "word"));
    snakes.sort();
    assert_eq!(snakes, ["cobra", "lizard", "viper"]);
    assert!(are_members(&programs, &TOPICS[1]), "{programs:?}");
}

#[test]
fn the_thesaurus_serves_as_the_nearness_to_the_target() {
    let space = space();
    space.write("guesses.csv", "id,substitute,probability\n1,guitar,0.6\n1,lizard,0.4\n");
    let best = |inject| {
        let arguments =
            format!("--word cobra --model guesses.csv --inject {inject} --out {}", TOY.path("out").display());
        column(&substitute(&space, "They fed the cobra.", &arguments), "word").remove(0)
    };
    assert_eq!([best("masked"), best("masked+thesaurus")], ["guitar", "lizard"]);
}

#[test]
fn the_sample_takes_one_use_a_sentence_and_no_name_that_was_tagged_as_a_noun() {
    let space = space();
    let sentence = |forms: &[&str]| {
        let lines = (1..)
            .zip(forms)
            .map(|(at, form)| format!("{at}\t{form}\t{}\tNOUN\t_\t_\t0\troot\t_\t_\n", form.to_lowercase()));
        lines.collect::<String>() + "\n"
    };
    let sentences: [&[&str]; 4] = [&["bass", "or", "bass"], &["sea", "bass"], &["Saul", "Bass"], &["der", "Hund"]];
    space.write("few.conllu", sentences.map(sentence).concat());
    let settings = "--set occurrences.words=bass,hund --set occurrences.min_count=1";
    space.run(&format!("run substitution occurrences --corpus few.conllu {settings} --out out"));
    let mut texts = space.rows("out/occurrences", &["text"]).concat();
    texts.sort();
    assert_eq!(texts, ["bass or bass", "der Hund", "sea bass"]);
}

#[test]
fn the_pipeline_makes_senses_that_show_and_wsd_use() {
    let space = space();
    space.write("toy.txt", toy_corpus::text(1, 3000));
    space.write("targets.txt", "Python\nokapi\n");
    let run = "run substitution --corpus toy.txt --input targets=targets.txt --set occurrences.per_word=40 --out out";
    assert!(space.run(&format!("{run} occurrences")).stdout.contains("okapi"));
    let corpus = std::fs::read_to_string(space.path("toy.txt")).unwrap();
    for row in space.rows("out/occurrences", &["document", "document_start", "document_end"]) {
        assert_eq!(row[0], "toy.txt:1");
        assert_eq!(
            corpus[row[1].parse().unwrap()..row[2].parse().unwrap()].to_lowercase().trim_end_matches('s'),
            "python"
        );
    }
    // A model that knows which topic a sentence is of.
    let mut guesses = "id,substitute,probability\n".to_owned();
    for row in space.rows("out/occurrences", &["occurrence", "text", "start", "end", "word"]) {
        assert_eq!(
            row[1][row[2].parse().unwrap()..row[3].parse().unwrap()].to_lowercase().trim_end_matches('s'),
            row[4]
        );
        let is_wild = TOPICS[0].contexts().iter().any(|word| *word != "python" && row[1].contains(word));
        guesses.extend(TOPICS[usize::from(!is_wild)].members.split(' ').map(|word| format!("{},{word},0.1\n", row[0])));
    }
    space.write("guesses.csv", &guesses);
    let run = format!("{run} --set substitutes.model=guesses.csv");
    space.run(&run);

    let members = |sense: &serde_json::Value| serde_json::from_value::<Vec<String>>(sense["members"].clone()).unwrap();
    let shown = space.json("show python --out out");
    let nouns: Vec<_> = shown["senses"].as_array().unwrap().iter().filter(|sense| sense["pos"] == "NOUN").collect();
    assert_eq!(nouns.len(), 2);
    for (text, topic) in SENTENCES.iter().zip(&TOPICS) {
        let sense = nouns.iter().find(|sense| are_members(&members(sense), topic)).unwrap();
        let answer = space.command("wsd --out out --word python --json").arg(text).output().unwrap().stdout;
        let answer = String::from_utf8(answer).unwrap();
        let first_named = answer.split('"').find(|piece| piece.starts_with("python#"));
        assert_eq!(first_named, sense["sense"].as_str(), "{answer}");
    }
    assert_eq!(space.rows("out/sense_occurrences", &["sense"]).len(), space.rows("out/occurrences", &["word"]).len());

    space.write("guesses.csv", guesses.replace("cobra", "adder"));
    space.run(&run);
    assert!(space.rows("out/senses", &["member"]).contains(&vec!["adder".into()]));
}

#[test]
fn a_text_is_parsed_in_the_language_of_the_build() {
    let space = space();
    space.write("de.txt", "Die Kinder singen alte Lieder, und der Hund bellt.\n");
    space.run("run lexicon words --corpus de.txt --set sentences.language=de --out german");
    space.write("guesses.csv", "id,substitute,probability\n1,Autos,0.6\n1,Boots,0.4\n");
    let words = |build| {
        column(
            &substitute(&space, "The hotels.", &format!("--word hotels --model guesses.csv --inject masked {build}")),
            "word",
        )
    };
    assert_eq!([words(""), words("--out german")], [["auto", "boot"], ["autos", "boots"]]);
}
