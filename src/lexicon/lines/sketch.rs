//! A word's collocates, by grammatical relation.

use schemars::JsonSchema;
use sensemill_base::{Map, Result};
use sensemill_text::Pos;
use serde::{Deserialize, Serialize};

use super::relations::describe;
use super::search::{Hit, Search};
use crate::build::index::{Index, STORED_COLLOCATES, STORED_FROM_COUNT};
use crate::counts::{Joined, Tie, most_typical};

/// How much of a sketch to give.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct SketchOptions {
    /// The most collocates for each relation; 0 for all.
    pub limit: usize,
    /// A collocate must have so many lines.
    pub min_count: u64,
}

impl Default for SketchOptions {
    fn default() -> Self {
        Self { limit: 25, min_count: STORED_FROM_COUNT }
    }
}

/// It serialises to what `sensemill sketch --json` prints.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Sketch {
    /// The lemma or the phrase that was searched for.
    pub word: String,
    /// The other lemmas that the typed word is a form of.
    pub others: Vec<String>,
    /// That of the selection.
    #[schemars(with = "Option<String>")]
    pub pos: Option<Pos>,
    /// Likewise.
    pub sense: Option<String>,
    /// The selection's lines.
    pub count: u64,
    /// Whether a sentence that repeats an earlier one counts too.
    pub repeats_counted: bool,
    /// Relation by relation, the commonest first, and within each by falling score.
    pub collocates: Vec<Collocate>,
}

/// A word in one relation to another.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Collocate {
    /// Such as `-obj`.
    pub relation: String,
    /// The same in plain words: "verbs with it as object".
    pub heading: String,
    /// Its lemma.
    pub word: String,
    /// The lines that the selection has with this `relation` and this word as `with`.
    pub count: u64,
    /// logDice, which is at most 14.
    pub score: f32,
}

/// Some uses with their ties.
#[derive(Default)]
pub(super) struct Tally {
    pub uses: u64,
    pub joined: Map<(Tie, u32), u64>,
    /// Those of the last use.
    own: Vec<(Tie, u32)>,
}

impl Tally {
    pub fn of(search: &Search) -> Result<Self> {
        search.fold(|tally: &mut Self, hit| tally.add(hit, search.index), Self::join)
    }

    pub fn add(&mut self, hit: &mut Hit, index: &Index) -> Result<()> {
        self.uses += 1;
        self.own.clear();
        self.own.extend(hit.ties(index)?.map(|(tie, _, word)| (tie, word)));
        self.own.sort_unstable();
        self.own.dedup();
        self.own.iter().for_each(|&key| *self.joined.entry(key).or_default() += 1);
        Ok(())
    }

    pub fn join(&mut self, mut other: Self) {
        if other.joined.len() > self.joined.len() {
            std::mem::swap(self, &mut other);
        }
        self.uses += other.uses;
        other.joined.into_iter().for_each(|(key, count)| *self.joined.entry(key).or_default() += count);
    }

    pub fn listed(&self) -> Vec<Joined> {
        self.joined.iter().map(|(&(tie, word), &count)| Joined { tie, word, count }).collect()
    }
}

impl SketchOptions {
    pub(super) fn most(&self) -> usize {
        if self.limit == 0 { usize::MAX } else { self.limit }
    }

    /// The best among what is joined to so many uses.
    pub(super) fn collocates(&self, mut joined: Vec<Joined>, uses: u64, index: &Index) -> Result<Vec<Collocate>> {
        let dictionary = &index.dictionary;
        joined.retain(|it| it.count >= self.min_count);
        let spell = |(Joined { tie, word, count }, score)| {
            let (relation, heading) = describe(tie, dictionary)?;
            Ok(Collocate { relation, heading, word: dictionary.spelling(word)?.to_owned(), count, score })
        };
        most_typical(joined, uses, |word| dictionary.count(word), self.most())?.into_iter().map(spell).collect()
    }
}

impl Sketch {
    pub(super) fn read(search: &Search, options: &SketchOptions) -> Result<Self> {
        let is_usual = options.most() <= STORED_COLLOCATES && options.min_count == STORED_FROM_COUNT;
        let (count, joined) = match is_usual.then(|| search.stored()).transpose()?.flatten() {
            Some(stored) => stored,
            None => Tally::of(search).map(|tally| (tally.uses, tally.listed()))?,
        };
        Ok(Self {
            word: search.pattern.text.clone(),
            others: search.pattern.others.clone(),
            pos: search.pos,
            sense: search.sense.map(|sense| search.index.dictionary.sense_name(sense).map(String::from)).transpose()?,
            count,
            repeats_counted: search.counts_repeats(),
            collocates: options.collocates(joined, count, search.index)?,
        })
    }
}
