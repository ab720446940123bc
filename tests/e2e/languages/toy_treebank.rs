//! A made-up language with an elision, a contraction, clitics, an abbreviation and names that inflect.
//!
//! Its words are random, so another seed gives words that training has never seen.

use std::fmt::Write;

struct Word {
    form: String,
    lemma: String,
    pos: &'static str,
    /// A word's key, or 0 for the root.
    head: u8,
    key: u8,
    relation: &'static str,
    is_glued: bool,
    /// The token that it and the next word are written as.
    token: Option<String>,
}

fn word(form: &str, lemma: &str, pos: &'static str, (key, head): (u8, u8), relation: &'static str) -> Word {
    Word { form: form.into(), lemma: lemma.into(), pos, head, key, relation, is_glued: false, token: None }
}

/// Subject, verb, and a phrase with a preposition: "K'omak sollot-mi zu Rossan." Nouns end in "-ak" and verbs in "-ot".
fn sentence(rng: &mut fastrand::Rng) -> Vec<Word> {
    let [subject, verb, other] = [(); 3].map(|()| (0..5).map(|_| rng.char('l'..='s')).collect::<String>());
    let mut words = match rng.bool() {
        true => vec![Word { is_glued: true, ..word("K'", "ko", "DET", (9, 1), "det") }],
        false => vec![word("Ko", "ko", "DET", (9, 1), "det")],
    };
    words.push(word(&format!("{subject}ak"), &subject, "NOUN", (1, 2), "nsubj"));
    let predicate = word(&format!("{verb}ot"), &verb, "VERB", (2, 0), "root");
    words.extend(match rng.u8(..3) {
        0 => vec![predicate],
        1 => vec![Word { token: Some(format!("{verb}otse")), ..predicate }, word("se", "se", "PRON", (9, 2), "obj")],
        _ => vec![Word { token: Some(format!("{verb}ot-mi")), ..predicate }, word("mi", "mi", "PRON", (9, 2), "obj")],
    });
    let preposition = word("zu", "zu", "ADP", (9, 3), "case");
    match rng.u8(..3) {
        0 => {
            words.extend([Word { token: Some("zo".into()), ..preposition }, word("ko", "ko", "DET", (9, 3), "det")]);
            // This noun ends as a verb with its clitic nearly does.
            words.push(word(&format!("{other}ase"), &other, "NOUN", (3, 2), "obl"));
        }
        1 => words.extend([preposition, word(&format!("B{other}an"), &format!("B{other}a"), "PROPN", (3, 2), "obl")]),
        _ => {
            words.extend([preposition, word("hr.", "hr.", "NOUN", (3, 2), "obl")]);
            words.push(word(&format!("B{other}a"), &format!("B{other}a"), "PROPN", (9, 3), "flat"));
        }
    }
    words.last_mut().unwrap().is_glued = true;
    words.push(word(".", ".", "PUNCT", (9, 2), "punct"));
    words
}

pub fn treebank(seed: u64, sentences: usize) -> String {
    let (mut rng, mut text) = (fastrand::Rng::with_seed(seed), String::new());
    for _ in 0..sentences {
        let words = sentence(&mut rng);
        for (id, Word { form, lemma, pos, head, relation, is_glued, token, .. }) in (1..).zip(&words) {
            if let Some(token) = token {
                writeln!(text, "{id}-{}\t{token}\t_\t_\t_\t_\t_\t_\t_\t_", id + 1).unwrap();
            }
            let head = words.iter().position(|word| word.key == *head).map_or(0, |at| at + 1);
            let misc = if *is_glued { "SpaceAfter=No" } else { "_" };
            writeln!(text, "{id}\t{form}\t{lemma}\t{pos}\t_\t_\t{head}\t{relation}\t_\t{misc}").unwrap();
        }
        text.push('\n');
    }
    text
}
