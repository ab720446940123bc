//! Documents chosen and grouped by their metadata.

use std::cmp::Ordering;

use sensemill_base::{Error, Interner, Result};

use super::dates::{Unit, date};
use crate::build::documents::{Documents, Field};

const VALUES_SHOWN: usize = 12;

/// For each document, whether it has one of the values that are given for each field. None if there are no conditions.
pub fn chosen(documents: &Documents, conditions: &[(String, String)]) -> Result<Option<Vec<bool>>> {
    let mut chosen = None::<Vec<bool>>;
    for name in conditions.iter().map(|condition| &condition.0).collect::<Interner>().iter() {
        let Field { values, cells } = documents.field(name)?;
        let mut is_wanted = vec![false; values.len()];
        for (_, wanted) in conditions.iter().filter(|condition| condition.0 == name) {
            let meeting: Vec<usize> =
                (0..values.len()).filter(|&at| meets(&values[at as u32], wanted.trim())).collect();
            if meeting.is_empty() {
                let known = values.iter().filter(|it| !it.is_empty()).take(VALUES_SHOWN).collect::<Vec<_>>().join(", ");
                return Err(Error::NoTarget(format!("no document has {name}={wanted}; among the values are: {known}")));
            }
            meeting.into_iter().for_each(|at| is_wanted[at] = true);
        }
        let so_far = chosen.get_or_insert_with(|| vec![true; cells.len()]);
        so_far.iter_mut().zip(cells).for_each(|(is_chosen, cell)| *is_chosen &= is_wanted[cell as usize]);
    }
    Ok(chosen)
}

/// `wanted` is the value, a period that holds its date, or a range of numbers or dates that includes its ends.
fn meets(value: &str, wanted: &str) -> bool {
    let in_time = |bound: &str| {
        let (own, bound) = date(value).zip(date(bound))?;
        Some(own[..bound.len().min(own.len())].cmp(&bound))
    };
    let against = |bound: &str| in_time(bound).or_else(|| number(value)?.partial_cmp(&number(bound)?));
    let is_within = |(least, most): (&str, &str)| {
        (least.is_empty() || against(least).is_some_and(Ordering::is_ge))
            && (most.is_empty() || against(most).is_some_and(Ordering::is_le))
    };
    // A data frame writes 2019.0 for 2019 where some rows have no year.
    value == wanted
        || value.strip_suffix(".0") == Some(wanted)
        || in_time(wanted).is_some_and(Ordering::is_eq)
        || wanted.split_once("..").is_some_and(is_within)
}

fn number(value: &str) -> Option<f64> {
    value.parse().ok().filter(|number: &f64| number.is_finite())
}

/// The documents by the values of one field.
pub struct Groups {
    /// Sorted, as numbers if all are. The empty one is for documents that lack the field.
    pub values: Vec<String>,
    /// For each document, its place in `values`.
    pub of_document: Vec<u32>,
}

impl Groups {
    /// Dates are binned. `field` may end in the unit, as `date:month` does.
    pub fn new(documents: &Documents, field: &str) -> Result<Self> {
        let with_unit = field.rsplit_once(':').and_then(|(name, unit)| Some((name, Unit::from_name(unit)?)));
        let Field { values, cells } = documents.field(with_unit.map_or(field, |it| it.0))?;
        let dates: Vec<Option<String>> = values.iter().map(date).collect();
        let known: Vec<&str> = dates.iter().flatten().map(String::as_str).collect();
        let others = values.iter().zip(&dates).filter(|(value, date)| !value.is_empty() && date.is_none());
        // A few may be such as "unknown", and stay as they are. Among other numbers, 1999 is no year.
        let is_dated = others.clone().count() < known.len() && others.clone().all(|(value, _)| number(value).is_none());
        let unit = match with_unit {
            Some((name, _)) if known.is_empty() => {
                return Err(Error::Usage(format!("`{name}` has no date like 2019-03-21, so it cannot be binned")));
            }
            Some((_, unit)) => Some(unit),
            None => is_dated.then(|| Unit::fitting(&known)),
        };
        let label = |(value, date): (&str, &Option<String>)| {
            unit.zip(date.as_ref()).map_or(value.to_owned(), |(unit, date)| unit.bin(date))
        };
        let labels: Vec<String> = values.iter().zip(&dates).map(label).collect();
        let (sorted, _) = labels.iter().collect::<Interner>().sorted();
        let mut values: Vec<&str> = sorted.iter().collect();
        if values.iter().all(|value| value.is_empty() || number(value).is_some()) {
            values.sort_by(|a, b| number(a).partial_cmp(&number(b)).unwrap_or(Ordering::Equal));
        }
        let mut ordered: Interner = values.iter().collect();
        let places: Vec<u32> = labels.iter().map(|label| ordered.intern(label)).collect();
        Ok(Self {
            values: values.into_iter().map(String::from).collect(),
            of_document: cells.into_iter().map(|cell| places[cell as usize]).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_condition_is_a_value_a_period_or_a_range() {
        let met = [
            ("news", "news"),
            ("2019.0", "2019"),
            ("2019-03-21", "2019"),
            ("2019/3/21", "2018..2019-03"),
            ("9", "2..10"),
            ("1995", "1990.."),
        ];
        let unmet =
            [("newsy", "news"), ("2019", "2019-03"), ("2019-04-01", "..2019-03"), ("11", "2..10"), ("", "1..2")];
        assert!(met.iter().all(|(value, wanted)| meets(value, wanted)));
        assert!(!unmet.iter().any(|(value, wanted)| meets(value, wanted)));
    }
}
