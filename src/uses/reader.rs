//! Reads uses from parsed text, alike for the corpus and for a text to disambiguate.

use std::ops::Range;

use bytemuck::Zeroable;
use sensemill_base::{Map, Result};
use sensemill_text::{Pos, Relation, Sentence, Shard};
use xxhash_rust::xxh3::xxh3_64;

use super::cues::{Arc, CueWord, FORM, FRAME, MOST_ARCS, MOST_NEAR, Near, REACH, Use};
use crate::counts::{Collapser, Dependency, Feature, Label, Role};
use crate::disambiguate::Target;

/// What a token's type gives.
#[derive(Clone)]
struct Kind {
    /// In `UseReader::pieces`: each word of a term, or the one word. The last is the head.
    pieces: Range<usize>,
    is_inflected: bool,
}

pub struct UseReader<'a> {
    shard: &'a Shard,
    /// For each of the shard's types that was met, its place in `kinds`.
    places: Vec<u32>,
    kinds: Vec<Kind>,
    pieces: Vec<CueWord>,
    /// The content words from `first_token` on that are cues, each with its token, and where each token's start.
    content: Vec<(CueWord, u32)>,
    starts: Vec<u32>,
    first_token: usize,
    collapser: Collapser,
    /// The arcs of the sentence `collapsed`: head, label and dependent.
    arcs: Vec<(usize, Label, usize)>,
    collapsed: Option<usize>,
    roles: Roles,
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
        let (mut places, mut kinds, mut pieces) = (vec![u32::MAX; shard.types.len()], Vec::new(), Vec::new());
        let (mut content, mut starts) = (Vec::with_capacity(tokens.len()), Vec::with_capacity(tokens.len() + 1));
        for token in tokens.clone() {
            let (id, types) = (shard.tokens[token], &shard.types);
            let (place, pos) = (&mut places[id as usize], types.pos[id as usize]);
            if *place == u32::MAX {
                let first = pieces.len();
                for word in types.words[id].split(' ') {
                    pieces.push(if pos == Pos::Num { FRAME } else { cue_word(word)?.unwrap_or(FRAME) });
                }
                let is_inflected = !types.forms[id].chars().flat_map(char::to_lowercase).eq(types.words[id].chars());
                *place = kinds.len() as u32;
                kinds.push(Kind { pieces: first..pieces.len(), is_inflected });
            }
            starts.push(content.len() as u32);
            if pos.is_content() {
                let known = pieces[kinds[*place as usize].pieces.clone()].iter().filter(|&&word| word != FRAME);
                content.extend(known.map(|&word| (word, token as u32)));
            }
        }
        starts.push(content.len() as u32);
        let (collapser, arcs, roles) = Default::default();
        let first_token = tokens.start;
        Ok(Self { shard, places, kinds, pieces, content, starts, first_token, collapser, arcs, collapsed: None, roles })
    }

    /// The use of the target's word or term.
    pub fn read(&mut self, target: Target) -> Use {
        self.read_with(target, None)
    }

    /// The use of a term's last word: that of "cell" in "prison cell".
    pub fn read_head(&mut self, target: Target) -> Use {
        let pieces = &self.pieces[self.kind(target.token(self.shard)).pieces.clone()];
        self.read_with(target, pieces.iter().rev().nth(1).copied())
    }

    /// Spells a cue that was read from this token of the shard.
    pub fn feature(&self, role: u16, token: usize) -> String {
        let role = self.roles.names.get(&role).map_or(Role::Near, |name| Role::parse(name));
        Feature::Word(role, &self.shard.types.words[self.shard.tokens[token]]).spelling()
    }

    fn kind(&self, token: usize) -> &Kind {
        &self.kinds[self.places[self.shard.tokens[token] as usize] as usize]
    }

    fn head_word(&self, token: usize) -> CueWord {
        self.pieces[self.kind(token).pieces.end - 1]
    }

    fn read_with(&mut self, target: Target, modifier: Option<CueWord>) -> Use {
        let (mut found, token) = (Use::zeroed(), target.token(self.shard));
        found.is_inflected = self.kind(token).is_inflected.into();
        self.add_near(&mut found, target, modifier.is_some());
        self.add_arcs(&mut found, target, modifier);
        found
    }

    /// The nearest first, from either side.
    fn add_near(&self, found: &mut Use, target: Target, is_within_term: bool) {
        let (token, paragraph) = (target.token(self.shard), target.around(self.shard, REACH));
        let (own, sentence) = (self.head_word(token), self.shard.spans[target.sentence].range());
        let start = |token: usize| self.starts[token - self.first_token] as usize;
        let before = &self.content[start(paragraph.start)..start(token + usize::from(is_within_term))];
        let mut before = before.iter().rev().peekable();
        let mut after = self.content[start(token + 1)..start(paragraph.end)].iter().peekable();
        let distance = |next: Option<&&(CueWord, u32)>| next.map_or(usize::MAX, |it| token.abs_diff(it.1 as usize));
        while usize::from(found.near_count) < MOST_NEAR {
            let next = if distance(before.peek()) <= distance(after.peek()) { before.next() } else { after.next() };
            let Some(&(word, at)) = next else { break };
            let (offset, is_in_sentence) = ((at as isize - token as isize) as i8, sentence.contains(&(at as usize)));
            found.near[usize::from(found.near_count)] = Near { word, offset, is_in_sentence: is_in_sentence.into() };
            found.near_count += u8::from(word != own);
        }
    }

    fn add_arcs(&mut self, found: &mut Use, target: Target, modifier: Option<CueWord>) {
        let (sentence, own) = (target.sentence(self.shard), target.at);
        if self.collapsed.replace(target.sentence) != Some(target.sentence) {
            self.arcs.clear();
            self.collapser.collapse(sentence, true, |head, label, dependent| self.arcs.push((head, label, dependent)));
        }
        let [before, after] = [Role::Before, Role::After].map(|role| self.roles.of_position(role));
        if let Some(word) = modifier {
            let compound = self.roles.of_arc(sentence, Label::Plain(Relation::Compound), true);
            [before, compound]
                .into_iter()
                .for_each(|role| push(found, Arc { word, role, tag: Pos::Noun as u8, offset: 0 }));
        } else if own > 0 {
            self.add_arc(found, target, own - 1, before);
        }
        if own + 1 < sentence.len() {
            self.add_arc(found, target, own + 1, after);
        }
        for index in 0..self.arcs.len() {
            let (head, label, dependent) = self.arcs[index];
            if head == own || dependent == own {
                let role = self.roles.of_arc(sentence, label, head == own);
                self.add_arc(found, target, if head == own { dependent } else { head }, role);
            }
        }
    }

    fn add_arc(&self, found: &mut Use, target: Target, at: usize, role: u16) {
        let Ok(offset @ -127..) = i8::try_from(at as isize - target.at as isize) else { return };
        let word = self.head_word(Target { at, ..target }.token(self.shard));
        push(found, Arc { word, role, tag: target.sentence(self.shard).pos(at) as u8, offset });
    }
}

fn push(found: &mut Use, arc: Arc) {
    if usize::from(found.arc_count) < MOST_ARCS {
        found.arcs[usize::from(found.arc_count)] = arc;
        found.arc_count += 1;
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
        terms.merge(&mut shard);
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
