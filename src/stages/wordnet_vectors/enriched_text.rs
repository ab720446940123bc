//! The text with each synset's relatives before its gloss, and a line for each synset that a lexicon is linked to.

use sensemill_base::{Error, Result};
use sensemill_runner::{Input, Job, OneTask, Part, settings};

use super::rows::{read_text, write_text};
use super::{RELATIONS, SENSES, SYNSETS, TEXT};
use crate::build::linked::{LINKED_TABLES, read_linked_lines};
use crate::wordnet::enrichment::{Relations, add_relatives};
use crate::wordnet::text::{Origin, retag};
use crate::wordnet::wsd::Lesk;

settings! {
    pub struct Stage {
        /// `hypernymy`: hypernyms and hyponyms, as published, and any relation of an adjective or adverb. `all`: every relation.
        relations: Relations = Relations::Hypernymy,
        /// With `--input lexicon=DIR`: how many related words a linked sense adds to its synset.
        related_words: usize = 10 => 0..=200,
        /// And how many words of its clues.
        clues: usize = 10 => 0..=200,
    }
}

impl OneTask for Stage {
    const NAME: &str = "enriched_text";
    const VERSION: u32 = 1;
    const INPUTS: &[Input] =
        &[SYNSETS, SENSES, RELATIONS, Input::table(TEXT), Input::build("lexicon", &LINKED_TABLES).optional()];
    const OUTPUTS: &[&str] = &[TEXT];

    fn run(&self, job: &Job, part: &Part) -> Result<()> {
        let (wordnet, mut lines) = read_text(job)?;
        add_relatives(&mut lines, &wordnet, self.relations);
        let table = |name: &str| job.table_of("lexicon", name);
        if LINKED_TABLES.iter().any(|name| matches!(table(name), Ok(Some(_)))) {
            let lacking = |name: &str| {
                Error::Failed(format!(
                    "the lexicon has no `{name}`; build it with --input wordnet=PATH, to link its senses"
                ))
            };
            let required = |name: &str| table(name)?.ok_or_else(|| lacking(name));
            let mut linked = read_linked_lines(required, &wordnet, self.related_words, self.clues)?;
            let lesk = Lesk::new(&wordnet, Lesk::OVERLAP_WEIGHT)?;
            retag(&mut linked, &wordnet, Origin::Lesk, |sentence, room| lesk.score(sentence, room));
            linked.iter_mut().flat_map(|line| &mut line[1..]).for_each(|token| token.origin = Origin::Lexicon);
            job.count("linked senses", linked.len() as u64);
            lines.extend(linked);
        }
        write_text(&lines, &wordnet, part)
    }
}
