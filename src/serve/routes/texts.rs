//! The user's own text.

use axum::http::header;
use axum::response::{IntoResponse, Response};
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Value, json};

use super::{ANY_NUMBER, LIMIT};
use crate::serve::refusal::Refusal;
use crate::serve::route::{Access, Body, Call, Parameter, Route};
use crate::{Answer, Query, SubstituteProgress, Substitutes};

#[derive(JsonSchema)]
struct Answers {
    answers: Vec<Answer>,
}

/// An answer writes itself several times sooner than `serde_json` would.
impl Body for Answers {
    fn content(schemas: &mut SchemaGenerator) -> Value {
        json!({ "application/json": { "schema": schemas.subschema_for::<Self>() } })
    }

    fn response(self) -> Response {
        let mut body = b"{\"answers\":[".to_vec();
        for (at, answer) in self.answers.iter().enumerate() {
            body.extend((at > 0).then_some(b','));
            answer.write_json(&mut body);
        }
        body.extend(b"]}");
        ([(header::CONTENT_TYPE, "application/json")], body).into_response()
    }
}

/// Tells of a model's download.
pub struct Log;

impl SubstituteProgress for Log {
    fn download(&self, url: &str) -> Box<dyn Fn(u64, Option<u64>)> {
        eprintln!("fetching {url}");
        ().download(url)
    }
}

pub fn routes() -> Vec<Route> {
    let text = Parameter::text("text", "The text.", "The hunter trapped a venomous python.");
    let only = Parameter::text("word", "Only the uses of this word.", "python").optional();
    let target = [
        text,
        Parameter::text("word", "The word; give it, its `start`, or both.", "python").optional(),
        Parameter::number("start", "Where it starts, in characters from 0.", "30").optional(),
        Parameter::number("end", "Where it ends, exclusive.", "36").optional(),
        LIMIT,
    ];
    vec![
        Route::new("/api/wsd", "What `sensemill wsd --json` prints", &[text, only], disambiguate)
            .with(Access::GetOrPost)
            .quick(),
        Route::new("/api/substitutes", "What `sensemill substitute --json` prints", &target, substitutes)
            .with(Access::GetOrPost),
    ]
}

fn disambiguate(Call { lexicon, given, .. }: &Call) -> Result<Answers, Refusal> {
    let (disambiguator, text) = (lexicon.disambiguator()?, given.text("text"));
    let answers = match given.text("word") {
        "" => disambiguator.all_words(text)?,
        word => disambiguator.one_word(text, word)?,
    };
    Ok(Answers { answers })
}

fn substitutes(Call { site, lexicon, given, .. }: &Call) -> Result<Substitutes, Refusal> {
    let (start, end) = (given.number("start", 0, ANY_NUMBER)?, given.number("end", 0, ANY_NUMBER)?);
    let position = (!given.text("start").is_empty()).then(|| start..end.max(start));
    let query = Query { position, ..Query::new(given.text("text"), given.text("word")) };
    Ok(lexicon
        .substituter(&site.substitution)?
        .substitutes(vec![query], given.number("limit", 10, 200)?, &Log)?
        .remove(0))
}
