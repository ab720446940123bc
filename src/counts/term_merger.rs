use crate::text::{Pos, Shard};

#[derive(Default)]
pub struct TermMerger {}

impl TermMerger {
    pub fn add(&mut self, _term: &str, _pos: Pos) {}

    pub fn merge(&self, _shard: &mut Shard) {}
}
