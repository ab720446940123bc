use sensemill_base::Result;
use sensemill_table::Table;
use sensemill_text::{Pos, Shard, TokenTypes};

use super::shards::{self, pieces::Pieces};
use super::term_places;
use crate::counts::{Merges, TermMerger};
use crate::formats::corpus::Places;

/// The one token reader: the parsed corpus, shard by shard, with repeated sentences left out and terms merged.
pub struct Corpus {
    sentences: Table,
    token_types: Table,
    /// For each shard, the rows to leave out.
    duplicates: Vec<Vec<u32>>,
    terms: Option<TermMerger>,
    term_places: Option<Table>,
}

impl Corpus {
    pub fn new(sentences: Table, token_types: Table) -> Self {
        Self {
            duplicates: vec![Vec::new(); sentences.part_count()],
            sentences,
            token_types,
            terms: None,
            term_places: None,
        }
    }

    pub fn without(mut self, duplicates: Option<Table>) -> Result<Self> {
        for batch in duplicates.iter().flat_map(|table| table.batches(&["shard", "sentence"])) {
            let batch = batch?;
            for (&shard, &sentence) in batch.int32("shard").iter().zip(batch.int32("sentence")) {
                self.duplicates.get_mut(shard as usize).into_iter().for_each(|rows| rows.push(sentence as u32));
            }
        }
        Ok(self)
    }

    pub fn merging(self, terms: Option<Table>, term_places: Option<Table>) -> Result<Self> {
        Ok(Self { terms: read_terms(terms)?, term_places, ..self })
    }

    pub fn shard_count(&self) -> usize {
        self.sentences.part_count()
    }

    /// Whether any sentence has dependencies.
    pub fn is_parsed(&self) -> Result<bool> {
        for batch in self.sentences.batches(&["heads"]) {
            if batch?.bytes("heads").values().iter().any(|&byte| byte != 0) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn shard(&self, index: usize) -> Result<Shard> {
        let (types, _) = shards::read_types(&self.token_types.part(index))?;
        let mut shard = shards::read_sentences(&self.sentences.part(index), types, &self.duplicates[index])?;
        self.merges(index, &shard)?.into_iter().for_each(|merges| merges.apply(&mut shard));
        Ok(shard)
    }

    fn merges(&self, index: usize, shard: &Shard) -> Result<Option<Merges>> {
        let Some(terms) = &self.terms else { return Ok(None) };
        let stored = self.term_places.as_ref().map(|table| term_places::read(table, index, terms.fingerprint(shard)));
        Ok(Some(stored.transpose()?.flatten().unwrap_or_else(|| terms.merges(shard))))
    }

    /// The same, with the place of each token in its document.
    pub fn placed_shard(&self, index: usize, pieces: &Pieces) -> Result<(Shard, Places)> {
        let (types, _) = shards::read_types(&self.token_types.part(index))?;
        let mut shard = shards::read_sentences(&self.sentences.part(index), types, &[])?;
        let mut places = pieces.places(index, &shard)?;
        places.leave_out(&mut shard, &self.duplicates[index]);
        if let Some(merges) = self.merges(index, &shard)? {
            merges.apply_with_places(&mut shard, &mut places.characters);
        }
        Ok((shard, places))
    }

    /// A shard's types with their counts, which may be 0. Its tokens are read only if they change the counts.
    pub fn counted_types(&self, index: usize) -> Result<(TokenTypes, Vec<u32>)> {
        if self.terms.is_none() && self.duplicates[index].is_empty() {
            return shards::read_types(&self.token_types.part(index));
        }
        let shard = self.shard(index)?;
        let counts = shard.type_counts();
        Ok((shard.types, counts))
    }
}

/// Loads `multiwords`, if it has any rows.
pub fn read_terms(table: Option<Table>) -> Result<Option<TermMerger>> {
    let mut terms = None::<TermMerger>;
    let has_forms = table.as_ref().is_some_and(|table| table.has_column("forms"));
    for batch in table.iter().flat_map(|table| table.batches(&["word", "pos", "forms"][..2 + usize::from(has_forms)])) {
        let batch = batch?;
        let (words, forms) = (batch.text("word"), has_forms.then(|| batch.text("forms")));
        for (row, pos) in batch.text("pos").map(Pos::from_name_or_x).into_iter().enumerate() {
            terms.get_or_insert_default().add_with_forms(words.get(row), pos, forms.map_or("", |it| it.get(row)));
        }
    }
    Ok(terms)
}
