//! Tags and parses many sentences, with the work that depends only on a form done once.

use rayon::prelude::*;
use sensemill_base::Strings;

use super::acronyms::{Correction, Tagged};
use super::fine_tag::FineTag;
use super::lexeme::{Lexeme, Lookalike};
use super::parser::State;
use super::tagger::FormSums;
use super::{Language, Model, Pos, Relation};

/// How many sentences are parsed in turns.
const BATCH: usize = 8;
/// What the parser sees of an acronym, in place of the word that it looks like.
const UNKNOWN_ACRONYM: &str = "XQC";

/// A model made ready for a list of forms.
pub struct Prepared<'a> {
    model: &'a Model,
    forms: &'a Strings,
    lexemes: Vec<Lexeme>,
    sums: Vec<FormSums>,
}

impl<'a> Prepared<'a> {
    pub fn new(model: &'a Model, forms: &'a Strings) -> Self {
        let prepare = |form| {
            let (lexeme, features) = Lexeme::new(&forms[form], &model.dictionary, &model.lists);
            (lexeme, model.tagger.form_sums(&features))
        };
        let (mut lexemes, mut sums) = (Vec::new(), Vec::new());
        (0..forms.len() as u32).into_par_iter().with_min_len(256).map(prepare).unzip_into_vecs(&mut lexemes, &mut sums);
        Self { model, forms, lexemes, sums }
    }

    /// Returns the tags of all tokens, which index the forms. `arc` is given, in the same order, each one's
    /// position in its sentence, its head's, and its relation.
    pub fn tag_and_parse(
        &self,
        sentences: &[&[u32]],
        mut arc: impl FnMut(usize, Option<usize>, Relation),
    ) -> Vec<FineTag> {
        // All tagging comes first, so that each network has the cache to itself.
        let mut words: Vec<Lexeme> =
            sentences.iter().copied().flatten().map(|&form| self.lexemes[form as usize]).collect();
        let mut tags = Vec::with_capacity(words.len());
        for sentence in sentences {
            self.tag(sentence, &mut words[tags.len()..][..sentence.len()], &mut tags);
        }
        let mut states: [State; BATCH] = Default::default();
        let mut start = 0;
        for batch in sentences.chunks(BATCH) {
            let states = &mut states[..batch.len()];
            for (state, sentence) in states.iter_mut().zip(batch) {
                state.start(&words[start..][..sentence.len()], &tags[start..][..sentence.len()]);
                start += sentence.len();
            }
            self.model.parser.parse(states);
            for state in states {
                state.arcs().enumerate().for_each(|(at, (head, relation))| arc(at, head, relation));
            }
        }
        tags
    }

    /// Appends a sentence's tags. It is tagged again if it has words in capitals that were misread.
    fn tag(&self, sentence: &[u32], words: &mut [Lexeme], tags: &mut Vec<FineTag>) {
        let (Model { tagger, dictionary, lists, language, .. }, start) = (self.model, tags.len());
        let sums = |at: usize| &self.sums[sentence[at] as usize];
        tagger.tag(words, sums, tags);
        if words.iter().all(|word| word.lookalike == Lookalike::No) {
            return;
        }
        let forms = sentence.iter().map(|&form| &self.forms[form]).collect();
        let corrections = Tagged { forms, words, tags: &tags[start..], language: Language::of(language) }.corrections();
        if corrections.is_empty() {
            return;
        }
        let name = 1 << FineTag::plain(Pos::Propn).index();
        for (at, correction) in corrections {
            words[at] = match correction {
                Correction::Acronym => Lexeme { choices: name, ..Lexeme::new(UNKNOWN_ACRONYM, dictionary, lists).0 },
                Correction::CommonWord => Lexeme { choices: FineTag::ALL & !name, ..words[at] },
            };
        }
        tags.truncate(start);
        tagger.tag(words, sums, tags);
    }
}
