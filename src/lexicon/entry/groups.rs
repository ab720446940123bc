//! Words by what they share: a semantic class, or a hypernym.

use sensemill_base::{Map, Result, keep_best};
use serde::Serialize;

use super::{ClassEntry, SHOWN};
use crate::lexicon::lookups::{Found, Lookups, WORD_COLUMNS};

/// A stretch of a longer list.
#[derive(Serialize)]
pub struct Page<T> {
    pub total: usize,
    pub items: Vec<T>,
}

#[derive(Serialize)]
pub struct Hypernym {
    pub word: String,
    pub hyponyms: usize,
}

#[derive(Serialize)]
pub struct Hyponym {
    pub word: String,
    pub sense: String,
    pub score: f32,
}

impl ClassEntry {
    /// With its `limit` most frequent words; none if there is no such class.
    pub(crate) fn read(lookups: &Lookups, class: i32, limit: usize) -> Result<Option<Self>> {
        let (classes, mut words) = (lookups.classes()?, Vec::new());
        for sense in classes.senses(class) {
            let rows = lookups.rows("words", sense.word, WORD_COLUMNS)?;
            words.push((sense.word, rows.matching("pos", sense.pos.name(), rows.int64("count")).next()));
        }
        words.dedup_by_key(|word| word.0);
        keep_best(&mut words, limit, |a, b| (b.1, a.0).cmp(&(a.1, b.0)));
        let members = words.into_iter().map(|(word, _)| word.to_owned()).collect();
        let (size, labels) = (classes.size(class), classes.labels(class).to_vec());
        Ok((size > 0).then_some(Self { class, size, labels, members }))
    }

    /// The classes that have a label with `filter` in it, the largest first.
    pub(crate) fn list(lookups: &Lookups, filter: &str, offset: usize, limit: usize) -> Result<Page<Self>> {
        let (classes, filter) = (lookups.classes()?, filter.trim().to_lowercase());
        let is_wanted = |&class: &i32| filter.is_empty() || classes.labels(class).iter().any(|it| it.contains(&filter));
        let wanted: Vec<i32> = classes.all().filter(is_wanted).collect();
        let shown = wanted.iter().skip(offset).take(limit);
        let items = shown.filter_map(|&class| Self::read(lookups, class, SHOWN).transpose()).collect::<Result<_>>()?;
        Ok(Page { total: wanted.len(), items })
    }
}

/// The table is sorted by hyponym, so all of it is gone through.
fn pairs(lookups: &Lookups) -> Result<Found> {
    lookups.starting_with("hypernyms", "", &["sense", "hypernym", "score"])
}

/// Those with the most hyponyms.
pub fn hypernyms(lookups: &Lookups, limit: usize) -> Result<Page<Hypernym>> {
    let (rows, mut counts) = (pairs(lookups)?, Map::<&str, usize>::default());
    rows.text("hypernym").for_each(|hypernym| *counts.entry(hypernym).or_default() += 1);
    let (total, mut counts) = (counts.len(), counts.into_iter().collect::<Vec<_>>());
    keep_best(&mut counts, limit, |a, b| (b.1, a.0).cmp(&(a.1, b.0)));
    Ok(Page {
        total,
        items: counts.into_iter().map(|(word, hyponyms)| Hypernym { word: word.into(), hyponyms }).collect(),
    })
}

/// The best first.
pub fn hyponyms(lookups: &Lookups, hypernym: &str, limit: usize) -> Result<Page<Hyponym>> {
    let rows = pairs(lookups)?;
    let cells = rows.text("hyponym").zip(rows.text("sense")).zip(rows.float32("score"));
    let mut found: Vec<_> = rows.matching("hypernym", hypernym, cells).collect();
    let total = found.len();
    keep_best(&mut found, limit, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    let items =
        found.into_iter().map(|((word, sense), score)| Hyponym { word: word.into(), sense: sense.into(), score });
    Ok(Page { total, items: items.collect() })
}
