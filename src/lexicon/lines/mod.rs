//! The questions that the positional index answers: a word's lines, its collocates, and how they differ among documents.

mod breakdown;
mod changes;
mod concordance;
mod contrast;
mod dates;
mod pattern;
mod relations;
mod search;
mod sketch;
mod subsets;

use sensemill_base::Result;

pub use breakdown::{Breakdown, SenseShare, Subcorpus};
pub use changes::{ChangedWord, Changes, SenseMix};
pub use concordance::{Concordance, ConcordanceLine, ConcordanceOptions, LineOrder};
pub use contrast::{Contrast, ContrastedCollocate};
pub use search::{Search, Selection};
pub use sketch::{Collocate, Sketch, SketchOptions};

use super::Lexicon;
use crate::build::documents::Documents;

/// Lines of the corpus. These need the stage `index`, which an exported lexicon lacks.
impl Lexicon {
    /// What `sensemill concordance` says: how many lines a word, term or phrase has, and a page of them.
    ///
    /// ```no_run
    /// let lexicon = sensemill::Lexicon::open("build")?;
    /// let mut selection = sensemill::Selection::from("discharge");
    /// selection.sense = Some("discharge#NOUN#1".into());
    /// for line in lexicon.concordance(&selection, &Default::default())?.lines {
    ///     println!("{}: {}[{}]{}", line.document, line.left, line.text, line.right);
    /// }
    /// # Ok::<(), sensemill::Error>(())
    /// ```
    pub fn concordance(&self, selection: &Selection, options: &ConcordanceOptions) -> Result<Concordance> {
        let mut lines = Vec::new();
        let whole = self.concordance_in_parts(selection, options, |part| {
            lines.extend(part);
            Ok(())
        })?;
        Ok(Concordance { lines, ..whole })
    }

    /// The same without holding all lines: `take` gets a few thousand at a time, and the result has none.
    pub fn concordance_in_parts(
        &self,
        selection: &Selection,
        options: &ConcordanceOptions,
        take: impl FnMut(Vec<ConcordanceLine>) -> Result<()>,
    ) -> Result<Concordance> {
        concordance::read(&Search::new(self.tables(), selection)?, options, take)
    }

    /// What `sensemill sketch` says: the typical collocates in each grammatical relation.
    pub fn sketch(&self, selection: &Selection, options: &SketchOptions) -> Result<Sketch> {
        Sketch::read(&Search::new(self.tables(), selection)?, options)
    }

    /// What `sensemill sketch` says of two words: the collocates that they share, and those that tell them apart.
    pub fn contrast(&self, first: &Selection, second: &Selection, options: &SketchOptions) -> Result<Contrast> {
        Contrast::read([&Search::new(self.tables(), first)?, &Search::new(self.tables(), second)?], options)
    }

    /// What `--by` adds: the frequency, senses and collocates for each value of a field of the documents.
    pub fn breakdown(&self, selection: &Selection, field: &str, options: &SketchOptions) -> Result<Breakdown> {
        Breakdown::read(&Search::new(self.tables(), selection)?, field, options)
    }

    /// What `sensemill changes` says: up to `limit` words whose senses differ most among the values of a field.
    pub fn changes(&self, field: &str, conditions: &[(String, String)], limit: usize) -> Result<Changes> {
        Changes::read(self.tables(), field, conditions, limit)
    }

    /// The names of the documents' metadata, and `file`.
    pub fn document_fields(&self) -> Result<Vec<String>> {
        Ok(Documents(self.tables().table("documents")?).field_names())
    }
}
