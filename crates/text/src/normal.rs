//! The one normal form of text. What looks the same to a reader is the same word.

use std::borrow::Cow;

use unicode_normalization::char::{decompose_compatible, is_combining_mark};
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// The text with its case kept: composed, without invisible characters, with ligatures and full-width letters spelled
/// plainly, and with one apostrophe, one hyphen and one space for all their variants.
pub fn normal(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || text.chars().all(is_settled) {
        return text.into();
    }
    let mut plain = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            _ if is_apostrophe(c) => plain.push('\''),
            // A dash that stands alone is punctuation.
            '‒' | '–' | '−' if !plain.ends_with(char::is_alphanumeric) => plain.push(c),
            _ if is_hyphen(c) => plain.push('-'),
            _ if is_invisible(c, plain.chars().next_back()) => {}
            _ if is_glyph_variant(c) => decompose_compatible(c, |part| plain.push(part)),
            '\u{A0}' | '\u{2000}'..='\u{200B}' | '\u{202F}' | '\u{205F}' | '\u{3000}' => plain.push(' '),
            _ => plain.push(c),
        }
    }
    if is_nfc(&plain) { plain.into() } else { plain.nfc().collect() }
}

/// The normal form in lower case, as the tables spell a word. `Language::fold` adds what depends on the language.
pub fn folded(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let text = normal(text);
    // Unicode lowers "İ" to an "i" and a second dot, and so does text that another program has lowered.
    let lower = text.to_lowercase();
    let lower = if lower.contains('\u{307}') { lower.replace("i\u{307}", "i") } else { lower };
    if lower.chars().all(is_settled) || is_nfc(&lower) { lower } else { lower.nfc().collect() }
}

/// How a model files a normal form: in lower case, with every digit as 0, and quotes and dashes as on a typewriter.
pub(crate) fn model_key(form: &str) -> Cow<'_, str> {
    if form.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return form.into();
    }
    let mut normal = String::with_capacity(form.len());
    for c in form.chars() {
        match c {
            '0'..='9' => normal.push('0'),
            '\0'..='\x7F' => normal.push(c.to_ascii_lowercase()),
            '‘' | '’' => normal.push('\''),
            '“' | '”' | '„' | '«' | '»' => normal.push('"'),
            '‐' | '‑' | '–' | '−' => normal.push('-'),
            '—' => normal.push_str("--"),
            '…' => normal.push_str("..."),
            _ => normal.extend(c.to_lowercase()),
        }
    }
    normal.into()
}

/// The text without its acute accents.
pub(crate) fn unstressed(text: &str) -> String {
    if text.is_ascii() { text.into() } else { text.nfd().filter(|&c| c != '\u{301}').nfc().collect() }
}

/// Common characters that no context changes.
fn is_settled(c: char) -> bool {
    matches!(c, '\0'..='\x7F' | 'À'..='ı' | 'Ѐ'..='џ' | '\u{4E00}'..='\u{9FFF}')
}

/// Chinese characters and hiragana are written without spaces, so each is a token of its own.
pub(crate) fn is_word_char(c: char) -> bool {
    match c {
        '\0'..='\x7F' => c.is_ascii_alphanumeric(),
        '\u{3040}'..='\u{309F}' | '\u{3400}'..='\u{9FFF}' | '\u{20000}'..='\u{3FFFF}' => false,
        _ => c.is_alphanumeric() || is_combining_mark(c),
    }
}

pub(crate) fn is_apostrophe(c: char) -> bool {
    matches!(c, '\'' | '’' | '‘' | 'ʼ' | '´' | '＇')
}

pub(crate) fn is_hyphen(c: char) -> bool {
    matches!(c, '-' | '‐' | '‑' | '‒' | '–' | '−' | '﹣' | '－')
}

/// Ligatures, the presentation forms of Hebrew and Arabic, and letters and digits of another width.
fn is_glyph_variant(c: char) -> bool {
    matches!(c, 'Ĳ' | 'ĳ' | 'ſ' | '\u{FB00}'..='\u{FDEF}' | '\u{FE70}'..='\u{FEFC}' | '\u{FF66}'..='\u{FF9F}')
        || matches!(c, '０'..='９' | 'Ａ'..='Ｚ' | 'ａ'..='ｚ')
}

/// Whether a character shows nothing and means nothing after the visible character `before`.
pub(crate) fn is_invisible(c: char, before: Option<char>) -> bool {
    match c {
        '\u{AD}' | '\u{34F}' | '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{FEFF}' => true,
        '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{206F}' | '\u{FE00}'..='\u{FE0F}' => true,
        // It is the space between the words of Thai, Lao, Burmese and Khmer.
        '\u{200B}' => {
            !matches!(before, Some('\u{E00}'..='\u{EFF}' | '\u{1000}'..='\u{109F}' | '\u{1780}'..='\u{17FF}'))
        }
        // These are part of the spelling of Persian, of the scripts of India, and of emoji.
        '\u{200C}' | '\u{200D}' => {
            !matches!(before, Some('\u{600}'..='\u{DFF}' | '\u{2600}'..='\u{27BF}' | '\u{1F000}'..='\u{1FAFF}'))
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_looks_alike_is_spelled_alike() {
        for (written, expected) in [
            ("Waﬄe ﬁeld", "Waffle field"),
            ("li\u{AD}bra\u{200B}ry\u{2060}", "library"),
            ("D’Arcy dʼArc", "D'Arcy d'Arc"),
            ("X‑ray north–south", "X-ray north-south"),
            ("cafe\u{AD}\u{301}\u{A0}noir", "café noir"),
            ("ＤＮＡ２", "DNA2"),
        ] {
            assert_eq!(normal(written), expected);
            assert_eq!(normal(expected), expected);
        }
        assert_eq!(["İzmir", "I\u{307}zmir", "i\u{307}zmir", "Izmir"].map(folded), ["izmir"; 4]);
    }

    #[test]
    fn what_differs_stays_apart() {
        for text in ["m²", "a – b", "H₂O", "½", "œuvre", "Straße", "ılık", "می\u{200C}روم", "👩\u{200D}🔬", "。！"]
        {
            assert_eq!(normal(text), text);
        }
    }
}
