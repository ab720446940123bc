//! A list of terms, one a line.

use std::path::Path;

use super::input::for_each_line;
use crate::base::Result;
use crate::text::annotate;

/// The terms, lower-cased, with their tokens joined by single spaces as the corpus's are. `_` counts as a space.
/// Whatever follows a tab, a comma or a semicolon is another column of a table, and is left out.
pub fn read_terms(path: &Path) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    for_each_line(path, |line| {
        let term = line.split(['\t', ',', ';']).next().unwrap_or_default();
        lines.push(term.trim().trim_matches('"').replace('_', " ").to_lowercase());
        Ok(())
    })?;
    let shard = annotate(&lines.iter().map(String::as_str).collect::<Vec<_>>(), None);
    let forms = |spans: &[_]| {
        let tokens = spans.iter().flat_map(|span| shard.sentence(span).tokens);
        tokens.map(|&token| &shard.types.forms[token]).collect::<Vec<_>>().join(" ")
    };
    Ok(shard.spans.chunk_by(|a, b| a.line == b.line).map(forms).collect())
}
