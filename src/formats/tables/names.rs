//! Spells words, tags and senses as our tables do. Each distinct string is taken apart once.

use sensemill_base::{Interner, Map};
use sensemill_text::Pos;

use super::row::{Columns, MAX_COLUMNS, Row, excerpt};
use crate::formats::foreign_tags::universal_tag;
use crate::senses::SenseName;

/// The tags are interned first, so that a tag's id is its place in `Pos::ALL`.
pub const EMPTY: u32 = Pos::ALL.len() as u32;

/// The ids of `word#POS#n`, of its word and of its tag.
#[derive(Clone, Copy)]
struct Sense {
    name: u32,
    word: u32,
    pos: u32,
}

pub struct Names {
    pub strings: Interner,
    /// Each column's latest string, which a grouped file repeats.
    latest: [u32; MAX_COLUMNS],
    words: Map<u32, (u32, u32)>,
    /// By the string and the tag that it has if it names none.
    senses: Map<(u32, u32), Option<Sense>>,
}

/// Splits `otter#NN`. What follows the last `#` of `C#` or `#1` is no tag.
pub fn split_tag(text: &str) -> (&str, Option<Pos>) {
    let tagged = text.rsplit_once('#').filter(|(word, _)| !word.is_empty());
    tagged.and_then(|(word, tag)| Some((word, Some(universal_tag(tag)?)))).unwrap_or((text, None))
}

/// Splits `otter#0`, and `otter#?` whose sense is not known.
pub fn split_number(text: &str) -> Option<(&str, Option<u32>)> {
    let (word, number) = text.rsplit_once('#').filter(|(word, _)| !word.is_empty())?;
    Some((word, if matches!(number, "?" | "-1") { None } else { Some(number.parse().ok()?) }))
}

impl Names {
    pub fn new() -> Self {
        let strings = Pos::ALL.iter().map(|pos| pos.name()).chain([""]).collect();
        Self { strings, latest: [EMPTY; MAX_COLUMNS], words: Map::default(), senses: Map::default() }
    }

    #[inline]
    pub fn put(&mut self, row: &mut Row, column: usize, text: &str) {
        if &self.strings[self.latest[column]] != text {
            self.latest[column] = self.strings.intern(text);
        }
        row.set(column, self.latest[column]);
    }

    /// Fills every text column of a row.
    pub fn complete(&mut self, columns: &Columns, row: &mut Row) -> Result<(), String> {
        self.complete_hypernymy(columns, row);
        if let Some(&empty) = columns.named.iter().find(|&&at| row.id(at) == EMPTY) {
            return Err(format!("the column `{}` is empty", columns.schema.columns[empty].name));
        }
        for &(word, pos) in &columns.tagged {
            if row.has(pos) {
                row.set(pos, self.tag(row.id(pos), &columns.schema.columns[pos].name)?);
            } else if row.has(word) {
                let (name, tag) = self.word(row.id(word));
                row.set(word, name);
                row.set(pos, tag);
            }
        }
        for &at in &columns.senses {
            if row.id(at) != EMPTY {
                self.complete_sense(columns, at, row)?;
            }
        }
        if let Some((source, target)) = columns.edge.filter(|&(a, b)| self.strings[row.id(a)] > self.strings[row.id(b)])
        {
            row.0.swap(source, target);
        }
        Ok(())
    }

    /// The original tools write a hypernym's tag and sense into its name.
    fn complete_hypernymy(&mut self, columns: &Columns, row: &mut Row) {
        for (word, sense) in [(columns.hyponym, columns.sense), (columns.hypernym, columns.hypernym_sense)] {
            match (word.filter(|&word| row.has(word)), sense) {
                (Some(word), None) => row.set(word, self.word(row.id(word)).0),
                (Some(word), Some(sense)) if !row.has(sense) => {
                    let text = self.strings[row.id(word)].to_owned();
                    let (tagged, number) = split_number(&text).unwrap_or((&text, None));
                    row.set(word, self.strings.intern(split_tag(tagged).0));
                    row.set(sense, number.map_or(EMPTY, |number| self.strings.intern(&format!("{tagged}#{number}"))));
                }
                _ => {}
            }
        }
        if let Some(origin) = columns.origin.filter(|&origin| !row.has(origin)) {
            self.put(row, origin, "kept");
        }
    }

    fn complete_sense(&mut self, columns: &Columns, at: usize, row: &mut Row) -> Result<(), String> {
        let is_own = Some(at) == columns.sense;
        let given = |column: Option<usize>| column.filter(|&column| is_own && row.has(column)).map(|at| row.id(at));
        let pos = given(columns.pos).unwrap_or(Pos::X as u32);
        let sense = self.sense(row.id(at), pos).or_else(|| {
            // A bare number beside the word.
            let name = format!("{}#{}", &self.strings[given(columns.word)?], &self.strings[row.id(at)]);
            let name = self.strings.intern(&name);
            self.sense(name, pos)
        });
        let Some(sense) = sense else {
            let (column, text) = (&columns.schema.columns[at].name, excerpt(&self.strings[row.id(at)]));
            return Err(format!(
                "the column `{column}` needs senses such as `seal#NOUN#0` or `seal#0`, but holds `{text}`"
            ));
        };
        row.set(at, sense.name);
        if is_own {
            columns
                .word
                .or(columns.hyponym.filter(|&at| !row.has(at)))
                .into_iter()
                .for_each(|word| row.set(word, sense.word));
            columns.pos.into_iter().for_each(|pos| row.set(pos, sense.pos));
        }
        Ok(())
    }

    fn tag(&self, id: u32, column: &str) -> Result<u32, String> {
        if id < EMPTY {
            return Ok(id);
        }
        let text = &self.strings[id];
        let pos = universal_tag(text).or_else(|| universal_tag(&text.trim().to_uppercase()));
        pos.map(|pos| pos as u32)
            .ok_or_else(|| format!("the column `{column}` needs Universal or Penn tags, but holds `{}`", excerpt(text)))
    }

    /// The word and the tag of `otter#NN`.
    pub fn word(&mut self, id: u32) -> (u32, u32) {
        *self.words.entry(id).or_insert_with(|| match split_tag(&self.strings[id]) {
            (word, Some(pos)) => {
                let word = word.to_owned();
                (self.strings.intern(&word), pos as u32)
            }
            _ => (id, Pos::X as u32),
        })
    }

    fn sense(&mut self, id: u32, otherwise: u32) -> Option<Sense> {
        *self.senses.entry((id, otherwise)).or_insert_with(|| {
            let (tagged, number) = split_number(&self.strings[id])?;
            let (word, pos) = split_tag(tagged);
            let pos = pos.unwrap_or(Pos::ALL[otherwise as usize]);
            let (name, word) = (SenseName { word, pos, number: number? }.to_string(), word.to_owned());
            Some(Sense { name: self.strings.intern(&name), word: self.strings.intern(&word), pos: pos as u32 })
        })
    }
}
