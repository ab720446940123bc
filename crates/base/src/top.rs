use std::cmp::Ordering;

use bytemuck::{Pod, Zeroable};

/// An id with a weight: a neighbour, a member, a label or a feature.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Scored {
    pub id: u32,
    pub score: f32,
}

impl Scored {
    pub fn new(id: u32, score: f32) -> Self {
        Self { id, score }
    }

    /// An integer that rises as the score falls, then as the id rises. Ids follow their strings' byte order.
    #[inline]
    fn rank_key(&self) -> u64 {
        let bits = self.score.to_bits();
        let falling = if bits >> 31 == 0 { bits ^ 0x7fff_ffff } else { bits };
        u64::from(falling) << 32 | u64::from(self.id)
    }

    #[inline]
    pub fn best_first(&self, other: &Self) -> Ordering {
        self.rank_key().cmp(&other.rank_key())
    }
}

/// Keeps the `k` items that `order` puts first, in that order.
pub fn keep_best<T>(items: &mut Vec<T>, k: usize, order: impl Fn(&T, &T) -> Ordering) {
    if items.len() > k {
        items.select_nth_unstable_by(k, &order);
        items.truncate(k);
    }
    items.sort_unstable_by(order);
}

pub fn sort_best_first(items: &mut [Scored]) {
    items.sort_unstable_by(Scored::best_first);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_break_by_id_and_negative_scores_come_last() {
        let mut items =
            [(4, -2.0), (3, 1.5), (2, -1.0), (1, 1.5), (0, 0.0), (5, 7.0)].map(|(i, s)| Scored::new(i, s)).to_vec();
        keep_best(&mut items, 5, Scored::best_first);
        assert_eq!(items.iter().map(|item| item.id).collect::<Vec<_>>(), [5, 1, 3, 0, 2]);
    }
}
