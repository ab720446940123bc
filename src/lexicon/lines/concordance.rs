//! A word's lines: counted, drawn, sorted and paged.

use std::ops::Range;

use schemars::JsonSchema;
use sensemill_base::{Result, in_order, keep_best};
use sensemill_text::Pos;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::search::{Hit, Search, head_of};
use crate::build::documents::Documents;
use crate::build::index::{Index, Line};
use crate::disambiguate::readability;
use crate::named::named;

const LINES_AT_ONCE: usize = 2048;
/// So many words of the context decide a line's place.
const SORTED_WORDS: usize = 3;
/// The tokens of a good example, as in `sense_examples`.
const EXAMPLE_LENGTHS: std::ops::RangeInclusive<usize> = 7..=25;

named! {
    /// The order of a concordance's lines.
    pub enum LineOrder {
        /// As in the table `documents`, and within each document as they were written
        Corpus "corpus",
        /// By the words before the match, the nearest first
        Left "left",
        /// By the words after it
        Right "right",
        /// Short, whole and plain sentences first
        Example "example",
    }
}

/// Which of a selection's lines to give.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct ConcordanceOptions {
    /// Draw so many lines at random, before they are sorted and paged.
    pub sample: Option<usize>,
    /// The same seed draws the same lines.
    pub seed: u64,
    /// Ties keep the order of the corpus.
    pub order: LineOrder,
    /// The lines to pass over.
    pub offset: usize,
    /// The most lines to give; 0 for all.
    pub limit: usize,
}

impl Default for ConcordanceOptions {
    fn default() -> Self {
        Self { sample: None, seed: 0, order: LineOrder::Corpus, offset: 0, limit: 50 }
    }
}

/// A page of lines.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Concordance {
    /// The lemma or the phrase that was searched for.
    pub word: String,
    /// The other lemmas that the typed word is a form of.
    pub others: Vec<String>,
    /// All the lines of the selection, on this page or not.
    pub count: u64,
    /// Whether a sentence that repeats an earlier one has lines too. It has only with `duplicates.drop=false`.
    pub repeats_counted: bool,
    /// Those of the page.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<ConcordanceLine>,
}

/// One use in its sentence. It serialises to a line of `sensemill concordance --json`.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ConcordanceLine {
    /// Its id in `documents`.
    pub document: String,
    /// The match's first character in the document, from 0.
    pub start: usize,
    /// Exclusive.
    pub end: usize,
    /// The sentence before the match. These three join to the sentence, with each run of white space as one space.
    pub left: String,
    /// The match.
    #[serde(rename = "match")]
    pub text: String,
    /// The sentence after it.
    pub right: String,
    /// The tag of the match, or of its head.
    #[schemars(with = "String")]
    pub pos: Pos,
    /// None for a word that has no senses, or that is here part of a longer term.
    pub sense: Option<String>,
}

/// Where a use is, with what it is drawn or sorted by.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Spot {
    key: [u32; SORTED_WORDS],
    shard: u32,
    sentence: u32,
    tokens: [u32; 2],
}

impl Spot {
    fn of(hit: &Hit) -> Self {
        let tokens = [hit.tokens.start as u32, hit.tokens.end as u32];
        Self { key: [0; SORTED_WORDS], shard: hit.shard as u32, sentence: hit.line.number, tokens }
    }

    fn tokens(&self) -> Range<usize> {
        self.tokens[0] as usize..self.tokens[1] as usize
    }

    fn drawn(self, seed: u64) -> Self {
        let hash = xxh3_64_with_seed(bytemuck::cast_slice(&[self.shard, self.sentence, self.tokens[0]]), seed);
        Self { key: [hash as u32, (hash >> 32) as u32, 0], ..self }
    }

    fn sorted(self, order: LineOrder, line: &Line, index: &Index) -> Result<Self> {
        let (mut key, tokens) = ([0; SORTED_WORDS], self.tokens());
        let mut by_words = |places: &mut dyn Iterator<Item = usize>| -> Result<()> {
            for (key, at) in key.iter_mut().zip(places) {
                // Words are numbered in the order of their spellings.
                *key = 1 + index.dictionary.kind(line.types[at])?.0;
            }
            Ok(())
        };
        match order {
            LineOrder::Corpus => {}
            LineOrder::Left => by_words(&mut (0..tokens.start).rev())?,
            LineOrder::Right => by_words(&mut (tokens.end..line.types.len()))?,
            LineOrder::Example if !EXAMPLE_LENGTHS.contains(&line.types.len()) => key[0] = u32::MAX,
            LineOrder::Example => {
                let spelled = line.spell(&index.dictionary)?;
                let score = readability(spelled.sentence(&spelled.spans[0]), &EXAMPLE_LENGTHS);
                key[0] = score.map_or(u32::MAX, |score| score.abs().to_bits());
            }
        }
        Ok(Self { key, ..self })
    }
}

pub fn read(
    search: &Search,
    options: &ConcordanceOptions,
    take: impl FnMut(Vec<ConcordanceLine>) -> Result<()>,
) -> Result<Concordance> {
    let end = if options.limit == 0 { usize::MAX } else { options.offset.saturating_add(options.limit) };
    let (count, spots) = match (options.sample, search.known_count()?) {
        (Some(size), _) => {
            let (count, mut drawn) = least(search, size, |hit| Ok(Spot::of(hit).drawn(options.seed)))?;
            drawn = read_each(search.index, &drawn, |spot, line| spot.sorted(options.order, line, search.index))?;
            keep_best(&mut drawn, end, Spot::cmp);
            (count, drawn)
        }
        (None, Some(count)) if options.order == LineOrder::Corpus && (end as u64) < count / 4 => {
            (count, first(search, end)?)
        }
        (None, _) => least(search, end, |hit| Spot::of(hit).sorted(options.order, hit.line, search.index))?,
    };
    let documents = Documents(search.tables.table("documents")?);
    let parts: Vec<&[Spot]> = spots[options.offset.min(spots.len())..].chunks(LINES_AT_ONCE).collect();
    in_order(parts.len(), |part| spell(search.index, &documents, parts[part]), take)?;
    let (word, others) = (search.pattern.text.clone(), search.pattern.others.clone());
    Ok(Concordance { word, others, count, repeats_counted: search.counts_repeats(), lines: Vec::new() })
}

fn first(search: &Search, limit: usize) -> Result<Vec<Spot>> {
    let mut spots = Vec::new();
    for shard in 0..search.index.shard_count() {
        let add = |hit: &mut Hit| {
            spots.push(Spot::of(hit));
            Ok(spots.len() < limit)
        };
        if !search.visit(shard, add)? {
            break;
        }
    }
    Ok(spots)
}

/// The number of all uses, and those that sort first.
fn least(search: &Search, limit: usize, spot: impl Fn(&Hit) -> Result<Spot> + Sync) -> Result<(u64, Vec<Spot>)> {
    let add = |(count, spots): &mut (u64, Vec<Spot>), hit: &mut Hit| {
        *count += 1;
        spots.push(spot(hit)?);
        if spots.len() / 2 > limit.max(LINES_AT_ONCE) {
            keep_best(spots, limit, Spot::cmp);
        }
        Ok(())
    };
    let (count, mut spots) = search.fold(add, |earlier, later| {
        earlier.0 += later.0;
        earlier.1.extend(later.1);
    })?;
    keep_best(&mut spots, limit, Spot::cmp);
    Ok((count, spots))
}

/// Reads the spots' sentences in the order of the corpus, and gives the results in that of `spots`.
fn read_each<T>(index: &Index, spots: &[Spot], read: impl Fn(&Spot, &Line) -> Result<T>) -> Result<Vec<T>> {
    let (mut order, mut line, mut found) = (Vec::from_iter(0..spots.len()), Line::default(), Vec::new());
    order.sort_by_key(|&at| (spots[at].shard, spots[at].sentence));
    for same in order.chunk_by(|&a, &b| spots[a].shard == spots[b].shard) {
        let blocks = index.blocks(spots[same[0]].shard as usize)?;
        for &at in same {
            blocks.read(spots[at].sentence, &mut line)?;
            found.push((at, read(&spots[at], &line)?));
        }
    }
    found.sort_by_key(|(at, _)| *at);
    Ok(found.into_iter().map(|(_, it)| it).collect())
}

fn spell(index: &Index, documents: &Documents, spots: &[Spot]) -> Result<Vec<ConcordanceLine>> {
    let dictionary = &index.dictionary;
    let mut lines = read_each(index, spots, |spot, line| {
        let (spelled, tokens) = (line.spell(dictionary)?, spot.tokens());
        let (sentence, Range { start, end }) =
            (spelled.sentence(&spelled.spans[0]), line.characters(&tokens, &spelled));
        let space_before =
            |at: usize| if (1..sentence.len()).contains(&at) && sentence.link(at - 1).space_after { " " } else { "" };
        let sense = line.sense(&tokens, dictionary)?.map(|sense| dictionary.sense_name(sense)).transpose()?;
        let spelled = ConcordanceLine {
            document: String::new(),
            start,
            end,
            left: sentence.text(0..tokens.start) + space_before(tokens.start),
            text: sentence.text(tokens.clone()),
            right: space_before(tokens.end).to_owned() + &sentence.text(tokens.end..sentence.len()),
            pos: sentence.pos(head_of(line, &tokens)),
            sense: sense.map(String::from),
        };
        Ok((line.document(), spelled))
    })?;
    let mut by_document: Vec<_> = lines.iter_mut().collect();
    by_document.sort_by_key(|(document, _)| *document);
    let ids = documents.ids(by_document.iter().map(|(document, _)| *document))?;
    by_document.into_iter().zip(ids.iter()).for_each(|((_, line), id)| line.document = id.to_owned());
    Ok(lines.into_iter().map(|(_, line)| line).collect())
}
