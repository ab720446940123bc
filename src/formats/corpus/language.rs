//! Tells whether a corpus is plainly in another language than the model's, from a sample taken before any parsing.

use std::path::Path;

use sensemill_base::Set;
use sensemill_text::{Language, folded};
use whatlang::Lang;

use super::options::Options;
use super::paragraphs::Paragraphs;
use super::tally::Tally;
use super::{decode, open};

/// The corpus is sampled at this many evenly spaced bytes; each adds `POINT_BYTES` from the start of its file.
const POINTS: u64 = 16;
const POINT_BYTES: usize = 1 << 18;
const PASSAGES_A_POINT: usize = 4;
const PASSAGE_BYTES: usize = 600;
/// Lists, code and repeated phrases have few distinct words, and fool the detector.
const LEAST_DISTINCT_WORDS: usize = 25;

/// Each ISO 639-3 code that the detector knows, followed by its ISO 639-1 code.
const CODES: &str = "afr af aka ak amh am ara ar aze az bel be ben bn bul bg cat ca ces cs cmn zh cym cy dan da deu de \
    ell el eng en epo eo est et fin fi fra fr guj gu heb he hin hi hrv hr hun hu hye hy ind id ita it jav jv jpn ja \
    kan kn kat ka khm km kor ko lat la lav lv lit lt mal ml mar mr mkd mk mya my nep ne nld nl nob no ori or pan pa \
    pes fa pol pl por pt ron ro rus ru sin si slk sk slv sl sna sn spa es srp sr swe sv tam ta tel te tgl tl tha th \
    tuk tk tur tr ukr uk urd ur uzb uz vie vi yid yi zul zu";

fn code_pairs() -> impl Iterator<Item = (&'static str, &'static str)> {
    CODES.split(' ').step_by(2).zip(CODES.split(' ').skip(1).step_by(2))
}

fn short_code(lang: Lang) -> &'static str {
    code_pairs().find(|pair| pair.0 == lang.code()).map_or(lang.code(), |pair| pair.1)
}

/// The short code for `EN`, `en-GB`, `eng` or `English`; `None` for what cannot name a language.
pub fn code(name: &str) -> Option<String> {
    let name = name.split(['-', '_']).next()?.to_lowercase();
    let long =
        Lang::all().iter().find(|lang| lang.eng_name().to_lowercase() == name).map_or(&*name, |lang| lang.code());
    let code = code_pairs().find(|pair| pair.0 == long).map_or(long, |pair| pair.1);
    (matches!(code.len(), 2 | 3) && code.bytes().all(|byte| byte.is_ascii_lowercase())).then(|| code.to_owned())
}

/// Text that is not in the expected language.
pub struct Foreign<'a> {
    /// The commonest other language, by name and code, and a file that has it.
    pub name: &'static str,
    pub code: &'static str,
    pub file: &'a Path,
    /// The part of the sample that is surely in other languages.
    pub share: f64,
}

impl Foreign<'_> {
    /// Whether the corpus as a whole is in this language.
    pub fn is_the_language(&self) -> bool {
        self.share >= 0.75
    }
}

/// A sample of `files`, which have their sizes. One that cannot be read adds nothing: parsing it will say why.
pub fn passages<'a>(files: &[(&'a Path, u64)], options: &Options) -> Vec<(String, &'a Path)> {
    let total = files.iter().map(|file| file.1).sum::<u64>().max(1);
    let points_below = |bytes: u64| (bytes * POINTS + total / 2) / total;
    let (mut before, mut passages) = (0, Vec::new());
    for &(file, bytes) in files {
        let points = (points_below(before + bytes) - points_below(before)) as usize;
        before += bytes;
        if points > 0 {
            let sample = sample(file, points, options).unwrap_or_default();
            passages.extend(sample.into_iter().map(|passage| (passage, file)));
        }
    }
    passages
}

pub fn find_foreign<'a>(passages: &[(String, &'a Path)], expected: &str) -> Option<Foreign<'a>> {
    let expected = code_pairs().find(|pair| pair.1 == expected).and_then(|pair| Lang::from_code(pair.0))?;
    let foreign: Vec<(Lang, &Path)> =
        passages.iter().filter_map(|(text, file)| Some((other_language(text, expected)?, *file))).collect();
    let &(lang, file) = foreign.iter().max_by_key(|one| foreign.iter().filter(|other| other.0 == one.0).count())?;
    Some(Foreign {
        name: lang.eng_name(),
        code: short_code(lang),
        file,
        share: foreign.len() as f64 / passages.len() as f64,
    })
}

/// Evenly spaced passages of running text. Text that comes with its tags has none.
fn sample(file: &Path, points: usize, options: &Options) -> Option<Vec<String>> {
    let options = Options { piece_bytes: points * POINT_BYTES, ..options.clone() };
    let mut piece =
        open::pieces(file, &options).ok()?.next()?.ok().filter(|piece| !piece.context.format.is_tagged())?;
    let mut paragraphs = Paragraphs::default();
    decode::running(&mut piece, &options, &mut paragraphs, &mut Tally::new(true)).ok()?;
    let bytes: usize = paragraphs.texts().map(str::len).sum();
    let count = (bytes / PASSAGE_BYTES).clamp(1, points * PASSAGES_A_POINT);
    let (mut passages, mut offset, stride) = (vec![String::new(); count], 0, bytes.div_ceil(count).max(1));
    for word in paragraphs.texts().flat_map(str::split_whitespace) {
        if offset % stride < 2 * PASSAGE_BYTES {
            passages[offset / stride % count].extend([&word[..word.floor_char_boundary(PASSAGE_BYTES)], " "]);
        }
        offset += word.len() + 1;
    }
    Some(passages)
}

fn other_language(passage: &str, expected: Lang) -> Option<Lang> {
    let info = whatlang::detect(passage).filter(|info| info.is_reliable() && info.lang() != expected)?;
    if !info.script().langs().contains(&expected) {
        return Some(info.lang());
    }
    let words: Vec<&str> = passage.split(' ').collect();
    let distinct: Set<&str> = words.iter().copied().filter(|word| word.chars().all(char::is_alphabetic)).collect();
    // Text full of Latin terms or foreign names still has its own function words.
    let own = &Language::of(short_code(expected)).telltale_words;
    let is_expected = words.iter().filter(|word| own.contains(&folded(word))).count() * 40 > words.len();
    (distinct.len() >= LEAST_DISTINCT_WORDS && !is_expected).then_some(info.lang())
}
