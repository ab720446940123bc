//! Other people's files, to and from the methods' types.

pub mod conllu;
pub mod corpus;
pub mod datasets;
pub mod gold;
pub mod input;
pub mod resource;
pub mod tables;
pub mod terms;
pub mod word_lists;
