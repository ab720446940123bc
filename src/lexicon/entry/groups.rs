//! Words by what they share: a semantic class, or a hypernym.

use sensemill_base::{Map, Result, keep_best};
use serde::Serialize;

use crate::build::Tables;
use crate::build::claims::Claims;
use crate::build::classes::ClassEntry;

/// The words that each class of a list is shown by.
const LISTED_WORDS: usize = 12;

/// A stretch of a longer list.
#[derive(Clone, Debug, Serialize)]
pub struct Page<T> {
    pub total: usize,
    pub items: Vec<T>,
}

/// A hypernym, with the number of its hyponyms.
#[derive(Clone, Debug, Serialize)]
pub struct BroadWord {
    pub word: String,
    pub hyponyms: usize,
}

/// A narrower word, in one of its senses.
#[derive(Clone, Debug, Serialize)]
pub struct Hyponym {
    pub word: String,
    pub sense: String,
    pub score: f32,
}

/// With its `limit` most frequent words; none if there is no such class.
pub fn class(tables: &Tables, class: i32, limit: usize) -> Result<Option<ClassEntry>> {
    let classes = tables.classes()?;
    let counted = classes.senses(class).map(|sense| Ok((sense.word, tables.count(sense.word, sense.pos)?)));
    let mut words = counted.collect::<Result<Vec<_>>>()?;
    words.dedup_by_key(|word| word.0);
    keep_best(&mut words, limit, |a, b| (b.1, a.0).cmp(&(a.1, b.0)));
    let entry = classes.entry(class, words.into_iter().map(|(word, _)| word.to_owned()).collect());
    Ok((entry.size > 0).then_some(entry))
}

/// The classes that have a label with `filter` in it, the largest first.
pub fn classes(tables: &Tables, filter: &str, offset: usize, limit: usize) -> Result<Page<ClassEntry>> {
    let (classes, filter) = (tables.classes()?, tables.language()?.fold(filter.trim()));
    let is_wanted = |&class: &i32| filter.is_empty() || classes.labels(class).iter().any(|it| it.contains(&filter));
    let wanted: Vec<i32> = classes.all().filter(is_wanted).collect();
    let shown = wanted.iter().skip(offset).take(limit);
    let items = shown.filter_map(|&number| class(tables, number, LISTED_WORDS).transpose()).collect::<Result<_>>()?;
    Ok(Page { total: wanted.len(), items })
}

/// Those with the most hyponyms.
pub fn broadest(tables: &Tables, limit: usize) -> Result<Page<BroadWord>> {
    let (claims, mut counts) = (Claims::starting_with(tables, "")?, Map::<&str, usize>::default());
    claims.all().filter(|it| it.is_shown).for_each(|it| *counts.entry(it.hypernym).or_default() += 1);
    let (total, mut counts) = (counts.len(), counts.into_iter().collect::<Vec<_>>());
    keep_best(&mut counts, limit, |a, b| (b.1, a.0).cmp(&(a.1, b.0)));
    Ok(Page {
        total,
        items: counts.into_iter().map(|(word, hyponyms)| BroadWord { word: word.into(), hyponyms }).collect(),
    })
}

/// The best first. The table is sorted by hyponym, so all of it is gone through.
pub fn hyponyms(tables: &Tables, hypernym: &str, limit: usize) -> Result<Page<Hyponym>> {
    let (claims, hypernym) = (Claims::starting_with(tables, "")?, tables.language()?.fold(hypernym));
    let below = claims.all().filter(|it| it.is_shown && it.hypernym == hypernym);
    let mut found: Vec<_> = below.map(|it| ((it.hyponym, it.sense), it.score)).collect();
    let total = found.len();
    keep_best(&mut found, limit, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    let items =
        found.into_iter().map(|((word, sense), score)| Hyponym { word: word.into(), sense: sense.into(), score });
    Ok(Page { total, items: items.collect() })
}
