//! Phrases that point at one thing, and name no kind of it.

use std::collections::hash_map::Entry;

use sensemill_base::{Map, Result};
use sensemill_text::Language;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pointer {
    /// It selects, or counts through a series: "previous section", "second argument". Some are terms too: "third ventricle".
    Place,
    /// "Ring R", "matrix mat". The label is used as its noun is, which the D of "vitamin D" is not.
    Label,
}

/// Those of `terms` that are one.
pub fn pointers<'a>(
    terms: impl Iterator<Item = &'a str>,
    language: &Language,
    neighbors: impl Fn(&str) -> Result<Vec<String>>,
) -> Result<Map<&'a str, Pointer>> {
    let (mut found, mut series, mut known) = (Map::default(), Map::<&str, Vec<_>>::default(), Map::default());
    for (term, (first, rest)) in terms.filter_map(|term| Some((term, term.split_once(' ')?))) {
        if language.patterns.grammar.selects(term) {
            found.insert(term, Pointer::Place);
        } else if let Some(digit) = language.digit(first) {
            series.entry(rest).or_default().push((digit, term));
        } else if may_label(rest, first) {
            let near = match known.entry(rest) {
                Entry::Occupied(near) => near.into_mut(),
                Entry::Vacant(place) => place.insert(neighbors(rest)?),
            };
            found.extend(near.iter().any(|it| it == first).then_some((term, Pointer::Label)));
        }
    }
    let counted = series.into_values().filter(|terms| terms.iter().any(|it| it.0 != terms[0].0));
    found.extend(counted.flatten().map(|it| (it.1, Pointer::Place)));
    Ok(found)
}

/// One letter, or some of the noun's with its first: "tbl" for "table".
fn may_label(label: &str, noun: &str) -> bool {
    let mut letters = noun.chars();
    let is_short_form = label.len() < noun.len() && label.chars().next() == noun.chars().next();
    label.chars().count() == 1 || is_short_form && label.chars().all(|letter| letters.any(|it| it == letter))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_or_a_place_in_a_series_points_and_a_kind_does_not() {
        let kinds = ["vitamin d", "second messenger", "table entry", "ring"];
        let pointing = ["ring r", "table tbl", "first argument", "second argument", "previous section"];
        let neighbors = |word: &str| {
            let near = if word == "d" { ["c", "e"] } else { ["ring", "table"] };
            Ok(near.map(String::from).into())
        };
        let found = pointers(kinds.into_iter().chain(pointing), Language::english(), neighbors).unwrap();
        let expected = [Pointer::Label, Pointer::Label, Pointer::Place, Pointer::Place, Pointer::Place];
        assert_eq!(found, Map::from_iter(pointing.into_iter().zip(expected)));
    }
}
