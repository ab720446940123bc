//! How the spellings of two words are related.

/// What two words have left once their common start and end are taken off, with the letter that follows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Alternation<'a>([&'a str; 2], Option<char>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Likeness<'a> {
    /// "e-mail" and "email".
    Spacing,
    /// One letter inside the word, or two that change places: "colour" and "color", "centre" and "center".
    Letter(Alternation<'a>),
    /// "lab" and "laboratory".
    Clipping,
    Initials,
    /// One word under two prefixes or modifiers: "edible" and "inedible", "first round" and "second round".
    Contrast,
    None,
}

const BREAKS: [char; 3] = [' ', '-', '.'];

pub fn likeness<'a>(a: &'a str, b: &'a str) -> Likeness<'a> {
    let [short, long] = if (a.len(), a) <= (b.len(), b) { [a, b] } else { [b, a] };
    if short.contains(char::is_numeric) || long.contains(char::is_numeric) {
        return Likeness::None;
    }
    if letters(short).eq(letters(long)) {
        return Likeness::Spacing;
    }
    if is_acronym(short, long) {
        return Likeness::Initials;
    }
    let start = common_bytes(short.chars(), long.chars());
    let end = common_bytes(short[start..].chars().rev(), long[start..].chars().rev());
    let [ours, theirs] = [short, long].map(|word| &word[start..word.len() - end]);
    let lengths = [ours, theirs].map(|part| part.chars().count());
    let shared = short.chars().count() - lengths[0];
    let one_letter = end > 0 && lengths[0] <= 1 && lengths[1] <= 1;
    let swapped = lengths == [2, 2] && ours.chars().eq(theirs.chars().rev());
    if shared >= 4 && start > 0 && (one_letter || swapped) {
        Likeness::Letter(Alternation([ours.min(theirs), ours.max(theirs)], short[short.len() - end..].chars().next()))
    } else if start == short.len() && shared >= 3 && lengths[1] >= 3 && !theirs.contains(BREAKS) {
        // A shorter remainder is mostly a suffix, as in "reformer".
        Likeness::Clipping
    } else if end == short.len() || short[short.len() - end..].contains(BREAKS) {
        Likeness::Contrast
    } else {
        Likeness::None
    }
}

fn letters(word: &str) -> impl Iterator<Item = char> {
    word.chars().filter(|letter| !BREAKS.contains(letter))
}

fn common_bytes(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).map(|(letter, _)| letter.len_utf8()).sum()
}

/// Words of up to three letters, such as "of" and "and", may go without an initial.
fn is_acronym(short: &str, long: &str) -> bool {
    let mut initials = letters(short).peekable();
    long.contains(' ')
        && !short.contains(' ')
        && letters(short).nth(1).is_some()
        && long
            .split([' ', '-'])
            .all(|word| initials.next_if(|&letter| word.starts_with(letter)).is_some() || word.chars().count() <= 3)
        && initials.next().is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn likeness_tells_variants_from_lookalikes() {
        let letter = |parts, next| Likeness::Letter(Alternation(parts, next));
        let cases = [
            ("e-mail", "email", Likeness::Spacing),
            ("colour", "color", letter(["", "u"], Some('r'))),
            ("centre", "center", letter(["er", "re"], None)),
            ("матрас", "матрац", Likeness::None),
            ("тоннель", "туннель", letter(["о", "у"], Some('н'))),
            ("laboratory", "lab", Likeness::Clipping),
            ("fbi", "federal bureau of investigation", Likeness::Initials),
            ("fb", "federal bureau of investigation", Likeness::None),
            ("inedible", "edible", Likeness::Contrast),
            ("first-round", "second-round", Likeness::Contrast),
            ("reform", "reformer", Likeness::None),
            ("cat", "cut", Likeness::None),
            ("apollo 11", "apollo 12", Likeness::None),
        ];
        for (a, b, expected) in cases {
            assert_eq!((likeness(a, b), likeness(b, a)), (expected, expected), "{a} {b}");
        }
    }
}
