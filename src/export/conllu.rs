//! The parsed corpus as CoNLL-U, with each word's sense and characters in MISC.

use sensemill_base::{Interner, Result, in_order};

use super::format::{Format, Layout, Source};
use crate::build::Corpus;
use crate::build::documents::Documents;
use crate::build::sense_tags::{Tagged, for_each_tag};
use crate::build::shards::Parser;
use crate::build::shards::pieces::Pieces;
use crate::formats::conllu::{SenseMark, Sentences, Writer};
use crate::formats::output::Sink;

pub const FORMAT: Format = Format { name: "conllu", layout: Layout::File, write };

fn write(&Source { tables, .. }: &Source, sink: &mut Sink) -> Result<()> {
    let documents = Documents(tables.table("documents")?);
    let pieces = Pieces::read(&tables.table("shards")?, tables.table("shard_pieces")?)?;
    let corpus = Corpus::new(tables.table("sentences")?, tables.table("token_types")?);
    let (corpus, sense_tags) =
        (corpus.without(tables.optional_table("duplicates")?)?, tables.optional_table("sense_tags")?);
    let parser = tables.parser()?;
    let model = parser.as_deref().and_then(Parser::model);
    let spell = |number: usize| {
        let (shard, places) = corpus.placed_shard(number, &pieces)?;
        let (ids, mut names, mut senses) =
            (documents.of_shard(&places)?, Interner::default(), vec![None; shard.tokens.len()]);
        if let Some(table) = &sense_tags {
            for_each_tag(
                table,
                (number, &shard, &places),
                |name| names.intern(name),
                |Tagged { tokens, sense, confidence }| {
                    senses[tokens.start] = Some((sense, tokens.len() as u32, confidence));
                },
            )?;
        }
        let sentences = Sentences {
            model,
            shard: &shard,
            places: &places,
            document: &|sentence| ids.get(places.documents[sentence]),
            id: &|sentence| format!("{number}-{sentence}"),
            sense: &|token| {
                senses[token].map(|(sense, words, confidence)| SenseMark {
                    name: &names[sense],
                    words: words as usize,
                    confidence,
                })
            },
        };
        Ok(sentences.spell())
    };
    writeln!(sink, "# repeated_sentences = {}", if tables.keeps_repeats() { "kept" } else { "left out" })?;
    let mut writer = Writer::default();
    in_order(corpus.shard_count(), spell, |spelled| writer.put(spelled, sink))
}
