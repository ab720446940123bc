//! Learns a language's abbreviations, and the words that open its sentences.

use crate::language::Language;
use crate::normal::{model_key, normal};
use crate::periods::{Abbreviation, MAX_ABBREVIATION_BYTES, Periods};
use crate::string_map::StringMap;
use crate::{Pos, Tree, TreeWord};

const MIN_COUNT: u32 = 3;
const MIN_ABBREVIATION_COUNT: u32 = 2;

pub fn learn(trees: &[Tree], language: &Language) -> Periods {
    // How often each word has a period inside a sentence, at its end, and before a number.
    let mut dotted = StringMap::<[u32; 3]>::default();
    // How often each capitalized form opens a sentence as a function word, and how often it is seen at all.
    let mut capitalized = StringMap::<[u32; 2]>::default();
    let is_mark = |word: &TreeWord| word.pos == Pos::Punct;
    for tree in trees {
        for (at, word) in tree.iter().enumerate() {
            let before_period = tree.get(at + 1).is_some_and(|next| next.form == ".") && !word.space_after;
            if let Some(stem) = word.form.strip_suffix('.').or(before_period.then_some(&word.form)) {
                // The number of a list item says nothing about ordinals.
                let rest = &tree[at + 1 + usize::from(stem == word.form)..];
                let is_last = if language.is_cut_by_rule() { at + 2 >= tree.len() } else { rest.iter().all(is_mark) };
                let counts = dotted.entry(&model_key(&normal(stem)));
                counts[usize::from(is_last)] += u32::from(at > 0 || !stem.ends_with(char::is_numeric));
                counts[2] += u32::from(rest.first().is_some_and(|next| next.form.starts_with(char::is_numeric)));
            }
            if word.form.starts_with(char::is_uppercase) {
                let is_function_word =
                    matches!(word.pos, Pos::Adp | Pos::Adv | Pos::Cconj | Pos::Det | Pos::Pron | Pos::Sconj);
                let [opens, seen] = capitalized.entry(&word.form);
                (*opens, *seen) = (*opens + u32::from(at == 0 && is_function_word), *seen + 1);
            }
        }
    }
    let mut periods = Periods::listed([language]);
    for (word, &[inside, last, numbered]) in dotted.iter() {
        let is_ordinal = word.ends_with(char::is_numeric) && inside >= MIN_COUNT;
        // A full list is safer than a treebank, from which "Sun." would follow.
        let is_short = word.ends_with(char::is_alphabetic) && inside >= MIN_ABBREVIATION_COUNT;
        if (is_ordinal || is_short && !language.is_cut_by_rule())
            && word.len() <= MAX_ABBREVIATION_BYTES
            && inside > 2 * last
        {
            let kind = if is_short && numbered == inside { Abbreviation::Numbered } else { Abbreviation::Other };
            periods.abbreviations.get_or_insert(word, || kind);
        }
    }
    let openers = capitalized.iter().filter(|(_, [opens, seen])| *opens >= MIN_COUNT && opens * 2 > *seen);
    periods.openers = openers.map(|(form, _)| (form, ())).collect();
    periods
}
