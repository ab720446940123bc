//! A dataset that is published anew from time to time, in parts that a list of checksums names, as Wikimedia's are:
//! https://wikitech.wikimedia.org/wiki/MediaWiki_Content_File_Exports

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use sensemill_base::{AtPath, Error, Result};
use serde::{Deserialize, Serialize};

use super::download::{self, RemoteFile};
use super::http;
use super::retry::{self, Setback};

/// In the dataset's folder: the date of the release that it holds, and below it that release's checksums.
const HELD: &str = ".release";

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Releases {
    /// A page that lists a folder `YYYY-MM-DD/` for each release.
    pub url: String,
    /// The list within such a folder, as `sha256sum` prints it. It appears when the release is complete.
    pub checksums: String,
}

impl Releases {
    /// Those of the release that `folder` holds some of, or else of the latest. Two releases would be every text twice.
    pub fn parts_for(&self, folder: &Path) -> Result<Vec<RemoteFile>> {
        let note = folder.join(HELD);
        let held = fs::read_to_string(&note).unwrap_or_default();
        if let Some((date, list)) = held.split_once('\n')
            && let Ok(parts) = self.parts(date, list)
            && paths(&parts, folder)?.iter().any(|path| download::is_begun(path))
        {
            return Ok(parts);
        }
        let (date, list) = self.latest()?;
        let parts = self.parts(&date, &list)?;
        let own = paths(&parts, folder)?;
        let is_rival = |path: &PathBuf| !own.contains(path) && own.iter().any(|it| it.extension() == path.extension());
        let mut found = folder
            .read_dir()
            .at(folder)?
            .flatten()
            .filter(|it| !it.file_name().as_encoded_bytes().starts_with(b"."))
            .map(|it| it.path());
        if let Some(rival) = found.find(is_rival) {
            let advice = "use the folder as it is, or remove the file to fetch that release";
            return Err(Error::bad_file(&rival, format!("it is no part of the release of {date}; {advice}")));
        }
        fs::write(&note, format!("{date}\n{list}")).at(&note).map(|()| parts)
    }

    /// Its date and its list.
    fn latest(&self) -> Result<(String, String)> {
        let page = read(&self.url)?.ok_or_else(|| retry::cannot_fetch(&self.url, "the server says 404 Not Found"))?;
        let dates: BTreeSet<&str> =
            page.split(|c: char| !c.is_ascii_digit() && c != '-').filter(|it| is_date(it)).collect();
        for date in dates.into_iter().rev() {
            if let Some(list) = read(&self.list_url(date))?.filter(|list| !list.trim().is_empty()) {
                return Ok((date.to_owned(), list));
            }
        }
        Err(retry::cannot_fetch(&self.url, format!("it lists no dated folder that holds {}", self.checksums)))
    }

    fn list_url(&self, date: &str) -> String {
        format!("{}/{date}/{}", self.url.trim_end_matches('/'), self.checksums)
    }

    fn parts(&self, date: &str, list: &str) -> Result<Vec<RemoteFile>> {
        let url = self.list_url(date);
        let folder = url.rsplit_once('/').map_or("", |split| split.0);
        let part = |(number, line): (u64, &str)| match line.trim().split_once(char::is_whitespace) {
            Some((sum, name)) if sum.len() == 64 && sum.bytes().all(|byte| byte.is_ascii_hexdigit()) => {
                let name = name.trim_start().trim_start_matches('*').trim_start_matches("./");
                Ok(RemoteFile { url: format!("{folder}/{name}"), sha256: Some(sum.to_owned()), unpack: None })
            }
            _ => Err(Error::bad_line(Path::new(&url), number, "expected a SHA-256 checksum and a file's name")),
        };
        (1..).zip(list.lines()).filter(|(_, line)| !line.trim().is_empty()).map(part).collect()
    }
}

fn paths(parts: &[RemoteFile], folder: &Path) -> Result<Vec<PathBuf>> {
    parts.iter().map(|part| part.path_in(folder)).collect()
}

fn is_date(text: &str) -> bool {
    text.split('-').map(str::len).eq([4, 2, 2])
}

/// None if the server has no such page.
fn read(url: &str) -> Result<Option<String>> {
    let agent = http::agent()?;
    retry::persist(url, || {
        let mut response = retry::send(agent.get(url))?;
        let broken = |cause: ureq::Error| Setback::Broken { cause: cause.to_string(), advanced: false };
        match response.status().as_u16() {
            200 => response.body_mut().read_to_string().map(Some).map_err(broken),
            404 => Ok(None),
            _ => Err(retry::cannot_fetch(url, retry::refusal(response.status())).into()),
        }
    })
}
