//! A field's terms, each with all that the build knows of it.

mod pointers;
mod sentences;

use std::path::PathBuf;

use rayon::prelude::*;
use schemars::JsonSchema;
use sensemill_base::{Map, Result, Set};
use sensemill_text::{Language, Pos};
use serde::Serialize;

use self::pointers::{Pointer, pointers};
use super::Lexicon;
use super::entry::groups::Hyponymy;
use super::entry::spelling::Word;
use crate::build::Key;
use crate::build::terms::{StoredTerm, read_meanings, read_terminology};
use crate::build::{read_texts, shards};
use crate::terms::abbreviations::short_word;
use crate::terms::meanings::{Meaning, is_in_capitals, shares};

/// How many long forms, narrower terms and related terms an entry has.
const LONG_FORMS: usize = 2;
const NARROWER: usize = 10;
const RELATED: usize = 5;
/// Related terms are sought among so many neighbours.
const NEIGHBORS: usize = 15;
/// The least scores of a related term, of a definition and of an abbreviation.
const LEAST_TERM: f32 = 0.5;
const LEAST_DEFINITION: f32 = 0.7;
const LEAST_FIT: f32 = 0.7;
/// Among so many uses of a term, some sentence looks like a definition by chance, so one needs this score.
const FREQUENT_DEFINITION: (u64, f32) = (1000, 0.72);
/// A glossary is handed on without its scores, so it asks more of a broader term than `show` does, unless that is the head.
const LEAST_BROADER: f32 = 0.6;
/// A head is a broader term if it has so many uses for each of the term's.
const HEAD_USES: u64 = 3;
/// A short form's meaning that has less of its definitions is not what the entry's uses stand for.
const LEAST_SHARE: f32 = 0.25;

/// Definitions in so many documents make a short form the term's, whatever else it stands for.
const SURE_COUNT: u64 = 3;
/// A term is taken for code, as `const char` is, if it stands in prose less than this times as often as the best so many do.
const LEAST_PROSE: (f32, usize) = (0.22, 500);
/// Of a term that is this frequent, a variant that comes once is a slip.
const SLIPS_FROM: u64 = 20;

/// The terms that a glossary is of.
#[derive(Clone, Copy, Debug)]
pub enum GlossaryTerms<'a> {
    /// The best so many nouns of `terminology`, with the names that the text defines or abbreviates. The best come first.
    Top(usize),
    /// These, in any of their forms. One that the corpus lacks has a `count` of 0.
    Listed(&'a [String]),
}

/// One term. What the build does not know is empty.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct GlossaryEntry {
    /// As it is usually written.
    pub term: String,
    /// As the build's tables spell it.
    pub word: String,
    /// Its occurrences, in all its variants.
    pub count: u64,
    /// Its place in `terminology`.
    pub rank: Option<u32>,
    /// The chance that it is a term of the field.
    pub score: Option<f32>,
    /// The other ways in which it is written, the commonest first.
    pub variants: Vec<String>,
    /// The short forms that the text defines for it.
    pub abbreviations: Vec<String>,
    /// If it is a short form itself, its long forms.
    pub stands_for: Vec<String>,
    pub synonyms: Vec<String>,
    /// That of its commonest sense that has one.
    pub definition: Option<Definition>,
    /// A sentence that uses it.
    pub example: Option<String>,
    pub broader: Vec<String>,
    pub narrower: Vec<String>,
    /// The terms that occur in the most similar contexts.
    pub related: Vec<String>,
}

/// A sentence of the corpus that defines a term.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Definition {
    pub sentence: String,
    /// The sense that the term has in it.
    pub sense: Option<String>,
    pub document: Option<String>,
    pub file: Option<PathBuf>,
    /// In `file`, from 1.
    pub line: Option<u64>,
}

impl Lexicon {
    /// What `sensemill export glossary` writes.
    ///
    /// ```no_run
    /// for entry in sensemill::Lexicon::open("build")?.glossary(sensemill::GlossaryTerms::Top(20))? {
    ///     println!("{}: {:?}", entry.term, entry.definition.map(|definition| definition.sentence));
    /// }
    /// # Ok::<(), sensemill::Error>(())
    /// ```
    pub fn glossary(&self, terms: GlossaryTerms) -> Result<Vec<GlossaryEntry>> {
        match terms {
            GlossaryTerms::Top(count) => self.tables().cache().answer(&Key::Glossary(count), || self.compile(terms)),
            GlossaryTerms::Listed(_) => self.compile(terms),
        }
    }

    fn compile(&self, terms: GlossaryTerms) -> Result<Vec<GlossaryEntry>> {
        let tables = self.tables();
        let all = read_terminology(&tables.table("terminology")?, &tables.table("term_variants")?)?;
        let meanings = read_meanings(tables.optional_table("abbreviations")?)?;
        let compiler = Compiler::new(self, &all, &meanings)?;
        let bare: Vec<GlossaryEntry> = match terms {
            GlossaryTerms::Top(count) => {
                let stopped =
                    tables.optional_table("stop_words")?.map(|table| read_texts(&table, ["subject"])).transpose()?;
                let stopped = Set::from_iter(
                    stopped.iter().flatten().map(|[subject]| subject.split('#').next().unwrap_or_default()),
                );
                let mut entries = Vec::new();
                for term in all.iter().filter(|term| !stopped.contains(&*term.word)) {
                    if entries.len() < count && compiler.is_headword(term)? {
                        entries.push(bare_entry(term));
                    }
                }
                entries
            }
            GlossaryTerms::Listed(terms) => {
                let mut seen = Set::default();
                let entries = terms.iter().map(|term| compiler.listed(term)).collect::<Result<Vec<_>>>()?;
                entries.into_iter().filter(|entry| seen.insert(entry.word.clone())).collect()
            }
        };
        let mut entries = bare.into_par_iter().map(|entry| compiler.filled(entry)).collect::<Result<Vec<_>>>()?;
        sentences::complete(tables, &mut entries)?;
        Ok(entries)
    }
}

fn bare_entry(term: &StoredTerm) -> GlossaryEntry {
    let others = term.variants.iter().filter(|variant| variant.text.to_lowercase() != term.text.to_lowercase());
    GlossaryEntry {
        term: term.text.clone(),
        word: term.word.clone(),
        count: term.count,
        rank: Some(term.rank),
        score: Some(term.score),
        variants: others
            .filter(|variant| variant.count > 1 || term.count < SLIPS_FROM)
            .map(|variant| variant.text.clone())
            .collect(),
        ..GlossaryEntry::default()
    }
}

struct Compiler<'a> {
    lexicon: &'a Lexicon,
    language: &'static Language,
    /// By each word and folded variant.
    terms: Map<String, &'a StoredTerm>,
    /// By the word of the long form, and by that of the short one.
    meanings: [Map<String, Vec<&'a Meaning>>; 2],
    hyponymy: &'a Hyponymy,
    /// The least share of a term's uses that are in prose. Languages differ in it.
    least_prose: f32,
    /// By their words.
    pointers: Map<&'a str, Pointer>,
}

impl<'a> Compiler<'a> {
    fn new(lexicon: &'a Lexicon, all: &'a [StoredTerm], meanings: &'a [Meaning]) -> Result<Self> {
        let (language, mut terms) =
            (lexicon.tables().language()?, Map::from_iter(all.iter().map(|term| (term.word.clone(), term))));
        for (term, variant) in all.iter().flat_map(|term| term.variants.iter().map(move |variant| (term, variant))) {
            for spelling in [language.fold(&variant.text), variant.lemma.clone()] {
                terms.entry(spelling).or_insert(term);
            }
        }
        let [mut by_long, mut by_short] = <[Map<String, Vec<&Meaning>>; 2]>::default();
        let sound = meanings
            .iter()
            .zip(shares(meanings, language))
            .filter(|(it, _)| it.score >= LEAST_FIT && it.short.len() > 1);
        for (meaning, share) in sound {
            let long = terms.get(&meaning.word).map_or(&meaning.word, |term| &term.word);
            // One paper writes "control (CON)", and no other does.
            if meaning.documents >= SURE_COUNT
                || share >= LEAST_SHARE && (meaning.word.contains(' ') || meaning.documents > 1)
            {
                by_long.entry(long.clone()).or_default().push(meaning);
            }
            if share >= LEAST_SHARE {
                by_short.entry(short_word(&meaning.short, language)).or_default().push(meaning);
            }
        }
        by_long
            .values_mut()
            .chain(by_short.values_mut())
            .for_each(|list| list.sort_by_key(|it| std::cmp::Reverse(it.count)));
        let best = &all[..all.len().min(LEAST_PROSE.1)];
        let least_prose = LEAST_PROSE.0 * best.iter().map(|term| term.in_prose).sum::<f32>() / best.len().max(1) as f32;
        let neighbors = |word: &str| {
            let rows = lexicon.tables().rows("thesaurus", word, &["neighbor", "rank"])?;
            let nearest = rows.text("neighbor").zip(rows.int32("rank")).filter(|row| row.1 as usize <= NEIGHBORS);
            Ok(nearest.map(|row| row.0.to_owned()).collect())
        };
        let pointers = pointers(all.iter().map(|term| &*term.word), language, neighbors)?;
        let (meanings, hyponymy) = ([by_long, by_short], lexicon.hyponymy()?);
        Ok(Self { lexicon, language, terms, meanings, hyponymy, least_prose, pointers })
    }

    /// A rare term may miss prose by chance, and a long one is seldom code.
    fn is_code(&self, term: &StoredTerm) -> bool {
        let is_telling = term.count as f32 * self.least_prose >= 1.0 && term.word.split(' ').count() <= 2;
        is_telling && term.in_prose < self.least_prose
    }

    /// A name, or a noun outside prose, that the text neither defines nor abbreviates is mostly a person, a place or code.
    fn is_headword(&self, term: &StoredTerm) -> Result<bool> {
        let (pointer, is_noun) = (self.pointers.get(&*term.word), term.pos == Pos::Noun && !term.is_fragment());
        // Only an edit gives the score 1.
        if term.score == 1.0 || is_noun && pointer.is_none() && !self.is_code(term) {
            return Ok(true);
        }
        let may_be_one = match pointer {
            Some(Pointer::Label) => false,
            _ if term.pos == Pos::Propn => true,
            Some(Pointer::Place) => is_noun && term.is_fixed,
            None => is_noun,
        };
        let is_abbreviated = self.meanings.iter().any(|meanings| meanings.contains_key(&term.word));
        Ok(may_be_one && (is_abbreviated || self.definition(&term.word, &[])?.is_some()))
    }

    fn listed(&self, text: &str) -> Result<GlossaryEntry> {
        let word = self.language.fold(&Vec::from_iter(text.split_whitespace()).join(" "));
        // The corpus may have the term only in another form.
        let lemmas = if self.terms.contains_key(&word) { Vec::new() } else { self.lexicon.lemmas(text)? };
        Ok(match self.terms.get(&word).or_else(|| lemmas.iter().find_map(|lemma| self.terms.get(lemma))) {
            Some(term) => bare_entry(term),
            None => GlossaryEntry { term: text.into(), word, ..GlossaryEntry::default() },
        })
    }

    fn filled(&self, mut entry: GlossaryEntry) -> Result<GlossaryEntry> {
        let (tables, word) = (self.lexicon.tables(), entry.word.clone());
        let meanings = |side: usize| self.meanings[side].get(&word).into_iter().flatten();
        let mut seen = Set::from_iter([word.clone()]);
        let mut written = |words: &mut dyn Iterator<Item = &str>, limit: usize| {
            let spelled = words.map(|word| self.terms.get(word).map_or((word, word), |term| (&term.word, &term.text)));
            Vec::from_iter(
                spelled.filter(|(word, _)| seen.insert(word.to_string())).map(|(_, text)| text.to_owned()).take(limit),
            )
        };
        for meaning in meanings(0) {
            if !written(&mut [&*short_word(&meaning.short, self.language)].into_iter(), 1).is_empty() {
                entry.abbreviations.push(meaning.short.clone());
            }
        }
        let fitting = meanings(1).filter(|meaning| is_in_capitals(&meaning.short) == is_in_capitals(&entry.term));
        entry.stands_for = written(&mut fitting.map(|meaning| meaning.word.as_str()), LONG_FORMS);
        let synonyms = super::entry::relations::all_synonyms(tables, &word)?;
        entry.synonyms =
            written(&mut synonyms.iter().filter(|it| it.shown && it.kind != "acronym").map(|it| &*it.word), RELATED);
        let is_word = tables.has("words") && !self.lexicon.lemmas(Word::lemma(&word))?.is_empty();
        let has = |table| is_word && tables.has(table);
        let senses = if has("senses") { self.lexicon.senses(Word::lemma(&word), 0)? } else { Vec::new() };
        let senses = Vec::from_iter(senses.into_iter().filter(|sense| sense.pos.is_nominal()).map(|sense| sense.name));
        entry.definition = self.definition(&word, &senses)?;
        let sense = entry.definition.as_ref().and_then(|it| it.sense.as_ref()).or(senses.first());
        let examples = tables.rows("sense_examples", sense.map_or("", String::as_str), &["text"])?;
        let is_new = |text: &&str| entry.definition.as_ref().is_none_or(|it| !text.ends_with(&it.sentence));
        entry.example = examples.text("text").find(is_new).map(String::from);
        let hypernyms =
            if has("hypernyms") { self.lexicon.hypernyms(Word::lemma(&word), usize::MAX)? } else { Vec::new() };
        let own = hypernyms.iter().filter(|it| it.of_sense.is_none() || it.of_sense.as_ref() == sense);
        let is_head = |term: &str, other: &str| self.language.patterns.grammar.head_of(term) == Some(other);
        // "git repack" is no repack: a head that lives mostly in the term names no wider kind.
        let count = |word: &str| self.terms.get(word).map_or(0, |term| term.count);
        let is_wider = |term: &str, other: &str| !is_head(term, other) || count(other) >= HEAD_USES * count(term);
        let own = own.filter(|it| is_wider(&word, &it.word));
        let nearest = own.clone().find(|it| it.score >= LEAST_BROADER);
        let broader = nearest.into_iter().chain(own.filter(|it| is_head(&word, &it.word)));
        entry.broader = written(&mut broader.map(|it| it.word.as_str()), usize::MAX);
        let is_term = |word: &&str| {
            let term = self.terms.get(*word).filter(|term| !term.is_fragment() && !self.is_code(term));
            let term = term.filter(|term| !self.pointers.contains_key(&*term.word));
            term.is_some_and(|term| term.score >= LEAST_TERM && term.is_fixed && term.pos != Pos::Adj)
        };
        let below =
            self.hyponymy.below(&word).iter().filter(|it| it.score >= LEAST_BROADER || is_head(&it.word, &word));
        let below = below.filter(|it| is_wider(&it.word, &word)).map(|it| &*it.word);
        let mut below = Vec::from_iter(below.filter(is_term));
        below.retain(|word| self.names_a_kind(self.terms[*word], &entry));
        below.sort_by_key(|word| self.terms[*word].rank);
        entry.narrower = written(&mut below.into_iter(), NARROWER);
        let neighbors =
            if has("thesaurus") { self.lexicon.neighbors(Word::lemma(&word), NEIGHBORS)? } else { Vec::new() };
        entry.related = written(&mut neighbors.iter().map(|it| it.word.as_str()).filter(is_term), RELATED);
        Ok(entry)
    }

    /// A term that ends in the entry's word need not be a kind of it: "second table" counts one, `ALTER TABLE` is a
    /// command, and `to_query` an identifier.
    fn names_a_kind(&self, term: &StoredTerm, entry: &GlossaryEntry) -> bool {
        let [first, last] = [term.word.split(' ').next(), term.text.rsplit(' ').next()].map(Option::unwrap_or_default);
        let is_label = last.contains('_') || is_in_capitals(last) && !is_in_capitals(&entry.term);
        !(term.word.ends_with(&entry.word) && (is_label || self.language.digit(first).is_some()))
    }

    /// `senses` are the word's, the commonest first.
    fn definition(&self, word: &str, senses: &[String]) -> Result<Option<Definition>> {
        let rows = self.lexicon.tables().rows(
            "definitions",
            word,
            &["sense", "sentence", "document", "score", "shard", "shard_line"],
        )?;
        let texts = rows.text("sense").zip(rows.text("sentence").zip(rows.text("document")));
        let cells = texts.zip(rows.float32("score").zip(rows.int32("shard").zip(rows.int32("shard_line"))));
        let place = |sense: &str| senses.iter().position(|own| own == sense).unwrap_or(0);
        let is_frequent = self.terms.get(word).is_some_and(|term| term.count >= FREQUENT_DEFINITION.0);
        let least = if is_frequent { FREQUENT_DEFINITION.1 } else { LEAST_DEFINITION };
        let best = cells
            .filter(|row| row.1.0 >= least)
            .min_by(|a, b| place(a.0.0).cmp(&place(b.0.0)).then(b.1.0.total_cmp(&a.1.0)));
        let Some(((sense, (sentence, document)), (_, (shard, line)))) = best else { return Ok(None) };
        let (file, line) =
            shards::origin(&self.lexicon.tables().table("shards")?, shard as usize, line as u32)?.unzip();
        let given = |text: &str| (!text.is_empty()).then(|| text.to_owned());
        let file = file.and_then(|hash| self.lexicon.build().input_path(&hash));
        Ok(Some(Definition { sentence: sentence.into(), sense: given(sense), document: given(document), file, line }))
    }
}
