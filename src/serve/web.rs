//! The page's files, compiled in.

use axum::http::header;
use axum::response::IntoResponse;
use include_dir::{Dir, include_dir};

use super::refusal::Refusal;
use super::request::Reply;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/web/page");

/// A file under `/static/`, or the page itself at the address of any of its views.
pub fn file(path: &str) -> Reply {
    let is_view = path == "/" || FILES.contains(format!("views{path}.js"));
    let name = if is_view { "index.html" } else { path.strip_prefix("/static/").unwrap_or_default() };
    let file = FILES
        .get_file(name)
        .ok_or_else(|| Refusal::not_found("there is nothing at this address; see /api/openapi.json"))?;
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Ok(([(header::CONTENT_TYPE, kind)], file.contents()).into_response())
}
