//! What a short form stands for in new text: what its own document says, or else the meaning that its context fits.

use schemars::JsonSchema;
use sensemill_base::{Map, Set};
use sensemill_text::{Language, Shard, normal};
use serde::Serialize;

use super::abbreviations::{self, short_word};
use super::meanings::{Meaning, is_in_capitals};

/// How well a definition's letters must fit.
const LEAST_FIT: f32 = 0.5;
/// The sentences on either side that are a short form's context.
const CONTEXT_SENTENCES: usize = 2;
/// The odds that a clue gives a meaning which alone has it.
const CLUE_ODDS: f32 = 3.0;

/// The long form of an abbreviation.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Expansion {
    pub long: String,
    /// `document` if the text itself defines it, and `corpus` if the build does.
    pub defined_in: &'static str,
    /// The chance that it is this of the known meanings, from 0 to 1.
    pub confidence: f32,
}

pub struct Expander {
    language: &'static Language,
    /// By their `key`.
    meanings: Map<String, Vec<Meaning>>,
}

impl Expander {
    pub fn new(all: Vec<Meaning>, language: &'static Language) -> Self {
        let mut meanings = Map::<String, Vec<Meaning>>::default();
        for meaning in all.into_iter().filter(|meaning| meaning.score >= LEAST_FIT && meaning.short.len() > 1) {
            let known = meanings.entry(key(&meaning.short, language)).or_default();
            match known.iter_mut().find(|known| known.word == meaning.word) {
                Some(known) => known.count += meaning.count,
                None => known.push(meaning),
            }
        }
        Self { language, meanings }
    }

    /// By the token's place in the shard. `document` gives a sentence's document, and those of one follow each other.
    pub fn expand(&self, shard: &Shard, document: impl Fn(usize) -> usize) -> Map<usize, Expansion> {
        let mut defined = Map::<(usize, String), Vec<(usize, String)>>::default();
        for found in
            abbreviations::find(shard, self.language).into_iter().filter(|it| it.fit >= LEAST_FIT && it.short.len() > 1)
        {
            let own = defined.entry((document(found.sentence), key(&found.short, self.language))).or_default();
            own.push((found.sentence, found.long));
        }
        let shorts = Set::from_iter(defined.keys().map(|(_, short)| short));
        let is_short = |key: &String| shorts.contains(key) || self.meanings.contains_key(key);
        let keys = Vec::from_iter(shard.types.forms.iter().map(|form| Some(key(form, self.language)).filter(is_short)));
        let mut expansions = Map::default();
        for (sentence, span) in shard.spans.iter().enumerate() {
            for (token, short) in
                span.range().filter_map(|token| Some((token, keys[shard.tokens[token] as usize].as_ref()?)))
            {
                // The latest definition so far, or else the first.
                let own = defined.get(&(document(sentence), short.clone()));
                let own = own.map(|own| &own[own.partition_point(|it| it.0 <= sentence).saturating_sub(1)]);
                let own =
                    own.map(|(_, long)| Expansion { long: long.clone(), defined_in: "document", confidence: 1.0 });
                expansions.extend(own.or_else(|| self.by_context(short, shard, sentence)).map(|it| (token, it)));
            }
        }
        expansions
    }

    fn by_context(&self, short: &str, shard: &Shard, sentence: usize) -> Option<Expansion> {
        let meanings = self.meanings.get(short)?;
        let mut odds = Vec::from_iter(meanings.iter().map(|meaning| (meaning.count as f32).sqrt()));
        if meanings.len() > 1 {
            let context = abbreviations::clues(shard, sentence, CONTEXT_SENTENCES);
            let mut holders = vec![Vec::new(); context.len()];
            for (place, meaning) in meanings.iter().enumerate() {
                meaning
                    .clues
                    .split(' ')
                    .filter_map(|clue| context.binary_search(&clue).ok())
                    .for_each(|at| holders[at].push(place));
            }
            for sharing in holders {
                sharing.iter().for_each(|&place| odds[place] *= CLUE_ODDS.powf(1.0 / sharing.len() as f32));
            }
        }
        let best = (0..odds.len()).min_by(|&a, &b| odds[b].total_cmp(&odds[a]))?;
        let confidence = odds[best] / odds.iter().sum::<f32>();
        Some(Expansion { long: meanings[best].long.clone(), defined_in: "corpus", confidence })
    }
}

/// "MGs" and "MG" have one, and "mg" another.
fn key(form: &str, language: &Language) -> String {
    if is_in_capitals(form) { short_word(&normal(form), language).to_uppercase() } else { normal(form).into() }
}
