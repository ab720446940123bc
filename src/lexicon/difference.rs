//! What changed between two builds. Senses are matched as lasting ids match them.

use std::cmp::Reverse;

use rayon::prelude::*;
use sensemill_base::{Result, Strings};
use serde::Serialize;

use crate::build::claims::{shown_rows, with_shown};
use crate::build::{Build, read_counts, read_inventory};
use crate::curation::{overlaps, pair_up};
use crate::senses::Inventory;

/// What changed between two builds. Every list starts with the most frequent word.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Difference {
    /// Words that have a sense in only one of the builds, as `word#POS`.
    pub new_words: Vec<String>,
    pub lost_words: Vec<String>,
    /// Of the words that both have.
    pub kept_senses: usize,
    pub appeared: Vec<LabelledSense>,
    pub vanished: Vec<LabelledSense>,
    pub split: Vec<Regrouping>,
    pub merged: Vec<Regrouping>,
    pub added_hypernyms: Vec<HypernymPair>,
    pub removed_hypernyms: Vec<HypernymPair>,
}

/// A sense by its name and its best members.
#[derive(Clone, Debug, Serialize)]
pub struct LabelledSense {
    pub sense: String,
    pub label: String,
}

/// Senses that split, or merged.
#[derive(Clone, Debug, Serialize)]
pub struct Regrouping {
    pub from: Vec<LabelledSense>,
    pub into: Vec<LabelledSense>,
}

/// A narrower word and a broader one.
#[derive(Clone, Debug, Serialize)]
pub struct HypernymPair {
    pub hyponym: String,
    pub hypernym: String,
}

struct Side {
    inventory: Inventory,
    counts: Vec<u64>,
    /// The distinct pairs, sorted, each as its two words with a NUL between them.
    pairs: Option<Strings>,
}

impl Side {
    fn read(build: &Build) -> Result<Self> {
        let inventory = read_inventory(&build.table("senses")?)?;
        let counts =
            build.optional_table("words")?.map(|words| read_counts(&words, &inventory.words, 0)).transpose()?;
        let mut pairs: Option<Strings> = None;
        if let Some(table) = build.optional_table("hypernyms")? {
            for batch in table.batches(&with_shown(&table, &["hyponym", "hypernym"])) {
                let (batch, pairs) = (batch?, pairs.get_or_insert_with(Strings::default));
                let [hyponyms, hypernyms] = ["hyponym", "hypernym"].map(|column| batch.text(column));
                for row in shown_rows(&table, &batch) {
                    pairs.push_with(|text| text.extend([hyponyms.get(row), "\0", hypernyms.get(row)]));
                }
            }
        }
        let distinct = |pairs: Strings| -> Strings {
            let mut ids = pairs.sorted_ids();
            ids.dedup_by_key(|id| &pairs[*id]);
            ids.into_iter().map(|id| &pairs[id]).collect()
        };
        Ok(Self {
            counts: counts.unwrap_or_else(|| vec![0; inventory.words.len()]),
            inventory,
            pairs: pairs.map(distinct),
        })
    }

    /// The words that have senses, the most frequent first.
    fn words(&self) -> Vec<u32> {
        let mut words: Vec<u32> =
            (0..self.counts.len() as u32).filter(|&word| !self.inventory.senses_of(word).is_empty()).collect();
        words.sort_by_key(|&word| Reverse(self.counts[word as usize]));
        words
    }

    fn counterpart(&self, other: &Self, word: u32) -> Option<u32> {
        let found = self.inventory.words.id(other.inventory.words.word(word), other.inventory.words.pos(word));
        found.filter(|&word| !self.inventory.senses_of(word).is_empty())
    }

    fn words_missing_from(&self, other: &Self) -> Vec<String> {
        let missing = self.words().into_iter().filter(|&word| other.counterpart(self, word).is_none());
        missing.map(|word| format!("{}#{}", self.inventory.words.word(word), self.inventory.words.pos(word))).collect()
    }

    fn sense(&self, word: u32, place: usize) -> LabelledSense {
        let sense = self.inventory.senses_of(word)[place];
        LabelledSense {
            sense: self.inventory.names[sense].into(),
            label: crate::senses::label(&self.inventory.members[sense], &self.inventory.words),
        }
    }

    fn pairs_missing_from(&self, other: &Self) -> Vec<HypernymPair> {
        let (Some(ours), Some(theirs)) = (&self.pairs, &other.pairs) else { return Vec::new() };
        let mut theirs = theirs.iter().peekable();
        let is_missing = |pair: &&str| {
            while theirs.next_if(|other| other < pair).is_some() {}
            theirs.peek() != Some(pair)
        };
        let mut missing: Vec<(&str, &str)> =
            ours.iter().filter(is_missing).filter_map(|pair| pair.split_once('\0')).collect();
        missing.sort_by_cached_key(|pair| {
            Reverse(self.inventory.words.spelled(pair.0).map(|word| self.counts[word as usize]).sum::<u64>())
        });
        missing
            .into_iter()
            .map(|(hyponym, hypernym)| HypernymPair { hyponym: hyponym.into(), hypernym: hypernym.into() })
            .collect()
    }
}

impl Difference {
    pub(crate) fn between(old: &Build, new: &Build) -> Result<Self> {
        let (old, new) = rayon::join(|| Side::read(old), || Side::read(new));
        let (old, new) = (old?, new?);
        let mut all = Self {
            new_words: new.words_missing_from(&old),
            lost_words: old.words_missing_from(&new),
            ..Self::default()
        };
        (all.added_hypernyms, all.removed_hypernyms) =
            rayon::join(|| new.pairs_missing_from(&old), || old.pairs_missing_from(&new));
        let of_word = |word| Some(Self::of_word([(&old, old.counterpart(&new, word)?), (&new, word)]));
        let by_word: Vec<Self> = new.words().into_par_iter().filter_map(of_word).collect();
        for mut changes in by_word {
            all.kept_senses += changes.kept_senses;
            all.appeared.append(&mut changes.appeared);
            all.vanished.append(&mut changes.vanished);
            all.split.append(&mut changes.split);
            all.merged.append(&mut changes.merged);
        }
        Ok(all)
    }

    /// A sense with no partner is a part of the sense that it overlaps most, or else is wholly new or gone.
    fn of_word(sides: [(&Side, u32); 2]) -> Self {
        let [old, new] = sides.map(|(side, word)| side.inventory.spelled_members(word));
        let overlaps = overlaps(&old, &new);
        let partners = pair_up(&overlaps, new.len());
        let [old_sense, new_sense] = sides.map(|(side, word)| move |place| side.sense(word, place));
        let closest_old =
            |place: usize| partners[place].or_else(|| overlaps.iter().find(|it| it.new == place).map(|it| it.old));
        let partner_of = |place| partners.iter().position(|&partner| partner == Some(place));
        let closest_new =
            |place| partner_of(place).or_else(|| overlaps.iter().find(|it| it.old == place).map(|it| it.new));
        let mut changes = Self { kept_senses: partners.iter().flatten().count(), ..Self::default() };
        for place in 0..old.len() {
            let parts: Vec<usize> = (0..new.len()).filter(|&part| closest_old(part) == Some(place)).collect();
            changes.vanished.extend(closest_new(place).is_none().then(|| old_sense(place)));
            if parts.len() > 1 {
                changes.split.push(Regrouping {
                    from: vec![old_sense(place)],
                    into: parts.into_iter().map(new_sense).collect(),
                });
            }
        }
        for place in 0..new.len() {
            let parts: Vec<usize> = (0..old.len()).filter(|&part| closest_new(part) == Some(place)).collect();
            changes.appeared.extend(closest_old(place).is_none().then(|| new_sense(place)));
            if parts.len() > 1 {
                changes.merged.push(Regrouping {
                    from: parts.into_iter().map(old_sense).collect(),
                    into: vec![new_sense(place)],
                });
            }
        }
        changes
    }
}
