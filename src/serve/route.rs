//! What a route is. The type that its function returns gives both its response and the schema of that.

use axum::http::header;
use axum::response::{IntoResponse, Response};
use schemars::{JsonSchema, SchemaGenerator};
use serde::Serialize;
use serde_json::{Value, json};

use super::refusal::Refusal;
use super::request::Arguments;
use super::site::Site;
use crate::Lexicon;

pub struct Route {
    pub path: &'static str,
    pub summary: &'static str,
    pub parameters: Vec<Parameter>,
    pub access: Access,
    /// Whether it looks up a word or two. Any other route may read much of the build.
    pub is_quick: bool,
    /// What OpenAPI calls the content of its response.
    pub content: fn(&mut SchemaGenerator) -> Value,
    pub answer: Box<Handler>,
}

type Handler = dyn Fn(&Call) -> Result<Response, Refusal> + Send + Sync;

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Get,
    /// For arguments that may be too long for an address.
    GetOrPost,
    /// By POST, from this machine's own page or programs.
    Write,
}

/// One request, with the build that answers all of it.
pub struct Call<'a> {
    pub site: &'a Site,
    pub lexicon: &'a Lexicon,
    pub given: &'a Arguments,
    /// Whether the client is on this machine.
    pub is_local: bool,
}

#[derive(Clone, Copy)]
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

pub trait Body {
    fn content(schemas: &mut SchemaGenerator) -> Value;

    fn response(self) -> Response;
}

impl<T: Serialize + JsonSchema> Body for T {
    fn content(schemas: &mut SchemaGenerator) -> Value {
        json!({ "application/json": { "schema": schemas.subschema_for::<T>() } })
    }

    fn response(self) -> Response {
        axum::Json(self).into_response()
    }
}

/// A file to save. Its name is the server's own, and never a user's text.
pub struct Download {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Body for Download {
    fn content(_: &mut SchemaGenerator) -> Value {
        json!({ "application/octet-stream": {} })
    }

    fn response(self) -> Response {
        let disposition = format!("attachment; filename=\"{}\"", self.name);
        ([(header::CONTENT_DISPOSITION, disposition)], self.bytes).into_response()
    }
}

impl Route {
    pub fn new<B: Body + 'static>(
        path: &'static str,
        summary: &'static str,
        parameters: &[Parameter],
        answer: fn(&Call) -> Result<B, Refusal>,
    ) -> Self {
        let answer = Box::new(move |call: &Call| answer(call).map(B::response));
        Self {
            path,
            summary,
            parameters: parameters.into(),
            access: Access::Get,
            is_quick: false,
            content: B::content,
            answer,
        }
    }

    pub fn quick(self) -> Self {
        Self { is_quick: true, ..self }
    }

    pub fn with(self, access: Access) -> Self {
        Self { access, ..self }
    }
}
