//! A JSON API over one folder's build, and the page that explores it.
//!
//! A route is an entry of `routes::ROUTES`, from which the OpenAPI description follows. A view of the page is a file
//! `web/page/views/NAME.js`, which is then served at `/NAME`.

mod connections;
mod guard;
mod openapi;
mod refusal;
mod request;
mod routes;
mod site;
mod web;

use std::net::TcpListener;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::Method;
use axum::response::{IntoResponse, Response};
pub use guard::Hosts;
use sensemill_base::{Error, Result};
pub use site::Site;

use self::refusal::Refusal;
use self::request::{Arguments, json};
pub use crate::fetch::images::{Images, WIKIPEDIA_API};

/// More threads than cores, so that a few long texts do not hold up every search.
const THREADS_PER_CORE: usize = 4;

/// Answers until the process is stopped.
pub fn serve(listener: TcpListener, site: Site) -> Result<()> {
    let threads = THREADS_PER_CORE * rayon::current_num_threads();
    let app = axum::Router::new().fallback(respond).with_state(Arc::new(site));
    let run = || {
        listener.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_multi_thread().max_blocking_threads(threads).enable_all().build()?;
        runtime.block_on(connections::accept(listener, app))
    };
    run().map_err(|cause| Error::Failed(format!("the server cannot run: {cause}")))
}

async fn respond(State(site): State<Arc<Site>>, request: Request) -> Response {
    let mut response = answer(site.clone(), request).await.into_response();
    guard::add_headers(response.headers_mut(), site.images.as_ref());
    response
}

async fn answer(site: Arc<Site>, request: Request) -> Result<Response, Refusal> {
    site.hosts.check(&request)?;
    let path = request.uri().path();
    let route = routes::ROUTES.iter().find(|route| route.path == path);
    let is_posted = request.method() == Method::POST && route.is_some_and(|route| route.takes_post);
    if !is_posted && !matches!(*request.method(), Method::GET | Method::HEAD) {
        return Err(Refusal::method(request.method()));
    }
    let Some(route) = route else {
        return if ["/openapi.json", "/api/openapi.json"].contains(&path) {
            json(&openapi::describe())
        } else {
            web::file(path)
        };
    };
    guard::check_origin(&request)?;
    let arguments = Arguments::read(request, route).await?;
    let work = move || (route.answer)(&site, &arguments);
    tokio::task::spawn_blocking(work).await.map_err(|cause| Error::Failed(cause.to_string()))?
}
