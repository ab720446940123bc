//! The tab files of the Open Multilingual Wordnet.

use crate::support::Space;

const NOUNS: &str =
    "00000010 05 n 01 fish 0 000 | a swimmer\n00000020 05 n 01 bass 0 001 @ 00000010 n 0000 | a spiny fish\n";
const VERBS: &str = "00000010 38 v 01 swim 0 000 | move in water\n00000048 38 v 01 dive 0 000 | go under\n";
/// "plonger" has Princeton's offset, from which this copy's has moved.
const FRENCH: &str = "# Toy\tfra\thttps://example.org\tCC BY\n00000010-n\tfra:lemma\tpoisson\n00000020-n\tfra:lemma\tloup_de_mer\n\
    00000020-n\tfra:def\t0\tun poisson\n00000020-n\tfra:lemma\tbar\n00000020-n\tfra:lemma\tbar\n00000010-v\tfra:lemma\tnager\n\
    00000030-v\tfra:lemma\tplonger\n";
const RUN: &str = "run lexicon wordnet_synsets --out out --input wordnet=dict --input wordnet=fr.tab";

fn space() -> Space {
    let space = Space::new();
    space.write("dict/data.noun", NOUNS);
    space.write("dict/data.verb", VERBS);
    space.write("fr.tab", FRENCH);
    space
}

fn senses(space: &Space) -> Vec<String> {
    space.rows("out/wordnet_senses", &["synset", "word"]).iter().map(|row| row.join(" ")).collect()
}

#[test]
fn a_language_s_words_take_the_place_of_the_english_ones_where_the_offsets_match() {
    let space = space();
    let expected = ["00000010-n poisson", "00000010-v nager", "00000020-n loup de mer", "00000020-n bar"];
    for text in [FRENCH.to_owned(), format!("\u{FEFF}{}\r\n\t\t\r\n", FRENCH.replace('\n', "\r\n"))] {
        space.write("fr.tab", text);
        let said = space.run(RUN).stdout;
        assert!(said.contains("left out 1 of 2 verbs") && said.contains("sensemill fetch wordnet"), "{said}");
        assert_eq!(senses(&space), expected);
    }
    assert_eq!(space.rows("out/wordnet_relations", &["synset", "target"]), [["00000020-n", "00000010-n"]]);

    space.write("es.tab", "# Toy\tspa\thttps://example.org\tCC BY\n00000010-n\tlemma\tpez\n");
    space.run(&format!("{RUN} --input wordnet=es.tab --set wordnet_synsets.language=es"));
    assert_eq!(senses(&space), ["00000010-n pez"]);
}

#[test]
fn a_tab_file_needs_its_own_wordnet_and_sound_rows() {
    let space = space();
    space.fails(&RUN.replace("--input wordnet=dict", ""), 1, &["fr.tab", "database folder", "fetch wordnet"]);
    space.fails(&format!("{RUN} --set wordnet_synsets.language=de"), 1, &["fr.tab", "`de`"]);
    for (right, wrong, words) in [
        ("00000020-n", "00000021-n", ["offsets are not those", "fetch wordnet"]),
        ("00000010-v", "swim.v.01", ["line 7", "swim.v.01"]),
        ("\tfra:lemma\tnager", " nager", ["line 7", "tabs"]),
    ] {
        space.write("fr.tab", FRENCH.replace(right, wrong));
        space.fails(RUN, 1, &words);
    }
}
