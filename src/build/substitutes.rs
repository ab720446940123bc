//! The table `occurrences`, and the settings by which `substitutes` is made of it.

use sensemill_base::{Error, Result};
use sensemill_runner::{Build, Settings, settings};
use sensemill_table::Table;
use sensemill_text::Pos;

use crate::substitute::{Injection, Occurrence, Pattern, Precision, byte_of};

settings! {
    pub struct Estimation {
        /// A masked language model, by its name on huggingface.co or its folder; `thesaurus` or `vectors`, which
        /// come from a build; or a file of another model's probabilities.
        model: String = "FacebookAI/roberta-base".into(),
        /// How the target is made known, as parts joined by `+`: the inputs `masked`, `original`, `duplicate` and
        /// `pattern`, whose logits are averaged, and P(s|T) from `embs`, `wordnet` or a build's `thesaurus`.
        inject: Injection = "original+pattern".parse().expect("the default is sound"),
        /// What `pattern` puts in the target's place.
        pattern: Pattern = "{target} or {mask}".parse().expect("the default is sound"),
        /// Of P(s|T): the lower, the more the similarity to the target counts.
        temperature: f32 = 0.03 => 0.001..,
        /// The power of the frequency prior that is divided out: the higher, the rarer the substitutes.
        beta: f32 = 0.2 => -10.0..=10.0,
        /// Of a language model's products: `int8`, or `float`, which is exact and slower.
        precision: Precision = Precision::Int8,
    }
}

impl Estimation {
    /// Names the first setting that is outside its range.
    pub fn validate(&self) -> Result<()> {
        self.check().map_err(Error::Usage)
    }

    pub fn meaning(setting: &str) -> Option<&'static str> {
        Self::DOCS.iter().find(|(name, _)| *name == setting).map(|(_, meaning)| meaning.trim())
    }

    /// The model that a build's senses came from, if they came from substitutes.
    pub fn model_of(build: &Build) -> Option<&str> {
        build.manifest().stages.get("substitutes")?.recipe.settings.get("model")?.as_str()
    }
}

/// Each with its number, which is also its id.
pub fn read_occurrences(table: &Table) -> Result<Vec<(i32, Occurrence)>> {
    let mut occurrences = Vec::new();
    for batch in table.batches(&["word", "pos", "occurrence", "text", "start", "end"]) {
        let batch = batch?;
        let (words, tags, texts) = (batch.text("word"), batch.text("pos").map(Pos::from_name_or_x), batch.text("text"));
        for (row, &number) in batch.int32("occurrence").iter().enumerate() {
            let text = texts.get(row);
            let [start, end] = ["start", "end"].map(|column| byte_of(text, batch.int32(column)[row] as usize));
            let span = start.zip(end).map(|(start, end)| start..end).filter(|span| !span.is_empty());
            let span =
                span.ok_or_else(|| Error::Failed(format!("occurrence {number} does not lie within its text")))?;
            let (id, lemma) = (number.to_string(), words.get(row).to_owned());
            let occurrence = Occurrence { id, text: text.into(), span, lemma, pos: tags[row], candidates: Vec::new() };
            occurrences.push((number, occurrence));
        }
    }
    Ok(occurrences)
}
