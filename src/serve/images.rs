//! Pictures for senses, from the search of a MediaWiki site: https://www.mediawiki.org/wiki/Extension:PageImages#API

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::http::Uri;
use sensemill_base::{Error, Map, Result};
use serde::{Deserialize, Serialize};

pub const WIKIPEDIA_API: &str = "https://en.wikipedia.org/w/api.php";
/// Where Wikimedia's sites keep their pictures.
const UPLOADS: &str = "https://upload.wikimedia.org";
/// Wikimedia refuses clients that do not name themselves.
const USER_AGENT: &str = concat!("sensemill/", env!("CARGO_PKG_VERSION"), " (a word sense explorer, run by its user)");
const PATIENCE: Duration = Duration::from_secs(5);
const QUERY: [(&str, &str); 9] = [
    ("action", "query"),
    ("format", "json"),
    ("formatversion", "2"),
    ("generator", "search"),
    ("gsrlimit", "3"),
    ("prop", "pageimages|info"),
    ("piprop", "thumbnail"),
    ("pithumbsize", "330"),
    ("inprop", "url"),
];

#[derive(Clone)]
pub struct Images {
    api: Uri,
    agent: ureq::Agent,
    known: Arc<Mutex<Map<String, Option<Image>>>>,
}

#[derive(Clone, Serialize)]
pub(super) struct Image {
    url: String,
    /// The article that it illustrates, which leads to its author and licence.
    page: String,
    title: String,
}

#[derive(Deserialize)]
struct Body {
    /// Absent when nothing was found.
    query: Option<Pages>,
}

#[derive(Deserialize)]
struct Pages {
    pages: Vec<Page>,
}

#[derive(Deserialize)]
struct Page {
    /// Its rank in the search, as pages come in no order.
    index: u32,
    title: String,
    fullurl: String,
    thumbnail: Option<Thumbnail>,
}

#[derive(Deserialize)]
struct Thumbnail {
    source: String,
}

impl Images {
    pub fn new(api: &str) -> Result<Self> {
        let uri = api.parse::<Uri>().ok().filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
        let api =
            uri.ok_or_else(|| Error::Usage(format!("--images takes an address such as {WIKIPEDIA_API}, not `{api}`")))?;
        let tls = ureq::tls::TlsConfig::builder().root_certs(ureq::tls::RootCerts::PlatformVerifier).build();
        let config =
            ureq::Agent::config_builder().timeout_global(Some(PATIENCE)).user_agent(USER_AGENT).tls_config(tls);
        Ok(Self { api, agent: config.build().into(), known: Arc::default() })
    }

    /// Those that the page may load pictures from.
    pub(super) fn origins(&self) -> String {
        let (scheme, host) =
            (self.api.scheme_str().unwrap_or_default(), self.api.authority().map_or("", |it| it.as_str()));
        format!("{UPLOADS} {scheme}://{host}")
    }

    /// The picture of the best article for these words that has one. Each search is made once.
    pub(super) fn find(&self, words: &str) -> Result<Option<Image>, Box<dyn std::error::Error>> {
        let known = || self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(image) = known().get(words) {
            return Ok(image.clone());
        }
        let mut response = self.agent.get(&self.api).query_pairs(QUERY).query("gsrsearch", words).call()?;
        let body: Body = serde_json::from_slice(&response.body_mut().read_to_vec()?)?;
        let pages = body.query.into_iter().flat_map(|query| query.pages);
        let best = pages
            .filter(|page| page.thumbnail.is_some() && page.fullurl.starts_with("http"))
            .min_by_key(|page| page.index);
        let image =
            best.and_then(|page| Some(Image { url: page.thumbnail?.source, page: page.fullurl, title: page.title }));
        known().insert(words.to_owned(), image.clone());
        Ok(image)
    }
}
