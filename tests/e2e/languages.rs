//! Other languages than English: learned cuts, fetched models, and wordnets.

mod cuts;
mod fetched;
mod toy_treebank;
mod wordnets;
