//! `wordnet_gaps`: the senses that a lexical resource lacks, with the terms, synonyms and parents that it lacks.

use sensemill_base::{Map, Result, Set};
use sensemill_runner::{Input, Job, OneTask, Part, settings};
use sensemill_table::Table;
use sensemill_text::{Language, Pos};

use crate::build::claims::{shown_rows, with_shown};
use crate::build::hypernyms::read_language;
use crate::build::read_texts;
use crate::build::resource::{WORDNET_TABLES, read_wordnet};
use crate::build::terms::{StoredTerm, read_terminology};
use crate::terms::gaps::{Claim, Gap, GapFinder};

settings! {
    pub struct Stage {
        /// The least score in `terminology` of a term that is proposed.
        min_term_score: f32 = 0.6 => 0.0..=1.0,
    }
}

impl OneTask for Stage {
    const NAME: &str = "wordnet_gaps";
    const VERSION: u32 = 1;
    const INPUTS: &[Input] = &[
        Input::table("sense_gaps"),
        Input::table(WORDNET_TABLES[0]),
        Input::table(WORDNET_TABLES[1]),
        Input::table(WORDNET_TABLES[2]),
        Input::table("shards").optional(),
        Input::table("terminology").optional(),
        Input::table("term_variants").optional(),
        Input::table("definitions").optional(),
        Input::table("synonyms").optional(),
        Input::table("hypernyms").optional(),
    ];
    const OUTPUTS: &[&str] = &["wordnet_gaps"];

    fn run(&self, job: &Job, part: &Part) -> Result<()> {
        let tables = job.optional_table("terminology")?.zip(job.optional_table("term_variants")?);
        let terms =
            tables.map(|(terms, variants)| read_terminology(&terms, &variants)).transpose()?.unwrap_or_default();
        let language = Language::of(&job.optional_table("shards")?.as_ref().map_or(Ok(String::new()), read_language)?);
        let spelled = |term: &StoredTerm| {
            term.variants.iter().flat_map(|it| [language.fold(&it.text), it.lemma.clone()]).collect()
        };
        let (wordnet, spellings) =
            (&read_wordnet(|name| job.table(name))?, terms.iter().map(|it| (&*it.word, spelled(it))).collect());
        let finder = GapFinder { wordnet, language, spellings };
        let synonyms = read_claims(job.optional_table("synonyms")?, ["word", "synonym", "sentence"])?;
        let hypernyms = read_claims(job.optional_table("hypernyms")?, ["hyponym", "hypernym", "reason"])?;
        let mut gaps = read_sense_gaps(&job.table("sense_gaps")?)?;
        gaps.extend(synonyms.iter().filter_map(|claim| finder.synonym(claim)));
        let proposed = Set::from_iter(gaps.iter().map(|gap| gap.word.clone()));
        gaps.extend(hypernyms.iter().filter_map(|claim| finder.parent(claim)));

        let definitions =
            job.optional_table("definitions")?.map(|table| read_texts(&table, ["word", "sentence"])).transpose()?;
        let definitions = Map::from_iter(definitions.iter().flatten().rev().map(|[word, sentence]| (word, sentence)));
        let mut above = Map::<&str, Vec<&str>>::default();
        hypernyms.iter().for_each(|claim| above.entry(&claim.word).or_default().push(&claim.other));
        for term in terms
            .iter()
            .filter(|it| it.pos == Pos::Noun && it.score >= self.min_term_score && !proposed.contains(&it.word))
        {
            let evidence = definitions.get(&term.word).map(|it| it.to_string()).unwrap_or_default();
            let claim = Claim { word: term.word.clone(), other: term.head.clone(), score: term.score, evidence };
            gaps.extend(finder.term(&claim, above.get(&*term.word).into_iter().flatten().copied()));
        }
        let key = |gap: &Gap| [&gap.sense, &gap.word, &gap.kind, &gap.synset].map(String::clone);
        gaps.sort_by_cached_key(key);
        gaps.dedup_by(|a, b| key(a) == key(b));
        part.rows("wordnet_gaps", &gaps)
            .text("sense", |gap| &gap.sense)
            .text("word", |gap| &gap.word)
            .text("pos", |gap| &gap.pos)
            .text("kind", |gap| &gap.kind)
            .text("synset", |gap| &gap.synset)
            .text("lemma", |gap| &gap.lemma)
            .float32("score", |gap| gap.score)
            .int32("support", |gap| gap.support)
            .int32("mutual", |gap| gap.mutual)
            .text("evidence", |gap| &gap.evidence)
            .write()
    }
}

/// The shown rows. `texts` are the columns of the two words and of the evidence.
fn read_claims(table: Option<Table>, texts: [&str; 3]) -> Result<Vec<Claim>> {
    let Some(table) = table else { return Ok(Vec::new()) };
    let mut claims = Vec::new();
    for batch in table.batches(&with_shown(&table, &[texts[0], texts[1], texts[2], "score"])) {
        let batch = batch?;
        for row in shown_rows(&table, &batch) {
            let [word, other, evidence] = texts.map(|name| batch.text(name).get(row).to_owned());
            claims.push(Claim { word, other, score: batch.float32("score")[row], evidence });
        }
    }
    Ok(claims)
}

fn read_sense_gaps(table: &Table) -> Result<Vec<Gap>> {
    let (mut gaps, texts) = (Vec::new(), ["sense", "word", "pos", "kind", "synset", "lemma", "evidence"]);
    for batch in table.batches(&[&texts[..], &["score", "support", "mutual"]].concat()) {
        let batch = batch?;
        for (row, &score) in batch.float32("score").iter().enumerate() {
            let [sense, word, pos, kind, synset, lemma, evidence] =
                texts.map(|name| batch.text(name).get(row).to_owned());
            let [support, mutual] = ["support", "mutual"].map(|name| batch.int32(name)[row]);
            gaps.push(Gap { sense, word, pos, kind, synset, lemma, score, support, mutual, evidence });
        }
    }
    Ok(gaps)
}
