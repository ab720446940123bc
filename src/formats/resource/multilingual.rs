//! The tab files of the Open Multilingual Wordnet, which give a language's words for the synsets of WordNet 3.0.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use sensemill_base::{Error, Result, Set};

use super::database;
use super::plain::{plain_name, squeeze};
use crate::formats::corpus::language;
use crate::formats::input::for_each_line;
use crate::wordnet::{Draft, SenseEntry};

const PARTS: [(&str, &str); 5] =
    [("n", "nouns"), ("v", "verbs"), ("a", "adjectives"), ("s", "adjectives"), ("r", "adverbs")];
const GET_PRINCETON: &str = "`sensemill fetch wordnet` gets Princeton's own WordNet 3.0";

pub(super) fn is_tab_file(path: &Path) -> bool {
    let is_headed_table = || super::table::has_header(path).unwrap_or(false);
    plain_name(path).ends_with(".tab") && !is_headed_table()
}

struct Row {
    synset: String,
    part: &'static str,
    form: String,
}

/// Takes the structure and the glosses from the database among `files`, and the words from the tab files. With
/// `language`, only from those of that one.
pub(super) fn read(
    files: &[PathBuf],
    language: Option<&str>,
    draft: &mut Draft,
    notes: &mut Vec<String>,
) -> Result<()> {
    let tabs: Vec<&PathBuf> = files.iter().filter(|path| is_tab_file(path)).collect();
    if !files.iter().any(|path| database::is_data_file(path)) {
        let cause = format!("a tab file has only words; give WordNet's database folder with it. {GET_PRINCETON}");
        return Err(Error::bad_file(tabs[0], cause));
    }
    database::read_structure(files, draft)?;
    let (mut seen, mut totals) = (Set::default(), BTreeMap::<&str, [usize; 2]>::new());
    for path in &tabs {
        for Row { synset, part, form } in read_rows(path, language)? {
            // An offset is a place in a file. One that has moved names no other synset, but the middle of a line.
            let synset = draft.defined(&synset);
            totals.entry(part).or_default()[usize::from(synset.is_none())] += 1;
            if let Some(synset) = synset.filter(|&synset| seen.insert((synset, form.clone()))) {
                draft.add_sense(synset, SenseEntry { form: &form, ..Default::default() });
            }
        }
    }
    if totals.is_empty() {
        let wanted = language.map(|code| format!(" in the language `{code}`")).unwrap_or_default();
        return Err(Error::bad_file(tabs[0], format!("it has no lemma{wanted}")));
    }
    // In another version of WordNet nearly all offsets differ, and the few that agree do so by chance.
    if totals.get("nouns").is_some_and(|[found, missing]| missing > found) {
        let cause = format!("its offsets are not those of the WordNet that was given with it. {GET_PRINCETON}");
        return Err(Error::bad_file(tabs[0], cause));
    }
    let describe = |(part, [found, missing]): (&&str, &[usize; 2])| format!("{missing} of {} {part}", found + missing);
    let left_out: Vec<String> = totals.iter().filter(|(_, [_, missing])| *missing > 0).map(describe).collect();
    if !left_out.is_empty() {
        notes.push(format!(
            "left out {}, for which this copy of WordNet has other offsets, as Debian's has; {GET_PRINCETON}",
            left_out.join(" and ")
        ));
    }
    Ok(())
}

/// The first line, such as `# WOLF<TAB>fra<TAB>URL<TAB>LICENCE`, names the language. A row is `OFFSET-POS`, a kind such
/// as `fra:lemma`, and a value.
fn read_rows(path: &Path, wanted: Option<&str>) -> Result<Vec<Row>> {
    let (mut rows, mut own) = (Vec::new(), None);
    for_each_line(path, |line| {
        let fields: Vec<&str> = line.split('\t').map(str::trim).collect();
        if fields[0].starts_with('#') || line.trim().is_empty() {
            own = own.take().or_else(|| language::code(fields.get(1)?));
            return Ok(());
        }
        let [id, kind, form, ..] = fields[..] else {
            return Err("a row needs a synset, a kind such as `fra:lemma`, and a word, with tabs between them".into());
        };
        let (offset, letter) = id.split_once('-').unwrap_or((id, ""));
        let part = PARTS.iter().find(|part| letter.eq_ignore_ascii_case(part.0));
        let (Ok(offset), Some(&(letter, part))) = (offset.parse::<u32>(), part) else {
            return Err(format!("`{id}` is not a synset's offset and part of speech, such as `02084071-n`"));
        };
        let (code, kind) =
            kind.split_once(':').map_or((own.clone(), kind), |(code, kind)| (language::code(code), kind));
        let is_wanted = wanted.is_none() || code.is_none() || code == wanted.and_then(language::code);
        // Some wordnets write "GAP!" where their language has no word.
        if is_wanted && kind.eq_ignore_ascii_case("lemma") && !form.is_empty() && !form.ends_with("GAP!") {
            let synset = database::synset_id(&format!("{offset:08}"), letter);
            rows.push(Row { synset, part, form: squeeze(&form.replace('_', " ")) });
        }
        Ok(())
    })?;
    Ok(rows)
}
