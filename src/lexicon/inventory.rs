use super::graphs::with_weights;
use super::{WordColumns, read_graph, read_names, read_vocabulary};
use crate::base::Result;
use crate::senses::Inventory;
use crate::table::Table;

/// Loads the table `senses`.
pub fn read_inventory(senses: &Table) -> Result<Inventory> {
    let words = read_vocabulary(senses, &[WordColumns::WORD, WordColumns::MEMBER])?;
    let names = read_names(senses, &["sense"])?;
    let members = read_graph(senses, &["sense", "member", "member_pos", "weight"], names.len(), |batch| {
        let senses = batch.text("sense").map(|name| names.id(name).unwrap_or(u32::MAX));
        with_weights(senses, WordColumns::MEMBER.ids(batch, &words), batch.float32("weight"))
    })?;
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
