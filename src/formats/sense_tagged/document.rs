use sensemill_text::{Model, Pos};

use crate::wordnet::wsd::Word;

pub struct TaggedWord {
    pub form: String,
    /// Empty until the file or the tagger gives one.
    pub lemma: String,
    pub pos: Pos,
    /// The name by which a key file knows it, or empty.
    pub id: String,
    /// Its sense key, or empty. Of several, the first.
    pub key: String,
}

impl TaggedWord {
    pub(super) fn new(form: &str) -> Self {
        let form = form.trim().replace('_', " ");
        Self { form, lemma: String::new(), pos: Pos::X, id: String::new(), key: String::new() }
    }

    pub fn word(&self) -> Word<'_> {
        Word { form: &self.form, lemma: &self.lemma, pos: self.pos }
    }
}

#[derive(Default)]
pub struct Document {
    pub name: String,
    /// For a gloss, a sense key of its synset.
    pub gloss_of: Option<String>,
    pub sentences: Vec<Vec<TaggedWord>>,
}

impl Document {
    pub fn words(&self) -> impl Iterator<Item = &TaggedWord> {
        self.sentences.iter().flatten()
    }

    /// Gives a lemma and a part of speech to each word that its file left without.
    pub fn lemmatize(&mut self) {
        let is_incomplete = |sentence: &&mut Vec<TaggedWord>| sentence.iter().any(|word| word.lemma.is_empty());
        for sentence in self.sentences.iter_mut().filter(is_incomplete) {
            let forms: Vec<&str> = sentence.iter().map(|word| word.form.as_str()).collect();
            let analyses = Model::english().analyze(&forms);
            for (word, analysis) in sentence.iter_mut().zip(analyses).filter(|(word, _)| word.lemma.is_empty()) {
                (word.lemma, word.pos) = (analysis.lemma, analysis.pos);
            }
        }
    }

    pub(super) fn push(&mut self, word: TaggedWord) -> Result<(), String> {
        let sentence = self.sentences.last_mut().ok_or("a word stands outside a sentence")?;
        sentence.extend(Some(word).filter(|word| !word.form.is_empty()));
        Ok(())
    }
}

/// The document that a reader has open.
pub(super) fn last(documents: &mut [Document]) -> Result<&mut Document, String> {
    documents.last_mut().ok_or_else(|| "text stands outside a document".into())
}
