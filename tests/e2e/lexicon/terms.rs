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

#[test]
fn listed_terms_match_across_punctuation_and_the_missing_ones_are_told() {
    let space = Space::new();
    let text = "She studies Parkinson’s disease in mice.\nHe fears Parkinson's disease.\n\
        They sprayed 2,4-dichlorophenol solution on it.\nWe drove to Paris, Texas last May.\n\
        The dose–response curves rose.\nOne dose‑response curve fell.\nThe ﬁeld mouse hid from an owl.\n\
        It was a don't care term.\nThey work for Acme Inc.\n";
    space.write("text.txt", text);
    let listed = [
        ("2,4-dichlorophenol solution", "1"),
        ("acme inc.", "1"),
        ("don't care term", "1"),
        ("dose-response curve", "2"),
        ("field mouse", "1"),
        ("owl", "1"),
        ("paris, texas", "1"),
        ("parkinson's disease", "2"),
        ("snow leopard", "0"),
    ];
    let terms = "Parkinson’s disease\n2,4-dichlorophenol solution\nParis, Texas\ndose–response curve\nfield mouse\n\
        owl\nsnow leopard\ndon't care term\nAcme Inc.\nparkinson's disease\n";
    space.write("terms.txt", terms);
    let said = space.run("run lexicon words --corpus text.txt --input terms=terms.txt --out out").stdout;
    assert!(said.contains("listed terms never found: 1 of 9 (`snow leopard`)"), "{said}");
    assert_eq!(space.rows("out/multiwords", &["word", "count"]), listed.map(|(term, count)| [term, count]));
    let words = space.rows("out/words", &["word"]);
    assert!(listed.iter().all(|&(term, count)| has(&words, &[term]) == (count != "0")), "{words:?}");
    assert!(has(&space.rows("out/forms", &["word", "form"]), &["parkinson's disease", "Parkinson’s disease"]));
}
