use sensemill_base::{Interner, Scored, Strings};

/// An edge as its source, and its target with the weight.
pub type Edge = (u32, Scored);

/// The edges that one thread has read, under its own numbering of the nodes.
#[derive(Default)]
pub(super) struct Share {
    pub names: Interner,
    pub blocks: Vec<Vec<Edge>>,
    /// The open block: each edge's source with the weight, and its target. Those are looked up faster all at once.
    sources: Vec<Scored>,
    targets: Strings,
}

impl Share {
    pub fn push(&mut self, source: &str, target: &str, weight: f32) -> Result<(), String> {
        if source.is_empty() || target.is_empty() {
            return Err("a node has no name".into());
        }
        if !(weight >= 0.0 && weight.is_finite()) {
            let fault = if weight < 0.0 { "negative" } else { "not a finite number" };
            return Err(format!("the weight {weight} is {fault}"));
        }
        // Most files give a node's edges together.
        let last = self.sources.last().map(|edge| edge.id).filter(|&last| &self.names[last] == source);
        self.sources.push(Scored::new(last.unwrap_or_else(|| self.names.intern(source)), weight));
        self.targets.push(target);
        Ok(())
    }

    pub fn end_block(&mut self) {
        let (targets, mut block) = (std::mem::take(&mut self.targets), Vec::with_capacity(self.sources.len()));
        for ((source, known), name) in self.sources.drain(..).zip(self.names.ids(&targets)).zip(targets.iter()) {
            let target = known.unwrap_or_else(|| self.names.intern(name));
            block.push((source.id, Scored::new(target, source.score)));
        }
        self.blocks.push(block);
    }
}

/// For the formats whose quoting lets a name hold what a cluster file cannot.
pub(super) fn check_name(name: &str) -> Result<&str, String> {
    if name.contains(['\t', '\n', '\r']) {
        Err(format!("the name {name:?} holds a tab or a line end"))
    } else {
        Ok(name)
    }
}
