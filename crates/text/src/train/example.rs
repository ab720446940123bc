use crate::Tree;
use crate::fine_tag::FineTag;
use crate::lexeme::{FormFeatures, Lexeme};

/// A training sentence.
pub struct Example {
    pub tree: Tree,
    pub fold: usize,
    pub tags: Vec<FineTag>,
    pub words: Vec<Lexeme>,
    pub form_features: Vec<FormFeatures>,
}
