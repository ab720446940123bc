//! The files of a SenseGram model.

use sensemill_base::{Map, Result};
use sensemill_text::Pos;

use super::format::{Format, Layout, Source};
use crate::build::{Build, SenseVectors, Vectors, read_inventory};
use crate::formats::output::Sink;
use crate::formats::tables::original_writer::{SENSES_HEADER, write_sense};
use crate::formats::vectors::{keys, word2vec};

pub const FORMAT: Format = Format { name: "sensegram", layout: Layout::Files(&FILES), write };

const FILES: [&str; 4] =
    ["model.word_vectors", "model.sense_vectors", "model.sense_vectors.inventory.csv", "model.clusters"];

/// SenseGram knows no tags, so a word has the vector of its most frequent one, and the
/// senses of all are numbered together, from 1.
fn write(&Source { build, part, .. }: &Source, sink: &mut Sink) -> Result<()> {
    let senses = SenseVectors::read(&build.table("sense_vectors")?)?;
    let mut latest: Map<&str, u32> = Map::default();
    let numbered = (0..senses.names.len() as u32).map(|sense| {
        let word = senses.name(sense).word;
        (keys::spell(word, Pos::X), *latest.entry(word).and_modify(|number| *number += 1).or_insert(1))
    });
    let numbered: Vec<(String, u32)> = numbered.collect();
    let sense_keys = numbered.iter().map(|(word, number)| format!("{word}#{number}"));
    match FILES.iter().position(|&name| name == part) {
        Some(0) => {
            let vectors = Vectors::read(&build.table("vectors")?)?;
            let main_words = vectors
                .most_frequent(0)
                .into_iter()
                .filter(|&id| vectors.find(vectors.words.word(id), None) == Some(id));
            let rows: Vec<_> = main_words.map(|id| (keys::spell(vectors.words.word(id), Pos::X), id)).collect();
            word2vec::write(&rows, &vectors.matrix, false, sink)
        }
        Some(1) => word2vec::write(&sense_keys.zip(0..).collect::<Vec<_>>(), &senses.matrix, false, sink),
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
    sink.put(SENSES_HEADER)?;
    for (name, (word, number)) in senses.names.iter().zip(numbered) {
        let members = inventory.names.id(name).map_or(&[][..], |sense| &inventory.members[sense]).iter();
        let members =
            members.filter_map(|member| Some(format!("{}:{:.4}", spelled[member.id as usize].as_ref()?, member.score)));
        write_sense(sink, &format!("{word}#{number}"), Vec::from_iter(members).join(", ").as_bytes(), Some(b""))?;
    }
    Ok(())
}
