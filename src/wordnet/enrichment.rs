//! EDS-MEMBED's enhanced structures: what a synset's line gains from the graph, and from a linked lexicon.

use sensemill_text::Pos;
use serde::{Deserialize, Serialize};

use super::Wordnet;
use super::text::{Line, Origin, Token};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Relations {
    /// Hypernyms and hyponyms. Adjectives and adverbs have none, and take all their other relations instead.
    Hypernymy,
    /// Those, and then every other relation.
    All,
}

/// Puts a synset's relatives between it and its gloss, in each line that a synset heads.
pub fn add_relatives(lines: &mut [Line], wordnet: &Wordnet, relations: Relations) {
    for line in lines {
        if let Some(&Token { synset: Some(head), origin: Origin::Head, .. }) = line.first() {
            let relatives = relatives(wordnet, head, relations).into_iter();
            line.splice(1..1, relatives.map(|synset| Token::of_synset(synset, Origin::Relation)));
        }
    }
}

/// Hypernyms, hyponyms and the rest, each kind by name.
fn relatives(wordnet: &Wordnet, synset: u32, relations: Relations) -> Vec<u32> {
    let is_parent = |parent: u32, child: u32| wordnet.parents(child).any(|other| other == parent);
    let takes_all = relations == Relations::All || matches!(wordnet.pos[synset as usize], Pos::Adj | Pos::Adv);
    let kind = |other: u32| [is_parent(other, synset), is_parent(synset, other), takes_all].iter().position(|&is| is);
    let neighbors = wordnet.neighbors[synset].iter().map(|neighbor| neighbor.id);
    let mut found: Vec<_> = neighbors.filter_map(|other| Some((kind(other)?, wordnet.name(other), other))).collect();
    found.sort_unstable();
    found.into_iter().map(|(.., other)| other).collect()
}

#[cfg(test)]
mod tests {
    use super::super::fixtures::{resource, synset};
    use super::*;

    #[test]
    fn a_line_is_the_synset_its_hypernym_its_hyponyms_by_name_and_its_gloss() {
        let wordnet = resource(
            "1;trust;3; 2;admit;3; 3;permit;4; 4;accept;; 5;legalize;3; 6;give;; 7;permission;; 8;sibling;4; 9;let;2;",
        );
        let token = |id, origin| Token::of_synset(synset(&wordnet, id), origin);
        let gloss = ["4", "6", "7"].map(|id| token(id, Origin::Given));
        let mut lines = [[&[token("3", Origin::Head)][..], &gloss].concat(), gloss.to_vec()];
        add_relatives(&mut lines, &wordnet, Relations::Hypernymy);
        let lemmas: Vec<&str> = lines[0].iter().flat_map(|token| wordnet.lemmas(token.synset.unwrap())).collect();
        assert_eq!(lemmas, ["permit", "accept", "admit", "legalize", "trust", "accept", "give", "permission"]);
        assert_eq!(lines[1], gloss);
    }
}
