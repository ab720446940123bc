//! `taxonomy`: a forest is grown, or a draft is refined with an embedding. Also lists what changed and what is left over.

use sensemill_base::{Error, Result, Set};
use sensemill_runner::{Input, Job, OneTask, Part, settings};
use sensemill_table::Matrix;
use serde::{Deserialize, Serialize};

use super::headings::read_offers;
use super::terms::{DRAFT, PINS, read_edges, read_terms};
use crate::build::{Vectors, read_texts};
use crate::taxonomy::tree::{
    Edge, Evidence, Headed, Nearness, Placed, Placer, Reason, Support, Terms, choose_headings,
};
use crate::wordnet::Wordnet;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Embedding {
    Poincare,
    Word2vec,
    None,
}

settings! {
    pub struct Stage {
        /// The term at the top, on which loose parts are hung. Without one the result is a forest.
        root: String = String::new(),
        /// With no draft: the least chance that a term is a kind of each of its ancestors.
        min_path: f32 = 0.35 => 0.0..=1.0,
        /// Add a shown hypernym that the list lacks as a heading, if it gathers so many terms that have no place. 0 adds none.
        headings: usize = 0,
        /// With no draft: give each term its likeliest parent all the same, however unlikely the paths become.
        forced: bool = false,
        /// With a draft, or if forced: what ranks a term's possible parents: `poincare`, `word2vec` or `none`.
        embedding: Embedding = Embedding::Poincare,
        /// The log-odds that an edge gains by being in the user's draft. With 5, hardly any is moved.
        trust: f32 = 0.7 => 0.0..=50.0,
        /// With a draft, or if forced: a term whose best parent has a lower chance stays unplaced.
        min_score: f32 = 0.15 => 0.0..=1.0,
        /// A term starts with its head, as in French and Italian.
        head_first: bool = false,
    }
}

impl OneTask for Stage {
    const NAME: &str = "taxonomy";
    const VERSION: u32 = 3;
    const INPUTS: &[Input] = &[Input::table("taxonomy_terms"), Input::table("term_pairs"), DRAFT, PINS];
    const OUTPUTS: &[&str] = &["taxonomy", "unplaced_terms", "taxonomy_changes"];

    fn more_inputs(&self) -> Vec<Input> {
        let embedding = match self.embedding {
            Embedding::Poincare => Some("poincare_vectors"),
            Embedding::Word2vec => Some("vectors"),
            Embedding::None => None,
        };
        embedding.into_iter().chain((self.headings > 0).then_some("hypernyms")).map(Input::table).collect()
    }

    fn run(&self, job: &Job, part: &Part) -> Result<()> {
        let root = Some(self.root.trim()).filter(|root| !root.is_empty());
        let terms = read_terms(job)?.and(root);
        let edges = |input| {
            let edges = read_edges(job, input)?;
            let mut edges: Vec<_> =
                edges.iter().filter_map(|[term, up]| Some([terms.find(term)?, terms.find(up)?])).collect();
            edges.sort_unstable();
            edges.dedup();
            Ok::<_, Error>(edges)
        };
        let (given, pins, evidence) = (edges(DRAFT)?, edges(PINS)?, read_evidence(job, &terms)?);
        let (&Self { head_first, trust, min_score, .. }, root) = (self, root.and_then(|root| terms.find(root)));
        let placer = Placer { terms: &terms, evidence: &evidence, root, pins: &pins, head_first, trust, min_score };
        let (draft, mut placed) = self.arrange(&placer, given, job)?;
        let headed = self.add_headings(&mut placed, &terms, job)?;
        if root.is_none() {
            job.note("there is no root, so the result is a forest; name one with --set taxonomy.root=TERM");
        }
        let (unplaced, all) = (placed.unplaced.len(), terms.len());
        if unplaced > 0 {
            job.note(format!("{unplaced} of {all} terms found no place; `unplaced_terms` lists them"));
        }
        if unplaced > all / 2 && self.headings == 0 {
            job.note(
                "only evidence that joins two of the terms counts: list broader terms too, or add --set taxonomy.headings=2, \
                 text, --input evidence=FILE, or --input wordnet=PATH with --set term_pairs.wordnet=true",
            );
        }
        write_changes(&draft, &placed, &terms, job, part)?;
        write(&placed, &headed, &placer, part)
    }
}

impl Stage {
    /// The draft, given or induced, and the result.
    fn arrange(&self, placer: &Placer, given: Vec<[u32; 2]>, job: &Job) -> Result<(Vec<[u32; 2]>, Placed)> {
        let pairs = |placed: &Placed| placed.hierarchy.edges().map(|edge| [edge.term, edge.parent]).collect();
        if given.is_empty() && !self.forced {
            return placer.grow_forest(self.min_path).map(|forest| (pairs(&forest), forest));
        }
        let draft =
            if given.is_empty() { pairs(&placer.place(&[], &[], &Nearness::default())?) } else { given.clone() };
        let placed = placer.place(&given, &draft, &self.nearness(job, placer.terms, &draft)?)?;
        Ok((draft, placed))
    }

    fn add_headings(&self, placed: &mut Placed, terms: &Terms, job: &Job) -> Result<Vec<Headed>> {
        let Some(hypernyms) = job.optional_table("hypernyms")? else { return Ok(Vec::new()) };
        let loose = Set::from_iter(placed.unplaced.iter().map(|it| it.0));
        let headed = choose_headings(read_offers(&hypernyms, terms, &loose)?, self.headings);
        let found = Set::from_iter(headed.iter().map(|it| it.term));
        placed.unplaced.retain(|it| !found.contains(&it.0));
        Ok(headed)
    }

    fn nearness(&self, job: &Job, terms: &Terms, draft: &[[u32; 2]]) -> Result<Nearness> {
        match self.embedding {
            Embedding::Poincare => {
                let table = job.table("poincare_vectors")?;
                let (matrix, mut points) = (table.matrix()?, vec![None; terms.len()]);
                for ([name], point) in read_texts(&table, ["term"])?.iter().zip(matrix.each_row()) {
                    terms.find(name).into_iter().for_each(|term| points[term as usize] = Some(point));
                }
                Nearness::in_poincare_ball(&points, draft)
            }
            Embedding::Word2vec => {
                let vectors = Vectors::read(&job.table("vectors")?)?;
                let zeros = vec![0.0; vectors.matrix.dimensions()];
                let row = |term| Wordnet::singular(&terms[term], |word| vectors.noun(word));
                let rows = terms.ids().map(|term| row(term).map_or(&zeros[..], |row| vectors.matrix.row(row)));
                Nearness::by_siblings(&Matrix::from_rows(zeros.len(), rows)?, draft)
            }
            Embedding::None => Ok(Nearness::default()),
        }
    }
}

fn read_evidence(job: &Job, terms: &Terms) -> Result<Evidence> {
    let mut evidence = Evidence::default();
    let columns = ["hyponym", "hypernym", "count", "denoised", "class_score", "given"];
    for batch in job.table("term_pairs")?.batches(&columns) {
        let batch = batch?;
        let [narrow, broad] = ["hyponym", "hypernym"].map(|column| batch.text(column).map(|name| terms.find(name)));
        for (row, (narrow, broad)) in narrow.into_iter().zip(broad).enumerate() {
            let [count, denoised, class, given] =
                ["count", "denoised", "class_score", "given"].map(|column| batch.float32(column)[row].max(0.0));
            narrow
                .zip(broad)
                .into_iter()
                .for_each(|pair| evidence.add(pair.into(), Support { count, given, denoised, class }));
        }
    }
    Ok(evidence)
}

fn write(placed: &Placed, headed: &[Headed], &Placer { terms, root, .. }: &Placer, part: &Part) -> Result<()> {
    let spelled = |edge: Edge| ([&terms[edge.term], &terms[edge.parent]], edge.score, edge.reason);
    let mut edges = Vec::from_iter(placed.hierarchy.edges().map(spelled));
    for Headed { term, heading, score } in headed {
        edges.push(([&terms[*term], heading], *score, Reason::Heading));
        edges.extend(root.map(|root| ([heading, &terms[root]], 0.0, Reason::Root)));
    }
    edges.sort_by_key(|edge| edge.0);
    edges.dedup_by_key(|edge| edge.0);
    part.rows("taxonomy", &edges)
        .text("term", |edge| edge.0[0])
        .text("parent", |edge| edge.0[1])
        .float32("score", |edge| edge.1)
        .text("reason", |edge| edge.2.name())
        .write()?;
    part.rows("unplaced_terms", &placed.unplaced)
        .text("term", |row| &terms[row.0])
        .text("guess", |row| row.1.map_or("", |edge| &terms[edge.parent]))
        .float32("score", |row| row.1.map_or(0.0, |edge| edge.score))
        .write()
}

fn write_changes(draft: &[[u32; 2]], placed: &Placed, terms: &Terms, job: &Job, part: &Part) -> Result<()> {
    let (hierarchy, drafted) = (&placed.hierarchy, Set::from_iter(draft));
    let lies_under = hierarchy.ancestry();
    let why_removed = |term, parent| match hierarchy.above(term) {
        _ if lies_under(parent, term) => "cycle",
        [] => "weak",
        _ => "replaced",
    };
    let added = hierarchy.edges().filter(|edge| !drafted.contains(&[edge.term, edge.parent]));
    let mut rows: Vec<_> = added.map(|edge| (edge.term, "added", edge.parent, edge.reason.name())).collect();
    let removed = draft.iter().filter(|&&[term, parent]| !hierarchy.has(term, parent));
    rows.extend(removed.map(|&[term, parent]| (term, "removed", parent, why_removed(term, parent))));
    rows.sort_unstable();
    let cycles = rows.iter().filter(|row| row.3 == "cycle").count();
    if cycles > 0 {
        job.note(format!("edges of the draft that would close a cycle, which `taxonomy_changes` lists: {cycles}"));
    }
    part.rows("taxonomy_changes", &rows)
        .text("term", |row| &terms[row.0])
        .text("change", |row| row.1)
        .text("parent", |row| &terms[row.2])
        .text("reason", |row| row.3)
        .write()
}
