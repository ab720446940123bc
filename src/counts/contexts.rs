//! Holing: turns sentences into (word, feature) observations.

use sensemill_base::{Error, Interner, Result, Strings};
use sensemill_text::{Pos, Relation, Sentence, Shard};
use serde::{Deserialize, Serialize};

use super::arcs::{Collapser, Label};
use super::{Observations, RecordLayout, Vocabulary};

/// Stands for a word or context that is too rare to keep, but still counts in the totals. Ids lie below it.
pub(super) const UNKNOWN: u32 = (1 << 24) - 1;
const SENTENCE_START: &str = "<s>";
const SENTENCE_END: &str = "</s>";

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Contexts {
    /// `amod red` for the head, and `-amod car` for the dependent.
    Dependencies,
    /// `the @ of`: both neighbours together.
    Trigram,
    /// `-1 the` and `+1 of`.
    Neighbors,
    /// `near river`, for each word within the window.
    Window,
}

/// A role and a context word; for a trigram, two context words. Features compare as their spellings do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Feature {
    pub(super) role: u32,
    pub(super) context: u32,
}

/// The roles of the two ends of an arc.
#[derive(Clone, Copy, Default)]
struct Roles {
    head: u32,
    dependent: u32,
}

/// A token type's ids as a word and as a context.
#[derive(Clone, Copy)]
struct Ids {
    word: u32,
    context: u32,
}

pub struct Extractor {
    contexts: Contexts,
    window: usize,
    enrich_lists: bool,
    words: Vocabulary,
    /// For each of `words`.
    ids: Vec<Ids>,
    /// The context words and the two sentence ends, in byte order.
    context_names: Strings,
    sentence_ends: [u32; 2],
    roles: Interner,
}

impl Extractor {
    /// Of `words`, those that pass `has_features` get features and those that pass `is_context` are features.
    pub fn new(
        words: Vocabulary,
        contexts: Contexts,
        has_features: impl Fn(u32) -> bool,
        is_context: impl Fn(u32) -> bool,
    ) -> Result<Self> {
        if words.len() + 2 >= UNKNOWN as usize {
            let advice = "raise word_features.min_word_count and min_context_count";
            return Err(Error::Failed(format!(
                "{} words are more than the {UNKNOWN} that can be counted; {advice}",
                words.len()
            )));
        }
        let (mut context_names, mut context_ids) = (Strings::default(), Vec::new());
        let (mut markers, mut sentence_ends) =
            ([(SENTENCE_END, 1), (SENTENCE_START, 0)].into_iter().peekable(), [0; 2]);
        for spelling in words.spellings().iter().map(Some).chain([None]) {
            while let Some((marker, end)) =
                markers.next_if(|marker| spelling.is_none_or(|spelling| marker.0 <= spelling))
            {
                sentence_ends[end] = context_names.push(marker);
            }
            context_ids.extend(spelling.map(|spelling| context_names.push(spelling)));
        }
        let ids = (0..words.len() as u32).map(|id| Ids {
            word: if has_features(id) { id } else { UNKNOWN },
            context: if is_context(id) { context_ids[words.spelling(id) as usize] } else { UNKNOWN },
        });
        let prepositions = (0..words.len() as u32)
            .filter(|&id| words.pos(id) == Pos::Adp)
            .map(|id| format!("prep_{}", words.word(id)));
        let relations = Relation::ALL.iter().map(Relation::to_string).chain(prepositions);
        let both_ways = relations.flat_map(|name| [format!("-{name}"), name]);
        let roles = both_ways.chain(["+1", "-1", "near"].map(String::from)).collect::<Interner>().sorted().0;
        Ok(Self {
            contexts,
            window: 2,
            enrich_lists: false,
            ids: ids.collect(),
            words,
            context_names,
            sentence_ends,
            roles,
        })
    }

    /// How many words on each side `Contexts::Window` sees.
    pub fn window(self, window: usize) -> Self {
        Self { window, ..self }
    }

    /// Lets the items of a list share their head, and gives each itself as a feature: "rats and mice" then makes the
    /// two similar to each other, and not only to what else they are listed with. So do apposition and "X is a Y".
    pub fn enrich_lists(self, enrich_lists: bool) -> Self {
        Self { enrich_lists, ..self }
    }

    pub fn words(&self) -> &Vocabulary {
        &self.words
    }

    pub fn spell(&self, feature: Feature, text: &mut String) {
        let (role, separator) = match self.contexts {
            Contexts::Trigram => (&self.context_names[feature.role], " @ "),
            _ => (&self.roles[feature.role], " "),
        };
        text.extend([role, separator, &self.context_names[feature.context]]);
    }

    pub fn record_layout(&self) -> RecordLayout {
        RecordLayout::new(if self.contexts == Contexts::Trigram { self.context_names.len() } else { self.roles.len() })
    }

    pub fn observe(&self, shard: &Shard) -> Observations {
        let mut seen =
            Observations::with_capacity(shard.tokens.len() * if self.contexts == Contexts::Trigram { 1 } else { 2 });
        let types = &shard.types;
        let unknown = Ids { word: UNKNOWN, context: UNKNOWN };
        let ids_of = |(spelling, &pos): (Option<u32>, _)| Some(self.ids[self.words.tagged(spelling?, pos)? as usize]);
        let spellings = self.words.spellings().ids(&types.words);
        let type_ids: Vec<Ids> =
            spellings.into_iter().zip(&types.pos).map(|it| ids_of(it).unwrap_or(unknown)).collect();
        let mut arcs = (self.contexts == Contexts::Dependencies).then(|| ArcObserver::new(self, shard));
        let [start, end] = self.sentence_ends.map(|context| Ids { word: UNKNOWN, context });
        let [left, right, near] = ["-1", "+1", "near"].map(|name| self.role(name));
        let mut padded = Vec::new();
        for sentence in shard.sentences() {
            padded.clear();
            padded.push(start);
            padded.extend(sentence.tokens.iter().map(|&token| type_ids[token as usize]));
            padded.push(end);
            let tokens = &padded[1..=sentence.len()];
            match (self.contexts, &mut arcs) {
                (_, Some(arcs)) => arcs.observe(sentence, tokens, &mut seen),
                (Contexts::Trigram, _) => {
                    padded
                        .array_windows()
                        .for_each(|[before, it, after]| seen.add(it.word, before.context, after.context));
                }
                (Contexts::Window, _) => {
                    for (at, it) in tokens.iter().enumerate() {
                        for before in &tokens[at.saturating_sub(self.window)..at] {
                            seen.add(it.word, near, before.context);
                            seen.add(before.word, near, it.context);
                        }
                    }
                }
                _ => padded.array_windows().for_each(|[before, it, after]| {
                    seen.add(it.word, left, before.context);
                    seen.add(it.word, right, after.context);
                }),
            }
        }
        seen
    }

    fn role(&self, name: &str) -> u32 {
        self.roles.id(name).unwrap_or(UNKNOWN)
    }

    fn both_roles(&self, name: &str) -> Roles {
        Roles { head: self.role(name), dependent: self.role(&format!("-{name}")) }
    }
}

/// Observes the collapsed arcs of one shard.
struct ArcObserver {
    collapser: Collapser,
    enrich_lists: bool,
    relations: Vec<Roles>,
    /// For each token type, its roles as a preposition.
    prepositions: Vec<Roles>,
}

impl ArcObserver {
    fn new(extractor: &Extractor, shard: &Shard) -> Self {
        let roles = |(word, &pos): (&str, &Pos)| match pos {
            Pos::Adp => extractor.both_roles(&format!("prep_{word}")),
            _ => Roles { head: UNKNOWN, dependent: UNKNOWN },
        };
        Self {
            collapser: Collapser::default(),
            enrich_lists: extractor.enrich_lists,
            relations: Relation::ALL.iter().map(|relation| extractor.both_roles(relation.name())).collect(),
            prepositions: shard.types.words.iter().zip(&shard.types.pos).map(roles).collect(),
        }
    }

    fn observe(&mut self, sentence: Sentence, tokens: &[Ids], seen: &mut Observations) {
        let conj = self.relations[Relation::Conj as usize].head;
        self.collapser.collapse(sentence, self.enrich_lists, |head, label, dependent| {
            let roles = match label {
                Label::Plain(relation) => self.relations[relation as usize],
                Label::Preposition(at) => self.prepositions[sentence.tokens[at] as usize],
                Label::Coordination => Roles { head: conj, dependent: conj },
            };
            let is_equation = match label {
                Label::Coordination | Label::Plain(Relation::Appos) => true,
                Label::Plain(Relation::Nsubj) => {
                    sentence.pos(head) == Pos::Noun && sentence.pos(dependent) == Pos::Noun
                }
                _ => false,
            };
            let (head, dependent) = (tokens[head], tokens[dependent]);
            seen.add(head.word, roles.head, dependent.context);
            seen.add(dependent.word, roles.dependent, head.context);
            if self.enrich_lists && is_equation {
                seen.add(head.word, roles.dependent, head.context);
                seen.add(dependent.word, roles.head, dependent.context);
            }
        });
    }
}
