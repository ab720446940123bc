//! How `Merges` are laid out in a part of `term_places`.

use sensemill_base::{Result, Strings};
use sensemill_runner::Part;
use sensemill_table::Table;
use sensemill_text::{Pos, TokenTypes};

use crate::counts::Merges;

pub fn write(Merges { types, terms }: &Merges, shard: usize, fingerprint: u64, part: &Part) -> Result<()> {
    let mut before = 0;
    let steps = terms.iter().map(|&[first, length, id]| [first - std::mem::replace(&mut before, first), length, id]);
    let steps = Vec::from_iter(steps);
    let put_lines =
        |texts: &Strings, bytes: &mut Vec<u8>| bytes.extend(texts.iter().flat_map(|it| it.bytes().chain([b'\n'])));
    part.rows("term_places", &[()])
        .int32("shard", |()| shard as i32)
        .int64("fingerprint", |()| fingerprint as i64)
        .bytes("terms", |(), bytes| _ = postcard::to_io(&steps, bytes).expect("a vector takes any row"))
        .bytes("forms", |(), bytes| put_lines(&types.forms, bytes))
        .bytes("words", |(), bytes| put_lines(&types.words, bytes))
        .bytes("tags", |(), bytes| bytes.extend(types.pos.iter().map(|&pos| pos as u8)))
        .write()
}

/// None if the table was made of another shard or with other terms, as in a pipeline that has two sets of them.
pub fn read(table: &Table, shard: usize, fingerprint: u64) -> Result<Option<Merges>> {
    let Some(part) = (shard < table.part_count()).then(|| table.part(shard)) else { return Ok(None) };
    let batch = part.batches(&["fingerprint", "terms", "forms", "words", "tags"]).next().transpose()?;
    let Some(batch) = batch.filter(|it| it.int64("fingerprint") == [fingerprint as i64]) else { return Ok(None) };
    let cell = |column| batch.bytes(column).value(0);
    let lines =
        |column| Some(simdutf8::basic::from_utf8(cell(column)).ok()?.split_terminator('\n').collect::<Strings>());
    let decode = || {
        let (mut terms, mut first) = (postcard::from_bytes::<Vec<[u32; 3]>>(cell("terms")).ok()?, 0);
        for term in &mut terms {
            first += term[0];
            term[0] = first;
        }
        let pos = Vec::from_iter(cell("tags").iter().map(|&tag| Pos::ALL[usize::from(tag)]));
        let types = TokenTypes { forms: lines("forms")?, words: lines("words")?, pos };
        (types.forms.len() == types.len() && types.words.len() == types.len()).then_some(Merges { types, terms })
    };
    Ok(decode())
}
