//! What can have a hypernym: a noun's or name's sense, or a word that has none. Each comes with what is known of it.

use std::collections::BTreeSet;

use sensemill_base::{Interner, Result, Scored};
use sensemill_text::Pos;
use sensemill_text::language::{Grammar, WordList};

use crate::graph::{Graph, RowsBuilder};
use crate::senses::SenseName;
use crate::taxonomy::{Labels, Lists, Pair, Pairs, Shape, StoredLabel};
use crate::uses::SenseMean;

/// The best related senses of a sense, which vote on its hypernyms.
pub const RELATED: usize = 30;

/// What the patterns say of one subject and one hypernym.
#[derive(Clone, Copy, Default)]
pub struct Finding {
    pub hypernym: u32,
    pub count: u32,
    pub patterns: u32,
    pub weight: f32,
    /// That the mentions were of this sense.
    pub confidence: f32,
    pub shape: [u8; Shape::FIGURES],
}

/// The tables that the subjects are made from. All but `pairs` may be empty, and all number their hypernyms as it does.
pub struct Sources {
    pub pairs: Pairs,
    pub sense_labels: Labels,
    pub class_labels: Labels,
    /// The senses of nouns and names, in byte order. The next four have an entry for each.
    pub senses: Interner,
    pub related: Graph,
    pub shares: Vec<Option<f32>>,
    pub classes: Vec<Option<i32>>,
    pub means: Vec<Option<SenseMean>>,
    /// By hyponym, each with its sense if it has one. None if the pairs came without their sentences.
    pub findings: Option<Lists<(Option<u32>, Finding)>>,
    /// Every word that has pairs or senses, in byte order.
    pub words: Interner,
    /// For each of those, and for each hypernym: its uses as a common noun and as a name.
    pub word_counts: Vec<[f32; 2]>,
    pub hypernym_counts: Vec<[f32; 2]>,
    /// For each hypernym, whether it has one form and hardly stands alone, as "mellitus" does.
    pub bound_words: Vec<bool>,
    /// Of the corpus; 0 with none.
    pub tokens: u64,
}

#[derive(Clone, Copy)]
pub struct Subject {
    pub word: u32,
    pub sense: Option<u32>,
    pub is_name: bool,
    /// Of the word's uses as a noun or a name.
    pub share: f32,
    /// Among the owners of sense labels and of class labels.
    labels: Option<u32>,
    pub class: Option<u32>,
    /// The word's id as a hypernym, and that of its head.
    pub as_hypernym: Option<u32>,
    pub head: Option<u32>,
    /// It is a term such as "carte réseau". Its start then tells what the end of an English one does.
    pub is_mirrored: bool,
}

pub struct Subjects {
    pub sources: Sources,
    /// By word, and then by the sense's name.
    pub all: Lists<Subject>,
    /// For each subject, the others that are most like it.
    pub related: Graph,
    /// By subject, and then by hypernym.
    findings: Vec<Finding>,
    finding_starts: Vec<usize>,
    /// For each hypernym, the subjects that it means as a common noun, with their shares, the largest first.
    pub meanings: Graph,
    /// For each word, the hypernyms that it qualifies in a term: "defect" for "heart".
    pub qualified: Graph,
    pub(super) negations: WordList,
}

impl Subjects {
    pub fn new(mut sources: Sources, grammar: &Grammar) -> Result<Self> {
        let all = list_subjects(&sources, grammar);
        let mut of_sense = vec![0; sources.senses.len()];
        (0..).zip(all.all()).for_each(|(id, it)| it.sense.into_iter().for_each(|at| of_sense[at as usize] = id));
        let (mut related, mut meanings) = (RowsBuilder::default(), RowsBuilder::default());
        for subject in all.all() {
            let senses = subject.sense.map_or(&[][..], |sense| sources.related.first(sense, RELATED));
            related.push(senses.iter().map(|other| Scored::new(of_sense[other.id as usize], other.score)));
        }
        for word in sources.pairs.hypernyms.iter().map(|hypernym| all.names.id(hypernym)) {
            let own = word.into_iter().flat_map(|word| all.span(word)).map(|id| (id as u32, all.all()[id]));
            let has_common = own.clone().any(|(_, it)| !it.is_name);
            let mut own: Vec<Scored> =
                own.filter(|(_, it)| it.is_name != has_common).map(|(id, it)| Scored::new(id, it.share)).collect();
            own.sort_by(Scored::best_first);
            let total: f32 = own.iter().map(|it| it.score).sum();
            meanings.push(own.iter().map(|it| Scored::new(it.id, it.score / total)));
        }
        let (related, meanings) = (related.finish()?, meanings.finish()?);
        sources.related = RowsBuilder::default().finish()?;
        let (findings, finding_starts, negations) = (Vec::new(), vec![0], grammar.negations.clone());
        let qualified = qualified_heads(&all, &sources.pairs.hypernyms)?;
        let mut subjects = Self { sources, all, related, findings, finding_starts, meanings, qualified, negations };
        subjects.all.ids().for_each(|word| subjects.add_findings(word));
        subjects.sources.findings.iter_mut().for_each(|read| *read = Lists::default());
        Ok(subjects)
    }

    pub fn len(&self) -> usize {
        self.all.all().len()
    }

    pub fn get(&self, id: u32) -> &Subject {
        &self.all.all()[id as usize]
    }

    pub fn hypernyms(&self) -> &Interner {
        &self.sources.pairs.hypernyms
    }

    pub fn word(&self, subject: &Subject) -> &str {
        &self.all.names[subject.word]
    }

    #[inline]
    pub fn mean(&self, id: u32) -> Option<&SenseMean> {
        self.sources.means[self.get(id).sense? as usize].as_ref()
    }

    /// Empty for a word without senses.
    pub fn sense_name(&self, subject: &Subject) -> &str {
        subject.sense.map_or("", |sense| &self.sources.senses[sense])
    }

    /// What the voters' weights are divided by. A few of them do not make a whole poll.
    pub fn poll_size(voters: &[Scored]) -> f32 {
        voters.iter().chain(voters.first()).map(|it| it.score).sum::<f32>().max(1e-9)
    }

    /// By hypernym.
    pub fn findings(&self, id: u32) -> &[Finding] {
        &self.findings[self.finding_starts[id as usize]..self.finding_starts[id as usize + 1]]
    }

    /// Those of the word, in any sense.
    pub fn pairs(&self, word: u32) -> &[Pair] {
        self.sources.pairs.lists.named(&self.all.names[word])
    }

    pub fn labels(&self, subject: &Subject) -> &[StoredLabel] {
        self.sources.sense_labels.lists.of(subject.labels)
    }

    pub fn class_labels(&self, subject: &Subject) -> &[StoredLabel] {
        self.sources.class_labels.lists.of(subject.class)
    }

    fn add_findings(&mut self, word: u32) {
        let own = &self.all[word];
        let largest = (0..own.len()).max_by(|&a, &b| own[a].share.total_cmp(&own[b].share)).unwrap_or(0);
        let mut found = Vec::<(usize, Finding)>::new();
        match &self.sources.findings {
            Some(findings) => {
                let place = |sense| own.iter().position(|it| it.sense == sense).unwrap_or(largest);
                found.extend(findings.named(&self.all.names[word]).iter().map(|&(sense, it)| (place(sense), it)));
            }
            // With no sentence to go by, a pair goes to the senses that it labels best, or else to the largest.
            None => {
                for &Pair { hypernym, count, weight, .. } in self.pairs(word) {
                    let finding = Finding { hypernym, count: count as u32, weight, ..Finding::default() };
                    let fit =
                        |at: usize| self.labels(&own[at]).iter().find(|it| it.hypernym == hypernym).map(|it| it.weight);
                    let best = (0..own.len()).filter_map(fit).fold(0.0, f32::max);
                    let mut places = (0..own.len()).filter(|&at| fit(at).is_some_and(|it| it >= best / 2.0)).peekable();
                    let unlabelled = places.peek().is_none().then_some(largest);
                    found.extend(places.chain(unlabelled).map(|at| (at, finding)));
                }
            }
        }
        found.sort_by(|a, b| (a.0, a.1.hypernym).cmp(&(b.0, b.1.hypernym)).then(b.1.weight.total_cmp(&a.1.weight)));
        found.dedup_by_key(|(at, finding)| (*at, finding.hypernym));
        let start = self.findings.len();
        self.finding_starts.extend((0..own.len()).map(|at| start + found.partition_point(|it| it.0 <= at)));
        self.findings.extend(found.into_iter().map(|(_, finding)| finding));
    }
}

fn qualified_heads(all: &Lists<Subject>, hypernyms: &Interner) -> Result<Graph> {
    let edge = |term: u32| {
        let head = all[term].first()?.head?;
        Some((all.names.id(qualifier(&all.names[term], &hypernyms[head])?)?, head))
    };
    let edges = BTreeSet::from_iter(all.ids().filter_map(edge));
    Graph::from_edges(all.names.len(), edges.iter().map(|&(word, head)| (word, Scored::new(head, 1.0))))
}

/// What stands before a term's head, or else its last word.
fn qualifier<'a>(term: &'a str, head: &str) -> Option<&'a str> {
    term.strip_suffix(head).map(str::trim_end).or_else(|| term.rsplit(' ').next())
}

fn list_subjects(sources: &Sources, grammar: &Grammar) -> Lists<Subject> {
    let Sources { senses, words, pairs, .. } = sources;
    let parse = |(id, name)| SenseName::parse(name).and_then(|name| Some((words.id(name.word)?, id, name)));
    let mut parsed: Vec<(u32, u32, SenseName)> = (0..).zip(senses.iter()).filter_map(parse).collect();
    parsed.sort_by_key(|&(word, id, _)| (word, id));
    let (mut all, mut rest) = (Lists::default(), &parsed[..]);
    for (word, spelling) in (0..).zip(words.iter()) {
        let own = rest.split_off(..rest.partition_point(|sense| sense.0 == word)).unwrap_or_default();
        let counts = sources.word_counts[word as usize];
        let bare = Subject {
            word,
            sense: None,
            is_name: counts[1] > counts[0],
            share: 1.0,
            labels: None,
            class: None,
            is_mirrored: grammar.has_heads_first() && spelling.contains(' '),
            as_hypernym: pairs.hypernyms.id(spelling),
            head: grammar.head_of(spelling).and_then(|head| pairs.hypernyms.id(head)),
        };
        let uses = |&(_, id, name): &(u32, u32, SenseName)| {
            let share = sources.shares[id as usize].unwrap_or(1.0 / (1.0 + name.number as f32));
            (share * (1.0 + counts[usize::from(name.pos == Pos::Propn)])).max(f32::MIN_POSITIVE)
        };
        let total: f32 = own.iter().map(uses).sum();
        let subjects = own.iter().map(|sense @ &(_, id, name)| Subject {
            sense: Some(id),
            is_name: name.pos == Pos::Propn,
            share: uses(sense) / total,
            labels: sources.sense_labels.lists.names.id(&senses[id]),
            class: sources.classes[id as usize].and_then(|it| sources.class_labels.lists.names.id(&it.to_string())),
            ..bare
        });
        for subject in subjects.chain(own.is_empty().then_some(bare)) {
            let is_sorted = all.push(spelling, subject);
            debug_assert!(is_sorted);
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_head_is_qualified_from_either_side() {
        assert_eq!(qualifier("heart valve defect", "defect"), Some("heart valve"));
        assert_eq!(qualifier("defect of the heart", "defect"), Some("heart"));
        assert_eq!(qualifier("malformation du cœur", "malformation"), Some("cœur"));
    }
}
