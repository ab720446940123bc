//! Key files: an instance's id and its sense keys on each line.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use sensemill_base::{Error, Result};

use crate::formats::input::{files_beside, for_each_line};
use crate::formats::resource::plain::plain_name;

/// Each instance's sense keys, of which there is at least one.
pub type Keys = BTreeMap<String, Vec<String>>;

/// Reads `id key...`, and Senseval's `document id key... !! comment`. A line with no key abstains.
pub fn read_keys(path: &Path) -> Result<Keys> {
    let mut all = Keys::new();
    for_each_line(path, |line| {
        let fields: Vec<&str> = line.split("!!").next().unwrap_or_default().split_whitespace().collect();
        let (names, keys) =
            fields.split_at(fields.iter().position(|field| field.contains('%')).unwrap_or(fields.len()));
        match (names, keys) {
            ([] | [_] | [_, _], []) => Ok(()),
            ([id] | [_, id], keys) if keys.iter().all(|key| key.contains('%')) => {
                let before = all.insert((*id).to_owned(), keys.iter().map(|&key| key.to_owned()).collect());
                before.map_or(Ok(()), |_| Err(format!("the instance `{id}` has a line already")))
            }
            _ => Err("expected an instance's id and its sense keys, such as `d000.s000.t000 refer%2:32:01::`".into()),
        }
    })?;
    if all.is_empty() {
        Err(Error::bad_file(path, "no line has a sense key, such as `refer%2:32:01::`"))
    } else {
        Ok(all)
    }
}

/// The keys of `NAME.data.xml` are in `NAME.gold.key.txt`, compressed or not. The coarse-grained task names its own
/// `dataset21.test.key`.
pub fn key_file_beside(data: &Path) -> Option<PathBuf> {
    let name = plain_name(data);
    let stem = name.strip_suffix(".xml")?;
    let own = format!("{}.gold.key.txt", stem.strip_suffix(".data").unwrap_or(stem));
    let files = files_beside(data);
    let named = |is_wanted: &dyn Fn(&str) -> bool| files.iter().find(|path| is_wanted(&plain_name(path))).cloned();
    named(&|name| name == own).or_else(|| named(&|name| name.ends_with(".test.key") && !stem.ends_with(".data")))
}
