//! Groups a paragraph's tokens into sentences.

use super::periods::Periods;
use super::tokenizer::Tokens;

/// A longer run of tokens is cut here, which keeps every head within reach of `Link::head_offset`.
pub const MAX_SENTENCE_TOKENS: usize = 1000;

/// How many tokens of `text` make the sentence that starts with token number `start`.
pub fn sentence_len(text: &str, all: &Tokens, start: usize, periods: &Periods) -> usize {
    let tokens = &all.ranges[start..];
    let tokens = &tokens[..tokens.len().min(MAX_SENTENCE_TOKENS)];
    let form = |at: usize| &text[tokens[at].clone()];
    let is_attached = |at: usize| tokens[at - 1].end == tokens[at].start;
    for (at, token) in tokens.iter().enumerate() {
        if !matches!(text.as_bytes()[token.end - 1], b'.' | b'!' | b'?' | 0x80..) {
            continue;
        }
        let Some(word) = form(at).strip_suffix(['.', '!', '?', '…', '。', '！', '？', '।', '؟', '۔', '։', '።'])
        else {
            continue;
        };
        // French sets a space before its closing quote. German opens with that mark, and sets none after it.
        let is_spaced_closer =
            |at: usize| form(at) == "»" && !text[tokens[at].end..].starts_with(char::is_alphanumeric);
        let closers = (at + 1..tokens.len()).take_while(|&next| {
            is_attached(next) && (is_closer(form(next)) || all.is_mark(&tokens[next])) || is_spaced_closer(next)
        });
        let next = at + 1 + closers.count();
        if next == tokens.len() {
            break;
        }
        let rest = &text[tokens[next].start..];
        let is_end = if word.ends_with(char::is_alphanumeric) {
            periods.ends_sentence(word, rest)
        } else if form(at).starts_with(['。', '！', '？']) {
            true
        } else if is_attached(next) {
            form(at) == "." && next == at + 1 && rest.starts_with(char::is_uppercase)
        } else {
            // A small letter goes on with the sentence, unless the writer starts sentences with one.
            let first = rest.trim_start_matches(['(', '—', '–', '-', ' ']);
            !first.starts_with([',', ';', ':', ')', '.'])
                && (!first.starts_with(char::is_lowercase) || form(0).starts_with(char::is_lowercase))
        };
        // A list item's "1." is no sentence.
        if is_end && at > usize::from(form(0).starts_with(|c: char| c.is_ascii_digit())) {
            return next;
        }
    }
    tokens.len()
}

fn is_closer(form: &str) -> bool {
    form.starts_with(['"', '\'', ')', ']', '”', '“', '’', '»', '«', '」', '』', '）'])
}
