//! `export solr`.

use std::collections::BTreeSet;
use std::process::Command;

use super::{CONSUMERS, awkward, pairs, stdout_of};
use crate::support::Space;

const TERMS_WITH_STOP_WORDS: &str = "bank of england,boe,acronym,0.5\nvitamin a,retinol,synonym,0.5\n\
    the times,thunderer,synonym,0.5\nstate-of-the-art,modern,synonym,0.5\nit,information technology,acronym,0.5\n\
    ½,half,synonym,0.5\n";

/// `rows` have a word, a synonym, a kind and a score. The corpus gives the forms.
fn build(rows: &str, corpus: &str) -> Space {
    let space = Space::new();
    let rows: String = rows.lines().map(|row| format!("{row},NOUN\n")).collect();
    space.write("pairs.csv", format!("word,synonym,kind,score,pos\n{rows}"));
    space.write("corpus.txt", corpus);
    space.run("run lexicon words synonyms --corpus corpus.txt --input synonyms=pairs.csv --out out");
    space
}

fn rules(space: &Space, options: &str) -> Vec<String> {
    space.run(&format!("export solr --out out {options}")).stdout.to_lowercase().lines().map(String::from).collect()
}

#[test]
fn an_acronym_never_expands_a_common_word() {
    let pairs = "fan,free access node,acronym,0.9\nfan,admirer,synonym,0.5\nsaw,surface acoustic wave,acronym,0.9\n\
                 gdp,gross domestic product,acronym,0.9\nmph,mile per hour,acronym,0.9\npie,pastry envelope,acronym,1\n";
    let sentences = |n| {
        format!(
            "The fan saw {n} cars at 9 mph. One fan ate {n} pies. A FAN with {n} ports is slow. The SAW has {n} peaks. Our GDP grew by {n}.\n"
        )
    };
    let rules = rules(&build(pairs, &(1..9).map(sentences).collect::<String>()), "");
    let words: Vec<&str> = rules.iter().map(|rule| rule.split(" =>").next().unwrap()).collect();
    assert_eq!(
        words,
        ["admirer", "fan", "gdp", "gross domestic product", "mile per hour", "mph", "pastry envelope", "pie, pies"]
    );
    assert_eq!(rules[1], "fan => fan, admirer");
}

#[test]
fn terms_lose_their_stop_words_unless_that_makes_them_others() {
    let space = build(TERMS_WITH_STOP_WORDS, "Otters swim in the river.");
    let expected = [
        "bank england => bank england, boe",
        "boe => boe, bank england",
        "modern => modern, state art",
        "state art => state art, modern",
    ];
    assert_eq!(rules(&space, ""), expected);
    assert!(rules(&space, "--verbatim").contains(&"retinol => retinol, vitamin a".into()));
}

#[test]
fn a_phrase_does_not_expand_to_a_rare_acronym() {
    let space = Space::new();
    space.write("forms.csv", "word,pos,form,count\nthe,DET,the,5000000\nmri,PROPN,MRI,11\nvmw,PROPN,VMW,9\n");
    space.write(
        "pairs.csv",
        "word,synonym,kind,score,pos\nmri,magnetic imaging,acronym,0.9,NOUN\nvmw,visual workshop,acronym,0.9,NOUN\n",
    );
    space.run("run lexicon forms synonyms --input forms=forms.csv --input synonyms=pairs.csv --out out");
    let starts = |options| Vec::from_iter(rules(&space, options).iter().map(|rule| rule[..3].to_owned()));
    assert_eq!(starts(""), ["mag", "mri", "vmw"]);
    assert_eq!(starts("--doubtful"), ["mag", "mri", "vis", "vmw"]);
}

#[test]
fn a_phrase_expands_to_a_far_rarer_synonym_only_if_the_user_added_it() {
    let space = Space::new();
    let counts = [
        ("breast milk", 90),
        ("breastmilk", 40),
        ("hay fever", 80),
        ("pollinosis", 40),
        ("sea cow", 90),
        ("dugong", 1),
    ];
    let forms = String::from_iter(counts.map(|(word, count)| format!("{word},NOUN,{word},{count}\n")));
    space.write("forms.csv", format!("word,pos,form,count\n{forms}"));
    let pairs =
        "breast milk,breastmilk,variant,0.9,NOUN\nhay fever,pollinosis,synonym,0.9,NOUN\nsea cow,dugong,synonym,1,NOUN";
    space.write("pairs.csv", format!("word,synonym,kind,score,pos\n{pairs}\n"));
    space.run("run lexicon forms synonyms --input forms=forms.csv --input synonyms=pairs.csv --out out");
    let rules = rules(&space, "");
    let starts = Vec::from_iter(rules.iter().filter_map(|rule| rule.split(" =>").next()));
    assert_eq!(starts, ["breastmilk", "dugong", "hay fever", "pollinosis", "sea cow"]);
}

#[test]
fn a_phrase_keeps_its_rule_unless_the_rule_of_one_of_its_words_does_the_same() {
    let space = Space::new();
    let words = ["tumour", "tumor", "tumour cell", "tumor cell", "will", "testament"];
    let forms = String::from_iter(words.map(|word| format!("{word},NOUN,{word},50\n")));
    space.write("forms.csv", format!("word,pos,form,count\n{forms}"));
    let pairs = ["tumour,tumor", "tumour cell,tumor cell", "will,testament", "old will form,old testament form"];
    let pairs = String::from_iter(pairs.map(|pair| format!("{pair},synonym,0.9,NOUN\n")));
    space.write("pairs.csv", format!("word,synonym,kind,score,pos\n{pairs}"));
    space.run("run lexicon forms synonyms --input forms=forms.csv --input synonyms=pairs.csv --out out");
    let rules = rules(&space, "");
    let starts = Vec::from_iter(rules.iter().filter_map(|rule| rule.split(" =>").next()));
    // "will" is a stop word, and so has no rule.
    assert_eq!(starts, ["old testament form", "old form", "tumor", "tumour"]);
}

/// The mappings that Lucene finds in an export.
fn read_by_lucene(space: &Space, options: &str, analyzer: &str) -> BTreeSet<String> {
    space.run(&format!("export solr --out out --to synonyms.txt {options}"));
    let jars = ["core", "analyzers-common"].map(|name| glob::glob(&format!("/usr/share/java/lucene-{name}-8*.jar")));
    let jars = std::env::join_paths(jars.into_iter().flatten().flatten().flatten()).unwrap();
    let mut java = Command::new("java");
    java.arg("-cp").arg(jars).arg(format!("{CONSUMERS}/ReadSynonyms.java")).arg(space.path("synonyms.txt"));
    stdout_of(java.arg(analyzer)).lines().map(String::from).collect()
}

#[test]
#[ignore = "needs Java and Lucene"]
fn lucene_reads_the_synonyms_also_after_a_stop_filter() {
    let mappings = |[a, b]: [String; 2]| [format!("{a}\t{a}"), format!("{a}\t{b}"), format!("{b}\t{a}")];
    let expected: BTreeSet<String> = pairs().into_iter().flat_map(mappings).collect();
    assert_eq!(read_by_lucene(&awkward(&["synonyms"]), "--verbatim", "whitespace"), expected);
    let space = build(TERMS_WITH_STOP_WORDS, "Otters swim in the river.");
    assert!(read_by_lucene(&space, "", "stop").contains("boe\tbank england"));
}
