//! A trained tokenizer, tagger, lemmatiser and parser, and their file format.

use std::io::Read;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::contractions::Contractions;
use super::cuts::Cuts;
use super::dictionary::Dictionary;
use super::fine_tag::FineTag;
use super::lemmatizer::Lemmatizer;
use super::parser::Parser;
use super::periods::Periods;
use super::tagger::Tagger;
use super::tokenizer::Tokenizer;
use super::{Language, WordLists};

const MAGIC: &[u8] = b"sensemill model\n";
/// Rises with every change to the layout or to a feature, as old weights would then mean something else.
const VERSION: u8 = 3;
/// This format ends before the cuts, the contractions, the lemmas and the agreement, and is read as if they were empty.
const WITHOUT_CUTS: u8 = 2;
/// Far above what any treebank yields.
const MAX_UNPACKED_BYTES: u64 = 512 << 20;

#[derive(Serialize, Deserialize)]
pub struct Model {
    pub(super) language: String,
    pub(super) periods: Periods,
    pub(super) dictionary: Dictionary,
    pub(super) lists: WordLists,
    pub(super) lemmatizer: Lemmatizer,
    pub(super) tagger: Tagger,
    pub(super) parser: Parser,
    #[serde(skip)]
    pub(super) cuts: Cuts,
    #[serde(skip)]
    pub(super) contractions: Contractions,
}

impl Model {
    /// The file of the model that ships in the binary.
    const ENGLISH: &[u8] = include_bytes!("../../../models/en.model");

    pub fn english() -> &'static Self {
        static MODEL: LazyLock<Model> =
            LazyLock::new(|| Model::from_bytes(Model::ENGLISH).expect("the shipped model has the current format"));
        &MODEL
    }

    /// Whether these bytes start as a model of any version does.
    pub fn is_model(bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        let Some([version, packed @ ..]) = bytes.strip_prefix(MAGIC) else {
            return Err("this is not a model; `sensemill train` makes one from a treebank".into());
        };
        if ![WITHOUT_CUTS, VERSION].contains(version) {
            return Err(format!("the model has format {version}, and this program reads {VERSION}; train it again"));
        }
        let damaged = |cause: &dyn std::fmt::Display| format!("the model is damaged or cut short: {cause}");
        let mut unpacked = Vec::new();
        zstd::Decoder::with_buffer(packed)
            .and_then(|decoder| decoder.take(MAX_UNPACKED_BYTES).read_to_end(&mut unpacked))
            .map_err(|cause| damaged(&cause))?;
        let (mut model, rest): (Self, _) = postcard::take_from_bytes(&unpacked).map_err(|cause| damaged(&cause))?;
        if *version != WITHOUT_CUTS {
            (model.cuts, model.contractions, model.lemmatizer.lemmas, model.lists.agreement) =
                postcard::from_bytes(rest).map_err(|cause| damaged(&cause))?;
        }
        let is_sound = model.tagger.0.class_count() == FineTag::COUNT && model.parser.is_sound();
        if is_sound { Ok(model) } else { Err(damaged(&"its tags or relations are not ours")) }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let unpacked = self.unpacked();
        let packed = zstd::bulk::Compressor::new(15).and_then(|mut compressor| {
            compressor.include_checksum(true)?;
            compressor.compress(&unpacked)
        });
        [MAGIC, &[VERSION], &packed.expect("compressing in memory cannot fail")].concat()
    }

    fn unpacked(&self) -> Vec<u8> {
        let parts = (self, &self.cuts, &self.contractions, &self.lemmatizer.lemmas, &self.lists.agreement);
        postcard::to_stdvec(&parts).expect("every sequence has a known length")
    }

    /// An ISO 639 code, of two letters where there is one.
    pub fn language(&self) -> &str {
        &self.language
    }

    pub(super) fn tokenizer(&self) -> Tokenizer<'_> {
        Tokenizer::new(&self.periods, Language::of(&self.language)).taught(&self.cuts, &self.dictionary)
    }

    pub(super) fn lemma(&self, form: &str, tag: FineTag) -> String {
        self.lemmatizer.lemma(form, tag, &self.lists, Language::of(&self.language))
    }

    /// Whether the treebank or the word lists have this folded form.
    pub(super) fn knows(&self, form: &str) -> bool {
        self.dictionary.get(form).is_some() || self.lists.find(form).is_listed()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Pos, Relation, TreeWord};

    #[test]
    fn a_wrong_file_is_named_for_what_it_is() {
        let error = |bytes: &[u8]| Model::from_bytes(bytes).err().unwrap();
        assert!(error(b"1\tcats\tcat").contains("not a model"));
        assert!(error(&[MAGIC, &[VERSION + 1]].concat()).contains("train it again"));
        assert!(error(&Model::ENGLISH[..Model::ENGLISH.len() - 1]).contains("cut short"));
        let mut flipped = Model::ENGLISH.to_vec();
        flipped[500_000] ^= 1;
        assert!(error(&flipped).contains("damaged"));
    }

    #[test]
    fn damage_under_a_right_checksum_never_panics() {
        let word = |form: &str, pos, head, relation| TreeWord {
            lemma: Some(form.trim_end_matches('s').into()),
            ..TreeWord::new(form, pos, head, relation)
        };
        let tree =
            vec![word("cats", Pos::Noun, Some(1), Relation::Nsubj), word("nap", Pos::Verb, None, Relation::Root)];
        let model = crate::train(&vec![tree; 20], "xx", WordLists::default(), &|| ());
        let sound = model.unpacked();
        let (mut rng, mut loaded) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..300 {
            let mut bytes = sound.clone();
            // The ends hold everything but weights.
            let at = [rng.usize(..200), sound.len() - rng.usize(1..200), rng.usize(..sound.len())][rng.usize(..3)];
            bytes[at] = rng.u8(..);
            let file = [MAGIC, &[VERSION], &zstd::bulk::compress(&bytes, 1).unwrap()].concat();
            if let Ok(model) = Model::from_bytes(&file) {
                assert_eq!(model.analyze(&["cats", "nap", "Dogs", "."]).len(), 4);
                loaded += 1;
            }
        }
        assert!((1..300).contains(&loaded));
    }
}
