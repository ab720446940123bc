//! How words are written in the corpus.

use sensemill_base::{Map, Result, Set};
use sensemill_text::folded;

use crate::build::Build;

/// A rarer form is likely a slip of the writer or of the lemmatiser.
const LEAST_SHARE: f64 = 0.02;

/// By word and tag, commonest first.
pub struct Forms(Map<(String, String), Vec<(String, i64)>>);

impl Forms {
    /// Of the `wanted` words; none if the build has no corpus.
    pub fn read(build: &Build, wanted: &Set<&str>) -> Result<Self> {
        let mut forms: Map<_, Vec<_>> = Map::default();
        let Some(table) = build.optional_table("forms")? else { return Ok(Self(forms)) };
        let rows = table.scan(&["word", "pos", "form", "count"], |batch| {
            let ([word, pos, form], counts) =
                (["word", "pos", "form"].map(|name| batch.text(name)), batch.int64("count"));
            let is_wanted = word.map(|word| wanted.contains(word));
            let entry = |row| ((word.get(row).into(), pos.get(row).into()), (form.get(row).to_owned(), counts[row]));
            Ok((0..batch.len()).filter(|&row| is_wanted[row]).map(entry).collect::<Vec<_>>())
        })?;
        rows.into_iter().flatten().for_each(|(word, form)| forms.entry(word).or_default().push(form));
        Ok(Self(forms))
    }

    fn counted(&self, word: &str, pos: &str) -> &[(String, i64)] {
        // An acronym is listed under the tag of its full form, which may not be its own.
        let forms = [pos, "PROPN", "NOUN"].into_iter().find_map(|pos| self.0.get(&(word.to_owned(), pos.to_owned())));
        forms.map_or(&[], Vec::as_slice)
    }

    pub fn uses(&self, word: &str, pos: &str) -> i64 {
        self.counted(word, pos).iter().map(|form| form.1).sum()
    }

    /// The word itself as it is most often written (`Paris`, not `paris`), then its other usual forms.
    pub fn of<'a>(&'a self, word: &'a str, pos: &str) -> Vec<&'a str> {
        let (forms, least) = (self.counted(word, pos), LEAST_SHARE * self.uses(word, pos) as f64);
        let usual = forms.iter().filter(|form| form.1 as f64 >= least).map(|form| form.0.as_str());
        let plain = usual.clone().find(|form| form.to_lowercase() == word.to_lowercase());
        let mut written =
            vec![plain.or_else(|| usual.clone().find(|form| folded(form) == folded(word))).unwrap_or(word)];
        // A search engine tells `’` from `'`, so only case is disregarded.
        for form in usual {
            if written.iter().all(|known| known.to_lowercase() != form.to_lowercase()) {
                written.push(form);
            }
        }
        written
    }
}
