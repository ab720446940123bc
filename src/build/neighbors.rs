//! The lists of a thesaurus, for some of its words.

use std::collections::BTreeSet;

use rayon::prelude::*;
use sensemill_base::{Map, Result, Set};
use sensemill_table::Table;
use sensemill_text::Pos;

/// A word's neighbours under one tag, best first.
pub struct NeighborList {
    pub pos: Pos,
    pub neighbors: Vec<(String, f32)>,
}

/// Only the row groups that hold the wanted words are read.
pub fn read_lists(thesaurus: &Table, wanted: &Set<&str>) -> Result<Map<String, Vec<NeighborList>>> {
    let groups: BTreeSet<usize> =
        wanted.iter().flat_map(|&word| thesaurus.groups_between(&(word..&format!("{word}\0")))).collect();
    let rows = groups.into_par_iter().map(|group| {
        let batch = thesaurus.read_group(group, &["word", "pos", "neighbor", "score"])?;
        let (words, tags, neighbors) = (batch.text("word"), batch.text("pos"), batch.text("neighbor"));
        let rows = words.map(|word| wanted.get(word).copied()).into_iter().zip(batch.float32("score")).enumerate();
        let row = |(row, (word, &score)): (usize, (Option<_>, _))| {
            Some((word?, Pos::from_name_or_x(tags.get(row)), (neighbors.get(row).to_owned(), score)))
        };
        Ok(rows.filter_map(row).collect::<Vec<(&str, _, _)>>())
    });
    let rows = rows.collect::<Result<Vec<_>>>()?;
    let mut lists: Map<String, Vec<NeighborList>> = Map::default();
    for (word, pos, neighbor) in rows.into_iter().flatten() {
        let lists = lists.entry(word.to_owned()).or_default();
        match lists.last_mut() {
            Some(list) if list.pos == pos => list.neighbors.push(neighbor),
            _ => lists.push(NeighborList { pos, neighbors: vec![neighbor] }),
        }
    }
    Ok(lists)
}
