use std::collections::{BTreeMap, BTreeSet};

use sensemill_base::Result;

use super::{Observer, Session};
use crate::manifest::FORMAT;
use crate::shelf::Entry;
use crate::{Event, Manifest, Request, StageRecord, TableRecord, collect};

impl Session {
    pub(super) fn publish(&self, manifest: &Manifest, observe: Observer) -> Result<()> {
        let previous = self.previous.as_ref();
        let is_reachable = |table: &String| self.store.folder.join(table).exists();
        if previous == Some(manifest) && manifest.tables.keys().all(is_reachable) {
            return self.store.mend_links(manifest);
        }
        self.store.publish(manifest, previous)?;
        let mut warn = |message| observe(Event::Note { message });
        let gone = previous.iter().flat_map(|previous| previous.tables.keys());
        let gone: Vec<&str> = gone.filter(|&table| !manifest.tables.contains_key(table)).map(String::as_str).collect();
        if !gone.is_empty() {
            warn(format!("these tables are withdrawn, as this run left them stale or out: {}", gone.join(", ")));
        }
        // The build is published, so what fails from here on does not fail the run.
        let tidied = self
            .store
            .mend_links(manifest)
            .and_then(|()| collect::after_publishing(&self.store.shelf, manifest, previous));
        tidied.unwrap_or_else(|error| warn(format!("the folder was not tidied: {error}")));
        Ok(())
    }

    pub(super) fn manifest(&self, request: &Request, entries: &[Option<Entry>]) -> Manifest {
        let comparison = self.comparison();
        let (mut stages, mut tables, mut withdrawn) = (BTreeMap::new(), BTreeMap::new(), BTreeSet::new());
        for (index, (node, entry)) in self.plan.nodes.iter().zip(entries).enumerate() {
            let Some(Entry { id, record, .. }) = entry else {
                withdrawn.extend(comparison.was_built(index).then(|| node.name.clone()));
                continue;
            };
            for (table, schema) in &node.outputs {
                let parts = record.outputs[&schema.name].iter();
                let name = |file: &std::path::Path| file.file_name().unwrap_or_default().display().to_string();
                let described = TableRecord {
                    stage: node.name.clone(),
                    schema: schema.name.clone(),
                    rows: parts.clone().map(|part| part.rows).sum(),
                    bytes: parts.clone().map(|part| part.bytes).sum(),
                    checksum: record.table_hash(&schema.name),
                    files: parts.map(|part| (name(&part.file), part.hash.clone())).collect(),
                };
                tables.insert(table.clone(), described);
            }
            let (recipe, counts, notes) =
                (comparison.recipe(index, entries), record.counts.clone(), record.notes.clone());
            stages.insert(
                node.name.clone(),
                StageRecord { recipe, entry: id.clone(), usage: record.usage, counts, notes },
            );
        }
        // Borrowed tables may name the lender's files by their hashes.
        let lent = self.plan.lender().into_iter().flat_map(|lender| &lender.manifest().inputs);
        let lent = lent.map(|(name, files)| (format!("lexicon.{name}"), files.clone()));
        Manifest {
            format: FORMAT,
            sensemill: env!("CARGO_PKG_VERSION").to_owned(),
            folder: self.store.folder.clone(),
            request: request.clone(),
            pipeline: self.plan.spec.clone(),
            inputs: self.files.clone().into_iter().chain(lent).collect(),
            stages,
            tables,
            withdrawn,
        }
    }
}
