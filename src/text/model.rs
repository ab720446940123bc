//! A trained tokenizer, tagger, lemmatiser and parser, and their file format.

use std::io::Read;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::dictionary::Dictionary;
use super::fine_tag::FineTag;
use super::lemmatizer::Lemmatizer;
use super::lexeme::Lexeme;
use super::parser::{Parser, State};
use super::periods::Periods;
use super::tokenizer::Tokenizer;
use super::weights::{Weights, best};
use super::{Pos, Relation, WordLists, tagger};

const MAGIC: &[u8] = b"sensemill model\n";
/// Rises with every change to the layout or to a feature, as old weights would then mean something else.
const VERSION: u8 = 1;
/// Far above what any treebank yields.
const MAX_UNPACKED_BYTES: u64 = 512 << 20;

#[derive(Serialize, Deserialize)]
pub struct Model {
    pub(super) language: String,
    pub(super) periods: Periods,
    pub(super) dictionary: Dictionary,
    pub(super) lists: WordLists,
    pub(super) lemmatizer: Lemmatizer,
    pub(super) tagger: Weights<{ tagger::LANES }>,
    pub(super) parser: Parser,
}

/// What a model says of one word in a sentence.
#[derive(Debug, PartialEq)]
pub struct Analysis {
    pub lemma: String,
    pub pos: Pos,
    /// The head's position, from 0; `None` for the root.
    pub head: Option<usize>,
    pub relation: Relation,
}

/// All the work that does not depend on a form's context.
pub(super) struct Prepared {
    lexeme: Lexeme,
    tag_scores: [i16; tagger::LANES],
}

/// The tags and parse of the latest sentence, in space that the next one reuses.
#[derive(Default)]
pub(super) struct Workspace {
    words: Vec<Lexeme>,
    pub tags: Vec<FineTag>,
    pub parse: State,
}

impl Model {
    /// The file of the model that ships in the binary.
    pub const ENGLISH: &[u8] = include_bytes!("../../models/en.model");

    pub fn english() -> &'static Self {
        static MODEL: LazyLock<Model> =
            LazyLock::new(|| Model::from_bytes(Model::ENGLISH).expect("the shipped model has the current format"));
        &MODEL
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        let Some([version, packed @ ..]) = bytes.strip_prefix(MAGIC) else {
            return Err("this is not a model; `sensemill train` makes one from a treebank".into());
        };
        if *version != VERSION {
            return Err(format!("the model has format {version}, and this program reads {VERSION}; train it again"));
        }
        let damaged = |cause: &dyn std::fmt::Display| format!("the model is damaged or cut short: {cause}");
        let mut unpacked = Vec::new();
        zstd::Decoder::with_buffer(packed)
            .and_then(|decoder| decoder.take(MAX_UNPACKED_BYTES).read_to_end(&mut unpacked))
            .map_err(|cause| damaged(&cause))?;
        postcard::from_bytes(&unpacked).map_err(|cause| damaged(&cause))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let unpacked = postcard::to_stdvec(self).expect("every sequence has a known length");
        let packed = zstd::bulk::Compressor::new(15).and_then(|mut compressor| {
            compressor.include_checksum(true)?;
            compressor.compress(&unpacked)
        });
        [MAGIC, &[VERSION], &packed.expect("compressing in memory cannot fail")].concat()
    }

    /// An ISO 639 code, of two letters where there is one.
    pub fn language(&self) -> &str {
        &self.language
    }

    /// Annotates one sentence that is already tokenized. For running text, `annotate` is much faster.
    pub fn analyze(&self, forms: &[&str]) -> Vec<Analysis> {
        let prepared: Vec<Prepared> = forms.iter().map(|form| self.prepare(form)).collect();
        let mut work = Workspace::default();
        tag_and_parse(self, &prepared, &(0..forms.len() as u32).collect::<Vec<_>>(), &mut work);
        let words = forms.iter().zip(&work.tags).zip(work.parse.arcs());
        words
            .map(|((form, &tag), (head, relation))| Analysis {
                lemma: self.lemma(form, tag),
                pos: tag.pos(),
                head,
                relation,
            })
            .collect()
    }

    pub(super) fn tokenizer(&self) -> Tokenizer<'_> {
        Tokenizer::new(&self.periods, &self.language)
    }

    pub(super) fn prepare(&self, form: &str) -> Prepared {
        let (lexeme, features) = Lexeme::new(form, &self.dictionary, &self.lists);
        Prepared { lexeme, tag_scores: self.tagger.add(&features, [0; _]) }
    }

    pub(super) fn lemma(&self, form: &str, tag: FineTag) -> String {
        self.lemmatizer.lemma(form, tag, &self.lists)
    }
}

/// Leaves in `work` the annotation of a sentence, which is given as indexes into `forms`.
#[multiversion::multiversion(targets(
    "x86_64+avx2+avx512f+avx512bw+avx512vl+avx512dq+bmi1+bmi2",
    "x86_64+avx2+bmi1+bmi2"
))]
pub(super) fn tag_and_parse(model: &Model, forms: &[Prepared], sentence: &[u32], work: &mut Workspace) {
    work.words.clear();
    work.words.extend(sentence.iter().map(|&form| forms[form as usize].lexeme));
    tagger::tag(
        &work.words,
        &mut work.tags,
        #[inline(always)]
        |at, features| {
            let scores = model.tagger.add(features, forms[sentence[at] as usize].tag_scores);
            FineTag::at(best(&scores, FineTag::COUNT))
        },
    );
    work.parse.start(&work.words, &work.tags);
    model.parser.parse(&mut work.parse);
}
