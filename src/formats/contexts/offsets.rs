//! Finds a target word from the offset that a set gives for it.

use std::ops::Range;

/// The bytes of the word that a set says is at byte `near`. Many published offsets are off, by quotes that were doubled
/// or by bytes counted as characters; then it is the word that starts most like the lemma, and the nearest such.
pub fn locate(context: &str, lemma: &str, near: usize) -> Range<usize> {
    let is_start =
        |&(at, letter): &(usize, char)| letter.is_alphanumeric() && !context[..at].ends_with(char::is_alphanumeric);
    let shared = |start: usize| {
        let pairs = context[start..].chars().zip(lemma.chars());
        pairs
            .take_while(|(written, wanted)| written.to_lowercase().eq([*wanted]))
            .map(|(written, _)| written.len_utf8())
            .sum::<usize>()
    };
    let fit =
        |&start: &usize| (start == near && shared(start) > 0, shared(start), std::cmp::Reverse(start.abs_diff(near)));
    let Some(start) = context.char_indices().filter(is_start).map(|(at, _)| at).max_by_key(fit) else { return 0..0 };
    let rest = context[start + shared(start)..].trim_start_matches(char::is_alphanumeric);
    start..context.len() - rest.len()
}

/// The byte at which a character starts.
pub fn byte_of(text: &str, character: usize) -> usize {
    text.char_indices().nth(character).map_or(text.len(), |(byte, _)| byte)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_offset_finds_the_nearest_form_of_the_word() {
        let context = "“Ways” we won: the way to win, anyway.";
        let found = |lemma, near| &context[locate(context, lemma, near)];
        assert_eq!(
            [found("way", 0), found("way", 22), found("win", 14), found("win", 15)],
            ["Ways", "way", "won", "win"]
        );
    }
}
