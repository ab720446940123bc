//! The treebank of each language that `fetch language` knows, and where its model is kept.

use std::path::PathBuf;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::formats::corpus::language;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    #[cfg_attr(not(feature = "fetch"), expect(dead_code))]
    release: String,
    treebanks: Vec<Treebank>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(not(feature = "fetch"), expect(dead_code))]
pub struct Treebank {
    pub code: String,
    pub language: String,
    pub name: String,
    files: String,
    pub licence: String,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    toml::from_str(include_str!("../../datasets/languages/treebanks.toml")).expect("a test reads the table")
});

impl Treebank {
    pub fn all() -> &'static [Self] {
        &TABLE.treebanks
    }

    /// By a code such as `fr`, `fra` or `fr-CA`, or by the language's English name.
    pub fn find(name: &str) -> Option<&'static Self> {
        let code = language::code(name).unwrap_or_default();
        // Norwegian's files start with another code than its own.
        let has_code = |it: &Self| it.code == code || it.files.split('_').next() == Some(&code);
        Self::all().iter().find(|it| has_code(it) || it.language.eq_ignore_ascii_case(name))
    }

    /// Its training file and its test file.
    #[cfg(feature = "fetch")]
    pub fn dataset(&self) -> super::datasets::Dataset {
        let (Self { language, name, files, licence, .. }, release) = (self, &TABLE.release);
        let repository = format!("UniversalDependencies/UD_{language}-{name}");
        let file = |part| super::download::RemoteFile {
            url: format!("https://raw.githubusercontent.com/{repository}/r{release}/{files}-ud-{part}.conllu"),
            sha256: None,
            unpack: None,
        };
        super::datasets::Dataset {
            name: format!("ud-{}-{release}", files.replace('_', "-")),
            description: format!("The {language} {name} treebank of Universal Dependencies {release}"),
            credit: format!("the treebank's authors and the UD contributors, named at https://github.com/{repository}"),
            licence: licence.clone(),
            files: ["train", "test"].map(file).into(),
            ..Default::default()
        }
    }
}

/// sensemill's folder in the user's cache, as the XDG Base Directory Specification places it.
pub fn cache() -> Option<PathBuf> {
    let given = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    Some(given.or_else(|| Some(std::env::home_dir()?.join(".cache")))?.join("sensemill"))
}

pub fn models() -> Option<PathBuf> {
    Some(cache()?.join("models"))
}

/// Where the model of a language is kept, whether or not it is there.
pub fn model_path(code: &str) -> Option<PathBuf> {
    Some(models()?.join(format!("{}.model", Treebank::find(code).map_or(code, |it| &it.code))))
}

/// What to tell a user who has no model for a language.
pub fn how_to_get(code: &str) -> String {
    match Treebank::find(code) {
        Some(Treebank { code, .. }) => format!("`sensemill fetch language {code}` gets one"),
        None => "`sensemill train` makes one from a treebank, for `--input model=FILE`".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_language_is_found_by_any_of_its_names() {
        let code = |name| Treebank::find(name).map(|it| &*it.code);
        assert_eq!(["fr", "FRA", "fr-CA", "french"].map(code), [Some("fr"); 4]);
        assert_eq!(["no", "nb", "Basque", "xx", ""].map(code), [Some("nb"), Some("nb"), Some("eu"), None, None]);
        assert!(Treebank::all().is_sorted_by(|a, b| a.code < b.code) && Treebank::all().len() >= 25);
    }
}
