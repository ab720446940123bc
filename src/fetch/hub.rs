//! Models from huggingface.co, kept in the cache that its Python client keeps too:
//! `models--OWNER--NAME/snapshots/COMMIT/FILE` links to `blobs/ETAG`, and `refs/main` holds the commit.

use std::fs;
use std::path::{Path, PathBuf};

use sensemill_base::{AtPath, Error, Result};

use super::download::{RemoteFile, download};
use super::http::{self, authorized};
use super::hub_variables::Settings;
use super::meter::Meters;
use super::retry;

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
    let Settings { cache, endpoint, token, is_offline } = Settings::read(&http::variable);
    let folder = cache.join(format!("models--{}", name.replace('/', "--")));
    let repository = Repository { name, folder, endpoint, token };
    if let Some(snapshot) = repository.snapshot(files) {
        return Ok(snapshot);
    }
    if is_offline {
        let folder = repository.folder.display();
        let cause = "HF_HUB_OFFLINE or TRANSFORMERS_OFFLINE is set";
        return Err(Error::Failed(format!("`{name}` is not in the cache at {folder}, and {cause}")));
    }
    // A missing file is found out before a large one is fetched.
    let versions = files.iter().map(|file| repository.version(file)).collect::<Result<Vec<_>>>()?;
    files.iter().zip(&versions).try_for_each(|(file, version)| repository.store(file, version, meters))?;
    let reference = repository.place("refs", "main")?;
    fs::write(&reference, &versions[0].commit).at(&reference)?;
    let changed = || Error::Failed(format!("`{name}` changed while it was fetched; run the same command again"));
    repository.snapshot(files).ok_or_else(changed)
}

impl Repository<'_> {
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
        let (mut url, name, agent) = (self.url(file), self.name, http::agent()?);
        let failed = |cause: &str| retry::cannot_fetch(&self.url(file), cause);
        for _ in 0..MAX_RENAMES {
            let request = || authorized(agent.head(&url), self.token.as_deref()).config().max_redirects(0).build();
            let response = retry::persist(&url, || retry::send(request()))?;
            let header = |name| http::header(&response, name);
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
        Err(failed("the server redirects in a circle"))
    }

    fn store(&self, file: &str, Version { commit, etag }: &Version, meters: Meters) -> Result<()> {
        let (blob, link) = (self.place("blobs", etag)?, self.place(&format!("snapshots/{commit}"), file)?);
        if !blob.exists() {
            // A large file's tag is its checksum.
            let remote =
                RemoteFile { url: self.url(file), sha256: (etag.len() == 64).then(|| etag.clone()), unpack: None };
            download(&remote, self.token.as_deref(), &blob, meters)?;
        }
        if link.exists() {
            Ok(())
        } else {
            std::os::unix::fs::symlink(Path::new("../../blobs").join(etag), &link).at(&link)
        }
    }
}
