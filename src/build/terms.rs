//! The tables of a field's vocabulary, read back.

use sensemill_base::{Map, Result, Set};
use sensemill_table::Table;
use sensemill_text::{Pos, folded};

use crate::terms::meanings::{Casing, Meaning, is_in_capitals};

/// A phrase that stands alone less than once in so many uses is only a piece of longer ones.
pub const USES_PER_WHOLE: i64 = 30;

pub struct StoredTerm {
    pub word: String,
    pub text: String,
    pub head: String,
    pub pos: Pos,
    pub count: u64,
    pub score: f32,
    pub rank: u32,
    pub is_fixed: bool,
    /// The share of its occurrences that stand as a noun does in prose; 0 if the table does not say.
    pub in_prose: f32,
    /// The most frequent first.
    pub variants: Vec<StoredVariant>,
}

impl StoredTerm {
    /// Such as "resonance imaging".
    pub fn is_fragment(&self) -> bool {
        let whole: u64 = self.variants.iter().map(|variant| variant.whole).sum();
        self.word.contains(' ') && whole * (USES_PER_WHOLE as u64) < self.count
    }
}

pub struct StoredVariant {
    pub text: String,
    pub lemma: String,
    pub count: u64,
    pub whole: u64,
}

/// Loads `terminology` with `term_variants`, the best term first.
pub fn read_terminology(terms: &Table, variants: &Table) -> Result<Vec<StoredTerm>> {
    let mut of_word = Map::<String, Vec<StoredVariant>>::default();
    for batch in variants.batches(&["word", "variant", "lemma", "count", "whole"]) {
        let batch = batch?;
        for (row, &whole) in batch.int64("whole").iter().enumerate() {
            let [word, text, lemma] = ["word", "variant", "lemma"].map(|name| batch.text(name).get(row).to_owned());
            of_word.entry(word).or_default().push(StoredVariant {
                text,
                lemma,
                count: batch.int64("count")[row] as u64,
                whole: whole as u64,
            });
        }
    }
    let mut all = Vec::with_capacity(terms.rows());
    let in_prose = terms.has_column("in_prose").then_some("in_prose");
    let columns = [&["word", "term", "head", "pos", "count", "score", "rank", "fixed"], in_prose.as_slice()].concat();
    for batch in terms.batches(&columns) {
        let batch = batch?;
        let ([words, texts, tags], counts) = (["word", "term", "pos"].map(|it| batch.text(it)), batch.int64("count"));
        let (scores, ranks) = (batch.float32("score"), batch.int32("rank"));
        let in_prose = in_prose.map(|name| batch.int64(name));
        all.extend((0..batch.len()).map(|row| StoredTerm {
            word: words.get(row).into(),
            text: texts.get(row).into(),
            head: batch.text("head").get(row).into(),
            pos: Pos::from_name_or_x(tags.get(row)),
            count: counts[row] as u64,
            score: scores[row],
            rank: ranks[row] as u32,
            is_fixed: batch.int32("fixed")[row] != 0,
            in_prose: in_prose.map_or(0.0, |uses| uses[row] as f32 / counts[row].max(1) as f32),
            variants: of_word.remove(words.get(row)).unwrap_or_default(),
        }));
    }
    all.sort_by_key(|term| term.rank);
    Ok(all)
}

/// Loads `abbreviations`, in its order.
pub fn read_meanings(table: Option<Table>) -> Result<Vec<Meaning>> {
    let (mut all, texts) = (Vec::new(), ["short", "long", "word", "sentence", "clues"]);
    let documents = if table.as_ref().is_some_and(|it| it.has_column("documents")) { "documents" } else { "count" };
    let columns = [&texts[..], &["count", documents, "score"]].concat();
    for batch in table.iter().flat_map(|table| table.batches(&columns)) {
        let batch = batch?;
        let (texts, counts) = (texts.map(|name| batch.text(name)), ["count", documents].map(|name| batch.int64(name)));
        for (row, &score) in batch.float32("score").iter().enumerate() {
            let [short, long, word, sentence, clues] = texts.each_ref().map(|column| column.get(row).to_owned());
            let [count, documents] = counts.map(|column| column[row] as u64);
            all.push(Meaning { short, long, word, count, documents, score, sentence, clues });
        }
    }
    Ok(all)
}

/// How `forms` writes each of the folded `spellings`, under any lemma and tag.
pub fn read_casings(forms: Option<Table>, spellings: &Set<String>) -> Result<Map<String, Casing>> {
    let Some(table) = forms else { return Ok(Map::default()) };
    let groups = table.scan(&["form", "count"], |batch| {
        let found = batch.text("form").map(|form| Some((spellings.get(&folded(form))?, is_in_capitals(form))));
        let counts = batch.int64("count");
        let uses: Vec<_> = found.into_iter().zip(counts).filter_map(|(form, &count)| Some((form?, count))).collect();
        Ok((uses, counts.iter().sum::<i64>()))
    })?;
    let (tokens, mut casings) = (groups.iter().map(|group| group.1 as u64).sum(), Map::<String, Casing>::default());
    for ((spelling, in_capitals), count) in groups.into_iter().flat_map(|group| group.0) {
        let casing = casings.entry(spelling.clone()).or_insert(Casing { plain: 0, capitals: 0, tokens });
        *if in_capitals { &mut casing.capitals } else { &mut casing.plain } += count as u64;
    }
    Ok(casings)
}
