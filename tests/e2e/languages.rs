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
