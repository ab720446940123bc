//! Reads all that the hypernyms of senses are judged by.

use sensemill_base::{Interner, Result};
use sensemill_table::Table;
use sensemill_text::Pos;

use super::hypernyms::{push, read_class_labels, read_classes, read_pairs, read_sense_labels};
use super::sense_means::read_sense_means;
use super::terms::USES_PER_WHOLE;
use super::{count_tokens, read_named_graph, read_names};
use crate::graph::Graph;
use crate::senses::SenseName;
use crate::taxonomy::{Finding, Lists, Sources};

/// `table` gives any table that the build has. `more_words` become subjects though nothing is known of them.
pub fn read_sources<'a>(
    noisy: &Table,
    table: impl Fn(&str) -> Result<Option<Table>>,
    hypernyms: Interner,
    more_words: impl Iterator<Item = &'a str>,
) -> Result<Sources> {
    let sense_labels =
        table("sense_hypernyms")?.map(|it| read_sense_labels(&it, &hypernyms, usize::MAX)).transpose()?;
    let class_labels = table("class_labels")?.map(|it| read_class_labels(&it, &hypernyms)).transpose()?;
    let (sense_labels, class_labels) = (sense_labels.unwrap_or_default(), class_labels.unwrap_or_default());
    let in_classes = table("classes")?.map(|it| read_classes(&it)).transpose()?.unwrap_or_default();
    let induced = table("senses")?.map(|it| read_names(&it, &["sense"])).transpose()?.unwrap_or_default();
    let classified = in_classes.iter().flat_map(|(_, senses)| senses).map(String::as_str);
    let names = induced.iter().chain(sense_labels.lists.names.iter()).chain(classified);
    let is_nominal = |name: &&str| SenseName::parse(name).is_some_and(|name| name.pos.is_nominal());
    let senses = names.filter(is_nominal).collect::<Interner>().sorted().0;

    let mut classes = vec![None; senses.len()];
    for (class, members) in &in_classes {
        members.iter().filter_map(|name| senses.id(name)).for_each(|sense| classes[sense as usize] = Some(*class));
    }
    let related = match table("pcz")? {
        Some(pcz) => read_named_graph(&pcz, ["sense", "related_sense", "weight"], &senses, &senses)?,
        None => Graph::from_edges(senses.len(), std::iter::empty())?,
    };
    let findings = table("sense_pairs")?.map(|it| read_findings(&it, &senses, &hypernyms)).transpose()?;
    let pairs = read_pairs(noisy, hypernyms)?;
    let mut words: Interner = more_words.collect();
    let with_senses = senses.iter().filter_map(|name| Some(SenseName::parse(name)?.word));
    pairs.lists.names.iter().chain(with_senses).for_each(|word| _ = words.intern(word));
    let words = words.sorted().0;
    let [word_counts, hypernym_counts] = read_noun_counts(table("words")?, [&words, &pairs.hypernyms])?;
    let bound_words = read_bound_words(table("term_variants")?, &pairs.hypernyms)?;
    let shares = read_shares(table("sense_summary")?, &senses)?;
    let (means, tokens) =
        (read_sense_means(&table, &senses)?, table("words")?.map(|it| count_tokens(&it)).transpose()?);
    Ok(Sources {
        pairs,
        sense_labels,
        class_labels,
        senses,
        related,
        shares,
        classes,
        means,
        findings,
        words,
        word_counts,
        hypernym_counts,
        bound_words,
        tokens: tokens.unwrap_or(0),
    })
}

/// Each sense's share of its word's uses, where `sense_summary` has it.
pub fn read_shares(summary: Option<Table>, senses: &Interner) -> Result<Vec<Option<f32>>> {
    let mut shares = vec![None; senses.len()];
    for batch in summary.iter().flat_map(|table| table.batches(&["sense", "share"])) {
        let batch = batch?;
        for (sense, &share) in batch.text("sense").iter().map(|name| senses.id(name)).zip(batch.float32("share")) {
            sense.into_iter().for_each(|sense| shares[sense as usize] = Some(share));
        }
    }
    Ok(shares)
}

/// A hypernym that is in no other table is too rare to be judged.
fn read_findings(table: &Table, senses: &Interner, hypernyms: &Interner) -> Result<Lists<(Option<u32>, Finding)>> {
    let mut lists = Lists::default();
    let columns = ["hyponym", "sense", "hypernym", "count", "patterns", "weight", "confidence", "shape"];
    for batch in table.batches(&columns) {
        let batch = batch?;
        let (hyponyms, of_senses) = (batch.text("hyponym"), batch.text("sense").map(|name| senses.id(name)));
        let (counts, patterns, shapes) = (batch.int64("count"), batch.int32("patterns"), batch.bytes("shape"));
        let (weights, confidences) = (batch.float32("weight"), batch.float32("confidence"));
        for (row, hypernym) in batch.text("hypernym").map(|word| hypernyms.id(word)).into_iter().enumerate() {
            let Some(hypernym) = hypernym else { continue };
            let finding = Finding {
                hypernym,
                count: counts[row] as u32,
                patterns: patterns[row] as u32,
                weight: weights[row],
                confidence: confidences[row],
                shape: shapes.value(row).try_into().unwrap_or_default(),
            };
            push(&mut lists, hyponyms.get(row), (of_senses[row], finding))?;
        }
    }
    Ok(lists)
}

fn read_bound_words(variants: Option<Table>, hypernyms: &Interner) -> Result<Vec<bool>> {
    let mut found = vec![None; hypernyms.len()];
    for batch in variants.iter().flat_map(|table| table.batches(&["lemma", "count", "whole"])) {
        let batch = batch?;
        let counts = batch.int64("count").iter().zip(batch.int64("whole"));
        for (lemma, (&count, &whole)) in batch.text("lemma").iter().zip(counts) {
            if let Some(is_bound) = hypernyms.id(lemma).map(|id| &mut found[id as usize]) {
                *is_bound = Some(is_bound.is_none() && whole * USES_PER_WHOLE < count);
            }
        }
    }
    Ok(found.into_iter().map(Option::unwrap_or_default).collect())
}

/// For the words of each list, their uses as common nouns and as names.
fn read_noun_counts(words: Option<Table>, lists: [&Interner; 2]) -> Result<[Vec<[f32; 2]>; 2]> {
    let mut counts = lists.map(|list| vec![[0.0; 2]; list.len()]);
    let Some(words) = words else { return Ok(counts) };
    let found = words.scan(&["word", "pos", "count"], |batch| {
        let rows = batch.text("word").iter().zip(batch.text("pos").map(Pos::from_name_or_x)).zip(batch.int64("count"));
        let nominal = rows.filter(|((_, pos), _)| pos.is_nominal());
        let ids = nominal.map(|((word, pos), &count)| (lists.map(|list| list.id(word)), pos == Pos::Propn, count));
        Ok(ids.filter(|(ids, ..)| ids != &[None; 2]).collect::<Vec<_>>())
    })?;
    for (ids, is_name, count) in found.into_iter().flatten() {
        for (counts, id) in counts.iter_mut().zip(ids) {
            id.into_iter().for_each(|id| counts[id as usize][usize::from(is_name)] += count as f32);
        }
    }
    Ok(counts)
}
