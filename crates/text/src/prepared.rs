//! Tags and parses many sentences, with the work that depends only on a form done once.

use rayon::prelude::*;
use sensemill_base::Strings;

use super::fine_tag::FineTag;
use super::lexeme::Lexeme;
use super::parser::State;
use super::tagger::FormSums;
use super::{Model, Relation};

/// How many sentences are parsed in turns.
const BATCH: usize = 8;

/// A model made ready for a list of forms.
pub struct Prepared<'a> {
    model: &'a Model,
    lexemes: Vec<Lexeme>,
    sums: Vec<FormSums>,
}

impl<'a> Prepared<'a> {
    pub fn new(model: &'a Model, forms: &Strings) -> Self {
        let prepare = |form| {
            let (lexeme, features) = Lexeme::new(&forms[form], &model.dictionary, &model.lists);
            (lexeme, model.tagger.form_sums(&features))
        };
        let (mut lexemes, mut sums) = (Vec::new(), Vec::new());
        (0..forms.len() as u32).into_par_iter().with_min_len(256).map(prepare).unzip_into_vecs(&mut lexemes, &mut sums);
        Self { model, lexemes, sums }
    }

    /// Returns the tags of all tokens, which index the forms. `arc` is given, in the same order, each one's
    /// position in its sentence, its head's, and its relation.
    pub fn tag_and_parse(
        &self,
        sentences: &[&[u32]],
        mut arc: impl FnMut(usize, Option<usize>, Relation),
    ) -> Vec<FineTag> {
        // All tagging comes first, so that each network has the cache to itself.
        let words: Vec<Lexeme> = sentences.iter().copied().flatten().map(|&form| self.lexemes[form as usize]).collect();
        let mut tags = Vec::with_capacity(words.len());
        for sentence in sentences {
            let words = &words[tags.len()..][..sentence.len()];
            self.model.tagger.tag(words, |at| &self.sums[sentence[at] as usize], &mut tags);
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
}
