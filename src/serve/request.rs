//! What a route is given.

use std::collections::BTreeMap;
use std::time::Duration;

use axum::extract::{Query, Request};
use axum::http::{Method, StatusCode, header};

use super::refusal::Refusal;
use super::route::Route;

/// Some forty thousand words. `sensemill wsd` takes any number.
const MAX_BODY_BYTES: usize = 256 << 10;
const BODY_TIME: Duration = Duration::from_secs(30);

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

    /// None if it is empty.
    pub fn optional(&self, name: &str) -> Option<String> {
        self.0.get(name).filter(|text| !text.trim().is_empty()).cloned()
    }

    pub fn bytes(&self) -> usize {
        self.0.values().map(String::len).sum()
    }

    pub fn number(&self, name: &str, default: usize, most: usize) -> Result<usize, Refusal> {
        let number = self.0.get(name).map_or(Some(default), |text| text.parse().ok().filter(|&number| number <= most));
        number.ok_or_else(|| Refusal::bad_request(format!("`{name}` must be a whole number from 0 to {most}")))
    }
}

pub fn is_json(request: &Request) -> bool {
    request.headers().get(header::CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"application/json"))
}

async fn read_body(request: Request) -> Result<BTreeMap<String, String>, Refusal> {
    let is_json = is_json(&request);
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
