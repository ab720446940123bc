//! Vectors as word2vec writes them, and the files of a SenseGram model.

use rayon::prelude::*;
use sensemill_base::{Error, Map, Result};
use sensemill_table::Matrix;
use sensemill_text::Pos;

use super::{Sink, push_number};
use crate::build::Build;
use crate::build::{SenseVectors, Vectors, read_inventory};
use crate::formats::vectors::keys;

/// The tables that `write` takes, in the order in which they are the default.
const TABLES: [&str; 4] = ["vectors", "sense_vectors", "node_vectors", "context_vectors"];
pub const SENSEGRAM_FILES: [&str; 4] =
    ["model.word_vectors", "model.sense_vectors", "model.sense_vectors.inventory.csv", "model.clusters"];
const ROWS_AT_ONCE: usize = 4096;

/// Words come by falling frequency, as readers that take only the first ones expect.
pub fn write(build: &Build, table: Option<&str>, binary: bool, sink: &mut Sink) -> Result<()> {
    let default = TABLES.into_iter().find(|&table| build.manifest().tables.contains_key(table));
    let name = table.or(default).unwrap_or(TABLES[0]);
    let table = build.table(name)?;
    if table.has_column("rank") && table.has_column("row") {
        let vectors = Vectors::read(&table)?;
        let key = |id| (keys::spell(vectors.words.word(id), vectors.words.pos(id)), id);
        write_rows(&vectors.most_frequent(0).into_iter().map(key).collect::<Vec<_>>(), &vectors.matrix, binary, sink)
    } else if let Some(column) = table.first_column().filter(|_| table.has_column("row")) {
        // EDS-MEMBED's vectors go by `02084071n`, and path2vec's by `dog.n.01`.
        let column = if column == "node" && table.has_column("name") { "name" } else { column };
        let key = |name: &str| match name.split_once('-') {
            Some((offset, letter)) if column == "synset" && offset.parse::<u32>().is_ok() => [offset, letter].concat(),
            _ => keys::spell(name, Pos::X),
        };
        let names = table.scan(&[column], |batch| Ok(batch.text(column).iter().map(key).collect::<Vec<_>>()))?;
        write_rows(&names.into_iter().flatten().zip(0..).collect::<Vec<_>>(), &table.matrix()?, binary, sink)
    } else {
        Err(Error::Usage(format!("the table `{name}` has no vectors; try {}", TABLES.join(", "))))
    }
}

fn write_rows(rows: &[(String, u32)], matrix: &Matrix, binary: bool, sink: &mut Sink) -> Result<()> {
    let render = |(key, row): &(String, u32)| {
        let mut line = key.as_bytes().to_vec();
        if binary {
            line.push(b' ');
            line.extend_from_slice(bytemuck::cast_slice(matrix.row(*row)));
        } else {
            for value in matrix.row(*row) {
                line.push(b' ');
                push_number(&mut line, value);
            }
        }
        line.push(b'\n');
        line
    };
    writeln!(sink, "{} {}", rows.len(), matrix.dimensions())?;
    rows.chunks(ROWS_AT_ONCE).try_for_each(|rows| sink.put(rows.par_iter().map(render).collect::<Vec<_>>().concat()))
}

/// One of `SENSEGRAM_FILES`. SenseGram knows no tags, so a word has the vector of its most frequent one, and the
/// senses of all are numbered together, from 1.
pub fn write_sensegram(build: &Build, file: &str, sink: &mut Sink) -> Result<()> {
    let senses = SenseVectors::read(&build.table("sense_vectors")?)?;
    let mut latest: Map<&str, u32> = Map::default();
    let numbered = (0..senses.names.len() as u32).map(|sense| {
        let word = senses.name(sense).word;
        (keys::spell(word, Pos::X), *latest.entry(word).and_modify(|number| *number += 1).or_insert(1))
    });
    let numbered: Vec<(String, u32)> = numbered.collect();
    let sense_keys = numbered.iter().map(|(word, number)| format!("{word}#{number}"));
    match SENSEGRAM_FILES.iter().position(|&name| name == file) {
        Some(0) => {
            let vectors = Vectors::read(&build.table("vectors")?)?;
            let main_words = vectors
                .most_frequent(0)
                .into_iter()
                .filter(|&id| vectors.find(vectors.words.word(id), None) == Some(id));
            let rows: Vec<_> = main_words.map(|id| (keys::spell(vectors.words.word(id), Pos::X), id)).collect();
            write_rows(&rows, &vectors.matrix, false, sink)
        }
        Some(1) => write_rows(&sense_keys.zip(0..).collect::<Vec<_>>(), &senses.matrix, false, sink),
        Some(2) => {
            sense_keys.zip(priors(build, &senses)?).try_for_each(|(key, prior)| writeln!(sink, "{key}\t{prior:.6}"))
        }
        _ => write_clusters(build, &senses, &numbered, sink),
    }
}

/// Each sense's share of its word's members.
fn priors(build: &Build, senses: &SenseVectors) -> Result<Vec<f32>> {
    let inventory = read_inventory(&build.table("senses")?)?;
    let size = |sense: u32| inventory.names.id(&senses.names[sense]).map_or(0, |sense| inventory.members[sense].len());
    let prior = |sense| size(sense) as f32 / senses.senses_of(senses.name(sense).word).map(size).sum::<usize>() as f32;
    Ok((0..senses.names.len() as u32).map(prior).collect())
}

fn write_clusters(build: &Build, senses: &SenseVectors, numbered: &[(String, u32)], sink: &mut Sink) -> Result<()> {
    let inventory = read_inventory(&build.table("senses")?)?;
    // A comma parts the members, and the format has no way to escape one.
    let spelled = (0..inventory.words.len() as u32).map(|id| keys::spell(inventory.words.word(id), Pos::X));
    let spelled: Vec<Option<String>> = spelled.map(|key| Some(key).filter(|key| !key.contains(','))).collect();
    sink.put("word\tcid\tcluster\tisas\n")?;
    for (name, (word, number)) in senses.names.iter().zip(numbered) {
        let members = inventory.names.id(name).map_or(&[][..], |sense| &inventory.members[sense]).iter();
        let members =
            members.filter_map(|member| Some(format!("{}:{:.4}", spelled[member.id as usize].as_ref()?, member.score)));
        writeln!(sink, "{word}\t{number}\t{}\t", members.collect::<Vec<_>>().join(", "))?;
    }
    Ok(())
}
