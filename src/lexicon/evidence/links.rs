//! What a sense has in common with each synset that it could be linked to.

use schemars::JsonSchema;
use sensemill_base::Result;
use serde::Serialize;

use crate::build::Tables;
use crate::build::senses::{Sense, Synset};

/// A synset of a sense's word.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct LinkCandidate {
    /// It has a `score` if it is the sense's link.
    pub synset: Synset,
    /// The sense's members that are its words, or those of a synset one pointer away or under the same parent.
    pub members: Vec<String>,
    /// The sense's hypernyms that lie above it.
    pub hypernyms: Vec<String>,
}

/// In the resource's order.
pub fn link_candidates(tables: &Tables, sense: &Sense) -> Result<Vec<LinkCandidate>> {
    let wordnet = tables.wordnet()?;
    let candidate = |synset: u32| {
        let is_near = |other: u32| {
            other == synset
                || wordnet.pointers_from(synset).iter().any(|pointer| pointer.target == other)
                || wordnet.parents(other).any(|parent| parent == synset || wordnet.hops_up(synset, parent) == Some(1))
        };
        let fitting = |words: &[String], fits: &dyn Fn(u32) -> bool| {
            words
                .iter()
                .filter(|word| wordnet.synsets_of(word, wordnet.pos[synset as usize]).any(fits))
                .cloned()
                .collect()
        };
        let link = sense.link.clone().filter(|link| link.synset == wordnet.ids[synset]);
        Ok(LinkCandidate {
            synset: link.map_or_else(|| Synset::read(tables, &wordnet.ids[synset], None), Ok)?,
            members: fitting(&sense.members, &is_near),
            hypernyms: fitting(&sense.hypernyms, &|other| wordnet.hops_up(synset, other).is_some()),
        })
    };
    let linked = sense.link.as_ref().and_then(|link| wordnet.ids.id(&link.synset));
    let own = wordnet.synsets_of(&sense.word, sense.pos);
    // An edit may link a sense to a synset of another word.
    own.clone().chain(linked.filter(|&linked| own.clone().all(|it| it != linked))).map(candidate).collect()
}
