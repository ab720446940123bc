//! The mean use of each sense, from the clusters that it was joined from.

use bytemuck::Zeroable;
use sensemill_base::{Interner, Map, Result};
use sensemill_table::Table;
use sensemill_text::Pos;

use super::uses::records;
use crate::senses::SenseName;
use crate::uses::{Centre, Packed, SenseMean, centre_means};

/// An entry for each of `senses`, which is none if it was not found among uses. `table` gives any that the build has.
pub fn read_sense_means(
    table: impl Fn(&str) -> Result<Option<Table>>,
    senses: &Interner,
) -> Result<Vec<Option<SenseMean>>> {
    let mut means = vec![None::<SenseMean>; senses.len()];
    let Some((sense_centres, use_clusters)) = table("sense_centres")?.zip(table("use_clusters")?) else {
        return Ok(means);
    };
    // For each word and tag, its senses' places among its centres.
    let mut owners = Map::<(&str, Pos), Vec<(u32, usize)>>::default();
    for batch in sense_centres.batches(&["sense", "pos", "centre"]) {
        let batch = batch?;
        let (ids, tags) = (batch.text("sense").map(|name| senses.id(name)), batch.text("pos").map(Pos::from_name_or_x));
        for ((sense, pos), &centre) in ids.into_iter().zip(tags).zip(batch.int32("centre")) {
            if let Some((sense, word)) = sense.and_then(|id| Some((id, SenseName::parse(&senses[id])?.word))) {
                owners.entry((word, pos)).or_default().push((sense, centre as usize));
            }
        }
    }
    let found = use_clusters.scan(&["word", "pos", "vector", "centres"], |batch| {
        let (mut found, tags) = (Vec::new(), batch.text("pos").map(Pos::from_name_or_x));
        for (row, key) in batch.text("word").iter().zip(tags).enumerate() {
            let Some(owners) = owners.get(&key) else { continue };
            let centres: Vec<Centre> = records("use_clusters", batch.bytes("centres").value(row))?;
            let vector = records("use_clusters", batch.bytes("vector").value(row))?.pop().unwrap_or(Packed::zeroed());
            for own in owners.chunk_by(|a, b| a.0 == b.0) {
                let centres = Vec::from_iter(own.iter().filter_map(|it| centres.get(it.1)).copied());
                found.extend((!centres.is_empty()).then(|| (own[0].0, SenseMean::new(&centres, vector))));
            }
        }
        Ok(found)
    })?;
    // Of a sense that has centres both as a noun and as a name, the more used stand for it.
    for (sense, mean) in found.into_iter().flatten() {
        let known = &mut means[sense as usize];
        *known = known.filter(|it| it.uses >= mean.uses).or(Some(mean));
    }
    centre_means(&mut means);
    Ok(means)
}
