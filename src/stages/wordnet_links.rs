//! Each sense's synset, where the lexical resource has one.

use sensemill_base::Result;
use sensemill_runner::{Input, Job, OneTask, Part, settings};
use sensemill_text::Pos;

use super::edits;
use crate::build::hypernyms::read_language;
use crate::build::resource::{WORDNET_TABLES, read_pcz, read_wordnet};
use crate::build::sense_means::read_sense_means;
use crate::build::subjects::read_shares;
use crate::build::uses::read_cue_vectors;
use crate::build::{count_tokens, read_counts, read_inventory};
use crate::counts::Vocabulary;
use crate::terms::Frequencies;
use crate::uses::share_of_rarity;
use crate::wordnet::{GlossWord, Link, Linking, Pcz, Similarity, Topics, Wordnet};

/// The share of a text's tokens that are content words, about.
const CONTENT_SHARE: f32 = 0.45;
/// A word that general text has so often in a million tokens counts half in a gloss's keyness.
const HALF_FREQUENCY: f32 = 100.0;

settings! {
    pub struct Stage {
        /// `profile`: a chance, by the sense's relatives, uses and hypernyms, and the resource's order. `overlap`: shared words, as published.
        similarity: Similarity = Linking::BEST.similarity,
        /// The least score of a link. Raise it for fewer, surer links.
        threshold: f32 = Linking::BEST.threshold => 0.0..=1.0,
        /// For `overlap`: the passes after the first. Each uses the links of those before it.
        passes: u32 = Linking::BEST.passes => 1..=100,
    }
}

pub(super) const INPUTS: &[Input] = &[
    Input::table(WORDNET_TABLES[0]),
    Input::table(WORDNET_TABLES[1]),
    Input::table(WORDNET_TABLES[2]),
    Input::table("senses"),
    Input::table("pcz"),
    edits::LINK_EDITS,
];

/// What the published method does not read.
pub(super) const EVIDENCE: [Input; 7] = [
    Input::table("words").optional(),
    Input::table("shards").optional(),
    Input::table("hypernyms").optional(),
    Input::table("sense_summary").optional(),
    Input::table("sense_centres").optional(),
    Input::table("use_clusters").optional(),
    Input::table("cue_vectors").optional(),
];

/// A published pass needs all links of the one before, so there is one task, which uses every thread.
impl OneTask for Stage {
    const NAME: &str = "wordnet_links";
    const VERSION: u32 = 10;
    const INPUTS: &[Input] = INPUTS;
    const OUTPUTS: &[&str] = &["wordnet_links"];

    fn more_inputs(&self) -> Vec<Input> {
        match self.similarity {
            Similarity::Profile => EVIDENCE.to_vec(),
            Similarity::Overlap => vec![Input::table("sense_hypernyms").optional()],
        }
    }

    fn run(&self, job: &Job, part: &Part) -> Result<()> {
        let Self { similarity, threshold, passes } = *self;
        let by_profile = similarity == Similarity::Profile;
        let (wordnet, pcz) = read_sides(job, by_profile)?;
        let topics = if by_profile { read_topics(job, &pcz, &wordnet)? } else { Topics::default() };
        let mut links = Linking { similarity, threshold, passes }.link(&pcz, &wordnet, &topics)?;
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
            .int32("shown", |(_, link)| link.is_shown.into())
            .write()
    }
}

pub(super) fn read_sides(job: &Job, by_profile: bool) -> Result<(Wordnet, Pcz)> {
    let read_senses = || -> Result<Pcz> {
        let labels = job.optional_table(if by_profile { "hypernyms" } else { "sense_hypernyms" })?;
        let mut pcz = read_pcz(&job.table("senses")?, &job.table("pcz")?, labels.as_ref())?;
        if by_profile {
            pcz.shares = read_shares(job.optional_table("sense_summary")?, &pcz.names)?;
            pcz.frequencies = read_frequencies(job, &pcz)?;
        }
        Ok(pcz)
    };
    let (wordnet, pcz) = rayon::join(|| read_wordnet(|name| job.table(name)), read_senses);
    Ok((wordnet?, pcz?))
}

fn read_frequencies(job: &Job, pcz: &Pcz) -> Result<Vec<(f32, Option<f32>)>> {
    let Some((table, shards)) = job.optional_table("words")?.zip(job.optional_table("shards")?) else {
        return Ok(Vec::new());
    };
    let named = || pcz.senses().map(|sense| pcz.name(sense)).map(|name| (name.word, name.pos));
    let (words, general) = (named().collect::<Vocabulary>(), Frequencies::general(&read_language(&shards)?));
    let (counts, millions) = (read_counts(&table, &words, 0)?, count_tokens(&table)?.max(1) as f32 / 1e6);
    // General frequencies are of single words.
    let of_word = |(word, pos): (&str, Pos)| {
        let own = words.id(word, pos).map_or(0.0, |id| counts[id as usize] as f32 / millions);
        (own, general.filter(|_| word.chars().all(char::is_alphanumeric)).map(|it| it.per_million(word)))
    };
    Ok(named().map(of_word).collect())
}

pub(super) fn read_topics(job: &Job, pcz: &Pcz, wordnet: &Wordnet) -> Result<Topics> {
    let senses = read_sense_means(|name| job.optional_table(name), &pcz.names)?;
    let Some(cues) = job.optional_table("cue_vectors")?.filter(|_| senses.iter().any(Option::is_some)) else {
        return Ok(Topics::default());
    };
    let (cues, shards) = (read_cue_vectors(&cues)?, job.optional_table("shards")?);
    let general = shards.map(|it| read_language(&it)).transpose()?.and_then(|it| Frequencies::general(&it));
    let per_million = |rarity| share_of_rarity(rarity) * CONTENT_SHARE * 1e6;
    // A word that is no cue may still be nearly as frequent as the rarest that is.
    let unseen =
        cues.values().map(|it| per_million(it.rarity)).filter(|&it| it > 0.0).fold(f32::MAX, f32::min).max(1.0);
    Ok(Topics::new(senses, pcz, wordnet, |word| {
        let cue = cues.get(word).filter(|_| !word.is_empty());
        let (own, usual) = (cue.map_or(0.0, |it| per_million(it.rarity)), general.map(|it| it.per_million(word)));
        let keyness =
            |usual: f32| (HALF_FREQUENCY / (HALF_FREQUENCY + usual), ((own + unseen) / (usual + unseen)).ln());
        (cue.is_some() || usual > Some(0.0))
            .then(|| GlossWord { topic: cue.map(|it| (it.rarity, *it.topic())), keyness: usual.map(keyness) })
    }))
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
                (*link, matched) = (Some(Link { synset, score: 1.0, iteration: 0, is_shown: true }), true);
            }
        }
        if !matched {
            job.note(rule.unmatched());
        }
    }
    Ok(())
}
