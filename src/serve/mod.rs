//! A JSON API over one folder's build, and the page that explores it.
//!
//! A route is an entry in a file of `routes/`, from which the OpenAPI description follows. A view of the page is a file
//! `web/page/views/NAME.js`, which is then served at `/NAME`.

mod connections;
mod guard;
mod lanes;
mod openapi;
mod refusal;
mod request;
mod route;
mod routes;
mod site;
mod web;

use std::net::TcpListener;

use axum::extract::{Request, State};
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
pub use guard::Hosts;
use sensemill_base::{Error, Result};
pub use site::Site;

use self::lanes::Lanes;
use self::refusal::Refusal;
use self::request::Arguments;
use self::route::{Access, Call};
pub use crate::fetch::images::{Images, WIKIPEDIA_API};

/// A text of more bytes is no quick request.
const QUICK_BYTES: usize = 4096;
/// Names the build that a page was drawn from, so that it never mixes two.
const EDITION: &str = "sensemill-edition";

struct Server {
    site: Site,
    lanes: Lanes,
}

/// Answers until the process is stopped.
pub fn serve(listener: TcpListener, site: Site) -> Result<()> {
    let server: &'static Server = Box::leak(Box::new(Server { site, lanes: Lanes::new()? }));
    let app = axum::Router::new().fallback(respond).with_state(server);
    let run = || {
        listener.set_nonblocking(true)?;
        let runtime =
            tokio::runtime::Builder::new_multi_thread().max_blocking_threads(Lanes::threads()).enable_all().build()?;
        runtime.block_on(connections::accept(listener, app))
    };
    run().map_err(|cause| Error::Failed(format!("the server cannot run: {cause}")))
}

async fn respond(State(server): State<&'static Server>, request: Request) -> Response {
    let mut response = answer(server, request).await.into_response();
    guard::add_headers(response.headers_mut(), server.site.images.as_ref());
    response
}

async fn answer(Server { site, lanes }: &'static Server, request: Request) -> Result<Response, Refusal> {
    site.hosts.check(&request)?;
    let path = request.uri().path();
    let route = routes::ROUTES.iter().find(|route| route.path == path);
    let is_allowed = match (request.method(), route.map_or(Access::Get, |route| route.access)) {
        (&Method::POST, access) => access != Access::Get,
        (&Method::GET | &Method::HEAD, access) => access != Access::Write,
        _ => false,
    };
    if !is_allowed {
        return Err(Refusal::method(request.method()));
    }
    let Some(route) = route else {
        let is_description = ["/openapi.json", "/api/openapi.json"].contains(&path);
        return if is_description { Ok(axum::Json(openapi::describe()).into_response()) } else { web::file(path) };
    };
    guard::check_origin(&request)?;
    if route.access == Access::Write {
        guard::check_writer(&request)?;
    }
    let (is_local, edition) = (guard::is_local(&request), request.headers().get(EDITION).cloned());
    let given = Arguments::read(request, route).await?;
    let is_quick = route.is_quick && given.bytes() <= QUICK_BYTES;
    let work = move || {
        let lexicon = site.lexicon();
        if edition.is_some_and(|edition| edition != lexicon.edition()) {
            return Err(Refusal::new(StatusCode::CONFLICT, "there is a newer build; reload the page"));
        }
        (route.answer)(&Call { site, lexicon: &lexicon, given: &given, is_local })
    };
    lanes.run(is_quick, work).await?
}
