//! Learns a language's abbreviations, and the words that open its sentences.

use crate::language::Language;
use crate::normal::{model_key, normal};
use crate::periods::{Abbreviation, MAX_ABBREVIATION_BYTES, Periods};
use crate::string_map::StringMap;
use crate::{Pos, Tree};

const MIN_COUNT: u32 = 3;

pub fn learn(trees: &[Tree], language: &Language) -> Periods {
    // How often each word has a period inside a sentence, and how often at its end.
    let mut dotted = StringMap::<[u32; 2]>::default();
    // How often each capitalized form opens a sentence as a function word, and how often it is seen at all.
    let mut capitalized = StringMap::<[u32; 2]>::default();
    for tree in trees {
        for (at, word) in tree.iter().enumerate() {
            let before_period = tree.get(at + 1).is_some_and(|next| next.form == ".") && !word.space_after;
            if let Some(stem) = word.form.strip_suffix('.').or(before_period.then_some(&word.form)) {
                // The number of a list item says nothing about ordinals.
                dotted.entry(&model_key(&normal(stem)))[usize::from(at + 2 >= tree.len())] += u32::from(at > 0);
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
    let has_list = periods.abbreviations.iter().len() > 0;
    for (word, &[inside, last]) in dotted.iter() {
        // A list is safer than a treebank, from which "Sun." would follow. It lacks only the ordinals.
        let may_abbreviate = word.len() <= MAX_ABBREVIATION_BYTES
            && word.ends_with(if has_list { char::is_numeric } else { char::is_alphanumeric });
        if may_abbreviate && inside >= MIN_COUNT && inside > 2 * last {
            periods.abbreviations.get_or_insert(word, || Abbreviation::Other);
        }
    }
    let openers = capitalized.iter().filter(|(_, [opens, seen])| *opens >= MIN_COUNT && opens * 2 > *seen);
    periods.openers = openers.map(|(form, _)| (form, ())).collect();
    periods
}
