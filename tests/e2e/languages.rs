//! Other languages than English: learned cuts, fetched models, and wordnets.

mod cuts;
mod fetched;
mod toy_treebank;
mod wordnets;

use crate::support::Space;

#[test]
fn a_language_with_no_file_takes_a_term_s_head_from_the_parse() {
    let (space, verbs) = (Space::new(), ["vinde", "cere", "are", "face", "vede", "scrie", "ia", "pune"]);
    let sentence = |verb: &str| {
        let words = [("persoană", "NOUN", 3, "nsubj"), ("juridică", "ADJ", 1, "amod"), (verb, "VERB", 0, "root")];
        let row = |(id, (word, pos, head, relation))| {
            format!("{id}\t{word}\t{word}\t{pos}\t_\t_\t{head}\t{relation}\t_\t_\n")
        };
        String::from_iter((1..).zip(words).map(row)) + "\n"
    };
    space.write("law.conllu", verbs.map(sentence).concat());
    let settings = "--set sentences.language=ro --set terminology.min_score=0 --set multiwords.min_term_score=0";
    space.run(&format!("run lexicon noisy_hypernyms --corpus law.conllu {settings} --out out"));
    assert_eq!(space.rows("out/noisy_hypernyms", &["hyponym", "hypernym"]), [["persoană juridică", "persoană"]]);
}

#[test]
fn a_term_that_starts_with_its_head_is_a_kind_of_it() {
    let (heads, adjectives) = (["serveur", "réseau", "fichier"], ["local", "virtuel", "distant", "public"]);
    let sentence = |number: usize| {
        let (verb, count) = (["installer", "ouvrir", "choisir"][number / 12 % 3], number.to_string());
        let mut words =
            vec![(verb, "VERB", 0, "root"), (&count, "NUM", 3, "nummod"), (heads[number % 3], "NOUN", 1, "obj")];
        words.extend((!number.is_multiple_of(5)).then_some((adjectives[number / 3 % 4], "ADJ", 3, "amod")));
        let row = |(id, (word, pos, head, relation))| {
            format!("{id}\t{word}\t{word}\t{pos}\t_\t_\t{head}\t{relation}\t_\t_\n")
        };
        String::from_iter((1..).zip(words).map(row)) + "\n"
    };
    let space = Space::new();
    space.write("text.conllu", String::from_iter((0..600).map(sentence)));
    space.run("run lexicon hypernyms --corpus text.conllu --set sentences.language=fr --out out");
    let rows = space.rows("out/hypernyms", &["hyponym", "hypernym", "shown"]);
    assert_eq!(rows.len(), heads.len() * adjectives.len());
    assert!(rows.iter().all(|row| row[0].starts_with(&row[1]) && row[2] == "1"), "{rows:?}");
}
