//! The text that synset vectors are trained on: lines of content words, each on its way to a synset.

use rayon::prelude::*;
use sensemill_base::{Scored, Set};
use sensemill_text::{Model, annotate};

use super::bags::definition;
use super::wsd::{Candidates, CollocationCounter, Mention, Term, Word, best};
use super::{SenseKeys, Wordnet};

/// How a token got its synset.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// It has none yet.
    Untagged,
    /// The synset that the line is about.
    Head,
    /// From a tagged corpus, or as the word that an example illustrates.
    Given,
    OnlySense,
    Lesk,
    Vectors,
    Relation,
    Lexicon,
}

impl Origin {
    const ALL: [Self; 8] = {
        use Origin::*;
        [Untagged, Head, Given, OnlySense, Lesk, Vectors, Relation, Lexicon]
    };
    const NAMES: [&str; 8] = ["untagged", "head", "given", "only sense", "lesk", "vectors", "relation", "lexicon"];

    pub fn name_at(index: u32) -> &'static str {
        Self::NAMES[index as usize]
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::NAMES.iter().position(|known| *known == name).map(|index| Self::ALL[index])
    }

    pub fn is_guess(self) -> bool {
        matches!(self, Self::Untagged | Self::Lesk | Self::Vectors)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Token {
    /// None for a synset that no word of a text stands for.
    pub term: Option<Term>,
    pub synset: Option<u32>,
    pub origin: Origin,
}

impl Token {
    pub fn of_synset(synset: u32, origin: Origin) -> Self {
        Self { term: None, synset: Some(synset), origin }
    }

    pub fn of_term(wordnet: &Wordnet, term: Term) -> Self {
        let mut senses = wordnet.senses_of_id(term.word, term.pos);
        let synset = senses.next().filter(|_| senses.next().is_none()).map(|sense| wordnet.sense(sense).synset);
        Self { term: Some(term), synset, origin: if synset.is_some() { Origin::OnlySense } else { Origin::Untagged } }
    }

    pub fn candidates(&self, wordnet: &Wordnet) -> Candidates {
        let readings = match self.term {
            Some(term) if self.origin.is_guess() => term.readings(wordnet),
            _ => self.synset.iter().map(|&synset| Scored::new(synset, 1.0)).collect(),
        };
        Candidates { word: self.term.map(|term| term.word), readings }
    }
}

/// A sentence, or a synset followed by its gloss.
pub type Line = Vec<Token>;

pub fn synsets(line: &Line) -> impl Iterator<Item = u32> {
    line.iter().filter_map(|token| token.synset)
}

/// For each synset, its tokens.
pub fn synset_counts(lines: &[Line], wordnet: &Wordnet) -> Vec<u64> {
    let mut counts = vec![0; wordnet.len()];
    lines.iter().flat_map(synsets).for_each(|synset| counts[synset as usize] += 1);
    counts
}

/// Gives each token whose synset is a guess the reading that `score` likes best. `W` is each thread's room to work in.
pub fn retag<W: Default>(
    lines: &mut [Line],
    wordnet: &Wordnet,
    origin: Origin,
    score: impl Fn(&[Candidates], &mut W) -> Vec<Vec<f32>> + Sync,
) {
    let has_guess = |line: &&mut Line| line.iter().any(|token| token.origin.is_guess());
    lines.par_iter_mut().with_min_len(1024).filter(has_guess).for_each_init(W::default, |room, line| {
        let sentence: Vec<Candidates> = line.iter().map(|token| token.candidates(wordnet)).collect();
        for ((token, candidates), scores) in line.iter_mut().zip(&sentence).zip(score(&sentence, room)) {
            if let Some(chosen) = best(&scores).filter(|_| token.origin.is_guess()) {
                (token.synset, token.origin) = (Some(candidates.readings[chosen].id), origin);
            }
        }
    });
}

/// Turns sentences and glosses into lines, dropping function words and whatever the resource lacks.
pub struct Cleaner<'a> {
    wordnet: &'a Wordnet,
    keys: SenseKeys,
    /// For each synset, the line that it heads.
    glosses: Vec<Line>,
    tagged_glosses: Set<u32>,
    sentences: Vec<Line>,
    pub collocations: CollocationCounter,
    /// The sense keys that the resource lacks, with their repeats. Their words count as untagged.
    pub unknown_keys: Vec<String>,
}

impl<'a> Cleaner<'a> {
    pub fn new(wordnet: &'a Wordnet) -> Self {
        Self {
            wordnet,
            keys: SenseKeys::new(wordnet),
            glosses: wordnet.synsets().map(|synset| vec![Token::of_synset(synset, Origin::Head)]).collect(),
            tagged_glosses: Set::default(),
            sentences: Vec::new(),
            collocations: CollocationCounter::default(),
            unknown_keys: Vec::new(),
        }
    }

    /// `keys` has each word's sense key, or an empty one. A sentence of a gloss comes with a key of its synset.
    pub fn add_tagged(&mut self, words: &[Word], keys: &[&str], gloss_of: Option<&str>) {
        let wordnet = self.wordnet;
        let mut token = |at: usize| match self.sense(keys[at]).map(|sense| wordnet.sense(sense)) {
            Some(sense) => {
                let term = Term { word: sense.word, pos: wordnet.pos[sense.synset as usize] };
                Some(self.given(words, Mention { span: at..at + 1, term }, sense.synset))
            }
            None => Mention::of_word(wordnet, words, at, false).map(|found| Token::of_term(wordnet, found.term)),
        };
        let line: Line = (0..words.len()).filter_map(&mut token).collect();
        match gloss_of.and_then(|key| self.keys.sense(key)).map(|sense| wordnet.sense(sense).synset) {
            Some(synset) => {
                self.tagged_glosses.insert(synset);
                self.glosses[synset as usize].extend(line);
            }
            None if line.len() > 1 => self.sentences.push(line),
            None => {}
        }
    }

    /// Reads the glosses that no tagged corpus gave. In an example, a lemma of the synset means that synset.
    pub fn add_other_glosses(&mut self, model: &Model) {
        let wordnet = self.wordnet;
        let others = wordnet.synsets().filter(|synset| !self.tagged_glosses.contains(synset));
        let parts: Vec<_> =
            others.flat_map(|synset| parts(&wordnet.glosses[synset]).map(move |part| (synset, part))).collect();
        let shard = annotate(&parts.iter().map(|(_, part)| part.text).collect::<Vec<_>>(), Some(model));
        let find = |span| Mention::all_in(wordnet, &Word::all_of(shard.sentence(span)));
        let mentions: Vec<Vec<Mention>> = shard.spans.par_iter().map(find).collect();
        for (span, mentions) in shard.spans.iter().zip(mentions) {
            let (synset, Part { is_example, .. }) = parts[span.line as usize];
            let words = Word::all_of(shard.sentence(span));
            for mention in mentions {
                let token = if is_example && mention.term.sense_in(wordnet, synset).is_some() {
                    let term = Term { pos: wordnet.pos[synset as usize], ..mention.term };
                    self.given(&words, Mention { term, ..mention }, synset)
                } else {
                    Token::of_term(wordnet, mention.term)
                };
                self.glosses[synset as usize].push(token);
            }
        }
    }

    /// A line for each synset, in their order, and then the sentences.
    pub fn take_lines(&mut self) -> Vec<Line> {
        self.glosses.drain(..).chain(self.sentences.drain(..)).collect()
    }

    fn sense(&mut self, key: &str) -> Option<u32> {
        let sense = self.keys.sense(key);
        self.unknown_keys.extend((sense.is_none() && !key.is_empty()).then(|| key.to_owned()));
        sense
    }

    fn given(&mut self, words: &[Word], Mention { span, term }: Mention, synset: u32) -> Token {
        if self.wordnet.senses_of_id(term.word, term.pos).nth(1).is_some() {
            self.collocations.add(words, span, term.word, synset);
        }
        Token { term: Some(term), synset: Some(synset), origin: Origin::Given }
    }
}

#[derive(Clone, Copy)]
struct Part<'a> {
    text: &'a str,
    is_example: bool,
}

/// The definition, then each quoted example.
fn parts(gloss: &str) -> impl Iterator<Item = Part<'_>> {
    let text = definition(gloss);
    let examples = gloss[text.len()..].split('"').skip(1).step_by(2).map(|text| Part { text, is_example: true });
    std::iter::once(Part { text, is_example: false }).chain(examples)
}
