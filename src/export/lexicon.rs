//! The tables that answer questions about words, in one file that can be handed over. It has no text of the corpus.

mod coarse;
mod rewrite;

use std::collections::BTreeMap;

use rayon::prelude::*;
use sensemill_base::{AtPath, Error, Result};
use sensemill_table::{Batch, Table};

use self::coarse::Coarsener;
use self::rewrite::{Cut, rewrite};
use super::format::{Format, Layout, Source};
use crate::build::Tables;
use crate::build::senses::NEAR_MEMBERS;
use crate::formats::output::Sink;
use crate::lexicon::entry::word::SHOWN;
use crate::lexicon::wsd::has_centres;

pub const FORMAT: Format = Format { name: "lexicon", layout: Layout::File, write };

/// The schemas of the tables that are written anew, and of those that are copied as they are. Any other table is left
/// out, so that a new one which quotes the corpus cannot slip in.
const REWRITTEN: &str = "abbreviations class_labels classes cue_vectors forms hypernyms keywords lemmas multiwords \
    noisy_hypernyms removed_hypernyms sense_centres sense_clues sense_counts sense_hypernyms sense_summary senses shards \
    synonyms term_variants terminology thesaurus use_clusters word_features wordnet_links wordnet_relations \
    wordnet_senses wordnet_synsets wordnet_types words";
const COPIED: &str = "context_vectors node_edges node_vectors nodes projection sense_profiles sense_vectors stop_words \
    supplied_model synset_collocations synset_vectors synsets taxonomy taxonomy_changes unplaced_terms vectors";

const LABELS_SHOWN: usize = 5;

/// None for a table that is left out. Only the model of uses can do without features, and without all clues and members.
fn cut_of(schema: &str, table: &Table, tables: &Tables, has_centres: bool) -> Option<Cut> {
    let best = |keys, rows| Cut { keys, rows, ..Cut::NOTHING };
    Some(match schema {
        "shards" => best(&[], 1),
        "thesaurus" => best(&["word", "pos"], SHOWN),
        "sense_hypernyms" if has_centres && tables.has("hypernyms") => return None,
        "sense_hypernyms" => best(&["sense"], LABELS_SHOWN),
        // With only its best few, two words would seem to share none.
        "word_features" if has_centres => return None,
        "sense_clues" if has_centres => Cut { exact: 0, ..best(&["sense"], SHOWN) },
        "senses" if has_centres => Cut { exact: SHOWN, ..best(&["sense"], NEAR_MEMBERS) },
        "forms" => Cut { keeps: tells_of_its_word, ..Cut::NOTHING },
        "wordnet_types" if table.has_column("shown") => {
            Cut { keeps: |batch, row| batch.int32("shown")[row] != 0, ..Cut::NOTHING }
        }
        _ => Cut::NOTHING,
    })
}

/// Half of all forms were seen once and are spelled as their word, which a lookup finds without them.
fn tells_of_its_word(forms: &Batch, row: usize) -> bool {
    forms.int64("count")[row] > 1 || !forms.text("form").get(row).eq_ignore_ascii_case(forms.text("word").get(row))
}

fn write(&Source { build, tables, options, .. }: &Source, sink: &mut Sink) -> Result<()> {
    if options.to.is_none() {
        return Err(Error::Usage("a lexicon is not text; name its file with --to".into()));
    }
    let (scratch, has_centres) = (tempfile::tempdir().at(&std::env::temp_dir())?, has_centres(tables)?);
    // One that was exported before is as small as it should get.
    let is_packed = build.folder().is_file();
    let coarsener = (has_centres && !is_packed).then(|| Coarsener::new(tables)).transpose()?;
    let (mut folders, mut parts) = (BTreeMap::new(), Vec::new());
    for (name, record) in &build.manifest().tables {
        let is_among = |list: &str| list.split_whitespace().any(|schema| schema == record.schema);
        if is_among(COPIED) || is_among(REWRITTEN) && is_packed {
            build.table(name)?.verify()?;
            folders.insert(name.clone(), build.table_folder(name)?);
        } else if is_among(REWRITTEN) {
            let (table, folder) = (build.table(name)?, scratch.path().join(name));
            let Some(cut) = cut_of(&record.schema, &table, tables, has_centres) else { continue };
            std::fs::create_dir(&folder).at(&folder)?;
            // Its parts are joined, as many small files compress badly, and take the names of the first ones.
            let files = record.files.keys().map(|file| folder.join(file));
            parts.extend(
                rewrite::stretches(&table)
                    .into_iter()
                    .zip(files)
                    .map(|(range, file)| (name, table.clone(), range, cut, file)),
            );
            folders.insert(name.clone(), folder);
        }
    }
    parts.into_par_iter().with_max_len(1).try_for_each(|(name, table, range, cut, file)| {
        rewrite(&table, range, (cut, coarsener.as_ref()), build.schema(name)?, file)
    })?;
    build.pack(&folders, sink.out, sink.path)
}
