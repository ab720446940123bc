//! Models from huggingface.co, kept in the cache that its Python client keeps too:
//! `models--OWNER--NAME/snapshots/COMMIT/FILE` links to `blobs/ETAG`, and `refs/main` holds the commit.

use std::fs;
use std::path::{Path, PathBuf};

use sensemill_base::{AtPath, Error, Result};

use super::models::Meters;
use crate::fetch::datasets::RemoteFile;
use crate::fetch::download::{authorized, download_with};
use crate::fetch::http::{agent, variable};

const HUB: &str = "https://huggingface.co";
const MAX_RENAMES: usize = 5;

struct Repository<'a> {
    name: &'a str,
    folder: PathBuf,
    endpoint: String,
    token: Option<String>,
}

/// What the hub says of a file on the main branch.
struct Version {
    commit: String,
    etag: String,
}

fn is_set(name: &str) -> bool {
    variable(name).is_some_and(|value| ["1", "on", "yes", "true"].contains(&&*value.to_lowercase()))
}

/// The token that a login stored is huggingface.co's, so a mirror gets only one that HF_TOKEN gives.
fn token(endpoint: &str) -> Option<String> {
    let path = variable("HF_TOKEN_PATH").map_or_else(|| home().join("token"), PathBuf::from);
    let token = variable("HF_TOKEN").or_else(|| (endpoint == HUB).then(|| fs::read_to_string(path).ok())?)?;
    Some(token.trim().to_owned()).filter(|token| !token.is_empty() && !is_set("HF_HUB_DISABLE_IMPLICIT_TOKEN"))
}

fn home() -> PathBuf {
    let caches =
        || variable("XDG_CACHE_HOME").map_or(std::env::home_dir().unwrap_or_default().join(".cache"), Into::into);
    variable("HF_HOME").map_or_else(|| caches().join("huggingface"), Into::into)
}

/// Whether the text is safe as one part of a path and of an address.
fn is_plain(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphanumeric())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}

/// The folder that holds `files` of a model. The hub is asked only if the cache lacks one of them.
pub fn fetch(name: &str, files: &[&str], meters: Meters) -> Result<PathBuf> {
    if name.split('/').count() > 2 || !name.split('/').all(is_plain) {
        return Err(Error::Failed(format!("`{name}` is neither a folder nor a model's name on huggingface.co")));
    }
    let repository = Repository::new(name);
    if let Some(snapshot) = repository.snapshot(files) {
        return Ok(snapshot);
    }
    if is_set("HF_HUB_OFFLINE") {
        let folder = repository.folder.display();
        return Err(Error::Failed(format!("`{name}` is not in the cache at {folder}, and HF_HUB_OFFLINE is set")));
    }
    // A missing file is found out before a large one is fetched.
    let versions = files.iter().map(|file| repository.version(file)).collect::<Result<Vec<_>>>()?;
    files.iter().zip(&versions).try_for_each(|(file, version)| repository.store(file, version, meters))?;
    let reference = repository.place("refs", "main")?;
    fs::write(&reference, &versions[0].commit).at(&reference)?;
    let changed = || Error::Failed(format!("`{name}` changed while it was fetched; run the same command again"));
    repository.snapshot(files).ok_or_else(changed)
}

impl<'a> Repository<'a> {
    fn new(name: &'a str) -> Self {
        let cache = variable("HF_HUB_CACHE").map_or_else(|| home().join("hub"), PathBuf::from);
        let endpoint = variable("HF_ENDPOINT").as_deref().unwrap_or(HUB).trim_end_matches('/').to_owned();
        let folder = cache.join(format!("models--{}", name.replace('/', "--")));
        Self { name, folder, token: token(&endpoint), endpoint }
    }

    /// The endpoint's scheme and host, without any path.
    fn origin(&self) -> &str {
        self.endpoint.match_indices('/').nth(2).map_or(&self.endpoint, |(at, _)| &self.endpoint[..at])
    }

    fn snapshot(&self, files: &[&str]) -> Option<PathBuf> {
        let commit = fs::read_to_string(self.folder.join("refs/main")).ok()?;
        let snapshot = self.folder.join("snapshots").join(commit.trim());
        files.iter().all(|file| snapshot.join(file).is_file()).then_some(snapshot)
    }

    fn url(&self, file: &str) -> String {
        format!("{}/{}/resolve/main/{file}", self.endpoint, self.name)
    }

    /// A path in the cache, whose folder exists.
    fn place(&self, folder: &str, file: &str) -> Result<PathBuf> {
        let folder = self.folder.join(folder);
        fs::create_dir_all(&folder).at(&folder).map(|()| folder.join(file))
    }

    /// The hub names the version in its own answer, which for a large file is a redirect to another host.
    fn version(&self, file: &str) -> Result<Version> {
        let (mut url, name) = (self.url(file), self.name);
        let failed = |cause: &dyn std::fmt::Display| Error::Failed(format!("cannot fetch {}: {cause}", self.url(file)));
        for _ in 0..MAX_RENAMES {
            let request = authorized(agent()?.head(&url), self.token.as_deref()).config().max_redirects(0).build();
            let response = request.call().map_err(|cause| failed(&cause))?;
            let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
            let status = response.status();
            if matches!(status.as_u16(), 401 | 403 | 404) {
                let hint = "check the name, and set HF_TOKEN for a private or gated model";
                return Err(failed(&format!(
                    "the server says {status}. `{name}` does not exist or lacks {file}: {hint}"
                )));
            }
            let etag =
                header("x-linked-etag").or(header("etag")).map(|tag| tag.trim_start_matches("W/").trim_matches('"'));
            match (header("x-repo-commit"), etag, header("location")) {
                (Some(commit), Some(etag), _) if is_plain(commit) && is_plain(etag) => {
                    return Ok(Version { commit: commit.into(), etag: etag.into() });
                }
                (_, _, Some(renamed)) if renamed.starts_with('/') => url = format!("{}{renamed}", self.origin()),
                _ => return Err(failed(&format!("the server says {status}, and names no version of the file"))),
            }
        }
        Err(failed(&"the server redirects in a circle"))
    }

    fn store(&self, file: &str, Version { commit, etag }: &Version, meters: Meters) -> Result<()> {
        let (blob, link) = (self.place("blobs", etag)?, self.place(&format!("snapshots/{commit}"), file)?);
        if !blob.exists() {
            // A large file's tag is its checksum.
            let remote =
                RemoteFile { url: self.url(file), sha256: (etag.len() == 64).then(|| etag.clone()), unpack: None };
            download_with(&remote, self.token.as_deref(), &blob, &meters(&remote.url))?;
        }
        if link.exists() {
            Ok(())
        } else {
            std::os::unix::fs::symlink(Path::new("../../blobs").join(etag), &link).at(&link)
        }
    }
}
