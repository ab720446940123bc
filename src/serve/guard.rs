//! Keeps other sites' pages, which the user's browser runs too, from using the server.

use std::net::{IpAddr, SocketAddr};

use axum::extract::Request;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};

use super::refusal::Refusal;
use super::request::is_json;
use crate::fetch::images::Images;

const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; img-src 'self'";

/// The names that the server answers to. Any other may be a stranger's, whose DNS was pointed at this machine.
pub struct Hosts {
    pub listening_on: IpAddr,
    /// Besides `localhost`.
    pub names: Vec<String>,
}

impl Hosts {
    pub(super) fn check(&self, request: &Request) -> Result<(), Refusal> {
        let host = host(request);
        let is_known = match host.parse::<IpAddr>() {
            Ok(address) if address.is_loopback() || !self.listening_on.is_loopback() => true,
            _ => {
                self.names.iter().map(String::as_str).chain(["localhost"]).any(|name| name.eq_ignore_ascii_case(&host))
            }
        };
        let advice = "the server does not answer to this Host; start it with --allow-host NAME";
        if is_known { Ok(()) } else { Err(Refusal::new(StatusCode::FORBIDDEN, advice)) }
    }
}

/// Without its port; empty if it is malformed.
fn host(request: &Request) -> String {
    let authority = request.headers().get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    authority
        .as_ref()
        .filter(|it| !it.as_str().contains('@'))
        .map_or("", Authority::host)
        .trim_matches(['[', ']'])
        .into()
}

/// Whether the client is on this machine. A proxy connects from loopback too, but shows itself in the headers.
pub(super) fn is_local(request: &Request) -> bool {
    let (peer, host) = (request.extensions().get::<SocketAddr>(), host(request));
    let is_forwarded = ["forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "via"]
        .iter()
        .any(|&name| request.headers().contains_key(name));
    peer.is_some_and(|peer| peer.ip().to_canonical().is_loopback())
        && host.parse::<IpAddr>().map_or(host.eq_ignore_ascii_case("localhost"), |address| address.is_loopback())
        && !is_forwarded
}

/// Another site's form can post to this server, though not as JSON, and the browser then names that site. A page on
/// another port of this machine is another site too.
pub(super) fn check_writer(request: &Request) -> Result<(), Refusal> {
    let (headers, refuse) = (request.headers(), |cause| Err(Refusal::new(StatusCode::FORBIDDEN, cause)));
    let own_origin = headers.get(header::HOST).map(|host| [b"http://", host.as_bytes()].concat());
    let is_foreign = headers.get(header::ORIGIN).is_some_and(|origin| Some(origin.as_bytes()) != own_origin.as_deref())
        || headers.get("sec-fetch-site").is_some_and(|site| site != "same-origin");
    match () {
        () if !is_local(request) => refuse("only a client on the server's own machine may make edits"),
        () if is_foreign => refuse("only the explorer's own page may make edits"),
        () if !is_json(request) => refuse("an edit must be sent as application/json"),
        () => Ok(()),
    }
}

/// Browsers say where a request comes from. Another site may link to the API, but not call it.
pub(super) fn check_origin(request: &Request) -> Result<(), Refusal> {
    let says = |name, value| request.headers().get(name).is_some_and(|found| found == value);
    if says("sec-fetch-site", "cross-site") && !says("sec-fetch-dest", "document") {
        return Err(Refusal::new(StatusCode::FORBIDDEN, "the API does not answer other sites' pages"));
    }
    Ok(())
}

pub(super) fn add_headers(headers: &mut HeaderMap, images: Option<&Images>) {
    let with_images = images.and_then(|images| HeaderValue::try_from(format!("{POLICY} {}", images.origins())).ok());
    headers.insert(header::CONTENT_SECURITY_POLICY, with_images.unwrap_or(HeaderValue::from_static(POLICY)));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-cache"));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_peer_on_loopback_may_write() {
        let may_write = |peer: &str| {
            let request = Request::post("/").header("host", "localhost:1").header("content-type", "application/json");
            check_writer(&request.extension(peer.parse::<SocketAddr>().unwrap()).body(Default::default()).unwrap())
                .is_ok()
        };
        assert_eq!(["127.0.0.1:9", "[::ffff:127.0.0.1]:9", "192.0.2.1:9"].map(may_write), [true, true, false]);
    }
}
