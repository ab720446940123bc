//! What `hypernyms` offers as headings for the terms that found no place.

use std::collections::BTreeMap;

use sensemill_base::{Result, Set};
use sensemill_table::Table;

use super::terms::is_other_word;
use crate::build::claims::{shown_rows, with_shown};
use crate::senses::SenseName;
use crate::taxonomy::tree::{Headed, Terms};

/// The shown hypernyms of each loose term's main sense that are no terms themselves. A noun comes before a name.
pub fn read_offers(hypernyms: &Table, terms: &Terms, loose: &Set<u32>) -> Result<Vec<Headed>> {
    let found = hypernyms.scan(&with_shown(hypernyms, &["hyponym", "sense", "hypernym", "score"]), |batch| {
        let (shown, mut rows) = (Set::from_iter(shown_rows(hypernyms, &batch)), Vec::new());
        for (row, like) in batch.text("hyponym").map(|word| terms.like(word)).into_iter().enumerate() {
            for &term in like.iter().filter(|term| loose.contains(term)) {
                let (sense, heading) = (batch.text("sense").get(row), batch.text("hypernym").get(row));
                if SenseName::parse(sense).is_none_or(|it| it.number == 0) && !is_other_word(sense, terms) {
                    let offer = Headed { term, heading: heading.to_owned(), score: batch.float32("score")[row] };
                    rows.push((sense.to_owned(), offer, shown.contains(&row)));
                }
            }
        }
        Ok(rows)
    })?;
    let (mut main_senses, mut offers) = (BTreeMap::new(), Vec::new());
    for (sense, offer, is_shown) in found.into_iter().flatten() {
        let is_main = *main_senses.entry(offer.term).or_insert_with(|| sense.clone()) == sense;
        offers.extend((is_main && is_shown && terms.find(&offer.heading).is_none()).then_some(offer));
    }
    Ok(offers)
}
