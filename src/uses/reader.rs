//! Reads uses from parsed text, alike for the corpus and for a text to disambiguate.

use std::hint::select_unpredictable;
use std::ops::Range;

use bytemuck::{Zeroable, zeroed_vec};
use sensemill_base::{Map, Result};
use sensemill_text::{Pos, Relation, Sentence, Shard};
use xxhash_rust::xxh3::xxh3_64;

use super::cues::{Arc, CueWord, FORM, FRAME, MOST_ARCS, MOST_NEAR, Near, REACH, Use};
use crate::counts::{Collapser, Dependency, Feature, Label, Role};
use crate::disambiguate::Target;

/// What a token's type gives.
#[derive(Clone, Copy, Zeroable)]
struct Kind {
    /// In `UseReader::pieces`: each word of a term, or the one word. The last is the head. None until the type is met.
    first_piece: u32,
    pieces: u8,
    own: Token,
}

/// All that is read of a token as a target or at the end of an arc, so that those of a sentence lie together.
#[derive(Clone, Copy, Zeroable)]
struct Token {
    head_word: CueWord,
    tag: u8,
    is_inflected: bool,
}

/// The arcs of one token.
#[derive(Clone, Copy, Zeroable)]
struct Arcs {
    count: usize,
    arcs: [Arc; MOST_ARCS],
}

pub struct UseReader<'a> {
    shard: &'a Shard,
    /// For each of the shard's types.
    kinds: Vec<Kind>,
    pieces: Vec<CueWord>,
    /// The content words that are cues, each with its token, after one that is none and before another.
    content: Vec<(CueWord, u32)>,
    /// From `first_token` on, each with the start of its words in `content`.
    tokens: Vec<(Token, u32)>,
    first_token: usize,
    collapser: Collapser,
    /// For each token of the sentence `collapsed`.
    arcs: Vec<Arcs>,
    collapsed: Option<usize>,
    roles: Roles,
    before_and_after: [u16; 2],
}

/// A role's code is a hash of its name, so it needs no table.
#[derive(Default)]
struct Roles {
    codes: Map<u32, u16>,
    names: Map<u16, String>,
}

impl Roles {
    /// `number` tells the role from the shard's others.
    #[inline]
    fn code<'a>(&mut self, number: u32, role: impl FnOnce() -> Role<'a>) -> u16 {
        *self.codes.entry(number).or_insert_with(|| {
            let name = role().name();
            let code = (xxh3_64(name.as_bytes()) as u16).max(FORM + 1);
            self.names.insert(code, name);
            code
        })
    }

    fn of_position(&mut self, role: Role) -> u16 {
        self.code(u32::MAX - u32::from(role == Role::After), || role)
    }

    /// The role of the other end of an arc, which is its dependent or else its head.
    fn of_arc(&mut self, sentence: Sentence, label: Label, is_dependent: bool) -> u16 {
        let (label, is_dependent) = match label {
            Label::Coordination => (Label::Plain(Relation::Conj), true),
            label => (label, is_dependent),
        };
        let (number, dependency) = match label {
            Label::Preposition(at) => (256 + sentence.tokens[at], Dependency::Preposition(sentence.word(at))),
            Label::Plain(relation) => (relation as u32, relation.into()),
            Label::Coordination => unreachable!("it became a relation"),
        };
        let role = || if is_dependent { Role::Dependent(dependency) } else { Role::Head(dependency) };
        self.code(number << 1 | u32::from(is_dependent), role)
    }
}

impl<'a> UseReader<'a> {
    /// For reading targets among `tokens`. `cue_word` is asked once for each word of each type within their reach.
    pub fn new(
        shard: &'a Shard,
        tokens: Range<usize>,
        mut cue_word: impl FnMut(&'a str) -> Result<Option<CueWord>>,
    ) -> Result<Self> {
        // An arc can be longer than the reach of near words.
        let margin = i8::MAX as usize;
        let tokens = tokens.start.saturating_sub(margin)..shard.tokens.len().min(tokens.end + margin);
        let (mut kinds, mut pieces, first_token) = (zeroed_vec::<Kind>(shard.types.len()), Vec::new(), tokens.start);
        let (mut content, mut read) = (Vec::with_capacity(tokens.len()), Vec::with_capacity(tokens.len() + 1));
        content.push((FRAME, 0));
        for token in tokens {
            let (id, types) = (shard.tokens[token], &shard.types);
            let kind = &mut kinds[id as usize];
            if kind.pieces == 0 {
                let (first, pos) = (pieces.len(), types.pos[id as usize]);
                for word in types.words[id].split(' ').take(u8::MAX.into()) {
                    pieces.push(if pos == Pos::Num { FRAME } else { cue_word(word)?.unwrap_or(FRAME) });
                }
                let (form, word) = (&types.forms[id], &types.words[id]);
                let is_inflected =
                    !form.eq_ignore_ascii_case(word) && !form.chars().flat_map(char::to_lowercase).eq(word.chars());
                let own = Token { head_word: pieces[pieces.len() - 1], tag: pos as u8, is_inflected };
                *kind = Kind { first_piece: first as u32, pieces: (pieces.len() - first) as u8, own };
            }
            read.push((kind.own, content.len() as u32));
            let is_content = Pos::ALL[usize::from(kind.own.tag)].is_content();
            if kind.pieces == 1 {
                // A branch on whether it is a cue would be a coin toss.
                content.push((kind.own.head_word, token as u32));
                content.truncate(content.len() - usize::from(!is_content | (kind.own.head_word == FRAME)));
            } else if is_content {
                let known = kind.pieces_in(&pieces).iter().filter(|&&word| word != FRAME);
                content.extend(known.map(|&word| (word, token as u32)));
            }
        }
        read.push((Token::zeroed(), content.len() as u32));
        content.push((FRAME, 0));
        let (collapser, arcs, mut roles) = <(_, _, Roles)>::default();
        let before_and_after = [Role::Before, Role::After].map(|role| roles.of_position(role));
        Ok(Self {
            shard,
            kinds,
            pieces,
            content,
            tokens: read,
            first_token,
            collapser,
            arcs,
            collapsed: None,
            roles,
            before_and_after,
        })
    }

    /// The use of the target's word or term.
    pub fn read(&mut self, target: Target) -> Use {
        self.read_with(target, None)
    }

    /// The use of a term's last word: that of "cell" in "prison cell".
    pub fn read_head(&mut self, target: Target) -> Use {
        let pieces = self.kinds[self.shard.tokens[target.token(self.shard)] as usize].pieces_in(&self.pieces);
        self.read_with(target, pieces.iter().rev().nth(1).copied())
    }

    /// Spells a cue that was read from this token of the shard.
    pub fn feature(&self, role: u16, token: usize) -> String {
        let role = self.roles.names.get(&role).map_or(Role::Near, |name| Role::parse(name));
        Feature::Word(role, &self.shard.types.words[self.shard.tokens[token]]).spelling()
    }

    fn read_with(&mut self, target: Target, modifier: Option<CueWord>) -> Use {
        let (mut found, token) = (Use::zeroed(), target.token(self.shard));
        found.is_inflected = self.tokens[token - self.first_token].0.is_inflected.into();
        self.add_near(&mut found, target, modifier.is_some());
        self.add_arcs(&mut found, target, modifier);
        found
    }

    /// The nearest first, from either side.
    fn add_near(&self, found: &mut Use, target: Target, is_within_term: bool) {
        let (token, paragraph) = (target.token(self.shard), target.around(self.shard, REACH));
        let (own, sentence) = (self.tokens[token - self.first_token].0.head_word, self.shard.spans[target.sentence]);
        let start = |token: usize| self.tokens[token - self.first_token].1 as usize;
        let (first, end) = (start(paragraph.start), start(paragraph.end));
        let (mut before, mut after, mut count) = (start(token + usize::from(is_within_term)), start(token + 1), 0);
        for _ in 0..before - first + end - after {
            let ([left, right], token) = ([before - 1, after].map(|at| self.content[at]), token as u32);
            let is_left =
                (after == end) | (before > first) & (token.wrapping_sub(left.1) <= right.1.wrapping_sub(token));
            let (word, at) = select_unpredictable(is_left, left, right);
            (before, after) = (before - usize::from(is_left), after + usize::from(!is_left));
            let is_in_sentence = ((sentence.start <= at) & (at < sentence.end)).into();
            found.near[count] = Near { word, offset: at.wrapping_sub(token) as i8, is_in_sentence };
            count += usize::from(word != own);
            if count == MOST_NEAR {
                break;
            }
        }
        found.near_count = count as u8;
    }

    fn add_arcs(&mut self, found: &mut Use, target: Target, modifier: Option<CueWord>) {
        let (sentence, own, [before, after]) = (target.sentence(self.shard), target.at, self.before_and_after);
        if self.collapsed.replace(target.sentence) != Some(target.sentence) {
            self.collapse(target.sentence);
        }
        let beside = |role, offset: i8| {
            let (other, _) =
                self.tokens[(target.token(self.shard) - self.first_token).wrapping_add_signed(offset.into())];
            Arc { word: other.head_word, role, tag: other.tag, offset }
        };
        let mut arcs = Arcs::zeroed();
        if let Some(word) = modifier {
            let compound = self.roles.of_arc(sentence, Label::Plain(Relation::Compound), true);
            [before, compound]
                .into_iter()
                .for_each(|role| arcs.push(Arc { word, role, tag: Pos::Noun as u8, offset: 0 }));
        } else if own > 0 {
            arcs.push(beside(before, -1));
        }
        if own + 1 < sentence.len() {
            arcs.push(beside(after, 1));
        }
        self.arcs[own].arcs[..self.arcs[own].count].iter().for_each(|&arc| arcs.push(arc));
        (found.arcs, found.arc_count) = (arcs.arcs, arcs.count as u8);
    }

    fn collapse(&mut self, number: usize) {
        let Self { shard, tokens, first_token, collapser, arcs, roles, .. } = self;
        let (sentence, start) = (shard.sentence(&shard.spans[number]), shard.spans[number].start as usize);
        arcs.clear();
        arcs.resize(sentence.len(), Arcs::zeroed());
        collapser.collapse(sentence, true, |head, label, dependent| {
            for (own, at) in [(head, dependent), (dependent, head)] {
                // An end that is out of reach belongs to no target's arc.
                let other = (start + at).checked_sub(*first_token).and_then(|at| tokens.get(at));
                if let (Some((other, _)), Ok(offset @ -127..)) = (other, i8::try_from(at as isize - own as isize)) {
                    let role = roles.of_arc(sentence, label, own == head);
                    arcs[own].push(Arc { word: other.head_word, role, tag: other.tag, offset });
                }
            }
        });
    }
}

impl Kind {
    fn pieces_in(self, all: &[CueWord]) -> &[CueWord] {
        &all[self.first_piece as usize..][..self.pieces.into()]
    }
}

impl Arcs {
    #[inline]
    fn push(&mut self, arc: Arc) {
        if self.count < MOST_ARCS {
            self.arcs[self.count] = arc;
            self.count += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use sensemill_base::Interner;
    use sensemill_text::{Model, annotate};

    use super::*;
    use crate::counts::TermMerger;

    #[test]
    fn a_term_s_head_has_its_modifier_and_the_term_s_arcs() {
        let paragraphs = ["Cats purr.", "It rained. She slept in the cold prison cell.", "Dogs bark."];
        let (mut shard, mut terms) = (annotate(&paragraphs, Some(Model::english())), TermMerger::default());
        terms.add("prison cell", Pos::Noun);
        terms.merges(&shard).apply(&mut shard);
        let mut words: Interner = [""].into_iter().collect();
        let mut reader =
            UseReader::new(&shard, 0..shard.tokens.len(), |word| Ok(Some(words.intern(word) as u16))).unwrap();
        let target = Target { sentence: 2, at: 5 };
        let (whole, head) = (reader.read(target), reader.read_head(target));
        let spelled = |found: Use| {
            let mut cues: Vec<_> = found.near_cues(|_| 1.0).collect();
            found.arc_cues(|cue| cues.extend((cue.word != FRAME).then_some(cue)));
            let spell = |cue: &super::super::cues::Cue| {
                format!("{} {}", reader.roles.names.get(&cue.role).map_or("near", |name| name), &words[cue.word.into()])
            };
            cues.iter().map(spell).collect::<Vec<_>>().join(", ")
        };
        assert_eq!(spelled(whole), "near cold, near sleep, near rain, -1 cold, +1 ., amod cold, -prep_in sleep");
        assert_eq!(
            spelled(head),
            "near prison, near cold, near sleep, near rain, -1 prison, compound prison, +1 ., amod cold, -prep_in sleep"
        );
    }
}
