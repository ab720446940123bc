//! Tries a request again while the server is busy or the connection breaks.

use std::fmt::Display;
use std::io::ErrorKind;
use std::time::Duration;

use sensemill_base::{Error, Result};
use ureq::http::{Response, StatusCode};
use ureq::typestate::WithoutBody;
use ureq::{Body, RequestBuilder};

use super::http::{self, CONTACT};

/// In a row, and with no progress.
const TRIES: u32 = 6;
/// It doubles with each such try.
const FIRST_PAUSE: Duration = Duration::from_millis(500);
/// What Wikimedia asks for after a refusal that names no time.
const PAUSE_WHEN_BUSY: Duration = Duration::from_secs(5);
const LONGEST_PAUSE: Duration = Duration::from_secs(3600);

pub enum Setback {
    /// No other try would mend it.
    Final(Error),
    /// On the first try it is final too: the address is wrong, or there is no network.
    Unreachable(String),
    Busy {
        cause: String,
        asked: Option<Duration>,
    },
    /// The answer broke off, after it had brought something new or not.
    Broken {
        cause: String,
        advanced: bool,
    },
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        Self::Final(error)
    }
}

pub fn cannot_fetch(url: &str, cause: impl Display) -> Error {
    Error::Failed(format!("cannot fetch {url}: {cause}"))
}

pub fn refusal(status: StatusCode) -> String {
    let hint = format!(". It may want to know who asks: set {CONTACT} to your e-mail address or web page");
    let hint = if matches!(status.as_u16(), 403 | 429) && http::contact().is_none() { &hint } else { "" };
    format!("the server says {status}{hint}")
}

/// Gives any answer but those by which a server asks for another try.
pub fn send(request: RequestBuilder<WithoutBody>) -> Result<Response<Body>, Setback> {
    let response = request.call().map_err(|cause| match &cause {
        ureq::Error::Io(fault) if matches!(fault.kind(), ErrorKind::ConnectionReset | ErrorKind::UnexpectedEof) => {
            Setback::Broken { cause: cause.to_string(), advanced: false }
        }
        _ => Setback::Unreachable(cause.to_string()),
    })?;
    match response.status().as_u16() {
        408 | 429 | 500 | 502 | 503 | 504 => {
            Err(Setback::Busy { cause: refusal(response.status()), asked: http::retry_after(&response) })
        }
        _ => Ok(response),
    }
}

pub fn persist<T>(url: &str, mut attempt: impl FnMut() -> Result<T, Setback>) -> Result<T> {
    let (mut is_first, mut fruitless) = (true, 0);
    loop {
        let usual = FIRST_PAUSE * (1 << fruitless);
        let (cause, pause) = match (attempt(), std::mem::take(&mut is_first)) {
            (Ok(done), _) => return Ok(done),
            (Err(Setback::Final(error)), _) => return Err(error),
            (Err(Setback::Unreachable(cause)), true) => return Err(cannot_fetch(url, cause)),
            (Err(Setback::Broken { advanced: true, .. }), _) => {
                fruitless = 0;
                continue;
            }
            (Err(Setback::Unreachable(cause) | Setback::Broken { cause, .. }), _) => (cause, usual),
            (Err(Setback::Busy { cause, asked }), _) => (cause, asked.unwrap_or(usual.max(PAUSE_WHEN_BUSY))),
        };
        fruitless += 1;
        if pause > LONGEST_PAUSE {
            let minutes = pause.as_secs().div_ceil(60);
            return Err(cannot_fetch(url, format!("{cause}; it asks for {minutes} minutes before you resume")));
        }
        if fruitless == TRIES {
            return Err(cannot_fetch(url, format!("{cause}; run the same command to resume")));
        }
        eprintln!("trying again in {} s: {cause}", pause.as_secs_f32());
        std::thread::sleep(pause);
    }
}
