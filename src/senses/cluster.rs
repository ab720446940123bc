use sensemill_base::{Scored, sort_best_first};

use crate::counts::Vocabulary;

/// Some of a word's neighbours: a sense, if it passes the tests.
#[derive(Clone, Debug)]
pub struct Cluster {
    pub word: u32,
    /// Best first.
    pub members: Vec<Scored>,
    /// For a sense that uses bear out: how many, and their clusters, each a word and a place among that one's.
    pub uses: Option<f32>,
    pub centres: Vec<(u32, u32)>,
}

impl Cluster {
    pub fn new(word: u32, mut members: Vec<Scored>) -> Self {
        sort_best_first(&mut members);
        Self { word, members, uses: None, centres: Vec::new() }
    }

    /// The members of both, as a sense of this one's word.
    pub fn joined(&self, other: &Self) -> Self {
        let mut members: Vec<Scored> = self.members.iter().chain(&other.members).copied().collect();
        members.retain(|member| member.id != self.word);
        members.sort_by_key(|member| member.id);
        members.dedup_by_key(|member| member.id);
        let uses = self.uses.zip(other.uses).map(|(own, other)| own + other);
        Self { uses, centres: [&self.centres[..], &other.centres].concat(), ..Self::new(self.word, members) }
    }

    /// The members that speak for it. The rest are a tail whose length says little.
    pub fn core(&self) -> &[Scored] {
        &self.members[..self.members.len().min(10)]
    }

    /// The mean weight of its five best members.
    pub fn strength(&self) -> f32 {
        self.members.iter().take(5).map(|member| member.score).sum::<f32>() / 5.0
    }

    /// Its share of its word's uses, given all senses of its spelling. Without uses it is an estimate: a word's features
    /// are its senses' in proportion to their use, and a cosine with one sense's neighbours goes roughly with the root
    /// of that part.
    pub fn share(&self, senses: &[Self]) -> f32 {
        let mass = |sense: &Self| sense.uses.unwrap_or(sense.strength().powi(2)).max(f32::MIN_POSITIVE);
        mass(self) / senses.iter().filter(|sense| sense.word == self.word).map(mass).sum::<f32>()
    }
}

/// Members as their spellings, which mean the same in every build.
pub fn spelled<'a>(members: &[Scored], words: &'a Vocabulary) -> Vec<&'a str> {
    members.iter().map(|member| words.word(member.id)).collect()
}

/// A sense's three best members, which tell it from the word's others at a glance.
pub fn label(members: &[Scored], words: &Vocabulary) -> String {
    spelled(&members[..members.len().min(3)], words).join(", ")
}
