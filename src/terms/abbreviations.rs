//! The short forms that a text defines: "heart rate (HR)", and "HR (heart rate)".

use std::ops::Range;

use sensemill_text::{Language, Pos, Sentence, Shard, folded, normal};

use super::alignment::{Role, long_form};

const MAX_SHORT_LETTERS: usize = 12;
/// A long form in brackets fills them, but for an article.
const SPARE_BYTES: usize = 4;
/// Symbols of the SI. In brackets they say how a quantity is measured, and its name holds their letters by chance.
const UNITS: &str = "cm mm km nm pm kg mg ng pg ml mL dl dL ms ns min mol mmol mmHg kcal kJ kPa Pa Hz kHz mV mA kW";
/// A formula's brackets hold the letters before them too. So do those after an identifier, which is no long form.
const FORMULA: [char; 5] = ['\\', '^', '{', '}', '='];

#[derive(Clone, Debug)]
pub struct Defined {
    /// As they are written.
    pub short: String,
    pub long: String,
    /// The long form as the lexicon would spell it.
    pub word: String,
    /// How well the letters fit the words, from 0 to 1.
    pub fit: f32,
    /// Its place in the shard.
    pub sentence: usize,
}

/// In the order of the text.
pub fn find(shard: &Shard, language: &Language) -> Vec<Defined> {
    let closes = Vec::from_iter(shard.types.forms.iter().map(|form| form.contains([')', ']'])));
    let mut found = Vec::new();
    for (index, sentence) in shard.sentences().enumerate() {
        if sentence.tokens.iter().any(|&token| closes[token as usize]) {
            Text::new(sentence, language).find(index, &mut found);
        }
    }
    found
}

/// The lemmas around a sentence that tell its subject, each once.
pub fn clues(shard: &Shard, sentence: usize, reach: usize) -> Vec<&str> {
    let line = shard.spans[sentence].line;
    let near = shard.spans[sentence.saturating_sub(reach)..].iter().take(sentence.min(reach) + reach + 1);
    let tokens = near.filter(|span| span.line == line).flat_map(|span| &shard.tokens[span.range()]);
    let is_telling = |&&token: &&u32| {
        let pos = shard.types.pos[token as usize];
        (pos.is_nominal() || pos == Pos::Adj) && shard.types.words[token].contains(char::is_alphabetic)
    };
    let mut words = Vec::from_iter(tokens.filter(is_telling).flat_map(|&token| shard.types.words[token].split(' ')));
    words.sort_unstable();
    words.dedup();
    words
}

/// A short form as the lexicon spells it: "MAbs" is "mab".
pub fn short_word(short: &str, language: &Language) -> String {
    let is_acronym = |singular: &String| capitals(singular) > 1 && singular.len() + 1 == short.len();
    language.fold(&language.plurals.singulars(short).find(is_acronym).unwrap_or_else(|| short.into()))
}

/// What the ways to write one long form have in common.
pub fn meaning_key(long: &str, language: &Language) -> String {
    let long = language.fold(long);
    let words = long.split(' ').map(|word| word.split_once('\'').filter(|it| it.1.len() <= 1).map_or(word, |it| it.0));
    let parts = words.flat_map(super::frequencies::parts).filter(|part| !language.function_words.contains(part));
    let respelled = |part: &str| crate::taxonomy::spelling::respellings(part, language).next().unwrap_or(part.into());
    parts.map(|part| respelled(&language.plurals.stem(part.into()))).collect()
}

/// A sentence as it was written.
struct Text<'a> {
    sentence: Sentence<'a>,
    language: &'a Language,
    text: String,
    /// Where each token starts.
    starts: Vec<usize>,
}

impl<'a> Text<'a> {
    fn new(sentence: Sentence<'a>, language: &'a Language) -> Self {
        let (mut text, mut starts) = (String::with_capacity(8 * sentence.len()), Vec::with_capacity(sentence.len()));
        for at in 0..sentence.len() {
            starts.push(text.len());
            text.extend([&*normal(sentence.form(at)), if sentence.link(at).space_after { " " } else { "" }]);
        }
        Self { sentence, language, text, starts }
    }

    fn token_at(&self, place: usize) -> usize {
        self.starts.partition_point(|&start| start <= place) - 1
    }

    fn role(&self, place: usize) -> Role {
        let at = self.token_at(place);
        let form = self.sentence.form(at);
        // The "A" of "vitamin A" is no article, whatever its tag.
        let has_capital = at > 0 && form.starts_with(char::is_uppercase);
        match self.sentence.pos(at) {
            _ if has_capital => Role::Content,
            Pos::Aux | Pos::Pron => Role::Barrier,
            Pos::Adp | Pos::Det | Pos::Cconj | Pos::Part | Pos::Sconj => Role::Function,
            Pos::X if self.language.function_words.contains(&folded(form)) => Role::Function,
            _ => Role::Content,
        }
    }

    fn find(&self, sentence: usize, found: &mut Vec<Defined>) {
        let mut open = Vec::new();
        for (at, bracket) in self.text.match_indices(['(', '[', ')', ']']) {
            if matches!(bracket, "(" | "[") {
                open.push(at);
            } else if let Some(start) = open.pop() {
                // With no space before it, a bracket mostly holds an argument or an index.
                if !self.text[..start].ends_with(' ') && capitals(&self.text[start..at]) < 2 {
                    continue;
                }
                let Some((short, long, fit)) = self.defined(start, at) else { continue };
                if short.contains(FORMULA) || self.text[long.clone()].contains(|it| it == '_' || FORMULA.contains(&it))
                {
                    continue;
                }
                let (word, long) = (self.word(long.clone()), self.text[long].to_owned());
                found.push(Defined { short: short.into(), long, word, fit, sentence });
            }
        }
    }

    fn is_plural(&self, short: &str) -> bool {
        short.ends_with(char::is_lowercase) && short_word(short, self.language).len() < short.len()
    }

    fn word(&self, long: Range<usize>) -> String {
        let (last, ends_in_head) = (self.token_at(long.end - 1), self.language.patterns.grammar.compounds);
        let stem = |word: &str| self.language.plurals.stem(self.language.fold(word));
        let is_regular =
            self.sentence.pos(last) == Pos::Noun && stem(self.sentence.form(last)) == stem(self.sentence.word(last));
        match self.text[long.clone()].strip_suffix(self.sentence.form(last)) {
            Some(start) if is_regular && (ends_in_head || start.is_empty()) => {
                self.language.fold(start) + self.sentence.word(last)
            }
            _ => self.language.fold(&self.text[long]),
        }
    }

    /// By the brackets at these places.
    fn defined(&self, open: usize, close: usize) -> Option<(&str, Range<usize>, f32)> {
        let (before, inside) = (
            self.text[..open].trim_end_matches(is_quoting),
            self.text[open + 1..close].trim_end_matches([',', ';', ':']),
        );
        let end = [", ", ";", ": "].iter().filter_map(|mark| inside.find(mark)).min().unwrap_or(inside.len());
        let first = inside[..end].trim_matches(is_quoting);
        let as_short = |short: &'_ str| {
            is_short(short)
                .then(|| long_form(short, self.is_plural(short), before, self.language, |at| self.role(at)))
                .flatten()
        };
        // "electrocardiogram (EKG or ECG)"
        let words = Vec::from_iter(first.split(' '));
        let has_choice =
            matches!(words[..], [_, word, _] | [word, _] if self.language.patterns.grammar.conjunctions.contains(word));
        let choices = words.iter().copied().filter(|word| has_choice && capitals(word) > 1);
        // With more after it, a word in lower case only leads in: "the intervention (i.e., walking)".
        let whole = Some(first).filter(|first| end == inside.len() || capitals(first) > 0);
        for short in whole.into_iter().chain(choices) {
            if let Some((start, fit)) = as_short(short) {
                return Some((short, start..before.len(), fit));
            }
        }
        // "the wall of the vessels (blood-brain barrier, BBB)"
        let second = inside[end..].trim_start_matches([',', ';', ':']).trim_matches(is_quoting);
        let offset = open + 1 + inside.find(first)?;
        let outside = before.rsplit(' ').next()?.trim_start_matches(['(', '[']).trim_matches(is_quoting);
        [outside, second].into_iter().filter(|short| is_short(short) && capitals(short) > 1).find_map(|short| {
            let (start, fit) =
                long_form(short, self.is_plural(short), first, self.language, |at| self.role(offset + at))?;
            (start <= SPARE_BYTES).then_some((short, offset + start..offset + first.len(), fit))
        })
    }
}

fn is_quoting(letter: char) -> bool {
    letter == ' ' || super::QUOTES.contains(&letter)
}

fn capitals(text: &str) -> usize {
    text.matches(char::is_uppercase).count()
}

fn is_short(text: &str) -> bool {
    let (letters, spaces) = (text.chars().count(), text.matches(' ').count());
    letters <= MAX_SHORT_LETTERS
        && text.starts_with(char::is_alphanumeric)
        && text.contains(char::is_alphabetic)
        && !text.contains(['=', '<', '>', '%'])
        && UNITS.split(' ').all(|unit| unit != text)
        && (letters > 1 || capitals(text) == 1)
        && (spaces == 0 || spaces == 1 && capitals(text) + text.matches(". ").count() > 1)
}

#[cfg(test)]
mod tests {
    use sensemill_text::{Model, annotate};

    use super::*;

    #[test]
    fn short_forms_get_the_words_that_they_stand_for() {
        let cases = [
            ("They measured the mean heart rate (HR) at rest.", "HR=heart rate"),
            ("We used a total thyroid hormone test (TTHT; see below).", "TTHT=total thyroid hormone test"),
            ("It needs an electrocardiogram (EKG or ECG) first.", "ECG=electrocardiogram"),
            ("The quality of life (QoL) fell.", "QoL=quality of life"),
            ("It sends WAL (write-ahead log) files.", "WAL=write-ahead log"),
            ("Two monoclonal antibodies (MAbs) bind it.", "MAbs=monoclonal antibodies"),
            ("It crosses the wall (blood-brain barrier, BBB) slowly.", "BBB=blood-brain barrier"),
            ("It binds the growth factor(GF) well.", "GF=growth factor"),
            ("They chose the “partnership approach” (PA,) there.", "PA=partnership approach"),
            ("We made a three-dimensional (3D) image.", "3D=three-dimensional"),
            ("They had type II diabetes mellitus (DM2) for years.", "DM2=type II diabetes mellitus"),
            ("We used the 20-item alexithymia scale (AS-20) there.", "AS-20=20-item alexithymia scale"),
            ("We noted the circumference (cm) too.", ""),
            ("The dose was small (n = 12) in Paris (France).", ""),
            ("They liked the intervention (i.e., walking).", ""),
            ("It returns the pg_authid.oid (OID) of the role.", ""),
            ("The chain has a bond CH=CH (CH) there.", ""),
            ("The rate was high (RH) there.", ""),
        ];
        for (text, expected) in cases {
            let found = find(&annotate(&[text], Some(Model::english())), Language::english());
            assert_eq!(String::from_iter(found.iter().map(|it| format!("{}={}", it.short, it.long))), expected);
        }
    }

    #[test]
    fn any_text_gives_forms_that_it_holds() {
        let (pieces, mut rng) =
            (["(", ")", " ", " (", "é", "É", "AB", "a b", "[", "\"", "İ", "1", ", ", "-"], fastrand::Rng::with_seed(1));
        let texts =
            Vec::from_iter((0..3000).map(|_| String::from_iter((0..20).map(|_| pieces[rng.usize(..pieces.len())]))));
        let shard = annotate(&Vec::from_iter(texts.iter().map(String::as_str)), None);
        let found = find(&shard, Language::english());
        assert!(!found.is_empty());
        for Defined { short, long, sentence, .. } in found {
            let text = shard.sentence(&shard.spans[sentence]);
            assert!([short, long].iter().all(|form| text.text(0..text.len()).contains(form)));
        }
    }
}
