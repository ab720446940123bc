//! Makes `index_words` of the types of all shards.

use std::cmp::Reverse;

use bytemuck::{Pod, cast_slice};
use rayon::prelude::*;
use sensemill_base::{Interner, Result, Strings};
use sensemill_runner::Part;
use sensemill_text::{Language, Pos, TokenTypes};

use super::dictionary::{Inflected, TypeRecord, WordRecord, form_hash};

/// Parts a word from its tag and form in a key. No text has it, and it sorts first, so keys sort by their words.
const GAP: char = '\0';

/// The distinct types of a corpus.
#[derive(Default)]
pub struct TypeCounts {
    keys: Interner,
    counts: Vec<u64>,
}

fn split(key: &str) -> (&str, Pos, &str) {
    let (word, rest) = key.split_once(GAP).expect("`add` made the key");
    (word, Pos::ALL[usize::from(rest.as_bytes()[0])], &rest[1..])
}

fn copy<T: Pod>(records: &[T]) -> impl Fn(&(), &mut Vec<u8>) {
    move |(), bytes| bytes.extend_from_slice(cast_slice(records))
}

impl TypeCounts {
    pub fn add(&mut self, types: &TokenTypes, counts: &[u32]) {
        let mut key = String::new();
        for (id, &count) in (0..).zip(counts).filter(|(_, count)| **count > 0) {
            key.clear();
            key.push_str(&types.words[id]);
            key.extend([GAP, char::from(types.pos[id as usize] as u8)]);
            key.push_str(&types.forms[id]);
            let place = self.keys.intern(&key) as usize;
            self.counts.resize(self.keys.len(), 0);
            self.counts[place] += u64::from(count);
        }
    }

    /// `senses` are sorted.
    pub fn write(self, senses: &Strings, language: &Language, part: &Part) -> Result<()> {
        let (keys, counts) = (self.keys.into_strings(), self.counts);
        let by_word = keys.sorted_ids();
        let mut by_count: Vec<u32> = (0..by_word.len() as u32).collect();
        by_count.par_sort_by_key(|&place| Reverse(counts[by_word[place as usize] as usize]));

        let (mut words, mut spellings, mut word_of) = (Vec::new(), String::new(), Vec::with_capacity(keys.len()));
        for same in by_word.chunk_by(|&a, &b| split(&keys[a]).0 == split(&keys[b]).0) {
            let spelling = split(&keys[same[0]]).0;
            spellings.push_str(spelling);
            word_of.extend(same.iter().map(|_| words.len() as u32));
            words.push(WordRecord {
                spelling_end: spellings.len() as u32,
                types_end: word_of.len() as u32,
                first_sense: senses.starting_with(&format!("{spelling}#")).start,
                count: same.iter().map(|&key| counts[key as usize]).sum(),
            });
        }
        let (mut types, mut forms, mut word_types) = (Vec::new(), String::new(), vec![0u32; keys.len()]);
        let key_at = |place: u32| split(&keys[by_word[place as usize]]);
        for (id, &place) in (0..).zip(&by_count) {
            let (_, pos, form) = key_at(place);
            forms.push_str(form);
            types.push(TypeRecord { form_end: forms.len() as u32, word: word_of[place as usize], pos: pos as u8 });
            word_types[place as usize] = id;
        }
        let if_inflected = |(id, &place): (usize, &u32)| {
            let (word, _, form) = key_at(place);
            Some(language.fold(form)).filter(|folded| folded != word).map(|folded| [form_hash(&folded), id as u32])
        };
        let mut inflected: Vec<Inflected> = by_count.par_iter().enumerate().filter_map(if_inflected).collect();
        inflected.par_sort_unstable();
        let (mut names, mut sense_ends) = (String::new(), Vec::new());
        for name in senses.iter() {
            names.push_str(name);
            sense_ends.push(names.len() as u32);
        }
        part.rows("index_words", &[()])
            .int64("tokens", |()| counts.iter().sum::<u64>() as i64)
            .bytes("words", copy(&words))
            .bytes("spellings", copy(spellings.as_bytes()))
            .bytes("word_types", copy(&word_types))
            .bytes("types", copy(&types))
            .bytes("forms", copy(forms.as_bytes()))
            .bytes("inflected", copy(&inflected))
            .bytes("sense_ends", copy(&sense_ends))
            .bytes("senses", copy(names.as_bytes()))
            .write()
    }
}
