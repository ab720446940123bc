//! Holing: turns sentences into (word, feature) observations.

use sensemill_base::{Error, Interner, Result, Strings};
use sensemill_text::{Pos, Relation, Sentence, Shard};
use serde::{Deserialize, Serialize};

use super::Vocabulary;
use super::arcs::{Collapser, Label};
use super::feature::{Dependency, Feature, Role, SENTENCE_END, SENTENCE_START};
use super::pairs::{FeatureId, Observations, RecordLayout, UNKNOWN};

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
            .map(|id| Dependency::Preposition(words.word(id)));
        let arcs = Relation::ALL.iter().map(|&relation| relation.into()).chain(prepositions);
        let both_ways = arcs.flat_map(|arc| [Role::Head(arc), Role::Dependent(arc)]);
        let roles = both_ways.chain(Role::POSITIONS).map(Role::name).collect::<Interner>().sorted().0;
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

    pub fn spell(&self, FeatureId { role, context }: FeatureId, text: &mut String) {
        let feature = match self.contexts {
            Contexts::Trigram => Feature::Trigram(&self.context_names[role], &self.context_names[context]),
            _ => Feature::Word(Role::parse(&self.roles[role]), &self.context_names[context]),
        };
        feature.spell(text);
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
        let [left, right, near] = Role::POSITIONS.map(|role| self.role(role));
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

    fn role(&self, role: Role) -> u32 {
        self.roles.id(&role.name()).unwrap_or(UNKNOWN)
    }

    fn both_roles(&self, arc: Dependency) -> Roles {
        Roles { head: self.role(Role::Dependent(arc)), dependent: self.role(Role::Head(arc)) }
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
            Pos::Adp => extractor.both_roles(Dependency::Preposition(word)),
            _ => Roles { head: UNKNOWN, dependent: UNKNOWN },
        };
        Self {
            collapser: Collapser::default(),
            enrich_lists: extractor.enrich_lists,
            relations: Relation::ALL.iter().map(|&relation| extractor.both_roles(relation.into())).collect(),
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
