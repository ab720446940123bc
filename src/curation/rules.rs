//! The corrections of an edits file.

use std::fmt::{self, Display, Formatter};

use sensemill_base::Scored;
use sensemill_text::Pos;

use crate::counts::Vocabulary;
use crate::senses::{Cluster, Inventory};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    Stop,
    DropSense,
    MergeSenses,
    AddHypernym,
    DropHypernym,
    AddSynonym,
    DropSynonym,
    AddLink,
    DropLink,
    AddTerm,
    DropTerm,
}

impl Action {
    pub const NAMED: [(Self, &str); 11] = [
        (Self::Stop, "stop"),
        (Self::DropSense, "drop-sense"),
        (Self::MergeSenses, "merge-senses"),
        (Self::AddHypernym, "add-hypernym"),
        (Self::DropHypernym, "drop-hypernym"),
        (Self::AddSynonym, "add-synonym"),
        (Self::DropSynonym, "drop-synonym"),
        (Self::AddLink, "add-link"),
        (Self::DropLink, "drop-link"),
        (Self::AddTerm, "add-term"),
        (Self::DropTerm, "drop-term"),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].1
    }

    pub fn from_name(name: &str) -> Option<Self> {
        let name = name.to_lowercase().replace(['_', ' '], "-");
        Self::NAMED.into_iter().find(|&(_, known)| known == name).map(|(action, _)| action)
    }

    pub fn adds(self) -> bool {
        matches!(self, Self::AddHypernym | Self::AddSynonym | Self::AddLink | Self::AddTerm)
    }

    /// `drop-term` for `add-term`, and so on.
    pub fn opposite(self) -> Option<Self> {
        let (verb, claim) = self.name().split_once('-')?;
        Self::from_name(&format!("{}-{claim}", if verb == "add" { "drop" } else { "add" }))
    }
}

/// `word`, `word#POS`, `word~member` or `word#POS~member`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Subject {
    pub word: String,
    pub pos: Option<Pos>,
    /// Names one sense: that in which this member weighs most.
    pub member: Option<String>,
}

impl Subject {
    pub fn parse(text: &str) -> Self {
        let tidy = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let sense = text.split_once('~').filter(|(word, member)| !word.is_empty() && !member.is_empty());
        let (word, member) = sense.map_or((text, None), |(word, member)| (word, Some(tidy(member))));
        let tagged =
            word.rsplit_once('#').and_then(|(word, tag)| Some((word, Pos::from_name(&tag.trim().to_uppercase())?)));
        Self { word: tidy(tagged.map_or(word, |(word, _)| word)), pos: tagged.map(|(_, pos)| pos), member }
    }

    pub fn allows(&self, pos: Pos) -> bool {
        self.pos.is_none_or(|own| own == pos)
    }

    /// Of the word's senses, each with its tag, those that it names. `find` seeks a word among a sense's members.
    pub fn choose<T>(
        &self,
        senses: impl Iterator<Item = (T, Pos)>,
        find: impl Fn(&T, &str) -> Option<Scored>,
    ) -> Vec<T> {
        let senses = senses.filter(|&(_, pos)| self.allows(pos)).map(|(sense, _)| sense);
        let Some(member) = &self.member else { return senses.collect() };
        let weighed = senses.filter_map(|sense| find(&sense, member).map(|found| (sense, found)));
        weighed.min_by(|a, b| a.1.best_first(&b.1)).map(|(sense, _)| sense).into_iter().collect()
    }

    /// The senses that it names: one with a member, and otherwise all of the word's.
    pub fn senses(&self, inventory: &Inventory) -> Vec<u32> {
        let words = &inventory.words;
        let of_word = |word| inventory.senses_of(word).iter().map(move |&sense| (sense, words.pos(word)));
        let senses = words.spelled(&self.word).flat_map(of_word);
        self.choose(senses, |&sense, member| find_member(&inventory.members[sense], member, words))
    }

    /// The same among the clusters of its spelling, as their positions.
    pub fn clusters(&self, clusters: &[Cluster], words: &Vocabulary) -> Vec<usize> {
        let tagged = clusters.iter().map(|cluster| words.pos(cluster.word)).enumerate();
        self.choose(tagged, |&at, member| find_member(&clusters[at].members, member, words))
    }
}

fn find_member(members: &[Scored], word: &str, words: &Vocabulary) -> Option<Scored> {
    members.iter().copied().find(|it| words.word(it.id) == word)
}

impl Display for Subject {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&self.word)?;
        self.pos.iter().try_for_each(|pos| write!(out, "#{pos}"))?;
        self.member.iter().try_for_each(|member| write!(out, "~{member}"))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rule {
    pub subject: Subject,
    pub action: Action,
    /// A word, a synset or a second sense; empty if the action takes none.
    pub object: String,
}

impl Rule {
    /// What the run says of a rule that changed nothing.
    pub fn unmatched(&self) -> String {
        format!(
            "the edit `{}` no longer matches",
            format!("{} {} {}", self.action.name(), self.subject, self.object).trim_end()
        )
    }

    /// Applies `drop-sense` or `merge-senses` to the senses of the subject's spelling, and says whether it matched.
    pub fn edit_senses(&self, senses: &mut Vec<Cluster>, words: &Vocabulary) -> bool {
        let named = self.subject.clusters(senses, words);
        let Some(&first) = named.first() else { return false };
        if self.action == Action::DropSense {
            named.into_iter().rev().for_each(|at| drop(senses.remove(at)));
            return true;
        }
        let Some(&second) = Subject::parse(&self.object).clusters(senses, words).first() else { return false };
        if first != second {
            senses[first] = senses[first].joined(&senses[second]);
            senses.remove(second);
        }
        true
    }
}

/// Rules by their subject's word. Merges come before drops, so that a merged sense goes whole.
#[derive(Default)]
pub struct Rules(Vec<Rule>);

impl Rules {
    pub fn new(mut rules: Vec<Rule>) -> Self {
        let order = |rule: &Rule| {
            (rule.subject.word.clone(), rule.action != Action::MergeSenses, !rule.action.adds(), rule.clone())
        };
        rules.sort_by_cached_key(order);
        rules.dedup();
        Self(rules)
    }

    pub fn all(&self) -> &[Rule] {
        &self.0
    }

    pub fn of(&self, word: &str) -> &[Rule] {
        let start = self.0.partition_point(|rule| *rule.subject.word < *word);
        &self.0[start..start + self.0[start..].partition_point(|rule| rule.subject.word == word)]
    }

    /// For a list of `stop` rules: whether the word is stopped under this tag, or under every tag if none is given.
    pub fn stops(&self, word: &str, pos: Option<Pos>) -> bool {
        self.of(word).iter().any(|rule| rule.subject.pos.is_none() || rule.subject.pos == pos)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn subjects_survive_their_own_marks() {
        for (text, word, pos, member) in [
            ("c#", "c#", None, None),
            ("c##PROPN~f#", "c#", Some(Pos::Propn), Some("f#")),
            ("sea lion~walrus", "sea lion", None, Some("walrus")),
            ("~", "~", None, None),
        ] {
            let subject = Subject::parse(text);
            assert_eq!(subject, Subject { word: word.into(), pos, member: member.map(Into::into) });
            assert_eq!(subject.to_string(), text);
        }
    }
}
