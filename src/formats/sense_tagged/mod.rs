//! Text whose words carry WordNet senses: SemCor, the Princeton Gloss Corpus, and the XML of the all-words tasks.

mod all_words;
mod document;
mod glosstag;
mod keys;
mod semcor;

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

pub use document::{Document, TaggedWord};
pub use keys::{Keys, key_file_beside, read_keys};
use rayon::prelude::*;
use sensemill_base::{Error, Result};

use super::input::{damaged, extension, open_bytes, open_text, read_start};

/// The bytes in which a file shows its root element.
const HEAD_BYTES: u64 = 4096;

/// Reads the files of a corpus, which may be tar archives, and orders the documents by name. Files of other kinds, such
/// as a licence, are passed over. The senses of an all-words file come from the key file beside it.
pub fn read_corpus(files: &[PathBuf]) -> Result<Vec<Document>> {
    let read = |path: &PathBuf| {
        if matches!(extension(path).as_str(), "tar" | "tgz") {
            return read_archive(path);
        }
        let mut documents = read_documents(path, open_text(path)?)?;
        if documents.iter().flat_map(Document::words).any(|word| !word.id.is_empty()) {
            let lacking = || Error::bad_file(path, "its senses belong in a file NAME.gold.key.txt beside it");
            add_keys(&mut documents, &read_keys(&key_file_beside(path).ok_or_else(lacking)?)?);
        }
        Ok(documents)
    };
    let documents = files.par_iter().map(read).collect::<Result<Vec<_>>>()?;
    let mut documents: Vec<Document> = documents.into_iter().flatten().collect();
    if let Some(path) = files.first().filter(|_| documents.iter().flat_map(Document::words).all(|w| w.key.is_empty())) {
        let expected = "SemCor's tag files, the Gloss Corpus's merged XML, or NAME.data.xml beside NAME.gold.key.txt";
        return Err(Error::bad_file(path, format!("found no word with a sense; expected {expected}")));
    }
    documents.sort_by(|a, b| a.name.cmp(&b.name));
    documents.par_iter_mut().for_each(Document::lemmatize);
    Ok(documents)
}

/// Reads the XML of an all-words task. The words to disambiguate have an `id`.
pub fn read_task(path: &Path) -> Result<Vec<Document>> {
    all_words::read(path, open_text(path)?)
}

fn read_archive(path: &Path) -> Result<Vec<Document>> {
    let (mut archive, mut documents) = (tar::Archive::new(open_bytes(path)?), Vec::new());
    let broken = |cause| Error::bad_file(path, damaged(cause));
    for entry in archive.entries().map_err(broken)? {
        let entry = entry.map_err(broken)?;
        let member = path.join(entry.path().map_err(broken)?);
        documents.extend(read_documents(&member, BufReader::new(entry))?);
    }
    Ok(documents)
}

fn read_documents(path: &Path, mut text: impl BufRead) -> Result<Vec<Document>> {
    let head = read_start(&mut text, HEAD_BYTES, path)?;
    let (start, text) = (String::from_utf8_lossy(&head), head.as_slice().chain(text));
    let mut tags = start.trim_start().strip_prefix('<').unwrap_or_default().split('<');
    let root = tags.find(|tag| tag.starts_with(char::is_alphabetic)).unwrap_or_default();
    match root.split(|letter: char| !letter.is_alphabetic()).next() {
        Some("contextfile") => semcor::read(path, text),
        Some("wordnet") => glosstag::read(path, text),
        Some("corpus") => all_words::read(path, text),
        _ => Ok(Vec::new()),
    }
}

fn add_keys(documents: &mut [Document], keys: &Keys) {
    for word in documents.iter_mut().flat_map(|document| &mut document.sentences).flatten() {
        word.key = keys.get(&word.id).map(|keys| keys[0].clone()).unwrap_or_default();
    }
}
