//! The pieces by which a term is matched, whatever tokens a tokenizer has made of them.

use super::language::Language;
use super::normal::{is_hyphen, is_word_char};

/// Visits each run of letters and digits of a folded text, and each other character but for spaces. "crohn's" has the
/// same parts as "crohn 's", and "d.c." as "d.c .".
pub fn term_parts(text: &str, mut visit: impl FnMut(&str)) {
    if !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return visit(text);
    }
    for word in text.split_whitespace() {
        // Only English has a clitic that takes a letter from its host.
        let (host, clitic) = word.split_at(Language::english().host_len(word).unwrap_or(word.len()));
        for mut rest in [host, clitic] {
            while let Some(first) = rest.chars().next() {
                let len = rest.find(|c| !is_word_char(c)).unwrap_or(rest.len()).max(first.len_utf8());
                match &rest[..len] {
                    _ if is_hyphen(first) => visit("-"),
                    // Which "i" a capital stands for depends on the language.
                    part if part.contains('ı') => visit(&part.replace('ı', "i")),
                    part => visit(part),
                }
                rest = &rest[len..];
            }
        }
    }
}
