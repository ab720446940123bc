//! WordNet's own files, as `wndb(5WN)` describes them: `data.*`, and if present `index.*` and `cntlist.rev`.

use std::path::{Path, PathBuf};
use std::str::{FromStr, SplitAsciiWhitespace};

use sensemill_base::{Interner, Map, Result, Strings};

use super::plain::plain_name;
use crate::formats::input::for_each_line;
use crate::wordnet::{Draft, MARKERS, SenseEntry, pos_of_letter};

pub const PARTS: [&str; 4] = ["noun", "verb", "adj", "adv"];
/// In the order of their numbers in a sense key.
const SYNSET_TYPES: [&str; 5] = ["n", "v", "a", "r", "s"];

fn is_named(path: &Path, prefix: &str) -> bool {
    plain_name(path).strip_prefix(prefix).is_some_and(|part| PARTS.contains(&part))
}

pub(super) fn is_data_file(path: &Path) -> bool {
    is_named(path, "data.")
}

/// A lemma of a synset. A satellite's key needs its head synset, which may come later in the file.
struct Member {
    synset: u32,
    synset_type: usize,
    lexicographer_file: u8,
    lex_id: u32,
    head: Option<u32>,
}

#[derive(Default)]
struct Reader {
    members: Vec<Member>,
    /// For each member, as the file writes it.
    lemmas: Strings,
    first_members: Map<u32, u32>,
    index_lemmas: Interner,
    /// By a lemma's id in `index_lemmas` and a synset.
    ranks: Map<(u32, u32), u32>,
    counts: Map<String, u32>,
}

pub(super) fn read(files: &[PathBuf], draft: &mut Draft) -> Result<()> {
    let mut reader = Reader::default();
    for path in files {
        if is_data_file(path) {
            for_each_record(path, |line| reader.synset(line, draft))?;
        } else if is_named(path, "index.") {
            for_each_record(path, |line| reader.index_entry(line, draft))?;
        } else if plain_name(path) == "cntlist.rev" {
            for_each_record(path, |line| tagged_count(line).map(|(key, count)| _ = reader.counts.insert(key, count)))?;
        }
    }
    reader.add_senses(draft);
    Ok(())
}

/// Reads the synsets and their relations, without their words.
pub(super) fn read_structure(files: &[PathBuf], draft: &mut Draft) -> Result<()> {
    let mut reader = Reader::default();
    let mut data = files.iter().filter(|path| is_data_file(path));
    data.try_for_each(|path| for_each_record(path, |line| reader.synset(line, draft)))
}

/// The lines of the licence begin with a space.
pub fn for_each_record(path: &Path, mut read: impl FnMut(&str) -> Result<(), String>) -> Result<()> {
    for_each_line(path, |line| if line.starts_with(' ') { Ok(()) } else { read(line) })
}

/// A line of a data file.
pub struct Synset<'a> {
    offset: &'a str,
    pub lexicographer_file: u8,
    letter: &'a str,
    /// Each without a marker such as `(p)`, and with its `lex_id`.
    pub words: Vec<(&'a str, u32)>,
    pointers: Fields<'a>,
    gloss: &'a str,
}

impl<'a> Synset<'a> {
    pub fn parse(line: &'a str) -> Result<Self, String> {
        let (fields, gloss) = line.split_once(" |").ok_or("the synset has no `|`; the file may be cut short")?;
        let mut fields = Fields(fields.split_ascii_whitespace());
        let (offset, lexicographer_file) = (fields.text("offset")?, fields.number("lexicographer file")?);
        let (letter, mut words) = (fields.text("part of speech")?, Vec::new());
        for _ in 0..fields.hexadecimal("number of words")? {
            words.push((without_marker(fields.text("word")?), fields.hexadecimal("word's lex_id")?));
        }
        Ok(Self { offset, lexicographer_file, letter, words, pointers: fields, gloss })
    }
}

/// A line of `cntlist.rev`: a sense key, and how often that sense was tagged.
pub fn tagged_count(line: &str) -> Result<(String, u32), String> {
    let mut fields = Fields(line.split_ascii_whitespace());
    // Unlike other sense keys, those of this file keep the marker of a satellite's head.
    let key = MARKERS.iter().fold(fields.text("sense key")?.to_owned(), |key, marker| key.replace(marker, ""));
    fields.text("sense number")?;
    Ok((key, fields.number("count")?))
}

impl Reader {
    fn synset(&mut self, line: &str, draft: &mut Draft) -> Result<(), String> {
        let Synset { offset, lexicographer_file, letter, words, pointers: mut fields, gloss } = Synset::parse(line)?;
        let unknown = || format!("`{letter}` is not a part of speech");
        let synset_type = SYNSET_TYPES.iter().position(|known| *known == letter).ok_or_else(unknown)?;
        let synset = mention(draft, offset, letter);
        draft.define(synset, pos_of_letter(letter).ok_or_else(unknown)?, gloss.trim())?;

        let first = self.members.len();
        for (word, lex_id) in words {
            let member = self.lemmas.push(word);
            self.first_members.entry(synset).or_insert(member);
            self.members.push(Member { synset, synset_type, lexicographer_file, lex_id, head: None });
        }
        for _ in 0..fields.number::<u32>("number of pointers")? {
            let symbol = fields.text("pointer")?;
            let target = mention(draft, fields.text("pointer's offset")?, fields.text("pointer's part of speech")?);
            fields.text("pointer's words")?;
            draft.relate(synset, relation(symbol), target);
            if letter == "s" && symbol == "&" {
                self.members[first..].iter_mut().for_each(|member| member.head = Some(target));
            }
        }
        Ok(())
    }

    fn index_entry(&mut self, line: &str, draft: &mut Draft) -> Result<(), String> {
        let mut fields = Fields(line.split_ascii_whitespace());
        let (lemma, letter) = (fields.text("lemma")?, fields.text("part of speech")?);
        let synsets: u32 = fields.number("number of synsets")?;
        if synsets > 1 {
            let lemma = self.index_lemmas.intern(lemma);
            // The pointer symbols are followed by two counts, and those by the offsets.
            let symbols: u16 = fields.number("number of pointers")?;
            fields.0.nth(usize::from(symbols) + 1);
            for rank in 1..=synsets {
                self.ranks.insert((lemma, mention(draft, fields.text("offset")?, letter)), rank);
            }
        }
        Ok(())
    }

    fn add_senses(&self, draft: &mut Draft) {
        for (member, written) in self.members.iter().zip(self.lemmas.iter()) {
            let lemma = written.to_lowercase();
            let head = member.head.and_then(|head| self.first_members.get(&head)).map_or(":".into(), |&head| {
                format!("{}:{:02}", self.lemmas[head].to_lowercase(), self.members[head as usize].lex_id)
            });
            let Member { synset, synset_type, lexicographer_file, lex_id, .. } = *member;
            let key = format!("{lemma}%{}:{lexicographer_file:02}:{lex_id:02}:{head}", synset_type + 1);
            let rank =
                self.index_lemmas.id(&lemma).and_then(|lemma| self.ranks.get(&(lemma, synset))).map_or(1, |r| *r);
            let count = self.counts.get(&key).copied().unwrap_or(0);
            draft.add_sense(synset, SenseEntry { form: &written.replace('_', " "), key: &key, rank, count });
        }
    }
}

fn mention(draft: &mut Draft, offset: &str, letter: &str) -> u32 {
    draft.mention(&synset_id(offset, letter))
}

/// Satellites share the offsets of adjectives, and pointers call them `a`.
pub(super) fn synset_id(offset: &str, letter: &str) -> String {
    [offset, "-", if letter == "s" { "a" } else { letter }].concat()
}

fn without_marker(word: &str) -> &str {
    MARKERS.iter().find_map(|marker| word.strip_suffix(marker)).unwrap_or(word)
}

/// A pointer's name in WN-LMF.
fn relation(symbol: &str) -> &'static str {
    match symbol {
        "@" => "hypernym",
        "~" => "hyponym",
        "@i" => "instance_hypernym",
        "~i" => "instance_hyponym",
        "!" => "antonym",
        "#m" => "holo_member",
        "#s" => "holo_substance",
        "#p" => "holo_part",
        "%m" => "mero_member",
        "%s" => "mero_substance",
        "%p" => "mero_part",
        "=" => "attribute",
        "+" => "derivation",
        ";c" => "domain_topic",
        "-c" => "has_domain_topic",
        ";r" => "domain_region",
        "-r" => "has_domain_region",
        ";u" => "exemplifies",
        "-u" => "is_exemplified_by",
        "*" => "entails",
        ">" => "causes",
        "^" => "also",
        "&" | "$" => "similar",
        "<" => "participle",
        "\\" => "pertainym",
        _ => "other",
    }
}

struct Fields<'a>(SplitAsciiWhitespace<'a>);

impl<'a> Fields<'a> {
    fn text(&mut self, what: &str) -> Result<&'a str, String> {
        self.0.next().ok_or_else(|| format!("the line ends before its {what}"))
    }

    fn number<T: FromStr>(&mut self, what: &str) -> Result<T, String> {
        let text = self.text(what)?;
        text.parse().map_err(|_| format!("the {what} is `{text}`, not a number"))
    }

    fn hexadecimal(&mut self, what: &str) -> Result<u32, String> {
        let text = self.text(what)?;
        u32::from_str_radix(text, 16).map_err(|_| format!("the {what} is `{text}`, not a hexadecimal number"))
    }
}
