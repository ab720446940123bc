//! From what someone types to the words that it may stand for.

use std::collections::BTreeMap;

use sensemill_base::Result;
use sensemill_text::{Pos, normal};

use crate::build::Tables;
use crate::build::forms::rows_of_forms;

/// What a use counts for if it differs in case from what was typed. "wales" is still the country, but "records" no label.
const OTHER_CASE: f64 = 0.1;
/// The same for untagged text, whose words may keep their capitals: the one that was typed comes first.
const OTHER_CASE_UNTAGGED: f64 = 1e-9;

/// The word that a question is about. A `&str` is a word or term in any of its forms, which stands for its likeliest lemma.
#[derive(Clone, Copy, Debug)]
pub struct Word<'a> {
    pub(crate) text: &'a str,
    pub(super) is_lemma: bool,
    pub(super) pos: Option<Pos>,
}

impl<'a> Word<'a> {
    /// This very lemma: the tool "saw", and not "see".
    pub fn lemma(text: &'a str) -> Self {
        Self { is_lemma: true, ..text.into() }
    }

    /// Only under this tag.
    pub fn tagged(self, pos: Pos) -> Self {
        Self { pos: Some(pos), ..self }
    }

    pub(super) fn admits(self, pos: Pos) -> bool {
        self.pos.is_none_or(|own| own == pos)
    }
}

impl<'a, T: AsRef<str> + ?Sized> From<&'a T> for Word<'a> {
    fn from(text: &'a T) -> Self {
        Self { text: text.as_ref(), is_lemma: false, pos: None }
    }
}

/// A word that the build has, and about how often the typed form stands for it.
pub struct Reading {
    pub lemma: String,
    pub uses: f64,
}

/// The likeliest first.
pub fn readings(tables: &Tables, word: Word) -> Result<Vec<Reading>> {
    let typed = normal(word.text).split_whitespace().collect::<Vec<_>>().join(" ");
    let folded = tables.language()?.fold(&typed);
    let spellings = [typed, folded.clone(), folded.replace('_', " ")];
    let mut readings = if word.is_lemma { Vec::new() } else { by_form(tables, word, &spellings)? };
    // A lemma may never be written as it is, and a build may have no forms at all.
    for lemma in spellings {
        if readings.iter().all(|reading| reading.lemma != lemma) && has_word(tables, &lemma)? {
            readings.push(Reading { lemma, uses: 0.0 });
        }
    }
    // The corpus need not have the plural of each of its nouns.
    for lemma in tables.language()?.plurals.singulars(&folded).filter(|_| !word.is_lemma) {
        if readings.is_empty() && has_word(tables, &lemma)? {
            readings.push(Reading { lemma, uses: 0.0 });
        }
    }
    Ok(readings)
}

fn has_word(tables: &Tables, lemma: &str) -> Result<bool> {
    Ok(!tables.rows("words", lemma, &[])?.is_empty()
        || !tables.rows("thesaurus", lemma, &[])?.is_empty()
        || tables.starting_with("senses", &format!("{lemma}#"), &["word"])?.text("word").any(|word| word == lemma))
}

fn by_form(tables: &Tables, word: Word, [typed, folded, spaced]: &[String; 3]) -> Result<Vec<Reading>> {
    let language = tables.language()?;
    let is_form = |form: &str| match form.is_ascii() && folded.is_ascii() {
        true => form.eq_ignore_ascii_case(folded) || form.eq_ignore_ascii_case(spaced),
        false => [folded, spaced].contains(&&language.fold(form)),
    };
    let mut uses = BTreeMap::<String, f64>::new();
    for rows in rows_of_forms(tables, &[folded, spaced], &is_form)? {
        let cells = rows.text("form").zip(rows.text("pos").map(Pos::from_name_or_x)).zip(rows.int64("count"));
        for (lemma, ((form, pos), count)) in rows.text("word").zip(cells) {
            if is_form(form) && word.admits(pos) {
                let other_case = if pos == Pos::X { OTHER_CASE_UNTAGGED } else { OTHER_CASE };
                let weight = if normal(form) == **typed { 1.0 } else { other_case };
                *uses.entry(lemma.to_owned()).or_default() += weight * count as f64;
            }
        }
    }
    let mut readings: Vec<Reading> = uses.into_iter().map(|(lemma, uses)| Reading { lemma, uses }).collect();
    readings.sort_by(|a, b| b.uses.total_cmp(&a.uses));
    Ok(readings)
}
