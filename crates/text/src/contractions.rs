//! From tokens, which are slices of the text, to the words of Universal Dependencies: "du" is "de le".
//!
//! A contraction stays one token in a shard, with the lemma, tag and head of its highest word. So the tagger decides
//! whether "des" is an article or "de les".

use serde::{Deserialize, Serialize};

use super::normal::{folded, is_word_char, unstressed};
use super::string_map::StringMap;
use super::{Model, Pos, Relation, Sentence, Tree, TreeWord};

#[derive(Default, Serialize, Deserialize)]
pub struct Contractions {
    /// By a token's folded form and its tag.
    pub words: StringMap<Vec<(Pos, Vec<Part>)>>,
    /// Whether a word loses its acute accent with its clitics, as "dár" does in "dárselo".
    pub unstresses_hosts: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Part {
    pub form: String,
    pub lemma: String,
    pub pos: Pos,
    pub place: Place,
}

/// Where one of a token's words hangs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Place {
    /// Where the token does.
    Top,
    /// Under the token's head.
    Beside(Relation),
    /// Under the word at the top.
    Below(Relation),
}

impl Contractions {
    /// Empty for a token that is one word, spelled as it is written.
    fn parts(&self, sentence: Sentence, at: usize) -> &[Part] {
        let readings = self.words.get(&folded(sentence.form(at))).into_iter().flatten();
        readings.into_iter().find(|(pos, _)| *pos == sentence.pos(at)).map_or(&[], |(_, parts)| parts)
    }
}

impl Model {
    /// Whether `spell_out` can give anything but a word for each token.
    pub fn has_contractions(&self) -> bool {
        self.contractions.words.iter().len() > 0 || self.cuts.tails.iter().len() > 0
    }

    /// The words of a sentence that this model annotated, each with the position of its token. Of words that are
    /// written as one, such as "du" or "dárselo", the first has all of that as `written`, and the others nothing.
    pub fn spell_out(&self, sentence: Sentence) -> Vec<(usize, TreeWord)> {
        let parts: Vec<&[Part]> = (0..sentence.len()).map(|at| self.contractions.parts(sentence, at)).collect();
        let (mut tops, mut count) = (Vec::new(), 0);
        for parts in &parts {
            tops.push(count + parts.iter().position(|part| part.place == Place::Top).unwrap_or(0));
            count += parts.len().max(1);
        }
        let (mut words, mut tokens, mut first) = (Tree::new(), Vec::new(), 0);
        for at in 0..sentence.len() {
            let (written, head) = (sentence.form(at), sentence.head(at).map(|head| tops[head]));
            let whole = TreeWord {
                written: String::new(),
                lemma: Some(sentence.word(at).into()),
                space_after: false,
                ..TreeWord::new(written, sentence.pos(at), head, sentence.relation(at))
            };
            let is_clitic = at > 0
                && !sentence.link(at - 1).space_after
                && sentence.form(at - 1).ends_with(char::is_alphabetic)
                && (parts[at].len() == 1 || self.cuts.tails.iter().len() > 0 && is_solid(written, sentence.pos(at)));
            if !is_clitic {
                first = words.len();
            } else if self.contractions.unstresses_hosts {
                words[first].form = unstressed(&words[first].form);
            }
            words.extend(parts[at].is_empty().then(|| whole.clone()));
            words.extend(parts[at].iter().enumerate().map(|(place, part)| {
                let (head, relation) = match part.place {
                    Place::Top => (head, whole.relation),
                    Place::Beside(relation) if head.is_some() => (head, relation),
                    Place::Beside(relation) | Place::Below(relation) => (Some(tops[at]), relation),
                };
                let form = if place == 0 { cased_as(written, &part.form) } else { part.form.clone() };
                TreeWord { form, lemma: Some(part.lemma.clone()), pos: part.pos, head, relation, ..whole.clone() }
            }));
            words[first].written.push_str(written);
            words.last_mut().expect("a token has a word").space_after = sentence.link(at).space_after;
            tokens.resize(words.len(), at);
        }
        tokens.into_iter().zip(words).collect()
    }
}

fn is_solid(form: &str, pos: Pos) -> bool {
    pos != Pos::Punct && form.starts_with(|c: char| c.is_alphabetic() && is_word_char(c))
}

fn cased_as(written: &str, form: &str) -> String {
    let capitals = usize::from(written.starts_with(char::is_uppercase));
    form.chars().take(capitals).flat_map(char::to_uppercase).chain(form.chars().skip(capitals)).collect()
}
