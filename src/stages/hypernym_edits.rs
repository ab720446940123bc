//! The owner's hypernym rules and stopped words, as `sense_hypernyms` and `hypernyms` both apply them.

use std::collections::BTreeMap;

use sensemill_base::{Interner, Result, Set};
use sensemill_runner::Job;
use sensemill_text::Pos;

use super::edits;
use crate::build::read_inventory;
use crate::curation::{Rule, Rules};
use crate::senses::Inventory;
use crate::taxonomy::{Reason, Verdict};

pub struct HypernymEdits {
    pub rules: Rules,
    stopped: Rules,
}

impl HypernymEdits {
    pub fn read(job: &Job) -> Result<Self> {
        Ok(Self { rules: edits::rules(job, edits::HYPERNYM_EDITS)?, stopped: edits::rules(job, edits::STOP_WORDS)? })
    }

    /// `hypernyms` with those that the rules add, in byte order.
    pub fn extend(&self, hypernyms: Interner) -> Interner {
        let mut added =
            self.rules.all().iter().filter(|rule| rule.action.adds()).map(|rule| rule.object.as_str()).peekable();
        if added.peek().is_none() { hypernyms } else { hypernyms.iter().chain(added).collect::<Interner>().sorted().0 }
    }

    /// Pairs are of nouns and names, and carry no tag.
    pub fn stops(&self, word: &str) -> bool {
        self.stopped.stops(word, Some(Pos::Noun))
    }
}

/// The senses that a rule is about. A hypernym that is added to a bare word goes to its strongest noun or name sense.
pub fn senses_of(rule: &Rule, inventory: &Inventory) -> Vec<u32> {
    let mut senses = rule.subject.senses(inventory);
    if rule.action.adds() && rule.subject.member.is_none() {
        let merit = |sense: u32| {
            let strength = inventory.members[sense].first().map_or(0.0, |member| member.score);
            (inventory.words.pos(inventory.word_of(sense)).is_nominal(), strength.to_bits())
        };
        senses = senses.into_iter().max_by_key(|&sense| merit(sense)).into_iter().collect();
    }
    senses
}

/// Applies the rules to a word's denoised pairs, and reports those that match nothing.
pub struct PairEditor {
    pub edits: HypernymEdits,
    /// The names of the senses that each rule is about.
    senses: BTreeMap<Rule, Vec<String>>,
    /// The senses and hypernyms that rules took out of the labels, and that may therefore be no pair by now.
    dropped_labels: Set<(String, String)>,
}

impl PairEditor {
    pub fn new(edits: HypernymEdits, job: &Job) -> Result<Self> {
        let (mut senses, mut dropped_labels) = (BTreeMap::new(), Set::default());
        if let Some(table) = job.optional_table("senses")?.filter(|_| !edits.rules.all().is_empty()) {
            let inventory = read_inventory(&table)?;
            let names =
                |rule| senses_of(rule, &inventory).into_iter().map(|sense| inventory.names[sense].to_owned()).collect();
            senses.extend(edits.rules.all().iter().map(|rule| (rule.clone(), names(rule))));
        }
        for batch in
            job.optional_table("dropped_labels")?.iter().flat_map(|table| table.batches(&["sense", "hypernym"]))
        {
            let batch = batch?;
            dropped_labels.extend(
                batch.text("sense").iter().map(String::from).zip(batch.text("hypernym").iter().map(String::from)),
            );
        }
        Ok(Self { edits, senses, dropped_labels })
    }

    pub fn edit<'a>(&'a self, word: &str, pairs: &mut Vec<Verdict<'a>>, hypernyms: &Interner, job: &Job) {
        let rules = self.edits.rules.of(word);
        let mut is_edited = !rules.is_empty();
        for verdict in pairs.iter_mut() {
            if self.edits.stops(word) || self.edits.stops(&hypernyms[verdict.hypernym]) {
                reject(verdict);
                is_edited = true;
            }
        }
        for rule in rules {
            if !self.apply(rule, hypernyms.id(&rule.object), pairs) {
                job.note(rule.unmatched());
            }
        }
        if is_edited {
            // A pair counts as removed once, and only if patterns found it and no sense keeps it.
            let mut listed: Set<u32> = pairs.iter().filter(|pair| pair.accepted).map(|pair| pair.hypernym).collect();
            pairs.retain(|verdict| verdict.accepted || verdict.count.is_some() && listed.insert(verdict.hypernym));
        }
    }

    /// Says whether the rule matched. `hypernym` is its object, if any pair or rule knows that word.
    fn apply<'a>(&'a self, rule: &Rule, hypernym: Option<u32>, pairs: &mut Vec<Verdict<'a>>) -> bool {
        let senses = self.senses.get(rule).map_or(&[][..], Vec::as_slice);
        if rule.subject.member.is_some() && senses.is_empty() {
            return false;
        }
        if let Some(hypernym) = hypernym.filter(|_| rule.action.adds()) {
            add(senses.first().map_or("", String::as_str), hypernym, pairs);
            return true;
        }
        let names_all = rule.subject.member.is_none() && rule.subject.pos.is_none();
        let mut matched =
            senses.iter().any(|sense| self.dropped_labels.contains(&(sense.clone(), rule.object.clone())));
        for verdict in pairs.iter_mut().filter(|pair| Some(pair.hypernym) == hypernym) {
            if names_all || senses.iter().any(|own| own == verdict.sense) || !verdict.accepted {
                reject(verdict);
                matched = true;
            }
        }
        matched
    }
}

fn reject(verdict: &mut Verdict) {
    (verdict.accepted, verdict.reason) = (false, Reason::Edited);
}

/// The new pair takes the place of those with its hypernym that have its sense or none.
fn add<'a>(sense: &'a str, hypernym: u32, pairs: &mut Vec<Verdict<'a>>) {
    let count = pairs.iter().find(|pair| pair.hypernym == hypernym).and_then(|pair| pair.count);
    let is_replaced = |pair: &Verdict| pair.hypernym == hypernym && (pair.sense == sense || pair.sense.is_empty());
    let hypernym_sense = pairs.iter().find(|pair| is_replaced(pair)).map_or("", |pair| pair.hypernym_sense);
    pairs.retain(|pair| !is_replaced(pair));
    let (score, accepted, reason) = (1.0, true, Reason::Edited);
    pairs.push(Verdict { hypernym, sense, hypernym_sense, score, merit: f32::MAX, count, accepted, reason });
}
