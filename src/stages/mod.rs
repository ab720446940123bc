//! One file for each kind of stage. A stage reads tables, calls one method and writes tables.

mod abbreviations;
mod class_labels;
mod classes;
mod clustering;
mod command;
mod corpus;
mod disambiguation;
mod documents;
mod duplicates;
mod edits;
mod embeddings;
mod fitting_rows;
mod hypernym_edits;
mod hypernyms;
mod import;
mod index;
mod keywords;
pub mod language_check;
mod multiwords;
mod noisy_hypernyms;
mod pcz;
mod projection;
mod records;
mod sense_clues;
mod sense_graph;
mod sense_hypernyms;
mod sense_pairs;
mod sense_rows;
mod senses;
pub mod sentences;
mod substitution;
mod supplied_rows;
mod synonyms;
mod taxonomy;
mod terminology;
mod thesaurus;
mod thesaurus_rows;
mod use_clusters;
mod word_features;
mod word_rows;
mod wordnet;
mod wordnet_gaps;
mod wordnet_links;
mod wordnet_types;
mod wordnet_vectors;
mod words;

use sensemill_runner::{Ranges, Registered};

/// Every kind of stage.
pub static KINDS: &[Registered] = &[
    Registered::of::<sentences::Stage>(),
    Registered::of::<documents::Stage>(),
    Registered::of::<index::Stage>(),
    Registered::of::<duplicates::Stage>(),
    Registered::of::<terminology::Stage>(),
    Registered::of::<abbreviations::Stage>(),
    Registered::of::<multiwords::Stage>(),
    Registered::of::<words::Stage>(),
    Registered::of::<word_features::Stage>(),
    Registered::of::<thesaurus::Stage>(),
    Registered::of::<use_clusters::Stage>(),
    Registered::of::<Ranges<senses::Stage>>(),
    Registered::of::<Ranges<sense_clues::Stage>>(),
    Registered::of::<noisy_hypernyms::Stage>(),
    Registered::of::<Ranges<sense_hypernyms::Stage>>(),
    Registered::of::<pcz::Stage>(),
    Registered::of::<sense_graph::Stage>(),
    Registered::of::<classes::Stage>(),
    Registered::of::<class_labels::Stage>(),
    Registered::of::<sense_pairs::Stage>(),
    Registered::of::<hypernyms::Stage>(),
    Registered::of::<synonyms::Stage>(),
    Registered::of::<wordnet::Stage>(),
    Registered::of::<wordnet_links::Stage>(),
    Registered::of::<Ranges<wordnet_types::Stage>>(),
    Registered::of::<wordnet_gaps::Stage>(),
    Registered::of::<embeddings::vectors::Stage>(),
    Registered::of::<embeddings::vector_thesaurus::Stage>(),
    Registered::of::<embeddings::sense_vectors::Stage>(),
    Registered::of::<embeddings::egvi::Stage>(),
    Registered::of::<projection::pairs::Stage>(),
    Registered::of::<projection::matrices::Stage>(),
    Registered::of::<projection::predicted_hypernyms::Stage>(),
    Registered::of::<taxonomy::terms::Stage>(),
    Registered::of::<taxonomy::term_pairs::Stage>(),
    Registered::of::<taxonomy::poincare_vectors::Stage>(),
    Registered::of::<taxonomy::tree::Stage>(),
    Registered::of::<clustering::synsets::Stage>(),
    Registered::of::<clustering::triples::Stage>(),
    Registered::of::<clustering::frames::Stage>(),
    Registered::of::<Ranges<disambiguation::sense_profiles::Stage>>(),
    Registered::of::<disambiguation::feature_thesaurus::Stage>(),
    Registered::of::<disambiguation::sense_tags::Stage>(),
    Registered::of::<disambiguation::sense_examples::Stage>(),
    Registered::of::<disambiguation::definitions::Stage>(),
    Registered::of::<wordnet_vectors::clean_text::Stage>(),
    Registered::of::<wordnet_vectors::lesk_text::Stage>(),
    Registered::of::<wordnet_vectors::synset_vectors::Stage>(),
    Registered::of::<wordnet_vectors::retagged_text::Stage>(),
    Registered::of::<wordnet_vectors::enriched_text::Stage>(),
    Registered::of::<wordnet_vectors::nodes::Stage>(),
    Registered::of::<wordnet_vectors::node_similarities::Stage>(),
    Registered::of::<wordnet_vectors::node_vectors::Stage>(),
    Registered::of::<substitution::occurrences::Stage>(),
    Registered::of::<substitution::substitutes::Stage>(),
    Registered::of::<substitution::senses::Stage>(),
    Registered::of::<edits::Stage>(),
    Registered::of::<keywords::Stage>(),
    Registered::of::<fitting_rows::Stage>(),
    Registered::of::<import::Stage>(),
    Registered::of::<command::Stage>(),
];

/// Splits the ids below `count` into tasks.
fn id_ranges(count: usize, per_task: usize) -> impl Iterator<Item = std::ops::Range<u32>> {
    (0..count).step_by(per_task).map(move |start| start as u32..count.min(start + per_task) as u32)
}
