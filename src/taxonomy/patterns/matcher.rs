//! Finds templates in sentences. It knows no relation: a match is the phrases in the slots X and Y.

use sensemill_base::Interner;
use sensemill_text::language::Grammar;
use sensemill_text::language::template::{Choice, Condition, Element, Slot, Template};
use sensemill_text::{Pos, Sentence, Shard, folded};

use super::phrases::{Chunker, Direction, Phrase, Role, Token};

pub struct Match<'a> {
    /// Its place among the matcher's templates.
    pub template: usize,
    pub sentence: Sentence<'a>,
    /// The sentence's place in its shard.
    pub sentence_index: usize,
    pub x: &'a [Phrase],
    pub y: &'a [Phrase],
}

pub struct Matcher {
    grammar: Grammar,
    templates: Vec<Template>,
    /// Each template's element that is looked for first. The others are matched outwards from it.
    anchors: Vec<usize>,
    /// Every form that a template or the grammar names, after the empty string.
    cues: Interner,
    roles: Vec<Role>,
    /// The templates that are anchored on each cue.
    by_cue: Vec<Vec<usize>>,
    /// The templates that hold no word, by the tag of the token to try them at.
    by_tag: Vec<Vec<usize>>,
}

const PUNCTUATION: [(Role, &str); 5] = [
    (Role::Comma, ","),
    (Role::Quote, "\" “ ” „ « » `` ''"),
    (Role::Hyphen, "-"),
    (Role::Open, "( ["),
    (Role::Close, ") ]"),
];

impl Matcher {
    pub fn new(grammar: Grammar, mut templates: Vec<Template>) -> Self {
        let (mut cues, mut roles) = (Interner::from_iter([""]), Vec::new());
        let listed = [
            (Role::Determiner, &grammar.determiners),
            (Role::Definite, &grammar.definite),
            (Role::Conjunction, &grammar.conjunctions),
            (Role::Of, &grammar.of),
            (Role::Possessive, &grammar.possessives),
        ];
        let listed = listed.into_iter().flat_map(|(role, words)| words.iter().map(move |word| (role, word)));
        let marks = PUNCTUATION.into_iter().flat_map(|(role, marks)| marks.split(' ').map(move |mark| (role, mark)));
        for (role, word) in listed.chain(marks) {
            let cue = cues.intern(word) as usize;
            roles.resize(cues.len(), Role::Other);
            roles[cue] = role;
        }
        for element in templates.iter_mut().flat_map(|template| &mut template.elements) {
            if let Element::Token { choice, .. } = element {
                choice.cues = choice.forms.iter().map(|form| cues.intern(form)).collect();
            }
        }
        roles.resize(cues.len(), Role::Other);
        let (mut by_cue, mut by_tag) = (vec![Vec::new(); cues.len()], vec![Vec::new(); Pos::ALL.len()]);
        let rarest = |Template { elements }: &Template| {
            (0..elements.len()).max_by_key(|&index| elements[index].rarity(&grammar)).unwrap_or(0)
        };
        let anchors: Vec<usize> = templates.iter().map(rarest).collect();
        for (index, template) in templates.iter().enumerate() {
            match &template.elements[anchors[index]] {
                Element::Token { choice, .. } => choice.cues.iter().for_each(|&cue| by_cue[cue as usize].push(index)),
                Element::Slot(slot) if slot.conditions.contains(&Condition::Name) => {
                    by_tag[Pos::Propn as usize].push(index)
                }
                _ => [Pos::Noun, Pos::Propn].into_iter().for_each(|tag| by_tag[tag as usize].push(index)),
            }
        }
        Self { grammar, templates, anchors, cues, roles, by_cue, by_tag }
    }

    pub fn grammar(&self) -> &Grammar {
        &self.grammar
    }

    /// Visits the matches in order. Of the templates that fit at one token, only the first counts.
    pub fn find(&self, shard: &Shard, mut visit: impl FnMut(Match)) {
        let describe = |(form, &pos): (&str, &Pos)| self.describe(form, &folded(form), pos);
        let types: Vec<Token> = shard.types.forms.iter().zip(&shard.types.pos).map(describe).collect();
        let candidates = |token: Token| self.by_cue[token.cue as usize].iter().chain(&self.by_tag[token.pos as usize]);
        let is_anchor: Vec<bool> = types.iter().map(|&token| candidates(token).next().is_some()).collect();
        let mut slots = [Vec::new(), Vec::new()];
        for (sentence_index, sentence) in shard.sentences().enumerate() {
            let text = Chunker { sentence, types: &types, grammar: &self.grammar };
            for at in (0..sentence.len()).filter(|&at| is_anchor[sentence.tokens[at] as usize]) {
                let mut search = Search { text, slots: &mut slots };
                let fits = |&&index: &&usize| search.fits(&self.templates[index], self.anchors[index], at);
                if let Some(&template) = candidates(text.token(at)).find(fits) {
                    visit(Match { template, sentence, sentence_index, x: &slots[0], y: &slots[1] });
                }
            }
        }
    }

    fn describe(&self, form: &str, lower: &str, pos: Pos) -> Token {
        let cue = self.cues.id(lower).unwrap_or(0);
        let role = self.roles[cue as usize];
        let pos = match (role, pos) {
            (Role::Determiner | Role::Definite, _) => Pos::Det,
            (Role::Conjunction, _) => Pos::Cconj,
            (_, Pos::X) => self.grammar.guess(form, lower),
            _ => pos,
        };
        Token { pos, role, cue }
    }
}

struct Search<'a> {
    text: Chunker<'a>,
    slots: &'a mut [Vec<Phrase>; 2],
}

impl Search<'_> {
    fn fits(&mut self, template: &Template, anchor: usize, at: usize) -> bool {
        let (left, right) = template.elements.split_at(anchor);
        // Most attempts end at a neighbouring word, so look at those before any phrase.
        let refuses = |element: Option<&Element>, token| matches!(element, Some(Element::Token { choice, optional: false }) if !accepts(choice, token));
        let (before, on_word) = (self.text.before(at), matches!(right[0], Element::Token { .. }));
        let ends_no_phrase = !matches!(before.pos, Pos::Noun | Pos::Propn) && before.role != Role::Quote;
        if refuses(left.last(), before)
            || ends_no_phrase && matches!(left.last(), Some(Element::Slot(_)))
            || on_word && refuses(right.get(1), self.text.token(at + 1))
        {
            return false;
        }
        self.slots[1].clear();
        self.follow(left, at, Direction::Left) && self.follow(right, at, Direction::Right)
    }

    /// Matches `elements` from `position` on, starting with the one that is nearest to it.
    fn follow(&mut self, elements: &[Element], position: usize, direction: Direction) -> bool {
        let split = if direction == Direction::Left { elements.split_last() } else { elements.split_first() };
        let Some((element, rest)) = split else { return true };
        let text = self.text;
        match element {
            Element::Token { choice, optional } => {
                let next = text.walk(position, direction).next();
                next.is_some_and(|(token, beyond)| accepts(choice, token) && self.follow(rest, beyond, direction))
                    || *optional && self.follow(rest, position, direction)
            }
            Element::ClauseStart => {
                let before = text.before(position);
                let opens = matches!(before.pos, Pos::Punct | Pos::Sconj)
                    && !matches!(before.role, Role::Quote | Role::Hyphen | Role::Close | Role::Possessive);
                opens && self.follow(rest, position, direction)
            }
            Element::ClauseEnd => text.token(position).pos == Pos::Punct && self.follow(rest, position, direction),
            Element::Asides => {
                let near = text.past_brackets(position, direction);
                let mut tokens = text.walk(near, direction);
                let opened = tokens.next().is_some_and(|(token, _)| token.role == Role::Comma);
                // The farthest comma first, as a remark may hold commas itself.
                let commas: Vec<_> = tokens.take_while(|_| opened).filter(|(t, _)| t.role == Role::Comma).collect();
                let ends = commas.iter().rev().map(|&(_, beyond)| text.past_brackets(beyond, direction));
                ends.chain([near]).any(|beyond| self.follow(rest, beyond, direction))
            }
            Element::Slot(slot) => self.fill(slot, rest, position, direction),
        }
    }

    fn fill(&mut self, slot: &Slot, rest: &[Element], position: usize, direction: Direction) -> bool {
        let text = self.text;
        let Some(mut last) = text.phrase(position, direction).filter(|phrase| self.meets(slot, phrase, direction))
        else {
            return false;
        };
        if let Some(side) = slot.side {
            let items = &mut self.slots[side];
            items.clear();
            items.push(last);
            if slot.list {
                text.extend_list(items, direction);
            }
            last = items[items.len() - 1].clone();
        }
        match direction {
            Direction::Right => self.follow(rest, text.end_of(&last), direction),
            // The template may name some of the phrase's determiners itself.
            Direction::Left => (last.opening..=last.tokens.start).any(|start| self.follow(rest, start, direction)),
        }
    }

    /// A condition that needs lemmas or a parse holds in text that has none.
    fn meets(&self, slot: &Slot, phrase: &Phrase, direction: Direction) -> bool {
        let (sentence, head) = (self.text.sentence, phrase.head());
        let untagged = sentence.pos(head) == Pos::X;
        slot.conditions.iter().all(|condition| match condition {
            Condition::Name => phrase.is_name,
            Condition::Common => !phrase.is_name,
            Condition::Plural => untagged || phrase.is_inflected(sentence),
            Condition::Singular => untagged || !phrase.is_inflected(sentence),
            Condition::Generic => untagged || !phrase.definite || phrase.is_inflected(sentence),
            Condition::Bare => (phrase.opening..head).all(|at| self.text.token(at).pos == Pos::Det),
            Condition::Listed => {
                let mut items = vec![phrase.clone()];
                self.text.extend_list(&mut items, direction);
                items.len() > 1
            }
            Condition::Relation(relation) => untagged || sentence.relation(head) == *relation,
            Condition::Words(words) => words.iter().any(|word| word == sentence.word(head)),
        })
    }
}

#[inline]
fn accepts(choice: &Choice, token: Token) -> bool {
    choice.cues.contains(&token.cue) || choice.tags.contains(&token.pos)
}
