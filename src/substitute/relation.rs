//! How WordNet relates a substitute to its target.

use std::collections::BTreeMap;

use sensemill_base::Result;
use sensemill_text::Pos;
use serde::{Serialize, Serializer};

use super::{Kinship, Occurrence};
use crate::wordnet::Wordnet;

/// What the substitute is to the target. Where several hold, the first counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    Multiword,
    Target,
    UnknownWord,
    Synonym,
    SimilarTo,
    Antonym,
    Holonym,
    Meronym,
    Entailment,
    DirectHypernym,
    DirectHyponym,
    TransitiveHypernym,
    TransitiveHyponym,
    CoHyponym,
    /// Both are at most three steps below a common hypernym.
    CoHyponym3,
    Unrelated,
}

impl Relation {
    pub fn of(wordnet: &Wordnet, target: &str, pos: Pos, substitute: &str) -> Self {
        let [targets, substitutes] = [target, substitute].map(|word| wordnet.synsets_of(word, pos).collect::<Vec<_>>());
        if substitute.contains(' ') {
            return Self::Multiword;
        } else if substitute == target {
            return Self::Target;
        } else if targets.is_empty() || substitutes.is_empty() {
            return Self::UnknownWord;
        }
        let pairs = || targets.iter().flat_map(|&target| substitutes.iter().map(move |&other| (target, other)));
        let direct = pairs().filter_map(|(target, other)| Self::direct(wordnet, target, other)).min();
        let nearest = || pairs().flat_map(|(target, other)| Self::paths(wordnet, target, other)).min().map(|it| it.1);
        direct.or_else(nearest).unwrap_or(Self::Unrelated)
    }

    fn direct(wordnet: &Wordnet, target: u32, other: u32) -> Option<Self> {
        let names = |from, to| {
            let pointers = wordnet.pointers_from(from).iter().filter(move |pointer| pointer.target == to);
            pointers.map(|pointer| &wordnet.relations[pointer.relation])
        };
        let named = names(target, other).filter_map(|name| match name {
            "similar" => Some(Self::SimilarTo),
            "antonym" => Some(Self::Antonym),
            "entails" => Some(Self::Entailment),
            _ if name.starts_with("holo") => Some(Self::Holonym),
            _ => name.starts_with("mero").then_some(Self::Meronym),
        });
        let entailed = names(other, target).filter(|&name| name == "entails").map(|_| Self::Entailment);
        named.chain(entailed).chain((target == other).then_some(Self::Synonym)).min()
    }

    /// The length of each path through a common hypernym, with the relation that it makes.
    fn paths(wordnet: &Wordnet, target: u32, other: u32) -> impl Iterator<Item = (u32, Self)> {
        wordnet.common_ancestors(target, other).map(move |(ancestor, length)| {
            let up = wordnet.hops_up(target, ancestor).unwrap_or(0);
            let relation = match (up, length - up) {
                (1, 0) => Self::DirectHypernym,
                (0, 1) => Self::DirectHyponym,
                (_, 0) => Self::TransitiveHypernym,
                (0, _) => Self::TransitiveHyponym,
                (1, 1) => Self::CoHyponym,
                (..=3, ..=3) => Self::CoHyponym3,
                _ => Self::Unrelated,
            };
            (length, relation)
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Multiword => "multiword",
            Self::Target => "target",
            Self::UnknownWord => "unknown_word",
            Self::Synonym => "synonym",
            Self::SimilarTo => "similar_to",
            Self::Antonym => "antonym",
            Self::Holonym => "holonym",
            Self::Meronym => "meronym",
            Self::Entailment => "entailment",
            Self::DirectHypernym => "direct_hypernym",
            Self::DirectHyponym => "direct_hyponym",
            Self::TransitiveHypernym => "transitive_hypernym",
            Self::TransitiveHyponym => "transitive_hyponym",
            Self::CoHyponym => "co_hyponym",
            Self::CoHyponym3 => "co_hyponym_3",
            Self::Unrelated => "unrelated",
        }
    }
}

/// What being WordNet's kin adds to a log-probability, and being an antonym takes from it.
const KIN: f32 = 3.3;

impl Kinship for Wordnet {
    fn kin(&self, Occurrence { lemma, pos, .. }: &Occurrence) -> Result<Vec<(String, f32)>> {
        let mut kin = BTreeMap::<&str, f32>::new();
        for synset in self.synsets_of(lemma, *pos) {
            let related = self.pointers_from(synset).iter().filter_map(|it| match &self.relations[it.relation] {
                "hypernym" | "similar" | "also" => Some((it.target, KIN)),
                "antonym" => Some((it.target, -KIN)),
                _ => None,
            });
            for (other, weight) in related.chain([(synset, KIN)]) {
                for word in self.senses_in(other).map(|sense| &self.words[self.sense(sense).word]) {
                    kin.entry(word).and_modify(|known| *known = known.max(weight)).or_insert(weight);
                }
            }
        }
        Ok(kin.into_iter().map(|(word, weight)| (word.to_owned(), weight)).collect())
    }
}

impl Serialize for Relation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wordnet::fixtures::resource;

    #[test]
    fn the_nearest_pair_of_synsets_names_the_relation() {
        let wordnet = resource(
            "a;animal;; d;dog hound;a; c;cat;a; p;poodle;d; t;toy;p; k;kitten;c; s;sausage;; h;dog;s; r;rock;;",
        );
        let relation = |target, substitute| Relation::of(&wordnet, target, Pos::Noun, substitute).name();
        let of_dog = ["hound", "animal", "sausage", "poodle", "toy", "cat", "kitten", "rock", "xyz", "hot dog", "dog"];
        assert_eq!(
            of_dog.map(|substitute| relation("dog", substitute)).join(" "),
            "synonym direct_hypernym direct_hypernym direct_hyponym transitive_hyponym co_hyponym co_hyponym_3 \
             unrelated unknown_word multiword target"
        );
        assert_eq!(relation("toy", "animal"), "transitive_hypernym");
    }
}
