//! The parts of a WordNet database folder that a tagger and lemmatiser can use.

use std::path::Path;

use super::input::for_each_line;
use crate::base::{Map, Result};
use crate::text::{WordClass, WordLists};

pub fn read(folder: &Path) -> Result<WordLists> {
    let mut uses = read_uses(&folder.join("cntlist.rev"))?;
    let mut senses = Vec::new();
    let mut irregular = Vec::new();
    for (class, name) in WordClass::ALL.into_iter().zip(["noun", "verb", "adj", "adv"]) {
        for_each_line(&folder.join(format!("data.{name}")), |line| {
            // The licence is indented.
            if !line.starts_with(' ') {
                let (topic, words) = synset(line).ok_or("this is not a synset of a WordNet data file")?;
                for word in words.filter(|word| !word.contains('_')) {
                    let count = uses.remove(&(word.to_lowercase(), topic)).unwrap_or(0);
                    senses.push((word.to_owned(), class, topic, count));
                }
            }
            Ok(())
        })?;
        for_each_line(&folder.join(format!("{name}.exc")), |line| {
            let (form, bases) = line.split_once(' ').ok_or("expected a form and its base")?;
            let bases = bases.split_whitespace().filter(|_| !form.contains('_'));
            irregular.extend(bases.map(|base| (form.to_owned(), class, base.to_owned())));
            Ok(())
        })?;
    }
    // The most used sense of each word comes first.
    senses.sort_by_cached_key(|(word, _, _, count)| (word.to_lowercase(), !count));
    let mut lists = WordLists::default();
    senses.iter().for_each(|(word, class, topic, count)| lists.add_sense(word, *class, *topic, *count));
    irregular.iter().for_each(|(form, class, base)| lists.add_irregular(form, *class, base));
    Ok(lists)
}

/// How often each word was tagged with a sense from each lexicographer file.
fn read_uses(path: &Path) -> Result<Map<(String, u8), u16>> {
    let parse = |line: &str| {
        let (word, rest) = line.split_once('%')?;
        Some(((word.to_owned(), rest.split(':').nth(1)?.parse().ok()?), rest.split(' ').nth(2)?.parse().ok()?))
    };
    let mut uses = Map::<_, u16>::default();
    for_each_line(path, |line| {
        let (key, count) = parse(line).ok_or("expected a sense key, a sense number and a count")?;
        let total = uses.entry(key).or_default();
        *total = total.saturating_add(count);
        Ok(())
    })?;
    Ok(uses)
}

/// A synset's lexicographer file and its words, without markers such as `(p)`.
fn synset(line: &str) -> Option<(u8, impl Iterator<Item = &str>)> {
    let mut fields = line.split(' ');
    let topic = fields.nth(1)?.parse().ok()?;
    let count = usize::from_str_radix(fields.nth(1)?, 16).ok()?;
    Some((topic, fields.step_by(2).take(count).filter_map(|word| word.split('(').next())))
}
