//! Another model's predictions: a table of `id`, `substitute`, `probability`, and maybe `similarity` and `frequency_rank`.

use std::path::Path;

use sensemill_base::{Error, Interner, Map, Result};

use crate::formats::delimited::{Sheet, column};
use crate::substitute::{Guess, Supplied};

pub fn read(path: &Path, with_nearness: bool) -> Result<Supplied> {
    let required = |row: &[&str]| {
        Some([column(row, &["id"])?, column(row, &["substitute", "word"])?, column(row, &["probability"])?])
    };
    let Some((sheet, [id, word, probability])) = Sheet::headed(path, required)? else {
        return Err(Error::bad_file(path, "expected a header with `id`, `substitute` and `probability`"));
    };
    let header = sheet.header();
    let [similarity, rank] = ["similarity", "frequency_rank"].map(|name| column(&header, &[name]));
    let (mut words, mut guesses) = (Interner::default(), Map::<String, Vec<Guess>>::default());
    sheet.for_each_row(|row| {
        let cell = |at: usize| {
            row.get(at)
                .copied()
                .filter(|cell| !cell.is_empty())
                .ok_or_else(|| format!("the row has no `{}`", header[at]))
        };
        let number = |at: Option<usize>| -> Result<f32, String> {
            let text = at.map_or(Ok("0"), cell)?;
            let number = text.replace(',', ".").parse().ok().filter(|number: &f32| number.is_finite());
            number.ok_or_else(|| format!("`{text}` is not a number"))
        };
        let (probability, similarity, rank) = (number(Some(probability))?, number(similarity)?, number(rank)? as u32);
        if !(0.0..=1.0).contains(&probability) {
            return Err(format!("the probability {probability} is not between 0 and 1"));
        }
        let guess = Guess { word: words.intern(cell(word)?), probability, similarity, rank };
        guesses.entry(cell(id)?.to_owned()).or_default().push(guess);
        Ok(())
    })?;
    Ok(Supplied::new(&words, guesses, with_nearness))
}
