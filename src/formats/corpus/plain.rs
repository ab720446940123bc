//! Plain text.

use super::paragraphs::Paragraphs;
use crate::text::Shard;

pub fn read_lines(text: &str, paragraphs: &mut Paragraphs) {
    text.lines().zip(0..).for_each(|(text, line)| paragraphs.push(line, text));
}

/// The runs of lines that start in a piece, after a blank line or at the top of the file.
pub fn count_blocks(shard: &Shard, opens_file: bool) -> usize {
    let first = shard.spans.first().is_some_and(|span| opens_file || span.line > 0);
    usize::from(first) + shard.spans.windows(2).filter(|pair| pair[1].line > pair[0].line + 1).count()
}
