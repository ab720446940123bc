//! A half-finished parse: a stack of words without heads, and the words still to read.

use crate::agreement::FIRST_CLASS;
use crate::fine_tag::FineTag;
use crate::lexeme::Lexeme;
use crate::{Pos, Relation};

/// Empty nodes before the sentence, so that the stack's top three always exist.
const PADDING: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// Moves the next word onto the stack.
    Shift,
    /// Makes the next word the head of the stack's top.
    Left,
    /// Makes the word below the stack's top its head.
    Right,
}

impl Action {
    pub const ALL: [Self; 3] = [Self::Shift, Self::Left, Self::Right];
}

/// A word as the features see it. Zero stands for nothing.
#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    pub word: u32,
    /// The fine tag; the word itself for punctuation and particles.
    pub tag: u32,
    pub class: u32,
    /// The tag with WordNet's coarse meaning.
    pub topic: u32,
    pub suffix: u32,
    /// The word of its preposition or subordinator.
    pub marker: u32,
    /// A bit for each relation among its left and its right dependents.
    pub left_set: u32,
    pub right_set: u32,
    /// The outermost dependent's relation on each side, with the one before it in the next byte.
    pub left_labels: u32,
    pub right_labels: u32,
    pub leftmost_tag: u32,
    pub rightmost_tag: u32,
    /// The likely head of the phrase that starts here: the next verb, or the last of the next nouns.
    pub phrase_head: u32,
    /// The tag of the next verb, conjunction or punctuation mark after this word.
    pub landmark: u32,
    /// How many punctuation marks, and verbs, come before it.
    pub marks_before: u16,
    pub verbs_before: u16,
    pub head: u32,
    pub relation: Option<Relation>,
    pub fine_tag: FineTag,
}

/// Reusable from sentence to sentence.
#[derive(Default)]
pub struct State {
    pub(super) nodes: Vec<Node>,
    pub(super) stack: Vec<u32>,
    pub(super) next: usize,
    end: usize,
}

impl State {
    #[inline(always)]
    pub fn start(&mut self, words: &[Lexeme], tags: &[FineTag]) {
        (self.next, self.end) = (PADDING, PADDING + words.len());
        self.stack.clear();
        self.stack.extend(0..PADDING as u32);
        self.nodes.clear();
        self.nodes.resize(self.end + PADDING, Node::default());
        let (mut marks, mut verbs) = (0u16, 0u16);
        for ((node, word), tag) in self.nodes[PADDING..].iter_mut().zip(words).zip(tags) {
            let pos = tag.pos();
            node.word = word.word;
            node.tag = if matches!(pos, Pos::Punct | Pos::Part) { word.word } else { tag.index() as u32 + 1 };
            let agrees = word.topics[0] >= FIRST_CLASS && matches!(pos, Pos::Adj | Pos::Det | Pos::Aux | Pos::Pron);
            let topic = if agrees || matches!(pos, Pos::Noun | Pos::Propn | Pos::Verb) {
                word.topics[usize::from(pos == Pos::Verb)]
            } else {
                0
            };
            node.topic = node.tag ^ u32::from(topic) << 8;
            node.suffix = word.suffix;
            (node.class, node.fine_tag) = (word.class, *tag);
            (node.marks_before, node.verbs_before) = (marks, verbs);
            marks = marks.wrapping_add(u16::from(pos == Pos::Punct));
            verbs = verbs.wrapping_add(u16::from(matches!(pos, Pos::Verb | Pos::Aux)));
        }
        self.nodes[self.end..].iter_mut().for_each(|node| node.phrase_head = self.end as u32);
        let (mut phrase_head, mut landmark, mut in_nouns) = (self.end, 0, false);
        for (at, tag) in (PADDING..self.end).zip(tags).rev() {
            let (node, pos) = (&mut self.nodes[at], tag.pos());
            let is_noun = matches!(pos, Pos::Noun | Pos::Propn);
            if is_noun && !in_nouns || pos == Pos::Verb || *tag == FineTag::plain(Pos::Pron) {
                phrase_head = at;
            }
            in_nouns = is_noun;
            (node.phrase_head, node.landmark) = (phrase_head as u32, landmark);
            if tag.is_landmark() {
                landmark = node.tag;
            }
        }
    }

    /// Moves on to the next decision, and gives a bit for each legal action. `None` when the parse is done.
    #[inline(always)]
    pub fn next_choices(&mut self) -> Option<u64> {
        if self.stack.len() == PADDING && self.next < self.end {
            self.shift();
        }
        let (can_read, can_join) = (self.next < self.end, self.stack.len() > PADDING + 1);
        let bit = |is_legal: bool, action: Action| u64::from(is_legal) << action as u8;
        let choices = bit(can_read, Action::Shift) | bit(can_read, Action::Left) | bit(can_join, Action::Right);
        (choices != 0).then_some(choices)
    }

    #[inline(always)]
    pub fn top_tag(&self) -> FineTag {
        self.nodes[self.below(0)].fine_tag
    }

    #[inline(always)]
    pub fn shift(&mut self) {
        self.stack.push(self.next as u32);
        self.next += 1;
    }

    #[inline(always)]
    pub fn attach(&mut self, action: Action, relation: Relation) {
        let (head_at, dependent_at) = self.arc_nodes(action);
        self.stack.pop();
        let dependent = &mut self.nodes[dependent_at];
        (dependent.head, dependent.relation) = (head_at as u32, Some(relation));
        let (word, tag) = (dependent.word, dependent.tag);
        let head = &mut self.nodes[head_at];
        let (label, bit) = (relation as u32 + 1, relation_bit(relation));
        if action == Action::Left {
            head.left_set |= bit;
            head.left_labels = (head.left_labels << 8 | label) & 0xFFFF;
            head.leftmost_tag = tag;
            if matches!(relation, Relation::Case | Relation::Mark) {
                head.marker = word;
            }
        } else {
            head.right_set |= bit;
            head.right_labels = (head.right_labels << 8 | label) & 0xFFFF;
            head.rightmost_tag = tag;
        }
    }

    /// The head and dependent that `Left` or `Right` would join.
    #[inline(always)]
    pub(super) fn arc_nodes(&self, action: Action) -> (usize, usize) {
        (if action == Action::Left { self.next } else { self.below(1) }, self.below(0))
    }

    /// The node at this depth in the stack.
    #[inline(always)]
    pub(super) fn below(&self, depth: usize) -> usize {
        self.stack[self.stack.len() - 1 - depth] as usize
    }

    /// As `arc_nodes`, by position in the sentence; a root has no head.
    pub fn arc(&self, action: Action) -> (Option<usize>, usize) {
        let (head, dependent) = self.arc_nodes(action);
        (head.checked_sub(PADDING), dependent - PADDING)
    }

    /// The positions of the words on the stack, from the top.
    pub fn stacked(&self) -> impl Iterator<Item = usize> {
        self.stack[PADDING..].iter().rev().map(|&node| node as usize - PADDING)
    }

    /// The position of the first word that has not been shifted.
    pub fn next_word(&self) -> usize {
        self.next - PADDING
    }

    /// Each word's head and relation, once the parse is done.
    #[inline(always)]
    pub fn arcs(&self) -> impl Iterator<Item = (Option<usize>, Relation)> {
        let arc = |node: &Node| ((node.head as usize).checked_sub(PADDING), node.relation.unwrap_or(Relation::Root));
        self.nodes[PADDING..self.end].iter().map(arc)
    }
}

/// Only the relations that say what a phrase is, or what it still lacks, have a bit.
#[inline(always)]
fn relation_bit(relation: Relation) -> u32 {
    use Relation::*;
    match relation {
        Nsubj | NsubjPass | Csubj | Expl => 1,
        Obj => 2,
        Ccomp | Xcomp => 4,
        Case => 8,
        Mark => 16,
        Cc => 32,
        Cop => 64,
        Aux => 128,
        Det | NmodPoss => 256,
        Conj => 512,
        Punct => 1024,
        _ => 0,
    }
}
