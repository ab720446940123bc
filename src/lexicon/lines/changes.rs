//! The words whose senses differ most among the values of a field.
//!
//! A document tends to keep to one sense, so its uses are not independent, and counting them all would find a change
//! in every word. Each document therefore has one vote for each of its words: the sense of a use drawn at random.
//!
//! The votes make a table of values by senses, less those with under five. Its statistic is the lesser of Pearson's
//! chi-squared and G. The score is the square root of what exceeds the critical value, over the votes.

use rayon::prelude::*;
use sensemill_base::{Error, Map, Result, keep_best};
use serde::Serialize;

use super::breakdown::SenseShare;
use super::subsets::{Groups, chosen};
use crate::build::Tables;
use crate::build::documents::Documents;
use crate::build::index::{Dictionary, Index, Line};
use crate::counts::Divergence;
use crate::senses::SenseName;

/// The chance of reporting any word at all where the field has nothing to do with the senses.
const LEVEL: f64 = 0.05;

/// It serialises to what `sensemill changes --json` prints.
#[derive(Clone, Debug, Serialize)]
pub struct Changes {
    /// As it was asked for.
    pub field: String,
    /// The words that have several senses, and enough documents under two values or more.
    pub tested: usize,
    /// Those of them that differ beyond chance, in `words` or not.
    pub changed: usize,
    /// By falling score.
    pub words: Vec<ChangedWord>,
}

/// A word whose senses differ among the values of a field.
#[derive(Clone, Debug, Serialize)]
pub struct ChangedWord {
    /// Its lemma.
    pub word: String,
    /// The size of the difference, less what chance may give. It is about 1 for two values with a sense each.
    pub score: f32,
    /// Those under which it occurs, in order.
    pub values: Vec<SenseMix>,
}

/// A word's senses in the documents with one value.
#[derive(Clone, Debug, Serialize)]
pub struct SenseMix {
    /// Or a bin of dates.
    pub value: String,
    /// Those that have the word.
    pub documents: u32,
    /// The commonest first.
    pub senses: Vec<SenseShare>,
}

/// For each sense and group: the uses and the votes.
type Counts = Map<(u32, u32), (u64, u32)>;

struct Voting<'a> {
    index: &'a Index,
    /// For each document, unless it takes no part.
    groups: Vec<Option<u32>>,
    /// For each sense, its word's first, unless that is the only one.
    words: Vec<Option<u32>>,
}

impl Voting<'_> {
    fn count(&self, shard: usize, counts: &mut Counts) -> Result<()> {
        let (blocks, mut line, mut rng) =
            (self.index.blocks(shard)?, Line::default(), fastrand::Rng::with_seed(shard as u64));
        // Each word of the open document, with its uses so far and the sense and group of the one that is drawn.
        let (mut drawn, mut document) = (Map::<u32, (u32, (u32, u32))>::default(), 0);
        for number in 0..blocks.count() {
            let mut block = blocks.block(number)?;
            while block.next_sentence(&mut line) {
                if std::mem::replace(&mut document, line.document()) != line.document() {
                    std::mem::take(&mut drawn).into_values().for_each(|(_, key)| counts.entry(key).or_default().1 += 1);
                }
                let Some(group) = self.groups[document as usize] else { continue };
                block.read_types(&mut line);
                block.read_marks(&mut line)?;
                for tokens in line.tagged() {
                    let sense = line.sense(&tokens, &self.index.dictionary)?.expect("these tokens have one");
                    let Some(word) = self.words[sense as usize] else { continue };
                    counts.entry((sense, group)).or_default().0 += 1;
                    let (uses, vote) = drawn.entry(word).or_default();
                    *uses += 1;
                    *vote = if rng.u32(..*uses) == 0 { (sense, group) } else { *vote };
                }
            }
        }
        drawn.into_values().for_each(|(_, key)| counts.entry(key).or_default().1 += 1);
        Ok(())
    }
}

fn word_of(sense: u32, dictionary: &Dictionary) -> Result<&str> {
    dictionary.sense_name(sense).map(|name| SenseName::parse(name).map_or(name, |sense| sense.word))
}

fn first_senses(dictionary: &Dictionary) -> Result<Vec<Option<u32>>> {
    let words = (0..dictionary.sense_count() as u32).map(|sense| word_of(sense, dictionary));
    let mut firsts = Vec::new();
    for same in words.collect::<Result<Vec<_>>>()?.chunk_by(|a, b| a == b) {
        let first = (same.len() > 1).then_some(firsts.len() as u32);
        firsts.extend(same.iter().map(|_| first));
    }
    Ok(firsts)
}

/// A word's first sense, a group, a sense, and its uses and votes there.
type Cell = (u32, u32, u32, (u64, u32));

fn divergence(cells: &[Cell]) -> Option<Divergence> {
    let senses = cells.iter().map(|&(first, _, sense, _)| sense - first).max()? as usize + 1;
    let row = |same: &[Cell]| {
        let mut votes = vec![0; senses];
        same.iter().for_each(|&(first, _, sense, (_, own))| votes[(sense - first) as usize] = own);
        votes
    };
    Divergence::of(&cells.chunk_by(|a, b| a.1 == b.1).map(row).collect::<Vec<_>>())
}

impl Changes {
    pub(super) fn read(tables: &Tables, field: &str, conditions: &[(String, String)], limit: usize) -> Result<Self> {
        let (index, documents) = (tables.index()?, Documents(tables.table("documents")?));
        tables.require("sense_tags")?;
        let (Groups { values, of_document }, is_chosen) =
            (Groups::new(&documents, field)?, chosen(&documents, conditions)?);
        if values.iter().filter(|value| !value.is_empty()).count() < 2 {
            return Err(Error::Failed(format!(
                "the documents do not differ in `{field}`, so there is nothing to compare"
            )));
        }
        let takes_part = |document: usize, group: u32| {
            !values[group as usize].is_empty() && is_chosen.as_ref().is_none_or(|is_chosen| is_chosen[document])
        };
        let groups = of_document.into_iter().enumerate().map(|(at, group)| takes_part(at, group).then_some(group));
        let voting = Voting { index, groups: groups.collect(), words: first_senses(&index.dictionary)? };
        let of_shard = |mut counts, shard| voting.count(shard, &mut counts).map(|()| counts);
        let shards = (0..index.shard_count()).into_par_iter().try_fold(Counts::default, of_shard);
        let counts = shards.try_reduce(Counts::default, |mut all, more| {
            for (key, (uses, votes)) in more {
                let sum = all.entry(key).or_default();
                *sum = (sum.0 + uses, sum.1 + votes);
            }
            Ok(all)
        })?;
        let cell = |((sense, group), sums): ((u32, u32), _)| Some((voting.words[sense as usize]?, group, sense, sums));
        let mut cells: Vec<Cell> = counts.into_iter().filter_map(cell).collect();
        cells.par_sort_unstable();
        let tested: Vec<_> =
            cells.chunk_by(|a, b| a.0 == b.0).filter_map(|own| Some((divergence(own)?, own))).collect();
        let level = LEVEL / tested.len().max(1) as f64;
        let mut found: Vec<_> = tested.iter().filter_map(|(it, own)| Some((it.beyond_chance(level)?, *own))).collect();
        let changed = found.len();
        keep_best(&mut found, if limit == 0 { changed } else { limit }, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
        let mix = |same: &[Cell]| {
            let senses =
                SenseShare::list(same.iter().map(|&(_, _, sense, (uses, _))| (sense, uses)), &index.dictionary)?;
            let documents = same.iter().map(|&(.., (_, votes))| votes).sum();
            Ok(SenseMix { value: values[same[0].1 as usize].clone(), documents, senses })
        };
        let describe = |(score, own): (f64, &[Cell])| {
            let values = own.chunk_by(|a, b| a.1 == b.1).map(mix).collect::<Result<_>>()?;
            Ok(ChangedWord { word: word_of(own[0].0, &index.dictionary)?.to_owned(), score: score as f32, values })
        };
        let words = found.into_iter().map(describe).collect::<Result<_>>()?;
        Ok(Self { field: field.to_owned(), tested: tested.len(), changed, words })
    }
}
