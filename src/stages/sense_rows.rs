//! The tables `senses` and `sense_summary`, which several kinds make.

use sensemill_base::{Result, Scored, Strings};
use sensemill_runner::Part;

use super::word_rows::WordRows;
use crate::build::WordColumns;
use crate::counts::Vocabulary;
use crate::senses::SenseName;

pub struct Sense {
    pub word: u32,
    pub id: i64,
    pub label: String,
    /// Best first.
    pub members: Vec<Scored>,
    pub share: f32,
}

/// The spellings in the order of their senses' names, where "new york#" comes before "new#".
pub fn spelling_order(words: &Vocabulary) -> Vec<u32> {
    let prefix = |(spelling, word)| format!("{word}#{}", words.pos(words.with_spelling(spelling).start));
    (0..).zip(words.spellings().iter()).map(prefix).collect::<Strings>().sorted_ids()
}

/// Each word's senses lie together, and are numbered in the order given.
pub fn write(senses: &[Sense], words: &Vocabulary, part: &Part) -> Result<()> {
    let (mut names, mut named) = (Strings::default(), Vec::new());
    for (sense, number) in senses.chunk_by(|a, b| a.word == b.word).flat_map(|of_word| of_word.iter().zip(0..)) {
        let name = SenseName { word: words.word(sense.word), pos: words.pos(sense.word), number };
        named.push((names.push(&name.to_string()), sense));
    }
    named.sort_by_key(|&(name, _)| &names[name]);
    let members: Vec<(u32, &Sense, Scored)> = named
        .iter()
        .flat_map(|&(name, sense)| sense.members.iter().map(move |&member| (name, sense, member)))
        .collect();
    part.rows("senses", &members)
        .ids("sense", |row| row.0, |name| &names[name])
        .words(WordColumns::WORD, words, |row| row.1.word)
        .words(WordColumns::MEMBER, words, |row| row.2.id)
        .float32("weight", |row| row.2.score)
        .int64("sense_id", |row| row.1.id)
        .write()?;
    part.rows("sense_summary", &named)
        .text("sense", |row| &names[row.0])
        .words(WordColumns::WORD, words, |row| row.1.word)
        .text("label", |row| &row.1.label)
        .int32("size", |row| row.1.members.len() as i32)
        .float32("share", |row| row.1.share)
        .int64("sense_id", |row| row.1.id)
        .write()
}
