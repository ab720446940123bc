use std::sync::Arc;

use sensemill_base::{Interner, Map, Result, Scored};
use sensemill_table::Table;

use super::resource::{WORDNET_TABLES, read_wordnet};
use super::{read_graph, read_names};
use crate::graph::Graph;
use crate::wordnet::{Exact, Measure, Wordnet, word_of};

/// The nodes that similarities are measured between.
pub enum Network {
    Wordnet(Arc<Wordnet>),
    Graph {
        names: Interner,
        edges: Graph,
        /// The nodes that have capitals or underscores, as files of judgements are read: in lower case, with spaces.
        as_words: Map<String, u32>,
    },
}

impl Network {
    /// The lexical resource if `table` has one, and otherwise `nodes` with `node_edges`.
    pub fn read(table: impl Fn(&str) -> Result<Table>, has_table: impl Fn(&str) -> bool) -> Result<Self> {
        if has_table(WORDNET_TABLES[0]) {
            return Ok(Self::Wordnet(Arc::new(read_wordnet(table)?)));
        }
        let names = read_names(&table("nodes")?, &["node"])?;
        let spellings = names.iter().map(word_of).zip(0..);
        let as_words = spellings.filter(|(word, node): &(String, u32)| *word != names[*node]).collect();
        Ok(Self::Graph { edges: Self::read_edges(&table("node_edges")?, &names)?, names, as_words })
    }

    pub fn read_edges(table: &Table, nodes: &Interner) -> Result<Graph> {
        read_graph(table, &["source", "target"], nodes.len(), |batch| {
            let [sources, targets] =
                ["source", "target"].map(|column| batch.text(column).map(|name| nodes.id(name).unwrap_or(u32::MAX)));
            sources.into_iter().zip(targets.into_iter().map(|target| Scored::new(target, 1.0)))
        })
    }

    pub fn ids(&self) -> &Interner {
        match self {
            Self::Wordnet(wordnet) => &wordnet.ids,
            Self::Graph { names, .. } => names,
        }
    }

    /// What people call a node.
    pub fn name(&self, node: u32) -> String {
        match self {
            Self::Wordnet(wordnet) => wordnet.name(node),
            Self::Graph { names, .. } => names[node].to_owned(),
        }
    }

    pub fn find(&self, name: &str) -> Option<u32> {
        match self {
            Self::Wordnet(wordnet) => wordnet.find_synset(name),
            Self::Graph { names, as_words, .. } => names.id(name).or_else(|| as_words.get(name).copied()),
        }
    }

    pub fn exact(&self, measure: Measure) -> Result<Exact> {
        match self {
            Self::Wordnet(wordnet) => Exact::of_wordnet(wordnet, measure),
            Self::Graph { edges, .. } => Exact::of_graph(edges, measure),
        }
    }
}
