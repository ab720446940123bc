//! Tests of the real binary, in one program so that it is linked once.

mod cluster;
mod corpora;
mod curation;
mod docs;
mod eval;
mod exports;
mod fetch;
mod hypernyms;
mod layers;
mod lexicon;
mod library;
mod lines;
mod manual;
mod querying;
mod runner;
mod serve;
mod substitute;
mod supplied_tables;
mod support;
mod taxonomy;
mod toy_corpus;
mod train;
mod vectors;
mod wordnet;
mod wordnet_vectors;
mod wsd;
