//! Counts a shard's phrases: first by their hashes, to choose the frequent ones, and then each way to write those.

use bytemuck::{Pod, Zeroable};
use sensemill_base::{Map, Set};
use sensemill_text::{Language, Pos, Relation, Sentence, Shard, folded};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::boilerplate::Boilerplate;
use super::frequencies::{hash_of, parts};
use super::phrases::{Class, Phrase, PhraseFinder};
use crate::counts::NEARBY_TOKENS;

const UNSEEN: u32 = u32::MAX;
const UNCHOSEN: u32 = u32::MAX - 1;
const BASE: u64 = 0x9E37_79B9_7F4A_7C15;

/// The count of a phrase or of a word, by its hash.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Counted {
    pub hash: u64,
    pub count: u64,
}

/// What holds of an occurrence.
#[derive(Clone, Copy)]
pub enum Sign {
    Any,
    /// Outside boilerplate.
    Fresh,
    Whole,
    Tree,
    /// At the start of its sentence, where a capital means nothing.
    Initial,
    Capitalised,
    Name,
    Adjective,
    Coordinated,
    BeforePreposition,
    BesideNumber,
    /// Soon after the one before. A text returns to its terms, and not to its collocations.
    Returning,
    /// With a participle or a comparative: "increased risk", "higher score".
    Described,
    Inflected,
    /// Inflected, or after a determiner or a preposition, as a noun in prose mostly is and a piece of code is not.
    InProse,
    /// In a sentence with a verb, and not in a heading or a table.
    InClause,
}

pub type Signs = [u32; Sign::InClause as usize + 1];

/// One way to write a phrase.
#[derive(Clone, Serialize, Deserialize)]
pub struct Variant {
    pub written: String,
    /// Without an article or a possessive, between spaces.
    pub lemmas: String,
    pub head: String,
    /// The preposition's lemma, or empty.
    pub link: String,
    /// As the lexicon spells it, where that does not depend on agreement; or empty.
    pub word: String,
    pub tokens: u8,
    pub has_article: bool,
    pub is_base_form: bool,
    pub signs: Signs,
}

/// All that counting touches of a variant.
struct Tally {
    signs: Signs,
    phrase: u32,
}

pub struct Counter<'a> {
    shard: &'a Shard,
    language: &'a Language,
    finder: PhraseFinder,
    /// For each token type, what it does to the hash of the text before it: a factor and an addend.
    steps: Vec<[u64; 2]>,
}

impl<'a> Counter<'a> {
    pub fn new(shard: &'a Shard, language: &'a Language) -> Self {
        let mut counter = Self { shard, language, finder: PhraseFinder::new(shard, language), steps: Vec::new() };
        // Byte by byte, so that spaces and hyphens make no difference.
        let step = |[factor, addend]: [u64; 2], byte: u8| {
            [factor.wrapping_mul(BASE), addend.wrapping_mul(BASE).wrapping_add(byte.into())]
        };
        let steps = (0..shard.types.len() as u32)
            .map(|token| counter.lemma(token).bytes().filter(|&byte| byte != b'-').fold([1, 0], step));
        counter.steps = steps.collect();
        counter
    }

    /// Empty for a token that makes no other term.
    fn lemma(&self, token: u32) -> std::borrow::Cow<'a, str> {
        let types = &self.shard.types;
        let (form, word) = (&types.forms[token], &types.words[token]);
        match self.finder.classes[token as usize] {
            Class::Article | Class::Possessive | Class::Hyphen | Class::Other => "".into(),
            // Where modifiers never agree, "lower limb" is not "low limb".
            Class::Adjective | Class::Verbal if self.language.patterns.grammar.compounds && form != word => {
                folded(form).into()
            }
            _ => word.into(),
        }
    }

    #[inline]
    fn hash(&self, tokens: &[u32]) -> u64 {
        let steps = tokens.iter().map(|&token| self.steps[token as usize]);
        steps.fold(0, |hash, [factor, addend]| hash.wrapping_mul(factor).wrapping_add(addend))
    }

    /// Its single words, and the longer phrases that it has `least` times or more.
    pub fn phrases(&self, least: u32) -> Vec<Counted> {
        let (mut hashes, mut singles) = (Vec::with_capacity(self.shard.tokens.len() / 2), vec![0; self.steps.len()]);
        for sentence in self.shard.sentences() {
            self.finder.find(sentence, |phrase| match sentence.tokens[phrase.tokens] {
                [token] => singles[token as usize] += 1,
                ref tokens => hashes.push(self.hash(tokens)),
            });
        }
        hashes.sort_unstable();
        let frequent = hashes.chunk_by(u64::eq).filter(|same| same.len() >= least as usize);
        let singles = (0..)
            .zip(singles)
            .filter(|&(_, count)| count > 0)
            .map(|(token, count)| Counted { hash: self.hash(&[token]), count });
        frequent.map(|same| Counted { hash: same[0], count: same.len() as u64 }).chain(singles).collect()
    }

    /// The parts of all its lemmas. One may come more than once.
    pub fn words(&self) -> Vec<Counted> {
        let counted = self.shard.types.words.iter().zip(self.shard.type_counts()).filter(|&(_, count)| count > 0);
        let of_word = |(word, count): (&'a str, u32)| {
            parts(word).map(move |it| Counted { hash: hash_of(it), count: count.into() })
        };
        counted.flat_map(of_word).collect()
    }

    /// Each way in which the `chosen` phrases are written, in the order of their first use.
    pub fn variants(&self, chosen: &Set<u64>) -> Vec<Variant> {
        let (mut variants, mut tallies) = (Vec::new(), Vec::<Tally>::new());
        // Where each variant is, by its one token or by the hash of its tokens.
        let (mut singles, mut places) = (vec![UNSEEN; self.steps.len()], Map::<u64, u32>::default());
        let mut boilerplate = Boilerplate::new(self.shard);
        // For each phrase, its place in `starts`, which has the start of the last sentence that used it.
        let (mut phrases, mut starts) = (Map::<u64, u32>::default(), Vec::new());
        let types = &self.shard.types;
        let is_inflected = Vec::from_iter(
            types.forms.iter().zip(types.words.iter()).map(|(form, word)| form != word && folded(form) != word),
        );
        let has_capital =
            Vec::from_iter(self.shard.types.forms.iter().map(|form| form.starts_with(char::is_uppercase)));
        for (sentence, span) in self.shard.sentences().zip(&self.shard.spans) {
            let is_repeated = boilerplate.read(sentence);
            let in_clause = (0..sentence.len()).any(|at| matches!(sentence.pos(at), Pos::Verb | Pos::Aux | Pos::X));
            let pos = |at: usize| if at < sentence.len() { sentence.pos(at) } else { Pos::Punct };
            self.finder.find(sentence, |phrase| {
                let (tokens, Phrase { head, is_whole, is_tree, .. }) =
                    (&sentence.tokens[phrase.tokens.clone()], &phrase);
                let place = match *tokens {
                    [token] => &mut singles[token as usize],
                    _ if !chosen.contains(&self.hash(tokens)) => return,
                    _ => places.entry(xxh3_64(bytemuck::cast_slice(tokens))).or_insert(UNSEEN),
                };
                if *place == UNSEEN && chosen.contains(&self.hash(tokens)) {
                    *place = variants.len() as u32;
                    variants.push(self.describe(sentence, &phrase));
                    let phrase = *phrases.entry(self.hash(tokens)).or_insert(starts.len() as u32);
                    starts.resize(phrases.len(), None);
                    tallies.push(Tally { signs: Signs::default(), phrase });
                } else if *place == UNSEEN {
                    *place = UNCHOSEN;
                }
                let Some(tally) = tallies.get_mut(*place as usize) else { return };
                let last: Option<u32> = starts[tally.phrase as usize].replace(span.start);
                let describes = |&token: &u32| match self.finder.classes[token as usize] {
                    Class::Adjective => self.language.patterns.grammar.compounds && is_inflected[token as usize],
                    class => class == Class::Verbal,
                };
                let (start, end) = (phrase.tokens.start, phrase.tokens.end);
                let is_initial = start == 0 || start == 1 && pos(0) == Pos::Punct;
                let before = (0..start).rev().map(pos).find(|&pos| pos != Pos::Adj);
                let holds: [bool; size_of::<Signs>() / 4] = [
                    true,
                    is_repeated[start..end].contains(&false),
                    *is_whole,
                    *is_tree,
                    is_initial,
                    !is_initial && [start, *head].iter().all(|&at| has_capital[sentence.tokens[at] as usize]),
                    pos(*head) == Pos::Propn,
                    pos(*head) == Pos::Adj,
                    sentence.relation(*head) == Relation::Conj,
                    pos(end) == Pos::Adp,
                    [start.wrapping_sub(1), end].iter().any(|&at| matches!(pos(at), Pos::Num | Pos::Sym)),
                    last.is_some_and(|last| span.start - last <= NEARBY_TOKENS),
                    tokens.iter().any(describes),
                    is_inflected[sentence.tokens[*head] as usize],
                    is_inflected[sentence.tokens[*head] as usize] || matches!(before, Some(Pos::Det | Pos::Adp)),
                    in_clause,
                ];
                tally.signs.iter_mut().zip(holds).for_each(|(count, holds)| *count += u32::from(holds));
            });
        }
        variants.iter_mut().zip(tallies).for_each(|(variant, tally)| variant.signs = tally.signs);
        variants
    }

    fn describe(&self, sentence: Sentence, Phrase { tokens, head, link, .. }: &Phrase) -> Variant {
        let (written, mut lemmas) = (sentence.text(tokens.clone()), String::new());
        for lemma in tokens.clone().map(|at| self.lemma(sentence.tokens[at])).filter(|lemma| !lemma.is_empty()) {
            lemmas.extend([if lemmas.is_empty() { "" } else { " " }, &lemma]);
        }
        let last = tokens.end - 1;
        let word = match written.strip_suffix(sentence.form(last)) {
            Some("") => lemmas.clone(),
            Some(start) if self.language.patterns.grammar.compounds && link.is_empty() => {
                self.language.fold(start) + sentence.word(last)
            }
            _ => String::new(),
        };
        Variant {
            head: self.lemma(sentence.tokens[*head]).into(),
            link: if link.is_empty() { "" } else { sentence.word(link.start) }.into(),
            tokens: tokens.len() as u8,
            has_article: link.len() > 1,
            is_base_form: self.language.fold(sentence.form(*head)) == sentence.word(*head),
            signs: Signs::default(),
            written,
            lemmas,
            word,
        }
    }
}
