//! A sketch's relations, by name and in plain words.

use sensemill_base::{Error, Result};
use sensemill_text::Relation;

use crate::build::index::Dictionary;
use crate::counts::{Dependency, Role, Tie};

/// For each relation: the words that depend on a word by it, and those that the word depends on.
const HEADINGS: &[[&str; 3]] = &[
    ["acl", "verbs that describe it", "nouns that it describes, as a verb"],
    ["acl:relcl", "verbs of its relative clauses", "nouns with it in a relative clause"],
    ["advcl", "verbs of its adverbial clauses", "verbs with it in an adverbial clause"],
    ["advmod", "adverbs that modify it", "words that it modifies, as an adverb"],
    ["amod", "adjectives that modify it", "nouns that it modifies, as an adjective"],
    ["appos", "words in apposition to it", "words that it is in apposition to"],
    ["aux", "its auxiliaries", "verbs with it as auxiliary"],
    ["case", "its prepositions", "words with it as preposition"],
    ["cc", "its conjunctions", "words that it adds to a list"],
    ["ccomp", "verbs of its complement clauses", "words with it in a complement clause"],
    ["compound", "nouns that modify it", "nouns that it modifies, as a noun"],
    ["compound:prt", "its particles", "verbs with it as particle"],
    ["conj", "words in a list with it", "words in a list with it"],
    ["cop", "its copulas", "predicates with it as copula"],
    ["csubj", "verbs of its subject clauses", "words with it in a subject clause"],
    ["det", "its determiners", "nouns with it as determiner"],
    ["flat", "later parts of its name", "names that it is part of"],
    ["iobj", "its indirect objects", "verbs with it as indirect object"],
    ["mark", "words that introduce its clause", "verbs of the clauses that it introduces"],
    ["nmod", "nouns that depend on it", "nouns that it depends on"],
    ["nmod:poss", "its possessors", "what it possesses"],
    ["nsubj", "its subjects", "verbs and predicates with it as subject"],
    ["nummod", "numbers that count it", "nouns that it counts"],
    ["obj", "its objects", "verbs with it as object"],
    ["obl", "nouns that tell its circumstances", "verbs whose circumstances it tells"],
    ["xcomp", "its complements", "words with it as complement"],
];

/// Its name, such as `-obj`, and its heading.
pub fn describe(tie: Tie, dictionary: &Dictionary) -> Result<(String, String)> {
    let role = tie.role(|word| dictionary.spelling(word))?;
    Ok((role.name(), heading(role)))
}

fn heading(role: Role) -> String {
    let listed =
        |name: &str, column: usize| HEADINGS.iter().find(|row| row[0] == name).map(|row| row[column].to_owned());
    match role {
        Role::Dependent(Dependency::Preposition(word)) => format!("it {word} …"),
        Role::Head(Dependency::Preposition(word)) => format!("… {word} it"),
        Role::Dependent(Dependency::Relation(name)) => listed(name, 1).unwrap_or(format!("words that are its {name}")),
        Role::Head(Dependency::Relation(name)) => listed(name, 2).unwrap_or(format!("words with it as {name}")),
        Role::Before => "words before it".into(),
        Role::After => "words after it".into(),
        Role::Near => "words near it".into(),
    }
}

/// By its name or its heading.
pub fn parse(typed: &str, dictionary: &Dictionary) -> Result<Tie> {
    let typed = typed.trim().replace("...", "…");
    let prepositions = [
        typed.strip_prefix("it ").and_then(|it| it.strip_suffix(" …")),
        typed.strip_prefix("… ").and_then(|it| it.strip_suffix(" it")),
    ];
    let dependencies = Relation::ALL.iter().map(|&relation| relation.into());
    let dependencies = dependencies.chain(prepositions.into_iter().flatten().map(Dependency::Preposition));
    let mut roles = dependencies.flat_map(|it| [Role::Dependent(it), Role::Head(it)]).chain(Role::POSITIONS);
    let role = roles.find(|&role| heading(role) == typed).unwrap_or(Role::parse(&typed));
    Tie::of_role(role, |word| dictionary.word(word))?.ok_or_else(|| {
        Error::Usage(format!(
            "there is no relation `{typed}`; `sensemill sketch` names a word's, such as `amod`, `-obj` or `prep_of`"
        ))
    })
}
