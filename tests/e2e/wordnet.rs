//! Lexical resources in each format, and linking and typing against them.

use std::fmt::Write;

use crate::corpora::{fuzz_rounds, mutated};
use crate::support::Space;
use crate::toy_corpus::TOPICS;

const DATA_NOUN: &str = "  1 A licence.
00000010 05 n 01 fish 0 001 ~ 00000020 n 0000 | a swimmer
00000020 05 n 02 bass 0 Sea_Bass 0 001 @ 00000010 n 0000 | lean & spiny; \"a bass bit\"
00000030 06 n 01 bass 1 000 | a low instrument
";
const DATA_ADJ: &str = "00000010 00 s 01 deep(p) 0 001 & 00000020 a 0000 | of a voice
00000020 00 a 01 low(a) 2 001 & 00000010 a 0000 | not high
";

const LMF: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "WN-LMF-1.1.dtd">
<LexicalResource>
  <Lexicon id="oewn" language="en">
    <LexicalEntry id="e1"><Lemma writtenForm="fish" partOfSpeech="n"/>
      <Sense id="oewn-fish__1.05.00.." synset="en-1"><Count>7</Count></Sense></LexicalEntry>
    <LexicalEntry id="e2"><Lemma writtenForm="devil&apos;s bass" partOfSpeech="n"/><Sense id="s2" synset="en-2"/></LexicalEntry>
    <Synset id="en-1" ili="i1" partOfSpeech="n"><Definition>a
      swimmer &amp; diver</Definition><SynsetRelation relType="hyponym" target="en-2"/></Synset>
    <Synset id="en-2" ili="i2"/>
  </Lexicon>
  <Lexicon id="de" language="de">
    <LexicalEntry id="e3"><Lemma writtenForm="Barsch" partOfSpeech="n"/><Sense id="s3" synset="de-2"/></LexicalEntry>
    <Synset id="de-2" ili="i2" partOfSpeech="n"/>
  </Lexicon>
</LexicalResource>
"#;

/// The toy corpus's topics as a plain table, less the synsets that are named in `without`.
pub fn toy_resource(without: &[&str]) -> String {
    let mut table = String::from("synset\tlemmas\thypernyms\n");
    for topic in &TOPICS {
        writeln!(table, "{0}\t{0}\t", topic.hypernym).unwrap();
        for member in topic.members.split(' ') {
            let id = format!("{member}.{}", topic.hypernym);
            if !without.contains(&id.as_str()) {
                writeln!(table, "{id}\t{member}\t{}", topic.hypernym).unwrap();
            }
        }
    }
    table
}

fn lines(space: &Space, table: &str, columns: &[&str]) -> Vec<String> {
    space.rows(&format!("out/{table}"), columns).iter().map(|row| row.join("/")).collect()
}

fn import(path: &str) -> String {
    format!("run lexicon wordnet_synsets --input wordnet={path} --out out")
}

#[test]
fn a_database_folder_gives_synsets_sense_keys_ranks_and_counts() {
    let space = Space::new();
    space.write("wn/dict/data.noun", DATA_NOUN);
    space.write("wn/dict/data.adj", DATA_ADJ.replace('\n', "\r\n"));
    space.write("wn/dict/index.noun", "bass n 2 1 @ 2 0 00000030 00000020\nfish n 1 1 ~ 1 0 00000010\n");
    space.write("wn/dict/cntlist.rev", "bass%1:06:01:: 1 4\ndeep%5:00:00:low(a):02 1 2\n");
    space.write("wn/logo.png", [0x89, 0xff, 0]);
    space.run(&import("wn"));
    let synsets = lines(&space, "wordnet_synsets", &["synset", "pos", "lemmas", "gloss"]);
    assert_eq!(synsets[3], "00000020-n/NOUN/bass, Sea Bass/lean & spiny; \"a bass bit\"");
    let senses = [
        "deep/deep%5:00:00:low:02/1/2",
        "fish/fish%1:05:00::/1/0",
        "low/low%3:00:02::/1/0",
        "bass/bass%1:05:00::/2/0",
        "sea bass/sea_bass%1:05:00::/1/0",
        "bass/bass%1:06:01::/1/4",
    ];
    assert_eq!(lines(&space, "wordnet_senses", &["word", "sense_key", "rank", "count"]), senses);
    let relations =
        ["00000010-a/similar/00000020-a", "00000020-a/similar/00000010-a", "00000020-n/hypernym/00000010-n"];
    assert_eq!(lines(&space, "wordnet_relations", &["synset", "relation", "target"]), relations);
}

#[test]
fn lmf_is_read_and_a_chosen_language_borrows_the_relations_of_the_others() {
    let space = Space::new();
    space.write("wn.xml", LMF);
    assert!(space.run(&import("wn.xml")).stdout.contains("mixes languages (de, en)"));
    let synsets = ["de-2/NOUN/Barsch/", "en-1/NOUN/fish/a swimmer & diver", "en-2/NOUN/devil's bass/"];
    assert_eq!(lines(&space, "wordnet_synsets", &["synset", "pos", "lemmas", "gloss"]), synsets);
    assert_eq!(lines(&space, "wordnet_senses", &["sense_key", "count"])[1], "fish%1:05:00::/7");

    space.run(&(import("wn.xml") + " --set wordnet_synsets.language=de"));
    assert_eq!(lines(&space, "wordnet_senses", &["word"]), ["barsch"]);
    assert_eq!(lines(&space, "wordnet_relations", &["synset", "relation", "target"]), ["de-2/hypernym/en-1"]);
    space.fails(&(import("wn.xml") + " --set wordnet_synsets.language=fr"), 1, &["`fr`", "de, en"]);
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let space = Space::new();
    space.write(
        "plain.tsv",
        "synset\tpos\tlemmas\tgloss\thypernyms\na\tn\tfish\tswims; dives\t\nb\tn\tbass|sea bass\t\ta\n",
    );
    space.write(
        "saved.csv",
        "\u{feff}Our ontology;;;;\r\n\r\nLemmas;SYNSET;Gloss;Hypernyms;POS\r\nfish;a;\"swims; dives\";;NOUN\r\n;;;;\r\nbass | sea bass;b;;a;noun",
    );
    for file in ["plain.tsv", "saved.csv"] {
        space.run(&import(file));
        let synsets = lines(&space, "wordnet_synsets", &["synset", "pos", "lemmas", "gloss"]);
        assert_eq!(synsets, ["a/NOUN/fish/swims; dives", "b/NOUN/bass, sea bass/"]);
        assert_eq!(lines(&space, "wordnet_relations", &["synset", "target"]), ["b/a"]);
    }
}

#[test]
fn a_damaged_resource_is_refused_with_its_file_and_line() {
    let space = Space::new();
    let cases: [(&str, &str, &[&str]); 7] = [
        ("cut/data.noun", &DATA_NOUN[..100], &["data.noun, line 3", "cut short"]),
        ("cut.xml", LMF.split_once("</Lexicon>").unwrap().0, &["cut.xml, line 11", "cut short"]),
        ("no-id.xml", &LMF.replace(" synset=\"en-2\"", ""), &["line 7", "`synset`"]),
        ("page.xml", "<html></html>", &["not WN-LMF"]),
        ("twice.tsv", "synset\tlemmas\na\tfish\n\na\tbass\n", &["twice.tsv, line 4", "`a` is defined twice"]),
        ("tag.csv", "synset,lemmas,pos\r\na,fish,n\r\nb,bass,thing\r\n", &["line 3", "`thing`"]),
        ("prose.txt", "Not a resource.\n", &["prose.txt", "`synset` and `lemmas`"]),
    ];
    for (file, content, words) in cases {
        space.write(file, content);
        space.fails(&import(file), 1, words);
    }
}

#[test]
fn a_relation_to_a_missing_synset_is_reported() {
    let space = Space::new();
    space.write("part.csv", "synset,lemmas,hypernyms\nb,bass,gone\n");
    assert!(space.run(&import("part.csv")).stdout.contains("1 relations whose synset the resource does not define"));
}

/// A sense for each member of each topic, which holds the topic's other members.
fn toy_senses() -> String {
    let (mut table, mut seen) = (String::from("sense,word,pos,member,member_pos,weight\n"), Vec::new());
    for topic in &TOPICS {
        for word in topic.members.split(' ') {
            let number = seen.iter().filter(|&&other| other == word).count();
            seen.push(word);
            for member in topic.members.split(' ').filter(|&member| member != word) {
                writeln!(table, "{word}#NOUN#{number},{word},NOUN,{member},NOUN,1").unwrap();
            }
        }
    }
    table
}

/// Links those senses to the topics, less the program `python` and the fish `carp`.
pub fn linked_toy(settings: &str) -> Space {
    let space = Space::new();
    space.write("topics.tsv", toy_resource(&["python.program", "carp.fish"]));
    space.write("senses.csv", toy_senses());
    space.run(&format!(
        "run lexicon wordnet_gaps --input senses=senses.csv --input wordnet=topics.tsv --out out {settings}"
    ));
    space
}

#[test]
fn homonyms_get_their_own_synsets_and_what_the_resource_lacks_is_a_gap() {
    let space = linked_toy("");
    let links = lines(&space, "wordnet_links", &["word", "pos", "synset"]);
    let synsets = |word: &str| {
        let mut found: Vec<_> = links.iter().filter_map(|link| link.strip_prefix(&format!("{word}/NOUN/"))).collect();
        found.sort_unstable();
        found
    };
    assert_eq!(synsets("bass"), ["bass.fish", "bass.instrument"]);
    assert_eq!(synsets("python"), ["python.reptile"]);
    assert!(lines(&space, "wordnet_types", &["word", "synset", "rank"]).contains(&"carp/fish/1".into()));
    let gaps = lines(&space, "wordnet_gaps", &["word", "kind", "lemma"]);
    assert_eq!(gaps, ["carp/word/fish", "python/sense/program"]);
    let columns = ["sense", "synset", "score", "iteration"];
    assert_eq!(lines(&linked_toy("--threads 1"), "wordnet_links", &columns), lines(&space, "wordnet_links", &columns));
}

#[test]
fn a_link_that_is_not_shown_is_only_listed_with_the_doubtful() {
    let space = linked_toy("");
    let rows = ["trout,1", "eel,0"].map(|row| {
        let (word, shown) = row.split_once(',').unwrap();
        format!("{word}#NOUN#0,{word},NOUN,{word}.fish,0.4,1,{shown}\n")
    });
    space.write("links.csv", format!("sense,word,pos,synset,score,iteration,shown\n{}", rows.concat()));
    let inputs = "--input senses=senses.csv --input wordnet=topics.tsv --input wordnet_links=links.csv";
    space.run(&format!("run lexicon wordnet_types {inputs} --out marked"));
    let links = |words: &str| {
        let sense = &space.json(&format!("show {words} --out marked"))["senses"][0];
        ["link", "doubtful_link"].map(|key| sense[key]["synset"].as_str().unwrap_or("-").to_owned()).join(" ")
    };
    assert_eq!(["trout", "eel", "eel --all"].map(links), ["trout.fish -", "- -", "- eel.fish"]);
    assert!(space.run("show eel --all --out marked").stdout.contains("perhaps    eel.fish"));
}

#[test]
fn a_name_is_no_common_noun_and_an_adjective_no_kind_of_anything() {
    let space = Space::new();
    let others = "rome\tRome\t\nwet\twet\tfish\n";
    space.write("topics.tsv", toy_resource(&["carp.fish"]) + others);
    let fish = ["bass", "salmon", "pike", "eel", "tuna", "shark"];
    let like_fish = |sense: &str| fish.map(|it| format!("{},{it},NOUN,1\n", sense)).concat();
    let more = like_fish("trout#PROPN#0,trout,PROPN") + &like_fish("fishy#ADJ#0,fishy,ADJ");
    space.write("senses.csv", toy_senses() + &more);
    space.run("run lexicon wordnet_types --input senses=senses.csv --input wordnet=topics.tsv --out out");
    let links = lines(&space, "wordnet_links", &["sense"]);
    assert!(links.contains(&"trout#NOUN#0".into()) && !links.contains(&"trout#PROPN#0".into()));
    assert!(!lines(&space, "wordnet_types", &["word"]).contains(&"fishy".into()));
    let shown = |word: &str| space.run(&format!("show {word} --out out")).stdout;
    assert!(shown("trout").contains("no link found") && !shown("trout").contains("not there"));
    assert!(shown("carp").contains("not there; a kind of fish"));
}

#[test]
fn damaged_resources_are_read_whole_or_refused_by_name() {
    let table = toy_resource(&[]);
    for (name, sample) in
        [("data.noun", DATA_NOUN), ("data.adj", DATA_ADJ), ("lexicon.xml", LMF), ("synsets.tsv", &table)]
    {
        let space = Space::new();
        // Each round starts the program, so there are fewer than of other readers.
        for seed in 0..fuzz_rounds() / 8 {
            space.write(name, mutated(sample.as_bytes(), &mut fastrand::Rng::with_seed(seed)));
            let run = space.attempt(&format!("run lexicon wordnet_synsets --input wordnet={name} --out out"));
            assert!(
                run.status == Some(0) || run.status == Some(1) && run.stderr.contains(name),
                "{seed}: {}",
                run.stderr
            );
        }
    }
}
