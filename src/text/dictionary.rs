//! The tags that a treebank gives each word.

use serde::{Deserialize, Serialize};

use super::fine_tag::FineTag;
use super::lexeme::normalize;
use super::string_map::StringMap;
use super::{Tree, TreeWord};

/// A form seen this often, nearly always with one tag, takes it without asking the tagger.
const SURE_COUNT: u32 = 20;
const SURE_PERCENT: u32 = 99;
/// Rarer tags of a form are taken for slips.
const USUAL_PERCENT: u32 = 5;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Usage {
    /// A bit for each usual tag.
    pub tags: u32,
    pub commonest: Option<FineTag>,
    pub is_sure: bool,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Entry {
    pub count: u32,
    /// Written with a small letter, and with a capital.
    pub usage: [Usage; 2],
}

/// By normalized form.
pub type Dictionary = StringMap<Entry>;

pub fn collect<'a>(trees: impl Iterator<Item = &'a Tree>) -> Dictionary {
    let mut counts = StringMap::<[[u32; FineTag::COUNT]; 2]>::default();
    for word @ TreeWord { form, .. } in trees.flatten() {
        counts.entry(&normalize(form))[usize::from(form.starts_with(char::is_uppercase))][FineTag::of(word).index()] +=
            1;
    }
    let entry = |counts: &[[u32; _]; 2]| Entry { count: counts.as_flattened().iter().sum(), usage: counts.map(usage) };
    counts.iter().map(|(form, counts)| (form, entry(counts))).collect()
}

fn usage(counts: [u32; FineTag::COUNT]) -> Usage {
    let total: u32 = counts.iter().sum();
    let seen = || (0..FineTag::COUNT).filter(|&tag| counts[tag] > 0);
    Usage {
        tags: seen().filter(|&tag| counts[tag] * 100 >= total * USUAL_PERCENT).map(|tag| 1 << tag).sum(),
        commonest: seen().max_by_key(|&tag| counts[tag]).map(FineTag::at),
        is_sure: total >= SURE_COUNT && seen().any(|tag| counts[tag] * 100 >= total * SURE_PERCENT),
    }
}
