//! The parts of a WordNet database folder that a tagger and lemmatiser can use.

use std::path::Path;

use sensemill_base::{Map, Result};
use sensemill_text::{WordClass, WordLists};

use super::input::for_each_line;
use super::resource::database::{PARTS, Synset, for_each_record, tagged_count};

pub fn read(folder: &Path) -> Result<WordLists> {
    let mut uses = read_uses(&folder.join("cntlist.rev"))?;
    let mut senses = Vec::new();
    let mut irregular = Vec::new();
    for (class, name) in WordClass::ALL.into_iter().zip(PARTS) {
        for_each_record(&folder.join(format!("data.{name}")), |line| {
            let Synset { lexicographer_file: topic, words, .. } = Synset::parse(line)?;
            for (word, _) in words.into_iter().filter(|(word, _)| !word.contains('_')) {
                let count = uses.remove(&(word.to_lowercase(), topic)).unwrap_or(0);
                senses.push((word.to_owned(), class, topic, count));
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
    let word_and_topic = |key: &str| {
        let (word, rest) = key.split_once('%')?;
        Some((word.to_owned(), rest.split(':').nth(1)?.parse().ok()?))
    };
    let mut uses = Map::<_, u16>::default();
    for_each_record(path, |line| {
        let (key, count) = tagged_count(line)?;
        let total = uses.entry(word_and_topic(&key).ok_or_else(|| format!("`{key}` is not a sense key"))?).or_default();
        *total = total.saturating_add(count.try_into().unwrap_or(u16::MAX));
        Ok(())
    })?;
    Ok(uses)
}
