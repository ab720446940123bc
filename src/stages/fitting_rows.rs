//! `fitting_rows`: the figures that a network would be given, for the scripts of `models/fit` to fit its weights on.

use sensemill_base::{AtPath, Error, Result, Set};
use sensemill_runner::{ByRange, Input, Job, OneTask, Part, settings};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::disambiguation::model;
use super::hypernym_edits::HypernymEdits;
use super::{hypernyms, senses, wordnet_links, wordnet_types};
use crate::build::Tables;
use crate::formats::terms::read_words;
use crate::lexicon::wsd::Uses;
use crate::taxonomy::{Denoiser, Denoising, Grounds};
use crate::uses::SENSE_WEIGHTS;
use crate::vectors::Figures;
use crate::wordnet::{Profiles, Typing};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Claims {
    Senses,
    Confidence,
    Hypernyms,
    Links,
    Types,
}

settings! {
    pub struct Stage {
        /// `senses`, as `--input weights=FILE` would join them; `confidence`; `hypernyms`, for the round that follows that file's; `links`; or `types`.
        claims: Claims = Claims::Hypernyms,
    }
}

/// A word, its sense, what is claimed of that, and the figures.
type Row<'a, F> = ([&'a str; 3], F);

impl OneTask for Stage {
    const NAME: &str = "fitting_rows";
    const VERSION: u32 = 1;
    const INPUTS: &[Input] = &[Input::files("judged"), Input::files("weights").optional()];
    const OUTPUTS: &[&str] = &["fitting_rows"];
    const SEEDED: bool = true;

    fn more_inputs(&self) -> Vec<Input> {
        match self.claims {
            Claims::Senses => [senses::Stage::INPUTS, &[Input::table("use_clusters")]]
                .concat()
                .into_iter()
                .filter(|it| it.name != Input::PREVIOUS.name)
                .collect(),
            Claims::Confidence => model::INPUTS.to_vec(),
            Claims::Hypernyms => [hypernyms::INPUTS, &hypernyms::EVIDENCE].concat(),
            Claims::Links => [wordnet_links::INPUTS, &wordnet_links::EVIDENCE].concat(),
            Claims::Types => wordnet_types::INPUTS.to_vec(),
        }
    }

    fn run(&self, job: &Job, part: &Part) -> Result<()> {
        let lists = job.files("judged").iter().map(|file| read_words(&file.path));
        let judged: Set<String> = lists.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        match self.claims {
            Claims::Senses => write_senses(&judged, job, part),
            Claims::Confidence => write_confidence(&judged, job, part),
            Claims::Hypernyms => write_hypernyms(&judged, job, part),
            Claims::Links => write_links(&judged, job, part),
            Claims::Types => write_types(&judged, job, part),
        }
    }
}

fn write_senses(judged: &Set<String>, job: &Job, part: &Part) -> Result<()> {
    let weights = read_weights(job)?.unwrap_or_else(|| SENSE_WEIGHTS.clone());
    let asked = senses::Stage::load(senses::Settings::default(), job)?.questions(judged, &weights, job)?;
    write(&Vec::from_iter(asked.iter().map(|(names, figures)| (names.each_ref().map(String::as_str), *figures))), part)
}

fn write_confidence(judged: &Set<String>, job: &Job, part: &Part) -> Result<()> {
    let spreads = Uses::for_corpus(Tables::of_job(model::INPUTS, job)?)?.spreads()?;
    let rows = spreads.iter().filter(|([word, _], _)| judged.contains(word));
    write(&Vec::from_iter(rows.map(|([word, sense], spread)| ([word, sense, ""], *spread))), part)
}

fn write_hypernyms(judged: &Set<String>, job: &Job, part: &Part) -> Result<()> {
    let (subjects, _) = hypernyms::read_subjects(job, &HypernymEdits::read(job)?, Denoising::Evidence)?;
    let row = |id, hypernym, grounds: &Grounds| {
        let subject = subjects.get(id);
        let names = [subjects.word(subject), subjects.sense_name(subject), &subjects.hypernyms()[hypernym]];
        (judged.contains(names[0]) && judged.contains(names[2])).then_some((names, *grounds))
    };
    let denoiser = Denoiser::after(&subjects, &read_weights(job)?.unwrap_or_default(), usize::MAX)?;
    write(&denoiser.next_round(row, |rows| rows).concat(), part)
}

fn write_links(judged: &Set<String>, job: &Job, part: &Part) -> Result<()> {
    let (wordnet, pcz) = wordnet_links::read_sides(job, true)?;
    let topics = wordnet_links::read_topics(job, &pcz, &wordnet)?;
    let rows = Profiles::new(&pcz, &wordnet, &topics)?.of_each_sense(|sense, candidates| {
        let word = pcz.name(sense).word;
        let row = |&(synset, grounds): &(u32, _)| ([word, &pcz.names[sense], &wordnet.ids[synset]], grounds);
        candidates.iter().filter(|_| judged.contains(word)).map(row).collect::<Vec<_>>()
    });
    write(&rows.concat(), part)
}

fn write_types(judged: &Set<String>, job: &Job, part: &Part) -> Result<()> {
    let (typer, mut votes, mut rows) = (wordnet_types::read_typer(job, Typing::BEST)?, Vec::new(), Vec::new());
    for sense in typer.pcz.senses().filter(|&sense| judged.contains(typer.pcz.name(sense).word)) {
        for kind in typer.types(sense, &mut votes) {
            let names = [typer.pcz.name(sense).word, &typer.pcz.names[sense], &typer.wordnet.ids[kind.id]];
            rows.push((names, typer.grounds(sense, kind.id)));
        }
    }
    write(&rows, part)
}

fn read_weights<T: DeserializeOwned>(job: &Job) -> Result<Option<T>> {
    let Some(file) = job.files("weights").first() else { return Ok(None) };
    let text = std::fs::read_to_string(&file.path).at(&file.path)?;
    toml::from_str(&text).map(Some).map_err(|cause| Error::bad_file(&file.path, cause.message()))
}

fn write<F: Figures>(rows: &[Row<F>], part: &Part) -> Result<()> {
    let names = F::names().join(" ");
    part.rows("fitting_rows", rows)
        .text("word", |row| row.0[0])
        .text("sense", |row| row.0[1])
        .text("claim", |row| row.0[2])
        .ids("names", |_| 0, |_| &names)
        .bytes("figures", |row, bytes| bytes.extend(bytemuck::bytes_of(&row.1)))
        .write()
}
