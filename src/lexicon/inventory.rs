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
