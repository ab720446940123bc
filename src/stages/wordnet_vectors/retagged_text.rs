//! The text with Lesk's choices made again, by the first model's vectors.

use sensemill_base::Result;
use sensemill_runner::{Input, Job, OneTask, Part, settings};

use super::rows::{read_text, write_text};
use super::{RELATIONS, SENSES, SYNSETS, TEXT};
use crate::build::synsets::read_node_vectors;
use crate::wordnet::text::{Origin, retag};
use crate::wordnet::wsd::SumSim;

settings! {
    pub struct Stage {
        /// `summaxsims` or `sumavgsims`: whether a sense's greatest cosine with each word's senses counts, or its mean.
        method: SumSim = SumSim::Max,
    }
}

impl OneTask for Stage {
    const NAME: &str = "retagged_text";
    const VERSION: u32 = 1;
    const INPUTS: &[Input] = &[SYNSETS, SENSES, RELATIONS, Input::table(TEXT), Input::table("synset_vectors")];
    const OUTPUTS: &[&str] = &[TEXT];

    fn run(&self, job: &Job, part: &Part) -> Result<()> {
        let (wordnet, mut lines) = read_text(job)?;
        let vectors = read_node_vectors(&job.table("synset_vectors")?, &wordnet.ids)?;
        retag(&mut lines, &wordnet, Origin::Vectors, |sentence, room| self.method.score(&vectors, sentence, room));
        write_text(&lines, &wordnet, part)
    }
}
