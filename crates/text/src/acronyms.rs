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

/// What a word in capitals is, where the tagger took it for the other.
#[derive(Clone, Copy)]
pub enum Correction {
    Acronym,
    CommonWord,
}

/// A sentence as the tagger first read it.
pub struct Tagged<'a> {
    pub forms: Vec<&'a str>,
    pub words: &'a [Lexeme],
    pub tags: &'a [FineTag],
    pub language: &'a Language,
}

impl Tagged<'_> {
    pub fn corrections(&self) -> Vec<(usize, Correction)> {
        let with = |letter: fn(char) -> bool| self.forms.iter().filter(move |form| form.contains(letter));
        let is_heading = with(char::is_lowercase).next().is_none() && with(char::is_uppercase).nth(1).is_some();
        let candidates = (0..self.words.len()).filter(|&at| self.words[at].lookalike != Lookalike::No);
        let shouts = self.ends_in('!') || candidates.clone().any(|at| self.is_mostly_shouted(at));
        let correct = |at: usize| {
            let before = at.wrapping_sub(1);
            if self.pos(at) == Pos::Propn {
                return (is_heading && !self.is_name(at)).then_some(Correction::CommonWord);
            }
            let is_acronym = if is_heading {
                // "AIDS IN AFRICA", but not "HEARING AIDS".
                self.is_false_plural(at) && !matches!(self.pos(before), Pos::Noun | Pos::Propn | Pos::Adj | Pos::Verb)
            } else {
                !self.is_common(before) && !self.is_common(at + 1) && self.is_acronym(at, shouts)
            };
            is_acronym.then_some(Correction::Acronym)
        };
        candidates.filter_map(|at| Some((at, correct(at)?))).collect()
    }

    fn form(&self, at: usize) -> &str {
        self.forms.get(at).unwrap_or(&"")
    }

    fn pos(&self, at: usize) -> Pos {
        self.tags.get(at).map_or(Pos::Punct, |tag| tag.pos())
    }

    fn ends_in(&self, mark: char) -> bool {
        self.forms.iter().rev().take(2).any(|form| form.starts_with(mark))
    }

    fn letters(&self, at: usize) -> usize {
        self.form(at).matches(char::is_uppercase).count()
    }

    fn is_name(&self, at: usize) -> bool {
        self.words[at].lookalike == Lookalike::Name
    }

    fn is_false_plural(&self, at: usize) -> bool {
        let looks_plural = || self.language.plurals.singulars(&folded(self.form(at))).next().is_some();
        self.is_name(at) && (3..=MAX_LETTERS).contains(&self.letters(at)) && self.pos(at) != Pos::Aux && looks_plural()
    }

    fn is_mostly_shouted(&self, at: usize) -> bool {
        self.language.capitals.shouted.contains(&folded(self.form(at)))
    }

    /// Whether a neighbour is a word in capitals that no acronym would explain.
    fn is_common(&self, at: usize) -> bool {
        let is_nominal = matches!(self.pos(at), Pos::Noun | Pos::Propn | Pos::Pron);
        self.words.get(at).is_some_and(|word| word.lookalike != Lookalike::No && !(self.is_name(at) && is_nominal))
    }

    /// `shouts` says whether the sentence has other signs of shouting.
    fn is_acronym(&self, at: usize, shouts: bool) -> bool {
        let (before, after) = (at.wrapping_sub(1), at + 1);
        // "seasonal affective disorder (SAD)", and "CATs", which nobody shouts so.
        let is_sure =
            (self.form(before), self.form(after)) == ("(", ")") || self.form(at).ends_with(char::is_lowercase);
        if is_sure || self.is_false_plural(at) {
            return self.pos(at) != Pos::Num;
        }
        if self.letters(at) > MAX_LETTERS || self.is_mostly_shouted(at) {
            return false;
        }
        let follows_article = self.pos(before) == Pos::Det;
        let modifies = matches!(self.pos(after), Pos::Noun | Pos::Propn | Pos::Adj | Pos::Num);
        let is_in_phrase = follows_article || self.pos(before) == Pos::Adp;
        if self.language.capitals.acronyms.contains(&folded(self.form(at))) {
            let is_object = self.pos(before) == Pos::Verb && !modifies;
            return follows_article || !(shouts || is_object || at == 0 && self.ends_in('?'));
        }
        match self.pos(at) {
            _ if shouts => false,
            // "AIMS: To find"
            _ if at == 0 && self.form(after) == ":" => false,
            Pos::Noun | Pos::X => true,
            Pos::Num | Pos::Pron => false,
            Pos::Verb => is_in_phrase || self.pos(after) == Pos::Aux,
            Pos::Adj => {
                let is_subject = self.pos(before) == Pos::Punct && matches!(self.pos(after), Pos::Aux | Pos::Verb);
                let is_adjective = matches!(self.pos(before), Pos::Adv | Pos::Part | Pos::Pron | Pos::Det)
                    || self.language.capitals.copulas.contains(&folded(self.form(before)));
                is_in_phrase && !modifies || is_subject || self.letters(at) <= MAX_ADJECTIVE_LETTERS && !is_adjective
            }
            // "in those with AS." and "(OR 1.4)"
            _ => {
                is_in_phrase && matches!(self.pos(after), Pos::Punct | Pos::Aux)
                    || self.form(before) == "(" && matches!(self.pos(after), Pos::Num | Pos::Punct | Pos::Sym)
            }
        }
    }
}
