//! From pattern matches to weighted pairs of words.

use super::PatternSet;
use super::pattern_set::Pattern;
use super::patterns::{Match, Matcher, Phrase, WordList};
use crate::base::Strings;
use crate::text::{Sentence, Shard};

// What is left of a pattern's weight when a phrase has a doubtful shape.
/// "The result is a tree" tells of one result, not of results.
const DEFINITE: f32 = 0.55;
/// "attack", from "diseases such as a sudden heart attack".
const HEAD_ALONE: f32 = 0.55;
/// "loss", from "symptoms such as loss of memory".
const CUT_SHORT: f32 = 0.65;
/// "and" may start anything after "is a singer".
const LATER_PREDICATE: f32 = 0.5;
/// One word of a name, such as "John", stands for many things.
const LONE_NAME: f32 = 0.7;

/// One occurrence of a pair.
pub struct Mention<'a> {
    pub hyponym: &'a str,
    pub hypernym: &'a str,
    pub pattern: &'a str,
    /// The pattern's weight, less what the shape of the two phrases takes off.
    pub weight: f32,
    pub is_name: bool,
    /// The sentence's place in its shard.
    pub sentence: usize,
}

/// A mention whose sentence is still being searched.
#[derive(Clone, Copy)]
struct Held {
    hyponym: u32,
    hypernym: u32,
    pattern: usize,
    weight: f32,
    is_name: bool,
    sentence: usize,
}

pub struct Extractor {
    matcher: Matcher,
    vacuous: WordList,
    patterns: Vec<Pattern>,
}

impl Extractor {
    pub fn new(set: PatternSet) -> Self {
        let patterns: Vec<Pattern> = set.patterns.into_iter().map(|checked| checked.0).collect();
        let templates = patterns.iter().map(|pattern| pattern.template.clone()).collect();
        Self { matcher: Matcher::new(set.grammar, templates), vacuous: set.vacuous, patterns }
    }

    /// The hypernym that a multiword common noun carries in itself.
    pub fn compound_head<'a>(&self, term: &'a str) -> Option<&'a str> {
        self.matcher.grammar().head_of(term).filter(|head| self.is_informative(head))
    }

    fn is_informative(&self, hypernym: &str) -> bool {
        is_word(hypernym) && !self.vacuous.contains(hypernym)
    }

    /// Visits each pair once for each sentence that holds it, with the pattern that gives it most weight.
    pub fn extract(&self, shard: &Shard, mut visit: impl FnMut(Mention)) {
        let (mut held, mut words) = (Vec::<Held>::new(), Strings::default());
        self.matcher.find(shard, |found| {
            if held.first().is_some_and(|first| first.sentence != found.sentence_index) {
                self.release(&mut held, &mut words, &mut visit);
            }
            self.hold(&found, &mut held, &mut words);
        });
        self.release(&mut held, &mut words, &mut visit);
    }

    fn hold(&self, found: &Match, held: &mut Vec<Held>, words: &mut Strings) {
        let (sentence, pattern) = (found.sentence, found.template);
        let doubt = |applies: bool, factor: f32| if applies { factor } else { 1.0 };
        let written = found.y.iter().filter(|y| !y.is_name).map(|y| sentence.word(y.head()));
        for (place, term) in written.chain(self.patterns[pattern].hypernym.as_deref()).enumerate() {
            let hypernyms = [Some(term).filter(|term| self.is_informative(term)), self.compound_head(term)];
            for hypernym in hypernyms.into_iter().flatten() {
                let hypernym = words.push(hypernym);
                for x in found.x {
                    let (hyponym, is_name) = (words.push_with(|text| spell(sentence, x, text)), x.is_name);
                    let weight = self.patterns[pattern].weight
                        * doubt(place > 0, LATER_PREDICATE)
                        * doubt(x.definite, DEFINITE)
                        * doubt(x.cut_short && !is_name, CUT_SHORT)
                        * doubt(is_name && !words[hyponym].contains(' '), LONE_NAME);
                    let pair = Held { hyponym, hypernym, pattern, weight, is_name, sentence: found.sentence_index };
                    held.push(pair);
                    if x.tokens.len() > 1 && !is_name {
                        let hyponym = words.push(sentence.word(x.head()));
                        held.push(Held { hyponym, weight: weight * HEAD_ALONE, ..pair });
                    }
                }
            }
        }
    }

    fn release(&self, held: &mut Vec<Held>, words: &mut Strings, visit: &mut impl FnMut(Mention)) {
        let spelled = |pair: &Held| (&words[pair.hyponym], &words[pair.hypernym]);
        held.sort_by(|a, b| spelled(a).cmp(&spelled(b)).then(b.weight.total_cmp(&a.weight)));
        held.dedup_by(|a, b| spelled(a) == spelled(b));
        for pair in held.drain(..) {
            let ((hyponym, hypernym), Held { weight, is_name, sentence, .. }) = (spelled(&pair), pair);
            if is_word(hyponym) && hyponym != hypernym && weight > 0.0 {
                visit(Mention {
                    hyponym,
                    hypernym,
                    pattern: &self.patterns[pair.pattern].name,
                    weight,
                    is_name,
                    sentence,
                });
            }
        }
        *words = Strings::default();
    }
}

/// Single letters are initials and variables.
fn is_word(text: &str) -> bool {
    text.chars().nth(1).is_some() && text.contains(char::is_alphabetic) && !text.contains('\0')
}

/// As multiword terms are spelled: the lower-cased forms, then the head's lemma.
fn spell(sentence: Sentence, phrase: &Phrase, text: &mut String) {
    for at in phrase.tokens.start..phrase.head() {
        text.extend(sentence.form(at).chars().flat_map(char::to_lowercase).chain([' ']));
    }
    text.push_str(sentence.word(phrase.head()));
}
