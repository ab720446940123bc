use std::collections::{BTreeMap, BTreeSet};

use sensemill_base::Result;
use sensemill_table::Schema;

use super::session::Session;
use crate::manifest::{FORMAT, Version};
use crate::progress::Observer;
use crate::request::LENDER;
use crate::shelf::Entry;
use crate::{Event, Manifest, Request, StageRecord, TableRecord, collect};

impl Session {
    pub(super) fn publish(&self, manifest: &Manifest, observe: Observer) -> Result<()> {
        let previous = self.plan.previous();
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
        let tidied =
            self.store.mend_links(manifest).and_then(|()| collect::after_publishing(&self.store.shelf, manifest));
        tidied.unwrap_or_else(|error| warn(format!("the folder was not tidied: {error}")));
        Ok(())
    }

    pub(super) fn manifest(&self, request: &Request, entries: &[Option<Entry>]) -> Result<Manifest> {
        let comparison = self.comparison();
        let (mut stages, mut tables, mut withdrawn) = (BTreeMap::new(), BTreeMap::new(), BTreeSet::new());
        let mut schemas = BTreeMap::new();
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
                // A lent table may be older than the schema of its name.
                let lent = self.plan.lender().filter(|_| node.lent.is_some()).map(|lender| lender.schema(table));
                schemas.insert(table.clone(), lent.unwrap_or_else(|| Ok(Schema::clone(schema)))?);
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
        let lent = lent.map(|(name, files)| (format!("{LENDER}.{name}"), files.clone()));
        let manifest = Manifest {
            format: FORMAT,
            sensemill: env!("CARGO_PKG_VERSION").to_owned(),
            folder: self.store.folder.clone(),
            request: request.clone(),
            pipeline: self.plan.spec.clone(),
            inputs: self.files.clone().into_iter().chain(lent).collect(),
            stages,
            tables,
            schemas,
            withdrawn,
            earlier: BTreeMap::new(),
            snapshot_of: None,
        };
        Ok(Manifest { earlier: self.earlier(&manifest), ..manifest })
    }

    /// Each table with lasting ids that this build replaces or withdraws, or else the one that was on record.
    fn earlier(&self, new: &Manifest) -> BTreeMap<String, Version> {
        let Some(old) = self.plan.previous() else { return BTreeMap::new() };
        let is_lasting = |table: &TableRecord| table.rows > 0 && self.plan.catalogue.lasting.contains(&&*table.schema);
        let gone =
            old.tables.iter().filter(|(name, table)| is_lasting(table) && old.place_of(name) != new.place_of(name));
        let gone = gone.filter_map(|(name, _)| Some((name.clone(), old.version(name)?)));
        old.earlier.clone().into_iter().chain(gone).collect()
    }
}
