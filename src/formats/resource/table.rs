//! The plain table of `docs/wordnet.md`: a header, then a synset a row.

use std::path::Path;

use sensemill_base::{Error, Result};
use sensemill_text::Pos;

use super::plain::squeeze;
use crate::formats::delimited::{Sheet, column};
use crate::wordnet::{Draft, HYPERNYM, SenseEntry, pos_of_letter};

const SYNSET: &[&str] = &["synset"];
const LEMMAS: &[&str] = &["lemmas"];
/// The columns that list synsets, and the relation that each stands for.
const RELATIONS: [(&[&str], &str); 4] = [
    (&["hypernyms", "hypernym"], HYPERNYM),
    (&["instance_hypernyms", "instance_hypernym"], "instance_hypernym"),
    (&["hyponyms", "hyponym"], "hyponym"),
    (&["related"], "also"),
];

fn find_header(path: &Path) -> Result<Option<Sheet<'_>>> {
    Ok(Sheet::headed(path, |row| column(row, SYNSET).and(column(row, LEMMAS)))?.map(|(sheet, _)| sheet))
}

pub(super) fn has_header(path: &Path) -> Result<bool> {
    Ok(find_header(path)?.is_some())
}

pub(super) fn read(path: &Path, draft: &mut Draft, notes: &mut Vec<String>) -> Result<()> {
    let Some(table) = find_header(path)? else {
        let cause = "this is not a lexical resource: give a WordNet folder that holds `data.noun`, WN-LMF XML, \
                     OBO, SKOS, or a table with the columns `synset` and `lemmas`";
        return Err(Error::bad_file(path, cause));
    };
    let header = table.header();
    let columns @ [synset, lemmas, pos, gloss] =
        [SYNSET, LEMMAS, &["pos"], &["gloss"]].map(|names| column(&header, names));
    let relations = RELATIONS.map(|(names, relation)| (column(&header, names), relation));
    let read: Vec<_> = relations.iter().map(|&(at, _)| at).chain(columns).collect();
    for (_, name) in header.iter().enumerate().filter(|&(at, name)| !name.is_empty() && !read.contains(&Some(at))) {
        notes.push(format!("the resource's column `{name}` has no meaning here and is not read"));
    }

    table.for_each_row(|row| {
        let cell = |at: Option<usize>| at.and_then(|at| row.get(at).copied()).unwrap_or("");
        let items = |at| cell(at).split('|').map(str::trim).filter(|item| !item.is_empty());
        if cell(synset).is_empty() || Some(row.len()) <= lemmas {
            return Err("the row needs a `synset`, and a cell for its `lemmas`".into());
        }
        let synset = draft.mention(cell(synset));
        draft.define(synset, part_of_speech(cell(pos))?, &squeeze(cell(gloss)))?;
        for form in items(lemmas) {
            draft.add_sense(synset, SenseEntry { form: &squeeze(form), ..Default::default() });
        }
        for (at, relation) in relations {
            for target in items(at) {
                let target = draft.mention(target);
                draft.relate(synset, relation, target);
            }
        }
        Ok(())
    })
}

fn part_of_speech(cell: &str) -> Result<Pos, String> {
    match cell.to_lowercase().as_str() {
        "" | "noun" | "propn" => Ok(Pos::Noun),
        "verb" => Ok(Pos::Verb),
        "adj" | "adjective" => Ok(Pos::Adj),
        "adv" | "adverb" => Ok(Pos::Adv),
        "x" => Ok(Pos::X),
        letter => pos_of_letter(letter).ok_or_else(|| {
            format!("`{cell}` is not a part of speech: write NOUN, VERB, ADJ, ADV or X, or n, v, a or r")
        }),
    }
}
