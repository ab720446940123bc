//! Word sense disambiguation with any finished build.

mod answer;
mod catalog;
mod dense;
mod json;
mod model;
mod parser;
mod pool;
mod senses;
mod sparse;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub use answer::{Answer, Choice, Clue, Sense};
pub use catalog::{Catalog, Word};
pub use model::{Features, Inventory, Method, Model, Options, content_words};
pub use pool::Pool;
use sensemill_base::Result;
use sensemill_text::Pos;
pub use sparse::Sparse;

use self::parser::{Parsed, Parser};
use super::Lookups;
use super::lookups::once;
use crate::build::Build;
use crate::build::read_terms;
use crate::counts::TermMerger;
use crate::disambiguate::Target;

/// Reads text as the build read its corpus, and chooses senses. Many threads can share one.
pub struct Disambiguator {
    lookups: Arc<Lookups>,
    parser: Parser,
    model: Box<dyn Model>,
    terms: OnceLock<Option<TermMerger>>,
}

/// A use of a word whose place is known, as in an evaluation set.
pub struct Marked<'a> {
    /// The lower-cased lemma.
    pub word: &'a str,
    pub context: &'a str,
    /// In bytes of `context`.
    pub span: Range<usize>,
}

/// A parsed text, and the words of it that get an answer.
pub struct Questions {
    parsed: Parsed,
    pub targets: Vec<Target>,
}

impl Questions {
    /// The targets in parts of `size` or a few more. A part has whole paragraphs, so it can be answered by itself.
    pub fn parts(&self, size: usize) -> Vec<&[Target]> {
        let line = |target: &Target| self.parsed.shard.spans[target.sentence].line;
        let (mut parts, mut rest) = (Vec::new(), &self.targets[..]);
        while let Some(last) = rest[..size.min(rest.len())].last().map(line) {
            parts.extend(rest.split_off(..rest.partition_point(|target| line(target) <= last)));
        }
        parts
    }
}

impl Disambiguator {
    pub(crate) fn open(build: impl Into<Arc<Build>>, options: &Options) -> Result<Self> {
        let build = build.into();
        let lookups = Arc::new(Lookups::of_build(build.clone()));
        let model = model::open(&lookups, options)?;
        Ok(Self { parser: Parser::of(&build, &lookups)?, lookups, model, terms: OnceLock::new() })
    }

    /// An answer for each noun, name, verb, adjective, adverb and term. A line is a paragraph.
    pub fn all_words(&self, text: &str) -> Result<Vec<Answer>> {
        let questions = self.ask(text, None)?;
        self.answer_part(&questions, &questions.targets)
    }

    /// An answer for each use of one word or term, in any of its forms.
    pub fn one_word(&self, text: &str, word: &str) -> Result<Vec<Answer>> {
        let questions = self.ask(text, Some(word))?;
        self.answer_part(&questions, &questions.targets)
    }

    /// Reads all senses now instead of word by word, which is quicker for more than a megabyte or so of text.
    pub fn expect_long_text(&self) -> Result<()> {
        self.model.expect_long_text()
    }

    /// Finds the uses of `word`, or else all content words and terms.
    pub(crate) fn ask(&self, text: &str, word: Option<&str>) -> Result<Questions> {
        let parse = || self.parser.parse(&text.split_inclusive('\n').collect::<Vec<_>>());
        let Some(word) = word else {
            let terms = || once(&self.terms, || read_terms(self.lookups.optional_table("multiwords")?));
            let (mut parsed, terms) = rayon::join(parse, terms);
            parsed.merge(terms?.as_ref());
            return Ok(Questions { targets: content_words(&parsed.shard), parsed });
        };
        let (word, mut parsed) = (word.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase(), parse());
        parsed.merge(terms_among([word.as_str()]).as_ref());
        let types = &parsed.shard.types;
        let spellings = types.words.iter().zip(types.forms.iter());
        let is_word: Vec<bool> = spellings.map(|(lemma, form)| lemma == word || form.to_lowercase() == word).collect();
        Ok(Questions { targets: model::targets(&parsed.shard, &is_word), parsed })
    }

    /// The words of a term that the model itself found get one answer.
    pub(crate) fn answer_part(&self, questions: &Questions, part: &[Target]) -> Result<Vec<Answer>> {
        let mut answers = self.answer(&questions.parsed, part)?;
        answers.dedup_by_key(|answer| answer.span.start);
        Ok(answers)
    }

    /// An answer for each use whose context has a token at its place. Offsets count through all the contexts.
    pub(crate) fn marked(&self, uses: &[Marked]) -> Result<Vec<Option<Answer>>> {
        let mut parsed = self.parser.parse(&uses.iter().map(|it| it.context).collect::<Vec<_>>());
        parsed.merge(terms_among(uses.iter().map(|it| it.word)).as_ref());
        let (mut targets, mut start) = (Vec::new(), 0);
        for Marked { word, context, span } in uses {
            let target = parsed.target_at(start + context[..span.start].chars().count());
            target.into_iter().for_each(|target| parsed.set_word(target, word));
            targets.push(target);
            start += context.chars().count();
        }
        let mut answers = self.answer(&parsed, &targets.iter().flatten().copied().collect::<Vec<_>>())?.into_iter();
        Ok(targets.iter().map(|target| target.and_then(|_| answers.next())).collect())
    }

    fn answer(&self, parsed: &Parsed, targets: &[Target]) -> Result<Vec<Answer>> {
        let choices = self.model.choose(&parsed.shard, targets)?;
        Ok(targets.iter().zip(choices).map(|(&target, choice)| Answer::new(parsed, target, choice)).collect())
    }
}

/// Only a term that is asked for becomes one token, or the `bank` of "river bank" could not be asked for.
fn terms_among<'a>(words: impl IntoIterator<Item = &'a str>) -> Option<TermMerger> {
    let mut terms = None::<TermMerger>;
    words
        .into_iter()
        .filter(|word| word.contains(' '))
        .for_each(|term| terms.get_or_insert_default().add(term, Pos::X));
    terms
}
