//! `index_words`. A word is a lemma under any tag, and a type is one form of it under one tag.

use bytemuck::{Pod, Zeroable};
use sensemill_base::Result;
use sensemill_table::{Mapped, Table};
use sensemill_text::{Language, Pos};
use xxhash_rust::xxh3::xxh3_64;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub(super) struct WordRecord {
    pub spelling_end: u32,
    pub types_end: u32,
    /// The place that its senses have, or would have, among the names.
    pub first_sense: u32,
    pub count: u64,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub(super) struct TypeRecord {
    pub form_end: u32,
    pub word: u32,
    pub pos: u8,
}

/// A hash of a folded form, and its type.
pub(super) type Inflected = [u32; 2];

pub(super) fn form_hash(folded: &str) -> u32 {
    xxh3_64(folded.as_bytes()) as u32
}

/// Words and senses are numbered in byte order, and types by falling frequency.
pub struct Dictionary {
    words: Mapped,
    spellings: Mapped,
    word_types: Mapped,
    types: Mapped,
    forms: Mapped,
    inflected: Mapped,
    sense_ends: Mapped,
    senses: Mapped,
}

impl Dictionary {
    pub fn open(table: &Table) -> Result<Self> {
        let column = |name| table.mapped(0, name);
        Ok(Self {
            words: column("words")?,
            spellings: column("spellings")?,
            word_types: column("word_types")?,
            types: column("types")?,
            forms: column("forms")?,
            inflected: column("inflected")?,
            sense_ends: column("sense_ends")?,
            senses: column("senses")?,
        })
    }

    pub fn word_count(&self) -> usize {
        self.words.count::<WordRecord>()
    }

    pub fn word(&self, spelling: &str) -> Result<Option<u32>> {
        let is_before = |at| Ok(self.spellings.bytes(self.spelling_span(at as u32)?)? < spelling.as_bytes());
        let at = self.words.partition_point::<WordRecord>(is_before)?;
        Ok((at < self.word_count() && self.spelling(at as u32)? == spelling).then_some(at as u32))
    }

    pub fn spelling(&self, word: u32) -> Result<&str> {
        self.spellings.text(self.spelling_span(word)?)
    }

    fn spelling_span(&self, word: u32) -> Result<std::ops::Range<usize>> {
        self.words.span(word as usize, |it: WordRecord| it.spelling_end)
    }

    /// Its tokens in the index.
    pub fn count(&self, word: u32) -> Result<u64> {
        Ok(self.words.get::<WordRecord>(word as usize)?.count)
    }

    pub fn first_sense(&self, word: u32) -> Result<u32> {
        Ok(self.words.get::<WordRecord>(word as usize)?.first_sense)
    }

    pub fn types_of(&self, word: u32) -> Result<Vec<u32>> {
        self.words.span(word as usize, |it: WordRecord| it.types_end)?.map(|at| self.word_types.get(at)).collect()
    }

    /// Those that are written so, in any case, and whose word is not.
    pub fn inflected_as(&self, folded: &str, language: &Language) -> Result<Vec<u32>> {
        let hash = form_hash(folded);
        let first_from = |hash: u64| {
            self.inflected
                .partition_point::<Inflected>(|at| Ok(u64::from(self.inflected.get::<Inflected>(at)?[0]) < hash))
        };
        let mut types = Vec::new();
        for at in first_from(hash.into())?..first_from(u64::from(hash) + 1)? {
            let [_, id] = self.inflected.get::<Inflected>(at)?;
            types.extend((language.fold(self.form(id)?) == folded).then_some(id));
        }
        Ok(types)
    }

    /// A type's word and tag.
    #[inline]
    pub fn kind(&self, id: u32) -> Result<(u32, Pos)> {
        let TypeRecord { word, pos, .. } = self.types.get(id as usize)?;
        Ok((word, Pos::ALL[usize::from(pos)]))
    }

    pub fn form(&self, id: u32) -> Result<&str> {
        self.forms.text(self.types.span(id as usize, |it: TypeRecord| it.form_end)?)
    }

    pub fn sense_count(&self) -> usize {
        self.sense_ends.count::<u32>()
    }

    pub fn sense(&self, name: &str) -> Result<Option<u32>> {
        let at = self.sense_ends.partition_point::<u32>(|at| Ok(self.sense_name(at as u32)? < name))?;
        Ok((at < self.sense_count() && self.sense_name(at as u32)? == name).then_some(at as u32))
    }

    pub fn sense_name(&self, sense: u32) -> Result<&str> {
        self.senses.text(self.sense_ends.span(sense as usize, |end: u32| end)?)
    }
}
