//! The measures on a hierarchy. Each depends only on where two nodes meet: at which ancestor, by how long a path.
//!
//! A node with one parent meets another where that parent does, one edge further, unless it is itself an ancestor of
//! the other. So one node is compared with all in a single pass down the hierarchy.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use sensemill_base::{Result, Scored, Set, keep_best};

use super::hierarchy::Hierarchy;
use super::horizon::Horizon;
use super::information::{Counted, jiang_conrath};
use super::measure::{IDENTICAL, Measure, path_similarity};
use crate::graph::Graph;
use crate::wordnet::graph::{MAX_ANCESTORS, shared};

/// When similarities are scaled for training, these and all below them become 0. They are path2vec's thresholds.
const LEAST_WUP: f64 = 0.3;
const LEAST_JCN: f64 = 0.1;
/// A random walk down the hierarchy ends at each step with this chance.
const STOP_CHANCE: f32 = 0.2;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Meeting {
    ancestor: u32,
    edges: u32,
}

impl Meeting {
    /// Longer than any path, and far enough from overflowing to be made longer.
    const NEVER: Self = Self { ancestor: u32::MAX, edges: 1 << 30 };

    #[inline]
    fn further(self) -> Self {
        Self { edges: self.edges + 1, ..self }
    }
}

/// In place of the only parent of a node that has several, or that lies on a cycle.
const SEVERAL: u32 = u32::MAX;

pub struct Meetings {
    pub hierarchy: Hierarchy,
    measure: Measure,
    /// Each node that has a parent with its only one, from the tops down.
    descent: Vec<[u32; 2]>,
    /// ln(n) at n.
    logarithms: Vec<f64>,
    horizon: Horizon,
    /// For `Measure::Jcn`.
    counted: Option<Counted>,
}

impl Meetings {
    pub fn new(hierarchy: Hierarchy, measure: Measure) -> Result<Self> {
        let below_tops = hierarchy.downward.iter().filter(|&&node| !hierarchy.parents[node].is_empty());
        let descent = below_tops.map(|&node| [node, only_parent(&hierarchy, node)]).collect();
        let logarithms = (0..=2 * MAX_ANCESTORS).map(|number| (number as f64).ln()).collect();
        let distance =
            |one, other| shared(&hierarchy.ancestors[one], &hierarchy.ancestors[other]).map(|way| way.1).min();
        let horizon = Horizon::of(hierarchy.nodes.len(), distance);
        let counted = (measure == Measure::Jcn).then(|| Counted::new(&hierarchy)).transpose()?;
        Ok(Self { hierarchy, measure, descent, logarithms, horizon, counted })
    }

    pub fn between(&self, one: u32, other: u32) -> f64 {
        self.score(self.measure, one, other, self.meet_directly(one, other))
    }

    pub fn against_all(&self, one: u32) -> Vec<f64> {
        if let Some(counted) = &self.counted {
            return counted.against_all(&self.hierarchy, one);
        }
        let ancestors = &self.hierarchy.ancestors[one];
        let mut meetings = vec![Meeting::NEVER; self.hierarchy.nodes.len()];
        ancestors.iter().for_each(|above| meetings[above.id as usize] = self.meet(one, above.id));
        self.descend(one, &mut meetings);
        let mut scores = vec![0.0; meetings.len()];
        // Spelled out, so that each measure gets a loop of its own.
        match self.measure {
            Measure::Path => self.score_all(Measure::Path, one, &meetings, &mut scores),
            Measure::Lch => self.score_all(Measure::Lch, one, &meetings, &mut scores),
            other => self.score_all(other, one, &meetings, &mut scores),
        }
        ancestors.iter().for_each(|above| scores[above.id as usize] = self.between(one, above.id));
        scores
    }

    /// Fills in the meetings of all nodes but the ancestors of `one`, which have theirs.
    fn descend(&self, one: u32, meetings: &mut [Meeting]) {
        for &[node, parent] in &self.descent {
            if meetings[node as usize].edges == Meeting::NEVER.edges {
                meetings[node as usize] = match parent {
                    SEVERAL => self.inherited(node, meetings).unwrap_or_else(|| self.meet(one, node)),
                    _ => meetings[parent as usize].further(),
                };
            }
        }
    }

    /// Parents that all meet the other node at one ancestor pass that on too, by the shortest of their ways.
    fn inherited(&self, node: u32, meetings: &[Meeting]) -> Option<Meeting> {
        let mut of_parents = self.hierarchy.parents[node].iter().map(|parent| meetings[parent.id as usize]);
        let nearest = of_parents.clone().min()?;
        let agree = of_parents.all(|meeting| meeting.ancestor == nearest.ancestor);
        (agree && !self.hierarchy.is_on_cycle(node)).then(|| nearest.further())
    }

    #[inline(always)]
    fn score_all(&self, measure: Measure, one: u32, meetings: &[Meeting], scores: &mut [f64]) {
        for other in 0..meetings.len() {
            scores[other] = self.score(measure, one, other as u32, meetings[other]);
        }
    }

    pub fn children(&self) -> Result<Graph> {
        self.hierarchy.parents.reversed()
    }

    /// Goes up to any of the node's ancestors, and some way down again.
    pub fn walk(&self, node: u32, children: &Graph, rng: &mut fastrand::Rng) -> u32 {
        let mut end = rng.choice(&self.hierarchy.ancestors[node]).map_or(node, |above| above.id);
        while let Some(child) = rng.choice(&children[end]).filter(|_| rng.f32() > STOP_CHANCE) {
            end = child.id;
        }
        end
    }

    /// Each node's children, less those that `k` siblings always precede: a wide node then costs no more than `k`.
    pub fn promising_children(&self, k: usize) -> Result<Graph> {
        let mut children = self.children()?;
        let has_one_parent = |child: &Scored| only_parent(&self.hierarchy, child.id) != SEVERAL;
        let information = |child: &Scored| self.hierarchy.node(child.id).information;
        children.retain_rows(|_, row| {
            if self.measure == Measure::Jcn {
                row.sort_by(|a, b| information(a).total_cmp(&information(b)));
            }
            row.sort_by_key(has_one_parent);
            row.len().min(row.partition_point(|child| !has_one_parent(child)).saturating_add(k + 1))
        });
        Ok(children)
    }

    /// A best-first search down from the node's ancestors: no other node is more similar than its best parent.
    pub fn most_similar(&self, one: u32, k: usize, children: &Graph) -> Vec<Scored> {
        // The bits of a number that is not negative sort as the number does.
        let entry = |node: u32, meeting: Meeting, scored: Meeting| {
            (self.scaled(one, node, scored).to_bits(), Reverse(node), meeting)
        };
        let ancestors = self.hierarchy.ancestors[one].iter().map(|above| above.id);
        let mut seen: Set<u32> = ancestors.clone().collect();
        let mut queue: BinaryHeap<_> =
            ancestors.map(|node| entry(node, self.meet(one, node), self.meet_directly(one, node))).collect();
        let mut found: Vec<Scored> = Vec::new();
        while let Some((bits, Reverse(node), meeting)) = queue.pop().filter(|next| next.0 > 0 && found.len() < k) {
            found.extend((node != one).then_some(Scored::new(node, f32::from_bits(bits))));
            for child in children[node].iter().map(|child| child.id).filter(|&child| seen.insert(child)) {
                let has_several = only_parent(&self.hierarchy, child) == SEVERAL;
                let meeting = if has_several { self.meet(one, child) } else { meeting.further() };
                queue.push(entry(child, meeting, meeting));
            }
        }
        keep_best(&mut found, k, Scored::best_first);
        found
    }

    /// Wu-Palmer treats the two nodes alike: either is preferred to a third that is as low. And a node meets itself.
    pub fn meet_directly(&self, one: u32, other: u32) -> Meeting {
        match self.measure {
            _ if one == other => Meeting { ancestor: one, edges: 0 },
            Measure::Wup => self.meet_lowest(one, other, |node| node == one || node == other),
            _ => self.meet(one, other),
        }
    }

    /// The meeting that the descendants of `other` inherit.
    fn meet(&self, one: u32, other: u32) -> Meeting {
        let information = |meeting: &Meeting| self.hierarchy.node(meeting.ancestor).information;
        match self.measure {
            Measure::Path | Measure::Lch => self.nearest(one, other),
            Measure::Wup => self.meet_lowest(one, other, |node| node == one),
            Measure::Jcn => {
                let best = self.all(one, other).max_by(|a, b| information(a).total_cmp(&information(b)));
                best.unwrap_or(Meeting::NEVER)
            }
        }
    }

    fn all(&self, one: u32, other: u32) -> impl Iterator<Item = Meeting> {
        let ancestors = &self.hierarchy.ancestors;
        shared(&ancestors[one], &ancestors[other]).map(|(ancestor, edges)| Meeting { ancestor, edges })
    }

    fn nearest(&self, one: u32, other: u32) -> Meeting {
        self.all(one, other).min_by_key(|meeting| meeting.edges).unwrap_or(Meeting::NEVER)
    }

    /// As in NLTK, an ancestor is as low as its shortest way up, and the way to it may lead over a higher one.
    fn meet_lowest(&self, one: u32, other: u32, is_preferred: impl Fn(u32) -> bool) -> Meeting {
        let rank = |&ancestor: &u32| {
            let node = self.hierarchy.node(ancestor);
            (node.min_depth, is_preferred(ancestor), Reverse(node.precedence))
        };
        let lowest = self.all(one, other).map(|meeting| meeting.ancestor).max_by_key(rank);
        lowest.map_or(Meeting::NEVER, |ancestor| {
            let edges = self.nearest(one, ancestor).edges + self.nearest(other, ancestor).edges;
            Meeting { ancestor, edges }
        })
    }

    #[inline(always)]
    fn score(&self, measure: Measure, one: u32, other: u32, Meeting { ancestor, edges }: Meeting) -> f64 {
        let node = |id| self.hierarchy.node(id);
        match measure {
            _ if edges >= Meeting::NEVER.edges => 0.0,
            Measure::Path => path_similarity(edges),
            Measure::Lch => {
                self.logarithms[2 * node(ancestor).taxonomy_depth as usize] - self.logarithms[edges as usize + 1]
            }
            Measure::Wup => {
                let depths = 2.0 * f64::from(node(ancestor).max_depth + 1);
                depths / (depths + f64::from(edges))
            }
            Measure::Jcn if one == other => IDENTICAL,
            Measure::Jcn => jiang_conrath(node(one).information, node(other).information, node(ancestor).information),
        }
    }

    /// The score within [0, 1], in the same order.
    pub fn scaled(&self, one: u32, other: u32, meeting: Meeting) -> f32 {
        let above = |least: f64| {
            ((self.score(self.measure, one, other, meeting) - least) / (1.0 - least)).clamp(0.0, 1.0) as f32
        };
        match self.measure {
            Measure::Path | Measure::Lch => self.horizon.scale(meeting.edges),
            Measure::Wup => above(LEAST_WUP),
            Measure::Jcn => above(LEAST_JCN),
        }
    }
}

#[inline]
fn only_parent(hierarchy: &Hierarchy, node: u32) -> u32 {
    if hierarchy.parents[node].len() == 1 { hierarchy.above(node).next().unwrap_or(SEVERAL) } else { SEVERAL }
}
