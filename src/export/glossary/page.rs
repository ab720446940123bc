//! One static page, which needs no script and no other file.

use std::collections::BTreeSet;

use html_escape::{encode_double_quoted_attribute, encode_text};
use sensemill_base::{Map, Result};

use super::{Glossary, source};
use crate::formats::output::Sink;

const HEAD: &str = r#"<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Glossary</title>
<style>
body { font: 1rem/1.5 system-ui, sans-serif; max-width: 48rem; margin: 2rem auto; padding: 0 1rem }
nav a { margin-right: .5rem }
article { border-top: 1px solid #8884; padding: .5rem 0; break-inside: avoid }
h2 { font-size: 1.15rem; margin: .25rem 0 }
p { margin: .25rem 0 }
small, cite, dt { font: .875rem/1.7 system-ui, sans-serif; opacity: .7 }
dl { display: grid; grid-template-columns: 7rem 1fr; margin: .25rem 0 }
dd { margin: 0 }
</style>"#;

pub fn write(Glossary { entries, language, .. }: &Glossary, sink: &mut Sink) -> Result<()> {
    let mut entries = Vec::from_iter(entries);
    entries.sort_by_key(|entry| &entry.word);
    let places = Map::from_iter(entries.iter().enumerate().map(|(place, entry)| (entry.term.as_str(), place)));
    writeln!(
        sink,
        "<!DOCTYPE html>\n<html lang=\"{}\">\n{HEAD}\n<h1>Glossary</h1>\n<nav>",
        encode_double_quoted_attribute(language)
    )?;
    let mut initials = BTreeSet::new();
    for (place, initial) in
        entries.iter().enumerate().filter_map(|(place, entry)| Some((place, entry.word.chars().next()?)))
    {
        if initials.insert(initial) {
            writeln!(sink, r##"<a href="#t{place}">{}</a>"##, encode_text(&initial.to_uppercase().to_string()))?;
        }
    }
    writeln!(sink, "</nav>")?;
    let linked = |terms: &[String]| {
        let link = |term: &String| match places.get(term.as_str()) {
            Some(place) => format!(r##"<a href="#t{place}">{}</a>"##, encode_text(term)),
            None => encode_text(term).into_owned(),
        };
        Vec::from_iter(terms.iter().map(link)).join("; ")
    };
    for (place, entry) in entries.iter().enumerate() {
        writeln!(
            sink,
            "<article id=\"t{place}\">\n<h2>{} <small>{}×</small></h2>",
            encode_text(&entry.term),
            entry.count
        )?;
        if let Some(definition) = &entry.definition {
            writeln!(
                sink,
                "<p>{} <cite>{}</cite></p>",
                encode_text(&definition.sentence),
                encode_text(&source(definition))
            )?;
        }
        let rows = [
            ("Stands for", linked(&entry.stands_for)),
            ("Abbreviations", linked(&entry.abbreviations)),
            ("Variants", linked(&entry.variants)),
            ("Synonyms", linked(&entry.synonyms)),
            ("Broader", linked(&entry.broader)),
            ("Narrower", linked(&entry.narrower)),
            ("Related", linked(&entry.related)),
            ("Example", entry.example.as_ref().map(|text| format!("<q>{}</q>", encode_text(text))).unwrap_or_default()),
        ];
        let rows = String::from_iter(
            rows.iter().filter(|row| !row.1.is_empty()).map(|(name, cell)| format!("<dt>{name}</dt><dd>{cell}</dd>\n")),
        );
        writeln!(sink, "<dl>\n{rows}</dl>\n</article>")?;
    }
    writeln!(sink, "</html>")
}
