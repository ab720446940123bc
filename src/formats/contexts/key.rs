//! SemEval's keys: `seal.n seal.n.4 s1/0.8 s2/0.2`.

use std::io::{self, Write};
use std::path::Path;

use sensemill_base::{Result, Set};
use sensemill_text::normal;

use super::sample::{Answers, Dataset, Instance, Labels};
use crate::formats::input::for_each_line;

/// Each line as an instance without a context, whose `gold` is what the line says.
pub(super) fn read(path: &Path) -> Result<Vec<Instance>> {
    let (mut lines, mut seen) = (Vec::new(), Set::default());
    for_each_line(path, |line| {
        let line = normal(line);
        let mut fields = line.split("!!").next().unwrap_or_default().split_whitespace();
        let Some(item) = fields.next() else { return Ok(()) };
        let id =
            fields.next().ok_or("expected a word, an instance's id and its senses, or a header with `context_id`")?;
        if !seen.insert([item, id].join(" ")) {
            return Err(format!("`{id}` has an earlier line too"));
        }
        let word = item.rsplit_once('.').map_or(item, |(word, _)| word).to_lowercase();
        lines.push(Instance { id: id.into(), item: item.into(), word, gold: labels(fields)?, ..Instance::default() });
        Ok(())
    })?;
    Ok(lines)
}

/// Reads `sense` or `sense/weight`. If any weight is missing, all are 1. The sense `-1` abstains. As in the
/// official scorer, a sense that is named twice keeps its later weight.
pub(super) fn labels<'a>(fields: impl Iterator<Item = &'a str>) -> Result<Labels, String> {
    let (mut labels, mut all_weighted) = (Labels::new(), true);
    for field in fields.map(str::trim).filter(|field| !["", "-1"].contains(field)) {
        let (sense, weight) = field.rsplit_once('/').map_or((field, None), |(sense, weight)| (sense, Some(weight)));
        let number =
            weight.map_or(Some(1.0), |weight| weight.parse().ok().filter(|it| (0.0..f64::INFINITY).contains(it)));
        labels.retain(|label| label.0 != sense);
        labels.push((
            sense.to_owned(),
            number.ok_or_else(|| format!("`{field}` has no weight of 0 or more after its `/`"))?,
        ));
        all_weighted &= weight.is_some();
    }
    if !all_weighted {
        labels.iter_mut().for_each(|label| label.1 = 1.0);
    }
    Ok(labels)
}

/// Writes the answers for the official scorers.
pub fn write_key(dataset: &Dataset, answers: &Answers, out: &mut dyn Write) -> io::Result<()> {
    let mut out = io::BufWriter::new(out);
    for instance in &dataset.instances {
        let Some(labels) = answers.of(instance).filter(|labels| !labels.is_empty()) else { continue };
        let senses = labels.iter().map(|(sense, weight)| format!(" {}/{weight}", sense.replace(' ', "_")));
        writeln!(out, "{} {}{}", instance.item, instance.id, senses.collect::<String>())?;
    }
    out.flush()
}
