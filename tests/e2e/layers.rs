//! Imports point down, as `docs/architecture.md` says, and the clients have only the public API.

use std::path::Path;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const CLIENTS: [&str; 2] = ["cli", "serve"];

struct Source {
    path: String,
    /// The module of `src/` that it lies in.
    module: String,
    text: String,
}

fn read(path: &str) -> String {
    std::fs::read_to_string(Path::new(ROOT).join(path)).unwrap()
}

fn sources() -> Vec<Source> {
    let files = walkdir::WalkDir::new(Path::new(ROOT).join("src")).into_iter().map(|entry| entry.unwrap().into_path());
    let source = |file: std::path::PathBuf| {
        let path = file.strip_prefix(ROOT).unwrap().display().to_string();
        Source { module: first_name(&path["src/".len()..]).to_owned(), text: without_comments(&read(&path)), path }
    };
    files.filter(|file| file.is_file()).map(source).filter(|it| !["lib", "main"].contains(&&*it.module)).collect()
}

fn without_comments(text: &str) -> String {
    text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//")).collect()
}

fn first_name(text: &str) -> &str {
    text.trim_start().split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap()
}

/// The name after each `crate::`, or each name of a group.
fn imports(text: &str) -> impl Iterator<Item = &str> {
    text.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(group) => {
            group.split('}').next().unwrap().split(',').map(first_name).filter(|it| !it.is_empty()).collect()
        }
        None => vec![first_name(rest)],
    })
}

/// The row of a module in the table of layers. A name that `lib.rs` exports has none.
fn layer(page: &str, name: &str) -> Option<usize> {
    let section = page.split("\n## ").find(|section| section.starts_with("Layers")).unwrap();
    let mut rows = section.lines().filter(|line| line.starts_with("| `"));
    rows.position(|row| row.split('|').nth(1).unwrap().contains(&format!("`{name}`")))
}

#[test]
fn no_module_imports_from_a_layer_above_it() {
    let (page, mut checked) = (read("docs/architecture.md"), 0);
    for Source { path, module, text } in sources() {
        let own = layer(&page, &module).unwrap_or_else(|| panic!("`{module}` has no layer"));
        for imported in imports(&text) {
            // The public names come from every layer, so they are for the top one alone.
            assert!(layer(&page, imported).unwrap_or(0) >= own, "{path} imports `{imported}`");
            checked += 1;
        }
    }
    assert!(checked > 100);
}

#[test]
fn the_clients_reach_builds_only_through_the_public_api() {
    let facade = read("src/lexicon/facade.rs");
    let private: Vec<_> =
        facade.split("pub(crate) fn ").skip(1).map(|rest| format!(".{}(", first_name(rest))).collect();
    assert!(private.contains(&".tables(".into()));
    let closed = ["run", "stages", "eval", "export", "lexicon", "build", "schemas"];
    for Source { path, text, .. } in sources().into_iter().filter(|it| CLIENTS.contains(&&*it.module)) {
        assert_eq!(imports(&text).find(|name| closed.contains(name)), None, "{path}");
        assert!(!text.contains("sensemill_runner") && !text.contains("sensemill_table"), "{path}");
        let mut lines = text.lines().filter(|line| line.to_lowercase().contains("lexicon"));
        assert_eq!(lines.find(|line| private.iter().any(|call| line.contains(call))), None, "{path}");
    }
}

#[test]
fn only_the_command_line_knows_clap_and_no_query_knows_the_runner() {
    for Source { path, module, text } in sources() {
        assert!(module == "cli" || !text.contains("clap::"), "{path}");
        assert!(module != "lexicon" || !text.contains("sensemill_runner"), "{path}");
    }
}
