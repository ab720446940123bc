//! How two words meet in a sentence. "tumour (growth)" explains one by the other, and "boys and girls" are two things.

use std::ops::Range;

use sensemill_text::{Language, Pos, Relation, Sentence, folded};
use serde::{Deserialize, Serialize};

use crate::terms::{Class, PhraseFinder, QUOTES};

/// The most tokens of "is also referred to as".
const NAMING_TOKENS: usize = 7;
/// A remark in brackets has at most so many tokens.
const REMARK_TOKENS: usize = 30;
/// The head of a complement lies within so many tokens of its preposition.
const COMPLEMENT_TOKENS: usize = 8;

/// The most telling first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Manner {
    /// The pair's first word has the second in brackets after it.
    Glossed,
    /// The other way round.
    Glossing,
    /// "X, or Y,", outside a list; or "X or Y is a", where it opens the sentence.
    Apposed,
    /// Only a few words without a noun lie between them: "X, also known as Y".
    Named,
    /// "X or Y"
    Alternatives,
    /// What is explained may be a longer phrase: "blood in the urine (hematuria)", "brain and spinal cord (CNS)".
    /// Or the brackets may give a choice: "a table (or view)".
    Loose,
    /// "X and Y", "X, Y, or Z"
    Listed,
    Apart,
}

#[derive(Clone)]
pub struct Mention {
    pub word: u32,
    pub tokens: Range<usize>,
    /// No modifier or other noun belongs to it.
    pub is_whole: bool,
}

pub struct Scene<'a> {
    pub sentence: Sentence<'a>,
    pub finder: &'a PhraseFinder,
    pub language: &'a Language,
}

impl Scene<'_> {
    pub fn manner(&self, first: &Mention, second: &Mention) -> Manner {
        let (sentence, grammar) = (self.sentence, &self.language.patterns.grammar);
        let (form, class) = (|at| self.form(at), |at| self.class(at));
        let is_quote = |at: usize| form(at).starts_with(QUOTES);
        let between = first.tokens.end..second.tokens.start;
        let is_close = between.len() <= NAMING_TOKENS && !between.clone().any(|at| class(at) == Class::Noun);
        let before = first.tokens.start.wrapping_sub(1);
        let opening = if self.is(before, Pos::Det) { before.wrapping_sub(1) } else { before };
        let ahead = class(opening.wrapping_sub(1));
        // In "loss of hair (alopecia)" and "alopecia (loss of hair)", the phrase is longer than the word.
        let is_attached = class(opening) == Class::Preposition && ahead == Class::Noun;
        let is_classified = is_attached && grammar.classifiers.contains(sentence.word(opening - 1));
        let is_complement = is_attached && !is_classified;
        let is_owned = is_complement && grammar.of.contains(form(opening));
        // "5 acres (2 ha)" converts an amount.
        let is_amount = self.is(before, Pos::Num) || between.clone().any(|at| self.is(at, Pos::Num));
        // "spinal and bulbar atrophy"
        let shares_head = self.is_conjunction(before) && ahead == Class::Adjective;
        let are_whole = first.is_whole
            && second.is_whole
            && !is_owned
            && !is_amount
            && !shares_head
            && !self.runs_on(first)
            && !grammar.of.contains(form(second.tokens.end));
        let is_bracketed = form(between.start) == "(" && matches!(form(second.tokens.end), ")" | "," | ";");
        let is_joined = self.is_conjunction(opening) && ahead == Class::Noun;
        // What is named in "births, deaths, and divorces are called vital statistics" is the whole list.
        let ends_list =
            self.is_conjunction(opening) && form(between.start) != "(" && (is_joined || form(between.start) != ",");
        let has = |own: Class| between.clone().any(|at| class(at) == own);
        // "fruit (apples, pears)" gives examples, and so do "fruit (for example apples)" and "fruit (e.g., apples)".
        let has_more = [form(second.tokens.end), form(second.tokens.start - 1)].contains(&",")
            || has(Class::Preposition) && !has(Class::Verbal);
        let is_choice = self.is_conjunction(between.start + 1);
        let is_last_item = self.is_conjunction(opening) && form(opening.wrapping_sub(1)) == "," && !is_bracketed;
        let is_part = is_complement || is_joined || is_last_item || self.has_complement(second);
        let joiner = between.clone().find(|&at| self.is_conjunction(at)).filter(|_| is_close);
        let has_verb = has(Class::Verbal) || is_quote(between.end - 1);
        // In "disorders that involve inflammation are called", the subject is not the nearest noun.
        let is_object = matches!(class(opening), Class::Preposition | Class::Verbal)
            && self.is(between.start + usize::from(form(between.start) == ","), Pos::Aux);
        // "In music, a quartet or quartette is an ensemble."
        let opens = opening >= sentence.len() || form(opening) == "," && self.is(0, Pos::Adp) || is_quote(opening);
        let is_defined = opens && are_whole && self.is_predicated(second);
        let (is_conjunct, is_in_list) = self.coordination(first, second);
        match joiner {
            _ if is_bracketed && is_close && are_whole => match (is_part || has_more, is_choice) {
                (false, false) => Manner::Glossed,
                (false, true) if is_defined => Manner::Apposed,
                _ => Manner::Loose,
            },
            _ if is_bracketed && is_close => Manner::Apart,
            Some(at) if is_in_list || !self.gives_choice(at) => Manner::Listed,
            Some(_) if is_defined && first.tokens.len() + second.tokens.len() == 2 => Manner::Apposed,
            Some(at)
                if are_whole
                    && form(at - 1) == ","
                    && form(before) != ","
                    && matches!(form(second.tokens.end), "," | ".") =>
            {
                Manner::Apposed
            }
            Some(_) if are_whole => Manner::Alternatives,
            Some(_) => Manner::Apart,
            None if is_conjunct || between.len() == 1 && matches!(form(between.start), "/" | ",") => Manner::Listed,
            None if !(is_close && are_whole && has_verb) || ends_list || is_classified || is_object => Manner::Apart,
            None if is_part => Manner::Loose,
            None => Manner::Named,
        }
    }

    fn form(&self, at: usize) -> &str {
        if at < self.sentence.len() { self.sentence.form(at) } else { "." }
    }

    fn class(&self, at: usize) -> Class {
        self.finder.class(self.sentence, at)
    }

    fn is(&self, at: usize, pos: Pos) -> bool {
        at < self.sentence.len() && self.sentence.pos(at) == pos
    }

    fn is_conjunction(&self, at: usize) -> bool {
        self.is(at, Pos::Cconj) || self.language.patterns.grammar.conjunctions.contains(self.form(at))
    }

    /// "or" does, and neither "and" nor "but".
    fn gives_choice(&self, at: usize) -> bool {
        let (form, language) = (folded(self.form(at)), self.language);
        language.patterns.grammar.conjunctions.contains(&form) && !language.coordinators.contains(&form)
    }

    /// Whether the parse coordinates the two, and whether with a third.
    fn coordination(&self, first: &Mention, second: &Mention) -> (bool, bool) {
        let (sentence, [ours, theirs]) = (self.sentence, [first, second].map(|mention| mention.tokens.end - 1));
        let (before, is_later) = (first.tokens.start.wrapping_sub(1), sentence.relation(ours) == Relation::Conj);
        let is_conjunct = sentence.relation(theirs) == Relation::Conj
            && (sentence.head(theirs) == Some(ours) || is_later && sentence.head(ours) == sentence.head(theirs));
        let follows_item = self.form(before) == "," && self.class(before.wrapping_sub(1)) == Class::Noun;
        (is_conjunct, is_conjunct && (follows_item || is_later && self.form(first.tokens.end) == ","))
    }

    /// "hemidysplasia with limb defects"
    fn has_complement(&self, Mention { tokens, .. }: &Mention) -> bool {
        let (sentence, end) = (self.sentence, tokens.end);
        let hangs_on = |at: usize| sentence.head(at) == Some(end - 1) && sentence.relation(at) == Relation::Nmod;
        self.class(end) == Class::Preposition && (end..sentence.len().min(end + COMPLEMENT_TOKENS)).any(hangs_on)
    }

    /// Whether "is" and a noun phrase follow, past any marks and a remark in brackets.
    fn is_predicated(&self, Mention { tokens, .. }: &Mention) -> bool {
        let is_mark = |at: &usize| matches!(self.form(*at), "," | ")") || self.form(*at).starts_with(QUOTES);
        let past_marks = |start: usize| start + (start..).take_while(is_mark).count();
        let mut verb = past_marks(tokens.end);
        if self.form(verb) == "(" {
            verb = (verb..verb + REMARK_TOKENS).find(|&at| self.form(at) == ")").map_or(verb, past_marks);
        }
        let mut predicate = self.finder.run_from(self.sentence, verb + 1);
        self.is(verb, Pos::Aux) && (self.is(verb + 1, Pos::Det) || predicate.any(|at| self.class(at) == Class::Noun))
    }

    /// A heading with no full stop joins the sentence after it: "Enuresis Urinary incontinence is ...".
    fn runs_on(&self, Mention { tokens, .. }: &Mention) -> bool {
        let is_capital = |at: usize| self.form(at).starts_with(char::is_uppercase);
        let opens_anew = |at: usize| {
            let is_adjective = self.is(at, Pos::Adj) && self.class(at - 1) == Class::Noun;
            is_capital(at) && (is_adjective || self.form(at) == self.form(tokens.start))
        };
        !is_capital(tokens.end - 1) && (tokens.start + 1..tokens.end).any(opens_anew)
    }
}

#[cfg(test)]
mod tests {
    use sensemill_text::{Model, annotate};

    use super::super::Meeter;
    use super::*;

    #[test]
    fn a_gloss_joins_whole_phrases_and_a_list_sets_them_apart() {
        let cases = [
            ("Some children have weak muscle tone (hypotonia).", ["hypotonia", "weak muscle tone"], Manner::Glossing),
            ("Some children have weak muscle tone (hypotonia).", ["hypotonia", "tone"], Manner::Apart),
            ("It causes a loss of hair (alopecia).", ["alopecia", "hair"], Manner::Apart),
            ("They had blood in the urine (hematuria).", ["hematuria", "urine"], Manner::Loose),
            ("The puma, or cougar, hunts deer.", ["cougar", "puma"], Manner::Apposed),
            ("The puma, also known as the cougar, hunts deer.", ["cougar", "puma"], Manner::Named),
            ("Births, deaths, and divorces are also called statistics.", ["divorce", "statistic"], Manner::Apart),
            ("She has a type of diabetes called prediabetes.", ["diabetes", "prediabetes"], Manner::Apart),
            ("We saw a puma or a cougar.", ["cougar", "puma"], Manner::Alternatives),
            ("The puma or cougar is a large cat.", ["cougar", "puma"], Manner::Apposed),
            ("A puma (or cougar) is a large cat.", ["cougar", "puma"], Manner::Apposed),
            ("Dentin or dentine (from Latin) is hard tissue.", ["dentin", "dentine"], Manner::Apposed),
            ("A visit or call is more appropriate.", ["call", "visit"], Manner::Alternatives),
            ("It needs a motive (e.g., deafness).", ["deafness", "motive"], Manner::Loose),
            ("Disorders involving inflammation are called rheumatism.", ["inflammation", "rheumatism"], Manner::Apart),
            ("Motor and sensory neuropathy, also called CMT, is rare.", ["cmt", "sensory neuropathy"], Manner::Apart),
            ("Deafness with microdontia (also called LAMM) is rare.", ["lamm", "microdontia"], Manner::Loose),
            ("The leaves are hairy when young, but later hairless.", ["hairless", "hairy"], Manner::Listed),
            ("The boys and girls played.", ["boy", "girl"], Manner::Listed),
        ];
        for (text, pair, manner) in cases {
            let met =
                Meeter::new([pair].into_iter(), Language::english()).meet(&annotate(&[text], Some(Model::english())));
            assert_eq!((met[0].1.count(manner), &*met[0].1.sentence), (1, text));
        }
    }
}
