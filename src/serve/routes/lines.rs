//! The corpus's lines and collocates.

use super::{ANY_NUMBER, LIMIT, OFFSET, SENSE, WORD};
use crate::serve::refusal::Refusal;
use crate::serve::request::Arguments;
use crate::serve::route::{Call, Parameter, Route};
use crate::{Concordance, ConcordanceOptions, LineOrder, Named, Pos, Selection, SketchOptions};

const MOST_LINES: usize = 1000;

const POS: Parameter = Parameter::text("pos", "Only under this tag.", "NOUN").optional();
const WHERE: Parameter = Parameter::text("where", "Only in documents with this `FIELD=VALUE`.", "").optional();

pub fn routes() -> Vec<Route> {
    let with = Parameter::text("with", "Only with this word in the sentence, or in `relation`.", "venomous").optional();
    let relation =
        Parameter::text("relation", "Only with a word in this relation, as a sketch names it.", "").optional();
    let order = Parameter::text("order", "`corpus`, `left`, `right` or `example`.", "left").optional();
    let (sense, other) = (SENSE.optional(), Parameter::text("other", "The word to compare it with.", "cobra"));
    let field = Parameter::text("field", "A field of the documents, such as `year` or `date:month`.", "file");
    vec![
        Route::new(
            "/api/concordance",
            "A word's lines",
            &[WORD, POS, sense, with, relation, WHERE, order, OFFSET, LIMIT],
            concordance,
        ),
        Route::new(
            "/api/sketch",
            "What `sensemill sketch --json` prints",
            &[WORD, POS, sense, WHERE, LIMIT],
            |Call { lexicon, given, .. }| Ok(lexicon.sketch(&selection(given, "word")?, &sketch_options(given)?)?),
        ),
        Route::new(
            "/api/contrast",
            "Two words' sketches side by side",
            &[WORD, other, POS, WHERE, LIMIT],
            |Call { lexicon, given, .. }| {
                Ok(lexicon.contrast(
                    &selection(given, "word")?,
                    &selection(given, "other")?,
                    &sketch_options(given)?,
                )?)
            },
        ),
        Route::new(
            "/api/breakdown",
            "A word's frequency, senses and collocates for each value of a field",
            &[WORD, field, POS, LIMIT],
            |Call { lexicon, given, .. }| {
                Ok(lexicon.breakdown(&selection(given, "word")?, given.text("field"), &sketch_options(given)?)?)
            },
        ),
    ]
}

fn selection(given: &Arguments, word: &str) -> Result<Selection, Refusal> {
    let tag = |name: String| {
        Pos::from_name(&name.to_uppercase()).ok_or_else(|| Refusal::bad_request(format!("`{name}` is no tag")))
    };
    let condition = |text: String| {
        let (field, value) = text.split_once('=').ok_or_else(|| Refusal::bad_request("`where` takes FIELD=VALUE"))?;
        Ok::<_, Refusal>((field.trim().to_owned(), value.to_owned()))
    };
    Ok(Selection {
        word: given.text(word).into(),
        pos: given.optional("pos").map(tag).transpose()?,
        sense: given.optional("sense"),
        with: given.optional("with"),
        relation: given.optional("relation"),
        conditions: Vec::from_iter(given.optional("where").map(condition).transpose()?),
    })
}

fn sketch_options(given: &Arguments) -> Result<SketchOptions, Refusal> {
    Ok(SketchOptions { limit: given.number("limit", 10, 100)?.max(1), ..SketchOptions::default() })
}

fn concordance(Call { lexicon, given, .. }: &Call) -> Result<Concordance, Refusal> {
    let order = given.optional("order").map_or(Some(LineOrder::Corpus), |name| LineOrder::from_name(&name));
    let options = ConcordanceOptions {
        order: order.ok_or_else(|| Refusal::bad_request("`order` is `corpus`, `left`, `right` or `example`"))?,
        offset: given.number("offset", 0, ANY_NUMBER)?,
        limit: given.number("limit", 50, MOST_LINES)?.max(1),
        ..ConcordanceOptions::default()
    };
    Ok(lexicon.concordance(&selection(given, "word")?, &options)?)
}
