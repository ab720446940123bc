//! The user's text as tokens that know their places in it.

use std::ops::Range;

use sensemill_base::{AtPath, Error, Result};
use sensemill_text::{Model, Pos, Shard, annotate, byte_ranges};

use crate::build::Build;
use crate::counts::TermMerger;
use crate::disambiguate::Target;
use crate::lexicon::Lookups;

pub enum Parser {
    Untagged,
    English,
    Supplied(Box<Model>),
}

pub struct Parsed {
    pub shard: Shard,
    /// For each token, its characters, counted through all paragraphs.
    pub spans: Vec<Range<usize>>,
}

impl Parser {
    /// The one that read the build's corpus. A build that had none is taken for English, unless its words have no tags.
    pub fn of(build: &Build, lookups: &Lookups) -> Result<Self> {
        let mut recipes = build.manifest().stages.values().map(|stage| &stage.recipe);
        let Some(recipe) = recipes.find(|recipe| recipe.kind == "sentences") else {
            return Ok(if is_untagged(lookups)? { Self::Untagged } else { Self::English });
        };
        if recipe.settings["tokenized"] == true {
            Ok(Self::Untagged)
        } else if recipe.inputs.contains_key("model") {
            read_model(build).map(|model| Self::Supplied(Box::new(model)))
        } else {
            let language = recipe.settings["language"].as_str().and_then(crate::formats::corpus::language::code);
            Ok(if language.is_some_and(|code| code == "en") { Self::English } else { Self::Untagged })
        }
    }

    pub fn parse(&self, paragraphs: &[&str]) -> Parsed {
        let model = match self {
            Self::Untagged => None,
            Self::English => Some(Model::english()),
            Self::Supplied(model) => Some(&**model),
        };
        let shard = annotate(paragraphs, model);
        Parsed { spans: character_spans(&shard, paragraphs), shard }
    }
}

fn is_untagged(lookups: &Lookups) -> Result<bool> {
    let Some(senses) = lookups.optional_table("senses")? else { return Ok(false) };
    let first = senses.batches(&["pos"]).next().transpose()?;
    Ok(first.is_some_and(|batch| batch.text("pos").values().all(|tag| tag == Pos::X.name())))
}

fn read_model(build: &Build) -> Result<Model> {
    let file = ["model", "lexicon.model"].iter().find_map(|input| build.manifest().inputs.get(*input)?.first());
    let unknown = || Error::Failed("the manifest does not say which model parsed the corpus".into());
    let path = file.and_then(|file| build.input_path(&file.hash)).ok_or_else(unknown)?;
    Model::from_bytes(&std::fs::read(&path).at(&path)?).map_err(|cause| Error::bad_file(&path, cause))
}

fn character_spans(shard: &Shard, paragraphs: &[&str]) -> Vec<Range<usize>> {
    let (mut spans, mut sentences) = (byte_ranges(shard, paragraphs), shard.spans.iter().peekable());
    let mut characters = 0;
    for (line, paragraph) in (0..).zip(paragraphs) {
        let (is_ascii, mut byte) = (paragraph.is_ascii(), 0);
        let mut advance = |to: usize| {
            characters += if is_ascii { to - byte } else { paragraph[byte..to].chars().count() };
            byte = to;
            characters
        };
        while let Some(sentence) = sentences.next_if(|sentence| sentence.line == line) {
            spans[sentence.range()].iter_mut().for_each(|span| *span = advance(span.start)..advance(span.end));
        }
        advance(paragraph.len());
    }
    spans
}

impl Parsed {
    /// Makes each term one token.
    pub fn merge(&mut self, terms: Option<&TermMerger>) {
        let Some(terms) = terms else { return };
        let plain_types = self.shard.types.len() as u32;
        terms.merge(&mut self.shard);
        let mut parts = std::mem::take(&mut self.spans).into_iter();
        for &token in &self.shard.tokens {
            let Some(mut span) = parts.next() else { break };
            // A term's form is those of its parts, with or without a space between them.
            if token >= plain_types {
                let mut lacking = self.shard.types.forms[token].chars().filter(|&it| it != ' ').count() - span.len();
                while lacking > 0
                    && let Some(part) = parts.next()
                {
                    (span.end, lacking) = (part.end, lacking - part.len());
                }
            }
            self.spans.push(span);
        }
    }

    /// The token that holds this character.
    pub fn target_at(&self, character: usize) -> Option<Target> {
        let token = self.spans.partition_point(|span| span.end <= character);
        self.spans.get(token).filter(|span| span.contains(&character))?;
        let sentence = self.shard.spans.partition_point(|span| span.end as usize <= token);
        Some(Target { sentence, at: token - self.shard.spans[sentence].start as usize })
    }

    /// Overrules the lemmatiser.
    pub fn set_word(&mut self, target: Target, word: &str) {
        let (sentence, token) = (target.sentence(&self.shard), target.token(&self.shard));
        let (form, pos) = (sentence.form(target.at).to_owned(), sentence.pos(target.at));
        self.shard.tokens[token] = self.shard.types.push(&form, word, pos);
    }
}
