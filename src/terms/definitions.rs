//! The sentences that define a term: what a language's patterns find, or else a copula, less what makes it doubtful.

use std::ops::Range;

use sensemill_base::Set;
use sensemill_text::{Language, Pos, Relation, Sentence, Shard, folded};

use super::frequencies::Frequencies;
use super::phrases::{Class, PhraseFinder};
use crate::taxonomy::patterns::{Match, Matcher};

/// The weight of a copula, in a language that has no patterns.
const COPULA: f32 = 0.75;
// What is left of a pattern's weight when the sentence has a doubtful shape.
/// "The result is a tree" tells of one result.
const DEFINITE: f32 = 0.7;
/// "In law, an appeal is ..."
const AFTER_FIELD: f32 = 0.9;
/// "However, sleep is ...", "... because sleep is ..."
const INSIDE_SENTENCE: f32 = 0.5;
/// "format is the archive's format": an ordinary word that opens its sentence without a capital names a parameter.
/// A count noun without its article names something else too: "Error is a subclass of Exception".
const PARAMETER: f32 = 0.5;
/// A count noun has a determiner in this share of its uses, of which it takes so many to tell.
const COUNT_NOUN: (f32, u32) = (0.7, 8);
/// "Drugs, rest, and surgery, in that order, are treatments": what looks like a remark is the rest of a list.
const LISTED: f32 = 0.6;
/// "is a cause of"
const VACUOUS_KIND: f32 = 0.6;
/// "is an important tool", "is the most common tumour", "is another field"
const APPRAISING: f32 = 0.7;
/// "is also a", "is often a"
const HEDGED: f32 = 0.75;
/// "is a town", with nothing that tells it from other towns.
const BARE_KIND: f32 = 0.85;
/// "in this study": the sentence leans on others.
const POINTING: f32 = 0.85;
const UNFINISHED: f32 = 0.8;
/// For each token over `EASY_TOKENS`.
const LONG: f32 = 0.994;
const EASY_TOKENS: usize = 30;
const LONGEST_ACRONYM: usize = 6;
const MOST_TOKENS: usize = 90;
/// The most tokens of a heading or of a field that comes before the term.
const OPENING_TOKENS: usize = 10;

pub struct Definition {
    pub word: String,
    /// The lemma of the kind of thing that it is said to be; or empty.
    pub kind: String,
    /// The sentence's place in its shard, and the term's in the sentence.
    pub sentence: usize,
    pub tokens: Range<usize>,
    pub text: String,
    pub score: f32,
}

/// What a pattern or a copula found.
struct Claim<'a> {
    sentence: Sentence<'a>,
    index: usize,
    term: Range<usize>,
    kind: Option<usize>,
    weight: f32,
}

/// How a shard is written.
struct Style<'a> {
    has_capitals: bool,
    count_nouns: Set<&'a str>,
}

pub struct Definer {
    language: &'static Language,
    general: Option<&'static Frequencies>,
    matcher: Matcher,
}

impl Definer {
    /// For the language of an ISO 639 code.
    pub fn new(code: &str) -> Self {
        let (language, general) = (Language::of(code), Frequencies::general(code));
        let templates = language.patterns.definitions.iter().map(|pattern| pattern.template.clone());
        Self { language, general, matcher: Matcher::new(language.patterns.grammar.clone(), templates.collect()) }
    }

    /// In the order of the text.
    pub fn find(&self, shard: &Shard) -> Vec<Definition> {
        let (patterns, mut found) = (&self.language.patterns.definitions, Vec::new());
        let has_capitals = shard.types.forms.iter().any(|form| form.starts_with(char::is_uppercase));
        let style = Style { has_capitals, count_nouns: count_nouns(shard) };
        if patterns.is_empty() {
            let finder = PhraseFinder::new(shard, self.language);
            let claims = shard.sentences().enumerate().filter_map(|(index, sentence)| copula(sentence, index, &finder));
            return claims.filter_map(|claim| self.judge(claim, &style)).collect();
        }
        self.matcher.find(shard, |Match { template, sentence, sentence_index: index, x, y }| {
            let (term, kind) = (x[0].tokens.clone(), y.first().map(|kind| kind.head()));
            let claim = Claim { sentence, index, term, kind, weight: patterns[template].weight };
            found.extend(self.judge(claim, &style));
        });
        found
    }

    fn judge(&self, Claim { sentence, index, term, kind, weight }: Claim, style: &Style) -> Option<Definition> {
        let (patterns, last) = (&self.language.patterns, sentence.len() - 1);
        let (grammar, head) = (&patterns.grammar, term.end - 1);
        let is_name = sentence.pos(head) == Pos::Propn;
        let is_vacuous = |at: usize| patterns.is_vacuous(sentence.word(at).rsplit(' ').next().unwrap_or_default());
        if sentence.len() > MOST_TOKENS
            || sentence.form(last) == "?"
            || !is_name && patterns.is_vacuous(sentence.word(head))
        {
            return None;
        }
        // In "a Y is called X" the kind opens the sentence.
        let is_reversed = kind.is_some_and(|kind| kind < term.start);
        let (start, has_article) = if is_reversed { (0, false) } else { self.opening(sentence, term.start)? };
        let before = &sentence.tokens[..start];
        let after_heading = before.is_empty() || matches!(sentence.form(start - 1), "-" | "–" | "—" | ":" | "•" | "*");
        let is_definite = has_article && grammar.definite.contains(&folded(sentence.form(start)));
        let predicate = kind.filter(|_| !is_reversed).map_or(0..0, |kind| self.predicate(sentence, term.end..kind));
        let appraises = |at: usize| {
            let (form, pos) = (sentence.form(at), sentence.pos(at));
            let is_degree = grammar.compounds && pos == Pos::Adj && folded(form) != sentence.word(at);
            let is_article = self.language.function_words.contains(form);
            is_degree
                || grammar.appraising.contains(form)
                || matches!(pos, Pos::Adj | Pos::Adv | Pos::Det) && !is_article && grammar.determiners.contains(form)
        };
        let points = |at: usize| {
            matches!(sentence.pos(at), Pos::Det | Pos::Pron)
                && grammar.definite.contains(sentence.form(at))
                && sentence.relation(at) == Relation::Det
                && !self.language.function_words.contains(sentence.form(at))
        };
        // "In this trial" and "for example" are no field.
        let is_local =
            |at: usize| points(at) || sentence.pos(at) != Pos::Det && grammar.determiners.contains(sentence.form(at));
        let after_field = !after_heading
            && start <= OPENING_TOKENS
            && sentence.pos(0) == Pos::Adp
            && !(0..start).any(|at| is_local(at) || is_vacuous(at));
        let is_parameter = style.has_capitals
            && after_heading
            && term == (start..start + 1)
            && (sentence.form(head).starts_with(char::is_lowercase) || is_shouted(sentence.form(head)))
            && self.general.is_some_and(|general| general.count(sentence.word(head)) > 0);
        // A dictionary's "Stent: a tube" needs no article.
        let lacks_article = !is_reversed
            && !has_article
            && !is_name
            && term.len() == 1
            && term.end <= last
            && sentence.form(term.end) != ":"
            && style.count_nouns.contains(&*folded(sentence.form(head)));
        // "The chosen method is called X" says nothing of X.
        let is_bare_naming = is_reversed
            && grammar.definite.contains(&folded(sentence.form(0)))
            && kind.is_some_and(|kind| sentence.pos(kind + 1) == Pos::Aux);
        let conjuncts =
            (term.end..last).filter(|&at| sentence.head(at) == Some(head) && sentence.relation(at) == Relation::Conj);
        let kind_word = kind.map_or("", |at| sentence.word(at));
        // A term such as "risk period" is one token.
        let is_role = kind_word.split(' ').any(|word| grammar.appraising.contains(word));
        let doubts = [
            (!is_reversed && conjuncts.count() > 1 && sentence.form(term.end) == ",", LISTED),
            (is_parameter || lacks_article, PARAMETER),
            (is_bare_naming, DEFINITE),
            (is_definite && !is_name && grammar.compounds, DEFINITE),
            (after_field, AFTER_FIELD),
            (!after_heading && !after_field, INSIDE_SENTENCE),
            (kind.is_some_and(|at| is_vacuous(at) && !grammar.classifiers.contains(sentence.word(at))), VACUOUS_KIND),
            (is_role || predicate.clone().any(appraises), APPRAISING),
            (!predicate.is_empty() && sentence.pos(predicate.start) == Pos::Adv, HEDGED),
            (kind.is_some_and(|kind| kind + 1 >= last), BARE_KIND),
            ((term.end..last).any(points), POINTING),
            (!sentence.form(last).ends_with(['.', '"', '”', ')', '»']), UNFINISHED),
        ];
        let length = LONG.powi(sentence.len().saturating_sub(EASY_TOKENS) as i32);
        let score = doubts.iter().filter(|doubt| doubt.0).fold(weight * length, |score, doubt| score * doubt.1);
        let word = match grammar.compounds || term.len() == 1 {
            true => {
                String::from_iter((term.start..head).map(|at| folded(sentence.form(at)) + " ")) + sentence.word(head)
            }
            false => self.language.fold(&sentence.text(term.clone())),
        };
        let text = sentence.text(if after_heading { start } else { 0 }..sentence.len());
        (word.chars().nth(1).is_some() && word.contains(char::is_alphabetic)).then_some(Definition {
            word,
            kind: kind_word.into(),
            sentence: index,
            tokens: term,
            text,
            score,
        })
    }

    /// Where the term's phrase starts, and whether with an article. None if another word narrows it: "this drug".
    fn opening(&self, sentence: Sentence, term: usize) -> Option<(usize, bool)> {
        let is_quote = |at: usize| matches!(sentence.form(at), "\"" | "“" | "«" | "'");
        let start = term - usize::from(term > 0 && is_quote(term - 1));
        let Some(before) = start.checked_sub(1) else { return Some((0, false)) };
        let (form, known) = (folded(sentence.form(before)), &self.language.function_words);
        let is_article = known.contains(&form) || known.iter().next().is_none() && form.len() <= 3;
        match sentence.pos(before) {
            Pos::Det | Pos::X if is_article => Some((before, true)),
            Pos::Punct | Pos::Sconj | Pos::Sym => Some((start, false)),
            _ => None,
        }
    }

    /// Of the tokens between a term and its kind, those after the last verb.
    fn predicate(&self, sentence: Sentence, between: Range<usize>) -> Range<usize> {
        let verb = between.clone().rfind(|&at| sentence.pos(at) == Pos::Aux);
        verb.map_or(between.end, |verb| verb + 1)..between.end
    }
}

/// In capitals, and too long for an acronym.
fn is_shouted(form: &str) -> bool {
    form.len() > LONGEST_ACRONYM && form.chars().all(char::is_uppercase)
}

/// The singular nouns that mostly have a determiner where they are a subject or an object.
fn count_nouns(shard: &Shard) -> Set<&str> {
    let mut uses = vec![[0u32; 2]; shard.types.len()];
    for sentence in shard.sentences() {
        let is_argument = |&at: &usize| matches!(sentence.relation(at), Relation::Nsubj | Relation::Obj);
        for at in 0..sentence.len() {
            uses[sentence.tokens[at] as usize][0] += u32::from(is_argument(&at));
            let determined =
                sentence.head(at).filter(|head| sentence.relation(at) == Relation::Det && is_argument(head));
            determined.into_iter().for_each(|head| uses[sentence.tokens[head] as usize][1] += 1);
        }
    }
    let (types, (least_share, least_uses)) = (&shard.types, COUNT_NOUN);
    let counted = (0..).zip(uses).filter(|&(id, [all, determined]): &(u32, _)| {
        all >= least_uses
            && determined as f32 >= least_share * all as f32
            && types.pos[id as usize] == Pos::Noun
            && types.forms[id] == types.words[id]
    });
    counted.map(|(id, _)| &types.words[id]).collect()
}

/// A noun that opens the sentence, as the subject of another noun.
fn copula<'a>(sentence: Sentence<'a>, index: usize, finder: &PhraseFinder) -> Option<Claim<'a>> {
    let term = finder.run_from(sentence, usize::from(sentence.pos(0) == Pos::Det));
    let subject = term.clone().find(|&at| sentence.relation(at) == Relation::Nsubj)?;
    let kind = sentence.head(subject).filter(|&kind| finder.class(sentence, kind) == Class::Noun)?;
    let verb =
        (term.end..kind).find(|&at| sentence.relation(at) == Relation::Cop && sentence.head(at) == Some(kind))?;
    let is_direct = verb == term.end || sentence.pos(term.end) == Pos::Punct;
    is_direct.then_some(Claim { sentence, index, term, kind: Some(kind), weight: COPULA })
}

#[cfg(test)]
mod tests {
    use sensemill_text::{Model, annotate};

    use super::super::phrases::tests::parsed;
    use super::*;

    fn found(text: &str) -> Option<Definition> {
        Definer::new("en").find(&annotate(&[text], Some(Model::english()))).pop()
    }

    #[test]
    fn a_definition_says_what_kind_of_thing_its_term_is() {
        let plain = found("Summary: A stent is a tube that keeps an artery open.").unwrap();
        assert_eq!(
            [plain.word, plain.kind, plain.text],
            ["stent", "tube", "A stent is a tube that keeps an artery open."]
        );
        for doubtful in [
            "A stent is an important tube in surgery.",
            "The stent is a tube that the nurse dropped.",
            "In this trial, a stent is a tube that keeps an artery open.",
            "A stent is a component of many operations on the heart.",
            "A stent is an effective tube in surgery.",
            "A stent is another tube that keeps an artery open.",
            "Stents, grafts, and shunts, are tubes that carry blood.",
            "format is a string that names a layout of ZIP files.",
        ] {
            assert!(found(doubtful).unwrap().score < 0.8 * plain.score, "{doubtful}");
        }
        for other in
            ["This stent is a tube of steel.", "The end of a stent is a ring.", "A stent keeps an artery open."]
        {
            assert!(found(other).is_none(), "{other}");
        }
    }

    #[test]
    fn a_count_noun_without_its_article_names_something_else() {
        let score = |usual: &str, text: &str| {
            let paragraphs = [&[usual; 8][..], &[text]].concat();
            Definer::new("en").find(&annotate(&paragraphs, Some(Model::english()))).pop().unwrap().score
        };
        let bare = "Noise is a signal that carries no message.";
        assert_eq!(score("We heard a noise.", bare), PARAMETER * score("We heard noise.", bare));
        assert!(score("We heard a noise.", "A noise is a signal that carries no message.") > 0.9);
    }

    #[test]
    fn a_language_with_no_patterns_has_its_copulas() {
        let text = "Le/le/DET/det/1 bail/bail/NOUN/nsubj/4 rural/rural/ADJ/amod/-1 est/être/AUX/cop/2 un/un/DET/det/1 \
                    contrat/contrat/NOUN/root/0";
        let found = Definer::new("und").find(&parsed(text));
        assert_eq!(Vec::from_iter(found.iter().map(|it| [&*it.word, &*it.kind])), [["bail rural", "contrat"]]);
    }
}
