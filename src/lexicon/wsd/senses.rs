//! Joins the tables that describe senses.

use std::sync::OnceLock;

use sensemill_base::{Map, Result, Set};
use sensemill_text::Pos;

use super::{Inventory, Sense};
use crate::disambiguate::Candidate;
use crate::lexicon::entry::Synset;
use crate::lexicon::lookups::{Found, Lookups, Run};
use crate::senses::SenseName;

const MEMBERS_SHOWN: usize = 8;
const HYPERNYMS_SHOWN: usize = 3;

pub type Described = (Candidate, Sense);

/// The senses whose names start with `prefix`, given their rows of `senses` and a way to their words' rows of `words`.
pub fn describe(
    lookups: &Lookups,
    prefix: &str,
    members: &Found,
    counts: impl Fn() -> Result<Found>,
    inventory: Inventory,
) -> Result<Vec<Described>> {
    let runs = members.runs("sense", "member", MEMBERS_SHOWN);
    if runs.is_empty() {
        return Ok(Vec::new());
    }
    let (counts, shares) = (counts()?, lookups.starting_with("sense_summary", prefix, &["share"])?);
    let hypernyms = lookups.starting_with("sense_hypernyms", prefix, &["hypernym"])?;
    let links = lookups.starting_with("wordnet_links", prefix, &["synset"])?;

    let counts: Vec<_> = counts.text("word").zip(counts.text("pos")).zip(counts.int64("count")).collect();
    let count = |word: &str, pos: Pos| {
        let same = counts[counts.partition_point(|row| row.0.0 < word)..].iter().take_while(|row| row.0.0 == word);
        same.filter(|row| row.0.1 == pos.name()).map(|row| row.1).next()
    };
    let shares: Map<&str, f32> = shares.text("sense").zip(shares.float32("share")).collect();
    let (mut hypernyms, mut links) = (by_sense(&hypernyms, "hypernym", HYPERNYMS_SHOWN), by_sense(&links, "synset", 1));

    let mut senses = Vec::with_capacity(runs.len());
    for Run { key: name, rows: size, cells: members } in runs {
        let Some(SenseName { word, pos, .. }) = SenseName::parse(name) else { continue };
        let uses = count(word, pos).unwrap_or(1) as f32 * shares.get(name).unwrap_or(&1.0);
        let link = links.remove(name).and_then(|mut synsets| synsets.pop());
        let sense = Sense {
            name: name.to_owned(),
            word: word.to_owned(),
            pos,
            hypernyms: hypernyms.remove(name).unwrap_or_default(),
            members,
            link: link.map(|synset| Synset::read(lookups, synset)).transpose()?,
            sense_key: None,
            class: None,
            json: OnceLock::new(),
        };
        senses.push((Candidate { uses, size, is_name: pos == Pos::Propn }, sense));
    }
    if inventory == Inventory::Classes { as_classes(lookups, senses) } else { Ok(senses) }
}

fn by_sense<'a>(rows: &'a Found, column: &str, limit: usize) -> Map<&'a str, Vec<String>> {
    rows.runs("sense", column, limit).into_iter().map(|run| (run.key, run.cells)).collect()
}

/// Keeps a word's first sense in each class, and describes it by the class.
fn as_classes(lookups: &Lookups, senses: Vec<Described>) -> Result<Vec<Described>> {
    let (classes, mut met) = (lookups.classes()?, Set::default());
    let as_class = |(candidate, sense): Described| {
        let class = classes.class_of(&sense.name).filter(|&class| met.insert((sense.word.clone(), class)))?;
        let hypernyms = classes.labels(class).iter().take(HYPERNYMS_SHOWN).cloned().collect();
        let members = classes.words_near(class, &sense.members, MEMBERS_SHOWN);
        Some((
            Candidate { size: classes.size(class), ..candidate },
            Sense { hypernyms, members, class: Some(class), ..sense },
        ))
    };
    Ok(senses.into_iter().filter_map(as_class).collect())
}
