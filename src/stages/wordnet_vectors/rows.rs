//! The tables that several of these stages read and write.

use sensemill_base::Result;
use sensemill_runner::{Job, Part};
use sensemill_table::Matrix;
use sensemill_text::Pos;

use super::TEXT;
use crate::build::resource::read_wordnet;
use crate::build::synsets::read_lines;
use crate::wordnet::Wordnet;
use crate::wordnet::text::{Line, Origin};

/// In place of an id that a token lacks.
const NONE: u32 = u32::MAX;

pub fn read_text(job: &Job) -> Result<(Wordnet, Vec<Line>)> {
    let wordnet = read_wordnet(|name| job.table(name))?;
    let lines = read_lines(&job.table(TEXT)?, &wordnet)?;
    Ok((wordnet, lines))
}

pub fn write_text(lines: &[Line], wordnet: &Wordnet, part: &Part) -> Result<()> {
    let numbered =
        lines.iter().zip(0..).flat_map(|(line, number)| (0..).zip(line).map(move |(at, token)| (number, at, token)));
    part.rows(TEXT, &numbered.collect::<Vec<_>>())
        .int32("line", |row| row.0)
        .int32("position", |row| row.1)
        .ids(
            "word",
            |row| row.2.term.map_or(NONE, |term| term.word),
            |id| if id == NONE { "" } else { &wordnet.words[id] },
        )
        .ids("pos", |row| row.2.term.map_or(Pos::X, |term| term.pos) as u32, Pos::name_at)
        .ids("synset", |row| row.2.synset.unwrap_or(NONE), |id| if id == NONE { "" } else { &wordnet.ids[id] })
        .ids("origin", |row| row.2.origin as u32, Origin::name_at)
        .write()
}

/// `vectors` has a row for each synset. One that the text never has is left out.
pub fn write_vectors(vectors: &Matrix, counts: &[u64], wordnet: &Wordnet, part: &Part) -> Result<()> {
    let rows: Vec<(u32, i32)> = wordnet.synsets().filter(|&synset| counts[synset as usize] > 0).zip(0..).collect();
    part.rows("synset_vectors", &rows)
        .text("synset", |&(synset, _)| &wordnet.ids[synset])
        .text("name", |&(synset, _)| wordnet.name(synset))
        .int32("row", |&(_, row)| row)
        .int64("count", |&(synset, _)| counts[synset as usize] as i64)
        .write()?;
    part.matrix_rows("synset_vectors", vectors.dimensions(), rows.iter().map(|&(synset, _)| vectors.row(synset)))
}
