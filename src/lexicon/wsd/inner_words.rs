//! The words inside terms. "prison cell" has a sense of its own, and its `cell` has one too.

use std::ops::RangeInclusive;

use sensemill_base::Result;
use sensemill_text::{Pos, TokenTypes};

use super::answer::Answer;
use super::model::{Model, content_words};
use super::parsed::Parsed;
use crate::counts::Merges;
use crate::disambiguate::Target;

pub struct InnerWords {
    /// With no term merged.
    parsed: Parsed,
    targets: Vec<Target>,
    /// For each of `targets`, its term among `terms`.
    owners: Vec<u32>,
    terms: TokenTypes,
}

impl InnerWords {
    /// The words of a name are no uses of theirs, and are left out.
    pub fn new(parsed: Parsed, Merges { types, terms }: Merges) -> Self {
        let mut terms = terms.iter().filter(|[.., term]| types.pos[*term as usize] != Pos::Propn).peekable();
        let with_term = |target: Target| {
            let token = target.token(&parsed.shard) as u32;
            while terms.next_if(|[first, length, _]| first + length <= token).is_some() {}
            terms.peek().filter(|[first, ..]| *first <= token).map(|[.., term]| (target, *term))
        };
        let (targets, owners) = content_words(&parsed.shard).into_iter().filter_map(with_term).unzip();
        Self { parsed, targets, owners, terms: types }
    }

    /// Those that get a sense of their own, each with its sentence.
    pub fn answers(&self, sentences: RangeInclusive<usize>, model: &dyn Model) -> Result<Vec<(usize, Answer)>> {
        let start = |sentence| self.targets.partition_point(|target| target.sentence < sentence);
        let own = start(*sentences.start())..start(sentences.end() + 1);
        let (targets, owners) = (&self.targets[own.clone()], &self.owners[own]);
        let chosen = targets.iter().zip(owners).zip(model.choose(&self.parsed.shard, targets)?);
        let answers = chosen.filter_map(|((&target, &term), choice)| {
            let choice = choice.filter(|it| it.term.as_ref().is_none_or(|span| span.len() == 1))?;
            let mut answer = Answer::new(&self.parsed, target, Some(choice));
            answer.within = Some(self.terms.words[term].to_owned());
            Some((target.sentence, answer))
        });
        Ok(answers.collect())
    }
}
