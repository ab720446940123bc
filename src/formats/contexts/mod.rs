//! Lexical samples for word sense induction, as published: SemEval-2010 and 2013, TWSI and RUSSE.

mod key;
mod labelled;
mod offsets;
mod sample;
mod table;
mod xml;

use std::io::Read;
use std::path::{Path, PathBuf};

pub use key::write_key;
pub use sample::{Answers, Dataset, Instance, Labels, Related, Task};
use sensemill_base::{AtPath, Error, Map, Result};
pub use table::read_related;

use self::offsets::locate;
use self::table::name_of;
use super::input::{extension, files_in, open_bytes};

const MAX_ARCHIVE_BYTES: u64 = 1 << 30;

impl Dataset {
    /// `path` is the set's folder or archive, its table of contexts, or its gold key.
    pub fn read(path: &Path) -> Result<Self> {
        let mut dataset = if path.is_dir() {
            Self::of_folder(path)?
        } else if ["tar", "tgz"].contains(&extension(path).as_str()) {
            Self::of_archive(path)?
        } else if let Some(dataset) = table::read_dataset(path)? {
            dataset
        } else if let Some(dataset) = labelled::read(path)? {
            dataset
        } else {
            Self::of_key(path)?
        };
        if dataset.instances.is_empty() {
            return Err(Error::bad_file(path, "it holds no instance with a gold sense"));
        }
        dataset.sources.extend(path.is_file().then(|| path.to_owned()));
        dataset.instances.sort_by(|a, b| a.item.cmp(&b.item));
        Ok(dataset)
    }

    /// The instances of each item in turn.
    pub fn items(&self) -> impl Iterator<Item = &[Instance]> {
        self.instances.chunk_by(|a, b| a.item == b.item)
    }

    /// Keeps one item in `step`, starting with the one at `first`.
    pub fn thin(&mut self, first: usize, step: usize) {
        self.instances = self.items().skip(first).step_by(step).flatten().cloned().collect();
    }

    fn of_folder(folder: &Path) -> Result<Self> {
        let is_source = |file: &PathBuf| {
            ["all.key", "Dataset-TWSI", "train.csv"].iter().any(|start| name_of(file).starts_with(start))
        };
        let files = files_in(folder)?;
        let (plain, others): (Vec<_>, Vec<_>) = files.into_iter().partition(is_source);
        let archives = others.into_iter().filter(|file| extension(file) == "tar");
        match &if plain.is_empty() { archives.collect() } else { plain }[..] {
            [] => Err(Error::bad_file(folder, "it holds no `all.key`, `Dataset-TWSI*` or `train.csv`")),
            [source] => Self::read(source),
            sources => {
                let names: Vec<String> = sources.iter().map(|file| file.display().to_string()).collect();
                Err(Error::bad_file(folder, format!("it holds several sets; name one: {}", names.join(", "))))
            }
        }
    }

    fn of_archive(path: &Path) -> Result<Self> {
        let folder = tempfile::tempdir().at(&std::env::temp_dir())?;
        tar::Archive::new(open_bytes(path)?.take(MAX_ARCHIVE_BYTES)).unpack(&folder).at(path)?;
        let key = files_in(folder.path())?.into_iter().find(|file| name_of(file) == "all.key");
        Self::of_key(&key.ok_or_else(|| Error::bad_file(path, "the archive holds no `all.key`"))?)
    }

    /// The contexts lie where the publishers put them, a few folders above the key.
    fn of_key(path: &Path) -> Result<Self> {
        let mut instances = key::read(path)?;
        instances.retain(|instance| !instance.gold.is_empty());
        let is_graded =
            instances.iter().flat_map(|it| &it.gold).any(|(sense, weight)| sense.contains('%') || *weight != 1.0);
        let above = std::path::absolute(path).at(path)?;
        let mut places =
            above.ancestors().skip(1).take(4).flat_map(|it| [it.join("contexts/xml-format"), it.join("test_data")]);
        let mut contexts = Map::default();
        let mut sources = places.find(|place| place.is_dir()).map_or(Ok(Vec::new()), |place| files_in(&place))?;
        sources.retain(|file| extension(file) == "xml");
        for file in &sources {
            contexts.extend(xml::read(file)?);
        }
        for instance in &mut instances {
            if let Some((context, near)) = contexts.remove(&instance.id) {
                (instance.span, instance.context) = (locate(&context, &instance.word, near), context);
            }
        }
        let task = if is_graded { Task::SemEval2013 } else { Task::SemEval2010 };
        Ok(Self { task, instances, substitutes: Related::default(), sources })
    }
}

impl Answers {
    /// A SemEval key, or a table of contexts with its predictions filled in.
    pub fn read(path: &Path) -> Result<Self> {
        if let Some(answers) = table::read_answers(path)? {
            return Ok(answers);
        }
        let labels = key::read(path)?.into_iter().map(|line| ((line.item, line.id), line.gold)).collect();
        Ok(Self { labels, related: Related::default() })
    }

    pub fn of(&self, instance: &Instance) -> Option<&Labels> {
        self.labels.get(&(instance.item.clone(), instance.id.clone()))
    }
}
