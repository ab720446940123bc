//! Finds the resource's words in a sentence.

use std::ops::Range;

use sensemill_base::Scored;
use sensemill_text::{Language, Pos, Relation, Sentence};

use crate::wordnet::{Wordnet, word_of};

/// The tokens of the longest multiword term that is looked for.
const LONGEST_TERM: usize = 4;
/// Added to each sense's tagged count, as most were never tagged.
const COUNT_SMOOTHING: f32 = 3.0;
/// A sense's likelihood falls with this power of its rank.
const RANK_POWER: f32 = 0.25;

/// A token. Only a verb's particle has the tag `Part`.
#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub form: &'a str,
    pub lemma: &'a str,
    pub pos: Pos,
}

impl<'a> Word<'a> {
    pub fn all_of(sentence: Sentence<'a>) -> Vec<Self> {
        let pos = |at| match (sentence.relation(at), sentence.pos(at)) {
            (Relation::CompoundPrt, _) => Pos::Part,
            (_, Pos::Part) => Pos::Adp,
            (_, pos) => pos,
        };
        (0..sentence.len()).map(|at| Self { form: sentence.form(at), lemma: sentence.word(at), pos: pos(at) }).collect()
    }

    fn is_content(&self) -> bool {
        self.pos.is_content() && !Language::english().light_words.contains(self.lemma)
    }
}

/// One of the resource's words, with a tag under which it has senses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term {
    pub word: u32,
    pub pos: Pos,
}

impl Term {
    pub fn find(wordnet: &Wordnet, word: &str, pos: Pos) -> Option<Self> {
        let word = wordnet.words.id(word)?;
        wordnet.senses_of_id(word, pos).next().map(|_| Self { word, pos })
    }

    /// Its synsets in the resource's order, each with its probability where nothing is known of the context.
    pub fn readings(self, wordnet: &Wordnet) -> Vec<Scored> {
        self.readings_with(wordnet, |_| 0.0)
    }

    /// The same, with `mentions` of a synset by this word to add to the resource's own count.
    pub fn readings_with(self, wordnet: &Wordnet, mentions: impl Fn(u32) -> f32) -> Vec<Scored> {
        let reading = |(id, place): (u32, u32)| {
            let sense = wordnet.sense(id);
            let rank = if sense.rank == 0 { place } else { sense.rank };
            let count = sense.count as f32 + mentions(sense.synset);
            let likelihood = (count + COUNT_SMOOTHING) / (rank as f32).powf(RANK_POWER);
            Scored::new(sense.synset, likelihood * wordnet.case_fit(id, self.pos))
        };
        let mut readings: Vec<Scored> = wordnet.senses_of_id(self.word, self.pos).zip(1..).map(reading).collect();
        let total: f32 = readings.iter().map(|reading| reading.score).sum();
        readings.iter_mut().for_each(|reading| reading.score /= total);
        readings
    }

    /// The sense that it has in one of its synsets.
    pub fn sense_in(self, wordnet: &Wordnet, synset: u32) -> Option<u32> {
        wordnet.senses_in(synset).find(|&sense| wordnet.sense(sense).word == self.word)
    }
}

/// A term, and the tokens that spell it.
#[derive(Clone, Debug, PartialEq)]
pub struct Mention {
    pub span: Range<usize>,
    pub term: Term,
}

impl Mention {
    /// The content words and multiword terms of running text, the longest first where they overlap.
    pub fn all_in(wordnet: &Wordnet, words: &[Word]) -> Vec<Self> {
        let (mut mentions, mut start) = (Vec::new(), 0);
        while start < words.len() {
            let mut spans = (start + 2..=words.len().min(start + LONGEST_TERM)).rev().map(|end| start..end);
            let longest = spans.find_map(|span| Some(Self { term: multiword(wordnet, &words[span.clone()])?, span }));
            let mention = longest.or_else(|| Self::of_word(wordnet, words, start, false));
            start = mention.as_ref().map_or(start + 1, |mention| mention.span.end);
            mentions.extend(mention);
        }
        mentions
    }

    /// The same, with a mention for each token that is asked about. A multiword term is taken apart if only some of its
    /// content words are, or the `bank` of "bank account" could not be asked about.
    pub fn around(wordnet: &Wordnet, words: &[Word], is_target: impl Fn(usize) -> bool) -> Vec<Self> {
        let is_whole = |span: &Range<usize>| {
            let mut content = span.clone().filter(|&at| words[at].pos.is_content());
            !span.clone().any(&is_target) || content.all(&is_target)
        };
        let mut terms = Self::all_in(wordnet, words);
        terms.retain(|mention| mention.span.len() > 1 && is_whole(&mention.span));
        let is_free = |at: &usize| !terms.iter().any(|term| term.span.contains(at));
        let mut mentions: Vec<Self> = (0..words.len())
            .filter(is_free)
            .filter_map(|at| Self::of_word(wordnet, words, at, is_target(at)))
            .collect();
        mentions.extend(terms);
        mentions.sort_by_key(|mention| mention.span.start);
        mentions
    }

    /// A word that is asked about may be of any class, and is sought in any other if it has no sense in its own.
    pub fn of_word(wordnet: &Wordnet, words: &[Word], at: usize, is_target: bool) -> Option<Self> {
        let own = if words[at].pos == Pos::Aux { Pos::Verb } else { tag_by_case(words, at) };
        let found = (is_target || words[at].is_content()).then(|| Self::with_tag(wordnet, words, at, own))?;
        found.or_else(|| is_target.then(|| Self::with_tag(wordnet, words, at, Pos::X))?)
    }

    fn with_tag(wordnet: &Wordnet, words: &[Word], at: usize, pos: Pos) -> Option<Self> {
        let find = |word: &str| Term::find(wordnet, word, pos);
        let lemma = word_of(words[at].lemma);
        let term = find(&lemma)
            .or_else(|| Wordnet::singular(&word_of(words[at].form), find))
            .or_else(|| find(&lemma.replace('-', " ")))?;
        Some(Self { span: at..at + 1, term })
    }
}

/// Some tag sets have no names, but a capital inside a sentence marks one.
fn tag_by_case(words: &[Word], at: usize) -> Pos {
    match words[at].pos {
        Pos::Noun if at > 0 && words[at].form.starts_with(char::is_uppercase) => Pos::Propn,
        pos => pos,
    }
}

fn multiword(wordnet: &Wordnet, words: &[Word]) -> Option<Term> {
    let [first, middle @ .., last] = words else { return None };
    if words.iter().any(|word| word.pos == Pos::Punct) {
        return None;
    }
    let find = |start: &str, end: &str, pos: Pos| {
        let parts: Vec<&str> = [start].into_iter().chain(middle.iter().map(|word| word.form)).chain([end]).collect();
        Term::find(wordnet, &parts.join(" ").to_lowercase(), pos)
    };
    let noun = || find(first.form, last.lemma, last.pos).or_else(|| find(first.form, last.form, last.pos));
    // "Go to" and "take in" are listed, but a verb and a preposition are mostly just that.
    let is_verb = first.pos == Pos::Verb && first.is_content() && !(middle.is_empty() && last.pos == Pos::Adp);
    // "Of course" is an adverb, but so are "on it" and "in that": only those that were ever tagged count.
    let was_tagged = |term: &Term| wordnet.senses_of_id(term.word, term.pos).any(|id| wordnet.sense(id).count > 0);
    if first.pos.is_content() && first.pos != Pos::Adv {
        last.pos
            .is_nominal()
            .then(noun)
            .flatten()
            .or_else(|| is_verb.then(|| find(first.lemma, last.form, Pos::Verb))?)
    } else {
        find(first.form, last.form, Pos::Adv).filter(was_tagged)
    }
}
