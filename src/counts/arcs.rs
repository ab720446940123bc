//! A parse reduced to the arcs that say something about meaning, with prepositions and coordination collapsed.

use sensemill_text::{Pos, Relation, Sentence};

/// Longer lists are catalogues, and would add pairs by the square of their length.
const LIST_REACH: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Label {
    Plain(Relation),
    /// `nmod` or `obl`, with the position of its preposition.
    Preposition(usize),
    /// Two items of one list, in either order.
    Coordination,
}

/// Reused from sentence to sentence.
#[derive(Default)]
pub struct Collapser {
    prepositions: Vec<Option<usize>>,
    /// For a later conjunct, the conjunct before it; for a first one, the last seen so far.
    earlier: Vec<Option<usize>>,
}

impl Collapser {
    /// Calls `arc` with each head, label and dependent. With `share`, each item of a list also takes the arc of the
    /// first: in "eats apples and pears", pears are eaten.
    pub fn collapse(&mut self, sentence: Sentence, share: bool, mut arc: impl FnMut(usize, Label, usize)) {
        self.prepositions.clear();
        self.prepositions.resize(sentence.len(), None);
        self.earlier.clone_from(&self.prepositions);
        for at in
            (0..sentence.len()).filter(|&at| sentence.relation(at) == Relation::Case && sentence.pos(at) != Pos::Part)
        {
            if let Some(head) = sentence.head(at) {
                self.prepositions[head] = Some(at);
            }
        }
        for at in 0..sentence.len() {
            let Some(head) = sentence.head(at) else { continue };
            if sentence.relation(at) != Relation::Conj {
                self.label(sentence, at).into_iter().for_each(|label| arc(head, label, at));
                continue;
            }
            self.earlier[at] = self.earlier[head].replace(at);
            let later_items = std::iter::successors(self.earlier[at], |&item| self.earlier[item]).take(LIST_REACH);
            later_items.chain([head]).for_each(|item| arc(item, Label::Coordination, at));
            if share
                && sentence.pos(at) == sentence.pos(head)
                && sentence.pos(at) != Pos::Verb
                && self.prepositions[at].is_none()
            {
                sentence
                    .head(head)
                    .zip(self.label(sentence, head))
                    .into_iter()
                    .for_each(|(above, label)| arc(above, label, at));
            }
        }
    }

    fn label(&self, sentence: Sentence, at: usize) -> Option<Label> {
        use Relation::*;
        match sentence.relation(at) {
            Det | Aux | Cop | Punct | Case | Cc | Mark | Conj | Dep | Root | Discourse | Expl | Fixed | Goeswith
            | Reparandum | Orphan | Vocative | List | Parataxis => None,
            Nmod | Obl if let Some(preposition) = self.prepositions[at] => Some(Label::Preposition(preposition)),
            // What is done to a thing is the same in the passive.
            NsubjPass => Some(Label::Plain(Obj)),
            relation => Some(Label::Plain(relation)),
        }
    }
}
