//! The hypernyms that are worth judging. Each is one that the corpus gives the subject or words like it. Following
//! every path upwards would add pairs that are true and say nothing: a manager is an organism.

use rayon::prelude::*;
use sensemill_base::{Result, Scored};
use serde::Deserialize;

use super::SUBJECTS_PER_PIECE;
use super::beliefs::Beliefs;
use super::subjects::Subjects;
use crate::graph::{Graph, RowsBuilder};
use crate::taxonomy::Ballot;
use crate::vectors::damped;

/// So many leaders of a vote are taken, if they have this much of it.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Quota {
    leaders: usize,
    least: f32,
}

/// The file of weights says what each is for.
#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Quotas {
    related: Quota,
    family: Quota,
    above: Quota,
    neighbors: usize,
    labels: usize,
    least_stated: f32,
}

/// For each subject its candidates in their order, each with the vote of the related senses. `found` is of no round.
pub fn list(subjects: &Subjects, found: &Beliefs, quotas: &Quotas) -> Result<Graph> {
    let of_subject = |[related, other]: &mut [Ballot; 2], id: u32| {
        let (subject, voters, mut listed) = (subjects.get(id), &subjects.related[id], Vec::new());
        let leaders = |ballot: &Ballot, Quota { leaders, least }| {
            ballot.best(leaders).into_iter().filter(move |it| it.score >= least).map(|it| it.id)
        };
        related.clear();
        related.spread(voters, &found.held, 1.0 / Subjects::poll_size(voters));
        listed.extend(leaders(related, quotas.related));
        // A word's other senses end as it does, so for one of several an ending alone proposes nothing.
        let is_alone = subjects.all[subject.word].len() == 1;
        for family in &found.families {
            other.clear();
            let votes = family.votes(id, subject.share, &found.held[id]);
            other.add(votes.filter(|vote| is_alone || related.get(vote.id) > 0.0), 1.0);
            listed.extend(leaders(other, quotas.family));
        }
        listed.extend(subjects.labels(subject).iter().take(quotas.labels).map(|it| it.hypernym));
        // Or one misread sentence would spread to all the words that are like its hyponym.
        listed.retain(|&hypernym| found.standings[hypernym as usize].found >= damped(quotas.least_stated));
        other.clear();
        other.spread(&found.held[id], &found.parents, 1.0);
        subject.head.into_iter().for_each(|head| other.add(found.parents[head].iter().copied(), 1.0));
        listed.extend(leaders(other, quotas.above));
        // A word's hypernym is often its neighbour, and more frequent than it.
        let uses = subjects.sources.word_counts[subject.word as usize][0];
        let is_commoner = |word: &u32| !subject.is_name && subjects.sources.hypernym_counts[*word as usize][0] > uses;
        let neighbors = voters.iter().filter_map(|it| subjects.get(it.id).as_hypernym).filter(is_commoner);
        listed.extend(neighbors.take(quotas.neighbors).chain(subject.head));
        listed.extend(subjects.findings(id).iter().map(|it| it.hypernym));
        listed.retain(|&hypernym| Some(hypernym) != subject.as_hypernym);
        listed.sort_unstable();
        listed.dedup();
        listed.into_iter().map(|hypernym| Scored::new(hypernym, related.get(hypernym))).collect::<Vec<_>>()
    };
    let ids = (0..subjects.len() as u32).into_par_iter().with_min_len(SUBJECTS_PER_PIECE);
    let lists = ids.map_init(|| [(); 2].map(|()| Ballot::new(subjects.hypernyms().len())), of_subject);
    let mut rows = RowsBuilder::default();
    lists.collect::<Vec<_>>().into_iter().for_each(|row| rows.push(row));
    rows.finish()
}
