//! The API: each route parses its arguments, calls the library and gives what that gives.
//!
//! A view of the page is one module, `web/page/views/NAME.js`, and is served at `/NAME`. It is plain JavaScript with
//! JSDoc types and no build step. `npm run check` in `web/` checks it, and `cargo test --test e2e the_page_works --
//! --ignored` drives it in `/usr/bin/chromium`, or `$CHROMIUM`.

mod build;
mod curation;
mod groups;
mod lines;
mod texts;
mod words;

use std::sync::LazyLock;

pub use texts::Log;

use super::route::{Parameter, Route};

pub static ROUTES: LazyLock<Vec<Route>> = LazyLock::new(|| {
    [words::routes, texts::routes, lines::routes, groups::routes, curation::routes, build::routes]
        .iter()
        .flat_map(|of| of())
        .collect()
});

const MOST_LISTED: usize = 10_000;
const ANY_NUMBER: usize = i32::MAX as usize;

const WORD: Parameter = Parameter::text("word", "A word or term.", "python");
const SENSE: Parameter = Parameter::text("sense", "The name of a sense.", "python#NOUN#0");
const OFFSET: Parameter = Parameter::number("offset", "How many to skip.", "0").optional();
const LIMIT: Parameter = Parameter::number("limit", "How many to list.", "10").optional();
