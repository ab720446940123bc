//! SemEval-2007 task 10 and CoInCo, in their own XML and as Melamud, Levy and Dagan prepared them.
//!
//! A set is spread over the files of a folder. Naming one of them picks its items, and the others complete them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use sensemill_base::{Error, Map, Result};
use sensemill_text::{Pos, normal};

use super::answers::{Key, Line, key, lemma_of};
use super::parse_pos;
use crate::formats::input::{extension, files_beside, open_text, read_head, read_start};
use crate::substitute::Occurrence;

pub struct Item {
    /// Such as `bright.a`.
    pub target: String,
    /// Its candidates are all gold substitutes of its target in the set.
    pub occurrence: Occurrence,
    /// Each with the number of people who gave it.
    pub gold: Vec<(String, u32)>,
}

/// What one file says of an item.
struct Record {
    target: String,
    id: String,
    context: Option<(String, Range<usize>)>,
    gold: Vec<(String, u32)>,
}

/// In the order in which they are trusted: the prepared texts have lost their capitals.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Layout {
    Gold,
    SemEval,
    CoInCo,
    Prepared,
}

/// The items that have gold substitutes, in the order of their ids.
pub fn read(path: &Path) -> Result<Vec<Item>> {
    let (mut all, mut picked) = (Map::<Key, Record>::default(), BTreeSet::new());
    for (layout, file) in files_of_set(path)? {
        for record in layout.read(&file)? {
            let key = key(&record.target, &record.id);
            if path.is_dir() || file == path {
                picked.insert((record.id.len(), record.id.clone(), key.clone()));
            }
            let known = all.entry(key).or_insert(Record { context: None, gold: Vec::new(), ..record });
            known.context = known.context.take().or(record.context);
            if known.gold.is_empty() {
                known.gold = record.gold;
            }
        }
    }
    let mut candidates = BTreeMap::<&str, BTreeSet<&String>>::new();
    for record in all.values() {
        candidates.entry(filed_under(&record.target)).or_default().extend(record.gold.iter().map(|(word, _)| word));
    }
    let item = |Record { target, id, context, gold }: &Record| {
        let lacking = format!("no XML or `.preprocessed` file beside it has the text of `{target} {id}`");
        let (text, span) = context.clone().ok_or_else(|| Error::bad_file(path, lacking))?;
        let pos = target.rsplit('.').next().and_then(|letter| parse_pos(letter).ok()).unwrap_or(Pos::X);
        let candidates = candidates[filed_under(target)].iter().copied().cloned().collect();
        let occurrence =
            Occurrence { id: id.clone(), text, span, lemma: lemma_of(target).to_lowercase(), pos, candidates };
        Ok(Item { target: target.clone(), occurrence: occurrence.detokenized(), gold: gold.clone() })
    };
    let records = picked.iter().map(|(_, _, key)| &all[key]).filter(|record| !record.gold.is_empty());
    let items = records.map(item).collect::<Result<Vec<_>>>()?;
    if items.is_empty() {
        return Err(Error::bad_file(path, "found no gold substitutes: expected the files of SemEval-2007 or CoInCo"));
    }
    Ok(items)
}

/// Those that `read` takes the set from.
pub fn files(path: &Path) -> Result<Vec<PathBuf>> {
    Ok(files_of_set(path)?.into_iter().map(|(_, file)| file).collect())
}

/// `bar.n` for `bar.n.v`.
fn filed_under(target: &str) -> &str {
    target.get(..lemma_of(target).len() + ".n".len()).unwrap_or(target)
}

fn files_of_set(path: &Path) -> Result<Vec<(Layout, PathBuf)>> {
    let mut files = Vec::new();
    if !path.is_dir() {
        files.push((Layout::of(path)?.unwrap_or(Layout::Gold), path.to_owned()));
    }
    for file in files_beside(&if path.is_dir() { path.join("any") } else { path.to_owned() }) {
        let is_of_a_set = ["xml", "preprocessed", "gold"].contains(&extension(&file).as_str())
            || file.file_stem().is_some_and(|stem| stem == "gold");
        if is_of_a_set && file != path {
            files.extend(Layout::of(&file)?.map(|layout| (layout, file)));
        }
    }
    // The named file comes first among its like.
    files.sort_by_key(|(layout, file)| (*layout, file != path, file.clone()));
    Ok(files)
}

impl Layout {
    fn of(path: &Path) -> Result<Option<Self>> {
        let head = read_head(path)?;
        let marks = [("<lexelt", Self::SemEval), ("<targetsentence", Self::CoInCo), (" :: ", Self::Gold)];
        let marked = marks.into_iter().find(|(mark, _)| head.contains(mark)).map(|(_, layout)| layout);
        Ok(marked.or((extension(path) == "preprocessed").then_some(Self::Prepared)))
    }

    fn read(self, path: &Path) -> Result<Vec<Record>> {
        // The published files hold a few bytes of Latin-1.
        let bytes = read_start(&mut open_text(path)?, u64::MAX, path)?;
        let text = String::from_utf8_lossy(&bytes);
        let by_line = |parse: fn(&str) -> Result<Record, String>| {
            let lines =
                (1..).zip(text.lines().flat_map(|line| line.split('\r'))).filter(|(_, line)| !line.trim().is_empty());
            lines.map(|(number, line)| parse(line).map_err(|cause| Error::bad_line(path, number, cause))).collect()
        };
        match self {
            Self::Gold => by_line(gold_line),
            Self::Prepared => {
                by_line(|line| prepared_line(line).ok_or("expected a target, an id, its place and a text".into()))
            }
            Self::SemEval => {
                semeval(&text).ok_or_else(|| Error::bad_file(path, "an instance lacks its id, context or head"))
            }
            Self::CoInCo => coinco(&text).map_err(|cause| Error::bad_file(path, cause)),
        }
    }
}

fn gold_line(line: &str) -> Result<Record, String> {
    let line = normal(line);
    let Line { target, id, entries } = Line::parse(&line)?;
    let counted = |entry: &str| {
        let (word, count) = entry.rsplit_once(' ').unwrap_or(("", entry));
        let count = count.parse().map_err(|_| format!("`{entry}` is not a substitute and its count"))?;
        Ok((word.trim().to_lowercase(), count))
    };
    let mut gold = entries.into_iter().map(counted).collect::<Result<Vec<_>, String>>()?;
    // `pn` marks the target as part of a name.
    gold.retain(|(word, _)| !["", "pn"].contains(&word.as_str()));
    Ok(Record { target: target.into(), id: id.into(), context: None, gold })
}

fn around(before: &str, target: &str, after: &str) -> Option<(String, Range<usize>)> {
    Some(([before, target, after].concat(), before.len()..before.len() + target.len()))
}

fn among(tokens: &[impl AsRef<str>], at: usize) -> Option<(String, Range<usize>)> {
    let tokens: Vec<&str> = tokens.iter().map(AsRef::as_ref).collect();
    let target = tokens.get(at)?;
    around(&(tokens[..at].join(" ") + " "), target, &format!(" {}", tokens[at + 1..].join(" ")))
}

fn prepared_line(line: &str) -> Option<Record> {
    let [target, id, place, text] = line.splitn(4, '\t').collect::<Vec<_>>().try_into().ok()?;
    let context = among(&text.split(' ').collect::<Vec<_>>(), place.parse().ok()?)?;
    Some(Record { target: target.into(), id: id.into(), context: Some(context), gold: Vec::new() })
}

/// The file only looks like XML: its tokenizer cut references in two, as in `&#8221 ;`.
fn semeval(text: &str) -> Option<Vec<Record>> {
    let unescaped = |text: &str| {
        let mended = text.split('&').map(|part| match part.split_once(" ;") {
            Some((code, rest)) if code.starts_with('#') && !code.contains([' ', ';']) => format!("{code};{rest}"),
            _ => part.to_owned(),
        });
        html_escape::decode_html_entities(&mended.collect::<Vec<_>>().join("&")).into_owned()
    };
    let mut records = Vec::new();
    for word in text.split("<lexelt item=\"").skip(1) {
        let (target, instances) = word.split_once('"')?;
        for instance in instances.split("<instance id=\"").skip(1) {
            let (id, rest) = instance.split_once('"')?;
            let (before, rest) = rest.split_once("<context>")?.1.split_once("</context>")?.0.split_once("<head>")?;
            let (head, after) = rest.split_once("</head>")?;
            let context = around(&unescaped(before), &unescaped(head), &unescaped(after));
            records.push(Record { target: target.into(), id: id.into(), context, gold: Vec::new() });
        }
    }
    Some(records)
}

/// Leaves out the targets that the authors mark as problematic.
fn coinco(text: &str) -> Result<Vec<Record>, Box<dyn std::error::Error>> {
    let attribute = |tag: &BytesStart, name: &str| -> Result<String, Box<dyn std::error::Error>> {
        let value = tag.try_get_attribute(name)?.ok_or_else(|| format!("an element lacks `{name}`"))?;
        Ok(html_escape::decode_html_entities(&value.value).into_owned())
    };
    let (mut reader, mut records) = (Reader::from_str(text), Vec::new());
    let (mut tokens, mut targets) = (Vec::new(), Vec::<(usize, Record)>::new());
    loop {
        match reader.read_event()? {
            Event::Start(tag) | Event::Empty(tag) if tag.name().as_ref() == "token" => {
                if attribute(&tag, "problematic").is_ok_and(|value| value == "no") {
                    let letter = attribute(&tag, "posMASC")?.chars().next().unwrap_or('X');
                    let (target, id) = (format!("{}.{letter}", attribute(&tag, "lemma")?), attribute(&tag, "id")?);
                    targets.push((tokens.len(), Record { target, id, context: None, gold: Vec::new() }));
                }
                tokens.push(attribute(&tag, "wordform")?);
            }
            Event::Start(tag) | Event::Empty(tag) if tag.name().as_ref() == "subst" => {
                if let Some((_, record)) = targets.last_mut().filter(|(at, _)| at + 1 == tokens.len()) {
                    record.gold.push((attribute(&tag, "lemma")?.to_lowercase(), attribute(&tag, "freq")?.parse()?));
                }
            }
            Event::End(tag) if tag.name().as_ref() == "tokens" => {
                records.extend(targets.drain(..).map(|(at, record)| Record { context: among(&tokens, at), ..record }));
                tokens.clear();
            }
            Event::Eof => return Ok(records),
            _ => {}
        }
    }
}
