//! How well a clustering, hard or fuzzy, agrees with gold classes.

mod measures;
mod sources;

pub use measures::paired;
use sensemill_base::{Error, Interner, Result};
pub use sources::{Gold, clusters_of_build};

use self::measures::{pair_measures, purity};
use super::Scores;
use super::statistics::Agreement;
use crate::formats::graphs::{NamedClusters, ROLES};
use crate::graph::Clusters;
use crate::wordnet::word_of;

/// What is left out before scoring.
#[derive(Clone, Copy, Default)]
pub struct Protocol {
    /// The system's clusters with more members.
    pub max_size: Option<usize>,
    /// Items that only one side has.
    pub shared_only: bool,
    /// Spell words as a WordNet's are looked up: in lower case, with spaces.
    pub as_lemmas: bool,
}

impl Protocol {
    /// That of the Watset papers.
    pub const WORDNET: Self = Self { max_size: Some(149), shared_only: true, as_lemmas: true };
}

pub fn score(system: &NamedClusters, gold: &NamedClusters, protocol: Protocol) -> Result<Scores> {
    if system.are_frames != gold.are_frames {
        return Err(Error::Usage("frames can be scored only against frames, and words only against words".into()));
    }
    let (names, [system_clusters, gold_clusters]) = align(system, gold, protocol);
    let pairs = pair_measures(&system_clusters, &gold_clusters);
    let mut scores = named(["paired_precision", "paired_recall", "paired_f"], pairs.paired)
        .and(purity_scores(&system_clusters, &gold_clusters))
        .and(named(["b_cubed_precision", "b_cubed_recall", "b_cubed_f"], pairs.b_cubed));
    for role in ROLES.into_iter().filter(|_| gold.are_frames) {
        let in_role = |clusters| keep_items(clusters, |item| NamedClusters::role_of(&names[item]) == Some(role));
        scores.add_all(&format!("{role}s"), purity_scores(&in_role(&system_clusters), &in_role(&gold_clusters)));
    }
    let too_large = system.clusters.iter().filter(|members| protocol.max_size.is_some_and(|most| members.len() > most));
    Ok(scores
        .count("clusters", system_clusters.len())
        .count("too_large", too_large.count())
        .count("classes", gold_clusters.len()))
}

/// Both sides under one numbering of the items, less what the protocol leaves out.
fn align(system: &NamedClusters, gold: &NamedClusters, protocol: Protocol) -> (Interner, [Clusters; 2]) {
    let mut names = Interner::default();
    let mut intern = |name: &str| if protocol.as_lemmas { names.intern(&word_of(name)) } else { names.intern(name) };
    let ids = [system, gold].map(|side| side.names.iter().map(&mut intern).collect::<Vec<u32>>());
    let mut sides_of = vec![[false; 2]; names.len()];
    (0..2).for_each(|side| ids[side].iter().for_each(|&id| sides_of[id as usize][side] = true));
    let is_kept = |id: &u32| !protocol.shared_only || sides_of[*id as usize] == [true; 2];
    let renumbered = |clusters: &Clusters, ids: &[u32], max_size: Option<usize>| -> Clusters {
        let small = clusters.iter().filter(|members| max_size.is_none_or(|most| members.len() <= most));
        small.map(|members| members.iter().map(|&item| ids[item as usize]).filter(is_kept)).collect()
    };
    let sides = [renumbered(&system.clusters, &ids[0], protocol.max_size), renumbered(&gold.clusters, &ids[1], None)];
    (names, sides)
}

fn keep_items(clusters: &Clusters, keep: impl Fn(u32) -> bool) -> Clusters {
    clusters.iter().map(|members| members.iter().copied().filter(|&item| keep(item))).collect()
}

fn purity_scores(system: &Clusters, gold: &Clusters) -> Scores {
    named(["nmpu", "nipu", "purity_f"], purity(system, gold))
}

fn named([precision, recall, f]: [&str; 3], agreement: Agreement) -> Scores {
    Scores::default()
        .measure(precision, agreement.precision)
        .measure(recall, agreement.recall)
        .measure(f, agreement.f())
}
