use crate::support::Space;
use crate::toy_corpus;

fn has(rows: &[Vec<String>], row: &[&str]) -> bool {
    rows.iter().any(|found| found == row)
}

#[test]
fn names_and_terms_are_words_and_collocations_are_not() {
    let mut text = String::new();
    for (number, line) in toy_corpus::text(2, 3000).lines().enumerate() {
        text += &format!("{line}\n");
        // A text stays with a term for a while, and uses a collocation now and then.
        if number < 20 {
            text += &format!("They watched {number} sea lions near Table Mountain.\n");
        } else if number % 100 == 0 {
            text += &format!("A large number of people came in {number}.\n");
        }
    }
    let space = Space::new();
    space.write("text.txt", text + "We met Zebulon Quarrington in the garden.\n");
    space.run("run lexicon word_features --corpus text.txt --out out");
    let words = space.rows("out/words", &["word", "pos", "count"]);
    assert!(has(&words, &["sea lion", "NOUN", "20"]) && has(&words, &["table mountain", "PROPN", "20"]));
    assert!(has(&words, &["zebulon quarrington", "PROPN", "1"]));
    assert!(!words.iter().any(|row| ["table", "lion", "large number"].contains(&row[0].as_str())));
    assert!(has(&space.rows("out/forms", &["word", "form"]), &["sea lion", "sea lions"]));

    space.run("run jobimtext words --corpus text.txt --out published");
    assert!(space.rows("published/words", &["word"]).iter().all(|row| !row[0].contains(' ')));
}

#[test]
fn a_listed_term_is_merged_however_rare() {
    let space = Space::new();
    space.write("text.txt", "The attorney general bought two ice creams.\n");
    space.write("terms.txt", "\u{feff}Ice_Cream\r\n\r\nattorney  general\t12\r\n");
    space.run("run lexicon words --corpus text.txt --input terms=terms.txt --out out");
    let words = space.rows("out/words", &["word"]);
    assert!(has(&words, &["ice cream"]) && has(&words, &["attorney general"]) && !has(&words, &["ice"]));
}
