//! The graph that path2vec embeds: WordNet's hierarchy, or the user's edge list.

use sensemill_base::{Error, Interner, Result};
use sensemill_runner::{Input, Job, OneTask, Part, settings};
use sensemill_text::Pos;

use super::{RELATIONS, SENSES, SYNSETS};
use crate::build::resource::read_wordnet;
use crate::formats::graphs::read_edges;

settings! {
    pub struct Stage {
        /// The parts of speech whose synsets are nodes. Only `NOUN` and `VERB` have a hierarchy.
        pos: Vec<Pos> = vec![Pos::Noun],
    }
}

impl OneTask for Stage {
    const NAME: &str = "nodes";
    const VERSION: u32 = 3;
    const INPUTS: &[Input] = &[
        SYNSETS.optional(),
        SENSES.optional(),
        RELATIONS.optional(),
        Input::files("graph").optional(),
        Input::files("similarities").optional(),
    ];
    const OUTPUTS: &[&str] = &["nodes", "node_edges"];

    fn run(&self, job: &Job, part: &Part) -> Result<()> {
        let given = |input| !job.files(input).is_empty();
        match (job.optional_table(SYNSETS.name)?.is_some(), given("graph")) {
            (true, true) => Err(Error::Usage("give either --input wordnet=PATH or --input graph=FILE".into())),
            (true, false) => self.of_wordnet(job, part),
            (false, true) => of_edge_list("graph", job, part),
            (false, false) if given("similarities") => of_edge_list("similarities", job, part),
            (false, false) => {
                Err(Error::Usage("give --input wordnet=PATH, --input graph=FILE or --input similarities=FILE".into()))
            }
        }
    }
}

impl Stage {
    fn of_wordnet(&self, job: &Job, part: &Part) -> Result<()> {
        let wordnet = read_wordnet(|name| job.table(name))?;
        let is_node =
            |synset: &u32| wordnet.pos[*synset as usize] == Pos::X || self.pos.contains(&wordnet.pos[*synset as usize]);
        let nodes: Vec<u32> = wordnet.synsets().filter(is_node).collect();
        let edges_up = |&synset: &u32| wordnet.parents(synset).filter(is_node).map(move |parent| (synset, parent));
        write(&nodes, nodes.iter().flat_map(edges_up).collect(), &wordnet.ids, |synset| wordnet.name(synset), part)
    }
}

/// A list of similarities names the nodes, but its pairs are no edges.
fn of_edge_list(input: &str, job: &Job, part: &Part) -> Result<()> {
    let list = read_edges(job.files(input).iter().map(|file| &file.path))?;
    let edges = list.edges().filter(|_| input == "graph").map(|(source, edge)| (source, edge.id)).collect();
    write(
        &(0..list.names.len() as u32).collect::<Vec<_>>(),
        edges,
        &list.names,
        |node| list.names[node].to_owned(),
        part,
    )
}

fn write(
    nodes: &[u32],
    mut edges: Vec<(u32, u32)>,
    ids: &Interner,
    name: impl Fn(u32) -> String,
    part: &Part,
) -> Result<()> {
    edges.sort_unstable();
    edges.dedup();
    part.rows("nodes", nodes).text("node", |&node| &ids[node]).text("name", |&node| name(node)).write()?;
    part.rows("node_edges", &edges)
        .ids("source", |edge| edge.0, |node| &ids[node])
        .ids("target", |edge| edge.1, |node| &ids[node])
        .write()
}
