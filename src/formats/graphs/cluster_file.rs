//! Clusters to score, and gold classes: watset-java's files, our JSON, and the two layouts of frames that Triframes has.

use std::path::Path;

use sensemill_base::{Error, Interner, Result};
use sensemill_text::normal;
use serde::Deserialize;

use crate::formats::delimited::Sheet;
use crate::formats::input::{for_each_line, open_text, read_head};
use crate::graph::Clusters;
use crate::wordnet::word_of;

pub const ROLES: [&str; 3] = ["verb", "subject", "object"];
/// How Triframes begins the list of each role.
const LISTS: [&str; 3] = ["Predicates", "Subjects", "Objects"];
const EXPECTED: &str = "expected a number, a size and the members between tabs, as `sensemill cluster` writes";

/// Clusters of words; or frames, whose items are a word in a role.
#[derive(Default)]
pub struct NamedClusters {
    pub names: Interner,
    pub clusters: Clusters,
    pub are_frames: bool,
    open: Vec<u32>,
}

impl NamedClusters {
    /// Adds an item to the cluster that `end_cluster` will close.
    pub fn add(&mut self, name: &str) {
        self.open.push(self.names.intern(name));
    }

    /// `role` is one of `ROLES`.
    pub fn add_in_role(&mut self, role: &str, word: &str) {
        self.are_frames = true;
        self.add(&format!("{role}\t{}", word_of(word)));
    }

    pub fn end_cluster(&mut self) {
        self.clusters.push(self.open.drain(..));
    }

    pub fn role_of(name: &str) -> Option<&str> {
        Some(name.split_once('\t')?.0)
    }

    fn read_frame_line(&mut self, line: &str) -> Result<(), String> {
        let list = line.split_once(':').and_then(|(head, words)| {
            Some((ROLES.iter().zip(LISTS).find(|(_, start)| head.starts_with(start))?.0, words))
        });
        match (&line.trim_end().split('\t').map(str::trim).collect::<Vec<_>>()[..], list) {
            ([heading], _) if heading.starts_with('#') => self.end_cluster(),
            ([_], Some((role, words))) => members(words).for_each(|word| self.add_in_role(role, word)),
            (&[subject, verb, object], _) => {
                ROLES.iter().zip([verb, subject, object]).for_each(|(role, word)| self.add_in_role(role, word));
            }
            _ => return Err("expected a subject, a verb and an object between tabs".into()),
        }
        Ok(())
    }

    fn read_row(&mut self, row: &[&str]) -> Result<(), String> {
        if matches!(row, [comment] if comment.starts_with('#')) {
            return Ok(());
        }
        let (size, list) = size_and_members(row).ok_or(EXPECTED)?;
        members(list).for_each(|word| self.add(word));
        if self.open.len() > size {
            let way_out = "if a name holds a comma and a space, use the output of `cluster --json`";
            return Err(format!("the size is {size}, but the members are {}; {way_out}", self.open.len()));
        }
        self.end_cluster();
        Ok(())
    }

    fn read_json(&mut self, path: &Path) -> Result<()> {
        #[derive(Deserialize)]
        struct Cluster {
            members: Vec<String>,
        }
        let clusters = serde_json::from_reader::<_, Vec<Cluster>>(open_text(path)?);
        for cluster in clusters.map_err(|cause| Error::bad_file(path, cause))? {
            cluster.members.iter().for_each(|name| self.add(&normal(name)));
            self.end_cluster();
        }
        Ok(())
    }
}

fn size_and_members<'a>(row: &[&'a str]) -> Option<(usize, &'a str)> {
    let [_, size, list, rest @ ..] = row else { return None };
    Some((size.parse().ok().filter(|_| rest.concat().is_empty())?, list))
}

/// Some programs leave a comma after the last.
fn members(list: &str) -> impl Iterator<Item = &str> {
    list.strip_suffix(',')
        .filter(|rest| !rest.ends_with(", "))
        .unwrap_or(list)
        .split(", ")
        .map(str::trim)
        .filter(|word| !word.is_empty())
}

pub fn read_clusters(path: &Path) -> Result<NamedClusters> {
    let (mut read, head) = (NamedClusters::default(), read_head(path)?);
    let mut headings = head.lines().map(str::trim).take_while(|line| line.is_empty() || line.starts_with('#'));
    if headings.any(|heading| heading.starts_with("# Cluster ") || heading.contains(" FEE ")) {
        for_each_line(path, |line| read.read_frame_line(line))?;
        read.end_cluster();
    } else if head.trim_start().starts_with('[') {
        read.read_json(path)?;
    } else if let Some((sheet, ())) = Sheet::headed_or_bare(path, |_| None, |row| size_and_members(row).map(drop))? {
        sheet.for_each_row(|row| read.read_row(row))?;
    } else if !head.trim().is_empty() {
        return Err(Error::bad_file(path, EXPECTED));
    }
    if read.clusters.is_empty() { Err(Error::bad_file(path, "the file holds no clusters")) } else { Ok(read) }
}
