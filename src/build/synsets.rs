//! The tables of the builds whose senses are synsets, or whose vectors are a graph's nodes.

use sensemill_base::{Error, Interner, Result};
use sensemill_table::Table;
use sensemill_text::Pos;

use crate::wordnet::text::{Line, Origin, Token};
use crate::wordnet::wsd::{Collocation, Collocations, Term};
use crate::wordnet::{NodeVectors, Wordnet};

/// Reads a `tagged_text` table.
pub fn read_lines(table: &Table, wordnet: &Wordnet) -> Result<Vec<Line>> {
    let (mut lines, mut last) = (Vec::<Line>::new(), None);
    for batch in table.batches(&["line", "word", "pos", "synset", "origin"]) {
        let batch = batch?;
        let (words, tags) =
            (batch.text("word").map(|word| wordnet.words.id(word)), batch.text("pos").map(Pos::from_name_or_x));
        let synsets = batch.text("synset").map(|id| wordnet.ids.id(id).ok_or(id));
        let origins = batch.text("origin").map(|name| Origin::from_name(name).unwrap_or(Origin::Given));
        for (row, &line) in batch.int32("line").iter().enumerate() {
            if let Some(id) = synsets[row].err().filter(|id| !id.is_empty()) {
                return Err(Error::Failed(format!(
                    "line {line} of the text has `{id}`, a synset of some other resource"
                )));
            }
            if last.replace(line) != Some(line) {
                lines.push(Line::new());
            }
            let term = words[row].map(|word| Term { word, pos: tags[row] });
            let token = Token { term, synset: synsets[row].ok(), origin: origins[row] };
            lines.last_mut().expect("the line was begun").push(token);
        }
    }
    Ok(lines)
}

/// Reads a table whose first column names the rows of its matrix.
pub fn read_node_vectors(table: &Table, nodes: &Interner) -> Result<NodeVectors> {
    let (mut rows, mut row, column) = (vec![None; nodes.len()], 0, table.first_column().unwrap_or("node"));
    for batch in table.batches(&[column]) {
        for node in batch?.text(column).map(|name| nodes.id(name)) {
            node.into_iter().for_each(|node| rows[node as usize] = Some(row));
            row += 1;
        }
    }
    Ok(NodeVectors { rows, matrix: table.matrix()? })
}

/// For each synset, its `count` in a `synset_vectors` table.
pub fn read_synset_counts(table: &Table, wordnet: &Wordnet) -> Result<Vec<u64>> {
    let mut counts = vec![0; wordnet.len()];
    for batch in table.batches(&["synset", "count"]) {
        let batch = batch?;
        for (synset, &count) in batch.text("synset").map(|id| wordnet.ids.id(id)).into_iter().zip(batch.int64("count"))
        {
            synset.into_iter().for_each(|synset| counts[synset as usize] = count as u64);
        }
    }
    Ok(counts)
}

pub fn read_collocations(table: &Table, wordnet: &Wordnet) -> Result<Collocations> {
    let (mut features, mut counts) = (Interner::default(), Vec::new());
    for batch in table.batches(&["word", "feature", "synset", "count"]) {
        let batch = batch?;
        let words = batch.text("word").map(|word| wordnet.words.id(word));
        let synsets = batch.text("synset").map(|id| wordnet.ids.id(id));
        let (ids, numbers) = (batch.text("feature").map(|feature| features.intern(feature)), batch.int64("count"));
        counts.extend((0..batch.len()).filter_map(|row| {
            Some(Collocation {
                word: words[row]?,
                feature: ids[row],
                synset: synsets[row]?,
                count: numbers[row] as u32,
            })
        }));
    }
    Ok(Collocations::new(features, counts))
}
