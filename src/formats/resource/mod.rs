//! Lexical resources: WordNet database folders, tab files over one, WN-LMF, OBO, SKOS, and a plain table of synsets.

pub(super) mod database;
mod lmf;
pub mod lmf_writer;
mod multilingual;
mod obo;
mod ontology;
pub(super) mod plain;
mod skos;
mod table;
pub(super) mod xml;

use std::path::{Path, PathBuf};

use sensemill_base::{Error, Result};

use self::plain::plain_name;
use super::input::{files_in, read_head};
use crate::wordnet::{Draft, Wordnet};

/// A resource, with whatever the user should know about how it was read.
pub struct Resource {
    pub wordnet: Wordnet,
    pub notes: Vec<String>,
}

/// Reads a file, or a folder of files.
pub fn read_path(path: &Path, language: Option<&str>) -> Result<Resource> {
    read(&files_in(path)?, language)
}

/// Reads the files of one resource. `language` picks among the lexicons of WN-LMF, and among tab files.
pub fn read(files: &[PathBuf], language: Option<&str>) -> Result<Resource> {
    let (mut draft, mut notes) = (Draft::default(), Vec::new());
    if files.iter().any(|path| multilingual::is_tab_file(path)) {
        multilingual::read(files, language, &mut draft, &mut notes)?;
    } else if files.iter().any(|path| database::is_data_file(path)) {
        database::read(files, &mut draft)?;
    } else {
        // Published resources come in folders with a licence, a citation and a DTD.
        let mut lexicons = lmf::Lexicons::default();
        let others = ontology::read(files, language, &mut draft, &mut notes)?;
        let named = |ending| others.iter().filter(move |path| plain_name(path).ends_with(ending));
        let mut chosen: Vec<_> = [".xml", ".tsv", ".csv"].into_iter().flat_map(named).collect();
        if chosen.is_empty() && others.len() == files.len() {
            chosen.extend(files);
        }
        for path in chosen {
            if others.len() < files.len() && !is_resource(path)? {
                notes.push(format!("left out {}, which is no lexical resource", plain_name(path)));
                continue;
            }
            if is_xml(path)? { lexicons.read(path)? } else { table::read(path, &mut draft, &mut notes)? }
        }
        lexicons.add_to(&mut draft, language, &mut notes)?;
    }
    let (wordnet, left_out) = draft.finish()?;
    if wordnet.senses.is_empty() {
        let path = files.first().map_or(Path::new("wordnet"), PathBuf::as_path);
        return Err(Error::bad_file(path, "the lexical resource has no synset with a lemma"));
    }
    if let Some(example) = left_out.example {
        notes.push(format!(
            "left out {} senses and {} relations whose synset the resource does not define, such as `{example}`",
            left_out.senses, left_out.relations
        ));
    }
    Ok(Resource { wordnet, notes })
}

/// Whether the path is a resource, and not some other kind of gold file.
pub fn is_resource(path: &Path) -> Result<bool> {
    Ok(path.is_dir() || ontology::is_ontology(path)? || is_xml(path)? || table::has_header(path)?)
}

pub fn is_xml(path: &Path) -> Result<bool> {
    Ok(read_head(path)?.trim_start().starts_with('<'))
}
