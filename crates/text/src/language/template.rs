//! The notation of a pattern, such as `Y [,|(] such as X+`. `docs/hypernyms.md` describes it.

use serde::Deserialize;

use super::grammar::Grammar;
use crate::normal::folded;
use crate::tags::{Pos, Relation};

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Template {
    pub elements: Vec<Element>,
}

#[derive(Clone, Debug)]
pub enum Element {
    Token {
        choice: Choice,
        optional: bool,
    },
    Slot(Slot),
    ClauseStart,
    ClauseEnd,
    /// Any remarks in brackets or between commas.
    Asides,
}

/// Lower-cased forms and tags, of which a token must have one.
#[derive(Clone, Debug, Default)]
pub struct Choice {
    pub forms: Vec<String>,
    pub tags: Vec<Pos>,
    /// The numbers that a matcher gave to `forms`.
    pub cues: Vec<u32>,
}

#[derive(Clone, Debug)]
pub struct Slot {
    /// 0 for `X`, 1 for `Y`, none for `_`.
    pub side: Option<usize>,
    pub list: bool,
    pub conditions: Vec<Condition>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    Name,
    Common,
    Plural,
    Singular,
    /// It does not point at one thing, as "the body" does.
    Generic,
    /// Nothing but a determiner comes before its head.
    Bare,
    /// It is listed with others.
    Listed,
    Relation(Relation),
    /// The head is one of these lemmas.
    Words(Vec<String>),
}

impl Template {
    pub fn has_y(&self) -> bool {
        self.elements.iter().any(|element| matches!(element, Element::Slot(Slot { side: Some(1), .. })))
    }
}

impl TryFrom<String> for Template {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let elements = text.split_whitespace().map(Element::parse).collect::<Result<Vec<_>, _>>()?;
        let slots = |side| elements.iter().filter(|e| matches!(e, Element::Slot(slot) if slot.side == side)).count();
        if slots(Some(0)) != 1 || slots(Some(1)) > 1 {
            return Err(format!("the template `{text}` must hold one X, and at most one Y"));
        }
        // Each optional element doubles the ways to match.
        if elements.len() > MAX_ELEMENTS {
            return Err(format!("the template `{text}` has more than {MAX_ELEMENTS} elements"));
        }
        Ok(Self { elements })
    }
}

const MAX_ELEMENTS: usize = 16;

impl Element {
    fn parse(text: &str) -> Result<Self, String> {
        let (name, conditions) = text.split_once(':').unwrap_or((text, ""));
        let side = match name {
            "X" | "X+" => Some(0),
            "Y" | "Y+" => Some(1),
            "_" => None,
            _ => return Self::parse_other(text),
        };
        let conditions = conditions.split_terminator(',').map(Condition::parse).collect::<Result<_, _>>()?;
        Ok(Self::Slot(Slot { side, list: name.ends_with('+'), conditions }))
    }

    fn parse_other(text: &str) -> Result<Self, String> {
        Ok(match (text, text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'))) {
            ("^", _) => Self::ClauseStart,
            ("$", _) => Self::ClauseEnd,
            ("...", _) => Self::Asides,
            (_, Some(inner)) => Self::Token { choice: Choice::parse(inner)?, optional: true },
            (_, None) => Self::Token { choice: Choice::parse(text)?, optional: false },
        })
    }

    /// A guess at how seldom the element matches: long words are rare, but for the articles.
    pub fn rarity(&self, grammar: &Grammar) -> usize {
        match self {
            Self::Token { choice, optional: false } if choice.tags.is_empty() => {
                let length = |form: &String| match form.as_str() {
                    "," => 1,
                    form if grammar.definite.contains(form) => 0,
                    form => form.chars().count() + 1,
                };
                3 + choice.forms.iter().map(length).min().unwrap_or(0)
            }
            Self::Slot(slot) => 1 + usize::from(slot.conditions.contains(&Condition::Name)),
            _ => 0,
        }
    }
}

impl Choice {
    fn parse(text: &str) -> Result<Self, String> {
        let mut choice = Self::default();
        for option in text.split('|') {
            match Pos::from_name(option) {
                Some(tag) => choice.tags.push(tag),
                None if option.is_empty() => return Err(format!("`{text}` has an empty alternative")),
                None if option.len() > 1 && option.contains(['[', ']']) => {
                    return Err(format!("`{text}` has a stray square bracket; each optional word needs its own pair"));
                }
                None => choice.forms.push(folded(option)),
            }
        }
        Ok(choice)
    }
}

impl Condition {
    fn parse(text: &str) -> Result<Self, String> {
        Ok(match text {
            "name" => Self::Name,
            "common" => Self::Common,
            "plural" => Self::Plural,
            "singular" => Self::Singular,
            "generic" => Self::Generic,
            "bare" => Self::Bare,
            "listed" => Self::Listed,
            _ if let Some(words) = text.strip_prefix('=') => Self::Words(words.split('|').map(folded).collect()),
            _ => Self::Relation(Relation::from_name(text).ok_or_else(|| {
                let known = "name, common, plural, singular, generic, bare, listed, =words";
                format!("`{text}` is not {known} or a relation such as appos")
            })?),
        })
    }
}
