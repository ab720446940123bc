//! What `--by` adds to `show` and `sketch`.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;

use super::{harmless, lines, write_wrapped};
use crate::{Breakdown, Collocate, SenseShare};

const COLLOCATES_SHOWN: usize = 10;
/// A sense with a smaller share is not printed.
const LEAST_SHARE: f32 = 0.02;

#[derive(Serialize)]
pub struct WithBreakdown<T> {
    #[serde(flatten)]
    pub whole: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<Breakdown>,
}

impl<T: Display> Display for WithBreakdown<T> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{}", self.whole)?;
        self.by.iter().try_for_each(|by| write!(out, "{by}"))
    }
}

pub(super) fn shares(senses: &[SenseShare]) -> impl Iterator<Item = String> {
    senses.iter().filter(|it| it.share >= LEAST_SHARE).map(|it| format!("{} {:.0}%", it.sense, 100.0 * it.share))
}

impl Display for Breakdown {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        for it in &self.values {
            let name =
                if it.value.is_empty() { format!("no {}", self.field) } else { format!("{}={}", self.field, it.value) };
            writeln!(out, "\n{}: {}, {:.1} in a million tokens", harmless(&name), lines(it.count), it.per_million)?;
            write_wrapped(out, "  senses     ", shares(&it.senses))?;
            let mut best: Vec<&Collocate> = it.collocates.iter().collect();
            best.sort_by(|a, b| b.score.total_cmp(&a.score));
            let spell = |it: &&Collocate| format!("{} {} [{}]", it.word, it.count, it.relation);
            write_wrapped(out, "  typical    ", best.iter().take(COLLOCATES_SHOWN).map(spell))?;
        }
        Ok(())
    }
}
