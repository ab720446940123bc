//! One word, and the evidence for what is said of it.

use axum::http::StatusCode;
use schemars::JsonSchema;
use serde::Serialize;

use super::{LIMIT, SENSE, WORD};
use crate::fetch::images::Image;
use crate::serve::refusal::Refusal;
use crate::serve::route::{Call, Parameter, Route};
use crate::{Completion, EvidenceLimits, LinkCandidate, Sense, Word};

#[derive(Serialize, JsonSchema)]
struct Completions {
    words: Vec<Completion>,
}

#[derive(Serialize, JsonSchema)]
struct LinkCandidates {
    /// In the resource's order.
    candidates: Vec<LinkCandidate>,
}

#[derive(Serialize, JsonSchema)]
struct Picture {
    /// Null if none was found, and always without `--images`.
    image: Option<Image>,
}

pub fn routes() -> Vec<Route> {
    let start = Parameter::text("q", "How it starts.", "pyt");
    let lemma =
        Parameter::text("lemma", "The word that the form is to stand for, in place of the likeliest.", "python");
    let other = Parameter::text("other", "Its neighbour, hypernym, hyponym or synonym.", "reptile");
    vec![
        Route::new("/api/search", "Complete a word", &[start, LIMIT], |Call { lexicon, given, .. }| {
            Ok(Completions { words: lexicon.complete(given.text("q"), given.number("limit", 8, 100)?)? })
        })
        .quick(),
        Route::new(
            "/api/word",
            "What `sensemill show --json` prints",
            &[WORD, lemma.optional()],
            |Call { lexicon, given, .. }| {
                Ok(lexicon.entry(given.optional("lemma").as_deref().map_or(given.text("word").into(), Word::lemma))?)
            },
        )
        .quick(),
        Route::new("/api/network", "A word's ego network", &[WORD], |call| {
            Ok(call.lexicon.ego_network(call.given.text("word"))?)
        }),
        Route::new(
            "/api/why",
            "What `sensemill why --json` prints",
            &[WORD, other],
            |Call { lexicon, given, .. }| {
                Ok(lexicon.explain(given.text("word"), given.text("other"), EvidenceLimits::default())?)
            },
        ),
        Route::new(
            "/api/links",
            "The synsets that a sense could be linked to, and what speaks for each",
            &[SENSE],
            |call| Ok(LinkCandidates { candidates: call.lexicon.link_candidates(&sense(call, usize::MAX)?)? }),
        ),
        Route::new("/api/image", "A picture for a sense", &[SENSE], picture).quick(),
    ]
}

fn sense(Call { lexicon, given, .. }: &Call, limit: usize) -> Result<Sense, Refusal> {
    let name = given.text("sense");
    lexicon.sense(name, limit)?.ok_or_else(|| Refusal::not_found(format!("there is no sense `{name}`")))
}

/// As in the paper, the search is for the word and its hypernym. Only words of the build are ever sent.
fn picture(call: &Call) -> Result<Picture, Refusal> {
    let Some(images) = &call.site.images else { return Ok(Picture { image: None }) };
    let sense = sense(call, 1)?;
    let kind = sense.hypernyms.first().or(sense.members.first()).map_or("", String::as_str);
    let failed = |cause| Refusal::new(StatusCode::BAD_GATEWAY, format!("the search for a picture failed: {cause}"));
    Ok(Picture { image: images.find(&format!("{} {kind}", sense.word)).map_err(failed)? })
}
