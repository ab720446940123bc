//! The doubtful claims, and the user's decisions.

use axum::http::StatusCode;
use schemars::JsonSchema;
use serde::Serialize;

use super::{ANY_NUMBER, LIMIT, MOST_LISTED, OFFSET};
use crate::serve::refusal::Refusal;
use crate::serve::route::{Access, Call, Parameter, Route};
use crate::{Edit, EditsFile, Lexicon, Page, Result};

#[derive(Default, Serialize, JsonSchema)]
struct Edits {
    /// Whether this client may decide: the server has `--edits`, and the client is on its machine.
    writable: bool,
    /// The run that applies them.
    command: Option<String>,
    /// The rules of the file, in its order.
    edits: Vec<Edit>,
}

pub fn routes() -> Vec<Route> {
    let kind = Parameter::text("kind", "Only `hypernym`, `synonym`, `link` or `term`.", "hypernym").optional();
    let rule = [
        Parameter::text("action", "As in an edits file.", "drop-hypernym"),
        Parameter::text("subject", "A word, the name of a sense, or `WORD~MEMBER`.", "python#NOUN#0"),
        Parameter::text("object", "A word, a synset or a second sense.", "program").optional(),
    ];
    vec![
        Route::new(
            "/api/doubts",
            "The doubtful claims, those of frequent words first",
            &[kind, OFFSET, LIMIT],
            |Call { lexicon, given, .. }| {
                let wanted = lexicon.doubts()?.iter().filter(|it| ["", it.kind].contains(&given.text("kind")));
                let (offset, limit) = (given.number("offset", 0, ANY_NUMBER)?, given.number("limit", 50, MOST_LISTED)?);
                Ok(Page::of(wanted, offset, limit))
            },
        ),
        Route::new("/api/edits", "The decisions so far", &[], list).quick(),
        Route::new("/api/edits/add", "Add a rule to the edits file, in place of its opposite", &rule, |call| {
            change(call, EditsFile::add)
        })
        .with(Access::Write)
        .quick(),
        Route::new("/api/edits/remove", "Take a rule out of the edits file", &rule, |call| {
            change(call, EditsFile::remove)
        })
        .with(Access::Write)
        .quick(),
    ]
}

fn list(Call { site, lexicon, is_local, .. }: &Call) -> Result<Edits, Refusal> {
    let Some(file) = &site.edits else { return Ok(Edits::default()) };
    Ok(Edits { writable: *is_local, command: Some(lexicon.how_to_apply(file.path())), edits: file.edits(lexicon)? })
}

fn change(call: &Call, apply: fn(&EditsFile, &Lexicon, [&str; 3]) -> Result<()>) -> Result<Edits, Refusal> {
    let read_only = || Refusal::new(StatusCode::FORBIDDEN, "the server writes nothing; start it with --edits FILE");
    let cells = ["action", "subject", "object"].map(|name| call.given.text(name));
    apply(call.site.edits.as_ref().ok_or_else(read_only)?, call.lexicon, cells)?;
    list(call)
}
