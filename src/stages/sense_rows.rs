//! The tables `senses` and `sense_summary`, which several kinds make.

use sensemill_base::{Result, Scored, Strings};
use sensemill_runner::{Job, Part};

use super::word_rows::WordRows;
use crate::build::{WordColumns, read_inventory, read_sense_ids};
use crate::counts::Vocabulary;
use crate::curation::lasting_ids;
use crate::senses::{Inventory, SenseName, spelled};

pub struct Sense {
    pub word: u32,
    /// Its own, until `EarlierIds` finds a sense that it continues.
    pub id: i64,
    pub label: String,
    /// Best first.
    pub members: Vec<Scored>,
    pub share: f32,
}

/// The senses of an earlier build with their ids, for a kind that reads `Input::PREVIOUS`.
pub struct EarlierIds(Option<(Inventory, Vec<i64>)>);

impl EarlierIds {
    pub fn read(job: &Job) -> Result<Self> {
        let Some(table) = job.previous()? else { return Ok(Self(None)) };
        let inventory = read_inventory(&table)?;
        read_sense_ids(&table, &inventory).map(|ids| Self(Some((inventory, ids))))
    }

    /// Gives each sense the id of the earlier one that it continues. Each word's senses lie together.
    pub fn pass_on(&self, senses: &mut [Sense], words: &Vocabulary) {
        for of_word in senses.chunk_by_mut(|a, b| a.word == b.word) {
            let earlier = self.0.as_ref().and_then(|(inventory, ids)| {
                let word = inventory.words.id(words.word(of_word[0].word), words.pos(of_word[0].word))?;
                let ids: Vec<i64> = inventory.senses_of(word).iter().map(|&sense| ids[sense as usize]).collect();
                Some((inventory.spelled_members(word), ids))
            });
            let (old, old_ids) = earlier.unwrap_or_default();
            let new: Vec<_> = of_word.iter().map(|sense| spelled(&sense.members, words)).collect();
            let ids = lasting_ids(&old, &old_ids, &new, |place| of_word[place].id);
            of_word.iter_mut().zip(ids).for_each(|(sense, id)| sense.id = id);
        }
    }
}

/// The spellings in the order of their senses' names, where "new york#" comes before "new#".
pub fn spelling_order(words: &Vocabulary) -> Vec<u32> {
    let prefix = |(spelling, word)| format!("{word}#{}", words.pos(words.with_spelling(spelling).start));
    (0..).zip(words.spellings().iter()).map(prefix).collect::<Strings>().sorted_ids()
}

/// Each word's senses lie together, and are numbered in the order given. Returns their names, in that order.
pub fn write(senses: &[Sense], words: &Vocabulary, part: &Part) -> Result<Strings> {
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
        .write()?;
    Ok(names)
}
