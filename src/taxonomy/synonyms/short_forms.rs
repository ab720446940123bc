//! Which abbreviations a search engine can expand, and which way.

use sensemill_base::Map;
use sensemill_text::{Language, Pos};

use super::{Kind, Pair};
use crate::taxonomy::spelling::is_identifier;
use crate::terms::abbreviations::short_word;
use crate::terms::meanings::{Casing, Meaning, is_in_capitals, shares};

/// How well the letters must fit the words.
const LEAST_FIT: f32 = 0.8;
/// A meaning with this share of a short form's definitions is its only one, and with the second its main one.
const ONLY_SHARE: f32 = 0.85;
const MAIN_SHARE: f32 = 0.5;
/// Two letters have other meanings, whether or not the text defines them.
const AMBIGUOUS_LETTERS: usize = 2;
/// Three letters must be defined in so many documents to be taken for the field's own, and two letters in more.
const ESTABLISHED: u64 = 2;
/// A single word that is shorter needs no abbreviation, in bytes.
const LONG_WORD: usize = 11;
/// A short form that is used this often for each of its definitions is mostly used where it was not defined.
const USES_PER_DEFINITION: u64 = 100;

/// A pair for each meaning. `casings` has the uses of the short forms' words.
pub fn acronyms(meanings: &[Meaning], casings: &Map<String, Casing>, language: &Language) -> Vec<Pair> {
    let judge = |(meaning, share): (&Meaning, f32)| {
        let short = short_word(&meaning.short, language);
        let (casing, letters) = (casings.get(&short).copied().unwrap_or_default(), short.chars().count());
        let is_common = letters < AMBIGUOUS_LETTERS
            || casing.is_ordinary()
                && (is_in_capitals(&meaning.short) || casing.plain > USES_PER_DEFINITION * meaning.count);
        // "Ex2" and "tDCS-" are a kind of what the long form names.
        let has_more = short.chars().any(|sign| sign.is_numeric() && !meaning.word.contains(sign))
            || !short.ends_with(|it: char| it.is_alphanumeric() || it == '.');
        let is_sound = meaning.score >= LEAST_FIT
            && !is_common
            && !has_more
            && !is_identifier(&short)
            && !is_identifier(&meaning.word)
            && meaning.word.len() > 2 * letters;
        let is_established = meaning.documents >= ESTABLISHED && casing.capitals <= USES_PER_DEFINITION * meaning.count;
        let is_ambiguous =
            share < ONLY_SHARE || letters <= AMBIGUOUS_LETTERS || letters == AMBIGUOUS_LETTERS + 1 && !is_established;
        // One paper writes "placebo (PLA)" or "olive oil (OO)", and no other does.
        let is_private = meaning.documents < ESTABLISHED + 1 && letters <= AMBIGUOUS_LETTERS
            || !meaning.word.contains([' ', '-']) && meaning.word.len() < LONG_WORD;
        Pair {
            expands: [is_sound && !is_private && !is_ambiguous, is_sound && !is_private && share > MAIN_SHARE],
            // Only a pair that the user has added scores 1.
            score: (meaning.score * share).min(0.99),
            words: [short, meaning.word.clone()],
            pos: if meaning.long.starts_with(char::is_uppercase)
                && meaning.long.contains(' ')
                && meaning.long.split(' ').next_back().is_some_and(|last| last.starts_with(char::is_uppercase))
            {
                Pos::Propn
            } else {
                Pos::Noun
            },
            kind: Kind::Acronym,
            statements: meaning.count as u32,
            sentence: meaning.sentence.clone(),
        }
    };
    meanings.iter().zip(shares(meanings, language)).map(judge).filter(|pair| pair.words[0] != pair.words[1]).collect()
}

/// A short form that is unsafe beside its long form is so beside any other word.
pub fn restrain(pairs: &mut [Pair], acronyms: &[Pair], casings: &Map<String, Casing>) {
    let mut is_safe = Map::<&str, bool>::default();
    acronyms.iter().for_each(|pair| *is_safe.entry(&pair.words[0]).or_default() |= pair.expands[0]);
    for pair in pairs.iter_mut().filter(|pair| pair.kind != Kind::Variant) {
        for side in 0..2 {
            let word = pair.words[side].as_str();
            let is_acronym = casings
                .get(word)
                .is_some_and(|it| it.capitals > it.plain || pair.kind == Kind::Acronym && !word.contains(' '));
            if is_acronym && casings[word].is_ordinary() || word.chars().count() <= AMBIGUOUS_LETTERS {
                pair.expands = [false; 2];
            } else if is_acronym && pair.kind == Kind::Synonym && is_safe.contains_key(word) {
                // The text says what it stands for, so "citalopram (SSRI)" only classifies.
                pair.expands = [false; 2];
            } else if is_acronym && is_safe.get(word) == Some(&false) {
                pair.expands[side] = false;
            }
        }
    }
}

/// Two acronyms that each stand for one term, and for no other, stand for each other: "ECG" and "EKG".
pub fn join(pairs: &mut [Pair], casings: &Map<String, Casing>) {
    let is_acronym = |word: &String| casings.get(word).is_some_and(|it| it.capitals > it.plain);
    let mut long_forms = Map::<String, Vec<(String, f32)>>::default();
    for pair in pairs.iter().filter(|pair| pair.expands == [true; 2]) {
        for side in (0..2).filter(|&side| is_acronym(&pair.words[side]) && !is_acronym(&pair.words[1 - side])) {
            long_forms.entry(pair.words[side].clone()).or_default().push((pair.words[1 - side].clone(), pair.score));
        }
    }
    for pair in pairs.iter_mut().filter(|pair| pair.expands == [false; 2]) {
        let [ours, theirs] = pair.words.each_ref().map(|word| long_forms.get(word).map_or(&[][..], Vec::as_slice));
        let shared =
            ours.iter().find_map(|(long, score)| Some(theirs.iter().find(|other| other.0 == *long)?.1.min(*score)));
        if let Some(score) = shared {
            (pair.score, pair.expands, pair.kind) = (score, [true; 2], Kind::Acronym);
        }
    }
}
