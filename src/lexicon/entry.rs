//! What a build says of one word, read from the few row groups that hold it, and the ways to a word.

pub mod groups;
pub mod network;
pub mod overview;
pub mod relations;
pub mod search;
pub mod spelling;
pub mod synsets;
pub mod word;
