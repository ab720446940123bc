//! Clusters, senses and sense graphs, as watset-java writes them or as JSON.

use std::io::{self, Write};

use sensemill_base::Strings;
use serde::Serializer;
use serde_json::{Value, json};

use crate::graph::{Clusters, Graph, NodeSenses};

pub struct ResultWriter<'a, W> {
    pub out: W,
    pub names: &'a Strings,
    pub json: bool,
}

impl<'a, W: Write> ResultWriter<'a, W> {
    /// `1⇥2⇥seal, otter`
    pub fn clusters(&mut self, clusters: &Clusters) -> io::Result<()> {
        let (names, numbered) = (self.names, (1u64..).zip(clusters.iter()));
        let spelled = |members: &[u32]| members.iter().map(|&node| &names[node]).collect::<Vec<_>>();
        if self.json {
            return self.array(
                numbered.map(|(id, nodes)| json!({ "id": id, "size": nodes.len(), "members": spelled(nodes) })),
            );
        }
        for (id, nodes) in numbered {
            writeln!(self.out, "{id}\t{}\t{}", nodes.len(), spelled(nodes).join(", "))?;
        }
        Ok(())
    }

    /// `seal⇥0⇥otter#0:1.000000,walrus#0:1.000000`
    pub fn senses(&mut self, senses: &NodeSenses, contexts: &Graph) -> io::Result<()> {
        let (names, name) = (self.names, self.sense_names(senses));
        let rows = contexts.nodes().map(|sense| (senses.locate(sense), &contexts[sense]));
        if self.json {
            return self.array(rows.map(|((node, number), context)| {
                let context = context.iter().map(|arc| json!({ "sense": name(arc.id), "weight": short(arc.score) }));
                json!({ "node": &names[node], "number": number, "context": context.collect::<Vec<_>>() })
            }));
        }
        for ((node, number), context) in rows {
            let context: Vec<String> = context.iter().map(|arc| format!("{}:{:.6}", name(arc.id), arc.score)).collect();
            writeln!(self.out, "{}\t{number}\t{}", &names[node], context.join(","))?;
        }
        Ok(())
    }

    /// `otter#0⇥seal#0⇥1.000000`
    pub fn sense_graph(&mut self, senses: &NodeSenses, graph: &Graph) -> io::Result<()> {
        let name = self.sense_names(senses);
        let edges = graph.edges().filter(|(source, arc)| *source < arc.id);
        let mut edges = edges.map(|(source, arc)| (name(source), name(arc.id), arc.score));
        if self.json {
            return self
                .array(edges.map(|edge| json!({ "source": edge.0, "target": edge.1, "weight": short(edge.2) })));
        }
        edges.try_for_each(|(source, target, weight)| writeln!(self.out, "{source}\t{target}\t{weight:.6}"))
    }

    fn sense_names<'s>(&self, senses: &'s NodeSenses) -> impl Fn(u32) -> String + use<'a, 's, W> {
        let names = self.names;
        move |sense| {
            let (node, number) = senses.locate(sense);
            format!("{}#{number}", &names[node])
        }
    }

    fn array(&mut self, items: impl Iterator<Item = Value>) -> io::Result<()> {
        serde_json::Serializer::new(&mut self.out).collect_seq(items)?;
        writeln!(self.out)
    }
}

/// A `Value` widens its numbers, which would spell 0.1 as 0.10000000149011612.
fn short(weight: f32) -> Option<f64> {
    weight.to_string().parse().ok()
}
