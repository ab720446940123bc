//! Scripts that put no spaces between words. The tokenizer cannot find their words, so such text must come cut.

use super::normal::is_word_char;

pub const HOW_TO_SEGMENT: &str = "sensemill cannot cut text without spaces into words. Cut it first, as with jieba \
    (Chinese), MeCab (Japanese) or PyThaiNLP (Thai). Then give it a sentence a line, with spaces between the words and \
    `--set sentences.tokenized=true`, or as CoNLL-U, which keeps tags and dependencies";

/// No word of Thai and its neighbours is this long but for a few, and a clause is longer.
const MAX_WORD_LETTERS: usize = 20;

pub fn is_unsegmented_language(code: &str) -> bool {
    ["zh", "ja", "th", "lo", "km", "my"].contains(&code)
}

/// Whether most letters of the text would be misread: as a word each, or as a word for a whole clause.
pub fn is_unsegmented<'a>(texts: impl IntoIterator<Item = &'a str>) -> bool {
    let is_unspaced = |c: &char| matches!(c, '\u{E00}'..='\u{EFF}' | '\u{1000}'..='\u{109F}' | '\u{1780}'..='\u{17FF}');
    let (mut misread, mut words) = (0, 0);
    for run in texts.into_iter().flat_map(|text| text.split(|c: char| c.is_whitespace() || c == '\u{200B}')) {
        let alone = run.chars().filter(|&c| c.is_alphabetic() && !is_word_char(c)).count();
        let unspaced = run.chars().filter(is_unspaced).count();
        // Both sides count words, of about two characters in Chinese and five in Thai.
        match () {
            _ if alone > 0 => misread += alone.div_ceil(2),
            _ if unspaced > MAX_WORD_LETTERS => misread += unspaced / 5,
            _ => words += usize::from(run.contains(char::is_alphabetic)),
        }
    }
    misread > words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_unsegmented_when_most_of_it_would_be_misread() {
        for text in
            ["猫在睡觉。狗在叫。", "猫 在 睡觉 。", "私はLinuxを毎日使います。", "แมวกินปลาที่ตลาดทุกวันตอนเช้า และนอน"]
        {
            assert!(is_unsegmented([text]), "{text}");
        }
        for text in ["", "Beijing (北京) is a city.", "แมว\u{200B}กิน\u{200B}ปลา", "แมว กิน ปลา", "고양이가 잔다"]
        {
            assert!(!is_unsegmented([text]), "{text}");
        }
    }
}
