//! Other people's files, to and from the methods' types.

pub mod arrays;
mod bzip2_blocks;
pub mod conllu;
pub mod contexts;
pub mod corpus;
mod delimited;
pub mod edits;
mod foreign_tags;
pub mod gold;
pub mod graphs;
pub mod input;
#[cfg(test)]
mod list_tests;
pub mod output;
pub mod pairs;
pub mod record_batches;
pub mod resource;
pub mod sense_tagged;
pub mod spreadsheet;
pub mod substitutes;
pub mod tables;
pub mod taxonomies;
pub mod terms;
#[cfg(test)]
mod tests;
pub mod vectors;
pub mod word_lists;
