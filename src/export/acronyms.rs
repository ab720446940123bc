//! Acronyms that are spelled as ordinary words are. To an engine that ignores case, `CAT` is `cat`.

use sensemill_base::{Map, Result, Set};
use sensemill_text::folded;

use crate::build::Build;

/// A spelling is an ordinary word's if it lacks the capitals this often,
const ORDINARY_SHARE: f64 = 1.0 / 3.0;
/// or this often, if those uses would make a common word by themselves, as those of "us" beside "US" do.
const COMMON_SHARE: f64 = 0.1;
const COMMON_SHARE_OF_TOKENS: f64 = 1e-5;
const COMMON_USES: f64 = 5.0;

/// Such as `LED`, `LEDs` and `PhD`.
pub fn is_in_capitals(form: &str) -> bool {
    let count = |is: fn(char) -> bool| form.chars().filter(|&letter| is(letter)).count();
    !form.contains(' ') && count(char::is_uppercase) >= count(char::is_lowercase).max(2)
}

/// Unlike `mph` and `rpm`, which are acronyms in any case.
fn may_be_word(spelling: &str) -> bool {
    !spelling.is_ascii() || spelling.contains(['a', 'e', 'i', 'o', 'u', 'y'])
}

/// Those of the folded `spellings` that the corpus uses for ordinary words, under any lemma and tag.
pub fn ordinary(build: &Build, spellings: &Set<String>) -> Result<Set<String>> {
    let Some(table) = build.optional_table("forms")? else { return Ok(Set::default()) };
    let groups = table.scan(&["form", "count"], |batch| {
        let found = batch.text("form").map(|form| Some((spellings.get(&folded(form))?, is_in_capitals(form))));
        let counts = batch.int64("count");
        let uses: Vec<_> = found.into_iter().zip(counts).filter_map(|(form, &count)| Some((form?, count))).collect();
        Ok((uses, counts.iter().sum::<i64>()))
    })?;
    let common = COMMON_USES.max(COMMON_SHARE_OF_TOKENS * groups.iter().map(|group| group.1 as f64).sum::<f64>());
    let mut uses: Map<&String, [f64; 2]> = Map::default();
    for ((spelling, in_capitals), count) in groups.into_iter().flat_map(|group| group.0) {
        uses.entry(spelling).or_default()[usize::from(in_capitals)] += count as f64;
    }
    uses.retain(|spelling, &mut [plain, capitals]| {
        may_be_word(spelling)
            && plain >= (plain + capitals) * if plain >= common { COMMON_SHARE } else { ORDINARY_SHARE }
    });
    Ok(uses.into_keys().cloned().collect())
}
