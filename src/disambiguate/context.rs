//! The features of one use of a word, spelled as `word_features` spells them.

use std::ops::Range;

use sensemill_text::{Relation, Sentence, Shard};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::counts::{Collapser, Dependency, Feature, Label, Role, SENTENCE_END, SENTENCE_START};

/// The tokens on each side whose words count, within the paragraph.
const REACH: usize = 25;

/// A token to disambiguate: its sentence in a shard, and its position in that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    pub sentence: usize,
    pub at: usize,
}

impl Target {
    pub fn sentence(self, shard: &Shard) -> Sentence<'_> {
        shard.sentence(&shard.spans[self.sentence])
    }

    /// Its position in the shard.
    pub fn token(self, shard: &Shard) -> usize {
        shard.spans[self.sentence].start as usize + self.at
    }

    /// The positions of the tokens of its paragraph that lie within `reach`.
    pub fn around(self, shard: &Shard, reach: usize) -> Range<usize> {
        let (token, own) = (self.token(shard), &shard.spans[self.sentence]);
        let (first, last) = (token.saturating_sub(reach), token + reach);
        let before = shard.spans[..self.sentence].iter().rev();
        let before = before.take_while(|span| span.line == own.line && span.end as usize > first);
        let after = shard.spans[self.sentence..].iter();
        let after = after.take_while(|span| span.line == own.line && span.start as usize <= last);
        first.max(before.last().unwrap_or(own).start as usize)..(last + 1).min(after.last().unwrap_or(own).end as usize)
    }

    /// Visits those other than its own, nearest first.
    pub fn for_each_around(self, shard: &Shard, reach: usize, mut visit: impl FnMut(usize)) {
        let (token, paragraph) = (self.token(shard), self.around(shard, reach));
        for distance in 1..reach + 1 {
            [token.wrapping_sub(distance), token + distance]
                .into_iter()
                .filter(|at| paragraph.contains(at))
                .for_each(&mut visit);
        }
    }
}

/// What stands for a feature in a profile.
pub fn feature_key(feature: &str) -> u32 {
    Role::Near.word_in(feature).map_or_else(|| xxh3_64_with_seed(feature.as_bytes(), 0) as u32, word_key)
}

/// The key of the feature `near WORD`.
#[inline]
pub fn word_key(word: &str) -> u32 {
    xxh3_64_with_seed(word.as_bytes(), 1) as u32
}

/// A feature that the context has.
#[derive(Clone)]
pub(super) struct Cue {
    pub key: u32,
    /// The position in the shard of the word that it comes from.
    pub token: usize,
    /// For a word that is only near, how many tokens away; otherwise 0.
    pub distance: usize,
    /// Below 1 for a feature that only resembles one of the context's.
    pub similarity: f32,
    /// In `Context::spellings`; empty for a word that is only near.
    spelling: Range<usize>,
}

/// The cues of one target of a shard after another.
pub struct Context<'a> {
    pub(super) shard: &'a Shard,
    pub(super) target: Target,
    pub(super) cues: Vec<Cue>,
    spellings: String,
    /// For each token from `first_token` on that is within reach of a target, its key, if it is a content word.
    word_keys: Vec<Option<u32>>,
    first_token: usize,
    collapser: Collapser,
    /// The arcs of the sentence `collapsed`: head, label and dependent.
    arcs: Vec<(usize, Label, usize)>,
    collapsed: Option<usize>,
}

impl<'a> Context<'a> {
    /// For reading any of `targets`, which are in the order of the text.
    pub fn new(shard: &'a Shard, targets: &[Target]) -> Self {
        let first_token = targets.first().map_or(0, |first| first.token(shard).saturating_sub(REACH));
        let end = targets.last().map_or(0, |last| shard.tokens.len().min(last.token(shard) + REACH + 1));
        let key =
            |&token: &u32| shard.types.pos[token as usize].is_content().then(|| word_key(&shard.types.words[token]));
        Self {
            shard,
            target: Target { sentence: 0, at: 0 },
            cues: Vec::new(),
            spellings: String::new(),
            word_keys: shard.tokens[first_token..end].iter().map(key).collect(),
            first_token,
            collapser: Collapser::default(),
            arcs: Vec::new(),
            collapsed: None,
        }
    }

    /// Finds features of every kind. A profile answers to those that its tables had.
    pub fn read(&mut self, target: Target) {
        self.target = target;
        self.cues.clear();
        self.spellings.clear();
        self.add_dependencies();
        self.add_neighbors();
        self.add_near_words();
    }

    /// Feature expansion: adds the features that `similar` gives for each one, with their similarities.
    pub fn expand<E>(&mut self, similar: impl Fn(&str) -> Result<Vec<(String, f32)>, E>) -> Result<(), E> {
        for cue in self.cues.clone() {
            for (feature, similarity) in similar(&self.spell(&cue))? {
                let spelling = self.keep(|text| text.push_str(&feature));
                self.cues.push(Cue { key: feature_key(&feature), similarity, spelling, ..cue });
            }
        }
        Ok(())
    }

    pub(super) fn spell(&self, cue: &Cue) -> String {
        match &self.spellings[cue.spelling.clone()] {
            "" => Feature::Word(Role::Near, &self.shard.types.words[self.shard.tokens[cue.token]]).spelling(),
            spelling => spelling.to_owned(),
        }
    }

    fn add_dependencies(&mut self) {
        let (sentence, own) = (self.target.sentence(self.shard), self.target.at);
        if self.collapsed.replace(self.target.sentence) != Some(self.target.sentence) {
            self.arcs.clear();
            self.collapser.collapse(sentence, true, |head, label, dependent| self.arcs.push((head, label, dependent)));
        }
        for index in 0..self.arcs.len() {
            let (head, label, dependent) = self.arcs[index];
            if head == own || dependent == own {
                let (other, role): (_, fn(_) -> _) =
                    if head == own { (dependent, Role::Dependent) } else { (head, Role::Head) };
                let role = match label {
                    Label::Plain(relation) => role(relation.into()),
                    Label::Preposition(at) => role(Dependency::Preposition(sentence.word(at))),
                    Label::Coordination => Role::Dependent(Relation::Conj.into()),
                };
                self.add(other, Feature::Word(role, sentence.word(other)));
            }
        }
    }

    fn add_neighbors(&mut self) {
        let (sentence, own) = (self.target.sentence(self.shard), self.target.at);
        let (left, before) = own.checked_sub(1).map_or((own, SENTENCE_START), |at| (at, sentence.word(at)));
        let (right, after) =
            if own + 1 < sentence.len() { (own + 1, sentence.word(own + 1)) } else { (own, SENTENCE_END) };
        self.add(left, Feature::Word(Role::Before, before));
        self.add(right, Feature::Word(Role::After, after));
        self.add(right, Feature::Trigram(before, after));
    }

    fn add_near_words(&mut self) {
        let own = self.target.token(self.shard);
        let (own_key, first) = (self.word_keys[own - self.first_token], self.cues.len());
        // Gathered without a branch, as none could foresee which words are content words.
        let (mut near, mut count) = ([(0, 0); 2 * REACH], 0);
        self.target.for_each_around(self.shard, REACH, |token| {
            let key = self.word_keys[token - self.first_token];
            near[count] = (key.unwrap_or(0), token);
            count += usize::from(key.is_some() & (key != own_key));
        });
        // A flag for the keys so far, which spares most searches for a repeat.
        let mut met = [false; 512];
        for &(key, token) in &near[..count] {
            let may_repeat = std::mem::replace(&mut met[key as usize % 512], true);
            if !(may_repeat && self.cues[first..].iter().any(|cue| cue.key == key)) {
                self.cues.push(Cue { key, token, distance: token.abs_diff(own), similarity: 1.0, spelling: 0..0 });
            }
        }
    }

    /// `at` is a position in the target's sentence.
    fn add(&mut self, at: usize, feature: Feature) {
        let (spelling, token) = (self.keep(|text| feature.spell(text)), Target { at, ..self.target }.token(self.shard));
        let key = feature_key(&self.spellings[spelling.clone()]);
        self.cues.push(Cue { key, token, distance: 0, similarity: 1.0, spelling });
    }

    fn keep(&mut self, spell: impl FnOnce(&mut String)) -> Range<usize> {
        let start = self.spellings.len();
        spell(&mut self.spellings);
        start..self.spellings.len()
    }
}

#[cfg(test)]
mod tests {
    use sensemill_text::{Model, annotate};

    use super::*;

    #[test]
    fn a_context_has_features_of_every_kind_from_its_own_paragraph() {
        let paragraphs = ["Cats purr.", "It rained. She sat on the muddy bank of the river.", "Dogs bark."];
        let shard = annotate(&paragraphs, Some(Model::english()));
        let target = Target { sentence: 2, at: 5 };
        let mut context = Context::new(&shard, &[target]);
        context.read(target);
        let features: Vec<String> = context.cues.iter().map(|cue| context.spell(cue)).collect();
        let dependencies = ["amod muddy", "-prep_on sit", "prep_of river"];
        let others = ["-1 muddy", "+1 of", "muddy @ of", "near muddy", "near river", "near sit", "near rain"];
        assert_eq!(features, [&dependencies[..], &others].concat());
        assert!(context.cues.iter().zip(&features).all(|(cue, feature)| cue.key == feature_key(feature)));
    }
}
