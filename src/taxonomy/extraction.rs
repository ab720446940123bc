//! From pattern matches to weighted pairs of words.
//!
//! A mention weighs less for a definite hyponym, one cut off before a preposition, the bare head of a longer phrase, a
//! one-word name, or a second predicate. A pair counts once in a sentence. Its n mentions by one pattern are summed and
//! divided by the cube root of n, and the patterns are then summed.

use sensemill_base::Strings;
use sensemill_text::language::template::{Element, Slot};
use sensemill_text::language::{Pattern, PatternSet, WordList};
use sensemill_text::{Pos, Sentence, Shard, folded};

use super::Shape;
use super::patterns::{Match, Matcher, Phrase};

// What is left of a pattern's weight when a phrase has a doubtful shape.
/// "The result is a tree" tells of one result, not of results.
const DEFINITE: f32 = 0.55;
/// "attack", from "diseases such as a sudden heart attack", and "animal", from "toys such as stuffed animals".
const HEAD_ALONE: f32 = 0.55;
/// "loss", from "symptoms such as loss of memory".
const CUT_SHORT: f32 = 0.65;
/// "and" may start anything after "is a singer".
const LATER_PREDICATE: f32 = 0.5;
/// One word of a name, such as "John", stands for many things.
const LONE_NAME: f32 = 0.7;

/// The evidence of a pair's `mentions` by one pattern, which weigh `weight` in all. A pattern that misreads a phrase
/// misreads it every time, so a repeat proves less than a second pattern does.
pub fn discount_repeats(weight: f32, mentions: usize) -> f32 {
    weight / (mentions.max(1) as f32).cbrt()
}

/// One occurrence of a pair.
pub struct Mention<'a> {
    pub hyponym: &'a str,
    pub hypernym: &'a str,
    pub pattern: &'a str,
    /// The pattern's weight, less what the shape of the two phrases takes off.
    pub weight: f32,
    pub is_name: bool,
    /// The sentence's place in its shard.
    pub sentence: usize,
    /// The place of the hyponym's head in the sentence.
    pub position: usize,
    /// As `Shape::bits` gives it.
    pub shape: u32,
}

pub struct SynonymMention<'a> {
    /// In byte order.
    pub words: [&'a str; 2],
    /// The longer one's.
    pub pos: Pos,
    pub pattern: &'a str,
    pub weight: f32,
}

/// A mention whose sentence is still being searched.
#[derive(Clone, Copy)]
struct Held {
    hyponym: u32,
    hypernym: u32,
    pattern: usize,
    weight: f32,
    is_name: bool,
    sentence: usize,
    position: usize,
    shape: Shape,
}

pub struct Extractor {
    matcher: Matcher,
    vacuous: WordList,
    patterns: Vec<Pattern>,
    /// For each of them, what all its mentions have in common.
    shapes: Vec<Shape>,
    synonym_matcher: Matcher,
    synonym_patterns: Vec<Pattern>,
}

impl Extractor {
    pub fn new(set: PatternSet) -> Self {
        let compile = |patterns: Vec<Pattern>| {
            let templates = patterns.iter().map(|pattern| pattern.template.clone()).collect();
            (Matcher::new(set.grammar.clone(), templates), patterns)
        };
        let (matcher, patterns) = compile(set.hypernym_patterns().cloned().collect());
        let (synonym_matcher, synonym_patterns) = compile(set.synonym_patterns().cloned().collect());
        let shapes = patterns.iter().map(shape_of).collect();
        Self { matcher, vacuous: set.vacuous, patterns, shapes, synonym_matcher, synonym_patterns }
    }

    pub fn extract_synonyms(&self, shard: &Shard, mut visit: impl FnMut(SynonymMention)) {
        let (mut one, mut other) = (String::new(), String::new());
        self.synonym_matcher.find(shard, |Match { template, sentence, x, y, .. }| {
            let Pattern { name: pattern, weight, .. } = &self.synonym_patterns[template];
            // "5 km (3 miles)" converts an amount.
            for (x, y) in x.iter().flat_map(|x| y.iter().map(move |y| (x, y))).filter(|(x, y)| !x.counted && !y.counted)
            {
                for (phrase, text) in [(x, &mut one), (y, &mut other)] {
                    text.clear();
                    spell(sentence, phrase, text);
                }
                if one != other && is_word(&one) && is_word(&other) {
                    let pos = sentence.pos(if one.len() >= other.len() { x.head() } else { y.head() });
                    let words = [one.as_str().min(&other), one.as_str().max(&other)];
                    visit(SynonymMention { words, pos, pattern, weight: *weight });
                }
            }
        });
    }

    /// The hypernym that a multiword common noun carries in itself. `parsed` serves where the grammar cannot tell.
    pub fn compound_head<'a>(&self, term: &'a str, parsed: Option<&'a str>) -> Option<&'a str> {
        self.matcher.grammar().head_of(term).or(parsed).filter(|head| self.is_informative(head))
    }

    fn is_informative(&self, hypernym: &str) -> bool {
        is_word(hypernym) && !hypernym.starts_with(char::is_numeric) && !self.vacuous.contains(hypernym)
    }

    /// Visits each pair once for each sentence that holds it, with the pattern that gives it most weight.
    pub fn extract(&self, shard: &Shard, mut visit: impl FnMut(Mention)) {
        let (mut held, mut words) = (Vec::<Held>::new(), Strings::default());
        self.matcher.find(shard, |found| {
            if held.first().is_some_and(|first| first.sentence != found.sentence_index) {
                self.release(&mut held, &mut words, &mut visit);
            }
            let document = |at: usize| shard.spans[at].document;
            let opens = found.sentence_index.checked_sub(1).is_none_or(|last| document(last) != document(last + 1));
            self.hold(&found, opens, &mut held, &mut words);
        });
        self.release(&mut held, &mut words, &mut visit);
    }

    /// `opens` says whether the sentence is its document's first.
    fn hold(&self, found: &Match, opens: bool, held: &mut Vec<Held>, words: &mut Strings) {
        let (sentence, pattern) = (found.sentence, found.template);
        let doubt = |applies: bool, factor: f32| if applies { factor } else { 1.0 };
        // "three feet" is an amount, and "his father" is nobody in particular.
        let names_a_kind =
            |x: &Phrase| x.is_name || !(x.counted || x.definite && self.vacuous.contains(sentence.word(x.head())));
        // A model that was trained on little text may not know that "Themen" is the plural of "Thema".
        let is_kind = |y: &&Phrase| !y.is_name && !self.vacuous.contains(&folded(sentence.form(y.head())));
        let written = found.y.iter().filter(is_kind).map(|y| (Some(y), sentence.word(y.head())));
        let implied = self.patterns[pattern].hypernym.as_deref().map(|term| (None, term));
        for (place, (y, term)) in written.chain(implied).enumerate() {
            let hypernyms = [Some(term).filter(|term| self.is_informative(term)), self.compound_head(term, None)];
            for hypernym in hypernyms.into_iter().flatten() {
                let of_y = |holds: &dyn Fn(&Phrase) -> bool| f32::from(y.is_some_and(holds));
                let shape = Shape {
                    opens: self.shapes[pattern].defines * f32::from(opens),
                    listed: (found.x.len() > 1).into(),
                    hypernym_cut_short: of_y(&|y| y.cut_short),
                    hypernym_definite: of_y(&|y| y.definite),
                    hypernym_inflected: of_y(&|y| y.is_inflected(sentence)),
                    hypernym_modified: of_y(&|y| y.tokens.len() > 1 || hypernym != term),
                    hypernym_later: (place > 0).into(),
                    ..self.shapes[pattern]
                };
                let hypernym = words.push(hypernym);
                for x in found.x.iter().filter(|x| names_a_kind(x)) {
                    let (hyponym, is_name) = (words.push_with(|text| spell(sentence, x, text)), x.is_name);
                    let is_bare = !is_name && x.tokens.len() == 1 && x.lacks_participle(sentence);
                    let weight = self.patterns[pattern].weight
                        * doubt(is_bare, HEAD_ALONE)
                        * doubt(place > 0, LATER_PREDICATE)
                        * doubt(x.definite, DEFINITE)
                        * doubt(x.cut_short && !is_name, CUT_SHORT)
                        * doubt(is_name && !words[hyponym].contains(' '), LONE_NAME);
                    let shape = Shape {
                        is_name: is_name.into(),
                        definite: x.definite.into(),
                        inflected: x.is_inflected(sentence).into(),
                        cut_short: x.cut_short.into(),
                        head_alone: is_bare.into(),
                        ..shape
                    };
                    let (index, position) = (found.sentence_index, x.head());
                    let pair = Held { hyponym, hypernym, pattern, weight, is_name, sentence: index, position, shape };
                    held.push(pair);
                    if x.tokens.len() > 1 && !is_name {
                        let hyponym = words.push(sentence.word(x.head()));
                        let shape = Shape { head_alone: 1.0, ..shape };
                        held.push(Held { hyponym, weight: weight * HEAD_ALONE, shape, ..pair });
                    }
                }
            }
        }
    }

    fn release(&self, held: &mut Vec<Held>, words: &mut Strings, visit: &mut impl FnMut(Mention)) {
        let spelled = |pair: &Held| (&words[pair.hyponym], &words[pair.hypernym]);
        held.sort_by(|a, b| spelled(a).cmp(&spelled(b)).then(b.weight.total_cmp(&a.weight)));
        held.dedup_by(|a, b| spelled(a) == spelled(b));
        for pair in held.drain(..) {
            let ((hyponym, hypernym), Held { weight, is_name, sentence, position, .. }) = (spelled(&pair), pair);
            if is_word(hyponym) && hyponym != hypernym && weight > 0.0 {
                visit(Mention {
                    hyponym,
                    hypernym,
                    pattern: &self.patterns[pair.pattern].name,
                    weight,
                    is_name,
                    sentence,
                    position,
                    shape: pair.shape.bits(),
                });
            }
        }
        *words = Strings::default();
    }
}

fn shape_of(pattern: &Pattern) -> Shape {
    let elements = &pattern.template.elements;
    let slot =
        |wanted| elements.iter().position(|it| matches!(it, Element::Slot(Slot { side, .. }) if *side == wanted));
    let (x, y) = (slot(Some(0)), slot(Some(1)));
    let adjoins = !elements.iter().any(|it| matches!(it, Element::Token { .. }));
    Shape {
        defines: (matches!(elements[0], Element::ClauseStart) && x == Some(1)).into(),
        exemplifies: (y.is_some() && y < x && !adjoins).into(),
        adjoins: adjoins.into(),
        implied: y.is_none().into(),
        ..Shape::default()
    }
}

/// Single letters are initials and variables.
fn is_word(text: &str) -> bool {
    text.chars().nth(1).is_some() && text.contains(char::is_alphabetic) && !text.contains('\0')
}

/// As multiword terms are spelled: the lower-cased forms, then the head's lemma.
fn spell(sentence: Sentence, phrase: &Phrase, text: &mut String) {
    for at in phrase.tokens.start..phrase.head() {
        text.extend([&folded(sentence.form(at)), " "]);
    }
    text.push_str(sentence.word(phrase.head()));
}

#[cfg(test)]
mod tests {
    use sensemill_text::{Language, Link, annotate};

    use super::*;

    /// A sentence of `form/TAG` tokens. A noun's final "s" is its plural, and `_` joins the words of a term.
    fn tagged(text: &str) -> Shard {
        let mut shard = Shard::default();
        for token in text.split(' ') {
            let (form, pos) =
                token.split_once('/').map_or((token, Pos::Punct), |(form, tag)| (form, Pos::from_name_or_x(tag)));
            let (form, lower) = (form.replace('_', " "), form.replace('_', " ").to_lowercase());
            let word = lower.strip_suffix('s').filter(|_| pos == Pos::Noun && lower != "species").unwrap_or(&lower);
            shard.tokens.push(shard.types.push(&form, word, pos));
            shard.links.push(Link::UNPARSED);
        }
        shard.end_sentence(0);
        shard
    }

    fn weighted(language: &str, shard: &Shard) -> Vec<(String, f32)> {
        let mut found = Vec::new();
        let extractor = Extractor::new(Language::of(language).patterns.clone());
        extractor.extract(shard, |mention| {
            found.push((format!("{}>{}", mention.hyponym, mention.hypernym), mention.weight))
        });
        found
    }

    fn pairs(language: &str, shard: &Shard) -> String {
        weighted(language, shard).into_iter().map(|pair| pair.0).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn english_patterns_find_their_pairs_and_no_others() {
        let cases = [
            (
                "animals/NOUN such/ADJ as/ADP cats/NOUN , dogs/NOUN , and/CCONJ rats/NOUN",
                "cat>animal, dog>animal, rat>animal",
            ),
            ("such/ADJ fruits/NOUN as/ADP the/DET mango/NOUN", "mango>fruit"),
            ("oaks/NOUN , elms/NOUN and/CCONJ many/ADJ other/ADJ tall/ADJ trees/NOUN", "elm>tree, oak>tree"),
            ("nations/NOUN in/ADP Europe/PROPN such/ADJ as/ADP France/PROPN", "france>nation"),
            ("In/ADP towns/NOUN like/ADP Ely/PROPN , Tom/PROPN sings/VERB", "ely>town"),
            ("The/DET kea/NOUN ( Nestor/PROPN ) is/AUX a/DET species/NOUN of/ADP large/ADJ parrot/NOUN", "kea>parrot"),
            (
                "Cher/PROPN , born/VERB 1946/NUM , is/AUX an/DET American/ADJ singer/NOUN and/CCONJ actor/NOUN",
                "cher>actor, cher>singer",
            ),
            ("Perl/PROPN is/AUX a/DET programming_language/NOUN", "perl>language, perl>programming language"),
            ("mammals/NOUN , including/VERB sea/NOUN otters/NOUN", "otter>mammal, sea otter>mammal"),
            ("areas/NOUN of/ADP the/DET brain/NOUN called/VERB lobes/NOUN", "lobe>area"),
            ("the/DET part/NOUN of/ADP the/DET eye/NOUN known/VERB as/ADP the/DET retina/NOUN", ""),
            ("the/DET city/NOUN of/ADP Leeds/PROPN", "leeds>city"),
            ("the/DET Swiss/ADJ towns/NOUN of/ADP Chur/PROPN and/CCONJ Zug/PROPN", "chur>town, zug>town"),
            ("the/DET region/NOUN of/ADP Umbria/PROPN", "umbria>region"),
            ("the/DET northern/ADJ region/NOUN of/ADP France/PROPN", ""),
            ("a/DET county/NOUN of/ADP England/PROPN", ""),
            ("the/DET states/NOUN of/ADP Europe/PROPN", ""),
            ("the/DET game/NOUN of/ADP polo/NOUN .", "polo>game"),
            ("the/DET last/ADJ game/NOUN of/ADP the/DET season/NOUN .", ""),
            ("the/DET crimes/NOUN of/ADP passion/NOUN .", ""),
            ("the/DET poet/NOUN John/PROPN Keats/PROPN", "john keats>poet"),
            ("A/DET baker/NOUN is/AUX someone/PRON", "baker>person"),
            ("The/DET fall/NOUN of/ADP Rome/PROPN is/AUX a/DET legend/NOUN", ""),
            ("part/NOUN of/ADP the/DET body/NOUN such/ADJ as/ADP the/DET knee/NOUN", ""),
            ("a/DET joint/NOUN such/ADJ as/ADP the/DET knee/NOUN", "knee>joint"),
            ("things/NOUN such/ADJ as/ADP cups/NOUN", ""),
            ("His/PRON father/NOUN was/AUX a/DET lawyer/NOUN", ""),
            ("metres/NOUN ( 30/NUM yards/NOUN )", ""),
        ];
        for (text, expected) in cases {
            assert_eq!(pairs("en", &tagged(text)), expected, "{text}");
        }
    }

    #[test]
    fn untagged_text_yields_pairs_in_each_language() {
        let cases = [
            ("en", "The kea is a large parrot found in the hills.", "kea>parrot"),
            ("de", "Die Amsel ist ein häufiger Vogel der Wälder.", "amsel>vogel"),
            ("de", "Er mag Metalle wie Gold, Silber und Kupfer.", "gold>metalle, kupfer>metalle, silber>metalle"),
            ("ru", "Он любит такие фрукты, как яблоки и груши.", "груши>фрукты, яблоки>фрукты"),
            ("ru", "Кит — это морской зверь.", "кит>зверь"),
        ];
        for (language, text, expected) in cases {
            assert_eq!(pairs(language, &annotate(&[text], None)), expected, "{text}");
        }
    }

    #[test]
    fn a_doubtful_phrase_weighs_less() {
        let weight = |text| weighted("en", &tagged(text))[0].1;
        let plain = weight("A/DET kea/NOUN is/AUX a/DET bird/NOUN");
        assert_eq!(weight("The/DET kea/NOUN is/AUX a/DET bird/NOUN"), plain * DEFINITE);
        assert_eq!(weight("A/DET stuffed/VERB kea/NOUN is/AUX a/DET toy/NOUN"), plain * HEAD_ALONE);
        assert_eq!(discount_repeats(8.0 * plain, 8), 4.0 * plain);
    }

    #[test]
    fn a_compound_s_head_comes_before_its_preposition() {
        let extractor = Extractor::new(Language::english().patterns.clone());
        let heads =
            ["sea otter", "bird of prey", "blood type", "otter"].map(|term| extractor.compound_head(term, None));
        assert_eq!(heads, [Some("otter"), Some("bird"), None, None]);
    }

    #[test]
    fn random_token_soup_gives_only_words_of_its_sentence() {
        let tokens = "cats/NOUN kind/NOUN Ely/PROPN , ( ) \" - 's/PART and/CCONJ such/ADJ as/ADP of/ADP is/AUX a/DET other/ADJ like/ADP :";
        let (tokens, mut rng) = (tokens.split(' ').collect::<Vec<_>>(), fastrand::Rng::with_seed(1));
        let (extractor, mut mentions) = (Extractor::new(Language::english().patterns.clone()), 0);
        for _ in 0..3000 {
            let soup: Vec<&str> = (0..rng.usize(1..150)).map(|_| tokens[rng.usize(..tokens.len())]).collect();
            extractor.extract(&tagged(&soup.join(" ")), |mention| {
                assert!(mention.hypernym == "cat" && mention.hyponym != "cat" && mention.weight <= 1.0);
                mentions += 1;
            });
        }
        assert!(mentions > 100);
    }
}
