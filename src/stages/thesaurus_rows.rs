//! The table `thesaurus`, which counts and vectors both make.

use bytemuck::{Pod, Zeroable};
use sensemill_base::{Result, Scored};
use sensemill_runner::Part;

use super::word_rows::WordRows;
use crate::build::WordColumns;
use crate::counts::Vocabulary;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Row {
    pub word: u32,
    pub neighbor: Scored,
    pub rank: i32,
}

pub fn ranked(word: u32, nearest: &[Scored]) -> impl Iterator<Item = Row> {
    nearest.iter().zip(1..).map(move |(&neighbor, rank)| Row { word, neighbor, rank })
}

pub fn write(rows: &[Row], words: &Vocabulary, part: &Part) -> Result<()> {
    part.rows("thesaurus", rows)
        .words(WordColumns::WORD, words, |row| row.word)
        .words(WordColumns::NEIGHBOR, words, |row| row.neighbor.id)
        .float32("score", |row| row.neighbor.score)
        .int32("rank", |row| row.rank)
        .write()
}
