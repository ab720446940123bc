//! The files of lexical substitution: texts with targets, other models' probabilities, gold sets and answers.

pub mod answers;
pub mod gold;
pub mod probabilities;
pub mod queries;

use sensemill_text::Pos;

/// A Universal POS tag in any case, or the letter that WordNet, SemEval or the Penn Treebank has for it.
pub fn parse_pos(name: &str) -> Result<Pos, String> {
    match name.to_uppercase().as_str() {
        "N" => Ok(Pos::Noun),
        "V" => Ok(Pos::Verb),
        "A" | "J" => Ok(Pos::Adj),
        "R" => Ok(Pos::Adv),
        tag => Pos::from_name(tag).ok_or_else(|| format!("`{name}` is not a part of speech, such as NOUN or n")),
    }
}
