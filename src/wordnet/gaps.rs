//! Tells the senses that a resource lacks from those that are unlinked because they are junk or ambiguous.

use sensemill_base::Scored;

use super::{Type, Typer};

/// Fewer relatives than this may agree by chance.
const MIN_WITNESSES: usize = 2;
/// The best relatives that are asked whether they name the sense in return.
const MUTUAL_AMONG: usize = 20;

/// A sense that the resource lacks.
pub struct Gap {
    pub sense: u32,
    /// The synset under which it would go.
    pub synset: u32,
    /// Whether the resource has the word in other senses.
    pub word_is_known: bool,
    /// The share of the linked relatives' weight that lies under `synset`.
    pub agreement: f32,
    /// Those relatives, best first.
    pub witnesses: Vec<u32>,
    /// The relatives, linked or not, that name the sense in return. A cluster of noise has none.
    pub mutual: usize,
}

impl Typer {
    /// An unlinked sense is a gap if its relatives name it in return and agree on the type that is shown, and the word has
    /// no synset of that type. One that has is only a link that could not be decided.
    pub fn gap(&self, sense: u32, types: &[Type]) -> Option<Gap> {
        let names_it = |other: &&Scored| self.pcz.related[other.id].iter().any(|back| back.id == sense);
        let mutual = self.pcz.related[sense].iter().take(MUTUAL_AMONG).filter(names_it).count();
        let synset = types.iter().find(|it| it.is_shown).filter(|_| mutual >= self.typing.gap_mutual)?.synset;
        let is_under = |other: u32| self.wordnet.hops_up(other, synset).is_some();
        let name = self.pcz.name(sense);
        let mut own = self.wordnet.synsets_of(name.word, name.pos).peekable();
        let word_is_known = own.peek().is_some();
        // A synset just above the type may well be the same meaning placed otherwise.
        if own.any(|own| is_under(own) || self.wordnet.distance(own, synset).is_some_and(|edges| edges <= 1)) {
            return None;
        }
        let (mut witnesses, mut agreeing, mut all) = (Vec::new(), 0.0, 0.0);
        for (other, linked) in self.voters(sense) {
            all += other.score;
            if is_under(linked) {
                agreeing += other.score;
                witnesses.push(other.id);
            }
        }
        let agreement = agreeing / all;
        let is_strong = witnesses.len() >= MIN_WITNESSES && agreement >= self.typing.gap_agreement;
        is_strong.then_some(Gap { sense, synset, word_is_known, agreement, witnesses, mutual })
    }
}

#[cfg(test)]
mod tests {
    use super::super::Typing;
    use super::super::fixtures::{animals_and_music, links, pcz};
    use super::*;

    #[test]
    fn a_gap_needs_mutual_relatives_that_agree_and_no_synset_of_its_type() {
        let wordnet = animals_and_music();
        let pcz = pcz("zander#NOUN#0 trout#NOUN#0 pike#NOUN#0; python#NOUN#1 trout#NOUN#0 pike#NOUN#0;
             bass#NOUN#1 trout#NOUN#0 pike#NOUN#0; mixed#NOUN#0 trout#NOUN#0 piano#NOUN#0;
             noise#NOUN#0 trout#NOUN#0 pike#NOUN#0; trout#NOUN#0 zander#NOUN#0 python#NOUN#1 bass#NOUN#1 mixed#NOUN#0");
        let links = links(&pcz, &wordnet);
        let typer =
            Typer::new(pcz, wordnet, links, Typing { gap_agreement: 0.5, min_shown: 0.0, ..Typing::BEST }).unwrap();
        let gap = |name| {
            typer.pcz.names.id(name).and_then(|sense| typer.gap(sense, &typer.judged_types(sense, &mut Vec::new())))
        };
        let found = ["zander#NOUN#0", "python#NOUN#1", "bass#NOUN#1", "mixed#NOUN#0", "noise#NOUN#0"].map(gap);
        assert_eq!(found.map(|gap| gap.map(|gap| gap.word_is_known)), [Some(false), Some(true), None, None, None]);
    }
}
