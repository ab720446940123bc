//! The one HTTP client: who it says it is, which proxy it takes, and what it makes of a busy server.

use std::time::{Duration, SystemTime};

use sensemill_base::{Error, Result};
use ureq::config::RedirectAuthHeaders;
use ureq::http::Response;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body, Proxy, RequestBuilder};

pub const CONTACT: &str = "SENSEMILL_CONTACT";
const PATIENCE: Duration = Duration::from_secs(60);
/// In the order in which ureq reads them.
const PROXIES: [&str; 6] = ["ALL_PROXY", "all_proxy", "HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"];

pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// Wikimedia asks every program for a way to reach its user, and limits or blocks one that gives none.
pub fn contact() -> Option<String> {
    let contact = variable(CONTACT)?.replace(|letter| !matches!(letter, ' '..='~'), "");
    Some(contact.trim().to_owned()).filter(|contact| !contact.is_empty())
}

/// The proxy comes from the environment, and the certificates from the system.
pub fn agent() -> Result<Agent> {
    // ureq would go round a proxy that it cannot read. The value is not shown, as it may hold a password.
    if let Some((name, proxy)) = PROXIES.into_iter().find_map(|name| Some((name, variable(name)?)))
        && Proxy::new(&proxy).is_err()
    {
        return Err(Error::Failed(format!("{name} is no proxy's address, such as http://HOST:PORT or socks5://HOST")));
    }
    let about = contact().unwrap_or_else(|| "a builder of lexicons, run by its user".into());
    #[expect(deprecated, reason = "ring has no post-quantum key exchange, but compiles in a quarter of the time")]
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into());
    let config = Agent::config_builder()
        .tls_config(tls.root_certs(RootCerts::PlatformVerifier).build())
        .user_agent(format!("sensemill/{} ({about})", env!("CARGO_PKG_VERSION")))
        // Ranges count the bytes as they are sent.
        .accept_encoding("identity")
        .http_status_as_error(false)
        .redirect_auth_headers(RedirectAuthHeaders::SameHost)
        .timeout_connect(Some(PATIENCE))
        .timeout_per_read(Some(PATIENCE));
    Ok(config.build().new_agent())
}

pub fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

/// How long the server asks to be left alone, in seconds or until a date.
pub fn retry_after(response: &Response<Body>) -> Option<Duration> {
    let date = |name| httpdate::parse_http_date(header(response, name)?.trim()).ok();
    match header(response, "retry-after")?.trim().parse::<u32>() {
        Ok(seconds) => Some(Duration::from_secs(seconds.into())),
        // By the server's own clock, as ours may differ.
        Err(_) => {
            Some(date("retry-after")?.duration_since(date("date").unwrap_or_else(SystemTime::now)).unwrap_or_default())
        }
    }
}

pub fn authorized<B>(request: RequestBuilder<B>, token: Option<&str>) -> RequestBuilder<B> {
    token.into_iter().fold(request, |request, token| request.header("Authorization", format!("Bearer {token}")))
}
