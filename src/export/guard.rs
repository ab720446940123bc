//! Writes a result, but never over what the command reads, nor into a build.

use std::fs::{File, Metadata, Permissions};
use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;

use sensemill_base::{AtPath, Error, Map, Result, Set};
use sensemill_runner::{Request, check_outside_stores};
use sensemill_table::Matrix;

use crate::build::Build;

/// The kernel's own limit.
const MOST_LINKS: u32 = 40;

/// The device and the inode, which every link to a file and every spelling of its path share.
type Identity = (u64, u64);

/// Refuses to write over some inputs, or into any build's store or tables.
#[derive(Debug, Default)]
pub struct Guard {
    read: Vec<PathBuf>,
    /// Listed only when a file is to be replaced, as a corpus may have millions.
    inputs: OnceLock<Map<Identity, PathBuf>>,
}

impl Guard {
    /// Each of `read` is a file, a folder of files, or a build's folder, which stands for the build's inputs.
    pub fn sparing<P: Into<PathBuf>>(read: impl IntoIterator<Item = P>) -> Self {
        Self { read: read.into_iter().map(Into::into).collect(), inputs: OnceLock::new() }
    }

    /// Fails if a file or a folder may not be written at `path`.
    pub fn check(&self, path: &Path) -> Result<()> {
        self.allowed_place(path).map(drop)
    }

    /// Gives `write` the file, or else standard output, unbuffered and with its name for errors.
    ///
    /// A file is replaced only when the new one is whole, so a failure leaves nothing for make to trust. A link stays a
    /// link, and a pipe or a device is written as it is.
    pub fn write<T>(&self, file: Option<&Path>, write: impl FnOnce(&Path, &mut dyn Write) -> Result<T>) -> Result<T> {
        let Some(path) = file else { return flushed(Path::new("standard output"), std::io::stdout().lock(), write) };
        let place = self.allowed_place(path)?;
        let permissions = match path.metadata() {
            Ok(old) if !old.is_file() => return flushed(path, File::create(path).at(path)?, write),
            Ok(old) => old.permissions(),
            Err(_) => Permissions::from_mode(0o666),
        };
        let draft =
            tempfile::Builder::new().permissions(permissions).tempfile_in(place.parent().unwrap_or(path)).at(path)?;
        let result = flushed(path, draft.as_file(), write)?;
        draft.persist(place).map_err(|failure| failure.error).at(path)?;
        Ok(result)
    }

    fn allowed_place(&self, path: &Path) -> Result<PathBuf> {
        let place = resolve(&std::path::absolute(path).at(path)?, &mut { MOST_LINKS });
        let refusal =
            |cause| Err(Error::Usage(format!("will not write {}: {cause}; choose another path", path.display())));
        if let Err(cause) = check_outside_stores(&place) {
            return Err(Error::Usage(format!("will not write {cause}")));
        }
        if let Some(owned) = place.ancestors().find(|step| belongs_to_a_build(step)) {
            return refusal(format!("{} belongs to a build", owned.display()));
        }
        let old = place.metadata().ok().filter(Metadata::is_file);
        match old.and_then(|old| self.inputs.get_or_init(|| inputs(&self.read)).get(&identity(&old))) {
            Some(input) => refusal(format!("it is an input, {}", input.display())),
            None => Ok(place),
        }
    }
}

fn flushed<T>(path: &Path, mut out: impl Write, write: impl FnOnce(&Path, &mut dyn Write) -> Result<T>) -> Result<T> {
    let result = write(path, &mut out)?;
    out.flush().at(path).map(|()| result)
}

/// Where an absolute path leads. Unlike `canonicalize`, it takes one whose end does not exist yet.
fn resolve(path: &Path, links_left: &mut u32) -> PathBuf {
    let mut place = PathBuf::new();
    for step in path.components() {
        match (step, place.join(step).read_link()) {
            (Component::ParentDir, _) => drop(place.pop()),
            (_, Ok(target)) if *links_left > 0 => {
                *links_left -= 1;
                place = resolve(&place.join(target), links_left);
            }
            _ => place.push(step),
        }
    }
    place
}

/// Whether this is a manifest or a table in a copy of a build that has no links into its store.
fn belongs_to_a_build(path: &Path) -> bool {
    let is_shown_by = |build: Build| {
        let table = if path.extension().is_some_and(|it| it == Matrix::EXTENSION) {
            path.file_stem()
        } else {
            path.file_name()
        };
        path.ends_with("manifest.json") || build.manifest().tables.keys().any(|name| table == Some(name.as_ref()))
    };
    path.parent().and_then(build_in).is_some_and(is_shown_by)
}

fn build_in(folder: &Path) -> Option<Build> {
    Build::find(folder).ok().flatten()
}

fn identity(file: &Metadata) -> Identity {
    (file.dev(), file.ino())
}

fn inputs(read: &[PathBuf]) -> Map<Identity, PathBuf> {
    let (mut files, mut builds) = (Vec::new(), Vec::new());
    for path in read {
        match build_in(path) {
            Some(build) => builds.push(build),
            None => files
                .extend(walkdir::WalkDir::new(path).follow_links(true).into_iter().flatten().map(|it| it.into_path())),
        }
    }
    let mut seen = Set::default();
    while let Some(build) = builds.pop() {
        if !seen.insert(build.folder().to_owned()) {
            continue;
        }
        // Only what the build has read counts, so that an export into a corpus's folder can be made again.
        files.extend(build.input_files());
        let Request { pipeline, inputs, .. } = build.request();
        let named: Vec<PathBuf> = inputs.into_values().flatten().chain([pipeline.into()]).collect();
        builds.extend(named.iter().filter_map(|path| build_in(path)));
        // A built-in pipeline's name is no path.
        files.extend(named.into_iter().filter(|path| path.is_absolute()));
    }
    files
        .into_iter()
        .chain(read.iter().cloned())
        .filter_map(|path| Some((identity(&path.metadata().ok()?), path)))
        .collect()
}
