use sensemill_table::Rows;
use sensemill_text::Pos;

use crate::build::WordColumns;
use crate::counts::Vocabulary;

pub trait WordRows<'a, R> {
    /// The two columns that name a word: its spelling and its tag.
    fn words(self, columns: WordColumns, words: &'a Vocabulary, id: impl Fn(&R) -> u32 + Copy + 'a) -> Self;
}

impl<'a, R> WordRows<'a, R> for Rows<'a, R> {
    fn words(self, columns: WordColumns, words: &'a Vocabulary, id: impl Fn(&R) -> u32 + Copy + 'a) -> Self {
        self.ids(columns.word, id, |id| words.word(id)).ids(
            columns.pos,
            move |row| words.pos(id(row)) as u32,
            Pos::name_at,
        )
    }
}
