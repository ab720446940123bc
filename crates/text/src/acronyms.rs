//! Tells an acronym that is spelled like a common word ("AIDS", "WHO") from that word in capitals.

use super::fine_tag::FineTag;
use super::language::Language;
use super::lexeme::{Lexeme, Lookalike};
use super::normal::folded;
use super::tags::Pos;

/// A longer word in capitals is shouted, unless it stands in brackets.
const MAX_LETTERS: usize = 4;
/// The same for an adjective that could be one where it stands.
const MAX_ADJECTIVE_LETTERS: usize = 3;

/// A sentence as the tagger read it, with each word in capitals taken for the common word.
pub struct Tagged<'a> {
    pub forms: Vec<&'a str>,
    pub words: &'a [Lexeme],
    pub tags: &'a [FineTag],
}

impl Tagged<'_> {
    /// The positions of the acronyms that were not tagged as names.
    pub fn acronyms(&self, language: &Language) -> Vec<usize> {
        let has = |letter: fn(char) -> bool| self.forms.iter().filter(move |form| form.contains(letter));
        if has(char::is_lowercase).next().is_none() && has(char::is_uppercase).nth(1).is_some() {
            return Vec::new();
        }
        let is_in_run = |at: usize| self.is_shouted(at.wrapping_sub(1)) || self.is_shouted(at + 1);
        let candidates = (0..self.words.len()).filter(|&at| self.words[at].lookalike != Lookalike::No);
        candidates.filter(|&at| !is_in_run(at) && self.is_acronym(at, language)).collect()
    }

    fn form(&self, at: usize) -> &str {
        self.forms.get(at).unwrap_or(&"")
    }

    fn pos(&self, at: usize) -> Pos {
        self.tags.get(at).map_or(Pos::Punct, |tag| tag.pos())
    }

    /// Whether a neighbour is a common word in capitals that no acronym would explain.
    fn is_shouted(&self, at: usize) -> bool {
        self.words.get(at).is_some_and(|word| match word.lookalike {
            Lookalike::No => false,
            Lookalike::Word => true,
            Lookalike::Name => !matches!(self.pos(at), Pos::Noun | Pos::Propn | Pos::Pron),
        })
    }

    fn is_acronym(&self, at: usize, language: &Language) -> bool {
        let (word, before, after) = (folded(self.form(at)), at.wrapping_sub(1), at + 1);
        let (letters, is_name) =
            (self.form(at).matches(char::is_uppercase).count(), self.words[at].lookalike == Lookalike::Name);
        if matches!(self.pos(at), Pos::Propn | Pos::Num) || language.capitals.shouted.contains(&word) {
            return false;
        }
        // "seasonal affective disorder (SAD)", and "CATs", which nobody shouts so.
        if (self.form(before), self.form(after)) == ("(", ")") || self.form(at).ends_with(char::is_lowercase) {
            return true;
        }
        let ends_in = |mark: char| self.forms.iter().rev().take(2).any(|form| form.starts_with(mark));
        let modifies = matches!(self.pos(after), Pos::Noun | Pos::Propn | Pos::Adj | Pos::Num);
        let is_short = letters <= MAX_LETTERS && !ends_in('!');
        let heads_phrase = matches!(self.pos(before), Pos::Det | Pos::Adp) && !modifies;
        match self.pos(at) {
            // "AIMS: To find"
            Pos::Noun | Pos::X if at == 0 && self.form(after) == ":" => is_name,
            Pos::Noun | Pos::X => letters <= MAX_LETTERS && (is_name || is_short),
            Pos::Pron if self.pos(before) == Pos::Det => is_name,
            Pos::Pron => {
                let is_object = self.pos(before) == Pos::Verb && !modifies;
                let asks = at == 0 && ends_in('?');
                language.capitals.acronyms.contains(&word) && is_short && !is_object && !asks
            }
            Pos::Adj => {
                let is_subject = self.pos(before) == Pos::Punct && matches!(self.pos(after), Pos::Aux | Pos::Verb);
                let is_predicate = matches!(self.pos(before), Pos::Aux | Pos::Adv | Pos::Part | Pos::Pron | Pos::Det)
                    || language.capitals.copulas.contains(&folded(self.form(before)));
                is_short && (heads_phrase || is_subject || letters <= MAX_ADJECTIVE_LETTERS && !is_predicate)
            }
            Pos::Verb => {
                // "AIDS" is listed as a name, and "AIMS" is not.
                let is_misread = is_name && language.plurals.singulars(&word).next().is_some();
                is_short
                    && (is_misread || matches!(self.pos(before), Pos::Det | Pos::Adp) || self.pos(after) == Pos::Aux)
            }
            _ => false,
        }
    }
}
