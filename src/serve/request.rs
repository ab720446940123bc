//! What a route is, and what it is given.

use std::collections::BTreeMap;
use std::time::Duration;

use axum::extract::{Query, Request};
use axum::http::{Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;

use super::refusal::Refusal;
use super::site::Site;

/// Some forty thousand words. `sensemill wsd` takes any number.
const MAX_BODY_BYTES: usize = 256 << 10;
const BODY_TIME: Duration = Duration::from_secs(30);

pub type Reply = Result<Response, Refusal>;

pub struct Route {
    pub path: &'static str,
    pub summary: &'static str,
    pub parameters: &'static [Parameter],
    /// What the answer holds.
    pub gives: &'static str,
    /// For arguments that may be too long for an address.
    pub takes_post: bool,
    pub answer: fn(&Site, &Arguments) -> Reply,
}

pub struct Parameter {
    pub name: &'static str,
    pub meaning: &'static str,
    pub example: &'static str,
    pub required: bool,
    pub is_number: bool,
}

impl Parameter {
    pub const fn text(name: &'static str, meaning: &'static str, example: &'static str) -> Self {
        Self { name, meaning, example, required: true, is_number: false }
    }

    pub const fn number(name: &'static str, meaning: &'static str, example: &'static str) -> Self {
        Self { is_number: true, ..Self::text(name, meaning, example) }
    }

    pub const fn optional(self) -> Self {
        Self { required: false, ..self }
    }
}

pub fn json(value: &impl Serialize) -> Reply {
    Ok(axum::Json(value).into_response())
}

/// From the query, and for a POST from the body too: a JSON object, or else the argument `text` itself.
pub struct Arguments(BTreeMap<String, String>);

impl Arguments {
    pub async fn read(request: Request, route: &Route) -> Result<Self, Refusal> {
        let Query(mut values) =
            Query::<BTreeMap<String, String>>::try_from_uri(request.uri()).map_err(Refusal::bad_request)?;
        if request.method() == Method::POST {
            values.extend(read_body(request).await?);
        }
        match route.parameters.iter().find(|parameter| parameter.required && !values.contains_key(parameter.name)) {
            Some(lacking) => Err(Refusal::bad_request(format!("{} needs `{}`", route.path, lacking.name))),
            None => Ok(Self(values)),
        }
    }

    /// Empty if it was not given.
    pub fn text(&self, name: &str) -> &str {
        self.0.get(name).map_or("", String::as_str)
    }

    pub fn number(&self, name: &str, default: usize, most: usize) -> Result<usize, Refusal> {
        let number = self.0.get(name).map_or(Some(default), |text| text.parse().ok().filter(|&number| number <= most));
        number.ok_or_else(|| Refusal::bad_request(format!("`{name}` must be a whole number from 0 to {most}")))
    }
}

async fn read_body(request: Request) -> Result<BTreeMap<String, String>, Refusal> {
    let is_json = request
        .headers()
        .get(header::CONTENT_TYPE)
        .is_some_and(|kind| kind.as_bytes().starts_with(b"application/json"));
    let too_long = format!("a request may hold {} KiB; use `sensemill wsd` for more", MAX_BODY_BYTES >> 10);
    let body = tokio::time::timeout(BODY_TIME, axum::body::to_bytes(request.into_body(), MAX_BODY_BYTES))
        .await
        .map_err(|_| Refusal::new(StatusCode::REQUEST_TIMEOUT, "the request did not arrive in time"))?
        .map_err(|_| Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, too_long))?;
    if is_json {
        return serde_json::from_slice(&body)
            .map_err(|cause| Refusal::bad_request(format!("expected an object of strings: {cause}")));
    }
    let text = String::from_utf8(body.into()).map_err(|_| Refusal::bad_request("the text is not UTF-8"))?;
    Ok(BTreeMap::from([("text".to_owned(), text)]))
}
