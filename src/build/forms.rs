//! The way from a written form back to its words: `forms` is ordered by word, and `lemmas` by form.

use sensemill_base::Result;
use sensemill_text::Language;

use super::{Rows, Tables};

/// What `lemmas` has for a form. Turkish folds `I` otherwise, so its two `i` are one here.
pub fn lookup_key(form: &str) -> String {
    Language::any().fold(form).replace('ı', "i")
}

/// The words that may have one of these spellings as a form, in any case.
fn candidates(tables: &Tables, spellings: &[&str]) -> Result<Vec<String>> {
    let mut words: Vec<String> = spellings.iter().map(|spelling| lookup_key(spelling)).collect();
    words.dedup();
    for key in words.clone() {
        words.extend(tables.rows("lemmas", &key, &["word"])?.text("word").map(String::from));
    }
    words.sort_unstable();
    words.dedup();
    Ok(words)
}

/// Rows of `forms`, among which are all whose form is one of these folded spellings, and passes the test.
pub fn rows_of_forms(
    tables: &Tables,
    spellings: &[&str],
    is_form: &(dyn Fn(&str) -> bool + Sync),
) -> Result<Vec<Rows>> {
    if !tables.has("lemmas") {
        return Ok(vec![tables.search("forms", "", ("form", is_form), &["pos", "count"])?]);
    }
    candidates(tables, spellings)?.iter().map(|word| tables.rows("forms", word, &["form", "pos", "count"])).collect()
}
