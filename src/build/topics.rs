//! What the uses of each sense are about, from the clusters that it was joined from.

use sensemill_base::{Interner, Map, Result};
use sensemill_table::Table;
use sensemill_text::Pos;

use crate::senses::SenseName;
use crate::uses::{Centre, Packed, ZERO};
use crate::vectors::normalize;

/// A unit vector for each of `senses` whose word `is_wanted`.
pub fn read_sense_topics(
    use_clusters: &Table,
    sense_centres: &Table,
    senses: &Interner,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<Vec<Option<Packed>>> {
    // For each word and tag, its senses' places among its centres.
    let mut owners = Map::<(&str, Pos), Vec<(u32, usize)>>::default();
    for batch in sense_centres.batches(&["sense", "pos", "centre"]) {
        let batch = batch?;
        let (ids, tags) = (batch.text("sense").map(|name| senses.id(name)), batch.text("pos").map(Pos::from_name_or_x));
        for ((sense, pos), &centre) in ids.into_iter().zip(tags).zip(batch.int32("centre")) {
            let named = sense.and_then(|id| Some((id, SenseName::parse(&senses[id])?.word)));
            if let Some((sense, word)) = named.filter(|(_, word)| is_wanted(word)) {
                owners.entry((word, pos)).or_default().push((sense, centre as usize));
            }
        }
    }
    let sums = use_clusters.scan(&["word", "pos", "centres"], |batch| {
        let (mut sums, tags) = (Vec::new(), batch.text("pos").map(Pos::from_name_or_x));
        for (row, key) in batch.text("word").iter().zip(tags).enumerate() {
            let Some(owners) = owners.get(&key) else { continue };
            let centres: Vec<Centre> = bytemuck::pod_collect_to_vec(batch.bytes("centres").value(row));
            for own in owners.chunk_by(|a, b| a.0 == b.0) {
                let mut sum = ZERO;
                own.iter().filter_map(|it| centres.get(it.1)).for_each(|it| it.topic().add_to(&mut sum, it.uses));
                sums.push((own[0].0, Packed::new(&sum)));
            }
        }
        Ok(sums)
    })?;
    // A sense may have centres both as a noun and as a name.
    let (mut sums, mut topics) = (sums.concat(), vec![None; senses.len()]);
    sums.sort_by_key(|&(sense, _)| sense);
    for parts in sums.chunk_by(|a, b| a.0 == b.0) {
        let mut sum = ZERO;
        parts.iter().for_each(|(_, part)| part.add_to(&mut sum, 1.0));
        normalize(&mut sum);
        topics[parts[0].0 as usize] = Some(Packed::new(&sum));
    }
    Ok(topics)
}
