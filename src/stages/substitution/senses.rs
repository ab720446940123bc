//! `substitute_senses`: each word's sampled uses, clustered by their substitutes.

use rayon::prelude::*;
use sensemill_base::{Map, Result, Scored, lasting_id};
use sensemill_runner::{Input, Job, OneTask, Part, settings};
use sensemill_table::Table;

use crate::build::substitutes::read_occurrences;
use crate::counts::Vocabulary;
use crate::senses::{SenseName, label};
use crate::stages::sense_rows::{self, Sense};
use crate::substitute::{InducedSense, Induction, Occurrence, Substitute};

settings! {
    pub struct Stage {
        /// The clusters that are formed, of which the small ones are then dissolved.
        max_senses: usize = Induction::default().max_senses => 1..,
        /// Two clusters are one sense when the mean cosine between their uses is above this.
        merge_above: f32 = Induction::default().merge_above => 0.0..=1.0,
        /// The least share of a word's uses that makes a sense.
        min_share: f32 = Induction::default().min_share => 0.0..=1.0,
        /// The best members that a sense keeps.
        members: usize = Induction::default().members => 1..,
    }
}

/// The uses of one word, each with its number.
type Uses = [(i32, Occurrence)];

impl OneTask for Stage {
    const NAME: &str = "substitute_senses";
    const VERSION: u32 = 1;
    const INPUTS: &[Input] = &[Input::table("occurrences"), Input::table("substitutes"), Input::PREVIOUS];
    const OUTPUTS: &[&str] = &["senses", "sense_summary", "sense_occurrences"];

    fn run(&self, job: &Job, part: &Part) -> Result<()> {
        let (occurrences, substitutes) = (read_occurrences(&job.table("occurrences")?)?, job.table("substitutes")?);
        let by_word = occurrences.par_chunk_by(|(_, a), (_, b)| (&a.lemma, a.pos) == (&b.lemma, b.pos));
        let induced = by_word.map(|uses| job.go_on().and_then(|()| Ok((uses, self.induce(uses, &substitutes)?))));
        let induced: Vec<(&Uses, Vec<InducedSense>)> = induced.collect::<Result<_>>()?;
        write_senses(&induced, &sense_rows::EarlierIds::read(job)?, part)?;
        write_occurrences(&induced, part)
    }
}

impl Stage {
    fn induce(&self, uses: &Uses, substitutes: &Table) -> Result<Vec<InducedSense>> {
        let mut bags = Map::<i32, Vec<Substitute>>::default();
        for batch in substitutes.lookup(&uses[0].1.lemma, &["occurrence", "substitute", "probability"])? {
            let rows = batch.text("substitute").iter().zip(batch.float32("probability"));
            for (&number, (word, &probability)) in batch.int32("occurrence").iter().zip(rows) {
                bags.entry(number).or_default().push(Substitute { word: word.into(), probability });
            }
        }
        let bags: Vec<_> = uses.iter().map(|(number, _)| bags.get(number).map_or(&[][..], Vec::as_slice)).collect();
        let Self { max_senses, merge_above, min_share, members } = *self;
        Ok(Induction { max_senses, merge_above, min_share, members }.senses(&bags))
    }
}

/// A member has its word's part of speech.
fn write_senses(induced: &[(&Uses, Vec<InducedSense>)], ids: &sense_rows::EarlierIds, part: &Part) -> Result<()> {
    let mut named = Vec::new();
    for (uses, senses) in induced {
        let members = senses.iter().flat_map(|sense| &sense.members).map(|(member, _)| member);
        named.extend(members.chain([&uses[0].1.lemma]).map(|word| (word.as_str(), uses[0].1.pos)));
    }
    let (words, mut rows) = (named.into_iter().collect::<Vocabulary>(), Vec::new());
    for (uses, senses) in induced {
        let Occurrence { lemma, pos, .. } = &uses[0].1;
        let id = |word: &str| words.id(word, *pos).expect("it was just added");
        let total: usize = senses.iter().map(|sense| sense.occurrences.len()).sum();
        for (sense, number) in senses.iter().zip(0..) {
            let members: Vec<Scored> =
                sense.members.iter().map(|(word, weight)| Scored::new(id(word), *weight)).collect();
            let (label, share) = (label(&members, &words), sense.occurrences.len() as f32 / total as f32);
            let lasting = lasting_id(&format!("{lemma}#{pos}#{number}~{label}"));
            rows.push(Sense { word: id(lemma), id: lasting, label, members, share });
        }
    }
    ids.pass_on(&mut rows, &words);
    sense_rows::write(&rows, &words, part).map(drop)
}

fn write_occurrences(induced: &[(&Uses, Vec<InducedSense>)], part: &Part) -> Result<()> {
    let mut rows = Vec::new();
    for (uses, senses) in induced {
        for (sense, number) in senses.iter().zip(0..) {
            let name = SenseName { word: &uses[0].1.lemma, pos: uses[0].1.pos, number }.to_string();
            rows.extend(sense.occurrences.iter().map(|it| (name.clone(), &uses[it.id as usize], it.score)));
        }
    }
    rows.sort_by(|a, b| a.0.cmp(&b.0));
    part.rows("sense_occurrences", &rows)
        .text("sense", |row| &row.0)
        .int32("occurrence", |row| row.1.0)
        .text("text", |row| &row.1.1.text)
        .float32("score", |row| row.2)
        .write()
}
