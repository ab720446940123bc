//! `synonyms`: candidate pairs are gathered, each shard tells how they meet in its sentences, and then they are judged.

use sensemill_base::{Map, Result, Set};
use sensemill_runner::{Input, Job, Kind, Loaded, Part, Tasks, settings};
use sensemill_table::{Batch, Table};
use sensemill_text::{Language, Pos};
use serde::{Deserialize, Serialize};

use super::{corpus, edits, records};
use crate::build::hypernyms::read_language;
use crate::build::terms::{read_casings, read_meanings};
use crate::build::{Corpus, Thesaurus, read_words};
use crate::counts::Vocabulary;
use crate::curation::{Rule, Rules};
use crate::taxonomy::discount_repeats;
use crate::taxonomy::synonyms::{self, Candidate, Meeter, Meeting, Meetings, Pair, Sources, Stated, acronyms};
use crate::terms::abbreviations::short_word;

settings! {
    pub struct Settings {
        /// The least score of a pair in the table. Those that are not shown go to the review sheet.
        min_score: f32 = 0.15 => 0.0..=1.0,
        /// The least score of a pair that is shown. The text must also attest it, unless it differs in spelling alone.
        min_shown: f32 = 0.58 => 0.0..=1.0,
        /// Write the table `synonym_evidence`, to which the weights are fitted.
        keep_evidence: bool = false,
    }
}

pub struct Stage {
    settings: Settings,
    language: &'static Language,
    /// None if the thesaurus was supplied without a corpus.
    corpus: Option<Corpus>,
    meeter: Loaded<Meeter>,
}

#[derive(Serialize, Deserialize)]
pub enum Task {
    Gather,
    Meet { shard: usize },
}

impl Kind for Stage {
    const NAME: &str = "synonyms";
    const VERSION: u32 = 11;
    const INPUTS: &[Input] = &[
        Input::table("thesaurus"),
        corpus::SENTENCES.optional(),
        corpus::TOKEN_TYPES.optional(),
        corpus::DUPLICATES,
        corpus::TERMS,
        corpus::TERM_PLACES,
        Input::table("shards").optional(),
        Input::table("words").optional(),
        Input::table("forms").optional(),
        Input::table("abbreviations").optional(),
        Input::table("synonym_mentions").optional(),
        Input::table("noisy_hypernyms").optional(),
        edits::SYNONYM_EDITS,
        edits::STOP_WORDS,
    ];
    const OUTPUTS: &[&str] = &["synonyms", "synonym_evidence"];
    const ROUNDS: usize = 2;
    type Settings = Settings;
    type Task = Task;

    fn open(settings: Settings, job: &Job) -> Result<Self> {
        let code = job.optional_table("shards")?.as_ref().map_or(Ok(String::new()), read_language)?;
        let corpus = job.optional_table("sentences")?.map(|_| corpus::open(job)).transpose()?;
        Ok(Self { settings, language: Language::of(&code), corpus, meeter: Loaded::new() })
    }

    fn load(&self, round: usize, job: &Job) -> Result<()> {
        if round == 0 {
            return Ok(());
        }
        let candidates: Vec<Candidate> = records::collect(&job.spilled("candidates")?, records::ALL)?;
        self.meeter.fill(|| {
            Ok(Meeter::new(candidates.iter().map(|it| it.words.each_ref().map(String::as_str)), self.language))
        })
    }

    fn plan(&self, round: usize, _: &Job, tasks: &mut Tasks<Task>) -> Result<()> {
        match round {
            0 => tasks.extend([Task::Gather]),
            _ => {
                tasks.extend((0..self.corpus.as_ref().map_or(0, Corpus::shard_count)).map(|shard| Task::Meet { shard }))
            }
        }
    }

    fn run(&self, task: Task, job: &Job, part: &Part) -> Result<()> {
        match (task, &self.corpus) {
            (Task::Meet { shard }, Some(corpus)) => {
                records::spill(part.spill("meetings")?, &self.meeter.meet(&corpus.shard(shard)?), |_| "")
            }
            _ => records::spill(part.spill("candidates")?, &self.candidates(job)?, |_| ""),
        }
    }

    fn finish(&self, job: &Job, part: &Part) -> Result<()> {
        let candidates: Vec<Candidate> = records::collect(&job.spilled("candidates")?, records::ALL)?;
        let mut meetings = vec![Meetings::default(); candidates.len()];
        records::read(&job.spilled("meetings")?, records::ALL, |(pair, met): Meeting| {
            meetings[pair as usize].add(met)
        })?;
        if self.settings.keep_evidence {
            write_evidence(&candidates, &meetings, part)?;
        }
        let judged =
            candidates.iter().zip(meetings).map(|(candidate, met)| candidate.judge(met, self.settings.min_shown));
        let mut pairs = self.with_acronyms(judged.collect(), job)?;
        let (rules, stopped) = (edits::rules(job, edits::SYNONYM_EDITS)?, edits::rules(job, edits::STOP_WORDS)?);
        edit(&mut pairs, &rules, job)?;
        pairs.retain(|pair| pair.words.iter().all(|word| !stopped.stops(word, Some(pair.pos))));
        let mut rows = Vec::from_iter(pairs.iter().flat_map(|pair| [(pair, 0), (pair, 1)]));
        rows.sort_by(|&(a, ours), &(b, theirs)| {
            let by_word = (&a.words[ours], a.pos).cmp(&(&b.words[theirs], b.pos));
            by_word.then(b.score.total_cmp(&a.score)).then(a.words[1 - ours].cmp(&b.words[1 - theirs]))
        });
        part.rows("synonyms", &rows)
            .text("word", |(pair, side)| &pair.words[*side])
            .ids("pos", |row| row.0.pos as u32, Pos::name_at)
            .text("synonym", |(pair, side)| &pair.words[1 - side])
            .ids("kind", |row| row.0.kind as u32, synonyms::Kind::name_at)
            .float32("score", |row| row.0.score)
            .int32("shown", |(pair, side)| pair.expands[*side].into())
            .text("sentence", |row| &row.0.sentence)
            .write()
    }
}

impl Stage {
    fn candidates(&self, job: &Job) -> Result<Vec<Candidate>> {
        let scan = |name, columns: &[&str]| {
            job.optional_table(name)?.map_or(Ok(Vec::new()), |table: Table| table.scan(columns, Ok))
        };
        let (thesaurus, (counted, counts)) = (Thesaurus::read(&job.table("thesaurus")?)?, counted_words(job)?);
        let mentions = scan("synonym_mentions", &["word", "other", "pos", "count", "weight"])?;
        let hypernyms = scan("noisy_hypernyms", &["hyponym", "hypernym", "weight"])?;
        let subordinate = Map::from_iter(hypernyms.iter().flat_map(|batch| {
            let pairs = batch.text("hyponym").iter().zip(batch.text("hypernym").iter());
            pairs.zip(batch.float32("weight")).map(|((narrow, broad), &weight)| ([narrow, broad], weight))
        }));
        let sources = Sources {
            language: self.language,
            words: &thesaurus.words,
            neighbors: &thesaurus.neighbors,
            counted: &counted,
            counts: &counts,
            stated: &Vec::from_iter(mentions.iter().flat_map(stated_pairs)),
            subordinate: &subordinate,
        };
        let mut candidates = sources.candidates();
        candidates.retain(|candidate| candidate.may_reach(self.settings.min_score));
        Ok(candidates)
    }

    /// What the text defines as an abbreviation is judged as one, whatever else found the pair.
    fn with_acronyms(&self, mut pairs: Vec<Pair>, job: &Job) -> Result<Vec<Pair>> {
        let meanings = read_meanings(job.optional_table("abbreviations")?)?;
        let shorts = meanings.iter().map(|meaning| short_word(&meaning.short, self.language));
        let words = pairs.iter().filter(|pair| pair.expands[0]).flat_map(|pair| pair.words.clone());
        let casings = read_casings(job.optional_table("forms")?, &shorts.chain(words).collect())?;
        let mut all = acronyms(&meanings, &casings, self.language);
        synonyms::restrain(&mut pairs, &all, &casings);
        synonyms::settle_rivals(&mut pairs);
        all.sort_by(|a, b| b.expands.cmp(&a.expands).then(b.score.total_cmp(&a.score)));
        all.append(&mut pairs);
        let mut seen = Set::default();
        all.retain(|Pair { words: [a, b], .. }| seen.insert([a.min(b).clone(), a.max(b).clone()]));
        synonyms::join(&mut all, &casings);
        all.retain(|pair| pair.score >= self.settings.min_score);
        Ok(all)
    }
}

fn counted_words(job: &Job) -> Result<(Vocabulary, Vec<u64>)> {
    job.optional_table("words")?.map_or(Ok(Default::default()), |table| read_words(&table, 1))
}

/// An added pair takes a tag that both of its words have.
fn edit(pairs: &mut Vec<Pair>, rules: &Rules, job: &Job) -> Result<()> {
    let (words, _) = if rules.all().is_empty() { Default::default() } else { counted_words(job)? };
    for rule @ Rule { subject, action, object } in rules.all() {
        let (word, synonym) = (&subject.word, object);
        let is_named = |pair: &mut Pair| {
            subject.allows(pair.pos) && [[word, synonym], [synonym, word]].contains(&pair.words.each_ref())
        };
        let removed: Vec<Pair> = pairs.extract_if(.., is_named).collect();
        if action.adds() && removed.is_empty() {
            let tags = || words.spelled(word).chain(words.spelled(synonym)).map(|id| words.pos(id));
            let fit = |pos: &Pos| (tags().filter(|other| other == pos).count(), *pos == Pos::Noun, *pos == Pos::Propn);
            let (pos, kind) =
                (subject.pos.or_else(|| tags().max_by_key(fit)).unwrap_or(Pos::X), synonyms::Kind::Synonym);
            let words = [word.clone(), synonym.clone()];
            pairs.push(Pair {
                words,
                pos,
                kind,
                score: 1.0,
                expands: [true; 2],
                statements: 0,
                sentence: String::new(),
            });
        } else if action.adds() {
            pairs.extend(removed.into_iter().map(|pair| Pair { score: 1.0, expands: [true; 2], ..pair }));
        } else if removed.is_empty() {
            job.note(rule.unmatched());
        }
    }
    Ok(())
}

fn stated_pairs(batch: &Batch) -> impl Iterator<Item = Stated<'_>> {
    let [words, others, tags] = ["word", "other", "pos"].map(|column| batch.text(column));
    let (counts, weights) = (batch.int64("count"), batch.float32("weight"));
    (0..batch.len()).map(move |row| {
        let (count, weight) = (counts[row].max(1) as usize, weights[row].max(0.0));
        let (words, pos) = ([words.get(row), others.get(row)], Pos::from_name_or_x(tags.get(row)));
        Stated { words, pos, pattern_weight: weight / discount_repeats(count as f32, count), weight }
    })
}

fn write_evidence(candidates: &[Candidate], meetings: &[Meetings], part: &Part) -> Result<()> {
    let mut rows = Vec::new();
    for (candidate, met) in candidates.iter().zip(meetings) {
        let mut features = candidate.features(met);
        features.sort_by_key(|feature| feature.0);
        rows.extend(features.into_iter().map(|feature| (candidate, feature)));
    }
    part.rows("synonym_evidence", &rows)
        .text("word", |row| &row.0.words[0])
        .text("synonym", |row| &row.0.words[1])
        .ids("pos", |row| row.0.pos as u32, Pos::name_at)
        .text("feature", |row| row.1.0)
        .float32("value", |row| row.1.1)
        .write()
}
