//! With no draft: a forest in which each term is likely a kind of all its ancestors. Two likely edges do not make a
//! likely path, so the forest is shallow, and a term with no such place stays out of it.

use std::collections::BTreeMap;

use rayon::prelude::*;
use sensemill_base::Result;

use super::compounds::{Part, parts};
use super::{Edge, Hierarchy, Placed, Placer, Reason};

/// That a term is a kind of its head, where denoising has not judged the two.
const HEAD_CHANCE: f32 = 0.7;
/// A pair that the user's evidence has this often is as likely as not.
const EVEN_COUNT: f32 = 3.0;
/// What a parent gains in the order of placing, for being surely a kind of another likely parent.
const NEARNESS: f32 = 0.3;

/// For each term, the others that it may be a kind of, at any distance.
type Chances = Vec<BTreeMap<u32, (f32, Reason)>>;

impl Placer<'_> {
    /// Each term has at least the chance `min_path` to be a kind of each of its ancestors, pins and the root aside.
    pub fn grow_forest(&self, min_path: f32) -> Result<Placed> {
        let is_judged = self.evidence.pairs().any(|(_, it)| it.denoised > 0.0 || it.given > 0.0);
        let chances: Chances = self.terms.ids().into_par_iter().map(|term| self.chances(term, is_judged)).collect();
        let edges = |term: u32| {
            let own = chances[term as usize].iter().filter(move |_| Some(term) != self.root);
            own.map(move |(&parent, &(score, reason))| Edge { term, parent, score, reason })
        };
        let merit = |edge: &Edge| {
            let is_likely = |above: &u32| chances[edge.term as usize].get(above).is_some_and(|it| it.0 >= min_path);
            let shared = chances[edge.parent as usize].iter().filter(|(above, _)| is_likely(above));
            let detour = if Some(edge.parent) == self.root { -1.0 } else { 0.0 };
            edge.score + detour + NEARNESS * shared.map(|(_, it)| it.0).fold(0.0, f32::max)
        };
        let mut all: Vec<(f32, Edge)> = self.terms.ids().flat_map(edges).map(|edge| (merit(&edge), edge)).collect();
        all.sort_by(|a, b| b.0.total_cmp(&a.0));
        let all: Vec<Edge> = all.into_iter().map(|(_, edge)| edge).collect();

        let (mut hierarchy, mut children) = (self.pinned()?, vec![Vec::new(); self.terms.len()]);
        hierarchy.edges().for_each(|edge| children[edge.parent as usize].push(edge));
        for &edge in all.iter().filter(|edge| edge.score >= min_path) {
            if !hierarchy.above(edge.term).is_empty() {
                continue;
            }
            let above = reach(edge.parent, |term| hierarchy.above(term).iter().map(|it| (it.parent, it.score)));
            let below = reach(edge.term, |term| children[term as usize].iter().map(|it: &Edge| (it.term, it.score)));
            // By the edges between the two, or by what is known of the pair itself.
            let holds = |(&low, down): (&u32, &f32), (&high, up): (&u32, &f32)| {
                let own = chances[low as usize].get(&high).map_or(0.0, |it| it.0);
                Some(high) == self.root || own.max(down * edge.score * up) >= min_path
            };
            if below.iter().all(|low| above.iter().all(|high| holds(low, high))) && hierarchy.add(edge) {
                children[edge.parent as usize].push(edge);
            }
        }
        self.hang_loose_parts(&[], &mut hierarchy);
        Ok(self.with_unplaced(hierarchy, &all))
    }

    /// If no pair `is_judged`, all counts are taken for the user's own.
    fn chances(&self, term: u32, is_judged: bool) -> BTreeMap<u32, (f32, Reason)> {
        let found = self.evidence.hypernyms_of(term);
        let given = |support: &super::Support| if is_judged { support.given } else { support.count };
        let most = found.clone().map(|(_, it)| given(&it)).fold(f32::MIN_POSITIVE, f32::max);
        let mut chances = BTreeMap::new();
        for (parent, support) in found {
            let count = given(&support);
            let chance = support.denoised.min(1.0).max(count / (count + EVEN_COUNT) * (count / most).cbrt());
            let reason = if support.count > 0.0 { Reason::Pattern } else { Reason::Class };
            chances.extend((chance > 0.0).then_some((parent, (chance, reason))));
        }
        for (parent, part) in parts(term, self.terms, self.head_first) {
            if matches!(part, Part::Head | Part::HeadOfPhrase) {
                let own = self.evidence.hypernyms_of(term).find(|it| it.0 == parent).map_or(0.0, |it| it.1.denoised);
                let known = chances.get(&parent).map_or(0.0, |it| it.0);
                chances.insert(parent, (if own > 0.0 { known } else { known.max(HEAD_CHANCE) }, Reason::Compound));
            }
        }
        chances
    }

    /// The terms that are in no edge of the hierarchy, each with its first of `edges`.
    pub(super) fn with_unplaced(&self, hierarchy: Hierarchy, edges: &[Edge]) -> Placed {
        let (is_parent, mut guesses) = (hierarchy.parents(), vec![None; self.terms.len()]);
        edges.iter().rev().for_each(|&edge| guesses[edge.term as usize] = Some(edge));
        let is_unplaced =
            |&term: &u32| hierarchy.above(term).is_empty() && !is_parent[term as usize] && Some(term) != self.root;
        let unplaced = self.terms.ids().filter(is_unplaced).map(|term| (term, guesses[term as usize])).collect();
        Placed { hierarchy, unplaced }
    }
}

/// The term and all that `steps` lead to from it, each with the product of the chances on a way there.
fn reach<S: Iterator<Item = (u32, f32)>>(term: u32, steps: impl Fn(u32) -> S) -> BTreeMap<u32, f32> {
    let (mut reached, mut waiting) = (BTreeMap::new(), vec![(term, 1.0)]);
    while let Some((term, chance)) = waiting.pop() {
        if reached.insert(term, chance).is_none() {
            waiting.extend(steps(term).map(|(next, step)| (next, chance * step)));
        }
    }
    reached
}

#[cfg(test)]
mod tests {
    use sensemill_text::Language;

    use super::super::{Evidence, Support, Terms};
    use super::*;

    fn forest(pairs: &[(&str, &str, f32)]) -> String {
        let terms = Terms::new(pairs.iter().flat_map(|pair| [pair.0, pair.1]), Language::english());
        let mut evidence = Evidence::default();
        for &(low, high, denoised) in pairs {
            evidence.add([low, high].map(|it| terms.find(it).unwrap()), Support { denoised, ..Support::default() });
        }
        let (terms, evidence) = (&terms, &evidence);
        let placer = Placer { terms, evidence, root: None, pins: &[], head_first: false, trust: 0.0, min_score: 0.0 };
        let Placed { hierarchy, .. } = placer.grow_forest(0.4).unwrap();
        hierarchy.edges().map(|it| format!("{}>{}", &terms[it.term], &terms[it.parent])).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn two_guesses_are_not_chained_unless_the_ends_are_known_to_fit() {
        assert_eq!(forest(&[("kidney", "organ", 0.7), ("organ", "instrument", 0.5)]), "kidney>organ");
        let confirmed = [("cobra", "snake", 0.6), ("snake", "reptile", 0.5), ("cobra", "reptile", 0.65)];
        assert_eq!(forest(&confirmed), "cobra>snake snake>reptile");
        assert_eq!(forest(&[("biliary tree", "tree", 0.2), ("oak tree", "plant", 0.1)]), "oak tree>tree");
    }
}
