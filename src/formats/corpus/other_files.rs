//! The files that lie among a corpus's texts and are none.

use std::path::Path;

use sensemill_base::{Error, Result};

use super::format::Format;
use super::options::Options;
use super::{json, sniff};
use crate::formats::input::{extension, read_head};

/// What comes with pages and their sources.
const ASSETS: &str = "png jpg jpeg gif webp ico svg eps woff woff2 ttf mp3 mp4 css scss js mjs ts map \
    py pyc c h cpp java rs go sh bat ipynb toml yaml yml ini cfg conf lock inv";
/// These may well hold text, which another program must take out.
const DOCUMENTS: &str = "pdf doc docx odt rtf epub ppt pptx xls xlsx zip tar tgz 7z rar";

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Text,
    Asset,
    Unreadable,
}

/// The files to read, by their places among those given, and notes on the others.
pub struct Choice {
    pub places: Vec<usize>,
    pub notes: Vec<String>,
}

/// `files` have their sizes. With a format given, or with no text among them, all are read, and a fault is then named.
pub fn choose_files(files: &[(&Path, u64)], options: &Options) -> Result<Choice> {
    let is_guessed = options.format == Format::Auto;
    let mut kinds: Vec<Kind> =
        files.iter().map(|file| if is_guessed { kind_of(file.0, options) } else { Kind::Text }).collect();
    if !kinds.contains(&Kind::Text) {
        let first = if kinds.contains(&Kind::Unreadable) { Kind::Unreadable } else { Kind::Asset };
        kinds.iter_mut().filter(|kind| **kind == first).for_each(|kind| *kind = Kind::Text);
    }
    let places = |wanted| (0..files.len()).filter(|&at| kinds[at] == wanted).collect::<Vec<_>>();
    let bytes = |kind| places(kind).iter().map(|&at| files[at].1).sum::<u64>();
    let largest = |kind| places(kind).into_iter().map(|at| files[at]).max_by_key(|file| file.1).map(|file| file.0);
    if let Some(path) = largest(Kind::Unreadable).filter(|_| bytes(Kind::Unreadable) > bytes(Kind::Text)) {
        let cause = "most of the corpus is in files like this, whose text cannot be read. Convert or unpack them, set \
                     `sentences.column` for JSON, or name only the other files with a glob";
        return Err(Error::bad_file(path, cause));
    }
    let note = |(kind, what)| {
        let (count, example) = (places(kind).len(), largest(kind)?.file_name()?.display());
        Some(format!("left out {what}: {count}, such as {example}"))
    };
    let reasons = [(Kind::Asset, "files that are not prose"), (Kind::Unreadable, "files whose text cannot be read")];
    Ok(Choice { places: places(Kind::Text), notes: reasons.into_iter().filter_map(note).collect() })
}

/// A file that cannot be opened counts as text: reading it will say why.
fn kind_of(path: &Path, options: &Options) -> Kind {
    let extension = extension(path);
    let is_among = |list: &str| list.split_whitespace().any(|known| known == extension);
    if is_among(ASSETS) {
        return Kind::Asset;
    }
    if is_among(DOCUMENTS) {
        return Kind::Unreadable;
    }
    let is_named_as_text =
        matches!(&*extension, "" | "txt") || Format::of_name(path) != Format::Auto && extension != "json";
    let Some(head) = (!is_named_as_text).then(|| read_head(path).ok()).flatten() else { return Kind::Text };
    match sniff::format_of(path, &head, options) {
        Ok(Format::Parquet) => Kind::Text,
        _ if head.contains('\0') => Kind::Unreadable,
        Ok(Format::Jsonl) if extension == "json" && !json::has_text(&head, options) => Kind::Unreadable,
        Err(_) if extension == "xml" => Kind::Unreadable,
        _ => Kind::Text,
    }
}
