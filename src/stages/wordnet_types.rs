//! The types of the senses that have no synset, and which of those senses the resource truly lacks.

use std::ops::Range;

use sensemill_base::Result;
use sensemill_runner::{ByRange, Input, Job, Part, settings};
use sensemill_text::Pos;

use crate::build::resource::{WORDNET_TABLES, read_links, read_pcz, read_wordnet};
use crate::wordnet::{Gap, Type, Typer, Typing};

const EVIDENCE_WORDS: usize = 10;

settings! {
    pub struct Settings {
        /// How far above a relative's synset its votes reach.
        hops: u32 = Typing::BEST.hops => 1..=20,
        /// The types kept for a sense.
        top: usize = Typing::BEST.top => 1..=1000,
        /// Whether the best relatives vote, by their weight. If not, all count alike.
        weighted: bool = Typing::BEST.weighted,
        /// The least probability of a type that commands give, and that a gap is proposed under.
        min_shown: f32 = Typing::BEST.min_shown => 0.0..=1.0,
        /// The least share of a gap's linked relatives that are of its type.
        gap_agreement: f32 = Typing::BEST.gap_agreement => 0.0..=1.0,
        /// The least number of a gap's 20 best relatives that name it in return.
        gap_mutual: usize = Typing::BEST.gap_mutual => 0..=20,
    }
}

pub struct Stage(Typer);

pub(super) const INPUTS: &[Input] = &[
    Input::table("pcz"),
    Input::table(WORDNET_TABLES[0]),
    Input::table(WORDNET_TABLES[1]),
    Input::table(WORDNET_TABLES[2]),
    Input::table("senses"),
    Input::table("wordnet_links"),
    Input::table("hypernyms").optional(),
];

pub(super) fn read_typer(job: &Job, typing: Typing) -> Result<Typer> {
    let (wordnet, pcz) = rayon::join(
        || read_wordnet(|name| job.table(name)),
        || read_pcz(&job.table("senses")?, &job.table("pcz")?, job.optional_table("hypernyms")?.as_ref()),
    );
    let (wordnet, pcz) = (wordnet?, pcz?);
    let links = read_links(&job.table("wordnet_links")?, &pcz.names, &wordnet)?;
    Typer::new(pcz, wordnet, links, typing)
}

impl ByRange for Stage {
    const NAME: &str = "wordnet_types";
    const VERSION: u32 = 5;
    const INPUTS: &[Input] = INPUTS;
    const OUTPUTS: &[&str] = &["wordnet_types", "wordnet_gaps"];

    const ROWS_PER_TASK: usize = 1 << 20;
    type Settings = Settings;

    fn load(settings: Settings, job: &Job) -> Result<Self> {
        let Settings { hops, top, weighted, min_shown, gap_agreement, gap_mutual } = settings;
        read_typer(job, Typing { hops, top, weighted, min_shown, gap_agreement, gap_mutual }).map(Self)
    }

    fn items(&self) -> usize {
        self.0.pcz.names.len()
    }

    fn run(&self, senses: Range<u32>, _: &Job, part: &Part) -> Result<()> {
        let Self(typer @ Typer { pcz, wordnet, links, .. }) = self;
        let (mut rows, mut gaps, mut votes) = (Vec::<(u32, Type, i32)>::new(), Vec::<Gap>::new(), Vec::new());
        for sense in senses.filter(|&sense| links[sense as usize].is_none()) {
            let types = typer.judged_types(sense, &mut votes);
            gaps.extend(typer.gap(sense, &types));
            rows.extend(types.into_iter().zip(1..).map(|(kind, rank)| (sense, kind, rank)));
        }
        let (word, id) = (|sense| pcz.name(sense).word, |synset: u32| &wordnet.ids[synset]);
        part.rows("wordnet_types", &rows)
            .ids("sense", |row| row.0, |sense| &pcz.names[sense])
            .ids("word", |row| row.0, word)
            .ids("synset", |row| row.1.synset, id)
            .float32("score", |row| row.1.votes)
            .int32("rank", |row| row.2)
            .float32("probability", |row| row.1.chance)
            .int32("shown", |row| row.1.is_shown.into())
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
