//! Pictures for senses, from the search of a MediaWiki site: https://www.mediawiki.org/wiki/Extension:PageImages#API

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use schemars::JsonSchema;
use sensemill_base::{Error, Map, Result};
use serde::{Deserialize, Serialize};
use ureq::http::Uri;

use super::http::{self, CONTACT};

pub const WIKIPEDIA_API: &str = "https://en.wikipedia.org/w/api.php";
/// Where Wikimedia's sites keep thumbnails, and pictures that are small enough as they are.
const PICTURE_HOSTS: &str = "https://thumb.wikimedia.org https://upload.wikimedia.org";
const PATIENCE: Duration = Duration::from_secs(5);
const MINUTE: Duration = Duration::from_secs(60);
/// Searches a minute, by https://www.mediawiki.org/wiki/Wikimedia_APIs/Rate_limits
const RATE_WITH_CONTACT: usize = 200;
const RATE_WITHOUT: usize = 10;
/// After a search that got no answer, or a refusal that names no time.
const PAUSE: Duration = Duration::from_secs(5);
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
    /// Held during a search, as Wikimedia asks for one request at a time.
    pace: Arc<Mutex<Pace>>,
}

struct Pace {
    a_minute: usize,
    /// When the searches of the last minute were made.
    recent: VecDeque<Instant>,
    not_before: Instant,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct Image {
    url: String,
    /// The article that it illustrates, which leads to its author and licence.
    page: String,
    title: String,
}

#[derive(Deserialize)]
struct Body {
    /// Absent when nothing was found.
    query: Option<Pages>,
    /// MediaWiki sends it with status 200.
    error: Option<Complaint>,
}

#[derive(Deserialize)]
struct Complaint {
    code: String,
    #[serde(default)]
    info: String,
}

#[derive(Deserialize)]
struct Pages {
    #[serde(default)]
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
        let a_minute = if http::contact().is_some() { RATE_WITH_CONTACT } else { RATE_WITHOUT };
        let pace = Pace { a_minute, recent: VecDeque::new(), not_before: Instant::now() };
        Ok(Self { api, agent: http::agent()?, known: Arc::default(), pace: Arc::new(pace.into()) })
    }

    /// Those that the page may load pictures from.
    pub fn origins(&self) -> String {
        let (scheme, host) =
            (self.api.scheme_str().unwrap_or_default(), self.api.authority().map_or("", |it| it.as_str()));
        format!("{PICTURE_HOSTS} {scheme}://{host}")
    }

    /// The picture of the best article for these words that has one. An answer is kept, and a failure is not.
    ///
    /// A search that would be too early fails at once, so that none of the caller's threads sleeps.
    pub fn find(&self, words: &str) -> Result<Option<Image>> {
        let known = || self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(image) = known().get(words) {
            return Ok(image.clone());
        }
        let mut pace = self.pace.lock().unwrap_or_else(PoisonError::into_inner);
        // The search that this one waited for may have been the same.
        if let Some(image) = known().get(words) {
            return Ok(image.clone());
        }
        pace.take_turn(Instant::now())?;
        let image = self.search(words).map_err(|(cause, pause)| {
            pace.not_before = Instant::now() + pause;
            Error::Failed(cause)
        })?;
        known().insert(words.to_owned(), image.clone());
        Ok(image)
    }

    /// A failure comes with the time for which the site is to be left alone.
    fn search(&self, words: &str) -> Result<Option<Image>, (String, Duration)> {
        let unanswered = |cause: ureq::Error| (cause.to_string(), PAUSE);
        let request = self.agent.get(&self.api).query_pairs(QUERY).query("gsrsearch", words);
        let mut response = request.config().timeout_global(Some(PATIENCE)).build().call().map_err(unanswered)?;
        let asked = http::retry_after(&response);
        if !response.status().is_success() {
            return Err((format!("the site says {}", response.status()), asked.unwrap_or(PAUSE)));
        }
        let body: Body = serde_json::from_slice(&response.body_mut().read_to_vec().map_err(unanswered)?)
            .map_err(|cause| (format!("the answer is not MediaWiki's: {cause}"), PAUSE))?;
        if let Some(Complaint { code, info }) = body.error {
            let unasked = if code == "ratelimited" { PAUSE } else { Duration::ZERO };
            return Err((format!("the site says {code}: {info}"), asked.unwrap_or(unasked)));
        }
        let pages = body.query.into_iter().flat_map(|query| query.pages);
        let best = pages
            .filter(|page| page.thumbnail.is_some() && page.fullurl.starts_with("http"))
            .min_by_key(|page| page.index);
        Ok(best.and_then(|page| Some(Image { url: page.thumbnail?.source, page: page.fullurl, title: page.title })))
    }
}

impl Pace {
    fn take_turn(&mut self, now: Instant) -> Result<()> {
        self.recent.retain(|&made| now < made + MINUTE);
        if now < self.not_before {
            let seconds = (self.not_before - now).as_secs() + 1;
            return Err(Error::Failed(format!("the site is left alone for {seconds} s, since the last search failed")));
        }
        if self.recent.len() >= self.a_minute {
            return Err(Error::Failed(format!(
                "Wikimedia allows {RATE_WITHOUT} searches a minute, or {RATE_WITH_CONTACT} if {CONTACT} holds your \
                 e-mail address or web page"
            )));
        }
        self.recent.push_back(now);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_minute_holds_more_searches_than_the_rate() {
        let start = Instant::now();
        let mut pace = Pace { a_minute: 2, recent: VecDeque::new(), not_before: start + Duration::from_secs(3) };
        let turns =
            [2, 3, 30, 62, 63, 64, 90].map(|second| pace.take_turn(start + Duration::from_secs(second)).is_ok());
        assert_eq!(turns, [false, true, true, false, true, false, true]);
    }
}
