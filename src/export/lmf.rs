//! The senses as a wordnet in WN-LMF. Each is a synset of its own.

use std::collections::BTreeMap;

use sensemill_base::{Error, Result, lasting_id};

use super::concepts::Concepts;
use super::format::{Format, Layout, Source};
use crate::formats::output::Sink;
use crate::formats::resource::lmf_writer::{self, Entry, Synset};

pub const FORMAT: Format = Format { name: "wn-lmf", layout: Layout::File, write };

fn write(&Source { build, options, .. }: &Source, sink: &mut Sink) -> Result<()> {
    if !lmf_writer::is_id(&options.id) {
        return Err(Error::Usage(format!("--id {}: use a letter, then letters, digits and hyphens", options.id)));
    }
    let Concepts { by_name, forms, language } = Concepts::read(build)?;
    let mut words: BTreeMap<(&str, &str), Vec<(&str, i64)>> = BTreeMap::new();
    for (name, concept) in &by_name {
        words.entry((&concept.word, &concept.pos)).or_default().push((name, concept.id));
    }
    let entries = words.into_iter().map(|((word, pos), mut senses)| {
        // Sense 10 follows sense 9.
        senses.sort_by_key(|&(name, _)| name.len());
        Entry { id: lasting_id(&format!("{word}#{pos}")), pos, forms: forms.of(word, pos), senses }
    });
    let synsets = by_name.values().map(|concept| Synset {
        id: concept.id,
        pos: &concept.pos,
        definition: &concept.label,
        link: concept.synset.as_deref(),
        hypernyms: &concept.broader,
        hyponyms: &concept.narrower,
    });
    lmf_writer::write(&options.id, &language, entries, synsets, sink)
}
