//! What a field's ontology lacks of the corpus's terms, synonyms and parents.

use sensemill_base::Map;
use sensemill_text::{Language, Pos};

use crate::wordnet::Wordnet;

/// A row of `wordnet_gaps`.
#[derive(Clone, Default)]
pub struct Gap {
    pub sense: String,
    pub word: String,
    pub pos: String,
    pub kind: String,
    pub synset: String,
    pub lemma: String,
    pub score: f32,
    pub support: i32,
    pub mutual: i32,
    pub evidence: String,
}

/// Two words, with the chance that they are so related and what shows it.
pub struct Claim {
    pub word: String,
    pub other: String,
    pub score: f32,
    pub evidence: String,
}

pub struct GapFinder<'a> {
    pub wordnet: &'a Wordnet,
    pub language: &'a Language,
    /// For a term's word, all its spellings.
    pub spellings: Map<&'a str, Vec<String>>,
}

impl GapFinder<'_> {
    /// Under any of the word's spellings.
    fn synsets(&self, word: &str) -> Vec<u32> {
        let spellings = self.spellings.get(word).into_iter().flatten().map(String::as_str).chain([word]);
        let mut synsets = Vec::from_iter(spellings.flat_map(|spelling| self.wordnet.synsets_of(spelling, Pos::Noun)));
        synsets.sort_unstable();
        synsets.dedup();
        synsets
    }

    /// A word that has several meanings there proposes nothing. Ontologies that are given together repeat a concept.
    fn synset(&self, word: &str) -> Option<u32> {
        let (synsets, name) = (self.synsets(word), |synset| self.wordnet.lemmas(synset).next().map(str::to_lowercase));
        let is_one = self.wordnet.senses_of(word, Pos::Noun).all(|sense| self.wordnet.sense(sense).rank == 0)
            && synsets.iter().all(|&other| name(other) == name(synsets[0]));
        synsets.first().copied().filter(|_| synsets.len() == 1 || is_one)
    }

    fn gap(&self, kind: &str, synset: u32, Claim { word, score, evidence, .. }: &Claim) -> Gap {
        Gap {
            word: word.clone(),
            pos: Pos::Noun.name().into(),
            kind: kind.into(),
            synset: self.wordnet.ids[synset].into(),
            lemma: self.wordnet.lemmas(synset).next().unwrap_or_default().into(),
            score: *score,
            evidence: evidence.clone(),
            ..Gap::default()
        }
    }

    /// Another name for a concept.
    pub fn synonym(&self, claim: &Claim) -> Option<Gap> {
        let synset = self.synset(&claim.other)?;
        self.wordnet.synsets_of(&claim.word, Pos::X).next().is_none().then(|| self.gap("synonym", synset, claim))
    }

    /// Two concepts of which neither lies above the other.
    pub fn parent(&self, claim: &Claim) -> Option<Gap> {
        let (own, others) = (self.synsets(&claim.word), self.synsets(&claim.other));
        let are_linked =
            |&low: &u32, &high: &u32| self.wordnet.hops_up(low, high).or(self.wordnet.hops_up(high, low)).is_some();
        let is_new = self.synset(&claim.word).is_some()
            && !own.iter().any(|low| others.iter().any(|high| are_linked(low, high)));
        Some(self.gap("parent", self.synset(&claim.other).filter(|_| is_new)?, claim))
    }

    /// A term that the resource lacks, under the longest name that it ends in, or else under one of its `hypernyms`.
    pub fn term<'h>(&self, term: &'h Claim, hypernyms: impl Iterator<Item = &'h str>) -> Option<Gap> {
        let Claim { word, other: head, .. } = term;
        let ends_in_head = self.language.patterns.grammar.compounds && word.ends_with(head.as_str());
        let endings = word.match_indices(' ').filter(|_| ends_in_head).map(|(at, _)| &word[at + 1..]);
        let mut parents = endings.chain(hypernyms).chain([head.as_str()]).filter(|_| self.synsets(word).is_empty());
        Some(self.gap("term", parents.find_map(|parent| self.synset(parent))?, term))
    }
}
