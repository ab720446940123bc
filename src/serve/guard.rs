//! Keeps other sites' pages, which the user's browser runs too, from using the server.

use std::net::IpAddr;

use axum::extract::Request;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};

use super::refusal::Refusal;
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
        let authority = request.headers().get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
        let host = authority.as_ref().filter(|it| !it.as_str().contains('@')).map_or("", Authority::host);
        let is_known = match host.trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(address) if address.is_loopback() || !self.listening_on.is_loopback() => true,
            _ => self.names.iter().map(String::as_str).chain(["localhost"]).any(|name| name.eq_ignore_ascii_case(host)),
        };
        let advice = "the server does not answer to this Host; start it with --allow-host NAME";
        if is_known { Ok(()) } else { Err(Refusal::new(StatusCode::FORBIDDEN, advice)) }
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
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("no-referrer"));
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-cache"));
}
