//! The lexical resource of a build, and the senses and links that tie the build to it.

use sensemill_base::{Error, Interner, Result, Scored};
use sensemill_table::Table;
use sensemill_text::Pos;

use super::{read_named_graph, read_names};
use crate::graph::Graph;
use crate::wordnet::{Draft, Label, Pcz, SenseEntry, Wordnet};

/// The tables that hold a resource.
pub const WORDNET_TABLES: [&str; 3] = ["wordnet_synsets", "wordnet_senses", "wordnet_relations"];

/// Loads `WORDNET_TABLES`.
pub fn read_wordnet(table: impl Fn(&str) -> Result<Table>) -> Result<Wordnet> {
    let ([synsets, senses, relations], mut draft) = (WORDNET_TABLES.map(table), Draft::default());
    for batch in synsets?.batches(&["synset", "pos", "gloss"]) {
        let batch = batch?;
        let (ids, tags) =
            (batch.text("synset").map(|id| draft.mention(id)), batch.text("pos").map(Pos::from_name_or_x));
        for ((synset, pos), gloss) in ids.into_iter().zip(tags).zip(batch.text("gloss").iter()) {
            draft.define(synset, pos, gloss).map_err(Error::Failed)?;
        }
    }
    for batch in senses?.batches(&["synset", "form", "sense_key", "rank", "count"]) {
        let batch = batch?;
        let (forms, keys) = (batch.text("form"), batch.text("sense_key"));
        let (ranks, counts) = (batch.int32("rank"), batch.int64("count"));
        for (row, synset) in batch.text("synset").map(|id| draft.mention(id)).into_iter().enumerate() {
            let (rank, count) = (ranks[row] as u32, counts[row] as u32);
            draft.add_sense(synset, SenseEntry { form: forms.get(row), key: keys.get(row), rank, count });
        }
    }
    for batch in relations?.batches(&["synset", "relation", "target"]) {
        let batch = batch?;
        let [sources, targets] = ["synset", "target"].map(|column| batch.text(column).map(|id| draft.mention(id)));
        for ((source, target), relation) in sources.into_iter().zip(targets).zip(batch.text("relation").iter()) {
            draft.relate(source, relation, target);
        }
    }
    Ok(draft.finish()?.0)
}

/// Every sense of `senses` with its rows of `pcz`, and of `hypernyms` or `sense_hypernyms` if one is given.
pub fn read_pcz(senses: &Table, pcz: &Table, labels: Option<&Table>) -> Result<Pcz> {
    let names = read_names(senses, &["sense"])?;
    let related = read_named_graph(pcz, ["sense", "related_sense", "weight"], &names, &names)?;
    let mut pcz = Pcz::new(names, related)?;
    let mut edges = Vec::new();
    let weight = if labels.is_some_and(|table| table.has_column("score")) { "score" } else { "weight" };
    let columns = ["sense", "hypernym", "hypernym_sense", weight];
    for batch in labels.iter().flat_map(|table| table.batches(&columns)) {
        let batch = batch?;
        let [senses, label_senses] =
            ["sense", "hypernym_sense"].map(|column| batch.text(column).map(|name| pcz.names.id(name)));
        let words = batch.text("hypernym").map(|word| pcz.label_words.intern(word));
        for (row, &weight) in batch.float32(weight).iter().enumerate() {
            if let Some(sense) = senses[row] {
                edges.push((sense, Scored::new(pcz.labels.len() as u32, weight)));
                pcz.labels.push(Label { word: words[row], sense: label_senses[row] });
            }
        }
    }
    pcz.hypernyms = Graph::from_edges(pcz.names.len(), edges.iter().copied())?;
    Ok(pcz)
}

/// For each of `senses`, its synset in `wordnet_links`.
pub fn read_links(links: &Table, senses: &Interner, wordnet: &Wordnet) -> Result<Vec<Option<u32>>> {
    let mut synsets = vec![None; senses.len()];
    for batch in links.batches(&["sense", "synset"]) {
        let batch = batch?;
        for (sense, id) in batch.text("sense").iter().zip(batch.text("synset").iter()) {
            let unknown = || Error::Failed(format!("`{sense}` is linked to `{id}`, a synset of some other resource"));
            if let Some(sense) = senses.id(sense) {
                synsets[sense as usize] = Some(wordnet.ids.id(id).ok_or_else(unknown)?);
            }
        }
    }
    Ok(synsets)
}
