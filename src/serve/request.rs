//! What a route is given, and what it may say instead of an answer.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::time::Duration;

use axum::extract::{Query, Request};
use axum::http::{Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use sensemill_base::Error;
use serde::Serialize;

use super::routes::Route;

/// Some forty thousand words. `sensemill wsd` takes any number.
const MAX_BODY_BYTES: usize = 256 << 10;
const BODY_TIME: Duration = Duration::from_secs(30);

pub type Reply = Result<Response, Refusal>;

pub fn json(value: &impl Serialize) -> Reply {
    Ok(axum::Json(value).into_response())
}

pub struct Refusal {
    pub status: StatusCode,
    message: String,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl Display) -> Self {
        Self { status, message: message.to_string() }
    }

    pub fn bad_request(message: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn not_found(message: impl Display) -> Self {
        Self::new(StatusCode::NOT_FOUND, message)
    }

    pub fn method(method: &Method) -> Self {
        Self::new(StatusCode::METHOD_NOT_ALLOWED, format!("this address does not take {method}"))
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::new(
            if matches!(error, Error::Usage(_)) { StatusCode::BAD_REQUEST } else { StatusCode::INTERNAL_SERVER_ERROR },
            error,
        )
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, axum::Json(BTreeMap::from([("error", self.message)]))).into_response()
    }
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
