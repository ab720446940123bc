//! Links induced senses to the synsets that mean the same.

use sensemill_base::Result;
use serde::{Deserialize, Serialize};

use super::{Link, Pcz, Profiles, Topics, Wordnet, overlap};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Similarity {
    /// The chance of the synset, by the sense's relatives, uses and hypernyms, and by the resource's order.
    Profile,
    /// Shared words, as in Algorithm 4.
    Overlap,
}

#[derive(Clone, Copy)]
pub struct Linking {
    pub similarity: Similarity,
    pub threshold: f32,
    /// For `Overlap`.
    pub passes: u32,
}

impl Linking {
    pub const BEST: Self = Self { similarity: Similarity::Profile, threshold: 0.36, passes: 5 };
    pub const PUBLISHED: Self = Self { similarity: Similarity::Overlap, threshold: 0.0, ..Self::BEST };

    /// Each sense's link, if it has one.
    pub fn link(self, pcz: &Pcz, wordnet: &Wordnet, topics: &Topics) -> Result<Vec<Option<Link>>> {
        match self.similarity {
            Similarity::Profile => Ok(Profiles::new(pcz, wordnet, topics)?.link(self.threshold)),
            Similarity::Overlap => overlap::link(pcz, wordnet, self.threshold, self.passes),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixtures::{animals_and_music, pcz, resource};
    use super::*;

    const SENSES: &str = "bass#NOUN#0 trout#NOUN#0 pike#NOUN#0; bass#NOUN#1 guitar#NOUN#0 piano#NOUN#0;
        trout#NOUN#0 pike#NOUN#0 bass#NOUN#0; pike#NOUN#0 trout#NOUN#0 bass#NOUN#0;
        guitar#NOUN#0 piano#NOUN#0 bass#NOUN#1; piano#NOUN#0 guitar#NOUN#0 bass#NOUN#1;
        python#NOUN#0 perl#NOUN#0; perl#NOUN#0 python#NOUN#0";

    fn linked(linking: Linking, senses: &[&str]) -> Vec<Option<(String, u32)>> {
        let (wordnet, pcz) = (animals_and_music(), pcz(SENSES));
        let links = linking.link(&pcz, &wordnet, &Topics::default()).unwrap();
        let link = |name: &&str| links[pcz.names.id(name).unwrap() as usize];
        senses.iter().map(|name| link(name).map(|link| (wordnet.ids[link.synset].to_owned(), link.iteration))).collect()
    }

    #[test]
    fn both_similarities_tell_the_fish_from_the_instrument() {
        for linking in [Linking::BEST, Linking::PUBLISHED] {
            let expected = [Some(("bass-fish".into(), 1)), Some(("bass-music".into(), 1)), None];
            assert_eq!(linked(linking, &["bass#NOUN#0", "bass#NOUN#1", "perl#NOUN#0"]), expected);
        }
    }

    #[test]
    fn near_twins_count_towards_the_threshold() {
        let wordnet = resource(
            "thing;thing;; tool;tool;thing; device;device;tool; instrument;instrument;device;
             guitar;guitar;instrument;instrument piano;piano;instrument;instrument
             viol;bass;instrument; horn;bass;instrument;",
        );
        let pcz = pcz("bass#NOUN#0 guitar#NOUN#0 piano#NOUN#0; guitar#NOUN#0 piano#NOUN#0 bass#NOUN#0;
             piano#NOUN#0 guitar#NOUN#0 bass#NOUN#0");
        // Neither of two equals can have more than half.
        let links = Linking { threshold: 0.501, ..Linking::BEST }.link(&pcz, &wordnet, &Topics::default()).unwrap();
        assert!(links[0].is_some_and(|link| link.score < 0.5));
    }

    #[test]
    fn only_the_published_pass_links_a_lone_sense_blindly() {
        assert_eq!(linked(Linking::PUBLISHED, &["python#NOUN#0"]), [Some(("python".into(), 0))]);
        assert_eq!(linked(Linking::BEST, &["python#NOUN#0"]), [None]);
    }
}
