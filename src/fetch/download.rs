//! One file over HTTP. It grows under a hidden name, and takes its own only when it is whole.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use sensemill_base::{AtPath, Error, Result};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use ureq::Agent;

use super::http::{self, authorized};
use super::meter::{Meter, Meters};
use super::retry::{self, Setback};

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct RemoteFile {
    pub url: String,
    /// Only where the publisher's file never changes.
    pub sha256: Option<String>,
    /// The folder to take out of a tar archive.
    pub unpack: Option<String>,
}

impl RemoteFile {
    /// Its place in `folder`, whatever folders its address has.
    pub fn path_in(&self, folder: &Path) -> Result<PathBuf> {
        let name = self.url.split(['?', '#']).next().and_then(|url| url.splitn(4, '/').nth(3)?.rsplit('/').next());
        let name = name.filter(|name| !name.is_empty() && !name.starts_with('.'));
        Ok(folder.join(name.ok_or_else(|| Error::Failed(format!("{} does not name a file", self.url)))?))
    }
}

struct Partial<'a> {
    remote: &'a RemoteFile,
    token: Option<&'a str>,
    path: PathBuf,
    file: File,
    /// Holds the server's name for this version of the file, so that two versions are never joined.
    version_path: PathBuf,
    /// Only bytes beyond these are progress, or a server that always starts again would be tried for ever.
    most_held: u64,
}

/// Whether a download to `target` is done, or can be resumed.
pub fn is_begun(target: &Path) -> bool {
    target.exists() || hidden(target, "part").metadata().is_ok_and(|part| part.len() > 0)
}

fn hidden(target: &Path, end: &str) -> PathBuf {
    target.with_file_name(format!(".{}.{end}", target.file_name().unwrap_or_default().display()))
}

/// `token` goes to the file's own host, and to none that it redirects to.
pub fn download(remote: &RemoteFile, token: Option<&str>, target: &Path, meters: Meters) -> Result<()> {
    let (path, version_path) = (hidden(target, "part"), hidden(target, "version"));
    let file = File::options().append(true).create(true).open(&path).at(&path)?;
    // A file system may have no locks at all, as some clusters' have not.
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        return Err(Error::bad_file(target, "another process is fetching it"));
    }
    let mut partial = Partial { remote, token, path, file, version_path, most_held: 0 };
    let (agent, meter) = (http::agent()?, meters(&remote.url));
    retry::persist(&remote.url, || partial.extend(&agent, &meter))?;
    let Partial { path, file, version_path, .. } = partial;
    fs::remove_file(&version_path).at(&version_path)?;
    if let Some(cause) = mismatch(remote, &path)? {
        fs::remove_file(&path).at(&path)?;
        return Err(Error::Failed(format!("{}: {cause}; the download was discarded", remote.url)));
    }
    file.sync_all().at(&path)?;
    fs::rename(&path, target).at(target)
}

impl Partial<'_> {
    /// Fetches what is missing.
    fn extend(&mut self, agent: &Agent, meter: &Meter) -> Result<(), Setback> {
        let url = &self.remote.url;
        let mut held = self.file.metadata().at(&self.path)?.len();
        self.most_held = self.most_held.max(held);
        let version = fs::read_to_string(&self.version_path).ok().filter(|version| !version.is_empty());
        let mut request = authorized(agent.get(url), self.token);
        if held > 0 && (version.is_some() || self.remote.sha256.is_some()) {
            request = request.header("Range", format!("bytes={held}-"));
            request = version.into_iter().fold(request, |request, version| request.header("If-Range", version));
        }
        let response = retry::send(request)?;
        let header = |name| http::header(&response, name);
        let range = header("content-range").and_then(|range| range.strip_prefix(&format!("bytes {held}-")));
        let total = match response.status().as_u16() {
            200 => {
                held = 0;
                response.body().content_length()
            }
            206 if range.is_some() => range.and_then(|range| range.split_once('/')?.1.parse().ok()),
            206 | 416 => {
                self.file.set_len(0).at(&self.path)?;
                let cause = "the server cannot go on from where the download stopped".into();
                return Err(Setback::Broken { cause, advanced: false });
            }
            _ => return Err(retry::cannot_fetch(url, retry::refusal(response.status())).into()),
        };
        self.file.set_len(held).at(&self.path)?;
        let version = header("etag").filter(|tag| !tag.starts_with("W/")).or(header("last-modified"));
        fs::write(&self.version_path, version.unwrap_or_default()).at(&self.version_path)?;

        let (mut body, mut buffer) = (response.into_body().into_reader(), vec![0; 1 << 16]);
        let cause = loop {
            meter(held, total);
            match body.read(&mut buffer) {
                Ok(0) if total.is_none_or(|total| held >= total) => return Ok(()),
                Ok(0) => break "the server sent only a part".into(),
                Ok(bytes) => {
                    self.file.write_all(&buffer[..bytes]).at(&self.path)?;
                    held += bytes as u64;
                }
                Err(cause) => break format!("the download broke off: {cause}"),
            }
        };
        Err(Setback::Broken { cause, advanced: held > self.most_held })
    }
}

/// What is wrong with a copy's checksum, if anything.
pub fn mismatch(remote: &RemoteFile, path: &Path) -> Result<Option<String>> {
    let Some(expected) = &remote.sha256 else { return Ok(None) };
    let found = sha256(path).at(path)?;
    Ok((!found.eq_ignore_ascii_case(expected)).then(|| format!("its SHA-256 checksum is {found}, not {expected}")))
}

fn sha256(path: &Path) -> io::Result<String> {
    let (mut file, mut hasher, mut buffer) = (File::open(path)?, Sha256::new(), vec![0; 1 << 16]);
    while let bytes @ 1.. = file.read(&mut buffer)? {
        hasher.update(&buffer[..bytes]);
    }
    Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}
