//! An estimator's entries as the lemmas of one part of speech.

use sensemill_base::Interner;
use sensemill_text::Pos;

use super::{Entries, Reader};

/// The factor on a word that cannot have the target's part of speech.
const MISFIT: f64 = 0.1;

pub struct Lemmas {
    /// In byte order.
    pub words: Interner,
    /// Each entry that is a word, with its lemma.
    entries: Vec<(u32, u32)>,
    /// For each lemma, whether the word lists deny it the part of speech.
    is_misfit: Vec<bool>,
}

impl Lemmas {
    /// With `Pos::X`, forms are only lower-cased.
    pub fn new(entries: &Entries, pos: Pos, reader: &dyn Reader) -> Self {
        let (mut words, mut pairs, mut fitting) = (Interner::default(), Vec::new(), Vec::new());
        for (entry, form) in (0..).zip(entries.forms.iter().map(str::trim)).filter(|(_, form)| is_word(form)) {
            let form = reader.fold(form);
            let base = reader.base_form(&form, pos);
            let lemma = words.intern(base.as_deref().unwrap_or(&form));
            pairs.push((entry, lemma));
            fitting.extend((base.is_some() || pos == Pos::X).then_some(lemma));
        }
        let (words, new_ids) = words.sorted();
        let mut is_misfit = vec![true; words.len()];
        fitting.into_iter().for_each(|lemma| is_misfit[new_ids[lemma as usize] as usize] = false);
        pairs.iter_mut().for_each(|(_, lemma)| *lemma = new_ids[*lemma as usize]);
        Self { words, entries: pairs, is_misfit }
    }

    /// For each lemma, the chances of its forms together.
    pub fn sums(&self, chances: &[f64]) -> Vec<f64> {
        let mut sums = vec![0.0; self.words.len()];
        for &(entry, lemma) in &self.entries {
            sums[lemma as usize] += chances[entry as usize] * if self.is_misfit[lemma as usize] { MISFIT } else { 1.0 };
        }
        sums
    }
}

/// Whether the shorter, but for its last letter, starts the longer, or the word holds the whole target.
pub fn is_spelled_alike(word: &str, target: &str) -> bool {
    let shared = word.bytes().zip(target.bytes()).take_while(|(a, b)| a == b).count();
    shared >= 3 && shared + 1 >= word.len().min(target.len())
        || target.len() > 3 && word.len() > target.len() && word.contains(target)
}

/// Leaves out punctuation, numbers, special tokens and WordPiece's `##` endings.
fn is_word(form: &str) -> bool {
    form.starts_with(char::is_alphabetic) && !form.contains(char::REPLACEMENT_CHARACTER)
}
