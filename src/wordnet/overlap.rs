//! Algorithm 4: linking by the overlap of two bags of words.

use rayon::prelude::*;
use sensemill_base::{Map, Result};
use sensemill_text::Pos;

use super::bags::Bags;
use super::{Link, Pcz, Wordnet};

struct Linker<'a> {
    pcz: &'a Pcz,
    wordnet: &'a Wordnet,
    bags: Bags,
    /// Among the bags' words: each sense's own, and each label's.
    sense_words: Vec<u32>,
    label_words: Vec<u32>,
}

/// A set of word ids that is emptied in constant time.
struct Marks {
    stamps: Vec<u32>,
    now: u32,
}

impl Marks {
    fn new(words: usize) -> Self {
        Self { stamps: vec![0; words], now: 0 }
    }

    /// Becomes the set of `words`, and gives its size.
    fn fill(&mut self, words: impl Iterator<Item = u32>) -> usize {
        self.now += 1;
        words.filter(|&word| std::mem::replace(&mut self.stamps[word as usize], self.now) != self.now).count()
    }

    fn holds(&self, word: u32) -> bool {
        self.stamps[word as usize] == self.now
    }
}

pub(super) fn link(pcz: &Pcz, wordnet: &Wordnet, threshold: f32, passes: u32) -> Result<Vec<Option<Link>>> {
    let mut bags = Bags::new(wordnet)?;
    let sense_words = pcz.senses().map(|sense| bags.words.intern(pcz.name(sense).word)).collect();
    let label_words = pcz.label_words.iter().map(|word| bags.words.intern(word)).collect();
    let linker = Linker { pcz, wordnet, bags, sense_words, label_words };

    let word = |sense: u32| (linker.sense_words[sense as usize], pcz.name(sense).pos);
    let mut sense_counts: Map<(u32, Pos), u32> = Map::default();
    pcz.senses().for_each(|sense| *sense_counts.entry(word(sense)).or_default() += 1);

    let mut links = vec![None; pcz.names.len()];
    for iteration in 0..=passes {
        let link = |marks: &mut [Marks; 2], sense: u32| {
            let name = pcz.name(sense);
            let candidates = wordnet.synsets_of(name.word, if name.pos == Pos::X { Pos::Noun } else { name.pos });
            let count = candidates.clone().count();
            if count == 0 || iteration == 0 && (count > 1 || sense_counts[&word(sense)] > 1) {
                return None;
            }
            let (synset, score) = linker.single_best(sense, candidates, &links, marks)?;
            (score >= threshold && (iteration == 0 || score > 0.0)).then_some(Link {
                synset,
                score,
                iteration,
                is_shown: true,
            })
        };
        let next: Vec<Option<Link>> = (pcz.senses().into_par_iter().with_min_len(1024))
            .map_init(
                || [(); 2].map(|()| Marks::new(linker.bags.words.len())),
                |marks, sense| links[sense as usize].or_else(|| link(marks, sense)),
            )
            .collect();
        if iteration > 0 && next == links {
            break;
        }
        links = next;
    }
    Ok(links)
}

impl Linker<'_> {
    /// The candidate with the greatest share of the sense's bag (equation 5.1), unless another ties with it.
    fn single_best(
        &self,
        sense: u32,
        candidates: impl Iterator<Item = u32>,
        links: &[Option<Link>],
        [bag, shared]: &mut [Marks; 2],
    ) -> Option<(u32, f32)> {
        let words_of = |synset: u32| self.bags.of_synset[synset].iter().map(|word| word.id);
        let related = self.pcz.related[sense].iter().map(|other| (self.sense_words[other.id as usize], Some(other.id)));
        let labels = self.pcz.labels_of(sense).map(|(label, _)| (self.label_words[label.word as usize], label.sense));
        // A linked relative brings its synset's bag, which holds its own word.
        let size = bag.fill(related.chain(labels).flat_map(|(word, sense)| {
            let link = sense.and_then(|sense| links[sense as usize]);
            link.into_iter().flat_map(|link| words_of(link.synset)).chain([word])
        }));
        let (mut best, mut tied) = (None, false);
        for synset in candidates {
            let around = self.wordnet.neighbors[synset].iter().map(|neighbor| neighbor.id).chain([synset]);
            let overlap = shared.fill(around.flat_map(words_of).filter(|&word| bag.holds(word)));
            match best {
                Some((_, most)) if overlap <= most => tied |= overlap == most,
                _ => (best, tied) = (Some((synset, overlap)), false),
            }
        }
        best.filter(|_| !tied).map(|(synset, overlap)| (synset, overlap as f32 / size.max(1) as f32))
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixtures::{pcz, resource};
    use super::*;

    #[test]
    fn the_score_is_the_share_of_the_senses_bag_and_ties_stay_unlinked() {
        let wordnet = resource("a;mouse;c;small b;mouse;;device c;rodent rat;; d;pad;;device e;pad;;device");
        let pcz = pcz("mouse#NOUN#0 rat#NOUN#0 vole#NOUN#0 small#ADJ#0; pad#NOUN#0 device#NOUN#0");
        let links = link(&pcz, &wordnet, 0.0, 1).unwrap();
        let link = |name| links[pcz.names.id(name).unwrap() as usize];
        // `rat` is linked first and brings `rodent`: of rat, rodent, vole and small, the synset has all but vole.
        assert_eq!(link("mouse#NOUN#0"), Some(Link { synset: 0, score: 0.75, iteration: 1, is_shown: true }));
        assert_eq!(link("pad#NOUN#0"), None);
    }
}
