//! Finds the uses that a selection asks for.

use std::ops::Range;
use std::sync::LazyLock;

use rayon::prelude::*;
use sensemill_base::{Error, Result};
use sensemill_text::{Pos, Sentence, TokenTypes};
use serde::{Deserialize, Serialize};

use super::pattern::Pattern;
use super::{relations, subsets};
use crate::build::Tables;
use crate::build::documents::Documents;
use crate::build::index::{Index, Line};
use crate::counts::{Collapser, Joined, Tie};

/// A type for each tag, since ties depend on no more.
static TAGS: LazyLock<TokenTypes> = LazyLock::new(|| TokenTypes { pos: Pos::ALL.into(), ..TokenTypes::default() });

/// Some uses of a word, term or phrase in the corpus. `Selection::from("bank")` has them all.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Selection {
    /// A lemma, a form that is no lemma itself, or several words in a row.
    pub word: String,
    /// Only under this tag. That of a phrase is its head's.
    pub pos: Option<Pos>,
    /// Only in this sense, such as `bank#NOUN#1`.
    pub sense: Option<String>,
    /// Only with this word or phrase in the sentence, or with `relation` in that relation.
    pub with: Option<String>,
    /// Only with a word in this relation, by the name or the heading that a sketch gives it.
    pub relation: Option<String>,
    /// Fields of the documents with their values. A document must have one of those that are given for each field.
    pub conditions: Vec<(String, String)>,
}

impl From<&str> for Selection {
    fn from(word: &str) -> Self {
        Self { word: word.to_owned(), ..Self::default() }
    }
}

/// A selection, in the numbers of the index.
pub struct Search<'a> {
    pub tables: &'a Tables,
    pub index: &'a Index,
    pub(super) pattern: Pattern,
    pub(super) pos: Option<Pos>,
    pub(super) sense: Option<u32>,
    with: Option<Pattern>,
    tie: Option<Tie>,
    /// For each document.
    pub(super) is_chosen: Option<Vec<bool>>,
}

/// One use.
pub struct Hit<'a> {
    pub shard: usize,
    pub line: &'a Line,
    pub tokens: Range<usize>,
    parse: &'a mut Parse,
}

/// The ties of a sentence, found when they are first needed.
#[derive(Default)]
struct Parse {
    is_current: bool,
    words: Vec<u32>,
    tags: Vec<u32>,
    ties: Vec<(usize, Tie, usize)>,
    collapser: Collapser,
}

impl Hit<'_> {
    /// The token that the others hang under, or else the last.
    pub fn head(&self) -> usize {
        head_of(self.line, &self.tokens)
    }

    /// Each with the place and the number of its other word. A phrase has those of its head, and its two neighbours.
    pub(super) fn ties(&mut self, index: &Index) -> Result<impl Iterator<Item = (Tie, usize, u32)>> {
        let (head, tokens, Parse { is_current, words, tags, ties, collapser }) =
            (self.head(), self.tokens.clone(), &mut *self.parse);
        if !std::mem::replace(is_current, true) {
            words.clear();
            tags.clear();
            ties.clear();
            for &id in &self.line.types {
                let (word, pos) = index.dictionary.kind(id)?;
                words.push(word);
                tags.push(pos as u32);
            }
            let sentence = Sentence { types: &TAGS, tokens: tags, links: &self.line.links };
            Tie::for_each(sentence, collapser, |at| words[at], |at, tie, other| ties.push((at, tie, other)));
        }
        let is_own = move |&&(at, tie, other): &&(usize, Tie, usize)| {
            (at == head || tie == Tie::BEFORE && at == tokens.start) && !tokens.contains(&other)
        };
        let words = &*words;
        Ok(ties.iter().filter(is_own).map(move |&(_, tie, other)| (tie, other, words[other])))
    }
}

pub(super) fn head_of(line: &Line, tokens: &Range<usize>) -> usize {
    let points_out = |&at: &usize| {
        let offset = line.links[at].head_offset;
        offset == 0 || !tokens.contains(&at.wrapping_add_signed(offset.into()))
    };
    tokens.clone().rfind(points_out).unwrap_or(tokens.end - 1)
}

impl<'a> Search<'a> {
    pub fn new(tables: &'a Tables, selection: &Selection) -> Result<Self> {
        let Selection { word, pos, sense, with, relation, conditions } = selection;
        let index = tables.index()?;
        let pattern = |typed: &str| Pattern::new(typed, tables, &index.dictionary);
        let (pattern, with) = (pattern(word)?, with.as_deref().map(pattern).transpose()?);
        let documents = (!conditions.is_empty()).then(|| tables.table("documents")).transpose()?;
        Ok(Self {
            sense: sense.as_deref().map(|name| find_sense(name, &pattern.text, tables, index)).transpose()?,
            tie: relation.as_deref().map(|name| relations::parse(name, &index.dictionary)).transpose()?,
            is_chosen: documents.map_or(Ok(None), |table| subsets::chosen(&Documents(table), conditions))?,
            pos: *pos,
            tables,
            index,
            pattern,
            with,
        })
    }

    /// Whether a sentence that repeats an earlier one has lines of its own.
    pub(super) fn counts_repeats(&self) -> bool {
        self.tables.keeps_repeats()
    }

    /// Visits a shard's uses in order, for as long as `visit` says so. Tells whether it went through them all.
    pub fn visit(&self, shard: usize, mut visit: impl FnMut(&mut Hit) -> Result<bool>) -> Result<bool> {
        let words: Vec<&[u32]> = self.pattern.words().chain(self.with.iter().flat_map(Pattern::words)).collect();
        let numbers = self.index.blocks_with(shard, &words)?;
        if numbers.is_empty() {
            return Ok(true);
        }
        let (blocks, mut line, mut parse) = (self.index.blocks(shard)?, Line::default(), Parse::default());
        let mut found = Vec::new();
        for number in numbers {
            let mut block = blocks.block(number)?;
            while block.next_sentence(&mut line) {
                if self.is_chosen.as_ref().is_some_and(|is_chosen| !is_chosen[line.document() as usize]) {
                    continue;
                }
                block.read_types(&mut line);
                found.extend(self.pattern.find(&line.types));
                if !found.is_empty() {
                    block.read_marks(&mut line)?;
                    parse.is_current = false;
                }
                for tokens in found.drain(..) {
                    let mut hit = Hit { shard, line: &line, tokens, parse: &mut parse };
                    if self.admits(&mut hit)? && !visit(&mut hit)? {
                        return Ok(false);
                    }
                }
            }
        }
        Ok(true)
    }

    /// Visits all uses on all threads. `join` adds what later shards gave to what earlier ones did.
    pub(super) fn fold<T: Default + Send>(
        &self,
        visit: impl Fn(&mut T, &mut Hit) -> Result<()> + Sync,
        join: impl Fn(&mut T, T) + Sync,
    ) -> Result<T> {
        let of_shard =
            |mut found: T, shard| self.visit(shard, |hit| visit(&mut found, hit).map(|()| true)).map(|_| found);
        (0..self.index.shard_count()).into_par_iter().try_fold(T::default, of_shard).try_reduce(
            T::default,
            |mut earlier, later| {
                join(&mut earlier, later);
                Ok(earlier)
            },
        )
    }

    fn admits(&self, hit: &mut Hit) -> Result<bool> {
        let (dictionary, line, own) = (&self.index.dictionary, hit.line, hit.tokens.clone());
        if self.pos.is_some() && self.pos != Some(dictionary.kind(line.types[hit.head()])?.1)
            || self.sense.is_some() && self.sense != line.sense(&own, dictionary)?
        {
            return Ok(false);
        }
        let is_apart = |found: &Range<usize>| found.end <= own.start || found.start >= own.end;
        let is_collocate = |at: Option<usize>| {
            let holds = |found: Range<usize>| at.is_none_or(|at| found.contains(&at));
            self.with.as_ref().is_none_or(|with| with.find(&line.types).filter(is_apart).any(holds))
        };
        match self.tie {
            _ if !is_collocate(None) => Ok(false),
            Some(wanted) => Ok(hit.ties(self.index)?.any(|(tie, at, _)| tie == wanted && is_collocate(Some(at)))),
            None => Ok(true),
        }
    }

    /// The number of uses and the best collocates, where `sketches` has them for just this selection.
    pub(super) fn stored(&self) -> Result<Option<(u64, Vec<Joined>)>> {
        let only = match (self.pos, self.sense) {
            _ if self.is_narrowed() => return Ok(None),
            (None, None) => "",
            (Some(pos), None) => pos.name(),
            (None, Some(sense)) => self.index.dictionary.sense_name(sense)?,
            (Some(_), Some(_)) => return Ok(None),
        };
        let rows = self.tables.rows("sketches", &self.pattern.text, &["only", "count", "collocates"])?;
        let found = rows.matching("only", only, rows.int64("count").zip(rows.bytes("collocates"))).next();
        let misfit = |_| Error::Failed("`sketches` is not of this version; run `index` again".into());
        found.map(|(count, cell)| Ok((count as u64, postcard::from_bytes(&cell).map_err(misfit)?))).transpose()
    }

    /// The number of uses, if it is known without finding them.
    pub(super) fn known_count(&self) -> Result<Option<u64>> {
        match self.pattern.word.filter(|_| !self.is_narrowed() && self.pos.is_none() && self.sense.is_none()) {
            Some(word) => self.index.dictionary.count(word).map(Some),
            None => Ok(self.stored()?.map(|(count, _)| count)),
        }
    }

    /// Whether it asks for more than a word with a tag or a sense.
    fn is_narrowed(&self) -> bool {
        self.pattern.word.is_none() || self.with.is_some() || self.tie.is_some() || self.is_chosen.is_some()
    }
}

/// By its whole name, or by what follows the word: `NOUN#1`.
fn find_sense(name: &str, word: &str, tables: &Tables, index: &Index) -> Result<u32> {
    for name in [name, &format!("{word}#{name}")] {
        if let Some(sense) = index.dictionary.sense(name)? {
            return Ok(sense);
        }
    }
    tables.require("sense_tags")?;
    let senses = tables.starting_with("sense_counts", &format!("{word}#"), &[])?;
    Err(Error::NoTarget(match senses.text("sense").collect::<Vec<_>>().join(", ") {
        names if names.is_empty() => format!("there is no sense `{name}`, and `{word}` has none"),
        names => format!("there is no sense `{name}`; those of `{word}` are: {names}"),
    }))
}
