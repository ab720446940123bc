//! What the environment says of the model hub, read as `huggingface_hub` reads it in its `constants.py`.

use std::path::PathBuf;

const HUB: &str = "https://huggingface.co";

pub struct Settings {
    pub cache: PathBuf,
    pub endpoint: String,
    pub token: Option<String>,
    pub is_offline: bool,
}

type Variables<'a> = &'a dyn Fn(&str) -> Option<String>;

impl Settings {
    pub fn read(variable: Variables) -> Self {
        let first = |names: &[&str]| names.iter().find_map(|name| variable(name));
        let is_set = |names| first(names).is_some_and(|it| ["1", "on", "yes", "true"].contains(&&*it.to_lowercase()));
        let caches = variable("XDG_CACHE_HOME").unwrap_or_else(|| "~/.cache".into());
        let home = variable("HF_HOME").unwrap_or_else(|| format!("{caches}/huggingface"));
        let path = |names, name| expanded(&first(names).unwrap_or_else(|| format!("{home}/{name}")), variable);
        let endpoint = variable("HF_ENDPOINT").as_deref().unwrap_or(HUB).trim_end_matches('/').to_owned();
        // The token that a login stored is huggingface.co's, so a mirror gets only one that a variable gives.
        let stored = || std::fs::read_to_string(path(&["HF_TOKEN_PATH"], "token")).ok();
        let token = first(&["HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"]).or_else(|| (endpoint == HUB).then(stored)?);
        let token = token.map(|token| token.replace(['\r', '\n'], "").trim().to_owned());
        Self {
            cache: path(&["HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"], "hub"),
            token: token.filter(|token| !token.is_empty() && !is_set(&["HF_HUB_DISABLE_IMPLICIT_TOKEN"])),
            is_offline: is_set(&["HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"]),
            endpoint,
        }
    }
}

/// Fills in `~`, `$NAME` and `${NAME}`. A name that is not set stays as it is written.
fn expanded(path: &str, variable: Variables) -> PathBuf {
    let home = || variable("HOME").unwrap_or_else(|| std::env::home_dir().unwrap_or_default().display().to_string());
    let path = match path.strip_prefix('~') {
        Some(rest) if rest.is_empty() || rest.starts_with('/') => home() + rest,
        _ => path.to_owned(),
    };
    let fill = |piece: &str| {
        let plain = piece.split_at(piece.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(piece.len()));
        let (name, rest) = piece.strip_prefix('{').and_then(|braced| braced.split_once('}')).unwrap_or(plain);
        variable(name).map_or_else(|| format!("${piece}"), |value| value + rest)
    };
    let mut pieces = path.split('$');
    pieces.next().map(str::to_owned).into_iter().chain(pieces.map(fill)).collect::<String>().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From assignments between spaces.
    fn read(variables: &str) -> Settings {
        let all = format!("{variables} HOME=/home/ada DISK=/disk HF_ENDPOINT=http://127.0.0.1/");
        Settings::read(&|name| all.split(' ').find_map(|it| Some(it.strip_prefix(name)?.strip_prefix('=')?.into())))
    }

    #[test]
    fn paths_are_expanded_and_older_names_yield_to_newer_ones() {
        let cases = [
            ("", "/home/ada/.cache/huggingface/hub"),
            ("XDG_CACHE_HOME=~/c", "/home/ada/c/huggingface/hub"),
            ("XDG_CACHE_HOME=/c HF_HOME=$DISK/hf", "/disk/hf/hub"),
            ("HF_HOME=/hf HUGGINGFACE_HUB_CACHE=${DISK}2/$UNSET/a~$", "/disk2/$UNSET/a~$"),
            ("HUGGINGFACE_HUB_CACHE=/old HF_HUB_CACHE=~", "/home/ada"),
        ];
        for (variables, cache) in cases {
            assert_eq!(read(variables).cache, PathBuf::from(cache));
        }
        let old = read("HUGGING_FACE_HUB_TOKEN=old\r\n TRANSFORMERS_OFFLINE=Yes");
        assert_eq!((old.token.as_deref(), old.is_offline, &*old.endpoint), (Some("old"), true, "http://127.0.0.1"));
        let new = read("HUGGING_FACE_HUB_TOKEN=old HF_TOKEN=new TRANSFORMERS_OFFLINE=1 HF_HUB_OFFLINE=0");
        assert_eq!((new.token.as_deref(), new.is_offline), (Some("new"), false));
    }
}
