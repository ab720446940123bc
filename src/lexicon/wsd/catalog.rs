//! The senses that compete for a word, read when the word is first met, or all at once for a long text.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use sensemill_base::{Map, Result, Set};
use sensemill_text::{Pos, Shard, folded, normal};

use super::method::Inventory;
use super::model::{Choice, SharedSense};
use crate::build::senses::{self, Detail, Member, Sense};
use crate::build::{Key, Lazy, Rows, Tables};
use crate::disambiguate::{Candidate, Target, Verdict};

const MEMBERS_SHOWN: usize = 8;
const HYPERNYMS_SHOWN: usize = 3;
/// About what a sense takes with so many, and with its JSON.
const BYTES_PER_SENSE: usize = 2000;

/// A spelling's senses under one tag. Those as a noun and as a name go together.
pub struct Word<T> {
    pub spelling: String,
    pub pos: Pos,
    pub senses: Arc<[SharedSense]>,
    /// For each of `senses`.
    pub candidates: Vec<Candidate>,
    learnt: Lazy<T>,
}

/// `T` is what a model learns of a word's senses.
pub struct Catalog<T> {
    tables: Arc<Tables>,
    inventory: Inventory,
    /// Tells its words from other models' in the cache.
    number: usize,
    /// How many of its members a sense is read with.
    members: usize,
    /// Takes the place of the cache, and needs neither a lock nor a search for unknown words.
    all: Lazy<Spellings<T>>,
}

/// Each one's words, in the order of their tags.
type Spellings<T> = Map<String, Vec<Arc<Word<T>>>>;

type Found<T> = Option<Arc<Word<T>>>;

/// The tag under which a word's senses compete.
pub fn group_of(pos: Pos) -> Pos {
    if pos == Pos::Propn { Pos::Noun } else { pos }
}

impl<T> Word<T> {
    pub fn covers(&self, pos: Pos) -> bool {
        group_of(pos) == self.pos
    }

    pub fn choice(&self, verdict: Verdict) -> Choice {
        Choice { senses: self.senses.clone(), verdict, term: None }
    }

    pub fn uses(&self) -> f32 {
        self.candidates.iter().map(|candidate| candidate.uses).sum()
    }
}

impl<T: Send + Sync + 'static> Catalog<T> {
    pub fn open(tables: Arc<Tables>, inventory: Inventory) -> Result<Self> {
        static OPENED: AtomicUsize = AtomicUsize::new(0);
        tables.require(if inventory == Inventory::Classes { "classes" } else { "senses" })?;
        Ok(Self {
            tables,
            inventory,
            number: OPENED.fetch_add(1, Relaxed),
            members: MEMBERS_SHOWN,
            all: Lazy::default(),
        })
    }

    /// For answers that nobody reads.
    pub fn without_members(self) -> Self {
        Self { members: 0, ..self }
    }

    pub fn tables(&self) -> &Tables {
        &self.tables
    }

    /// Whether all words have been read, and stay.
    pub fn holds_all(&self) -> bool {
        self.all.get().is_some()
    }

    /// Looks up each target, and has `decide` choose wherever there are several senses.
    pub fn choose(
        &self,
        shard: &Shard,
        targets: &[Target],
        mut decide: impl FnMut(&Word<T>, Target) -> Result<Option<Verdict>>,
    ) -> Result<Vec<Option<Choice>>> {
        let (words, places) = self.words_of(shard, targets)?;
        let choose = |(&target, place): (&Target, u32)| {
            let Some(word) = words[place as usize].as_deref() else { return Ok(None) };
            let verdict = if word.senses.len() == 1 { Some(Verdict::certain()) } else { decide(word, target)? };
            Ok(verdict.map(|verdict| word.choice(verdict)))
        };
        targets.iter().zip(places).map(choose).collect()
    }

    /// The word of each type among the targets, if it has senses, and each target's place among those.
    pub fn words_of(&self, shard: &Shard, targets: &[Target]) -> Result<(Vec<Found<T>>, Vec<u32>)> {
        // One more than the place, or 0 for a type that has not been met.
        let (mut known, mut words) = (vec![0; shard.types.len()], Vec::new());
        let place = |target: &Target| {
            let token = shard.tokens[target.token(shard)];
            if known[token as usize] == 0 {
                words.push(self.word_of_token(shard, token)?);
                known[token as usize] = words.len() as u32;
            }
            Ok(known[token as usize] - 1)
        };
        let places = targets.iter().map(place).collect::<Result<_>>()?;
        Ok((words, places))
    }

    /// By its lemma, or else as it is written: untagged builds know no lemmas, and some keep their capitals.
    fn word_of_token(&self, shard: &Shard, token: u32) -> Result<Option<Arc<Word<T>>>> {
        let (lemma, form, pos) =
            (&shard.types.words[token], &shard.types.forms[token], shard.types.pos[token as usize]);
        if let Some(word) = self.word(lemma, pos)? {
            return Ok(Some(word));
        }
        let written = if pos == Pos::X { normal(form) } else { folded(form).into() };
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
        let read = || {
            let words = self.read(spelling)?;
            let senses: usize = words.iter().map(|word| word.senses.len()).sum();
            Ok((words, spelling.len() + senses * BYTES_PER_SENSE))
        };
        Ok(pick(&self.tables.cache().get(&self.key(spelling), read)?))
    }

    fn key(&self, spelling: &str) -> Key {
        Key::Word { model: self.number, spelling: spelling.to_owned() }
    }

    /// What the model has learnt of a word. The first time, `learn` gives its size in bytes, and that.
    pub fn learnt<'a>(&self, word: &'a Word<T>, learn: impl FnOnce() -> Result<(usize, T)>) -> Result<&'a T> {
        word.learnt.get_or_make(|| {
            let (bytes, learnt) = learn()?;
            if !self.holds_all() {
                self.tables.cache().charge(&self.key(&word.spelling), bytes);
            }
            Ok(learnt)
        })
    }

    /// The spelling's words, in the order of their tags.
    pub fn read(&self, spelling: &str) -> Result<Vec<Arc<Word<T>>>> {
        let senses = senses::of_word(&self.tables, spelling, self.detail())?;
        if senses.is_empty() {
            return Ok(Vec::new());
        }
        let counts = self.tables.rows("words", spelling, &["pos", "count"])?;
        Ok(self.group(senses, &counts).remove(spelling).unwrap_or_default())
    }

    /// Reads every word. That is quicker than searching for some ten thousand.
    pub fn read_all(&self) -> Result<()> {
        let of_initial = |initial: &str, senses| {
            Ok(self.group(senses, &self.tables.starting_with("words", initial, &["pos", "count"])?))
        };
        let read = || Ok(senses::by_initial(&self.tables, self.detail(), of_initial)?.into_iter().flatten().collect());
        self.all.get_or_make(read).map(drop)
    }

    /// The words that `read_all` has read, in the order of the tables.
    pub fn words(&self) -> Vec<&Word<T>> {
        let mut words: Vec<&Word<T>> =
            self.all.get().into_iter().flat_map(|all| all.values().flatten()).map(Arc::as_ref).collect();
        words.sort_unstable_by(|a, b| a.spelling.cmp(&b.spelling));
        words
    }

    fn detail(&self) -> Detail {
        let class_words = (self.inventory == Inventory::Classes).then_some(MEMBERS_SHOWN);
        Detail { members: self.members, hypernyms: HYPERNYMS_SHOWN, class_words }
    }

    /// `counts` has the senses' rows of `words`.
    fn group(&self, mut senses: Vec<Sense>, counts: &Rows) -> Spellings<T> {
        let counts: Vec<_> = counts.text("word").zip(counts.text("pos")).zip(counts.int64("count")).collect();
        let candidate = |Sense { word, pos, estimated_share, size, .. }: &Sense| {
            let same = counts[counts.partition_point(|row| row.0.0 < word.as_str())..].iter();
            let count = same.take_while(|row| row.0.0 == word).find(|row| row.0.1 == pos.name()).map_or(1, |row| row.1);
            Candidate { uses: count as f32 * estimated_share.unwrap_or(1.0), size: *size, is_name: *pos == Pos::Propn }
        };
        if self.inventory == Inventory::Classes {
            senses = as_classes(senses);
        }
        senses.sort_by(|a, b| (&a.word, group_of(a.pos)).cmp(&(&b.word, group_of(b.pos))));
        let (mut senses, mut spellings) = (senses.into_iter().peekable(), Spellings::default());
        while let Some(first) = senses.peek() {
            let (spelling, pos) = (first.word.clone(), group_of(first.pos));
            let is_own = |sense: &Sense| sense.word == spelling && group_of(sense.pos) == pos;
            let senses: Arc<[SharedSense]> = std::iter::from_fn(|| senses.next_if(is_own)).map(Into::into).collect();
            let candidates = senses.iter().map(|sense| candidate(sense)).collect();
            let word = Word { spelling: spelling.clone(), pos, senses, candidates, learnt: Lazy::default() };
            spellings.entry(spelling).or_default().push(Arc::new(word));
        }
        spellings
    }

    /// The best first.
    pub(super) fn members(&self, sense: &Sense) -> Result<Vec<Member>> {
        let Some(class) = &sense.class else { return senses::members(&self.tables, &sense.name) };
        let others = self.tables.classes()?.senses(class.class).filter(|other| other.word != sense.word);
        Ok(others.map(|other| Member { word: other.word.to_owned(), pos: other.pos, weight: 1.0 }).collect())
    }
}

/// Keeps a word's first sense in each class, and describes it by the class.
fn as_classes(senses: Vec<Sense>) -> Vec<Sense> {
    let mut met = Set::default();
    let as_class = |mut sense: Sense| {
        sense.truncate(0, 0);
        let class = sense.class.as_ref().filter(|class| met.insert((sense.word.clone(), class.class)))?;
        let hypernyms = class.labels.iter().take(HYPERNYMS_SHOWN).cloned().collect();
        Some(Sense { hypernyms, members: class.members.clone(), size: class.size, ..sense })
    };
    senses.into_iter().filter_map(as_class).collect()
}
