//! The prose of reStructuredText, as Sphinx projects write it.

use super::prose::Prose;
use super::tally::count_words;

/// Directives whose body is no prose. That of any other, such as `note` or `function`, is.
const HIDDEN: [&str; 17] = [
    "code",
    "code-block",
    "sourcecode",
    "parsed-literal",
    "literalinclude",
    "doctest",
    "testcode",
    "testoutput",
    "testsetup",
    "testcleanup",
    "productionlist",
    "math",
    "raw",
    "toctree",
    "index",
    "autosummary",
    "graphviz",
];

/// Whether a line is a directive or a link's target, which plain text never has.
pub fn is_markup(line: &str) -> bool {
    let rest = line.trim().strip_prefix(".. ").unwrap_or_default();
    directive(rest).is_some() || rest.starts_with('_') && rest.ends_with(':')
}

/// `note` for `note:: Mind this.`
fn directive(text: &str) -> Option<&str> {
    text.split(' ').next()?.strip_suffix("::").filter(|name| !name.is_empty())
}

pub fn read(text: &str, prose: &mut Prose) {
    let mut reader =
        Reader { prose, block: String::new(), line: 0, indent: 0, hidden: Hidden::Nothing, is_counted: false };
    text.lines().zip(0..).for_each(|(text, line)| reader.read_line(line, text));
    reader.end_block();
}

/// The lines that are code or a comment.
#[derive(Clone, Copy)]
enum Hidden {
    Nothing,
    IndentedBeyond(usize),
    UpToBlankLine,
}

struct Reader<'a, 'b> {
    prose: &'a mut Prose<'b>,
    /// With its inline markup, which may span lines.
    block: String,
    /// Where the block starts.
    line: u32,
    indent: usize,
    hidden: Hidden,
    /// Whether the hidden lines so far had a word.
    is_counted: bool,
}

impl Reader<'_, '_> {
    fn read_line(&mut self, line: u32, whole: &str) {
        let (text, indent) = (whole.trim(), whole.len() - whole.trim_start().len());
        match self.hidden {
            Hidden::IndentedBeyond(beyond) if text.is_empty() || indent > beyond => return self.leave_out(text),
            Hidden::UpToBlankLine if !text.is_empty() => return self.leave_out(text),
            _ => (self.hidden, self.is_counted) = (Hidden::Nothing, false),
        }
        let is_rule = !text.contains(char::is_alphanumeric) && text != "::";
        if let Some(rest) = text.strip_prefix(".. ").or((text == "..").then_some("")) {
            self.end_block();
            match directive(rest).filter(|name| !HIDDEN.contains(name)) {
                Some(name) => self.push(line, indent + ".. ".len(), &rest[name.len() + "::".len()..]),
                None => {
                    self.hidden = Hidden::IndentedBeyond(indent);
                    self.leave_out(&rest[directive(rest).map_or(0, str::len)..]);
                }
            }
        } else if text.starts_with(">>>") || text.starts_with("+-") && is_rule {
            // A session of the interpreter, or a grid table.
            self.end_block();
            self.hidden = Hidden::UpToBlankLine;
            self.leave_out(text);
        } else if is_rule {
            if self.block.ends_with("::") {
                self.hidden = Hidden::IndentedBeyond(self.indent);
            }
            self.end_block();
        } else if let Some(rest) = after_marker(text) {
            self.end_block();
            if text.starts_with(':') {
                self.prose.tally.leave_out(Prose::LABELS, &text[..text.len() - rest.len()]);
            }
            self.push(line, indent + text.len() - rest.len(), rest);
        } else {
            // A term above its definition is no part of that sentence.
            if indent > self.indent && self.block.split_whitespace().nth(3).is_none() {
                self.end_block();
            }
            self.push(line, indent, text);
        }
    }

    fn leave_out(&mut self, text: &str) {
        let words = count_words(text);
        let is_first = words > 0 && !std::mem::replace(&mut self.is_counted, true);
        self.prose.tally.add_with_words("code, comments and grid tables", is_first.into(), words);
    }

    fn push(&mut self, line: u32, indent: usize, text: &str) {
        if self.block.is_empty() {
            self.line = line;
        }
        self.indent = indent;
        self.block.extend([" ", text]);
    }

    fn end_block(&mut self) {
        let text = self.block.strip_suffix("::").map_or(self.block.clone(), |text| format!("{}:", text.trim_end()));
        self.prose.push(self.line, &without_inline_markup(&text));
        self.prose.end_block();
        self.block.clear();
    }
}

/// The text of a list's item, or of a field such as `:param size: In bytes.`
fn after_marker(text: &str) -> Option<&str> {
    let (first, rest) = text.split_once(' ')?;
    let is_number = first.strip_suffix('.').is_some_and(|number| number == "#" || number.parse::<u8>().is_ok());
    if is_number || ["*", "-", "+", "|"].contains(&first) {
        return Some(rest.trim_start());
    }
    let (name, rest) = text.strip_prefix(':')?.split_once(": ")?;
    (!name.contains('`')).then_some(rest.trim_start())
}

/// Leaves what a reader sees of emphasis, literals, roles and links.
fn without_inline_markup(text: &str) -> String {
    let (mut seen, mut rest) = (String::new(), text);
    loop {
        let (before, quoted) = rest.split_at(rest.find('`').unwrap_or(rest.len()));
        let mark = if quoted.starts_with("``") { "``" } else { "`" };
        let Some((inner, after)) = quoted.strip_prefix(mark).and_then(|quoted| quoted.split_once(mark)) else {
            return seen + &without_emphasis(rest);
        };
        seen += &without_emphasis(without_role(before));
        seen += if mark == "``" { inner } else { label(inner) };
        rest = after.trim_start_matches('_');
    }
}

fn without_emphasis(text: &str) -> String {
    text.replace("\\ ", "").replace(['*', '\\'], "")
}

/// `See ` for `See :py:func:`.
fn without_role(text: &str) -> &str {
    let before = text.trim_end_matches(|letter: char| letter.is_ascii_alphanumeric() || ":-".contains(letter));
    let role = text[before.len()..].find(':').filter(|_| text.ends_with(':'));
    role.map_or(text, |at| &text[..before.len() + at])
}

/// `title` for `title <target>`, and `join` for `~os.path.join`.
fn label(reference: &str) -> &str {
    match (reference.strip_suffix('>').and_then(|rest| rest.rsplit_once('<')), reference.strip_prefix('~')) {
        (Some((title, _)), _) => title.trim_end(),
        (None, Some(path)) => path.rsplit('.').next().unwrap_or(path),
        (None, None) => reference.trim_start_matches(['!', '.']),
    }
}
