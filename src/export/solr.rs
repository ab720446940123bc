//! The synonym file of Solr, Elasticsearch and OpenSearch.

use std::collections::{BTreeMap, BTreeSet};

use sensemill_base::Result;

use super::Sink;
use super::forms::Forms;
use crate::build::Build;

/// Each word maps to itself and its own synonyms. A list of equals would also join the synonyms to each other.
pub fn write(build: &Build, sink: &mut Sink) -> Result<()> {
    let columns = ["word", "pos", "synonym"];
    let batches = build.table("synonyms")?.scan(&columns, Ok)?;
    let mut synonyms: BTreeMap<(&str, &str), BTreeSet<&str>> = BTreeMap::new();
    for batch in &batches {
        for row in 0..batch.len() {
            let [word, pos, synonym] = columns.map(|column| batch.text(column).get(row));
            synonyms.entry((word, pos)).or_default().insert(synonym);
            synonyms.entry((synonym, pos)).or_default().insert(word);
        }
    }
    let forms = Forms::read(build, &synonyms.keys().map(|&(word, _)| word).collect())?;
    // An analyser leaves nothing of mere punctuation, and the whole file is then refused.
    let terms =
        |word, pos| forms.of(word, pos).into_iter().filter(|form| form.contains(char::is_alphanumeric)).map(escaped);
    for (&(word, pos), others) in &synonyms {
        let own: Vec<String> = terms(word, pos).collect();
        let others: Vec<String> = others.iter().flat_map(|other| terms(other, pos)).collect();
        if !own.is_empty() && !others.is_empty() {
            writeln!(sink, "{0} => {0}, {1}", own.join(", "), others.join(", "))?;
        }
    }
    Ok(())
}

fn escaped(term: &str) -> String {
    let escape = |c| matches!(c, '\\' | ',' | '=' | '#').then_some('\\').into_iter().chain([c]);
    term.replace(['\n', '\r'], " ").chars().flat_map(escape).collect()
}
