//! The text that a document's offsets count. A build does not keep it, so it is read from the corpus again.

use sensemill_base::{Error, Result};
use sensemill_runner::{CORPUS, InputFile};
use sensemill_text::Language;
use serde::Serialize;

use super::corpus::{Corpus, Files};
use crate::build::documents::Documents;
use crate::formats::corpus::{Stretch, Written};
use crate::lexicon::Lexicon;
use crate::run::Pipeline;

/// It serialises to a line of `sensemill text --json`.
#[derive(Clone, Debug, Serialize)]
pub struct DocumentText {
    /// Its id.
    pub document: String,
    /// As it was written, or for markup and token formats as it was extracted.
    pub text: String,
}

impl Corpus {
    /// Visits the documents with these ids, or with no ids all, in the order of their files.
    pub fn for_each_text(&self, ids: &[&str], visit: impl FnMut(DocumentText) -> Result<()>) -> Result<()> {
        self.open(&self.resolve()?)?.for_each_text(ids, visit)
    }
}

impl Lexicon {
    /// The same for the build's corpus. The files that hold the documents must be as they were when it was built.
    pub fn for_each_text(&self, ids: &[&str], visit: impl FnMut(DocumentText) -> Result<()>) -> Result<()> {
        let (build, documents) = (self.build(), Documents(self.tables().table("documents")?));
        let lent = || Error::Failed("this build took its corpus from another; ask that one".into());
        let corpus = Corpus::new(build.request().inputs.remove(CORPUS).ok_or_else(lent)?);
        let settings = Pipeline::of_build(self.folder())?.reading().ok_or_else(lent)?;
        let (own, names) = (documents.field("document")?, documents.field("file")?);
        if let Some(id) = ids.iter().find(|id| own.values.id(id).is_none()) {
            return Err(unknown(id));
        }
        let mut is_wanted = vec![false; names.values.len()];
        for (&id, &name) in own.cells.iter().zip(&names.cells) {
            is_wanted[name as usize] |= ids.is_empty() || ids.contains(&&own.values[id]);
        }
        let mut files = corpus.open(&settings)?;
        files.files.retain(|file| {
            names.values.id(&file.name).is_some_and(|name| std::mem::take(&mut is_wanted[name as usize]))
        });
        let changed =
            "has changed or gone since the build, so its offsets no longer fit; restore it, or run the build again";
        if let Some(name) = is_wanted.iter().position(|&is_missing| is_missing) {
            return Err(Error::Failed(format!("{} {changed}", &names.values[name as u32])));
        }
        let hashes: sensemill_base::Set<&str> =
            build.manifest().inputs.values().flatten().map(|it| &*it.hash).collect();
        for file in &files.files {
            if !hashes.contains(&*InputFile::hash_of(&file.path)?) {
                return Err(Error::Failed(format!("{} {changed}", file.path.display())));
            }
        }
        files.for_each_text(ids, visit)
    }
}

fn unknown(id: &str) -> Error {
    Error::Failed(format!("the corpus has no document `{id}`"))
}

impl Files {
    fn for_each_text(&self, ids: &[&str], mut visit: impl FnMut(DocumentText) -> Result<()>) -> Result<()> {
        let (mut open, mut missing) = (None::<DocumentText>, ids.to_vec());
        let take = |documents: Vec<Written>| {
            for Written { id, goes_on, text, .. } in documents {
                if goes_on {
                    open.iter_mut().for_each(|open| open.text += &text);
                    continue;
                }
                missing.retain(|wanted| *wanted != id);
                let next = (ids.is_empty() || ids.contains(&&*id)).then_some(DocumentText { document: id, text });
                std::mem::replace(&mut open, next).map_or(Ok(()), &mut visit)?;
            }
            Ok(())
        };
        self.stream((None, Language::any()), |stretch: Stretch| Ok(stretch.documents), take, &|_| ())?;
        open.map_or(Ok(()), visit)?;
        missing.first().map_or(Ok(()), |id| Err(unknown(id)))
    }
}
