//! Noun phrases and lists of them, found from a position outwards. A position lies between two tokens.

use std::ops::Range;

use sensemill_text::language::Grammar;
use sensemill_text::{Pos, Relation, Sentence, folded};

/// No phrase, list or remark is followed further than this, so matching stays linear in a sentence's length.
const REACH: usize = 60;

/// What matching needs to know of a token type.
#[derive(Clone, Copy)]
pub(super) struct Token {
    pub pos: Pos,
    pub role: Role,
    /// The number of its lower-cased form among the matcher's words; 0 for any other.
    pub cue: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Other,
    Determiner,
    Definite,
    Conjunction,
    Of,
    Comma,
    Quote,
    Hyphen,
    Possessive,
    Open,
    Close,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    Left,
    Right,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Phrase {
    /// The head, which is last, and the adjectives and nouns before it.
    pub tokens: Range<usize>,
    /// Where its determiners and other modifiers begin.
    pub(super) opening: usize,
    pub is_name: bool,
    /// It points at one thing: "the winner", "his car".
    pub definite: bool,
    /// A preposition follows, so the phrase may be longer: "loss" in "loss of memory".
    pub cut_short: bool,
    /// A number comes before it.
    pub counted: bool,
}

impl Phrase {
    pub fn head(&self) -> usize {
        self.tokens.end - 1
    }

    /// Whether a participle before it was left out: "stuffed animals".
    pub fn lacks_participle(&self, sentence: Sentence) -> bool {
        self.opening < self.tokens.start && sentence.pos(self.tokens.start - 1) == Pos::Verb
    }

    /// Whether its head is written otherwise than its lemma, as a plural is.
    pub fn is_inflected(&self, sentence: Sentence) -> bool {
        let (form, lemma) = (sentence.form(self.head()), sentence.word(self.head()));
        form != lemma && folded(form) != lemma
    }
}

#[derive(Clone, Copy)]
pub(super) struct Chunker<'a> {
    pub sentence: Sentence<'a>,
    pub types: &'a [Token],
    pub grammar: &'a Grammar,
}

impl Chunker<'_> {
    /// Beyond either end of the sentence there is only punctuation.
    #[inline]
    pub fn token(&self, at: usize) -> Token {
        let outside = Token { pos: Pos::Punct, role: Role::Other, cue: 0 };
        self.sentence.tokens.get(at).map_or(outside, |&token| self.types[token as usize])
    }

    #[inline]
    pub fn before(&self, position: usize) -> Token {
        self.token(position.wrapping_sub(1))
    }

    fn is_noun(&self, at: usize) -> bool {
        matches!(self.token(at).pos, Pos::Noun | Pos::Propn)
    }

    /// Whether the token can stand before a noun in its phrase, without being a noun or a determiner.
    fn modifies(&self, at: usize) -> bool {
        let (previous, token, next) = (self.before(at), self.token(at), self.token(at.wrapping_add(1)));
        match (token.role, token.pos) {
            (Role::Quote | Role::Hyphen, _) | (_, Pos::Adj | Pos::Num) => true,
            (Role::Comma | Role::Conjunction, _) => previous.pos == Pos::Adj && next.pos == Pos::Adj,
            (_, Pos::Adv) => matches!(next.pos, Pos::Adj | Pos::Verb) && !self.is_noun(at.wrapping_sub(1)),
            (_, Pos::Verb) => {
                previous.pos == Pos::Det
                    || previous.role == Role::Hyphen
                    || matches!(self.sentence.relation(at), Relation::Amod | Relation::Compound)
            }
            _ => false,
        }
    }

    /// The phrase that ends at `position`.
    pub fn phrase_before(&self, position: usize) -> Option<Phrase> {
        let head = position.checked_sub(1 + usize::from(self.before(position).role == Role::Quote))?;
        if !self.is_noun(head) {
            return None;
        }
        let (is_name, limit) = (self.token(head).pos == Pos::Propn, head.saturating_sub(REACH));
        let mut start = head;
        while start > limit
            && match self.before(start) {
                Token { pos: Pos::Propn, .. } => is_name || self.grammar.compounds,
                Token { pos: Pos::Adj | Pos::Noun, .. } if is_name => {
                    self.grammar.compounds && self.sentence.form(start - 1).starts_with(char::is_uppercase)
                }
                Token { pos: Pos::Adj | Pos::Noun, .. } => self.grammar.compounds,
                _ => false,
            }
        {
            start -= 1;
        }
        let (mut opening, mut definite) = (start, false);
        while opening > limit && (self.before(opening).pos == Pos::Det || self.modifies(opening - 1)) {
            opening -= 1;
            definite |= self.token(opening).role == Role::Definite;
        }
        definite |= self.before(opening).role == Role::Possessive;
        let cut_short = self.token(head + 1).pos == Pos::Adp;
        Some(Phrase {
            tokens: start..head + 1,
            opening,
            is_name,
            definite,
            cut_short,
            counted: self.before(start).pos == Pos::Num,
        })
    }

    /// The phrase that starts at `position`; in "a kind of bird", the bird.
    fn phrase_after(&self, position: usize) -> Option<Phrase> {
        let mut phrase = self.plain_phrase_after(position)?;
        while phrase.tokens.end < position + REACH
            && self.grammar.classifiers.contains(self.sentence.word(phrase.head()))
        {
            let has_of = self.token(phrase.tokens.end).role == Role::Of;
            match self.plain_phrase_after(phrase.tokens.end + usize::from(has_of)) {
                Some(inner) if has_of || !self.grammar.compounds => phrase = inner,
                _ => break,
            }
        }
        Some(phrase)
    }

    fn plain_phrase_after(&self, position: usize) -> Option<Phrase> {
        let mut head: Option<usize> = None;
        for at in position..self.sentence.len().min(position + REACH) {
            let token = self.token(at);
            let head_is_name = head.map(|head| self.token(head).pos == Pos::Propn);
            match (token.pos, head_is_name) {
                (Pos::Noun | Pos::Propn, None) => head = Some(at),
                (Pos::Propn, Some(true)) => head = Some(at),
                (Pos::Noun, Some(_)) if self.grammar.compounds => head = Some(at),
                (_, Some(_)) if token.role == Role::Possessive => head = None,
                (Pos::Det, None) => {}
                (_, None) if self.modifies(at) => {}
                // After a noun, only the parse or a hyphen shows that the phrase goes on.
                (_, Some(_)) if self.grammar.compounds && self.modifies(at) && self.leans_right(at) => {}
                _ => break,
            }
        }
        let mut phrase = self.phrase_before(head? + 1)?;
        phrase.tokens.start = phrase.tokens.start.max(position);
        Some(phrase)
    }

    fn leans_right(&self, at: usize) -> bool {
        self.token(at).role == Role::Hyphen
            || self.before(at).role == Role::Hyphen
            || matches!(self.sentence.relation(at), Relation::Amod | Relation::Compound)
    }

    pub fn phrase(&self, position: usize, direction: Direction) -> Option<Phrase> {
        match direction {
            Direction::Left => self.phrase_before(position),
            Direction::Right => self.phrase_after(position),
        }
    }

    /// The position after a phrase and its closing quotation mark.
    pub fn end_of(&self, phrase: &Phrase) -> usize {
        phrase.tokens.end + usize::from(self.token(phrase.tokens.end).role == Role::Quote)
    }

    /// The position on the far side of the brackets that begin at `position`, or `position` if none do.
    pub fn past_brackets(&self, position: usize, direction: Direction) -> usize {
        let (opener, closer) =
            if direction == Direction::Right { (Role::Open, Role::Close) } else { (Role::Close, Role::Open) };
        let mut depth = 0;
        for (token, beyond) in self.walk(position, direction) {
            depth += i32::from(token.role == opener) - i32::from(token.role == closer);
            if depth <= 0 {
                return if token.role == closer && depth == 0 { beyond } else { position };
            }
        }
        position
    }

    /// The tokens from `position` on, each with the position beyond it.
    pub fn walk(&self, position: usize, direction: Direction) -> impl Iterator<Item = (Token, usize)> {
        let left = if direction == Direction::Left { position } else { self.sentence.len().saturating_sub(position) };
        (1..=left.min(REACH)).map(move |step| match direction {
            Direction::Left => (self.token(position - step), position - step),
            Direction::Right => (self.token(position + step - 1), position + step),
        })
    }

    /// Adds the items that are listed with the last of `items`, going on in `direction`.
    pub fn extend_list(&self, items: &mut Vec<Phrase>, direction: Direction) {
        // Commas alone prove no list: "In countries such as France, people ...".
        let mut proven = items.len();
        while let Some(last) = items.last().filter(|_| items.len() < REACH) {
            let edge = match direction {
                Direction::Left => last.opening,
                Direction::Right => self.past_brackets(self.end_of(last), direction),
            };
            let separators = self.walk(edge, direction).take(2);
            let separators = separators.take_while(|(token, _)| matches!(token.role, Role::Comma | Role::Conjunction));
            let (closes, beyond) =
                separators.fold((false, edge), |(closes, _), (token, at)| (closes || token.role != Role::Comma, at));
            let near = if direction == Direction::Left { self.past_brackets(beyond, direction) } else { beyond };
            let next = (beyond != edge).then(|| self.phrase(near, direction)).flatten();
            let Some(next) = next.filter(|next| next.is_name == last.is_name) else { break };
            let ends_clause = self.token(self.end_of(&next)).pos == Pos::Punct;
            // "... and the band played on": the phrase is the subject of another clause.
            let opens_clause = direction == Direction::Right
                && self.sentence.relation(next.head()) == Relation::Nsubj
                && matches!(self.token(next.tokens.end).pos, Pos::Verb | Pos::Aux);
            if opens_clause {
                break;
            }
            items.push(next);
            if closes || ends_clause || direction == Direction::Left {
                proven = items.len();
            }
            if closes && direction == Direction::Right {
                break;
            }
        }
        items.truncate(proven);
    }
}
