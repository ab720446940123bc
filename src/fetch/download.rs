//! One file over HTTP. It grows under a hidden name, and takes its own only when it is whole.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use sensemill_base::{AtPath, Error, Result};
use sha2::{Digest, Sha256};
use ureq::{Agent, RequestBuilder};

use super::datasets::RemoteFile;
use super::http::{CONTACT, agent};

const ATTEMPTS: usize = 3;

/// Is told the bytes so far, and the bytes in all if the server says.
pub type Progress<'a> = &'a dyn Fn(u64, Option<u64>);

struct Partial<'a> {
    remote: &'a RemoteFile,
    token: Option<&'a str>,
    path: PathBuf,
    file: File,
    /// Holds the server's name for this version of the file, so that two versions are never joined.
    version_path: PathBuf,
}

pub fn download(remote: &RemoteFile, target: &Path, progress: Progress) -> Result<()> {
    download_with(remote, None, target, progress)
}

/// `token` goes to the file's own host, and to none that it redirects to.
pub fn download_with(remote: &RemoteFile, token: Option<&str>, target: &Path, progress: Progress) -> Result<()> {
    let hidden = |end| target.with_file_name(format!(".{}.{end}", target.file_name().unwrap_or_default().display()));
    let (path, version_path) = (hidden("part"), hidden("version"));
    let file = File::options().append(true).create(true).open(&path).at(&path)?;
    file.try_lock().map_err(|_| Error::bad_file(target, "another process is fetching it"))?;
    let mut partial = Partial { remote, token, path, file, version_path };
    let agent = agent()?;
    let mut attempt = 1;
    while let Some(cause) = partial.extend(&agent, progress)? {
        if attempt == ATTEMPTS {
            return Err(Error::Failed(format!("{}: {cause}; run the same command to resume", remote.url)));
        }
        attempt += 1;
    }
    let Partial { path, file, version_path, .. } = partial;
    fs::remove_file(&version_path).at(&version_path)?;
    if let Some(cause) = mismatch(remote, &path)? {
        fs::remove_file(&path).at(&path)?;
        return Err(Error::Failed(format!("{}: {cause}; the download was discarded", remote.url)));
    }
    file.sync_all().at(&path)?;
    fs::rename(&path, target).at(target)
}

pub fn authorized<B>(request: RequestBuilder<B>, token: Option<&str>) -> RequestBuilder<B> {
    token.into_iter().fold(request, |request, token| request.header("Authorization", format!("Bearer {token}")))
}

impl Partial<'_> {
    /// Fetches what is missing. Gives the cause if it broke off in a way that another attempt may mend.
    fn extend(&mut self, agent: &Agent, progress: Progress) -> Result<Option<String>> {
        let url = &self.remote.url;
        let mut held = self.file.metadata().at(&self.path)?.len();
        let version = fs::read_to_string(&self.version_path).ok().filter(|version| !version.is_empty());
        let mut request = authorized(agent.get(url), self.token);
        if held > 0 && (version.is_some() || self.remote.sha256.is_some()) {
            request = request.header("Range", format!("bytes={held}-"));
            request = version.into_iter().fold(request, |request, version| request.header("If-Range", version));
        }
        let response = request.call().map_err(|cause| Error::Failed(format!("cannot fetch {url}: {cause}")))?;
        let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
        let range = header("content-range").and_then(|range| range.strip_prefix(&format!("bytes {held}-")));
        let total = match response.status().as_u16() {
            200 => {
                held = 0;
                response.body().content_length()
            }
            206 if range.is_some() => range.and_then(|range| range.split_once('/')?.1.parse().ok()),
            206 | 416 => {
                self.file.set_len(0).at(&self.path)?;
                return Ok(Some("the server cannot go on from where the download stopped".into()));
            }
            status => {
                let hint = format!(". It may want to know who asks: set {CONTACT} to your e-mail address or web page");
                let hint = if matches!(status, 403 | 429) && self.token.is_none() { &hint } else { "" };
                return Err(Error::Failed(format!("cannot fetch {url}: the server says {}{hint}", response.status())));
            }
        };
        self.file.set_len(held).at(&self.path)?;
        let version = header("etag").filter(|tag| !tag.starts_with("W/")).or(header("last-modified"));
        fs::write(&self.version_path, version.unwrap_or_default()).at(&self.version_path)?;

        let (mut body, mut buffer) = (response.into_body().into_reader(), vec![0; 1 << 16]);
        loop {
            progress(held, total);
            match body.read(&mut buffer) {
                Ok(0) => return Ok(total.filter(|&total| held < total).map(|_| "the server sent only a part".into())),
                Ok(bytes) => {
                    self.file.write_all(&buffer[..bytes]).at(&self.path)?;
                    held += bytes as u64;
                }
                Err(cause) => return Ok(Some(format!("the download broke off: {cause}"))),
            }
        }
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
