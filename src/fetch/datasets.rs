//! Public data: the manifests of `datasets/`, compiled in, and how their files are fetched.

use std::fs;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use sensemill_base::{AtPath, Error, Result};
use serde::{Deserialize, Serialize};

use super::download::{self, RemoteFile};
use super::meter::Meters;
use super::releases::Releases;
use super::unpack;

static MANIFESTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/datasets");

#[derive(Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Dataset {
    /// The manifest's own, with the language if it takes one.
    #[serde(skip_deserializing)]
    pub name: String,
    #[serde(default)]
    pub description: String,
    #[serde(default)]
    pub credit: String,
    #[serde(default)]
    pub licence: String,
    #[serde(default)]
    pub format: String,
    /// A command that reads it, with `{folder}` for where it lies.
    #[serde(default)]
    pub usage: String,
    /// The default for `{language}` in its addresses.
    pub language: Option<String>,
    #[serde(default)]
    pub files: Vec<RemoteFile>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) releases: Option<Releases>,
}

impl Dataset {
    pub fn built_in() -> impl Iterator<Item = Self> {
        let parse = |file: &include_dir::File| Self::parse(file.path(), file.contents());
        MANIFESTS.files().map(move |file| parse(file).unwrap_or_else(|error| panic!("{error}")))
    }

    /// `name` is a built-in manifest's, or the path of a TOML file.
    pub fn find(name: &str) -> Result<Self> {
        let path = Path::new(name);
        if path.extension().is_some_and(|extension| extension == "toml") {
            return Self::parse(path, &fs::read(path).at(path)?);
        }
        Self::built_in().find(|dataset| dataset.name == name).ok_or_else(|| {
            let names: Vec<String> = Self::built_in().map(|dataset| dataset.name).collect();
            Error::Usage(format!("unknown dataset `{name}`; give a TOML manifest or one of: {}", names.join(", ")))
        })
    }

    fn parse(path: &Path, manifest: &[u8]) -> Result<Self> {
        let dataset: Self = toml::from_slice(manifest).map_err(|cause| Error::bad_file(path, cause))?;
        if dataset.files.is_empty() && dataset.releases.is_none() {
            return Err(Error::bad_file(path, "it has neither [[files]] nor [releases]"));
        }
        Ok(Self { name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), ..dataset })
    }

    /// Fills in the language, or the default one.
    pub fn in_language(mut self, language: Option<&str>) -> Result<Self> {
        let language = match (language, &self.language) {
            (None, None) => return Ok(self),
            (Some(_), None) => return Err(Error::Usage(format!("`{}` takes no --language", self.name))),
            (given, Some(default)) => given.unwrap_or(default).to_lowercase(),
        };
        if language.is_empty() || !language.bytes().all(|byte| byte.is_ascii_lowercase() || b"-_".contains(&byte)) {
            return Err(Error::Usage(format!("--language takes a code such as `de`, not `{language}`")));
        }
        self.urls().for_each(|url| *url = url.replace("{language}", &language.replace('-', "_")));
        Ok(Self { name: format!("{}-{language}", self.name), language: Some(language), ..self })
    }

    /// Puts `mirror` in place of each address's scheme and host.
    pub fn mirrored(mut self, mirror: &str) -> Self {
        for url in self.urls() {
            *url = format!("{}/{}", mirror.trim_end_matches('/'), url.splitn(4, '/').nth(3).unwrap_or(""));
        }
        self
    }

    fn urls(&mut self) -> impl Iterator<Item = &mut String> {
        self.files
            .iter_mut()
            .map(|file| &mut file.url)
            .chain(self.releases.iter_mut().map(|releases| &mut releases.url))
    }

    /// Makes sure that `folder` holds each file whole, and gives their paths. A release's parts are added to `files`.
    pub fn fetch(&mut self, folder: &Path, meters: Meters) -> Result<Vec<PathBuf>> {
        fs::create_dir_all(folder).at(folder)?;
        if let Some(releases) = self.releases.take() {
            self.files.extend(releases.parts_for(folder)?);
        }
        self.files.iter().map(|file| fetch_file(file, folder, meters)).collect()
    }
}

/// One that is there already is not fetched.
fn fetch_file(file: &RemoteFile, folder: &Path, meters: Meters) -> Result<PathBuf> {
    let path = file.path_in(folder)?;
    if !path.exists() {
        download::download(file, None, &path, meters)?;
    } else if let Some(cause) = download::mismatch(file, &path)? {
        return Err(Error::bad_file(&path, format!("{cause}; remove it to fetch it again")));
    }
    file.unpack.iter().try_for_each(|inner| unpack::unpack(&path, Path::new(inner), folder))?;
    Ok(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn built_in_manifests_are_complete() {
        for mut dataset in Dataset::built_in().map(|dataset| dataset.in_language(None).unwrap()) {
            let is_secure = dataset.urls().all(|url| url.starts_with("https://") && !url.contains('{'));
            let Dataset { name, description, credit, licence, format, usage, files, .. } = dataset;
            assert!([description, credit, licence, format, usage].iter().all(|text| !text.is_empty()), "{name}");
            assert!(is_secure, "{name}");
            assert!(files.iter().flat_map(|file| &file.sha256).all(|sum| sum.len() == 64), "{name}");
        }
    }
}
