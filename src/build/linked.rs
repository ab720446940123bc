//! What a lexicon that is linked to WordNet knows of each synset.

use sensemill_base::{Interner, Map, Result};
use sensemill_table::Table;
use sensemill_text::Pos;

use super::{read_named_graph, read_names};
use crate::counts::Feature;
use crate::senses::SenseName;
use crate::wordnet::text::{Line, Origin, Token};
use crate::wordnet::wsd::Term;
use crate::wordnet::{SenseKeys, Wordnet};

pub const LINKED_TABLES: [&str; 4] = ["wordnet_links", "wordnet_senses", "pcz", "sense_clues"];

/// A line for each linked sense: its synset, its related senses, and the words of its best clues. A related sense
/// that has no link of its own is untagged, as the clues are.
pub fn read_linked_lines(
    table: impl Fn(&str) -> Result<Table>,
    wordnet: &Wordnet,
    related_words: usize,
    clues: usize,
) -> Result<Vec<Line>> {
    let [links, lemmas, pcz, sense_clues] = LINKED_TABLES.map(table);
    let (links, pcz) = (links?, pcz?);
    let senses = read_names(&pcz, &["sense", "related_sense"])?;
    let synsets = read_links(&links, &lemmas?, &senses, wordnet)?;
    let related = read_named_graph(&pcz, ["sense", "related_sense", "weight"], &senses, &senses)?;
    let mut clues = read_clues(&sense_clues?, &senses, wordnet, clues)?;
    let token = |sense: u32| match synsets[sense as usize] {
        Some(synset) => Some(Token::of_synset(synset, Origin::Lexicon)),
        None => {
            let name = SenseName::parse(&senses[sense])?;
            Term::find(wordnet, name.word, name.pos).map(|term| Token::of_term(wordnet, term))
        }
    };
    let line = |sense: u32| {
        let head = Token::of_synset(synsets[sense as usize]?, Origin::Head);
        let relatives = related[sense].iter().filter_map(|other| token(other.id)).take(related_words);
        Some([head].into_iter().chain(relatives).chain(clues.remove(&sense).unwrap_or_default()).collect())
    };
    Ok(related.nodes().filter_map(line).collect())
}

/// Each sense's synset in `wordnet`. The lexicon may have been linked to another copy, whose ids differ: sense keys
/// join the two, and only a resource that has none is joined by its ids.
fn read_links(links: &Table, lemmas: &Table, senses: &Interner, wordnet: &Wordnet) -> Result<Vec<Option<u32>>> {
    let (keys, mut ours) = (SenseKeys::new(wordnet), Map::<String, u32>::default());
    for batch in lemmas.batches(&["synset", "sense_key"]) {
        let batch = batch?;
        for (id, key) in batch.text("synset").iter().zip(batch.text("sense_key").iter()) {
            let by_key = || keys.sense(key).map(|sense| wordnet.sense(sense).synset);
            let synset = if key.is_empty() { wordnet.ids.id(id) } else { by_key() };
            ours.extend(synset.map(|synset| (id.to_owned(), synset)));
        }
    }
    let mut synsets = vec![None; senses.len()];
    for batch in links.batches(&["sense", "synset"]) {
        let batch = batch?;
        for (sense, id) in batch.text("sense").iter().zip(batch.text("synset").iter()) {
            senses.id(sense).into_iter().for_each(|sense| synsets[sense as usize] = ours.get(id).copied());
        }
    }
    Ok(synsets)
}

/// The first `most` words of each sense's clues that the resource has.
fn read_clues(table: &Table, senses: &Interner, wordnet: &Wordnet, most: usize) -> Result<Map<u32, Line>> {
    let mut clues = Map::<u32, Line>::default();
    for batch in table.batches(&["sense", "feature"]) {
        let batch = batch?;
        let terms = batch.text("feature").map(|feature| Term::find(wordnet, Feature::word_of(feature)?, Pos::X));
        for (sense, term) in batch.text("sense").map(|name| senses.id(name)).into_iter().zip(terms) {
            if let Some(line) = sense.map(|sense| clues.entry(sense).or_default()).filter(|line| line.len() < most) {
                line.extend(term.map(|term| Token::of_term(wordnet, term)));
            }
        }
    }
    Ok(clues)
}
