//! A table's vectors as word2vec writes them.

use sensemill_base::{Error, Result};
use sensemill_text::Pos;

use super::format::{Format, Layout, Source};
use crate::build::Vectors;
use crate::formats::output::Sink;
use crate::formats::vectors::{keys, word2vec};

pub const FORMAT: Format = Format { name: "word2vec", layout: Layout::FileOfTable, write };

/// The tables that have vectors, in the order in which they are the default.
const TABLES: [&str; 4] = ["vectors", "sense_vectors", "node_vectors", "context_vectors"];

/// Words come by falling frequency, as readers that take only the first ones expect.
fn write(&Source { build, options, .. }: &Source, sink: &mut Sink) -> Result<()> {
    let binary = options.binary || sink.path.extension().is_some_and(|end| end == "bin");
    let default = TABLES.into_iter().find(|&table| build.manifest().tables.contains_key(table));
    let name = options.tables.first().map(String::as_str).or(default).unwrap_or(TABLES[0]);
    let table = build.table(name)?;
    let column = match build.schema(name)?.name.as_str() {
        "vectors" | "context_vectors" => {
            let vectors = Vectors::read(&table)?;
            let key = |id| (keys::spell(vectors.words.word(id), vectors.words.pos(id)), id);
            let rows: Vec<_> = vectors.most_frequent(0).into_iter().map(key).collect();
            return word2vec::write(&rows, &vectors.matrix, binary, sink);
        }
        "sense_vectors" => "sense",
        "poincare_vectors" => "term",
        // path2vec's vectors go by `dog.n.01`, and EDS-MEMBED's by `02084071n`.
        "node_vectors" => "name",
        "synset_vectors" => "synset",
        _ => return Err(Error::Usage(format!("the table `{name}` has no vectors; try {}", TABLES.join(", ")))),
    };
    let key = |name: &str| match name.split_once('-') {
        Some((offset, letter)) if column == "synset" && offset.parse::<u32>().is_ok() => [offset, letter].concat(),
        _ => keys::spell(name, Pos::X),
    };
    let names = table.scan(&[column], |batch| Ok(batch.text(column).iter().map(key).collect::<Vec<_>>()))?;
    word2vec::write(&names.into_iter().flatten().zip(0..).collect::<Vec<_>>(), &table.matrix()?, binary, sink)
}
