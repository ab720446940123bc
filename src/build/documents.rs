//! `documents`, read by the documents' numbers.

use sensemill_base::{Error, Interner, Result, Strings};
use sensemill_table::{ColumnType, Table};

use crate::formats::corpus::Places;

#[derive(Clone)]
pub struct Documents(pub Table);

/// One column, as text.
pub struct Field {
    pub values: Interner,
    /// For each document, its place in `values`.
    pub cells: Vec<u32>,
}

/// The ids of the documents that a shard's sentences lie in.
pub struct DocumentIds {
    first: u32,
    ids: Strings,
}

impl DocumentIds {
    pub fn get(&self, document: u32) -> &str {
        &self.ids[document - self.first]
    }
}

impl Documents {
    /// Reads each row group once if `numbers` rise.
    pub fn ids(&self, numbers: impl IntoIterator<Item = u32>) -> Result<Strings> {
        let ends = self.0.group_rows().scan(0, |end, rows| {
            *end += rows;
            Some(*end)
        });
        let (ends, mut ids, mut open) = (Vec::from_iter(ends), Strings::default(), None);
        for number in numbers.into_iter().map(|number| number as usize) {
            let group = ends.partition_point(|&end| end <= number);
            let misfit = || Error::Failed("`documents` does not fit the corpus; run it again".into());
            let end = *ends.get(group).ok_or_else(misfit)?;
            let batch = match open.take().filter(|(own, _)| *own == group) {
                Some((_, batch)) => batch,
                None => self.0.read_group(group, &["document"])?,
            };
            ids.push(batch.text("document").get(batch.len() - (end - number)));
            open = Some((group, batch));
        }
        Ok(ids)
    }

    pub fn of_shard(&self, places: &Places) -> Result<DocumentIds> {
        let numbers = places.documents.first().zip(places.documents.last()).map_or(0..0, |(&a, &b)| a..b + 1);
        Ok(DocumentIds { first: numbers.start, ids: self.ids(numbers)? })
    }

    /// A column by its name, in any case.
    pub fn field(&self, name: &str) -> Result<Field> {
        let columns = self.0.columns();
        let exact = columns.iter().find(|column| column.name == name);
        let Some(column) = exact.or_else(|| columns.iter().find(|it| it.name.to_lowercase() == name.to_lowercase()))
        else {
            let names = self.field_names().join(", ");
            return Err(Error::Usage(format!("the documents have no field `{name}`; the choices are: {names}")));
        };
        let (mut values, mut cells, name) = (Interner::default(), Vec::new(), column.name.as_str());
        for batch in self.0.batches(&[name]) {
            match column.kind {
                ColumnType::Text => cells.extend(batch?.text(name).map(|value| values.intern(value))),
                _ => cells.extend(batch?.int64(name).iter().map(|value| values.intern(&value.to_string()))),
            }
        }
        Ok(Field { values, cells })
    }

    /// Those that documents are likely to be grouped by: their metadata, and `file`.
    pub fn field_names(&self) -> Vec<String> {
        let own = crate::schemas::named("documents").map_or(0, |schema| schema.columns.len());
        self.0.columns().into_iter().skip(own).map(|column| column.name).chain(["file".into()]).collect()
    }
}
