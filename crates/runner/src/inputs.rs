//! The user's files: found, hashed, and put in an order that does not depend on their names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use sensemill_base::{AtPath, Error, Map, Result};
use serde::{Deserialize, Serialize};

use super::digest::{self, Hashes};
use super::layout;
use super::request::CORPUS;

pub type Files = BTreeMap<String, Vec<InputFile>>;

#[derive(Clone, Serialize, Deserialize)]
pub struct InputFile {
    pub path: PathBuf,
    /// Of the content, in hexadecimal.
    pub hash: String,
    pub bytes: u64,
    /// Its path from the folder that was given, or from the one that holds all that were. A manifest does not keep it.
    #[serde(skip)]
    pub name: String,
}

/// By what a manifest keeps.
impl PartialEq for InputFile {
    fn eq(&self, other: &Self) -> bool {
        (&self.path, &self.hash, self.bytes) == (&other.path, &other.hash, other.bytes)
    }
}

impl InputFile {
    /// The files of a corpus as a run would find them, in the order of their paths and with no hashes.
    pub fn of_corpus(given: &[PathBuf]) -> Result<Vec<Self>> {
        let given = given.iter().map(|path| std::path::absolute(path).at(path)).collect::<Result<Vec<_>>>()?;
        locate(CORPUS, &given, Path::new(""))
    }

    /// The hash that a file has now.
    pub fn hash_of(path: &Path) -> Result<String> {
        digest::of_file(path)
    }

    /// What a reader may choose a format by: the extension, and the one before it if the file is compressed.
    pub fn extensions(&self) -> String {
        let extension = |path: &Path| path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let last = extension(&self.path);
        if self.is_compressed() { format!("{}.{last}", extension(&self.path.with_extension(""))) } else { last }
    }

    pub(super) fn is_compressed(&self) -> bool {
        self.path
            .extension()
            .is_some_and(|last| ["gz", "zst", "bz2", "xz"].iter().any(|known| last.eq_ignore_ascii_case(known)))
    }
}

pub fn fingerprint(files: &[InputFile], reads_names: bool) -> String {
    if reads_names {
        return digest::of_value(&files.iter().map(|file| (&file.hash, &file.name)).collect::<Vec<_>>());
    }
    digest::of_value(&files.iter().map(|file| (&file.hash, file.extensions())).collect::<Vec<_>>())
}

/// Each input's files, with their sizes but as yet no hashes.
pub fn locate_all(given: &BTreeMap<String, Vec<PathBuf>>, out: &Path) -> Result<Files> {
    given.iter().map(|(name, patterns)| Ok((name.clone(), locate(name, patterns, out)?))).collect()
}

pub fn hash_all(mut located: Files, hashes: &Hashes) -> Result<Files> {
    for files in located.values_mut() {
        files.par_iter_mut().with_max_len(1).try_for_each(|file| hashes.of(&file.path).map(|hash| file.hash = hash))?;
        files.sort_by_cached_key(|file| (file.hash.clone(), file.extensions()));
    }
    Ok(located)
}

/// Each of `given` is an absolute path to a file or a folder, or a glob. A file that several of them name counts once.
///
/// What lies in the output folder is no corpus, unless it is named from within that folder, as with `--out .`.
pub fn locate(input: &str, given: &[PathBuf], out: &Path) -> Result<Vec<InputFile>> {
    let (out, mut paths) = (out.canonicalize().ok().filter(|_| input == CORPUS), Vec::new());
    let mut root = None::<PathBuf>;
    for pattern in given {
        // What exists is taken as it is written, brackets and all.
        let (base, mut found) = (pattern.ancestors().find(|path| path.exists()).unwrap_or(Path::new("")), Vec::new());
        for path in matches(pattern, base)? {
            walk(&path, &mut found)?;
        }
        let folder = if base.is_dir() { base } else { base.parent().unwrap_or(base) };
        root = Some(root.map_or(folder.to_owned(), |root| common_folder(&root, folder)));
        let base = base.canonicalize().unwrap_or_default();
        if found.is_empty() && Some(&base) != out.as_ref() {
            return Err(Error::bad_file(pattern, "no files found"));
        }
        if let Some(out) = out.as_ref().filter(|&out| base == *out || !base.starts_with(out)) {
            leave_out(out, &mut found);
        }
        paths.extend(found.into_iter().map(|file| file.path));
    }
    if let Some(pattern) = given.first().filter(|_| paths.is_empty()) {
        return Err(Error::bad_file(pattern, "no files found outside --out, which is never read as corpus"));
    }
    paths.sort_unstable();
    paths.dedup();
    let describe = |path: PathBuf| {
        if path.to_str().is_none() {
            return Err(Error::bad_file(&path, "the name is not UTF-8; rename the file"));
        }
        let name = root.as_ref().and_then(|root| path.strip_prefix(root).ok()).unwrap_or(&path).display().to_string();
        Ok(InputFile { hash: String::new(), bytes: path.metadata().at(&path)?.len(), name, path })
    };
    paths.into_iter().map(describe).collect()
}

fn common_folder(one: &Path, other: &Path) -> PathBuf {
    one.components().zip(other.components()).take_while(|(a, b)| a == b).map(|(step, _)| step).collect()
}

struct Found {
    path: PathBuf,
    is_link: bool,
}

/// Resolves each folder once, as there may be very many files.
fn leave_out(out: &Path, files: &mut Vec<Found>) {
    let (is_inside, mut folders) =
        (|path: &Path| path.canonicalize().is_ok_and(|it| it.starts_with(out)), Map::default());
    files.retain(|Found { path, is_link }| {
        let folder = path.parent().unwrap_or(path);
        let is_in_folder = *folders.entry(folder.as_os_str().to_owned()).or_insert_with(|| is_inside(folder));
        !(is_in_folder || *is_link && is_inside(path))
    });
}

fn matches(pattern: &Path, base: &Path) -> Result<Vec<PathBuf>> {
    let rest = pattern.strip_prefix(base).expect("an ancestor is a prefix").to_string_lossy();
    if !rest.contains(['*', '?', '[']) {
        return pattern.metadata().at(pattern).map(|_| vec![pattern.to_owned()]);
    }
    let full = Path::new(&glob::Pattern::escape(&base.to_string_lossy())).join(&*rest);
    let found = glob::glob(&full.to_string_lossy())
        .map_err(|cause| Error::Usage(format!("{} is not a valid glob: {}", pattern.display(), cause.msg)))?;
    let mut paths: Vec<PathBuf> = found.collect::<Result<_, _>>().map_err(|cause| Error::bad_file(pattern, cause))?;
    let mut seen = Map::default();
    let mut is_left_out = |step: &Path| *seen.entry(step.to_owned()).or_insert_with(|| is_left_out(step));
    paths.retain(|path| !path.ancestors().take_while(|&step| step != base).any(&mut is_left_out));
    Ok(paths)
}

fn walk(root: &Path, files: &mut Vec<Found>) -> Result<()> {
    // The listing says what is a plain file, and those need no look of their own.
    let is_wanted = |entry: &walkdir::DirEntry| {
        let is_plain = entry.file_type().is_file() && !entry.path_is_symlink();
        entry.depth() == 0 || !if is_plain { has_left_out_name(entry.path()) } else { is_left_out(entry.path()) }
    };
    for entry in walkdir::WalkDir::new(root).follow_links(true).into_iter().filter_entry(is_wanted) {
        match entry {
            Err(cause) if cause.depth() > 0 && cause.path().is_some_and(is_left_out) => {}
            Err(cause) => {
                let path = cause.path().unwrap_or(root);
                // It may stand for a disk that is not mounted, so it is not passed over.
                let dangling = path.read_link().ok().filter(|_| !path.exists());
                return Err(match (dangling, cause.io_error()) {
                    (Some(target), _) => Error::bad_file(
                        path,
                        format!("it links to {}, which does not exist; mend or delete it", target.display()),
                    ),
                    (None, Some(fault)) => Error::bad_file(path, fault),
                    (None, None) => Error::bad_file(path, &cause),
                });
            }
            Ok(entry) if entry.file_type().is_file() => {
                files.push(Found { is_link: entry.path_is_symlink(), path: entry.into_path() })
            }
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => {
                return Err(Error::bad_file(entry.path(), "a pipe or device cannot be read twice; save it to a file"));
            }
        }
    }
    Ok(())
}

fn is_left_out(path: &Path) -> bool {
    has_left_out_name(path) || layout::is_our_link(path) || layout::is_our_folder(path)
}

/// Hidden files, and what Hadoop, Spark, Dask and Delta keep beside their data.
fn has_left_out_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    [".", "_committed_", "_started_"].iter().any(|start| name.starts_with(start))
        || ["_SUCCESS", "_metadata", "_common_metadata", "_temporary", "_spark_metadata", "_delta_log"]
            .contains(&&*name)
}
