use crate::support::Space;

/// The counts of these words, under all tags.
fn counts<const N: usize>(text: &str, options: &str, words: [&str; N]) -> [u64; N] {
    let space = Space::new();
    space.write("text.txt", text);
    space.run(&format!("run lexicon words --corpus text.txt --out out{options}"));
    let rows = space.rows("out/words", &["word", "count"]);
    words.map(|word| rows.iter().filter(|row| row[0] == word).map(|row| row[1].parse::<u64>().unwrap()).sum())
}

#[test]
fn typeset_text_gives_the_words_of_plain_text() {
    let text = "The keepers of the old lighthouse kept a careful record of each ship, and the labo-\n\
        ratory on the cliff made use of it for many years.4 Their ﬁgures show a slow, long-\n\
        term rise in traﬃc, which the labora\u{AD}tory put down to the new har\u{200B}bour.[12] Other\n\
        figures, which D’Souza gathered in the harbour itself, tell much the same story of\n\
        traffic, though D'Souza never wrote about it for the readers of any other town.\n";
    let words = ["laboratory", "figure", "traffic", "harbour", "d'souza", "long-term", "year"];
    assert_eq!(counts(text, "", words), [2, 2, 2, 2, 2, 1, 1]);
}

#[test]
fn turkish_capitals_are_lowered_as_in_turkish() {
    let text = "Işık söndü. Bu ışık parlak. İnek ot yer. Her inek uyur.\n";
    assert_eq!(counts(text, " --set sentences.language=tr", ["ışık", "inek"]), [2, 2]);
}
