//! How two words meet in a sentence. "tumour (growth)" explains one by the other, and "boys and girls" are two things.

use std::ops::Range;

use sensemill_base::{Interner, Map};
use sensemill_text::{Language, Pos, Relation, Sentence, Shard};
use serde::{Deserialize, Serialize};

use crate::counts::Spellings;
use crate::terms::{Class, PhraseFinder};

/// A word is compared with so many of the candidates' words before it.
const REACH: usize = 6;
/// The most tokens of "is also referred to as".
const NAMING_TOKENS: usize = 7;
const LONGEST_QUOTE: usize = 70;

/// The most telling first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Manner {
    /// The pair's first word has the second in brackets after it.
    Glossed,
    /// The other way round.
    Glossing,
    /// "X, or Y,", outside a list.
    Apposed,
    /// Only a few words without a noun lie between them: "X, also known as Y".
    Named,
    /// "X or Y"
    Alternatives,
    /// The brackets may explain a longer phrase: "blood in the urine (hematuria)", "brain and spinal cord (CNS)".
    /// Or they may give a choice: "a table (or view)".
    Loose,
    /// "X and Y", "X, Y, or Z"
    Listed,
    Apart,
}

/// How a pair met in some text, and the sentence that tells most.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Meetings {
    counts: [u32; Manner::Apart as usize + 1],
    /// The manner and the tokens of `sentence`.
    quoted: Option<(Manner, usize)>,
    pub sentence: String,
}

impl Meetings {
    pub fn count(&self, manner: Manner) -> u32 {
        self.counts[manner as usize]
    }

    /// The times that one is given as a gloss or a name of the other.
    pub fn statements(&self) -> u32 {
        self.counts[..=Manner::Named as usize].iter().sum()
    }

    pub fn is_empty(&self) -> bool {
        self.counts.iter().all(|&count| count == 0)
    }

    /// Whether the two words themselves were ever joined, and not only longer phrases that end in them.
    pub fn are_whole(&self) -> bool {
        self.counts[..=Manner::Loose as usize].iter().any(|&count| count > 0)
    }

    pub fn add(&mut self, other: Self) {
        self.counts.iter_mut().zip(other.counts).for_each(|(sum, count)| *sum = sum.saturating_add(count));
        if other.quoted.is_some_and(|theirs| self.quoted.is_none_or(|ours| theirs < ours)) {
            (self.quoted, self.sentence) = (other.quoted, other.sentence);
        }
    }
}

/// A pair's place among those that were asked about, with its meetings.
pub type Meeting = (u32, Meetings);

#[derive(Clone)]
struct Mention {
    word: u32,
    tokens: Range<usize>,
    /// No modifier or other noun belongs to it.
    is_whole: bool,
}

pub struct Meeter {
    language: &'static Language,
    words: Interner,
    /// The words that hold a space, by their hash. The corpus may have one as several tokens.
    phrases: Map<u64, u32>,
    /// For each word, a bit for the low bits of each of its partners. Most words that meet are no pair.
    partners: Vec<u64>,
    pairs: Map<[u32; 2], u32>,
}

impl Meeter {
    pub fn new<'a>(pairs: impl Iterator<Item = [&'a str; 2]>, language: &'static Language) -> Self {
        let mut words = Interner::default();
        let pairs: Map<[u32; 2], u32> = pairs.map(|pair| pair.map(|word| words.intern(word))).zip(0..).collect();
        let mut partners = vec![0; words.len()];
        for &[a, b] in pairs.keys() {
            partners[a as usize] |= 1 << (b % 64);
            partners[b as usize] |= 1 << (a % 64);
        }
        let phrases =
            words.iter().zip(0..).filter(|it| it.0.contains(' ')).map(|(word, id)| (Spellings::hash_of(word), id));
        Self { language, phrases: phrases.collect(), words, partners, pairs }
    }

    /// In the order of the pairs.
    pub fn meet(&self, shard: &Shard) -> Vec<Meeting> {
        let (finder, spellings) = (PhraseFinder::new(shard, self.language), Spellings::new(&shard.types));
        let (ids, mut met, mut mentions) =
            (self.words.ids(&shard.types.words), Map::<u32, Meetings>::default(), Vec::new());
        for sentence in shard.sentences() {
            mentions.clear();
            let mut at = 0;
            while at < sentence.len() {
                let run = at..finder.run_from(sentence, at).end.max(at + 1);
                let phrase =
                    (run.len() > 1).then(|| self.phrases.get(&spellings.hash(&sentence.tokens[run.clone()], true)));
                let single = |at: usize| {
                    Some(Mention {
                        word: ids[sentence.tokens[at] as usize]?,
                        tokens: at..at + 1,
                        is_whole: run.len() == 1,
                    })
                };
                mentions.extend(run.clone().filter_map(single));
                mentions.extend(phrase.flatten().map(|&word| Mention { word, tokens: run.clone(), is_whole: true }));
                at = run.end;
            }
            for (place, second) in mentions.iter().enumerate() {
                let may_pair = |first: &&Mention| {
                    self.partners[second.word as usize] >> (first.word % 64) & 1 == 1
                        && first.tokens.end <= second.tokens.start
                };
                for first in mentions[place.saturating_sub(REACH)..place].iter().filter(may_pair) {
                    let in_order = self.pairs.get(&[first.word, second.word]);
                    let Some(&pair) = in_order.or_else(|| self.pairs.get(&[second.word, first.word])) else { continue };
                    let manner = match self.manner(sentence, &finder, first, second) {
                        Manner::Glossed if in_order.is_none() => Manner::Glossing,
                        manner => manner,
                    };
                    let (meetings, quoted) = (met.entry(pair).or_default(), (manner, sentence.len()));
                    meetings.counts[manner as usize] += 1;
                    if sentence.len() <= LONGEST_QUOTE && meetings.quoted.is_none_or(|best| quoted < best) {
                        (meetings.quoted, meetings.sentence) = (Some(quoted), sentence.text(0..sentence.len()));
                    }
                }
            }
        }
        let mut met = Vec::from_iter(met);
        met.sort_by_key(|&(pair, _)| pair);
        met
    }

    fn manner(&self, sentence: Sentence, finder: &PhraseFinder, first: &Mention, second: &Mention) -> Manner {
        let between = first.tokens.end..second.tokens.start;
        let form = |at: usize| if at < sentence.len() { sentence.form(at) } else { "." };
        let class = |at: usize| finder.class(sentence, at);
        let grammar = &self.language.patterns.grammar;
        let is_conjunction = |at: usize| {
            at < sentence.len() && (sentence.pos(at) == Pos::Cconj || grammar.conjunctions.contains(form(at)))
        };
        let is_close = between.len() <= NAMING_TOKENS && !between.clone().any(|at| class(at) == Class::Noun);
        let before = first.tokens.start.wrapping_sub(1);
        let opening = if class(before) == Class::Article { before.wrapping_sub(1) } else { before };
        let follows = |own: Class| class(opening) == own && class(opening.wrapping_sub(1)) == Class::Noun;
        // In "loss of hair (alopecia)" and "alopecia (loss of hair)", the phrase is longer than the word.
        let is_classified = follows(Class::Preposition) && grammar.classifiers.contains(sentence.word(opening - 1));
        let is_complement = follows(Class::Preposition) && !is_classified;
        let is_owned = is_complement && grammar.of.contains(form(opening));
        // "5 acres (2 ha)" converts an amount.
        let is_amount = first.tokens.start > 0 && sentence.pos(before) == Pos::Num
            || between.clone().any(|at| sentence.pos(at) == Pos::Num);
        let are_whole = first.is_whole
            && second.is_whole
            && !is_owned
            && !is_amount
            && !grammar.of.contains(form(second.tokens.end));
        let is_bracketed = form(between.start) == "(" && matches!(form(second.tokens.end), ")" | "," | ";");
        let is_joined = is_conjunction(opening) && class(opening.wrapping_sub(1)) == Class::Noun;
        // What is named in "births, deaths, and divorces are called vital statistics" is the whole list.
        let ends_list =
            is_conjunction(opening) && form(between.start) != "(" && (is_joined || form(between.start) != ",");
        // "fruit (apples, pears)" gives examples, and "fruit (for example apples)" too.
        let has_more = form(second.tokens.end) == ","
            || between
                .clone()
                .any(|at| class(at) == Class::Preposition && !between.clone().any(|at| class(at) == Class::Verbal));
        let is_loose = is_complement || is_joined || has_more || is_conjunction(between.start + 1);
        let [ours, theirs] = [first, second].map(|mention| mention.tokens.end - 1);
        let is_conjunct = sentence.relation(theirs) == Relation::Conj
            && (sentence.head(theirs) == Some(ours)
                || sentence.relation(ours) == Relation::Conj && sentence.head(ours) == sentence.head(theirs));
        let joiner = between.clone().find(|&at| is_conjunction(at)).filter(|_| is_close);
        let has_verb =
            between.clone().any(|at| class(at) == Class::Verbal) || form(between.end - 1).starts_with(['"', '“', '«']);
        let follows_item = form(before) == "," && class(before.wrapping_sub(1)) == Class::Noun;
        let is_in_list =
            is_conjunct && (follows_item || sentence.relation(ours) == Relation::Conj && form(between.start) == ",");
        match joiner {
            _ if is_bracketed && is_close && are_whole => {
                if is_loose {
                    Manner::Loose
                } else {
                    Manner::Glossed
                }
            }
            _ if is_bracketed && is_close => Manner::Apart,
            Some(at) if is_in_list || self.language.coordinators.contains(form(at)) => Manner::Listed,
            Some(at)
                if are_whole
                    && form(at - 1) == ","
                    && form(before) != ","
                    && matches!(form(second.tokens.end), "," | ".") =>
            {
                Manner::Apposed
            }
            Some(_) if are_whole => Manner::Alternatives,
            Some(_) => Manner::Apart,
            None if is_conjunct || between.len() == 1 && matches!(form(between.start), "/" | ",") => Manner::Listed,
            None if is_close && are_whole && has_verb && !ends_list && !is_classified => Manner::Named,
            None => Manner::Apart,
        }
    }
}

#[cfg(test)]
mod tests {
    use sensemill_text::{Model, annotate};

    use super::*;

    #[test]
    fn a_gloss_joins_whole_phrases_and_a_list_sets_them_apart() {
        let cases = [
            ("Some children have weak muscle tone (hypotonia).", ["hypotonia", "weak muscle tone"], Manner::Glossing),
            ("Some children have weak muscle tone (hypotonia).", ["hypotonia", "tone"], Manner::Apart),
            ("It causes a loss of hair (alopecia).", ["alopecia", "hair"], Manner::Apart),
            ("They had blood in the urine (hematuria).", ["hematuria", "urine"], Manner::Loose),
            ("The puma, or cougar, hunts deer.", ["cougar", "puma"], Manner::Apposed),
            ("The puma, also known as the cougar, hunts deer.", ["cougar", "puma"], Manner::Named),
            ("Births, deaths, and divorces are also called statistics.", ["divorce", "statistic"], Manner::Apart),
            ("She has a type of diabetes called prediabetes.", ["diabetes", "prediabetes"], Manner::Apart),
            ("We saw a puma or a cougar.", ["cougar", "puma"], Manner::Alternatives),
            ("The boys and girls played.", ["boy", "girl"], Manner::Listed),
        ];
        for (text, pair, manner) in cases {
            let met =
                Meeter::new([pair].into_iter(), Language::english()).meet(&annotate(&[text], Some(Model::english())));
            assert_eq!((met[0].1.quoted.unwrap().0, &*met[0].1.sentence), (manner, text));
        }
    }
}
