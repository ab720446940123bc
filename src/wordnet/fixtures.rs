//! Resources and senses small enough to check by hand.

use sensemill_base::{Interner, Scored};
use sensemill_text::Pos;

use super::{Draft, HYPERNYM, Pcz, SenseEntry, Wordnet};
use crate::graph::Graph;

/// Noun synsets, each `id;lemmas;hypernyms;gloss`. The gloss is one word or none, and a space ends it.
pub fn resource(text: &str) -> Wordnet {
    let (mut draft, mut rest) = (Draft::default(), text);
    while let [id, lemmas, hypernyms, tail] = rest.splitn(4, ';').collect::<Vec<_>>()[..] {
        let (gloss, next) = tail.split_once(char::is_whitespace).unwrap_or((tail, ""));
        let synset = draft.mention(id.trim());
        draft.define(synset, Pos::Noun, gloss).unwrap();
        lemmas.split(' ').for_each(|form| draft.add_sense(synset, SenseEntry { form, ..Default::default() }));
        for hypernym in hypernyms.split_whitespace() {
            let target = draft.mention(hypernym);
            draft.relate(synset, HYPERNYM, target);
        }
        rest = next;
    }
    draft.finish().unwrap().0
}

pub fn animals_and_music() -> Wordnet {
    resource(
        "animal;animal;; fish;fish;animal; snake;snake;animal; instrument;instrument;;
         trout;trout;fish;fish pike;pike;fish;fish bass-fish;bass;fish; python;python;snake; cobra;cobra;snake;
         guitar;guitar;instrument;instrument piano;piano;instrument;instrument bass-music;bass;instrument;",
    )
}

pub fn synset(wordnet: &Wordnet, id: &str) -> u32 {
    wordnet.ids.id(id).unwrap()
}

/// Senses split by `;`, each its name and then its related senses.
pub fn pcz(text: &str) -> Pcz {
    let names = text.replace(';', " ").split_whitespace().collect::<Interner>().sorted().0;
    let mut edges = Vec::new();
    for line in text.split(';') {
        let ids: Vec<u32> = line.split_whitespace().map(|name| names.id(name).unwrap()).collect();
        edges.extend(ids[1..].iter().map(|&other| (ids[0], Scored::new(other, 1.0))));
    }
    let related = Graph::from_edges(names.len(), edges.into_iter()).unwrap();
    Pcz::new(names, related).unwrap()
}

/// Links each sense numbered 0 to the synset whose id is its word.
pub fn links(pcz: &Pcz, wordnet: &Wordnet) -> Vec<Option<u32>> {
    let names = pcz.senses().map(|sense| pcz.name(sense));
    names.map(|name| wordnet.ids.id(name.word).filter(|_| name.number == 0)).collect()
}
