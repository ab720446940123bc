//! What the parser looks at. `s0`, `s1` and `s2` are the top of the stack; `b0`, `b1` and `b2` are the next words.

use super::state::State;
use crate::network::features;

impl State {
    #[inline(always)]
    pub fn features(&self) -> [u32; 44] {
        let (top, second) = (self.below(0), self.below(1));
        let (s0, s1, s2) = (&self.nodes[top], &self.nodes[second], &self.nodes[self.below(2)]);
        let (b0, b1, b2) = (&self.nodes[self.next], &self.nodes[self.next + 1], &self.nodes[self.next + 2]);
        let (ahead, after) = (&self.nodes[b0.phrase_head as usize], &self.nodes[b0.phrase_head as usize + 1]);
        let (gap, stack_gap) = (distance(self.next - top), distance(top - second));
        let before_s0 = &self.nodes[top - 1];
        let before_b0 = &self.nodes[self.next - 1];
        let between = u32::from(s0.marks_before.wrapping_sub(s1.marks_before).min(2))
            + 4 * u32::from(s0.verbs_before.wrapping_sub(s1.verbs_before).min(2));
        let alike = u32::from(s0.topic == ahead.topic)
            | u32::from(s1.topic == ahead.topic) << 1
            | u32::from(s0.suffix == ahead.suffix) << 2
            | u32::from(s0.suffix == s1.suffix) << 3;
        features![
            [s0.word],
            [s1.word],
            [b0.word],
            [b1.word],
            [b2.word],
            [before_s0.word],
            [s0.marker],
            [s1.marker],
            [s0.topic],
            [s1.topic],
            [b0.topic],
            [ahead.topic],
            [s0.class],
            [b0.class],
            [b1.class],
            [b0.marker],
            [s0.tag],
            [s1.tag],
            [s2.tag],
            [b0.tag],
            [b1.tag],
            [b2.tag],
            [after.tag],
            [before_b0.tag],
            [b0.landmark],
            [s0.left_labels],
            [s0.right_labels],
            [s1.right_labels],
            [b0.left_labels],
            [s2.left_set],
            [s0.left_set],
            [s0.right_set],
            [s1.left_set],
            [s1.right_set],
            [b0.left_set],
            [s0.leftmost_tag],
            [s0.rightmost_tag],
            [s1.rightmost_tag],
            [gap],
            [stack_gap],
            [between],
            [alike],
            [s0.tag, b0.tag],
            [s1.tag, s0.tag],
        ]
    }
}

/// Exact when short, rough when long.
#[inline(always)]
fn distance(words: usize) -> u32 {
    [0, 1, 2, 3, 4, 5, 5, 6, 6, 6, 7][words.min(10)]
}
