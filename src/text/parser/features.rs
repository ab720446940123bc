//! What the parser looks at. `s0`, `s1` and `s2` are the top of the stack; `b0`, `b1` and `b2` are the next words.

use super::state::{Action, State};
use crate::text::weights::features;

impl State {
    #[inline(always)]
    pub fn action_features(&self) -> [u32; 64] {
        let (top, second) = (self.below(0), self.below(1));
        let (s0, s1, s2) = (&self.nodes[top], &self.nodes[second], &self.nodes[self.below(2)]);
        let (b0, b1, b2) = (&self.nodes[self.next], &self.nodes[self.next + 1], &self.nodes[self.next + 2]);
        let (ahead, after) = (&self.nodes[b0.phrase_head as usize], &self.nodes[b0.phrase_head as usize + 1]);
        let (gap, stack_gap) = (distance(self.next - top), distance(top - second));
        let before_s0 = &self.nodes[top - 1];
        let before_b0 = &self.nodes[self.next - 1];
        let between = u32::from(s0.marks_before.wrapping_sub(s1.marks_before).min(2))
            + 4 * u32::from(s0.verbs_before.wrapping_sub(s1.verbs_before).min(2));
        features![
            // Single words.
            [s0.word, s0.tag],
            [s1.word, s1.tag],
            [b0.word, b0.tag],
            [b1.word, b1.tag],
            [s0.tag, s0.left_set, s0.right_set],
            [s1.tag, s1.left_set, s1.right_set],
            [b0.tag, b0.left_set],
            [s0.tag, s0.left_labels],
            [s0.tag, s0.right_labels],
            [s1.tag, s1.right_labels],
            [s1.word, s1.right_set],
            [s0.word, s0.left_set],
            // The top of the stack and the next word.
            [s0.tag, b0.tag],
            [s0.word, b0.word],
            [s0.word, b0.tag],
            [s0.tag, b0.word],
            [s0.topic, b0.topic],
            [s0.tag, b0.tag, gap],
            [s0.tag, b0.tag, s0.left_set],
            [s0.tag, b0.tag, b0.left_set],
            [s0.tag, b0.tag, b0.left_labels],
            [s0.tag, b0.tag, s0.right_labels & 255],
            [s0.tag, b0.tag, s0.marker],
            [s0.word, b0.left_set],
            [s0.left_set, b0.left_set, b0.tag],
            [s0.tag, b0.tag, before_b0.tag],
            [s0.tag, b0.tag, before_s0.tag],
            [s0.topic, b0.word],
            // What follows.
            [s0.tag, b0.tag, b1.tag],
            [s0.tag, b0.word, b1.tag],
            [s0.tag, b0.tag, b1.word],
            [s0.word, b0.tag, b1.tag],
            [b0.word, b1.word],
            [s0.tag, b0.tag, b1.tag, b2.tag],
            [b0.tag, b1.tag, b2.tag],
            [s0.tag, b0.tag, b0.landmark],
            [s0.tag, b0.tag, ahead.tag, after.tag],
            [s0.tag, b0.word, ahead.topic],
            [s0.tag, b0.word, ahead.word],
            [s0.tag, s1.tag, b0.tag, ahead.tag],
            [
                b0.tag,
                u32::from(s0.topic == ahead.topic),
                u32::from(s1.topic == ahead.topic),
                u32::from(s0.suffix == ahead.suffix),
                u32::from(s0.word == ahead.word)
            ],
            [s0.left_set, b0.tag, b0.landmark],
            // The top two of the stack.
            [s1.tag, s0.tag],
            [s1.word, s0.word],
            [s1.word, s0.tag],
            [s1.tag, s0.word],
            [s1.topic, s0.topic],
            [s1.tag, s0.tag, stack_gap],
            [s1.tag, s0.tag, between],
            [s1.tag, s0.tag, s0.left_set],
            [s1.tag, s0.tag, s0.leftmost_tag, s1.rightmost_tag],
            [s1.tag, s0.tag, s0.marker],
            [s1.word, s0.marker],
            [s1.left_set, s0.left_set, s0.tag],
            // Three words.
            [s1.tag, s0.tag, b0.tag],
            [s1.tag, s0.tag, b0.word],
            [s1.tag, s0.word, b0.tag],
            [s1.word, s0.tag, b0.tag],
            [s1.word, b0.word],
            [s1.tag, s0.tag, b0.tag, b1.tag],
            [s1.tag, s0.left_set, b0.tag, b0.left_set],
            [s2.tag, s1.tag, s0.tag],
            [s2.tag, s1.tag, s0.tag, b0.tag],
            [s1.left_set, s1.tag, s0.tag, b0.tag],
        ]
    }

    #[inline(always)]
    pub fn label_features(&self, action: Action) -> [u32; 18] {
        let (head_at, at) = self.arc_nodes(action);
        let (head, this, side) = (&self.nodes[head_at], &self.nodes[at], action as u32);
        let (before, after) = (&self.nodes[at - 1], &self.nodes[at + 1]);
        let siblings = if action == Action::Left { head.left_labels } else { head.right_labels };
        // Beyond the arc: what the dependent follows, or what comes after it.
        let beyond = &self.nodes[if action == Action::Left { self.below(1) } else { self.next }];
        features![
            [side, this.tag, head.tag],
            [side, this.word],
            [side, head.word],
            [side, this.word, head.tag],
            [side, this.tag, head.word],
            [side, this.topic, head.tag],
            [side, this.tag, head.topic],
            [side, this.tag, this.left_set],
            [side, this.left_set, head.tag],
            [side, this.marker, head.tag],
            [side, this.tag, head.left_set, head.tag],
            [side, this.tag, siblings],
            [side, this.tag, this.right_labels & 255, this.leftmost_tag],
            [side, this.tag, head.tag, distance(head_at.abs_diff(at))],
            [side, this.tag, before.tag, after.tag],
            [side, this.tag, beyond.tag, head.tag],
            [side, this.left_labels, head.right_set],
            [side, this.tag, self.nodes[head_at - usize::from(head_at > 0)].word],
        ]
    }
}

/// Exact when short, rough when long.
#[inline(always)]
fn distance(words: usize) -> u32 {
    [0, 1, 2, 3, 4, 5, 5, 6, 6, 6, 7][words.min(10)]
}
