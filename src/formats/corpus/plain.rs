//! Plain text: a paragraph a line, hard-wrapped, or Leipzig's numbered sentences.

use sensemill_text::Shard;

use super::paragraphs::Paragraphs;
use super::{Fault, Options, Tally};

pub fn read_lines(text: &str) -> Paragraphs {
    let mut paragraphs = Paragraphs::default();
    text.lines().zip(0..).for_each(|(text, line)| paragraphs.push(line, text));
    paragraphs
}

/// The runs of lines that start in a piece, after a blank line or at the top of the file.
pub fn count_blocks(shard: &Shard, opens_file: bool) -> usize {
    let first = shard.spans.first().is_some_and(|span| opens_file || span.line > 0);
    usize::from(first) + shard.spans.windows(2).filter(|pair| pair[1].line > pair[0].line + 1).count()
}

pub fn read_wrapped(text: &str) -> Paragraphs {
    let mut paragraphs = Paragraphs::default();
    unwrap(text, |line, paragraph| paragraphs.push(line, paragraph));
    paragraphs
}

/// Visits each run of lines as one, with the number of its first.
pub fn unwrap(text: &str, mut visit: impl FnMut(u32, &str)) {
    let (mut paragraph, mut first) = (String::new(), 0);
    for (text, line) in text.lines().map(str::trim).chain([""]).zip(0..) {
        if text.is_empty() {
            visit(first, &paragraph);
            paragraph.clear();
            first = line + 1;
            continue;
        }
        // Wrapping programs also break "well-known" after its hyphen.
        let at_hyphen = paragraph.strip_suffix('-').is_some_and(|before| before.ends_with(char::is_alphanumeric));
        paragraph.extend([if at_hyphen { "" } else { " " }, text]);
    }
}

/// Whether most line ends are a wrapping program's: in mid-sentence, and where the next word would not have fitted.
pub fn is_wrapped(text: &str) -> bool {
    const WIDTHS: std::ops::RangeInclusive<usize> = 30..=160;
    let lines: Vec<&str> = text.lines().take(1000).map(str::trim_end).collect();
    let breaks = lines.windows(2).filter(|pair| !pair[0].is_empty() && !pair[1].is_empty());
    let length = |text: &str| text.chars().count();
    let mut lengths: Vec<usize> = breaks.clone().map(|pair| length(pair[0])).collect();
    lengths.sort_unstable();
    let Some(&width) = lengths.get(lengths.len() * 9 / 10).filter(|width| WIDTHS.contains(width)) else { return false };
    let is_forced = |pair: &&[&str]| {
        let ends_sentence =
            pair[0].trim_end_matches(['"', '\'', ')', '”', '’', '»']).ends_with(['.', '!', '?', '…', '。']);
        !ends_sentence && length(pair[0]) + pair[1].split_whitespace().next().map_or(0, length) + 3 >= width
    };
    // Titles and queries have no full stop at all, and their lengths may happen to be alike.
    let has_sentences = lines.iter().any(|line| line.contains(['.', '!', '?', '。']));
    has_sentences && breaks.filter(is_forced).count() * 5 > lengths.len() * 3
}

pub fn leipzig_fields(line: &str) -> Option<(&str, &str)> {
    let (number, sentence) = line.split_once('\t')?;
    (number.trim().parse::<u64>().is_ok() && !sentence.trim_end().contains('\t')).then_some((number.trim(), sentence))
}

/// Each line is a document, whose id is its number.
pub fn read_leipzig(text: &str, options: &Options, tally: &mut Tally) -> Result<Paragraphs, Fault> {
    let mut paragraphs = Paragraphs::default();
    for (text, line) in text.lines().zip(0..).filter(|(text, _)| !text.trim().is_empty()) {
        match leipzig_fields(text) {
            Some((number, sentence)) => paragraphs.push_record(line, number, sentence, options, tally)?,
            None => tally.reject(line, "malformed lines", "a Leipzig line is a number, a tab and a sentence")?,
        }
    }
    Ok(paragraphs)
}
