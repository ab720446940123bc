//! What patterns need to know of a language, beyond the tags.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::word_list::WordList;
use crate::tags::Pos;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Grammar {
    /// Whether nouns modify the noun after them, as in "sea otter".
    pub compounds: bool,
    /// Where a term without `compounds` has its head, among the words before any preposition.
    pub heads: Option<Side>,
    /// Whether common nouns have capitals too.
    pub capitalized_nouns: bool,
    /// Words that open a noun phrase and are no part of its term, whatever their tag.
    pub determiners: WordList,
    /// The determiners that point at one thing and not at a kind.
    pub definite: WordList,
    /// Modifiers that mostly pick out some things, and make no kind of them: "the new row", but "new moon".
    pub selecting: WordList,
    /// Nouns and adjectives that say how much a thing matters to another, and so define nothing: "a leading predictor of".
    pub appraising: WordList,
    pub conjunctions: WordList,
    /// Prefixes that deny what follows them: a non-smoker is no smoker.
    pub negations: WordList,
    /// Nouns that stand for their complement, as in "a kind of bird".
    pub classifiers: WordList,
    /// The words that bring in such a complement. In a language without compounds it may also follow directly.
    pub of: WordList,
    /// The clitics that make an owner of the phrase before them.
    pub possessives: WordList,
    /// For a kind of thing, the nouns for a body of such things: a team is no person.
    pub collectives: BTreeMap<String, WordList>,
    /// For untagged text: function words by tag.
    pub words: BTreeMap<Pos, WordList>,
    /// For untagged text: endings by tag.
    pub endings: BTreeMap<Pos, WordList>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// But for the adjectives that `words` lists.
    First,
    Last,
}

impl Grammar {
    /// Whether a term, in lower case, opens with a word that is `selecting`.
    pub fn selects(&self, term: &str) -> bool {
        term.split_once(' ').is_some_and(|(first, _)| self.selecting.contains(first))
    }

    /// The kind of thing that a word or a term's head names a body of: "person" for "football team".
    pub fn members_of(&self, term: &str) -> Option<&str> {
        let head = self.head_of(term).unwrap_or(term).rsplit('-').next()?;
        self.collectives.iter().find(|(_, bodies)| bodies.contains(head)).map(|(kind, _)| kind.as_str())
    }

    pub fn has_heads_first(&self) -> bool {
        matches!(self.heads, Some(Side::First))
    }

    pub fn extend(&mut self, other: Self) {
        self.compounds |= other.compounds;
        self.heads = other.heads.or(self.heads);
        self.capitalized_nouns |= other.capitalized_nouns;
        self.determiners.extend(other.determiners);
        self.selecting.extend(other.selecting);
        self.appraising.extend(other.appraising);
        self.definite.extend(other.definite);
        self.conjunctions.extend(other.conjunctions);
        self.negations.extend(other.negations);
        self.classifiers.extend(other.classifiers);
        self.of.extend(other.of);
        self.possessives.extend(other.possessives);
        other.collectives.into_iter().for_each(|(kind, words)| self.collectives.entry(kind).or_default().extend(words));
        for (ours, theirs) in [(&mut self.words, other.words), (&mut self.endings, other.endings)] {
            theirs.into_iter().for_each(|(tag, words)| ours.entry(tag).or_default().extend(words));
        }
    }

    /// A rough tag for a token that has none.
    pub fn guess(&self, form: &str, lower: &str) -> Pos {
        if !form.contains(char::is_alphabetic) {
            return if form.contains(char::is_numeric) { Pos::Num } else { Pos::Punct };
        }
        if let Some((&tag, _)) = self.words.iter().find(|(_, words)| words.contains(lower)) {
            return tag;
        }
        if form.starts_with(char::is_uppercase) {
            return if self.capitalized_nouns { Pos::Noun } else { Pos::Propn };
        }
        // The longest ending wins, and leaves a stem.
        let mut endings = lower.char_indices().skip(3).map(|(at, _)| &lower[at..]);
        let tag_of = |ending| self.endings.iter().find(|(_, endings)| endings.contains(ending)).map(|(&tag, _)| tag);
        endings.find_map(tag_of).unwrap_or(if self.capitalized_nouns { Pos::Adj } else { Pos::Noun })
    }

    /// The head of a multiword common noun: "language" in "programming language", "bird" in "bird of prey".
    pub fn head_of<'a>(&self, term: &'a str) -> Option<&'a str> {
        // What follows a comma is no head: "Washington, D.C."
        (term.contains(' ') && !term.contains(", ")).then_some(())?;
        let tagged = term.split(' ').map(|word| (word, self.guess(word, word)));
        let before_complement = tagged.take_while(|&(_, tag)| tag != Pos::Adp);
        let is_listed = |word: &str| self.words.values().any(|words| words.contains(word));
        let head = match self.heads.or(self.compounds.then_some(Side::Last)) {
            Some(Side::First) => before_complement.clone().find(|(word, _)| !is_listed(word)),
            Some(Side::Last) => before_complement.last(),
            // Nothing tells a noun from its adjective.
            None if self.endings.is_empty() && !self.capitalized_nouns => None,
            None => before_complement.clone().find(|&(_, tag)| tag == Pos::Noun).or(before_complement.last()),
        };
        head.map(|(word, _)| word)
    }
}
