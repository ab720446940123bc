//! `multiwords`: phrases are counted by shard, summed by range, and the frequent ones tested.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use sensemill_base::{Map, Result};
use sensemill_runner::{Input, Job, Kind, Part, Tasks, settings};
use sensemill_table::{Tally, TallyWriter};
use sensemill_text::{Language, Pos, Shard};
use serde::{Deserialize, Serialize};

use super::corpus;
use crate::build::Corpus;
use crate::build::hypernyms::read_language;
use crate::build::terms::{StoredTerm, read_terminology};
use crate::counts::{Phrase, PhraseKind, TermMerger, TermTests, count_phrases};
use crate::formats::terms::read_domain_terms;

settings! {
    pub struct Settings {
        /// Read each name, such as "New York", as one word.
        names: bool = true,
        /// Read each established compound, such as "sea lion", as one word.
        compounds: bool = true,
        /// How often a name must be seen to be told apart from the names around it.
        min_name_count: u64 = 3 => 1..,
        /// How often a compound must be seen.
        min_compound_count: u64 = 8 => 1..,
        /// The least pointwise mutual information, in bits, between a compound's halves.
        min_association: f64 = 5.0,
        /// The least share of a compound's occurrences that come within 500 tokens of the one before.
        min_repetition: f64 = 0.25 => 0.0..=1.0,
        /// The least score in `terminology` of a term that is read as one word too.
        min_term_score: f32 = 0.4 => 0.0..=1.0,
        /// How often such a term must be seen outside longer phrases.
        min_term_count: u64 = 4 => 1..,
    }
}

/// How many of the listed terms that were never found the run names.
const MISSING_NAMED: usize = 5;

pub struct Stage {
    settings: Settings,
    corpus: Corpus,
    /// The user's terms, folded and sorted.
    listed: Vec<String>,
    finder: TermMerger,
}

#[derive(Serialize, Deserialize)]
pub enum Task {
    Count { shard: usize },
    KeepFrequent { keys: Range<u32> },
}

impl Kind for Stage {
    const NAME: &str = "multiwords";
    const VERSION: u32 = 5;
    const INPUTS: &[Input] = &[
        corpus::SENTENCES,
        corpus::TOKEN_TYPES,
        corpus::DUPLICATES,
        Input::table("shards").optional(),
        Input::table("terminology").optional(),
        Input::table("term_variants").optional(),
        Input::files("terms").optional(),
    ];
    const OUTPUTS: &[&str] = &["multiwords"];
    const ROUNDS: usize = 2;
    type Settings = Settings;
    type Task = Task;

    fn open(settings: Settings, job: &Job) -> Result<Self> {
        let (mut listed, mut finder) = (read_listed(job)?, TermMerger::default());
        listed.iter().for_each(|term| finder.add(term, Pos::X));
        listed.retain(|term| finder.spelling(term) == term);
        Ok(Self { settings, corpus: corpus::open_unmerged(job)?, listed, finder })
    }

    fn plan(&self, round: usize, job: &Job, tasks: &mut Tasks<Task>) -> Result<()> {
        let wanted = self.finds_phrases() || !self.listed.is_empty();
        match round {
            0 => tasks.extend((0..self.corpus.shard_count()).filter(|_| wanted).map(|shard| Task::Count { shard })),
            _ => tasks
                .extend(Tally::<2>::ranges(&job.spilled("all")?)?.into_iter().map(|keys| Task::KeepFrequent { keys })),
        }
    }

    fn run(&self, task: Task, job: &Job, part: &Part) -> Result<()> {
        let mut tally = TallyWriter::default();
        let folder = match task {
            Task::Count { shard } => {
                let shard = self.corpus.shard(shard)?;
                self.count_listed(&shard, part)?;
                for phrase in if self.finds_phrases() { count_phrases(&shard) } else { Vec::new() } {
                    tally.add([phrase.count as u32, phrase.repeats as u32], |key| {
                        key.push_str(&phrase.text);
                        key.push(char::from(phrase.kind as u8));
                    });
                }
                "all"
            }
            Task::KeepFrequent { keys } => {
                let all = Tally::<2>::read(&job.spilled("all")?, keys)?;
                let least = self.settings.min_name_count.min(self.settings.min_compound_count);
                for (key, counts) in all.keys.iter().zip(&all.counts).filter(|(_, counts)| counts[0] >= least) {
                    tally.add(counts.map(|count| count.min(u32::MAX.into()) as u32), |text| text.push_str(key));
                }
                "frequent"
            }
        };
        tally.spill(part.spill(folder)?)
    }

    fn finish(&self, job: &Job, part: &Part) -> Result<()> {
        let tally = Tally::<2>::read(&job.spilled("frequent")?, 0..u32::MAX)?;
        let mut terms = self.accepted(&tally);
        if self.settings.compounds && job.optional_table("terminology")?.is_some() {
            // A compound is spelled with its last word as a lemma, which is wrong where the others agree with it.
            let ends_in_head = corpus_language(job)?.patterns.grammar.compounds;
            terms.retain(|&(_, pos), _| ends_in_head || pos != Pos::Noun);
        }
        let mut rows = BTreeMap::new();
        for ((word, pos), count) in terms {
            let origin = if pos == Pos::Propn { "name" } else { "compound" };
            rows.insert((word.to_owned(), pos), Row { count, origin, ..Row::default() });
        }
        for (word, count) in self.counted_listed(job)? {
            rows.insert((word.to_owned(), Pos::X), Row { count, origin: "list", ..Row::default() });
        }
        self.add_terminology(job, &mut rows)?;
        part.rows("multiwords", &Vec::from_iter(rows))
            .text("word", |row| &row.0.0)
            .ids("pos", |row| row.0.1 as u32, Pos::name_at)
            .int64("count", |row| row.1.count as i64)
            .text("origin", |row| row.1.origin)
            .text("forms", |row| row.1.forms.join("\t"))
            .text("head", |row| &row.1.head)
            .write()
    }
}

#[derive(Default)]
struct Row {
    count: u64,
    origin: &'static str,
    forms: Vec<String>,
    head: String,
}

fn corpus_language(job: &Job) -> Result<&'static Language> {
    let code = job.optional_table("shards")?.map(|shards| read_language(&shards)).transpose()?;
    Ok(Language::of(&code.unwrap_or_default()))
}

fn read_listed(job: &Job) -> Result<Vec<String>> {
    let language = corpus_language(job)?;
    let spell = |term: &String| Vec::from_iter(language.fold(term).replace('_', " ").split_whitespace()).join(" ");
    let lists = job.files("terms").iter().map(|file| read_domain_terms(&file.path)).collect::<Result<Vec<_>>>()?;
    Ok(Vec::from_iter(lists.iter().flatten().map(spell).filter(|term| !term.is_empty()).collect::<BTreeSet<_>>()))
}

impl Stage {
    fn finds_phrases(&self) -> bool {
        self.settings.names || self.settings.compounds
    }

    /// Each spelling of a good term becomes a word of its own, so that `synonyms` can pair them.
    fn add_terminology(&self, job: &Job, rows: &mut BTreeMap<(String, Pos), Row>) -> Result<()> {
        let tables = job.optional_table("terminology")?.zip(job.optional_table("term_variants")?);
        let Some((terms, variants)) = tables.filter(|_| self.settings.compounds) else { return Ok(()) };
        let (language, mut spellings) = (corpus_language(job)?, BTreeMap::<String, Row>::new());
        let is_good =
            |term: &StoredTerm| term.pos == Pos::Noun && term.is_fixed && term.score >= self.settings.min_term_score;
        for term in read_terminology(&terms, &variants)?.into_iter().filter(is_good) {
            for variant in term.variants.into_iter().filter(|variant| variant.lemma.contains(' ')) {
                let new = || Row { origin: "term", head: term.head.clone(), ..Row::default() };
                let row = spellings.entry(variant.lemma).or_insert_with(new);
                row.count += variant.whole;
                row.forms.push(language.fold(&variant.text));
            }
        }
        for (word, row) in spellings.into_iter().filter(|(_, row)| row.count >= self.settings.min_term_count) {
            rows.entry((word, Pos::Noun)).or_insert(row);
        }
        Ok(())
    }

    fn count_listed(&self, shard: &Shard, part: &Part) -> Result<()> {
        if self.listed.is_empty() {
            return Ok(());
        }
        let mut tally = TallyWriter::default();
        self.finder.count_listed(shard).for_each(|(term, count)| tally.add([count], |key| key.push_str(term)));
        tally.spill(part.spill("listed")?)
    }

    /// Each listed term with its count. The run tells of those that were never found.
    fn counted_listed(&self, job: &Job) -> Result<Vec<(&str, u64)>> {
        let tally = Tally::<1>::read(&job.spilled("listed")?, 0..u32::MAX)?;
        let found: Map<&str, u64> = tally.sorted().map(|(term, [count])| (term, count)).collect();
        let counted =
            Vec::from_iter(self.listed.iter().map(|term| (&**term, found.get(&**term).copied().unwrap_or(0))));
        let missing = Vec::from_iter(counted.iter().filter(|(_, count)| *count == 0).map(|(term, _)| term));
        if !missing.is_empty() {
            let named = Vec::from_iter(missing.iter().take(MISSING_NAMED).map(|term| format!("`{term}`"))).join(", ");
            let more = if missing.len() > MISSING_NAMED { ", ..." } else { "" };
            job.note(format!(
                "listed terms never found: {} of {} ({named}{more}); their `count` in the table `multiwords` is 0",
                missing.len(),
                counted.len()
            ));
        }
        Ok(counted)
    }

    fn accepted<'a>(&self, tally: &'a Tally<2>) -> BTreeMap<(&'a str, Pos), u64> {
        let Settings { names, compounds, min_name_count, min_compound_count, min_association, min_repetition, .. } =
            self.settings;
        let tests = TermTests { min_name_count, min_compound_count, min_association, min_repetition };
        let phrases = tally.keys.iter().zip(&tally.counts).map(|(key, &[count, repeats])| {
            let (text, kind) = key.split_at(key.len() - 1);
            Phrase { text, kind: PhraseKind::ALL[usize::from(kind.as_bytes()[0])], count, repeats }
        });
        let is_part = |phrase: &Phrase<&str>| matches!(phrase.kind, PhraseKind::Word | PhraseKind::Compound);
        let parts: Map<&str, u64> = phrases.clone().filter(is_part).map(|phrase| (phrase.text, phrase.count)).collect();
        let tokens = phrases.clone().filter(|phrase| phrase.kind == PhraseKind::Word).map(|phrase| phrase.count).sum();
        phrases
            .filter(|phrase| if phrase.kind == PhraseKind::Compound { compounds } else { names })
            .filter(|phrase| tests.accept(phrase, tokens, |text| parts.get(text).copied().unwrap_or(0)))
            .map(|phrase| {
                ((phrase.text, if phrase.kind == PhraseKind::Compound { Pos::Noun } else { Pos::Propn }), phrase.count)
            })
            .collect()
    }
}
