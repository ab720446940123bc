//! `documents`: what the shards hold of each document, joined with the names of the corpus's files.

use sensemill_base::{Error, Interner, Map, Result, Set};
use sensemill_runner::{Input, Job, Kind, Part, Tasks, settings};

use super::corpus::{SHARD_PIECES, SHARDS};
use crate::build::shards::pieces::Pieces;
use crate::formats::corpus::{MOST_FIELDS, Register, Registered};

/// A file of the table takes about so many.
const ROWS_AT_ONCE: usize = 1 << 16;

settings! {
    pub struct Stage {}
}

/// A field of the metadata.
struct Column {
    /// The field's own, unless another column has that.
    name: String,
    /// The documents that have an integer in it.
    integers: usize,
}

impl Kind for Stage {
    const NAME: &str = "documents";
    const VERSION: u32 = 2;
    const INPUTS: &[Input] = &[Input::files("corpus").with_names(), SHARDS, SHARD_PIECES];
    const OUTPUTS: &[&str] = &["documents"];
    type Settings = Self;
    type Task = ();

    fn open(settings: Self, _: &Job) -> Result<Self> {
        Ok(settings)
    }

    /// There is no task, as only the planner knows the names.
    fn plan(&self, _: usize, _: &Job, _: &mut Tasks<()>) -> Result<()> {
        Ok(())
    }

    fn run(&self, (): (), _: &Job, _: &Part) -> Result<()> {
        Ok(())
    }

    fn finish(&self, job: &Job, part: &Part) -> Result<()> {
        let pieces = Pieces::read(&job.table("shards")?, job.table("shard_pieces")?)?;
        let (fields, columns, count) = columns(&pieces, job)?;
        let (files, mut register, mut written) = (file_names(&pieces, job)?, Register::default(), 0);
        let mut write = |documents: Vec<Registered>| {
            let rows: Vec<(Registered, i64)> = documents.into_iter().zip(written..).collect();
            written += rows.len() as i64;
            let mut table = part
                .rows("documents", &rows)
                .text("document", |row| &row.0.id)
                .text("file", |row| &row.0.file)
                .int64("line", |row| row.0.line as i64)
                .int64("tokens", |row| row.0.size.tokens as i64)
                .int64("sentences", |row| row.0.size.sentences as i64)
                .int64("characters", |row| row.0.size.characters as i64)
                .int64("number", |row| row.1);
            for (field, Column { name, integers }) in fields.iter().zip(&columns) {
                table = match *integers == count {
                    true => table.int64(name, move |row| integer(row.0.fields.get(field)).unwrap_or_default()),
                    false => table.text(name, move |row| row.0.fields.get(field)),
                };
            }
            table.write()
        };
        for shard in 0..pieces.shard_count() {
            job.go_on()?;
            if register.documents.len() > ROWS_AT_ONCE {
                write(register.take_ended())?;
            }
            for (piece, portions) in pieces.of_shard(shard).zip(pieces.portions(shard)?) {
                register.add(files[piece], pieces.all[piece].origin.first_line, portions);
            }
        }
        write(register.documents)
    }
}

/// Only one that would be written back as it is: `007` stays text.
fn integer(value: &str) -> Option<i64> {
    value.parse().ok().filter(|number: &i64| number.to_string() == value)
}

/// The fields in the order in which they are met, a column for each, and the number of documents.
fn columns(pieces: &Pieces, job: &Job) -> Result<(Interner, Vec<Column>, usize)> {
    // SQL does not tell names apart by their case.
    let mut taken: Set<String> = job.output_schema().columns.iter().map(|column| column.name.clone()).collect();
    let (mut fields, mut columns, mut count, mut has_more) = (Interner::default(), Vec::<Column>::new(), 0, false);
    for shard in 0..pieces.shard_count() {
        for portion in pieces.portions(shard)?.iter().flat_map(|portions| &portions[1..]) {
            count += 1;
            for (field, value) in portion.fields.iter() {
                let key = field.to_ascii_lowercase();
                let Some(place) = fields.id(&key).or_else(|| (fields.len() < MOST_FIELDS).then(|| fields.intern(&key)))
                else {
                    has_more = true;
                    continue;
                };
                if place as usize == columns.len() {
                    let names = [field.to_owned()].into_iter().chain((2..).map(|number| format!("{field}_{number}")));
                    let name = names.into_iter().find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
                    if name != field {
                        job.note(format!("the field `{field}` is the column `{name}`, as its own name is taken"));
                    }
                    columns.push(Column { name, integers: 0 });
                }
                columns[place as usize].integers += usize::from(integer(value).is_some());
            }
        }
    }
    if has_more {
        job.note(format!("the documents have more than {MOST_FIELDS} fields, and only the first are kept"));
    }
    Ok((fields, columns, count))
}

/// For each piece. Files of the same content were read in turn, so a piece that starts over is the next one's.
fn file_names<'a>(pieces: &Pieces, job: &'a Job) -> Result<Vec<&'a str>> {
    let (files, mut reached) = (job.files("corpus"), Map::<&str, (usize, u64)>::default());
    let mut names = Vec::new();
    for origin in pieces.all.iter().map(|piece| &piece.origin) {
        let copy = reached.get(&*origin.file).map_or(0, |&(copy, line)| copy + usize::from(origin.first_line <= line));
        reached.insert(&origin.file, (copy, origin.first_line));
        let first = files.partition_point(|file| file.hash < origin.file);
        let file = files[first..].iter().take(copy + 1).rfind(|file| file.hash == origin.file);
        names.push(&*file.ok_or_else(|| Error::Failed("`shards` was made of another corpus".into()))?.name);
    }
    Ok(names)
}
