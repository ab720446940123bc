//! The page's files, compiled in.

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use include_dir::{Dir, include_dir};

use super::refusal::Refusal;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/web/page");

/// A file under `/static/`, or the page itself at any address outside the API. It says so if it has no such view.
pub fn file(path: &str) -> Result<Response, Refusal> {
    let is_view = path == "/" || FILES.contains(format!("views{path}.js"));
    let name = path.strip_prefix("/static/").unwrap_or(if path.starts_with("/api/") { "" } else { "index.html" });
    let status = if is_view || path.starts_with("/static/") { StatusCode::OK } else { StatusCode::NOT_FOUND };
    let file = FILES
        .get_file(name)
        .ok_or_else(|| Refusal::not_found("there is nothing at this address; see /api/openapi.json"))?;
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Ok((status, [(header::CONTENT_TYPE, kind)], file.contents()).into_response())
}
