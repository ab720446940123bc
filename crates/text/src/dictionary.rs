//! The tags that a treebank gives each word.

use serde::{Deserialize, Serialize};

use super::fine_tag::FineTag;
use super::normal::{model_key, normal};
use super::string_map::StringMap;
use super::{Tree, TreeWord};

/// Rarer tags of a form are taken for slips.
const POSSIBLE_PERCENT: u32 = 1;
const USUAL_PERCENT: u32 = 5;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Usage {
    pub count: u32,
    /// A bit for each usual tag.
    pub tags: u32,
    /// The same with rare ones.
    pub possible: u32,
    pub commonest: Option<FineTag>,
}

/// By normalized form: written with a small letter, and with a capital.
pub type Dictionary = StringMap<[Usage; 2]>;

pub fn collect<'a>(trees: impl Iterator<Item = &'a Tree>) -> Dictionary {
    let mut counts = StringMap::<[[u32; FineTag::COUNT]; 2]>::default();
    for word @ TreeWord { form, .. } in trees.flatten() {
        counts.entry(&model_key(&normal(form)))[usize::from(form.starts_with(char::is_uppercase))]
            [FineTag::of(word).index()] += 1;
    }
    counts.iter().map(|(form, counts)| (form, counts.map(usage))).collect()
}

fn usage(counts: [u32; FineTag::COUNT]) -> Usage {
    let count = counts.iter().sum();
    let above = |percent| (0..FineTag::COUNT).filter(move |&tag| counts[tag] * 100 > count * percent);
    let [tags, possible] = [USUAL_PERCENT, POSSIBLE_PERCENT].map(|percent| above(percent).map(|tag| 1 << tag).sum());
    Usage { count, tags, possible, commonest: above(0).max_by_key(|&tag| counts[tag]).map(FineTag::at) }
}
