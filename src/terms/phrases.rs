//! The phrases of a sentence that have the shape of a term, told by its tags and its parse and not by a word order.

use std::ops::Range;

use sensemill_text::{Language, Pos, Relation, Sentence, Shard, folded};

/// A longer run of nouns is a list or a title.
const MAX_TOKENS: usize = 7;
/// "type 2 diabetes" holds a number, and "2019" is none of a term's.
const MAX_NUMBER_BYTES: usize = 3;
/// In untagged text, a word that is this short and makes up this share of the tokens is a function word.
const FUNCTION_WORD: (usize, f32) = (4, 0.002);

/// The part that a token can play in a term.
#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Noun,
    Adjective,
    /// A modifier only where the parse says so, as a participle is.
    Verbal,
    Number,
    Possessive,
    Hyphen,
    Preposition,
    Article,
    Other,
}

#[derive(Clone)]
pub struct Phrase {
    pub tokens: Range<usize>,
    pub head: usize,
    /// The preposition, with any article, between the head's part and its complement; or empty.
    pub link: Range<usize>,
    /// It is no part of a longer run of nouns and modifiers.
    pub is_whole: bool,
    /// The parse joins all of its tokens.
    pub is_tree: bool,
}

pub struct PhraseFinder {
    /// For each token type.
    pub classes: Vec<Class>,
    ends_in_head: bool,
}

impl PhraseFinder {
    pub fn new(shard: &Shard, language: &Language) -> Self {
        let (types, grammar) = (&shard.types, &language.patterns.grammar);
        let counts = types.pos.iter().all(|&pos| pos == Pos::X).then(|| shard.type_counts());
        let class = |id: u32| {
            let (form, word) = (&types.forms[id], &types.words[id]);
            let is_frequent = |counts: &[u32]| counts[id as usize] as f32 > FUNCTION_WORD.1 * shard.tokens.len() as f32;
            let pos = match &counts {
                Some(counts) if grammar.words.is_empty() && is_frequent(counts) => {
                    if form.chars().count() <= FUNCTION_WORD.0 { Pos::Part } else { grammar.guess(form, &folded(form)) }
                }
                Some(_) => grammar.guess(form, &folded(form)),
                None => types.pos[id as usize],
            };
            let is_greek_letter = form.len() == 2 && form.starts_with(|letter| ('α'..='ω').contains(&letter));
            match pos {
                _ if form == "-" => Class::Hyphen,
                Pos::Part if grammar.possessives.contains(&folded(form)) => Class::Possessive,
                Pos::Num if form.len() <= MAX_NUMBER_BYTES => Class::Number,
                _ if !form.contains(char::is_alphabetic) => Class::Other,
                Pos::Adp => Class::Preposition,
                Pos::Det if form.len() <= 3 && !grammar.determiners.contains(word) => Class::Article,
                Pos::Sym | Pos::X | Pos::Punct if is_greek_letter => Class::Noun,
                Pos::Noun | Pos::Propn | Pos::Adj if grammar.determiners.contains(word) => Class::Other,
                Pos::Verb if grammar.determiners.contains(&folded(form)) => Class::Other,
                Pos::Noun | Pos::Propn => Class::Noun,
                Pos::Adj => Class::Adjective,
                Pos::Verb | Pos::X => Class::Verbal,
                _ => Class::Other,
            }
        };
        Self { classes: (0..types.len() as u32).map(class).collect(), ends_in_head: grammar.compounds }
    }

    #[inline]
    pub fn class(&self, sentence: Sentence, at: usize) -> Class {
        sentence.tokens.get(at).map_or(Class::Other, |&token| self.classes[token as usize])
    }

    /// Visits each noun and adjective, each part of a run that a noun heads, and each such part with its complement.
    pub fn find(&self, sentence: Sentence, mut visit: impl FnMut(Phrase)) {
        let (mut at, mut last) = (0, 0..0);
        while at < sentence.len() {
            let run = self.run_from(sentence, at);
            at = run.end.max(at + 1);
            if run.is_empty() || run.len() > 2 * MAX_TOKENS {
                continue;
            }
            for start in run.clone() {
                for end in start + 1..=run.end.min(start + MAX_TOKENS) {
                    self.plain(sentence, start..end, &run).into_iter().for_each(&mut visit);
                }
            }
            if !last.is_empty() && self.links(sentence, last.end..run.start) {
                self.linked(sentence, &last, &run, &mut visit);
            }
            last = run;
        }
    }

    /// The nouns and modifiers from `start` on.
    pub fn run_from(&self, sentence: Sentence, start: usize) -> Range<usize> {
        let mut end = start;
        while self.may_be_part(sentence, end) && (end == start || !self.starts_anew(sentence, start, end)) {
            end += 1;
        }
        start..end
    }

    #[inline(always)]
    fn may_be_part(&self, sentence: Sentence, at: usize) -> bool {
        let follows_noun = || self.class(sentence, at.wrapping_sub(1)) == Class::Noun;
        match self.class(sentence, at) {
            Class::Noun | Class::Adjective => true,
            Class::Verbal => match sentence.relation(at) {
                Relation::Amod | Relation::Compound => true,
                // A participle that follows its noun, and has no words of its own.
                Relation::Acl if !self.ends_in_head => {
                    let mut after = at + 1..sentence.len().min(at + MAX_TOKENS);
                    follows_noun() && after.all(|other| sentence.head(other) != Some(at))
                }
                _ => false,
            },
            Class::Number | Class::Possessive => follows_noun(),
            Class::Hyphen => at > 0 && !sentence.link(at - 1).space_after && !sentence.link(at).space_after,
            _ => false,
        }
    }

    /// "patients" and "able" are neighbours in a sentence, but no arc joins them.
    fn starts_anew(&self, sentence: Sentence, start: usize, at: usize) -> bool {
        let reach = at..at + MAX_TOKENS;
        let leans_back = sentence.head(at).is_some_and(|head| (start..at).contains(&head));
        let is_reached = |head: usize| reach.contains(&head) && (at..=head).all(|at| self.may_be_part(sentence, at));
        !matches!(self.class(sentence, at), Class::Noun | Class::Hyphen)
            && self.class(sentence, at - 1) != Class::Hyphen
            && !leans_back
            && !(start..at).any(|before| sentence.head(before).is_some_and(is_reached))
    }

    /// The token that heads these, and whether it is the only one whose own head lies outside.
    fn head_of(&self, sentence: Sentence, tokens: Range<usize>) -> (usize, bool) {
        if tokens.len() == 1 {
            return (tokens.start, true);
        }
        let mut outward = tokens.clone().filter(|&at| sentence.head(at).is_none_or(|head| !tokens.contains(&head)));
        let first = outward.next().unwrap_or(tokens.end - 1);
        let Some(last) = outward.next_back() else { return (first, true) };
        let leans_left = sentence.head(last).is_some_and(|head| head < tokens.start);
        (if leans_left && !self.ends_in_head { first } else { last }, false)
    }

    fn plain(&self, sentence: Sentence, tokens: Range<usize>, run: &Range<usize>) -> Option<Phrase> {
        let (class, last) = (|at| self.class(sentence, at), tokens.end - 1);
        let is_cut = |at: usize| run.contains(&at) && class(at) == Class::Hyphen;
        if !matches!(class(tokens.start), Class::Noun | Class::Adjective | Class::Verbal)
            || is_cut(tokens.start.wrapping_sub(1))
            || is_cut(tokens.end)
        {
            return None;
        }
        let (head, is_tree) = self.head_of(sentence, tokens.clone());
        let ends_well = match class(last) {
            Class::Noun | Class::Number => true,
            Class::Adjective | Class::Verbal => !self.ends_in_head,
            _ => false,
        };
        let is_term = class(head) == Class::Noun && ends_well || tokens.len() == 1 && class(head) == Class::Adjective;
        is_term.then(|| Phrase { is_whole: tokens == *run, tokens, head, link: 0..0, is_tree })
    }

    fn links(&self, sentence: Sentence, between: Range<usize>) -> bool {
        self.class(sentence, between.start) == Class::Preposition
            && (between.len() == 1 || between.len() == 2 && self.class(sentence, between.end - 1) == Class::Article)
    }

    fn linked(&self, sentence: Sentence, left: &Range<usize>, right: &Range<usize>, visit: &mut impl FnMut(Phrase)) {
        let is_nominal = |phrase: &Phrase| self.class(sentence, phrase.head) == Class::Noun;
        // Where modifiers follow their noun, the last ones may be no part of the term.
        let shortest = if self.ends_in_head { right.end } else { right.start + 1 };
        for end in shortest..=right.end {
            let Some(complement) = self.plain(sentence, right.start..end, right).filter(is_nominal) else { continue };
            let is_tree = sentence.head(complement.head).is_some_and(|head| left.contains(&head));
            for start in left.start.max(end.saturating_sub(MAX_TOKENS))..left.end {
                let Some(own) = self.plain(sentence, start..left.end, left).filter(is_nominal) else { continue };
                let is_whole = own.is_whole && complement.is_whole;
                visit(Phrase { tokens: start..end, head: own.head, link: left.end..right.start, is_whole, is_tree });
            }
        }
    }
}

#[cfg(test)]
pub(super) mod tests {
    use sensemill_text::Link;

    use super::*;

    /// A sentence a line, of tokens such as `morales/moral/ADJ/amod/-1`: the last part is the head's offset.
    pub fn parsed(text: &str) -> Shard {
        let mut shard = Shard::default();
        for (line, sentence) in (0..).zip(text.lines()) {
            for token in sentence.split_whitespace() {
                let [form, word, pos, relation, offset] = Vec::from_iter(token.split('/'))[..] else {
                    panic!("{token}")
                };
                shard.tokens.push(shard.types.push(form, word, Pos::from_name_or_x(pos)));
                let (head_offset, relation) = (offset.parse().unwrap(), Relation::from_name(relation).unwrap());
                shard.links.push(Link { head_offset, relation, space_after: true });
            }
            shard.end_sentence(line);
        }
        shard
    }

    fn phrases(language: &Language, text: &str) -> Vec<String> {
        let (shard, mut found) = (parsed(text), Vec::new());
        let sentence = shard.sentence(&shard.spans[0]);
        PhraseFinder::new(&shard, language).find(sentence, |phrase| {
            if phrase.tokens.len() > 1 {
                found.push(format!("{}>{}", sentence.text(phrase.tokens), sentence.word(phrase.head)));
            }
        });
        found
    }

    #[test]
    fn the_parse_gives_the_order_of_a_term_s_words() {
        let french = "personnes/personne/NOUN/root/0 morales/moral/ADJ/amod/-1 privées/privé/ADJ/amod/-2";
        assert_eq!(
            phrases(Language::any(), french),
            ["personnes morales>personne", "personnes morales privées>personne"]
        );
        let linked = "mise/mise/NOUN/root/0 en/en/ADP/case/1 demeure/demeure/NOUN/nmod/-2";
        assert_eq!(phrases(Language::any(), linked), ["mise en demeure>mise"]);
        let english =
            "acute/acute/ADJ/amod/2 renal/renal/ADJ/amod/1 failure/failure/NOUN/nsubj/1 kills/kill/VERB/root/0";
        assert_eq!(phrases(Language::english(), english), ["acute renal failure>failure", "renal failure>failure"]);
    }
}
