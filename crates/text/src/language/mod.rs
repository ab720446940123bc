//! What is particular to a language. Each has one file in `languages/`, which is compiled in.

mod grammar;
mod inflection;
mod patterns;
pub mod template;
mod word_list;

use std::sync::{LazyLock, OnceLock};

use include_dir::{Dir, File, include_dir};
use serde::Deserialize;

pub use grammar::Grammar;
pub use inflection::{Inflection, Plurals};
pub use patterns::{Pattern, PatternSet};
pub use word_list::WordList;

use super::normal::{folded, is_apostrophe, normal};
use super::periods::Periods;

static FOLDER: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../languages");

/// The code of the file that holds for any language, which ISO 639 calls "undetermined".
const ANY: &str = "und";

/// All that the methods know of a language. What its file leaves out is empty.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    /// Whether "I" is the capital of "ı".
    dotless_i: bool,
    /// What is cut off the end of a word. Each holds an apostrophe.
    pub clitics: WordList,
    /// What is always cut off the start of a word. Each ends in an apostrophe.
    elisions: WordList,
    /// The words before which the head of a term stands.
    pub prepositions: WordList,
    /// The words that make a term a list.
    pub coordinators: WordList,
    /// The words that add nothing to a phrase's meaning.
    pub function_words: WordList,
    /// Words of an open class that say nothing of their context.
    pub light_words: WordList,
    /// The words for 1, for 2, and so on.
    numbers: Vec<WordList>,
    /// Frequent words that other languages lack.
    pub telltale_words: WordList,
    pub plurals: Plurals,
    pub(crate) inflection: Inflection,
    pub(crate) abbreviations: Abbreviations,
    /// `abbreviations`, made ready for text that has no model.
    #[serde(skip)]
    pub(crate) periods: OnceLock<Periods>,
    pub(crate) affixes: Affixes,
    pub(crate) capitals: Capitals,
    #[serde(flatten)]
    pub patterns: PatternSet,
}

/// Without their last period.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Abbreviations {
    pub leading: WordList,
    pub numbered: WordList,
    pub other: WordList,
}

/// How a new word is spelled that a line's end has broken next to one of these, which are listed as `pre-` or `-ness`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Affixes {
    pub hyphenated: WordList,
    pub solid: WordList,
}

/// What tells an acronym from a word that is shouted.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Capitals {
    /// Pronouns that in capitals are mostly acronyms.
    pub acronyms: WordList,
    /// Short words that in capitals are mostly shouted.
    pub shouted: WordList,
    /// Forms of the verbs that an adjective may follow.
    pub copulas: WordList,
}

/// A file is parsed when its language is first asked for.
struct Shipped {
    code: &'static str,
    file: &'static File<'static>,
    language: OnceLock<Language>,
}

static SHIPPED: LazyLock<Vec<Shipped>> = LazyLock::new(|| {
    let ship = |file: &'static File| {
        let code = file.path().to_str()?.strip_suffix(".toml")?;
        Some(Shipped { code, file, language: OnceLock::new() })
    };
    FOLDER.files().filter_map(ship).collect()
});

impl Shipped {
    fn language(&self) -> &Language {
        self.language.get_or_init(|| {
            let parsed = toml::from_slice(self.file.contents());
            let mut language: Language = parsed.unwrap_or_else(|cause| panic!("languages/{}.toml: {cause}", self.code));
            if language.patterns.is_empty() && self.code != ANY {
                language.patterns.extend(Language::any().patterns.clone());
            }
            language
        })
    }
}

impl Language {
    /// The language of an ISO 639 code. One that has no file of its own is `any`.
    pub fn of(code: &str) -> &'static Self {
        SHIPPED.iter().find(|shipped| shipped.code == code).map_or_else(Self::any, Shipped::language)
    }

    /// What holds when the language is unknown.
    pub fn any() -> &'static Self {
        SHIPPED.iter().find(|shipped| shipped.code == ANY).expect("it has a file").language()
    }

    /// The language of WordNet and of the shipped model.
    pub fn english() -> &'static Self {
        static ENGLISH: LazyLock<&Language> = LazyLock::new(|| Language::of("en"));
        &ENGLISH
    }

    /// The digit that a folded word or Roman numeral stands for.
    pub fn digit(&self, word: &str) -> Option<char> {
        let roman = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"].iter().position(|&it| it == word);
        let place = roman.or_else(|| self.numbers.iter().position(|words| words.contains(word)))?;
        char::from_digit(place as u32 + 1, 10)
    }

    /// The languages that have a file, with their codes.
    pub fn all() -> impl Iterator<Item = (&'static str, &'static Self)> {
        SHIPPED.iter().filter(|shipped| shipped.code != ANY).map(|shipped| (shipped.code, shipped.language()))
    }

    /// The normal form in lower case, as the tables spell a word of this language.
    pub fn fold(&self, text: &str) -> String {
        if self.dotless_i { folded(&normal(text).replace('I', "ı")) } else { folded(text) }
    }

    /// Whether its file says all that there is to know of its cuts and abbreviations, so that a model learns none.
    pub(crate) fn is_cut_by_rule(&self) -> bool {
        !self.clitics.is_empty()
    }

    /// The length of the listed elision that the text starts with, if it does.
    pub(crate) fn elision_len(&self, text: &str) -> Option<usize> {
        (!self.elisions.is_empty()).then_some(())?;
        let (at, mark) = text.char_indices().find(|&(_, c)| !c.is_alphabetic() || is_apostrophe(c))?;
        let len = at + mark.len_utf8();
        (is_apostrophe(mark) && self.elisions.contains(&folded(&text[..len]))).then_some(len)
    }

    /// The length of what precedes the word's clitic, if it has one.
    pub(crate) fn host_len(&self, word: &str) -> Option<usize> {
        let (before, after) = word.rsplit_once(is_apostrophe)?;
        self.clitics.iter().find_map(|clitic| {
            let (start, end) = clitic.split_once('\'')?;
            let (host, rest) = before.split_at_checked(before.len().checked_sub(start.len())?)?;
            (!host.is_empty() && rest.eq_ignore_ascii_case(start) && after.eq_ignore_ascii_case(end))
                .then_some(host.len())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_file_is_sound_and_a_slip_in_one_is_refused() {
        let first = |language: &Language| language.patterns.hypernym_patterns().next().unwrap().name.clone();
        let with_own = Language::all().filter(|(_, language)| first(language) != first(Language::of("xx")));
        assert_eq!(Vec::from_iter(with_own.map(|(code, _)| code)), ["de", "en", "es", "fr", "it", "nl", "pt", "ru"]);
        assert!(toml::from_str::<Language>("clitic = \"'s\"").is_err());
    }

    #[test]
    fn the_capital_of_a_dotless_i_depends_on_the_language() {
        assert_eq!(["IŞIK", "Işık", "İyi"].map(|word| Language::of("tr").fold(word)), ["ışık", "ışık", "iyi"]);
        assert_eq!(["Iris", "İris"].map(|word| Language::english().fold(word)), ["iris", "iris"]);
    }

    #[test]
    fn a_term_has_its_head_where_its_language_puts_it() {
        for (code, term, head) in [
            ("fr", "personne morale", Some("personne")),
            ("fr", "responsable du traitement", Some("responsable")),
            ("es", "buena fe", Some("fe")),
            ("nl", "chronisch hartfalen", Some("hartfalen")),
            ("ru", "железная дорога", Some("дорога")),
            ("sv", "juridisk person", None),
        ] {
            assert_eq!(Language::of(code).patterns.grammar.head_of(term), head);
        }
    }

    #[test]
    fn both_numbers_of_a_noun_meet() {
        let plurals = &Language::english().plurals;
        assert_eq!(Vec::from_iter(plurals.singulars("ponies")), ["ponie", "poni", "pony"]);
        assert_eq!(Vec::from_iter(plurals.of("pony")), ["ponys", "ponyes", "ponies"]);
        for [one, many] in [["pony", "ponies"], ["movie", "movies"], ["fox", "foxes"], ["glass", "glasses"]] {
            assert_eq!(plurals.stem(one.into()), plurals.stem(many.into()));
        }
        assert_ne!(plurals.stem("optics".into()), plurals.stem("optic".into()));
    }
}
