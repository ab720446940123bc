//! WN-LMF 1.1, the format of the Global WordNet Association. Each induced sense is a synset of its own.

use std::collections::BTreeMap;

use sensemill_base::{Result, lasting_id};

use super::Sink;
use super::concepts::{Concept, Concepts};
use crate::build::Build;

const HEAD: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">"#;

pub fn write(build: &Build, id: &str, sink: &mut Sink) -> Result<()> {
    let Concepts { by_name, forms, language } = Concepts::read(build)?;
    let mut entries: BTreeMap<(&str, &str), Vec<(&str, &Concept)>> = BTreeMap::new();
    for (name, concept) in &by_name {
        entries.entry((&concept.word, &concept.pos)).or_default().push((name, concept));
    }
    let language = xml(&language);
    writeln!(sink, "{HEAD}")?;
    writeln!(sink, r#"  <Lexicon id="{id}" label="{id}" language="{language}" email="" license="" version="1">"#)?;
    for ((word, pos), mut senses) in entries {
        let (entry, written) = (lasting_id(&format!("{word}#{pos}")), forms.of(word, pos));
        writeln!(sink, r#"    <LexicalEntry id="{id}-e{entry}">"#)?;
        writeln!(sink, r#"      <Lemma writtenForm="{}" partOfSpeech="{}"/>"#, xml(written[0]), letter(pos))?;
        written[1..].iter().try_for_each(|form| writeln!(sink, r#"      <Form writtenForm="{}"/>"#, xml(form)))?;
        // Sense 10 follows sense 9.
        senses.sort_by_key(|&(name, _)| name.len());
        for (name, Concept { id: own, .. }) in senses {
            writeln!(sink, r#"      <Sense id="{id}-s{own}" synset="{id}-{own}" dc:identifier="{}"/>"#, xml(name))?;
        }
        writeln!(sink, "    </LexicalEntry>")?;
    }
    for Concept { id: own, pos, label, broader, narrower, synset, .. } in by_name.values() {
        let link = synset.as_ref().map(|synset| format!(r#" dc:relation="{}""#, xml(synset))).unwrap_or_default();
        writeln!(sink, r#"    <Synset id="{id}-{own}" ili="" partOfSpeech="{}"{link}>"#, letter(pos))?;
        writeln!(sink, "      <Definition>{}</Definition>", xml(label))?;
        for (relation, targets) in [("hypernym", broader), ("hyponym", narrower)] {
            for target in targets {
                writeln!(sink, r#"      <SynsetRelation relType="{relation}" target="{id}-{target}"/>"#)?;
            }
        }
        writeln!(sink, "    </Synset>")?;
    }
    writeln!(sink, "  </Lexicon>\n</LexicalResource>")
}

fn letter(pos: &str) -> char {
    match pos {
        "NOUN" | "PROPN" => 'n',
        "VERB" => 'v',
        "ADJ" => 'a',
        "ADV" => 'r',
        "X" => 'u',
        _ => 'x',
    }
}

/// XML cannot hold control characters, even escaped.
fn xml(text: &str) -> String {
    quick_xml::escape::escape(text).replace(|c| matches!(c, '\0'..' ' | '\u{FFFE}' | '\u{FFFF}'), "\u{FFFD}")
}
