//! The text with a synset for every word: by Lesk's algorithm where none was given.

use sensemill_base::Result;
use sensemill_runner::{Input, Job, OneTask, Part, settings};

use super::rows::{read_text, write_text};
use super::{RELATIONS, SENSES, SYNSETS, TEXT};
use crate::wordnet::text::{Origin, retag};
use crate::wordnet::wsd::Lesk;

settings! {
    pub struct Stage {
        /// The weight of the glosses' overlap, against the logarithm of how common a sense is. 0 takes the commonest.
        overlap_weight: f32 = Lesk::OVERLAP_WEIGHT => 0.0..=1e6,
    }
}

impl OneTask for Stage {
    const NAME: &str = "lesk_text";
    const VERSION: u32 = 1;
    const INPUTS: &[Input] = &[SYNSETS, SENSES, RELATIONS, Input::table(TEXT)];
    const OUTPUTS: &[&str] = &[TEXT];

    fn run(&self, job: &Job, part: &Part) -> Result<()> {
        let (wordnet, mut lines) = read_text(job)?;
        let lesk = Lesk::new(&wordnet, self.overlap_weight)?;
        retag(&mut lines, &wordnet, Origin::Lesk, |sentence, room| lesk.score(sentence, room));
        write_text(&lines, &wordnet, part)
    }
}
