//! Which words a short form stands for: the cheapest way to find its letters in the text before it.
//!
//! Schwartz and Hearst (2003) take the nearest letters. Here a word's first letter is preferred to an inner one, and a
//! word that gives no letter has a cost.

use sensemill_text::{Language, folded};

const NEVER: f32 = 100.0;
// The costs of a letter: right after the one before, further inside that word, or inside a word that gave none.
const NEXT_LETTER: f32 = 0.15;
const INNER_LETTER: f32 = 0.25;
const INNER_START: f32 = 1.3;
// The costs of a piece that gives no letter.
const SKIPPED_FUNCTION_WORD: f32 = 0.2;
const SKIPPED_SIGN: f32 = 0.4;
const SKIPPED_PART: f32 = 0.6;
const SKIPPED_WORD: f32 = 0.7;
// The costs of a letter that nothing gives.
const MISSING_DIGIT: f32 = 1.0;
const MISSING_PLURAL: f32 = 0.3;
const LATE_START: f32 = 0.3;
const COMMA: f32 = 0.6;
/// "SI" for "international system": the initials in another order.
const REORDERED: f32 = 1.2;
/// "DM2" for "type 2 diabetes mellitus".
const NUMBER_FIRST: f32 = 0.1;
/// The most that a match may cost: this, and so much for each letter.
const LIMIT: (f32, f32) = (0.9, 0.45);

/// What a word may be in a long form.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Content,
    Function,
    /// No long form reaches past it: a finite verb, say.
    Barrier,
}

/// A run of letters, or one digit.
struct Piece {
    start: usize,
    letters: Vec<char>,
    /// That of "three" or "III".
    digit: Option<char>,
    starts_word: bool,
    role: Role,
}

/// The place in `text` at which the long form that ends it starts, and how well it fits, from 0 to 1.
/// `role` is asked about a place in `text`.
pub fn long_form(
    short: &str,
    ends_in_plural: bool,
    text: &str,
    language: &Language,
    role: impl Fn(usize) -> Role,
) -> Option<(usize, f32)> {
    let letters = Vec::from_iter(folded(short).chars().filter(|letter| letter.is_alphanumeric()));
    let pieces = last_pieces(text, 2 * letters.len() + 4, language, role);
    let mut number_first = letters.clone();
    number_first.rotate_right(letters.iter().rev().take_while(|letter| letter.is_numeric()).count());
    let mut best: Option<(usize, f32)> = None;
    for (first, piece) in pieces.iter().enumerate().rev() {
        let rest = &text[piece.start..];
        if piece.role == Role::Barrier || rest.contains([';', ':', '=', '%', '—']) || rest.contains("--") {
            break;
        }
        let before = text[..piece.start].rsplit([' ', '/', '"', '“', '«']).next().and_then(|it| it.rsplit("--").next());
        let word_start = piece.start - before.map_or(0, str::len);
        let Some(start) = [word_start, piece.start].into_iter().find(|&start| is_balanced(&text[start..])) else {
            continue;
        };
        let long = &text[start..];
        let repeats_it = long.split(' ').any(|word| word.eq_ignore_ascii_case(short));
        if piece.role == Role::Function || long.len() <= short.len() + 1 || long.starts_with(['(', '[']) || repeats_it {
            continue;
        }
        let extras = if start < piece.start { LATE_START } else { 0.0 } + COMMA * long.matches(", ").count() as f32;
        let in_order = cost(&letters, ends_in_plural, &pieces[first..]) + extras;
        let reordered = if has_initials(&letters, &pieces[first..]) { REORDERED } else { NEVER };
        let numbered = if number_first == letters { NEVER } else { cost(&number_first, false, &pieces[first..]) };
        // A number that stands alone belongs to the word before it.
        let stands_alone = pieces.get(first + 1).is_some_and(|next| next.starts_word);
        let owner = pieces[..first].last().filter(|it| stands_alone && it.starts_word && it.role == Role::Content);
        let numbered_start = owner.map_or(start, |it| it.start);
        for (start, cost) in [(start, in_order.min(reordered)), (numbered_start, numbered + extras + NUMBER_FIRST)] {
            if best.is_none_or(|(_, least)| cost < least) {
                best = Some((start, cost));
            }
        }
    }
    let limit = match letters.len() {
        1 => f32::MIN_POSITIVE,
        count => (LIMIT.0 + LIMIT.1 * count as f32) * if short.contains(char::is_uppercase) { 1.0 } else { 0.5 },
    };
    best.filter(|&(_, cost)| cost <= limit).map(|(start, cost)| (start, 1.0 - cost / limit))
}

fn last_pieces(text: &str, most: usize, language: &Language, role: impl Fn(usize) -> Role) -> Vec<Piece> {
    let (mut pieces, mut end) = (Vec::new(), text.len());
    while let Some((at, last)) =
        text[..end].char_indices().rfind(|it| it.1.is_alphanumeric()).filter(|_| pieces.len() < most)
    {
        let start = if last.is_alphabetic() { text[..at].trim_end_matches(char::is_alphabetic).len() } else { at };
        let word = folded(&text[start..at + last.len_utf8()]);
        let starts_word = start == 0 || text[..start].ends_with([' ', '/']);
        pieces.push(Piece {
            start,
            letters: word.chars().collect(),
            digit: language.digit(&word),
            starts_word,
            role: role(start),
        });
        end = start;
    }
    pieces.reverse();
    pieces
}

fn is_balanced(text: &str) -> bool {
    text.matches(['(', '[']).count() == text.matches([')', ']']).count()
}

fn has_initials(letters: &[char], pieces: &[Piece]) -> bool {
    let initials = pieces.iter().filter(|piece| piece.role == Role::Content).filter_map(|piece| piece.letters.first());
    let (mut ours, mut theirs) = (Vec::from_iter(letters), Vec::from_iter(initials));
    ours.sort_unstable();
    theirs.sort_unstable();
    letters.len() > 2 && ours == theirs
}

/// `costs[n]` is the least for which the pieces so far give the first `n` letters.
fn cost(letters: &[char], ends_in_plural: bool, pieces: &[Piece]) -> f32 {
    let is_plural = |at: usize| ends_in_plural && at + 1 == letters.len();
    let mut costs = vec![NEVER; letters.len() + 1];
    costs[0] = 0.0;
    for (index, piece) in pieces.iter().enumerate() {
        let skipped = match piece {
            _ if index == 0 => NEVER,
            Piece { role: Role::Function, .. } => SKIPPED_FUNCTION_WORD,
            Piece { letters, .. } if letters.len() == 1 => SKIPPED_SIGN,
            Piece { starts_word: false, .. } => SKIPPED_PART,
            _ => SKIPPED_WORD,
        };
        let mut next = Vec::from_iter(costs.iter().map(|cost| cost + skipped));
        for from in (0..letters.len()).filter(|&from| costs[from] < NEVER) {
            if piece.digit == Some(letters[from]) {
                next[from + 1] = next[from + 1].min(costs[from]);
            }
            let at_start = (piece.letters.first() == Some(&letters[from])).then_some((0, 0.0));
            let inside = (index > 0 && piece.role == Role::Content).then_some((1, INNER_START));
            for (mut place, extra) in at_start.into_iter().chain(inside) {
                let mut cost = costs[from] + extra;
                for at in from..letters.len() {
                    let Some(gap) = piece.letters.iter().skip(place).position(|&it| it == letters[at]) else { break };
                    if at > from && !is_plural(at) {
                        cost += if gap == 0 { NEXT_LETTER } else { INNER_LETTER };
                    }
                    (place, next[at + 1]) = (place + gap + 1, next[at + 1].min(cost));
                }
            }
        }
        for at in 1..letters.len() {
            let missing = if is_plural(at) { MISSING_PLURAL } else { MISSING_DIGIT };
            if is_plural(at) || letters[at].is_numeric() {
                next[at + 1] = next[at + 1].min(next[at] + missing);
            }
        }
        costs = next;
    }
    costs[letters.len()]
}
