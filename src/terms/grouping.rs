//! Folds the ways to write a term into one, and finds its usual form.

use std::cmp::Reverse;

use rayon::prelude::*;
use sensemill_base::{Map, Set};
use sensemill_text::{Language, Pos};

use super::counting::{Sign, Signs, Variant};
use super::frequencies::Frequencies;
use crate::taxonomy::spelling::respellings;

/// A term is shown in its base form, and in lower case, if it is written so this often.
const USUAL_SHARE: f32 = 0.2;

/// A term with its variants, the most frequent first. Each has its `word`.
pub struct Term {
    pub variants: Vec<Variant>,
    /// The place of the usual one.
    usual: usize,
    pub signs: Signs,
}

impl Variant {
    pub fn count(&self) -> u32 {
        self.signs[Sign::Any as usize]
    }

    pub fn is_same(&self, other: &Self) -> bool {
        (&self.written, &self.lemmas) == (&other.written, &other.lemmas)
    }

    pub fn absorb(&mut self, other: &Self) {
        self.signs = added(self.signs, other.signs);
    }
}

impl Term {
    fn new(mut variants: Vec<Variant>, language: &Language) -> Self {
        variants.sort_by(|a, b| (b.count(), &a.written, &a.lemmas).cmp(&(a.count(), &b.written, &b.lemmas)));
        // No ending can be put on a phrase that agrees, so its inflections take the spelling of the usual one.
        for at in 0..variants.len() {
            if variants[at].word.is_empty() {
                let is_alike = |other: &Variant| {
                    (&other.lemmas, other.has_article) == (&variants[at].lemmas, variants[at].has_article)
                };
                variants[at].word = language.fold(&variants[usual(&variants, is_alike)].written);
            }
        }
        let mut by_word = Map::<&str, u32>::default();
        variants.iter().for_each(|variant| *by_word.entry(&variant.word).or_default() += variant.count());
        let word = by_word.into_iter().min_by_key(|&(word, count)| (Reverse(count), word)).map_or("", |it| it.0);
        let signs = variants.iter().fold(Signs::default(), |sum, variant| added(sum, variant.signs));
        Self { usual: usual(&variants, |variant| variant.word == word), variants, signs }
    }

    pub fn usual(&self) -> &Variant {
        &self.variants[self.usual]
    }

    pub fn count(&self, sign: Sign) -> u32 {
        self.signs[sign as usize]
    }

    pub fn pos(&self) -> Pos {
        let is_mostly = |sign| 2 * self.count(sign) > self.count(Sign::Any);
        if is_mostly(Sign::Adjective) {
            Pos::Adj
        } else if is_mostly(Sign::Name) {
            Pos::Propn
        } else {
            Pos::Noun
        }
    }

    /// As it is usually written inside a sentence.
    pub fn text(&self, language: &Language) -> String {
        let Variant { written, signs, .. } = self.usual();
        let is_only_initial = signs[Sign::Initial as usize] == signs[Sign::Any as usize];
        let may_be_lower = signs[Sign::Name as usize] == 0 && !language.patterns.grammar.capitalized_nouns;
        if is_only_initial && may_be_lower && !written.chars().skip(1).any(char::is_uppercase) {
            language.fold(written)
        } else {
            written.clone()
        }
    }
}

fn added(ours: Signs, theirs: Signs) -> Signs {
    std::array::from_fn(|at| ours[at].saturating_add(theirs[at]))
}

/// The place of the usual one among the variants that `is_among` takes. Headings make capitals seem usual.
fn usual(variants: &[Variant], is_among: impl Fn(&Variant) -> bool) -> usize {
    let mut places = Vec::from_iter((0..variants.len()).filter(|&at| is_among(&variants[at])));
    let inner = |at: &usize| variants[*at].count() - variants[*at].signs[Sign::Initial as usize];
    let is_base = |at: &usize| variants[*at].is_base_form;
    let is_lower = |at: &usize| !variants[*at].written.starts_with(char::is_uppercase);
    for is_preferred in [&is_base as &dyn Fn(&usize) -> bool, &is_lower] {
        let total = |is_counted: &dyn Fn(&usize) -> bool| {
            places.iter().filter(|at| is_counted(at)).map(|&at| variants[at].count() as f32).sum::<f32>()
        };
        if total(is_preferred) >= USUAL_SHARE * total(&|_| true) {
            places.retain(is_preferred);
        }
    }
    places.into_iter().min_by_key(|at| Reverse(inner(at))).unwrap_or(0)
}

pub struct Grouper<'a> {
    keys: Keys<'a>,
    groups: Vec<Vec<Variant>>,
    places: Map<String, usize>,
}

impl<'a> Grouper<'a> {
    pub fn new(words: &'a Frequencies, language: &'a Language) -> Self {
        Self { keys: Keys { words, language, known: Map::default() }, groups: Vec::new(), places: Map::default() }
    }

    /// Each variant comes once.
    pub fn add(&mut self, variant: Variant) {
        let place = *self.places.entry(self.keys.of(&variant.lemmas)).or_insert(self.groups.len());
        self.groups.resize_with(self.groups.len().max(place + 1), Vec::new);
        self.groups[place].push(variant);
    }

    /// The terms, in the order of their words.
    pub fn finish(self) -> Vec<Term> {
        let Self { mut keys, mut groups, places } = self;
        let language = keys.language;
        // The lemmatiser takes "angina pectoris" for a plural, but the text never writes "pectori".
        let bases = Set::from_iter(groups.iter().flatten().filter(|it| it.is_base_form).map(|it| it.head.clone()));
        for variant in groups.iter_mut().flatten().filter(|it| it.tokens > 1 && !bases.contains(&it.head)) {
            variant.word.clear();
        }
        let total = |group: &[Variant]| group.iter().map(Variant::count).sum::<u32>();
        for place in 0..groups.len() {
            let compound = as_compound(&groups[place][0], language).and_then(|lemmas| places.get(&keys.of(&lemmas)));
            // "time of day" is not "daytime", so the compound must be written as two words.
            let takes =
                |group: &[Variant]| total(group) >= total(&groups[place]) && group.iter().all(|it| it.tokens > 1);
            if let Some(&other) = compound.filter(|&&other| other != place && takes(&groups[other])) {
                let moved = std::mem::take(&mut groups[place]);
                groups[other].extend(moved);
            }
        }
        let mut terms: Vec<Term> =
            groups.into_par_iter().filter(|it| !it.is_empty()).map(|it| Term::new(it, language)).collect();
        terms.par_sort_by(|a, b| a.usual().word.cmp(&b.usual().word));
        // The tagger may have read one spelling in two ways.
        terms.dedup_by(|later, kept| {
            let is_same = later.usual().word == kept.usual().word;
            if is_same {
                let word = kept.usual().word.clone();
                *kept = Term::new([kept.variants.as_slice(), &later.variants].concat(), language);
                kept.usual = usual(&kept.variants, |variant| variant.word == word);
            }
            is_same
        });
        terms
    }
}

/// "breast cancer", for "cancer of the breast".
fn as_compound(Variant { lemmas, link, head, .. }: &Variant, language: &Language) -> Option<String> {
    let grammar = &language.patterns.grammar;
    let is_plain = grammar.compounds && grammar.of.contains(link) && !language.patterns.is_vacuous(head);
    let (own, complement) = lemmas.split_once(&format!(" {link} ")).filter(|_| is_plain)?;
    Some(format!("{complement} {own}"))
}

/// What the variants of a term have in common: its letters, in one spelling.
struct Keys<'a> {
    words: &'a Frequencies,
    language: &'a Language,
    known: Map<String, String>,
}

impl Keys<'_> {
    fn of(&mut self, lemmas: &str) -> String {
        let mut key = String::with_capacity(lemmas.len());
        for part in lemmas.split([' ', '-']) {
            if !self.known.contains_key(part) {
                let respelled = respellings(part, self.language).find(|other| self.words.count(other) > 0);
                self.known.insert(part.into(), respelled.unwrap_or_else(|| part.into()));
            }
            key.push_str(&self.known[part]);
        }
        key
    }
}

#[cfg(test)]
mod tests {
    use super::super::counting::Counter;
    use super::super::phrases::tests::parsed;
    use super::*;

    #[test]
    fn a_term_that_agrees_is_spelled_as_it_is_written() {
        let text = "buenas/bueno/ADJ/amod/1 condiciones/condición/NOUN/root/0\n\
                    personnes/personne/NOUN/root/0 morales/moral/ADJ/amod/-1\n\
                    personne/personne/NOUN/root/0 morale/moral/ADJ/amod/-1";
        let (shard, language) = (parsed(text), Language::any());
        let counter = Counter::new(&shard, language);
        let variants = counter.variants(&counter.phrases(1).iter().map(|phrase| phrase.hash).collect());
        let words = Frequencies::default();
        let mut grouper = Grouper::new(&words, language);
        variants.into_iter().for_each(|variant| grouper.add(variant));
        let terms = grouper.finish();
        let long = terms.iter().filter(|term| term.usual().tokens > 1);
        let long = Vec::from_iter(long.map(|term| (&*term.usual().word, term.count(Sign::Any))));
        assert_eq!(long, [("buenas condiciones", 1), ("personne morale", 2)]);
    }
}
