//! Many words at once: classes, hyponyms, the taxonomy and the glossary.

use schemars::JsonSchema;
use serde::Serialize;

use super::{ANY_NUMBER, LIMIT, MOST_LISTED, OFFSET};
use crate::serve::refusal::Refusal;
use crate::serve::route::{Call, Download, Parameter, Route};
use crate::{ExportOptions, GlossaryEntry, GlossaryTerms};

const ENDINGS: [&str; 7] = ["xlsx", "csv", "tsv", "html", "ttl", "tbx", "json"];

#[derive(Serialize, JsonSchema)]
struct Glossary {
    /// The best terms first.
    entries: Vec<GlossaryEntry>,
}

pub fn routes() -> Vec<Route> {
    let filter = |meaning, example| Parameter::text("q", meaning, example).optional();
    let (number, hypernym) = (
        Parameter::number("class", "Its number.", "0"),
        Parameter::text("word", "The hypernym, in any form.", "reptile"),
    );
    let top = Parameter::number("top", "So many of the best terms.", "20").optional();
    let format = Parameter::text("format", "`xlsx`, `csv`, `tsv`, `html`, `ttl` for SKOS, `tbx` or `json`.", "csv");
    vec![
        Route::new(
            "/api/classes",
            "The semantic classes, the largest first",
            &[filter("Only those with this in a label.", "fish"), OFFSET, LIMIT],
            |Call { lexicon, given, .. }| {
                Ok(lexicon.classes(
                    given.text("q"),
                    given.number("offset", 0, ANY_NUMBER)?,
                    given.number("limit", 24, 200)?,
                )?)
            },
        ),
        Route::new(
            "/api/class",
            "One class, with its most frequent words",
            &[number, LIMIT],
            |Call { lexicon, given, .. }| {
                let class = given.number("class", 0, ANY_NUMBER)?;
                let found = lexicon.class(class as i32, given.number("limit", 1000, MOST_LISTED)?)?;
                found.ok_or_else(|| Refusal::not_found(format!("there is no class {class}")))
            },
        ),
        Route::new(
            "/api/hypernyms",
            "The hypernyms with the most hyponyms",
            &[LIMIT],
            |Call { lexicon, given, .. }| Ok(lexicon.broadest_words(given.number("limit", 120, MOST_LISTED)?)?),
        ),
        Route::new(
            "/api/hyponyms",
            "A hypernym's hyponyms, the best first",
            &[hypernym, filter("Only those with this in them.", "o"), OFFSET, LIMIT],
            |Call { lexicon, given, .. }| {
                let (offset, limit) =
                    (given.number("offset", 0, ANY_NUMBER)?, given.number("limit", 300, MOST_LISTED)?);
                Ok(lexicon.hyponyms(given.text("word"), given.text("q"), offset, limit)?)
            },
        ),
        Route::new("/api/taxonomy", "The taxonomy; empty in a build that has none", &[], |call| {
            Ok(call.lexicon.taxonomy()?)
        }),
        Route::new(
            "/api/glossary",
            "The field's terms, with all that the build knows of each",
            &[top],
            |Call { lexicon, given, .. }| {
                Ok(Glossary {
                    entries: lexicon.glossary(GlossaryTerms::Top(given.number(
                        "top",
                        ExportOptions::TOP,
                        MOST_LISTED,
                    )?))?,
                })
            },
        ),
        Route::new("/api/glossary/file", "What `sensemill export glossary` writes", &[format, top], glossary_file),
    ]
}

fn glossary_file(Call { lexicon, given, .. }: &Call) -> Result<Download, Refusal> {
    let ending = ENDINGS.into_iter().find(|&ending| ending == given.text("format"));
    let name = format!(
        "glossary.{}",
        ending.ok_or_else(|| Refusal::bad_request(format!("`format` is one of {}", ENDINGS.join(", "))))?
    );
    let top = given.number("top", ExportOptions::TOP, MOST_LISTED)?;
    let bytes =
        lexicon.exported(&ExportOptions { to: Some(name.clone().into()), top, ..ExportOptions::new("glossary") })?;
    Ok(Download { name, bytes })
}
