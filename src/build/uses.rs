//! The tables that say what a word's uses are like: `use_clusters`, `cue_vectors` and `sense_centres`.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use sensemill_base::{Buffer, Error, Map, Result};
use sensemill_table::Table;
use sensemill_text::Pos;

use super::{Key, Tables, WordColumns};
use crate::counts::Vocabulary;
use crate::senses::SenseName;
use crate::uses::{Breadth, Centre, CueVectors, Packed};

/// A cell's records, which need not be aligned where they lie.
pub(super) fn records<T: Pod>(table: &str, cell: &[u8]) -> Result<Vec<T>> {
    if !cell.len().is_multiple_of(size_of::<T>()) {
        return Err(Error::Failed(format!("the table `{table}` is not of this version; build it again")));
    }
    Ok(bytemuck::pod_collect_to_vec(cell))
}

/// For each word of a vocabulary, the vector by which it is predicted, or zeros; and the corpus's breadth.
pub fn read_word_vectors(use_clusters: &Table, words: &Vocabulary) -> Result<(Buffer<Packed>, Breadth)> {
    let (mut vectors, mut uses) = (Buffer::zeroed(words.len())?, Vec::new());
    for batch in use_clusters.batches(&["word", "pos", "uses", "vector"]) {
        let batch = batch?;
        uses.extend(batch.int64("uses"));
        for (row, id) in WordColumns::WORD.ids(&batch, words).into_iter().enumerate().filter(|it| it.1 != u32::MAX) {
            let vector = records("use_clusters", batch.bytes("vector").value(row))?;
            vectors[id as usize] = vector.first().copied().unwrap_or(Packed::zeroed());
        }
    }
    Ok((vectors, Breadth::new(&uses)))
}

/// The centres of the vocabulary's words that are spelled from `first` to `last`, by rising word.
pub fn read_centres(
    use_clusters: &Table,
    words: &Vocabulary,
    [first, last]: [&str; 2],
) -> Result<Vec<(u32, Vec<Centre>)>> {
    let mut found = Vec::new();
    for group in use_clusters.groups_between(&(first..&format!("{last}\0"))) {
        let batch = use_clusters.read_group(group, &["word", "pos", "centres"])?;
        for (row, id) in WordColumns::WORD.ids(&batch, words).into_iter().enumerate().filter(|it| it.1 != u32::MAX) {
            found.push((id, records("use_clusters", batch.bytes("centres").value(row))?));
        }
    }
    Ok(found)
}

/// A spelling's centres under the tags that are wanted, each with the name of its sense unless that was dropped.
pub fn centres_of(
    tables: &Tables,
    spelling: &str,
    is_wanted: impl Fn(Pos) -> bool,
) -> Result<Vec<(Centre, Option<String>)>> {
    let rows = tables.rows("use_clusters", spelling, &["pos", "centres"])?;
    let owners = tables.starting_with("sense_centres", &format!("{spelling}#"), &["pos", "centre"])?;
    let owners: Vec<_> = owners.text("pos").zip(owners.int32("centre")).zip(owners.text("sense")).collect();
    let is_own = |sense: &str| SenseName::parse(sense).is_some_and(|name| name.word == spelling);
    let mut centres = Vec::new();
    for (tag, cell) in rows.text("pos").zip(rows.bytes("centres")).filter(|row| is_wanted(Pos::from_name_or_x(row.0))) {
        let sense = |index| owners.iter().find(|it| it.0 == (tag, index) && is_own(it.1)).map(|it| it.1.to_owned());
        centres.extend(records("use_clusters", &cell)?.into_iter().zip((0..).map(sense)));
    }
    Ok(centres)
}

/// None for a word that is no cue.
pub fn cue_vectors(tables: &Tables, word: &str) -> Result<Option<Arc<CueVectors>>> {
    let kept = tables.cache().get(&Key::Cue(word.to_owned()), || {
        let rows = tables.rows("cue_vectors", word, &["rarity", "vectors"])?;
        let Some((rarity, cell)) = rows.float32("rarity").zip(rows.bytes("vectors")).next() else {
            return Ok((None, word.len()));
        };
        Ok((Some(Arc::new(CueVectors::new(rarity, records("cue_vectors", &cell)?))), word.len() + cell.len()))
    })?;
    Ok(Option::clone(&kept))
}

pub fn read_cue_vectors(table: &Table) -> Result<Map<String, Arc<CueVectors>>> {
    let groups = table.scan(&["word", "rarity", "vectors"], |batch| {
        let row = |row| {
            let entries = records("cue_vectors", batch.bytes("vectors").value(row))?;
            Ok((
                batch.text("word").get(row).to_owned(),
                Arc::new(CueVectors::new(batch.float32("rarity")[row], entries)),
            ))
        };
        (0..batch.len()).map(row).collect::<Result<Vec<_>>>()
    })?;
    Ok(groups.into_iter().flatten().collect())
}
