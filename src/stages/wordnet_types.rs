//! The types of the senses that have no synset, and which of those senses the resource truly lacks.

use std::ops::Range;

use sensemill_base::{Result, Scored};
use sensemill_runner::{ByRange, Input, Job, Part, settings};
use sensemill_text::Pos;

use crate::build::resource::{WORDNET_TABLES, read_links, read_pcz, read_wordnet};
use crate::wordnet::{Gap, Typer, Typing};

const EVIDENCE_WORDS: usize = 10;

settings! {
    pub struct Settings {
        /// How far above a relative's synset its votes reach.
        hops: u32 = Typing::BEST.hops => 1..=20,
        /// The types kept for a sense.
        top: usize = Typing::BEST.top => 1..=1000,
        /// Whether the best relatives vote, by their weight, and adjectives get types too. If not, all count alike.
        weighted: bool = Typing::BEST.weighted,
        /// The least share of a gap's linked relatives that are of its type.
        gap_agreement: f32 = Typing::BEST.gap_agreement => 0.0..=1.0,
        /// The least number of a gap's 20 best relatives that name it in return.
        gap_mutual: usize = Typing::BEST.gap_mutual => 0..=20,
    }
}

pub struct Stage(Typer);

impl ByRange for Stage {
    const NAME: &str = "wordnet_types";
    const VERSION: u32 = 2;
    const INPUTS: &[Input] = &[
        Input::table("pcz"),
        Input::table(WORDNET_TABLES[0]),
        Input::table(WORDNET_TABLES[1]),
        Input::table(WORDNET_TABLES[2]),
        Input::table("senses"),
        Input::table("wordnet_links"),
    ];
    const OUTPUTS: &[&str] = &["wordnet_types", "wordnet_gaps"];

    const ROWS_PER_TASK: usize = 1 << 20;
    type Settings = Settings;

    fn load(Settings { hops, top, weighted, gap_agreement, gap_mutual }: Settings, job: &Job) -> Result<Self> {
        let (wordnet, pcz) = rayon::join(
            || read_wordnet(|name| job.table(name)),
            || read_pcz(&job.table("senses")?, &job.table("pcz")?, None),
        );
        let (wordnet, pcz) = (wordnet?, pcz?);
        let links = read_links(&job.table("wordnet_links")?, &pcz.names, &wordnet)?;
        Ok(Self(Typer::new(pcz, wordnet, links, Typing { hops, top, weighted, gap_agreement, gap_mutual })?))
    }

    fn items(&self) -> usize {
        self.0.pcz.names.len()
    }

    fn run(&self, senses: Range<u32>, _: &Job, part: &Part) -> Result<()> {
        let Self(typer @ Typer { pcz, wordnet, links, .. }) = self;
        let (mut rows, mut gaps, mut votes) = (Vec::<(u32, Scored, i32)>::new(), Vec::<Gap>::new(), Vec::new());
        for sense in senses.filter(|&sense| links[sense as usize].is_none()) {
            let types = typer.types(sense, &mut votes);
            gaps.extend(typer.gap(sense, &types));
            rows.extend(types.into_iter().zip(1..).map(|(kind, rank)| (sense, kind, rank)));
        }
        let (word, id) = (|sense| pcz.name(sense).word, |synset: u32| &wordnet.ids[synset]);
        part.rows("wordnet_types", &rows)
            .ids("sense", |row| row.0, |sense| &pcz.names[sense])
            .ids("word", |row| row.0, word)
            .ids("synset", |row| row.1.id, id)
            .float32("score", |row| row.1.score)
            .int32("rank", |row| row.2)
            .write()?;
        let evidence =
            |gap: &Gap| gap.witnesses.iter().take(EVIDENCE_WORDS).map(|&other| word(other)).collect::<Vec<_>>();
        part.rows("wordnet_gaps", &gaps)
            .text("sense", |gap| &pcz.names[gap.sense])
            .text("word", |gap| word(gap.sense))
            .ids("pos", |gap| pcz.name(gap.sense).pos as u32, Pos::name_at)
            .ids("kind", |gap| gap.word_is_known.into(), |known| ["word", "sense"][known as usize])
            .ids("synset", |gap| gap.synset, id)
            .ids("lemma", |gap| gap.synset, |synset| wordnet.lemmas(synset).next().unwrap_or(""))
            .float32("score", |gap| gap.agreement)
            .int32("support", |gap| gap.witnesses.len() as i32)
            .int32("mutual", |gap| gap.mutual as i32)
            .text("evidence", |gap| evidence(gap).join(", "))
            .write()
    }
}
