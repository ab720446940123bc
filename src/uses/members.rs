//! The members of a group of uses: the neighbours that could stand in them.

use sensemill_base::{Scored, sort_best_first};

use super::groups::Group;
use crate::senses::Cluster;

/// A cluster of neighbours is borne out if it has this part of the substitutes that the best one has.
const LEAST_SUPPORT: f32 = 0.5;
/// And one of another tag, if it has this part of all.
const LEAST_FOREIGN_MASS: f32 = 0.3;
/// A member's share of the substitutes, beside its share in the sense that it fits best.
const LEAST_PREFERENCE: f32 = 0.3;
/// Beside the best member's.
const LEAST_WEIGHT: f32 = 0.1;
/// The fit alone would put rare words first. But a neighbour owes its score to the word's common senses, so the fit
/// counts with the first power for those, and rises to the second for a rare one.
const FIT_POWERS: [f32; 2] = [0.3, 0.9];
/// So many of the best are members whatever their weight.
const CORE: usize = 10;
/// The company of a neighbour that lies in no cluster with others that fit.
const ALONE: f32 = 0.3;
/// A cluster with this part of the substitutes is good company.
const GOOD_COMPANY: f32 = 0.5;

/// A word's neighbours, and the clusters that they fall into by themselves.
pub struct Neighbors<'a> {
    /// By rising id.
    pub candidates: Vec<Scored>,
    pub clusters: &'a [Cluster],
    /// For each of those, its members' places among the candidates.
    pub places: Vec<Vec<usize>>,
}

impl<'a> Neighbors<'a> {
    /// A neighbour that comes twice keeps its best score.
    pub fn new(neighbors: impl Iterator<Item = Scored>, clusters: &'a [Cluster]) -> Self {
        let mut candidates: Vec<Scored> = neighbors.filter(|near| near.score > 0.0).collect();
        candidates.sort_unstable_by(|a, b| a.id.cmp(&b.id).then(b.score.total_cmp(&a.score)));
        candidates.dedup_by_key(|near| near.id);
        let place = |member: &Scored| candidates.binary_search_by_key(&member.id, |candidate| candidate.id).ok();
        let places = clusters.iter().map(|it| it.members.iter().filter_map(place).collect()).collect();
        Self { candidates, clusters, places }
    }

    /// The part of a group's substitutes that each cluster has.
    pub fn masses(&self, group: &Group) -> Vec<f32> {
        self.places.iter().map(|places| group.mass_in(places)).collect()
    }

    /// For a word's only sense: the members of those clusters that its uses bear out.
    pub fn of_clusters(&self, group: &Group, word: u32) -> Vec<Scored> {
        let has_own = self.clusters.iter().any(|cluster| cluster.word == word);
        let masses = self.clusters.iter().zip(&self.places).map(|(cluster, places)| (cluster, group.mass_in(places)));
        let usable = masses.filter(|&(cluster, mass)| cluster.word == word || !has_own && mass > LEAST_FOREIGN_MASS);
        let most = usable.clone().map(|it| it.1).fold(0.0, f32::max);
        let supported = usable.filter(|it| it.1 >= LEAST_SUPPORT * most).map(|it| it.0.clone());
        let joined = supported.reduce(|all, next| all.joined(&next));
        joined.into_iter().flat_map(|all| all.members).filter(|member| member.id != word).collect()
    }

    /// The neighbours that fit the group's uses, and fit them about as well as any other group's.
    pub fn that_fit(&self, group: &Group, all: &[Group]) -> Vec<Scored> {
        let fit = |at: usize| group.substitutes[at] / self.candidates[at].score;
        let best_fit = (0..self.candidates.len()).map(fit).fold(0.0, f32::max);
        let mut company = vec![ALONE; self.candidates.len()];
        let most = self.places.iter().map(|places| group.mass_in(places)).fold(GOOD_COMPANY, f32::max);
        for places in &self.places {
            let share = group.mass_in(places) / most;
            places.iter().for_each(|&at| company[at] = company[at].max(share));
        }
        let is_preferred =
            |&at: &usize| all.iter().all(|it| group.substitutes[at] >= LEAST_PREFERENCE * it.substitutes[at]);
        let rest =
            1.0 - group.uses / all.iter().filter(|it| it.is_name() == group.is_name()).map(|it| it.uses).sum::<f32>();
        let power = FIT_POWERS[0] + (FIT_POWERS[1] - FIT_POWERS[0]) * rest.powi(4);
        let member = |at: usize| {
            let Scored { id, score } = self.candidates[at];
            Scored::new(id, score * (fit(at) / best_fit).powf(power) * company[at].sqrt())
        };
        let mut members: Vec<Scored> = (0..self.candidates.len()).filter(is_preferred).map(member).collect();
        sort_best_first(&mut members);
        members.truncate(members.partition_point(|member| member.score >= LEAST_WEIGHT * members[0].score).max(CORE));
        members
    }
}

/// Whether most of a name's members are only neighbours of the noun that is spelled like it. The Wildcat is no animal.
pub fn are_borrowed(members: &[Scored], own: &[Scored], is_noun: impl Fn(u32) -> bool) -> bool {
    let borrowed = members.iter().filter(|member| is_noun(member.id) && own.iter().all(|near| near.id != member.id));
    2 * borrowed.count() > members.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_may_have_other_names_as_members_and_the_nouns_that_are_its_own_neighbours() {
        let ([lynx, fox, aircraft, spitfire], is_noun) = ([0, 1, 2, 3].map(|id| Scored::new(id, 1.0)), |id| id < 3);
        assert!(are_borrowed(&[lynx, fox, aircraft], &[aircraft], is_noun));
        assert!(!are_borrowed(&[lynx, aircraft, spitfire], &[aircraft], is_noun));
    }
}
