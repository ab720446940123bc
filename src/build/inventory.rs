use sensemill_base::Result;
use sensemill_table::Table;

use super::graphs::{EdgeRuns, with_weights};
use super::vocabulary::WordGatherer;
use super::{WordColumns, read_names};
use crate::senses::Inventory;

/// Loads the table `senses`.
pub fn read_inventory(senses: &Table) -> Result<Inventory> {
    let (words, names) = (WordGatherer::default(), read_names(senses, &["sense"])?);
    let edges = EdgeRuns::read(senses, &["sense", "word", "pos", "member", "member_pos", "weight"], |batch| {
        words.gather(batch, WordColumns::WORD);
        let senses = batch.text("sense").map(|name| names.id(name).unwrap_or(u32::MAX));
        with_weights(senses, words.gather(batch, WordColumns::MEMBER), batch.float32("weight"))
    })?;
    let (words, settle) = words.finish()?;
    let members = edges.renumber_targets(settle).into_graph(names.len(), |sense| sense)?;
    Inventory::new(words, names, members)
}

/// The lasting id of each sense of an inventory, from the table that it was read from.
pub fn read_sense_ids(senses: &Table, inventory: &Inventory) -> Result<Vec<i64>> {
    let mut ids = vec![0; inventory.len()];
    for batch in senses.batches(&["sense", "sense_id"]) {
        let batch = batch?;
        for (sense, &id) in
            batch.text("sense").map(|name| inventory.names.id(name)).into_iter().zip(batch.int64("sense_id"))
        {
            sense.into_iter().for_each(|sense| ids[sense as usize] = id);
        }
    }
    Ok(ids)
}
