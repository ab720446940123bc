//! `sense_vectors`: each sense gets the mean vector of its best members.

use rayon::prelude::*;
use sensemill_base::Result;
use sensemill_runner::{Input, Job, OneTask, Part, settings};
use sensemill_table::Matrix;

use crate::build::{Vectors, WordColumns, read_inventory};
use crate::senses::Inventory;
use crate::stages::word_rows::WordRows;
use crate::vectors::Pooling;

settings! {
    pub struct Stage {
        /// `weighted`, by the members' similarity to the word, or `plain`.
        pooling: Pooling = Pooling::Weighted,
        /// The best members that count.
        members: usize = 20 => 1..,
        /// How much of a sense's vector is that of the word itself.
        word_share: f32 = 0.0 => 0.0..=1.0,
    }
}

impl OneTask for Stage {
    const NAME: &str = "sense_vectors";
    const VERSION: u32 = 1;
    const INPUTS: &[Input] = &[Input::table("senses"), Input::table("vectors")];
    const OUTPUTS: &[&str] = &["sense_vectors"];

    fn run(&self, job: &Job, part: &Part) -> Result<()> {
        let (inventory, vectors) = (read_inventory(&job.table("senses")?)?, Vectors::read(&job.table("vectors")?)?);
        let (words, dimensions) = (&inventory.words, vectors.matrix.dimensions());
        let of_words: Vec<_> = (0..words.len() as u32)
            .map(|id| vectors.most_frequent_case(words.word(id), words.pos(id)).map(|row| vectors.matrix.row(row)))
            .collect();
        let pool = |(sense, vector): (usize, &mut [f32])| {
            let members = inventory.members[sense as u32].iter();
            let members = members.filter_map(|member| Some((of_words[member.id as usize]?, member.score)));
            let (members, word) = (members.take(self.members).collect::<Vec<_>>(), inventory.word_of(sense as u32));
            self.pooling.pool(&members, of_words[word as usize], self.word_share, vector).then_some(sense as u32)
        };
        let mut matrix = Matrix::zeroed(inventory.len(), dimensions)?;
        let senses: Vec<u32> = matrix.par_chunks_mut(dimensions).enumerate().filter_map(pool).collect();
        if senses.len() < inventory.len() {
            job.note(format!(
                "senses left out, as none of their members has a vector: {}",
                inventory.len() - senses.len()
            ));
        }
        job.note(spread(&inventory));
        part.matrix_rows("sense_vectors", dimensions, senses.iter().map(|&sense| matrix.row(sense)))?;
        let rows: Vec<(u32, i32)> = senses.into_iter().zip(0..).collect();
        part.rows("sense_vectors", &rows)
            .text("sense", |row| &inventory.names[row.0])
            .words(WordColumns::WORD, words, |row| inventory.word_of(row.0))
            .int32("row", |row| row.1)
            .write()
    }
}

/// Vectors that were trained on too little text give every word one sense, and nothing else would show it.
fn spread(inventory: &Inventory) -> String {
    let mut words = [0; 5];
    (0..inventory.words.len() as u32).for_each(|word| words[inventory.senses_of(word).len().min(4)] += 1);
    match words {
        [_, one, 0, 0, 0] => format!("no word was split: {one} have one sense each. The vectors may hold too little"),
        [_, one, two, three, more] => format!("words with one sense: {one}; two: {two}; three: {three}; more: {more}"),
    }
}
