//! Linking, typing and gaps, scored without labelling: by hiding what is known and seeing whether it comes back.
//!
//! - Links: each of WordNet's senses gets up to 10 true relatives and as many random ones, and is linked back to a
//!   WordNet that lacks a tenth of its synsets. Only senses with a wrong candidate count. `published.` is Algorithm 4.
//! - Types: a tenth of the build's links are hidden, and a best type is right if it is at most 3 hops above the hidden
//!   synset. `most_frequent` is the best constant answer. `shown` is the share that show a type, and `shown_right` the
//!   share of those that lie above the hidden synset.
//! - Gaps: a tenth of the linked synsets are removed, and the build is linked anew. `found` is the share with a sense
//!   among the gaps, and `relinked` the share of their senses that took another synset.

use rayon::prelude::*;
use sensemill_base::{Interner, Map, Result, Scored, Set, rng_for};
use sensemill_text::Pos;

use super::statistics::{lot, ratio, share};
use super::{Scores, has_table};
use crate::build::Build;
use crate::build::resource::{read_links, read_pcz};
use crate::graph::Graph;
use crate::senses::SenseName;
use crate::wordnet::{Linking, Pcz, Sense, Topics, Typer, Typing, Wordnet};

/// A sense made from WordNet has up to this many true relatives, and as many random senses as noise.
const RELATIVES: usize = 10;
/// A type is right if it lies at most this far above the hidden synset.
const TYPE_HOPS: u32 = 3;

fn is_hidden(name: &str) -> bool {
    lot(name).is_multiple_of(10)
}

pub fn score(build: Option<&Build>, wordnet: Wordnet) -> Result<Scores> {
    let own = score_own_senses(&wordnet)?;
    Ok(match build {
        Some(build) if has_table(build, "wordnet_links") => own.and(score_build(build, wordnet)?),
        _ => own,
    })
}

/// Turns the resource's own senses into a PCZ and links them back, to the resource less a tenth of its synsets.
/// Words with one sense that is still there are too easy to be scored.
fn score_own_senses(wordnet: &Wordnet) -> Result<Scores> {
    let (pcz, truth) = own_senses(wordnet)?;
    let rest = wordnet.without(&wordnet.synsets().filter(|&synset| is_hidden(&wordnet.ids[synset])).collect())?;
    let candidates = |sense: u32| rest.synsets_of(pcz.name(sense).word, pcz.name(sense).pos);
    let scored: Vec<(u32, Option<u32>)> = (pcz.senses().zip(truth))
        .map(|(sense, synset)| (sense, rest.ids.id(&wordnet.ids[synset])))
        .filter(|&(sense, truth)| candidates(sense).any(|synset| Some(synset) != truth))
        .collect();
    let judge = |links: &dyn Fn(u32) -> Option<u32>| {
        let right = scored.iter().filter(|&&(sense, truth)| truth.is_some() && links(sense) == truth).count();
        Scores::default()
            .measure("precision", ratio(right, scored.iter().filter(|(sense, _)| links(*sense).is_some()).count()))
            .measure("recall", ratio(right, scored.iter().filter(|(_, truth)| truth.is_some()).count()))
    };
    let judge_method = |linking: Linking| {
        linking
            .link(&pcz, &rest, &Topics::default())
            .map(|links| judge(&|sense| links[sense as usize].map(|link| link.synset)))
    };
    let mut scores = judge_method(Linking::BEST)?.count("senses", scored.len());
    scores.add_all("published", judge_method(Linking::PUBLISHED)?);
    scores.add_all("first_sense", judge(&|sense| candidates(sense).next()));
    Ok(scores)
}

/// A sense for each word of each synset, and that synset. Its relatives are drawn from its synonyms, the synsets one
/// pointer away and its sisters.
fn own_senses(wordnet: &Wordnet) -> Result<(Pcz, Vec<u32>)> {
    let mut numbers: Map<u32, u32> = Map::default();
    let name = |(sense, form): (&Sense, &str)| {
        let number = *numbers.entry(sense.word).and_modify(|number| *number += 1).or_default();
        let pos = wordnet.pos[sense.synset as usize];
        let pos = if pos == Pos::Noun && form.starts_with(char::is_uppercase) { Pos::Propn } else { pos };
        SenseName { word: &wordnet.words[sense.word], pos, number }.to_string()
    };
    let (names, ids) = wordnet.senses.iter().zip(wordnet.forms.iter()).map(name).collect::<Interner>().sorted();

    let parents = |synset: u32| wordnet.ancestors[synset].iter().filter(|above| above.score == 1.0);
    let downward =
        wordnet.synsets().flat_map(|synset| parents(synset).map(move |up| (up.id, Scored::new(synset, 1.0))));
    let children = Graph::from_edges(wordnet.len(), downward)?;
    let (mut edges, mut truth) = (Vec::new(), vec![0; names.len()]);
    for (sense, &id) in wordnet.senses.iter().zip(&ids) {
        let mut rng = rng_for(0, &names[id]);
        let sisters = parents(sense.synset).flat_map(|parent| &children[parent.id]);
        let around = wordnet.neighbors[sense.synset].iter().chain(sisters);
        let pool = wordnet.senses_in(sense.synset).chain(around.filter_map(|other| wordnet.senses_in(other.id).next()));
        let mut related = rng.choose_multiple(pool.filter(|&other| wordnet.sense(other).word != sense.word), RELATIVES);
        related.extend((0..related.len()).map(|_| rng.u32(..names.len() as u32)));
        rng.shuffle(&mut related);
        edges.extend(related.into_iter().map(|other| (id, Scored::new(ids[other as usize], 1.0))));
        truth[id as usize] = sense.synset;
    }
    let related = Graph::from_edges(names.len(), edges.iter().copied())?;
    Ok((Pcz::new(names, related)?, truth))
}

/// Scores a build's own senses against the resource that it was linked to, with the default settings.
pub(super) fn score_build(build: &Build, wordnet: Wordnet) -> Result<Scores> {
    let labels = build.optional_table("hypernyms")?;
    let pcz = read_pcz(&build.table("senses")?, &build.table("pcz")?, labels.as_ref())?;
    let links = read_links(&build.table("wordnet_links")?, &pcz.names, &wordnet)?;
    let linkable =
        pcz.senses().filter(|&sense| wordnet.senses_of(pcz.name(sense).word, pcz.name(sense).pos).count() > 0);
    let mut scores = Scores::default().measure("linked", share(linkable.map(|sense| links[sense as usize].is_some())));

    let rest = wordnet
        .without(&links.iter().flatten().copied().filter(|&synset| is_hidden(&wordnet.ids[synset])).collect())?;
    let orphans: Vec<(u32, u32)> = (pcz.senses().zip(&links))
        .filter_map(|(sense, link)| Some((sense, link.filter(|&synset| is_hidden(&wordnet.ids[synset]))?)))
        .collect();
    let (types, pcz) = hidden_links(pcz, wordnet, links)?;
    scores.add_all("types", types);
    scores.add_all("gaps", removed_synsets(pcz, rest, &orphans)?);
    Ok(scores)
}

/// Hides a tenth of the links and types their senses from the rest. The baseline always gives the one type that is
/// right most often.
fn hidden_links(pcz: Pcz, wordnet: Wordnet, mut links: Vec<Option<u32>>) -> Result<(Scores, Pcz)> {
    let mut hidden = Vec::new();
    for (sense, link) in pcz.senses().zip(&mut links).filter(|(sense, _)| is_hidden(&pcz.names[*sense])) {
        hidden.extend(link.take().filter(|&synset| wordnet.ancestors[synset].len() > 1).map(|synset| (sense, synset)));
    }
    let typer = Typer::new(pcz, wordnet, links, Typing::BEST)?;
    let right_types = |synset: u32| {
        typer.wordnet.ancestors[synset][1..]
            .iter()
            .filter(|above| above.score <= TYPE_HOPS as f32)
            .map(|above| above.id)
    };
    let is_right = |votes: &mut Vec<f32>, &(sense, synset): &(u32, u32)| {
        typer.types(sense, votes).first().is_some_and(|best| right_types(synset).any(|right| right == best.id))
    };
    let accuracy = share(hidden.par_iter().map_init(Vec::new, is_right).collect::<Vec<_>>());
    let judge_shown = |votes: &mut Vec<f32>, &(sense, synset): &(u32, u32)| {
        let shown = typer.judged_types(sense, votes).into_iter().find(|it| it.is_shown)?;
        Some(typer.wordnet.hops_up(synset, shown.synset).is_some())
    };
    let shown: Vec<bool> = hidden.par_iter().map_init(Vec::new, judge_shown).flatten().collect();
    let mut counts = vec![0; typer.wordnet.len()];
    hidden.iter().flat_map(|&(_, synset)| right_types(synset)).for_each(|right| counts[right as usize] += 1);
    let scores = Scores::default()
        .measure("accuracy", accuracy)
        .measure("shown", ratio(shown.len(), hidden.len()))
        .measure("shown_right", share(shown))
        .measure("most_frequent", ratio(counts.into_iter().max().unwrap_or(0), hidden.len()))
        .count("hidden", hidden.len());
    Ok((scores, typer.pcz))
}

/// Links anew to a resource that lacks a tenth of the linked synsets. `orphans` are their senses, each with its synset.
fn removed_synsets(pcz: Pcz, rest: Wordnet, orphans: &[(u32, u32)]) -> Result<Scores> {
    let links = Linking::BEST.link(&pcz, &rest, &Topics::default())?;
    let links = links.into_iter().map(|link| link.map(|link| link.synset)).collect();
    let (typer, mut votes) = (Typer::new(pcz, rest, links, Typing::BEST)?, Vec::new());
    let is_linked = |sense: u32| typer.links[sense as usize].is_some();
    let is_gap = |&&(sense, _): &&(u32, u32)| {
        !is_linked(sense) && typer.gap(sense, &typer.judged_types(sense, &mut votes)).is_some()
    };
    let found: Set<u32> = orphans.iter().filter(is_gap).map(|&(_, synset)| synset).collect();
    let removed: Set<u32> = orphans.iter().map(|&(_, synset)| synset).collect();
    Ok(Scores::default()
        .measure("found", ratio(found.len(), removed.len()))
        .measure("relinked", share(orphans.iter().map(|&(sense, _)| is_linked(sense))))
        .count("removed", removed.len()))
}
