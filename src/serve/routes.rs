//! The API: each route parses its arguments, calls the library and gives JSON.

use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use serde_json::json;

use super::refusal::Refusal;
use super::request::{Arguments, Parameter, Reply, Route, json};
use super::site::Site;
use crate::{Query, SubstituteProgress, Word};

const MOST_LISTED: usize = 10_000;

const WORD: Parameter = Parameter::text("word", "A word or term.", "python");
const LIMIT: Parameter = Parameter::number("limit", "How many to list.", "10").optional();

pub static ROUTES: &[Route] = &[
    Route {
        path: "/api/search",
        summary: "Complete a word",
        parameters: &[Parameter::text("q", "How it starts.", "pyt"), LIMIT],
        gives: "`words`, each with `word`, `count` and the number of its `senses`.",
        takes_post: false,
        answer: |site, given| {
            json(&json!({ "words": site.lexicon().complete(given.text("q"), given.number("limit", 8, 100)?)? }))
        },
    },
    Route {
        path: "/api/word",
        summary: "A word's senses",
        parameters: &[
            WORD,
            Parameter::text("lemma", "The word that the form is to stand for, in place of the likeliest.", "python")
                .optional(),
        ],
        gives: "What `sensemill show --json` prints: `word`, `uses`, `senses` and `others`.",
        takes_post: false,
        answer: word,
    },
    Route {
        path: "/api/network",
        summary: "A word's ego network",
        parameters: &[WORD],
        gives: "`nodes`, each with `word`, `pos`, `sense` and `weight`, and `edges` as pairs of their places.",
        takes_post: false,
        answer: |site, given| json(&site.lexicon().ego_network(given.text("word"))?),
    },
    Route {
        path: "/api/wsd",
        summary: "Disambiguate a text",
        parameters: &[
            Parameter::text("text", "The text.", "The hunter trapped a venomous python."),
            Parameter::text("word", "Only the uses of this word.", "python").optional(),
        ],
        gives: "`answers`, each as `sensemill wsd --json` prints it.",
        takes_post: true,
        answer: disambiguate,
    },
    Route {
        path: "/api/substitutes",
        summary: "What could stand in a word's place",
        parameters: &[
            Parameter::text("text", "The text.", "The hunter trapped a venomous python."),
            Parameter::text("word", "The word; give it, its `start`, or both.", "python").optional(),
            Parameter::number("start", "Where it starts, in characters from 0.", "30").optional(),
            Parameter::number("end", "Where it ends, exclusive.", "36").optional(),
            LIMIT,
        ],
        gives: "What `sensemill substitute --json` prints: the `target`, and `substitutes` with `word`, `probability` and \
                `relation`.",
        takes_post: true,
        answer: substitutes,
    },
    Route {
        path: "/api/classes",
        summary: "List the semantic classes",
        parameters: &[
            Parameter::text("q", "Only those with this in a label.", "fish").optional(),
            Parameter::number("offset", "How many to skip.", "0").optional(),
            LIMIT,
        ],
        gives: "Their `total`, and `items` with `class`, `size`, `labels` and the most frequent `members`.",
        takes_post: false,
        answer: |site, given| {
            let (offset, limit) = (given.number("offset", 0, u32::MAX as usize)?, given.number("limit", 24, 200)?);
            json(&site.lexicon().classes(given.text("q"), offset, limit)?)
        },
    },
    Route {
        path: "/api/class",
        summary: "One semantic class",
        parameters: &[Parameter::number("class", "Its number.", "0"), LIMIT],
        gives: "`class`, `size`, `labels` and `members`, the most frequent first.",
        takes_post: false,
        answer: class,
    },
    Route {
        path: "/api/hypernyms",
        summary: "The hypernyms with the most hyponyms",
        parameters: &[LIMIT],
        gives: "Their `total`, and `items` with `word` and the number of its `hyponyms`.",
        takes_post: false,
        answer: |site, given| json(&site.lexicon().broadest_words(given.number("limit", 120, MOST_LISTED)?)?),
    },
    Route {
        path: "/api/hyponyms",
        summary: "A hypernym's hyponyms",
        parameters: &[Parameter::text("word", "The hypernym.", "reptile"), LIMIT],
        gives: "Their `total`, and `items` with `word`, `sense` and `score`, the best first.",
        takes_post: false,
        answer: |site, given| {
            json(&site.lexicon().hyponyms(given.text("word"), given.number("limit", 300, MOST_LISTED)?)?)
        },
    },
    Route {
        path: "/api/taxonomy",
        summary: "The taxonomy",
        parameters: &[],
        gives: "`edges`, `changes` and `unplaced`, as in their tables. All are empty in a build with no taxonomy.",
        takes_post: false,
        answer: |site, _| json(&site.lexicon().taxonomy()?),
    },
    Route {
        path: "/api/build",
        summary: "The build's stages, times and distributions",
        parameters: &[],
        gives: "`pipeline`, `description`, `stages`, `tables`, `distributions` and some `ambiguous` words.",
        takes_post: false,
        answer: |site, _| json(site.lexicon().overview()?),
    },
    Route {
        path: "/api/image",
        summary: "A picture for a sense",
        parameters: &[Parameter::text("sense", "Its name.", "python#NOUN#0")],
        gives: "`image`, with `url`, `page` and `title`. It is null if none was found, and always without `--images`.",
        takes_post: false,
        answer: image,
    },
];

fn word(site: &Site, given: &Arguments) -> Reply {
    let word =
        if given.text("lemma").is_empty() { given.text("word").into() } else { Word::lemma(given.text("lemma")) };
    json(&site.lexicon().entry(word)?)
}

fn disambiguate(site: &Site, given: &Arguments) -> Reply {
    let (disambiguator, text) = (site.lexicon().disambiguator()?, given.text("text"));
    let answers = match given.text("word") {
        "" => disambiguator.all_words(text)?,
        word => disambiguator.one_word(text, word)?,
    };
    let mut body = b"{\"answers\":[".to_vec();
    for (at, answer) in answers.iter().enumerate() {
        body.extend((at > 0).then_some(b','));
        answer.write_json(&mut body);
    }
    body.extend(b"]}");
    Ok(([(header::CONTENT_TYPE, "application/json")], body).into_response())
}

fn substitutes(site: &Site, given: &Arguments) -> Reply {
    struct Log;
    impl SubstituteProgress for Log {
        fn download(&self, url: &str) -> Box<dyn Fn(u64, Option<u64>)> {
            eprintln!("fetching {url}");
            ().download(url)
        }
    }
    let (start, end) = (given.number("start", 0, u32::MAX as usize)?, given.number("end", 0, u32::MAX as usize)?);
    let position = (!given.text("start").is_empty()).then(|| start..end.max(start));
    let query = Query { position, ..Query::new(given.text("text"), given.text("word")) };
    let substituter = site.lexicon().substituter(&site.substitution)?;
    json(&substituter.substitutes(vec![query], given.number("limit", 10, 200)?, &Log)?[0])
}

fn class(site: &Site, given: &Arguments) -> Reply {
    let (class, limit) = (given.number("class", 0, i32::MAX as usize)?, given.number("limit", 1000, MOST_LISTED)?);
    let found = site.lexicon().class(class as i32, limit)?;
    json(&found.ok_or_else(|| Refusal::not_found(format!("there is no class {class}")))?)
}

/// As in the paper, the search is for the word and its hypernym. Only words of the build are ever sent.
fn image(site: &Site, given: &Arguments) -> Reply {
    let Some(images) = &site.images else { return json(&json!({ "image": null })) };
    let name = given.text("sense");
    let sense =
        site.lexicon().sense(name, 1)?.ok_or_else(|| Refusal::not_found(format!("there is no sense `{name}`")))?;
    let kind = sense.hypernyms.first().or(sense.members.first()).map_or("", String::as_str);
    let failed = |cause| Refusal::new(StatusCode::BAD_GATEWAY, format!("the search for a picture failed: {cause}"));
    json(&json!({ "image": images.find(&format!("{} {kind}", sense.word)).map_err(failed)? }))
}
