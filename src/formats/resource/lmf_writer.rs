//! Writes WN-LMF 1.1, the format of the Global WordNet Association, which `lmf` reads back.

use sensemill_base::Result;

use crate::formats::output::{Sink, xml};

const HEAD: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">"#;

pub struct Entry<'a> {
    pub id: i64,
    /// A Universal tag.
    pub pos: &'a str,
    /// The lemma first.
    pub forms: Vec<&'a str>,
    /// Each one's name, and the id that it shares with its synset.
    pub senses: Vec<(&'a str, i64)>,
}

pub struct Synset<'a> {
    pub id: i64,
    pub pos: &'a str,
    pub definition: &'a str,
    /// A synset of another resource.
    pub link: Option<&'a str>,
    pub hypernyms: &'a [i64],
    pub hyponyms: &'a [i64],
}

/// Whether the text may be a lexicon's id, with which all other ids start.
pub fn is_id(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
}

pub fn write<'a>(
    id: &str,
    language: &str,
    entries: impl Iterator<Item = Entry<'a>>,
    synsets: impl Iterator<Item = Synset<'a>>,
    sink: &mut Sink,
) -> Result<()> {
    let language = xml(language);
    writeln!(sink, "{HEAD}")?;
    writeln!(sink, r#"  <Lexicon id="{id}" label="{id}" language="{language}" email="" license="" version="1">"#)?;
    for Entry { id: entry, pos, forms, senses } in entries {
        writeln!(sink, r#"    <LexicalEntry id="{id}-e{entry}">"#)?;
        writeln!(sink, r#"      <Lemma writtenForm="{}" partOfSpeech="{}"/>"#, xml(forms[0]), letter(pos))?;
        forms[1..].iter().try_for_each(|form| writeln!(sink, r#"      <Form writtenForm="{}"/>"#, xml(form)))?;
        for (name, own) in senses {
            writeln!(sink, r#"      <Sense id="{id}-s{own}" synset="{id}-{own}" dc:identifier="{}"/>"#, xml(name))?;
        }
        writeln!(sink, "    </LexicalEntry>")?;
    }
    for Synset { id: own, pos, definition, link, hypernyms, hyponyms } in synsets {
        let link = link.map(|synset| format!(r#" dc:relation="{}""#, xml(synset))).unwrap_or_default();
        writeln!(sink, r#"    <Synset id="{id}-{own}" ili="" partOfSpeech="{}"{link}>"#, letter(pos))?;
        writeln!(sink, "      <Definition>{}</Definition>", xml(definition))?;
        for (relation, targets) in [("hypernym", hypernyms), ("hyponym", hyponyms)] {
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
