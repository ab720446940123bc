//! The files of JoBimText, JoSimText, SenseGram and their kin: fields between tabs, with no quoting.

use std::path::Path;

use sensemill_base::Result;
use sensemill_table::ColumnType;

use super::item_lists::items;
use super::names::split_number;
use super::row::{excerpt, parse_number};
use super::{Collector, Row};
use crate::formats::input::for_each_line;

/// What a line holds.
#[derive(Clone, Copy)]
enum Layout {
    /// These columns.
    Flat(&'static [&'static str]),
    /// `word⇥feature`, once for each time that it was seen.
    Observations,
    /// `word⇥feature⇥LMI`.
    Significance,
    /// `word⇥count` or `feature⇥count`, beside the word-feature counts.
    Totals,
    /// `hyponym ISA hypernym⇥count`.
    IsA,
    /// `word⇥number`, then lists. The one at `field` fills the columns of an item and its weight.
    SenseList { field: usize, columns: [&'static str; 2] },
    /// `class⇥hypernyms⇥size⇥senses`.
    Classes,
    /// `verb⇥subject⇥object`, perhaps with a count.
    Triples,
}

impl Layout {
    fn of(table: &str, sample: &[Vec<&str>]) -> Option<Self> {
        let most = |test: &dyn Fn(&[&str]) -> bool| sample.iter().filter(|line| test(line)).count() * 2 > sample.len();
        // Some clusterers write the best member before the cluster.
        let has_label = || {
            most(
                &|line| matches!(line, [_, _, label, list, ..] if *label == "keyword" || items(list).iter().any(|item| item.0 == *label)),
            )
        };
        let list = |field, columns| Self::SenseList { field: field + usize::from(has_label()), columns };
        let is_whole = |text: &str| text.trim().parse::<f64>().is_ok_and(|number| number.fract() == 0.0);
        Some(match table {
            "words" => Self::Flat(&["word", "count"]),
            "word_features" if most(&|line| matches!(line, [_, count] if is_whole(count))) => Self::Totals,
            "word_features" if most(&|line| line.len() == 2) => Self::Observations,
            "word_features" if most(&|line| line.get(2).is_some_and(|value| !is_whole(value))) => Self::Significance,
            "word_features" => Self::Flat(&["word", "feature", "count"]),
            "thesaurus" => Self::Flat(&["word", "neighbor", "score"]),
            "noisy_hypernyms" if most(&|line| line[0].contains(" ISA ")) => Self::IsA,
            "noisy_hypernyms" if most(&|line| line.len() == 2) => Self::Observations,
            "noisy_hypernyms" => Self::Flat(&["hyponym", "hypernym", "count"]),
            "hypernyms" => Self::Flat(&["hyponym", "hypernym", "score"]),
            "sense_graph" => Self::Flat(&["source", "target", "weight"]),
            "senses" => list(2, ["member", "weight"]),
            "pcz" => list(2, ["related_sense", "weight"]),
            "sense_hypernyms" => list(3, ["hypernym", "weight"]),
            "sense_clues" => list(3, ["feature", "weight"]),
            "classes" | "class_labels" => Self::Classes,
            "triples" => Self::Triples,
            _ => return None,
        })
    }

    fn describe(self) -> String {
        match self {
            Self::Flat(columns) => return columns.join(", "),
            Self::Observations => "two terms",
            Self::Significance => "word, feature, score",
            Self::Totals => "word or feature, count",
            Self::IsA => "`hyponym ISA hypernym`, count",
            Self::SenseList { .. } => "word, sense number, cluster",
            Self::Classes => "class, hypernyms, size, senses",
            Self::Triples => "verb, subject, object, count",
        }
        .to_owned()
    }
}

fn split(line: &str) -> impl Iterator<Item = &str> {
    line.trim_end_matches('\t').split('\t')
}

pub fn read(path: &Path, head: &str, collector: &mut Collector) -> Result<()> {
    let schema = collector.columns.schema;
    let columns = schema.columns.iter().filter(|column| !column.optional).map(|column| column.name.as_str());
    let header = format!("a header with the columns {}", columns.collect::<Vec<_>>().join(", "));
    let sample: Vec<Vec<&str>> =
        head.lines().filter(|line| line.contains('\t')).map(|line| split(line).collect()).collect();
    let layout = Layout::of(&schema.name, &sample);
    let mut is_first = true;
    for_each_line(path, |line| {
        let layout =
            layout.ok_or_else(|| format!("`{}` is read from Parquet, or from text under {header}", schema.name))?;
        let (mut fields, mut count) = ([""; 6], 0);
        fields
            .iter_mut()
            .zip(split(line))
            .for_each(|(slot, field)| (*slot, count) = (field.trim_matches(' '), count + 1));
        if std::mem::take(&mut is_first) && is_header(&fields[..count])
            || collector.push_line(layout, &fields[..count])?
        {
            return Ok(());
        }
        Err(format!("expected fields between tabs ({}), or {header}, but found `{}`", layout.describe(), excerpt(line)))
    })
}

fn is_header(fields: &[&str]) -> bool {
    let is_number = |field: &&str| field.parse::<f64>().is_ok();
    fields.iter().take(2).any(|field| field.eq_ignore_ascii_case("cid")) && !fields.iter().any(is_number)
        || fields[0].starts_with('#') && fields.len() != 2 && !fields.iter().any(is_number)
}

impl Collector {
    /// Tells whether the line had the layout.
    fn push_line(&mut self, layout: Layout, fields: &[&str]) -> Result<bool, String> {
        let key = &self.columns.schema.key;
        match (layout, fields) {
            (Layout::Flat(columns), _) if columns.len() == fields.len() => self.push_cells(columns, fields)?,
            (Layout::Observations, &[a, b]) => {
                self.push_cells(&[&key[0], &key[key.len() - 1], "count"], &[a, b, "1"])?
            }
            (Layout::Triples, &[verb, subject, object, ref count @ ..]) if count.len() <= 1 => {
                let count = count.first().unwrap_or(&"1");
                self.push_cells(&["verb", "subject", "object", "count"], &[verb, subject, object, count])?;
            }
            (Layout::Significance, &[word, feature, score]) => {
                self.push_cells(&["word", "feature", "count", "score"], &[word, feature, "1", score])?;
            }
            (Layout::Totals, &[name, count]) => {
                let count =
                    count.parse().map_err(|_| format!("the count `{}` is not a whole number", excerpt(count)))?;
                let id = self.names.strings.intern(name);
                let total = self.totals.entry(self.names.word(id)).or_default();
                *total = total.saturating_add(count);
            }
            (Layout::IsA, &[pair, count]) => {
                let Some((hyponym, hypernym)) = pair.split_once(" ISA ") else { return Ok(false) };
                self.push_cells(&["hyponym", "hypernym", "count"], &[hyponym, hypernym, count])?;
            }
            (Layout::SenseList { field, columns }, &[word, number, ..]) if number.parse::<u32>().is_ok() => {
                self.push_list(&format!("{word}#{number}"), fields.get(field).unwrap_or(&""), columns)?;
            }
            // A published inventory has `phrase⇥0:0.084, term:0.043`, where the first member was lost with its tab.
            (Layout::SenseList { field: 2, .. }, &[word, list]) => {
                let Some(((number, _), rest)) = items(list).first().copied().zip(list.split_once(',')) else {
                    return Ok(false);
                };
                self.leave_out("members without a word");
                return self.push_line(layout, &[word, number, rest.1]);
            }
            (Layout::Classes, &[class, _, _, senses]) if self.columns.sense.is_some() => {
                items(senses)
                    .into_iter()
                    .try_for_each(|(sense, _)| self.push_cells(&["class", "sense"], &[class, sense]))?;
            }
            (Layout::Classes, &[class, labels, _, _]) => {
                let push = |(label, score)| self.push_cells(&["class", "hypernym", "score"], &[class, label, score]);
                items(labels).into_iter().try_for_each(push)?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn push_list(&mut self, sense: &str, list: &str, [item, weight]: [&str; 2]) -> Result<(), String> {
        let items = items(list);
        let is_disambiguated = items.iter().all(|(term, _)| split_number(term).is_some());
        for (term, value) in items {
            let term = match (item, split_number(term)) {
                ("member", Some((word, _))) if is_disambiguated => word,
                ("related_sense", Some((_, None))) => {
                    self.leave_out("senses written `#?`");
                    continue;
                }
                _ => term,
            };
            self.push_cells(&["sense", item, weight], &[sense, term, value])?;
        }
        Ok(())
    }

    fn push_cells(&mut self, names: &[&str], cells: &[&str]) -> Result<(), String> {
        let mut row = Row::EMPTY;
        for (name, cell) in names.iter().zip(cells) {
            let at = self.columns.at(name).expect("layouts name their table's columns");
            match &self.columns.schema.columns[at] {
                column if column.kind == ColumnType::Text => self.names.put(&mut row, at, cell),
                column => row.set(at, parse_number(column, cell)?),
            }
        }
        self.push(row)
    }
}
