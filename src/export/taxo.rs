//! A taxonomy as TExEval's `.taxo`.

use sensemill_base::{AtPath, Result};

use super::format::{Format, Layout, Source};
use crate::build::taxonomy::Taxonomy;
use crate::formats::output::Sink;
use crate::formats::taxonomies;

pub const FORMAT: Format = Format { name: "taxo", layout: Layout::File, write };

fn write(source: &Source, sink: &mut Sink) -> Result<()> {
    let edges = Taxonomy::read(source.build)?.edges;
    taxonomies::write(edges.iter().map(|edge| (&*edge.term, &*edge.parent)), sink.out).at(sink.path)
}
