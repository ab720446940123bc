//! Each sense's synset, where the lexical resource has one.

use sensemill_base::Result;
use sensemill_runner::{Input, Job, OneTask, Part, settings};
use sensemill_text::Pos;

use super::edits;
use crate::build::read_inventory;
use crate::build::resource::{WORDNET_TABLES, read_pcz, read_wordnet};
use crate::wordnet::{Link, Linking, Similarity, Wordnet};

settings! {
    pub struct Stage {
        /// `profile`: nearness to the relatives' synsets in hierarchy, pointers and gloss. `overlap`: shared words, as published.
        similarity: Similarity = Linking::BEST.similarity,
        /// The least score of a link.
        threshold: f32 = Linking::BEST.threshold => 0.0..=1.0,
        /// For `overlap`: the passes after the first. Each uses the links of those before it.
        passes: u32 = Linking::BEST.passes => 1..=100,
    }
}

/// A published pass needs all links of the one before, so there is one task, which uses every thread.
impl OneTask for Stage {
    const NAME: &str = "wordnet_links";
    const VERSION: u32 = 2;
    const INPUTS: &[Input] = &[
        Input::table(WORDNET_TABLES[0]),
        Input::table(WORDNET_TABLES[1]),
        Input::table(WORDNET_TABLES[2]),
        Input::table("senses"),
        Input::table("pcz"),
        Input::table("sense_hypernyms").optional(),
        edits::LINK_EDITS,
    ];
    const OUTPUTS: &[&str] = &["wordnet_links"];

    fn run(&self, job: &Job, part: &Part) -> Result<()> {
        let Self { similarity, threshold, passes } = *self;
        let (wordnet, pcz) = rayon::join(
            || read_wordnet(|name| job.table(name)),
            || read_pcz(&job.table("senses")?, &job.table("pcz")?, job.optional_table("sense_hypernyms")?.as_ref()),
        );
        let (wordnet, pcz) = (wordnet?, pcz?);
        let mut links = Linking { similarity, threshold, passes }.link(&pcz, &wordnet)?;
        edit(&mut links, &wordnet, job)?;
        let rows: Vec<(u32, Link)> = (0..).zip(links).filter_map(|(sense, link)| Some((sense, link?))).collect();
        if rows.is_empty() && !pcz.names.is_empty() {
            job.note("no sense fits a synset; is the lexical resource in the corpus's language?");
        }
        part.rows("wordnet_links", &rows)
            .text("sense", |&(sense, _)| &pcz.names[sense])
            .text("word", |&(sense, _)| pcz.name(sense).word)
            .ids("pos", |&(sense, _)| pcz.name(sense).pos as u32, Pos::name_at)
            .text("synset", |(_, link)| &wordnet.ids[link.synset])
            .float32("score", |(_, link)| link.score)
            .int32("iteration", |(_, link)| link.iteration as i32)
            .write()
    }
}

/// `links` has an entry for each sense of `senses`.
fn edit(links: &mut [Option<Link>], wordnet: &Wordnet, job: &Job) -> Result<()> {
    let rules = edits::rules(job, edits::LINK_EDITS)?;
    if rules.all().is_empty() {
        return Ok(());
    }
    let inventory = read_inventory(&job.table("senses")?)?;
    for rule in rules.all() {
        let (synset, mut matched) = (wordnet.ids.id(&rule.object), false);
        for sense in rule.subject.senses(&inventory) {
            let link = &mut links[sense as usize];
            if !rule.action.adds() {
                matched |= link.take_if(|link| rule.object.is_empty() || Some(link.synset) == synset).is_some();
            } else if let Some(synset) = synset {
                (*link, matched) = (Some(Link { synset, score: 1.0, iteration: 0 }), true);
            }
        }
        if !matched {
            job.note(rule.unmatched());
        }
    }
    Ok(())
}
