//! Patterns with the grammar that they need: a part of a language's file, and the whole of a user's pattern file.

use serde::Deserialize;

use super::grammar::Grammar;
use super::template::Template;
use super::word_list::WordList;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PatternSet {
    /// Words that say nothing as hypernyms.
    pub vacuous: WordList,
    patterns: Vec<Checked>,
    /// Patterns whose X and Y mean the same.
    synonyms: Vec<Checked>,
    /// Patterns whose sentence defines X. Y, if there is one, is the kind of thing that X is.
    pub definitions: Vec<Pattern>,
    /// Letters that are written in two ways. A leading `.` stands for any letter, and a final `$` for the word's end.
    pub spellings: Vec<(String, String)>,
    pub grammar: Grammar,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pattern {
    pub name: String,
    pub template: Template,
    /// The evidence that one match gives.
    #[serde(default = "full_weight")]
    pub weight: f32,
    /// For a template with no Y, the hypernym that it implies.
    pub hypernym: Option<String>,
}

fn full_weight() -> f32 {
    1.0
}

/// A pattern whose fields agree.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Pattern")]
struct Checked(Pattern);

impl TryFrom<Pattern> for Checked {
    type Error = String;

    fn try_from(pattern: Pattern) -> Result<Self, String> {
        let Pattern { name, template, weight, hypernym } = &pattern;
        if !(0.0..=1.0).contains(weight) {
            Err(format!("the weight of `{name}` must lie from 0 to 1, but is {weight}"))
        } else if template.has_y() == hypernym.is_some() {
            Err(format!("`{name}` needs either a Y in its template or a `hypernym`"))
        } else {
            Ok(Self(pattern))
        }
    }
}

impl PatternSet {
    pub fn parse(text: &str) -> Result<Self, toml::de::Error> {
        toml::from_str(text)
    }

    pub fn hypernym_patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.patterns.iter().map(|checked| &checked.0)
    }

    pub fn synonym_patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.synonyms.iter().map(|checked| &checked.0)
    }

    pub fn is_vacuous(&self, word: &str) -> bool {
        self.vacuous.contains(word)
    }

    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty() && self.synonyms.is_empty()
    }

    /// Keeps only what the set knows of its language.
    pub fn clear_patterns(&mut self) {
        self.patterns.clear();
        self.synonyms.clear();
    }

    /// The other set's patterns are tried first, and replace those of the same name.
    pub fn extend(&mut self, other: Self) {
        for (patterns, others) in [(&mut self.patterns, other.patterns), (&mut self.synonyms, other.synonyms)] {
            patterns.retain(|ours| others.iter().all(|theirs| theirs.0.name != ours.0.name));
            patterns.splice(..0, others);
        }
        self.vacuous.extend(other.vacuous);
        self.grammar.extend(other.grammar);
    }
}
