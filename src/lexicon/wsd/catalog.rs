//! The senses that compete for a word, read when the word is first met, or all at once for a long text.

use std::collections::hash_map::Entry;
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use rayon::prelude::*;
use sensemill_base::{Map, Result, Set};
use sensemill_text::{Pos, Shard};

use super::senses::{Described, describe};
use super::{Choice, Inventory, Sense};
use crate::disambiguate::{Candidate, Target, Verdict};
use crate::lexicon::lookups::{Found, Lookups, SENSE_COLUMNS, WORD_COLUMNS, once};

/// A spelling's senses under one tag. Those as a noun and as a name go together.
pub struct Word<T> {
    pub spelling: String,
    pub pos: Pos,
    pub senses: Arc<[Sense]>,
    /// For each of `senses`.
    pub candidates: Vec<Candidate>,
    /// What a model has learnt of them.
    pub learnt: OnceLock<T>,
}

/// A word that stands for a sense.
pub struct Member {
    pub word: String,
    pub pos: Pos,
    pub weight: f32,
}

pub struct Catalog<T> {
    lookups: Arc<Lookups>,
    inventory: Inventory,
    known: RwLock<Spellings<T>>,
    /// Takes the place of `known`, and needs neither a lock nor a search for unknown words.
    all: OnceLock<Spellings<T>>,
}

/// Each one's words, in the order of their tags.
type Spellings<T> = Map<String, Vec<Arc<Word<T>>>>;

fn group_of(pos: Pos) -> Pos {
    if pos == Pos::Propn { Pos::Noun } else { pos }
}

impl<T> Word<T> {
    pub fn uses(&self) -> f32 {
        self.candidates.iter().map(|candidate| candidate.uses).sum()
    }
}

impl<T: Send + Sync> Catalog<T> {
    pub fn open(lookups: Arc<Lookups>, inventory: Inventory) -> Result<Self> {
        let needed = if inventory == Inventory::Classes { "classes" } else { "senses" };
        if !lookups.has(needed) {
            lookups.table(needed)?;
        }
        Ok(Self { lookups, inventory, known: RwLock::default(), all: OnceLock::new() })
    }

    pub fn lookups(&self) -> &Lookups {
        &self.lookups
    }

    /// Looks up each target, and has `decide` choose wherever there are several senses.
    pub fn choose(
        &self,
        shard: &Shard,
        targets: &[Target],
        mut decide: impl FnMut(&Word<T>, Target) -> Result<Option<Verdict>>,
    ) -> Result<Vec<Option<Choice>>> {
        let mut words = Map::<u32, Option<Arc<Word<T>>>>::default();
        words.reserve(targets.len().min(shard.types.len()));
        let choose = |&target: &Target| {
            let word = match words.entry(shard.tokens[target.token(shard)]) {
                Entry::Occupied(seen) => seen.into_mut(),
                Entry::Vacant(unseen) => {
                    let word = self.word_of_token(shard, *unseen.key())?;
                    unseen.insert(word)
                }
            };
            let Some(word) = word else { return Ok(None) };
            let verdict = if word.senses.len() == 1 { Some(Verdict::certain()) } else { decide(word, target)? };
            Ok(verdict.map(|verdict| Choice { senses: word.senses.clone(), verdict, term: None }))
        };
        targets.iter().map(choose).collect()
    }

    /// By its lemma, or else as it is written: untagged builds know no lemmas, and some keep their capitals.
    fn word_of_token(&self, shard: &Shard, token: u32) -> Result<Option<Arc<Word<T>>>> {
        let (lemma, form, pos) =
            (&shard.types.words[token], &shard.types.forms[token], shard.types.pos[token as usize]);
        if let Some(word) = self.word(lemma, pos)? {
            return Ok(Some(word));
        }
        let written = if pos == Pos::X { form.to_owned() } else { form.to_lowercase() };
        if written == lemma { Ok(None) } else { self.word(&written, pos) }
    }

    /// Taggers err, so a spelling with no sense under this tag answers with its most used other one.
    fn word(&self, spelling: &str, pos: Pos) -> Result<Option<Arc<Word<T>>>> {
        let pick = |words: &[Arc<Word<T>>]| {
            let tagged = words.iter().find(|word| word.pos == group_of(pos));
            tagged.or_else(|| words.iter().max_by(|a, b| a.uses().total_cmp(&b.uses()))).cloned()
        };
        if let Some(all) = self.all.get() {
            return Ok(all.get(spelling).and_then(|words| pick(words)));
        }
        if let Some(words) = self.known.read().unwrap_or_else(PoisonError::into_inner).get(spelling) {
            return Ok(pick(words));
        }
        let words = self.read(spelling)?;
        // Unknown words are not remembered, as a text can hold any number of them.
        if words.is_empty() {
            return Ok(None);
        }
        Ok(pick(self.known.write().unwrap_or_else(PoisonError::into_inner).entry(spelling.to_owned()).or_insert(words)))
    }

    /// The spelling's words, in the order of their tags.
    pub fn read(&self, spelling: &str) -> Result<Vec<Arc<Word<T>>>> {
        let members = self.lookups.sense_rows("senses", spelling, SENSE_COLUMNS)?;
        let counts = || self.lookups.rows("words", spelling, WORD_COLUMNS);
        Ok(self.read_rows(&format!("{spelling}#"), &members, counts)?.remove(spelling).unwrap_or_default())
    }

    /// Reads every word, an initial letter to a thread. That is quicker than searching for some ten thousand.
    pub fn read_all(&self) -> Result<()> {
        let read_initial = |initial: String| {
            let members = self.lookups.starting_with("senses", &initial, &["member"])?;
            self.read_rows(&initial, &members, || self.lookups.starting_with("words", &initial, WORD_COLUMNS))
        };
        let read = || {
            let initials = self.lookups.scan("senses", &["sense"], |batch| {
                batch.text("sense").values().filter_map(|name| name.chars().next()).collect()
            })?;
            let initials: Set<char> = initials.into_iter().collect();
            let parts = initials.into_par_iter().map(String::from).map(read_initial).collect::<Result<Vec<_>>>()?;
            Ok(parts.into_iter().flatten().collect())
        };
        once(&self.all, read).map(drop)
    }

    fn read_rows(&self, prefix: &str, members: &Found, counts: impl Fn() -> Result<Found>) -> Result<Spellings<T>> {
        let mut senses = describe(&self.lookups, prefix, members, counts, self.inventory)?;
        senses.sort_by(|(_, a), (_, b)| (&a.word, group_of(a.pos)).cmp(&(&b.word, group_of(b.pos))));
        let (mut senses, mut spellings) = (senses.into_iter().peekable(), Spellings::default());
        while let Some((_, first)) = senses.peek() {
            let (spelling, pos) = (first.word.clone(), group_of(first.pos));
            let is_own = |(_, sense): &Described| sense.word == spelling && group_of(sense.pos) == pos;
            let (candidates, own): (_, Vec<_>) = std::iter::from_fn(|| senses.next_if(is_own)).unzip();
            let word =
                Word { spelling: spelling.clone(), pos, senses: own.into(), candidates, learnt: OnceLock::new() };
            spellings.entry(spelling).or_default().push(Arc::new(word));
        }
        Ok(spellings)
    }

    /// The best first.
    pub(super) fn members(&self, sense: &Sense) -> Result<Vec<Member>> {
        if let Some(class) = sense.class {
            let others = self.lookups.classes()?.senses(class).filter(|other| other.word != sense.word);
            return Ok(others
                .map(|other| Member { word: other.word.to_owned(), pos: other.pos, weight: 1.0 })
                .collect());
        }
        let rows = self.lookups.rows("senses", &sense.name, SENSE_COLUMNS)?;
        let cells = rows.text("member").zip(rows.text("member_pos")).zip(rows.float32("weight"));
        Ok(cells
            .map(|((word, tag), weight)| Member { word: word.to_owned(), pos: Pos::from_name_or_x(tag), weight })
            .collect())
    }
}
