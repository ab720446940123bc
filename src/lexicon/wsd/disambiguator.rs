//! From texts to answers, through any model.

use std::ops::Range;
use std::sync::Arc;

use sensemill_base::{Result, in_order};
use sensemill_text::{Language, Pos};

use super::answer::Answer;
use super::inner_words::InnerWords;
use super::method::WsdOptions;
use super::model::{Model, content_words, in_paragraphs, targets};
use super::open;
use super::parsed::{Parsed, Passage, Split};
use crate::build::shards::Parser;
use crate::build::terms::read_meanings;
use crate::build::{Lazy, Tables};
use crate::counts::TermMerger;
use crate::disambiguate::Target;
use crate::terms::expansion::Expander;

/// Answers may be fifty times as long as their text, so they are made in parts. Each part looks up its words anew.
const ANSWERS_AT_ONCE: usize = 4000;

/// Reads text as the build read its corpus, and chooses senses. Many threads can share one, and a clone costs nothing.
#[derive(Clone)]
pub struct Disambiguator {
    tables: Arc<Tables>,
    parser: Arc<Parser>,
    model: Arc<dyn Model>,
    expander: Arc<Lazy<Expander>>,
}

/// A use of a word whose place is known, as in an evaluation set.
pub struct Marked<'a> {
    /// The lower-cased lemma.
    pub word: &'a str,
    pub context: &'a str,
    /// In bytes of `context`.
    pub span: Range<usize>,
}

/// Parsed passages, and the words of them that get an answer.
pub struct Questions {
    parsed: Parsed,
    targets: Vec<Target>,
    inner: Option<InnerWords>,
}

impl Questions {
    /// Whether no word gets an answer.
    pub fn is_empty(&self) -> bool {
        self.targets.is_empty()
    }
}

impl Disambiguator {
    pub(crate) fn open(tables: Arc<Tables>, options: &WsdOptions) -> Result<Self> {
        let model = open::model(&tables, options)?.into();
        // A build that had no corpus is taken for English, unless its words have no tags.
        let guess = || is_untagged(&tables).map(|is_untagged| Arc::new(Parser::new("en", None, is_untagged)));
        Ok(Self { parser: tables.parser()?.map_or_else(guess, Ok)?, tables, model, expander: Arc::default() })
    }

    pub(crate) fn tables(&self) -> &Tables {
        &self.tables
    }

    pub(crate) fn parser(&self) -> &Parser {
        &self.parser
    }

    pub(crate) fn model(&self) -> &dyn Model {
        &*self.model
    }

    fn expander(&self) -> Result<&Expander> {
        let meanings = || read_meanings(self.tables.optional_table("abbreviations")?);
        self.expander.get_or_make(|| Ok(Expander::new(meanings()?, Language::of(self.parser.language()))))
    }

    /// An answer for each noun, name, verb, adjective, adverb and term, and after a term's for the words `within` it. A
    /// line is a paragraph.
    pub fn all_words(&self, text: &str) -> Result<Vec<Answer>> {
        self.answer(&self.parse(vec![text.into()], None)?)
    }

    /// An answer for each use of one word or term, in any of its forms.
    pub fn one_word(&self, text: &str, word: &str) -> Result<Vec<Answer>> {
        self.answer(&self.parse(vec![text.into()], Some(word))?)
    }

    /// Reads all senses now instead of word by word, which is quicker for more than a megabyte or so of text.
    /// They then stay in memory, whatever the bound on the cache.
    pub fn expect_long_text(&self) -> Result<()> {
        self.model.expect_long_text()
    }

    /// Finds the uses of `word`, or else all content words and terms. Many passages at once are quicker than each alone.
    pub fn parse(&self, passages: Vec<Passage>, word: Option<&str>) -> Result<Questions> {
        let Some(word) = word else {
            let (words, terms) =
                rayon::join(|| Parsed::new(&self.parser, passages, Split::Lines), || self.tables.terms());
            let merges = terms?.map(|terms| terms.merges(&words.shard)).unwrap_or_default();
            let parsed = words.merged(&merges).expanded(self.expander()?);
            let inner = Some(InnerWords::new(words, merges));
            return Ok(Questions { targets: content_words(&parsed.shard), parsed, inner });
        };
        let language = Language::of(self.parser.language());
        let word = language.fold(&word.split_whitespace().collect::<Vec<_>>().join(" "));
        let parsed =
            with_terms(Parsed::new(&self.parser, passages, Split::Lines), [word.as_str()]).expanded(self.expander()?);
        let spellings = parsed.shard.types.words.iter().zip(parsed.shard.types.forms.iter());
        let is_word: Vec<bool> = spellings.map(|(lemma, form)| lemma == word || language.fold(form) == word).collect();
        Ok(Questions { targets: targets(&parsed.shard, &is_word), parsed, inner: None })
    }

    /// All the answers, in the order of the text.
    pub fn answer(&self, questions: &Questions) -> Result<Vec<Answer>> {
        self.answer_part(questions, &questions.targets)
    }

    /// The same on all threads, and without holding them all: `digest` turns each few thousand answers into something
    /// that `take` then gets in order.
    pub fn answer_in_parts<T: Send>(
        &self,
        questions: &Questions,
        digest: impl Fn(Vec<Answer>) -> T + Sync,
        take: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let parts = in_paragraphs(&questions.parsed.shard, &questions.targets, ANSWERS_AT_ONCE);
        in_order(parts.len(), |index| self.answer_part(questions, parts[index]).map(&digest), take)
    }

    /// An answer for each use whose context has a token at its place.
    pub(crate) fn marked(&self, uses: &[Marked]) -> Result<Vec<Option<Answer>>> {
        let contexts = Parsed::new(&self.parser, uses.iter().map(|it| it.context.into()).collect(), Split::Passages);
        let mut parsed = with_terms(contexts, uses.iter().map(|it| it.word));
        let mut targets = Vec::new();
        for (context, Marked { word, span, .. }) in uses.iter().enumerate() {
            let target = parsed.target_at(context, span.start);
            target.into_iter().for_each(|target| parsed.set_word(target, word));
            targets.push(target);
        }
        let mut answers =
            self.answer_each(&parsed, &targets.iter().flatten().copied().collect::<Vec<_>>())?.into_iter();
        Ok(targets.iter().map(|target| target.and_then(|_| answers.next())).collect())
    }

    /// `targets` are those of whole sentences.
    fn answer_part(&self, Questions { parsed, inner, .. }: &Questions, targets: &[Target]) -> Result<Vec<Answer>> {
        let sentences = targets.iter().map(|it| it.sentence);
        let mut answers = Vec::from_iter(sentences.zip(self.answer_each(parsed, targets)?));
        let place = |(sentence, answer): &(usize, Answer)| (*sentence, answer.span.start);
        // The words of a term that the model itself found get one answer.
        answers.dedup_by(|a, b| place(a) == place(b));
        if let Some((inner, (first, last))) = inner.as_ref().zip(targets.first().zip(targets.last())) {
            answers.extend(inner.answers(first.sentence..=last.sentence, &*self.model)?);
            answers.sort_by_key(place);
        }
        Ok(answers.into_iter().map(|(_, answer)| answer).collect())
    }

    fn answer_each(&self, parsed: &Parsed, targets: &[Target]) -> Result<Vec<Answer>> {
        let choices = self.model.choose(&parsed.shard, targets)?;
        Ok(targets.iter().zip(choices).map(|(&target, choice)| Answer::new(parsed, target, choice)).collect())
    }
}

fn is_untagged(tables: &Tables) -> Result<bool> {
    let Some(senses) = tables.optional_table("senses")? else { return Ok(false) };
    let first = senses.batches(&["pos"]).next().transpose()?;
    Ok(first.is_some_and(|batch| batch.text("pos").values().all(|tag| tag == Pos::X.name())))
}

/// Only a term that is asked for becomes one token, or the `bank` of "river bank" could not be asked for.
fn with_terms<'a>(parsed: Parsed, words: impl IntoIterator<Item = &'a str>) -> Parsed {
    let mut terms = None::<TermMerger>;
    for term in words.into_iter().filter(|word| word.contains(' ')) {
        terms.get_or_insert_default().add(term, Pos::X);
    }
    terms.map(|terms| parsed.merged(&terms.merges(&parsed.shard))).unwrap_or(parsed)
}
