//! The stages from words to classes, against naive versions and on text whose senses are known.

mod counts;
mod normal_form;
mod senses;
mod terms;
mod uses;
