//! The senses as a wordnet in WN-LMF. Each is a synset of its own.

use std::collections::BTreeMap;

use sensemill_base::{Error, Result, lasting_id};

use super::concepts::{Concept, Concepts};
use super::format::{Format, Layout, Source};
use crate::formats::output::Sink;
use crate::formats::resource::lmf_writer::{self, Entry, Synset};

pub const FORMAT: Format = Format { name: "wn-lmf", layout: Layout::File, write };

fn write(source @ Source { options, .. }: &Source, sink: &mut Sink) -> Result<()> {
    if !lmf_writer::is_id(&options.id) {
        return Err(Error::Usage(format!("--id {}: use a letter, then letters, digits and hyphens", options.id)));
    }
    let Concepts { all, forms, language } = Concepts::read(source)?;
    let mut words: BTreeMap<(&str, &str), Vec<(&str, i64)>> = BTreeMap::new();
    for Concept { sense, .. } in &all {
        words.entry((&sense.word, sense.pos.name())).or_default().push((&sense.name, sense.id));
    }
    let entries = words.into_iter().map(|((word, pos), mut senses)| {
        // Sense 10 follows sense 9.
        senses.sort_by_key(|&(name, _)| name.len());
        Entry { id: lasting_id(&format!("{word}#{pos}")), pos, forms: forms.of(word, pos), senses }
    });
    let synsets = all.iter().map(|Concept { sense, broader, narrower }| Synset {
        id: sense.id,
        pos: sense.pos.name(),
        definition: &sense.label,
        link: sense.link.as_ref().map(|link| link.synset.as_str()),
        hypernyms: broader,
        hyponyms: narrower,
    });
    lmf_writer::write(&options.id, language, entries, synsets, sink)
}
