//! The ways in which people and other tools name a synset.

use sensemill_base::Map;
use sensemill_text::Pos;

use super::{Wordnet, word_of};

/// The part of speech of one of WordNet's letters.
pub fn pos_of_letter(letter: &str) -> Option<Pos> {
    match letter {
        "n" => Some(Pos::Noun),
        "v" => Some(Pos::Verb),
        "a" | "s" => Some(Pos::Adj),
        "r" => Some(Pos::Adv),
        _ => None,
    }
}

/// A sense key in the one spelling under which it is compared. Files disagree on case, on whether a satellite is of
/// type 5 or 3, and on whether its head keeps a marker.
pub fn plain_key(key: &str) -> String {
    let key = key.to_lowercase().replace("%5:", "%3:").replace(' ', "_");
    if key.contains('(') { MARKERS.iter().fold(key, |key, marker| key.replace(marker, "")) } else { key }
}

/// Where an adjective may stand.
pub const MARKERS: [&str; 3] = ["(a)", "(p)", "(ip)"];

/// Finds many senses by their keys.
pub struct SenseKeys(Map<String, u32>);

impl SenseKeys {
    pub fn new(wordnet: &Wordnet) -> Self {
        Self(wordnet.keys.iter().zip(0..).map(|(key, sense)| (plain_key(key), sense)).collect())
    }

    pub fn sense(&self, key: &str) -> Option<u32> {
        self.0.get(&plain_key(key)).copied().filter(|_| !key.is_empty())
    }
}

impl Wordnet {
    /// NLTK's name for a synset, such as `dog.n.01`; the id of one that has no lemma or no part of speech.
    pub fn name(&self, synset: u32) -> String {
        self.name_by_lemma(synset).unwrap_or_else(|| self.ids[synset].to_owned())
    }

    fn name_by_lemma(&self, synset: u32) -> Option<String> {
        let (first, pos) = (self.senses_in(synset).next()?, self.pos[synset as usize]);
        let letter = match pos {
            Pos::Noun => 'n',
            Pos::Verb => 'v',
            Pos::Adj if self.keys[first].contains("%5:") => 's',
            Pos::Adj => 'a',
            Pos::Adv => 'r',
            _ => return None,
        };
        let word = self.sense(first).word;
        let place = self.senses_of_id(word, pos).position(|sense| self.sense(sense).synset == synset)?;
        Some(format!("{}.{letter}.{:02}", self.words[word].replace(' ', "_"), place + 1))
    }

    /// Reads an id (`02084071-n` or `02084071n`), a name (`dog.n.01`) or a sense key (`dog%1:05:00::`).
    pub fn find_synset(&self, text: &str) -> Option<u32> {
        self.ids.id(text).or_else(|| self.by_name(text)).or_else(|| self.by_key(text)).or_else(|| self.by_offset(text))
    }

    fn by_name(&self, name: &str) -> Option<u32> {
        let (rest, number) = name.rsplit_once('.')?;
        let (word, letter) = rest.rsplit_once('.')?;
        let place = number.parse::<usize>().ok()?.checked_sub(1)?;
        self.synsets_of(&word_of(word), pos_of_letter(letter)?).nth(place)
    }

    fn by_key(&self, key: &str) -> Option<u32> {
        let (word, key) = (word_of(key.split_once('%')?.0), plain_key(key));
        let has_key = |&synset: &u32| self.senses_in(synset).any(|sense| plain_key(&self.keys[sense]) == key);
        self.synsets_of(&word, Pos::X).find(has_key)
    }

    fn by_offset(&self, text: &str) -> Option<u32> {
        let (offset, letter) = text.split_at_checked(8)?;
        self.ids.id(&format!("{offset}-{}", letter.trim_start_matches('-').replace('s', "a")))
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixtures::animals_and_music;
    use super::*;

    #[test]
    fn every_name_leads_back_to_its_synset() {
        let wordnet = animals_and_music();
        assert!(wordnet.synsets().all(|synset| wordnet.find_synset(&wordnet.name(synset)) == Some(synset)));
        assert_eq!(wordnet.find_synset("bass.n.02"), wordnet.ids.id("bass-music"));
        assert_eq!(["bass.n.03", "bass.n.00", "bass.v.01", "bass"].map(|name| wordnet.find_synset(name)), [None; 4]);
    }

    #[test]
    fn a_satellite_has_one_key_however_it_is_written() {
        assert_eq!(plain_key("Tiny%5:00:00:small(a):00"), plain_key("tiny%3:00:00:small:00"));
    }
}
