//! A concept for each entry. Links stay within the glossary, and other related terms are named in notes.

use std::collections::BTreeSet;

use sensemill_base::{Map, Result, Set};

use super::{Glossary, source};
use crate::export::skos::{check_base, literal, term_iri, write_head};
use crate::formats::output::Sink;

pub fn write(Glossary { entries, language, options }: &Glossary, sink: &mut Sink) -> Result<()> {
    check_base(&options.base)?;
    write_head(&options.base, sink)?;
    let places = Map::from_iter(entries.iter().enumerate().map(|(place, entry)| (entry.term.as_str(), place)));
    let inside = |terms: &[String]| Vec::from_iter(terms.iter().filter_map(|term| places.get(term.as_str()).copied()));
    let mut parents = Vec::from_iter(entries.iter().map(|entry| BTreeSet::from_iter(inside(&entry.broader))));
    for (place, entry) in entries.iter().enumerate() {
        inside(&entry.narrower).into_iter().for_each(|child| _ = parents[child].insert(place));
    }
    let ancestors = Vec::from_iter((0..entries.len()).map(|place| ancestors_of(place, &parents)));
    for (place, entry) in entries.iter().enumerate() {
        let text = |property: &str, text: &str| format!(" ;\n  skos:{property} {}@{language}", literal(text));
        let link = |property: &str, other: usize| {
            format!(" ;\n  skos:{property} {}", term_iri(&options.base, &entries[other].word))
        };
        write!(
            sink,
            "\n{} a skos:Concept ;\n  skos:inScheme :scheme{}",
            term_iri(&options.base, &entry.word),
            text("prefLabel", &entry.term)
        )?;
        let labels = [&entry.abbreviations, &entry.stands_for, &entry.synonyms, &entry.variants].into_iter().flatten();
        BTreeSet::from_iter(labels.filter(|label| **label != entry.term))
            .into_iter()
            .try_for_each(|label| sink.put(text("altLabel", label)))?;
        if let Some(definition) = &entry.definition {
            write!(
                sink,
                "{} ;\n  <http://purl.org/dc/terms/source> {}",
                text("definition", &definition.sentence),
                literal(&source(definition))
            )?;
        }
        entry.example.iter().try_for_each(|example| sink.put(text("example", example)))?;
        parents[place].iter().try_for_each(|&parent| sink.put(link("broader", parent)))?;
        (0..entries.len())
            .filter(|&other| parents[other].contains(&place))
            .try_for_each(|child| sink.put(link("narrower", child)))?;
        // SKOS forbids `related` between a concept and one above it.
        let is_apart = |other: &usize| !ancestors[place].contains(other) && !ancestors[*other].contains(&place);
        inside(&entry.related).into_iter().filter(is_apart).try_for_each(|other| sink.put(link("related", other)))?;
        write!(sink, " ;\n  skos:note \"Occurrences: {}\"@en", entry.count)?;
        for (name, terms) in [("Broader", &entry.broader), ("Narrower", &entry.narrower), ("Related", &entry.related)] {
            let outside = Vec::from_iter(terms.iter().map(String::as_str).filter(|term| !places.contains_key(term)));
            if !outside.is_empty() {
                write!(
                    sink,
                    " ;\n  skos:note {}@en",
                    literal(&format!("{name} terms outside this scheme: {}", outside.join("; ")))
                )?;
            }
        }
        writeln!(sink, " .")?;
    }
    Ok(())
}

fn ancestors_of(concept: usize, parents: &[BTreeSet<usize>]) -> Set<usize> {
    let (mut found, mut waiting) = (Set::default(), vec![concept]);
    while let Some(next) = waiting.pop() {
        waiting.extend(parents[next].iter().filter(|&&parent| found.insert(parent)));
    }
    found
}
