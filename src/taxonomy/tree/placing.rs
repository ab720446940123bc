//! Gives each term its likeliest parent. The surest edges go in first, and one that would close a cycle gives way to
//! the term's next best.

use std::collections::BTreeMap;

use rayon::prelude::*;
use sensemill_base::{Error, Result};

use super::clues::Clues;
use super::compounds::{Part, parts, stem_of};
use super::{Edge, Evidence, Hierarchy, Nearness, Reason, Terms};

pub struct Placer<'a> {
    pub terms: &'a Terms,
    pub evidence: &'a Evidence,
    pub root: Option<u32>,
    /// Edges that stay whatever the evidence, each as term and parent.
    pub pins: &'a [[u32; 2]],
    pub head_first: bool,
    /// The log-odds that an edge gains by being in the draft.
    pub trust: f32,
    pub min_score: f32,
}

pub struct Placed {
    pub hierarchy: Hierarchy,
    /// The terms that are in no edge, each with its best guess if there is one.
    pub unplaced: Vec<(u32, Option<Edge>)>,
}

/// Of the parents that start as a term does, so many are tried for that alone. In a catalogue, thousands may.
const MOST_AKIN: usize = 30;

/// A term's possible parents.
type Candidates = BTreeMap<u32, Clues>;

impl Placer<'_> {
    /// `given` is the user's draft, and is empty if there is none. `draft` is that or an earlier result, if any.
    pub fn place(&self, given: &[[u32; 2]], draft: &[[u32; 2]], nearness: &Nearness) -> Result<Placed> {
        let mut candidates: Vec<Candidates> =
            self.terms.ids().into_par_iter().map(|term| self.candidates(term)).collect();
        self.add_given(given, &mut candidates);
        add_nearness(nearness, draft, &mut candidates);
        self.add_families(draft, &mut candidates);
        self.add_detours(&mut candidates);
        let mut edges: Vec<Edge> =
            self.terms.ids().zip(&candidates).flat_map(|(term, it)| self.judged(term, it)).collect();
        edges.sort_by(|a, b| b.score.total_cmp(&a.score));
        let mut hierarchy = self.pinned()?;
        let (likely, unlikely) = edges.split_at(edges.partition_point(|edge| edge.score >= self.min_score));
        // What the user put under the root stays there, unless more than the embedding speaks against it.
        let (guessed, named): (Vec<Edge>, Vec<Edge>) = likely.iter().partition(|edge| edge.reason == Reason::Embedding);
        let drafted = given
            .iter()
            .filter(|edge| Some(edge[1]) == self.root)
            .filter_map(|edge| self.to_root(edge[0], Reason::Draft));
        named.into_iter().chain(drafted).chain(guessed).for_each(|edge| hierarchy.add_first(edge));
        self.hang_loose_parts(unlikely, &mut hierarchy);
        Ok(self.with_unplaced(hierarchy, &edges))
    }

    fn to_root(&self, term: u32, reason: Reason) -> Option<Edge> {
        Some(Edge { term, parent: self.root?, score: 0.0, reason })
    }

    /// The top of a loose part takes an unlikely parent that something names, or else the root.
    pub(super) fn hang_loose_parts(&self, unlikely: &[Edge], hierarchy: &mut Hierarchy) {
        let is_parent = hierarchy.parents();
        let is_named = |edge: &Edge| {
            matches!(edge.reason, Reason::Draft | Reason::Compound | Reason::Pattern)
                && edge.score >= self.min_score / 2.0
        };
        let named = unlikely.iter().copied().filter(|edge| is_parent[edge.parent as usize] && is_named(edge));
        let for_tops = named.chain(self.terms.ids().filter_map(|term| self.to_root(term, Reason::Root)));
        for_tops.filter(|edge| is_parent[edge.term as usize]).for_each(|edge| hierarchy.add_first(edge));
    }

    fn candidates(&self, term: u32) -> Candidates {
        let (mut candidates, found) = (Candidates::new(), self.evidence.hypernyms_of(term));
        let total: f32 = found.clone().map(|(_, support)| support.count).sum();
        for (parent, support) in found {
            let share = if total > 0.0 { support.count / total } else { 0.0 };
            candidates.insert(parent, Clues { support, share, ..Clues::default() });
        }
        for (parent, part) in parts(term, self.terms, self.head_first) {
            candidates.entry(parent).or_default().part = Some(part);
        }
        candidates
    }

    fn add_given(&self, draft: &[[u32; 2]], candidates: &mut [Candidates]) {
        let mut parents = vec![0; candidates.len()];
        draft.iter().for_each(|&[term, _]| parents[term as usize] += 1);
        for &[term, parent] in draft {
            candidates[term as usize].entry(parent).or_default().draft = Some((self.trust, parents[term as usize]));
        }
    }

    /// A term of several words may join a parent of several children that starts alike.
    fn add_families(&self, draft: &[[u32; 2]], candidates: &mut [Candidates]) {
        let (mut children, mut by_stem) = (vec![0; candidates.len()], BTreeMap::<&str, Vec<u32>>::new());
        draft.iter().for_each(|&[_, parent]| children[parent as usize] += 1);
        let stems: Vec<_> = self.terms.ids().into_par_iter().map(|term| stem_of(&self.terms.words(term))).collect();
        let family = |parent: u32| {
            stems[parent as usize].as_deref().filter(|_| children[parent as usize] > 1 && Some(parent) != self.root)
        };
        for parent in self.terms.ids() {
            family(parent).into_iter().for_each(|stem| by_stem.entry(stem).or_default().push(parent));
        }
        // The least crowded score best.
        by_stem.values_mut().for_each(|parents| parents.sort_by_key(|&parent| children[parent as usize]));
        candidates.par_iter_mut().zip(self.terms.ids()).for_each(|(candidates, term)| {
            let stem = stems[term as usize].as_deref().filter(|_| self.terms.words(term).len() > 1);
            for &parent in stem.and_then(|stem| by_stem.get(stem)).into_iter().flatten().take(MOST_AKIN) {
                candidates.entry(parent).or_default();
            }
            for (&parent, clues) in candidates {
                clues.children = children[parent as usize];
                clues.part = clues.part.or((stem.is_some() && stem == family(parent)).then_some(Part::Akin));
            }
        });
    }

    fn add_detours(&self, candidates: &mut [Candidates]) {
        let chances = |candidates: &Candidates| -> BTreeMap<u32, f32> {
            let weights =
                candidates.iter().filter(|it| Some(*it.0) != self.root).map(|(&up, it)| (up, it.plain_weight()));
            let total = weights.clone().map(|(_, weight)| weight).sum::<f32>().max(1.0);
            weights.filter(|&(_, weight)| weight > 0.0).map(|(parent, weight)| (parent, weight / total)).collect()
        };
        let chances: Vec<_> = candidates.par_iter().map(chances).collect();
        candidates.par_iter_mut().zip(&chances).for_each(|(candidates, own)| {
            for (&middle, chance) in own {
                // Either may be a term with thousands of hypernyms, so the shorter list is the one gone through.
                let higher = &chances[middle as usize];
                let parents: Vec<u32> = match higher.len() < candidates.len() {
                    true => higher.keys().copied().collect(),
                    false => candidates.keys().copied().collect(),
                };
                for parent in parents {
                    if let Some((clues, &onward)) = candidates.get_mut(&parent).zip(higher.get(&parent)) {
                        clues.detour = clues.detour.max(chance.min(onward));
                    }
                }
            }
        });
    }

    fn judged(&self, term: u32, candidates: &Candidates) -> impl Iterator<Item = Edge> {
        let others = candidates.iter().filter(move |it| *it.0 != term && Some(term) != self.root);
        others.map(move |(&parent, &clues)| {
            let (score, reason) = Clues { is_root: Some(parent) == self.root, ..clues }.judge();
            Edge { term, parent, score, reason }
        })
    }

    pub(super) fn pinned(&self) -> Result<Hierarchy> {
        let mut hierarchy = Hierarchy::new(self.terms.len());
        for &[term, parent] in self.pins {
            if Some(term) == self.root || !hierarchy.add(Edge { term, parent, score: 1.0, reason: Reason::Pinned }) {
                let (term, parent) = (&self.terms[term], &self.terms[parent]);
                let cause = "would close a cycle, or give the root a parent";
                return Err(Error::Failed(format!("the pinned edge from `{term}` to `{parent}` {cause}")));
            }
        }
        Ok(hierarchy)
    }
}

/// The nearest parent becomes a candidate, and one that ranks worse than the draft's mean edge is an outlier.
fn add_nearness(nearness: &Nearness, draft: &[[u32; 2]], candidates: &mut [Candidates]) {
    let ranks: Vec<usize> = draft.iter().filter_map(|&[term, parent]| nearness.rank(term, parent)).collect();
    let mean = ranks.iter().sum::<usize>().div_ceil(ranks.len().max(1));
    for (term, candidates) in (0..).zip(candidates) {
        nearness.nearest(term).first().into_iter().for_each(|&parent| _ = candidates.entry(parent).or_default());
        for (&parent, clues) in candidates {
            if let Some(rank) = nearness.rank(term, parent) {
                (clues.nearness, clues.is_outlier) =
                    (nearness.weight / rank as f32, rank > mean && clues.part.is_none());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use sensemill_text::Language;

    use super::*;
    use crate::taxonomy::tree::Support;

    fn placer<'a>(terms: &'a Terms, evidence: &'a Evidence, pins: &'a [[u32; 2]]) -> Placer<'a> {
        Placer { terms, evidence, root: terms.find("food"), pins, head_first: false, trust: 0.7, min_score: 0.15 }
    }

    /// Each list is of pairs such as `a>b`. Gives the edges so, and the unplaced terms.
    fn place(draft: &str, counted: &str, pins: &str) -> Result<(String, Vec<String>)> {
        let terms =
            Terms::new(["food", "bread", "rye bread", "bagel", "fruit", "apple", "gravel"], Language::english());
        let pair = |pair: &str| pair.split_once('>').map(|(a, b)| [a, b].map(|it| terms.find(it).unwrap()));
        let pairs = |list: &str| list.split(',').filter_map(pair).collect::<Vec<_>>();
        let (mut evidence, pins) = (Evidence::default(), pairs(pins));
        pairs(counted).into_iter().for_each(|pair| evidence.add(pair, Support { count: 20.0, ..Support::default() }));
        let placer = placer(&terms, &evidence, &pins);
        let Placed { hierarchy, unplaced } = placer.place(&pairs(draft), &pairs(draft), &Nearness::default())?;
        let edges: Vec<_> =
            hierarchy.edges().map(|edge| format!("{}>{}", &terms[edge.term], &terms[edge.parent])).collect();
        Ok((edges.join(","), unplaced.iter().map(|it| terms[it.0].to_owned()).collect()))
    }

    #[test]
    fn evidence_moves_a_wrong_edge_and_attaches_orphans_and_compounds() {
        let (edges, unplaced) = place("apple>bread,food>fruit", "apple>fruit,apple>food,bagel>bread", "").unwrap();
        assert_eq!(edges, "apple>fruit,bagel>bread,bread>food,fruit>food,rye bread>bread");
        assert_eq!(unplaced, ["gravel"]);
    }

    #[test]
    fn terms_that_all_start_alike_have_few_candidates_each() {
        let names: Vec<String> = (0..600).map(|number| format!("valve {number}")).collect();
        let (terms, evidence) =
            (Terms::new(names.iter().map(String::as_str), Language::english()), Evidence::default());
        let draft: Vec<[u32; 2]> = (1..600).map(|term| [term, (term - 1) / 2]).collect();
        let mut candidates = vec![Candidates::new(); 600];
        candidates[599].insert(298, Clues::default());
        placer(&terms, &evidence, &[]).add_families(&draft, &mut candidates);
        assert!(candidates[..599].iter().all(|parents| parents.len() == MOST_AKIN));
        assert_eq!(candidates[599][&298].part, Some(Part::Akin));
    }

    #[test]
    fn cycles_are_broken_and_pins_stay() {
        let (edges, _) = place("apple>fruit,fruit>apple,gravel>gravel", "", "rye bread>fruit").unwrap();
        assert_eq!(edges, "apple>fruit,fruit>food,rye bread>fruit");
        assert!(place("", "", "apple>fruit,fruit>apple").unwrap_err().to_string().contains("`fruit` to `apple`"));
    }
}
