//! A box hierarchy over runs of consecutive segments.
//!
//! It is a complete binary tree in heap order: node `n` has the children `2n` and `2n + 1`.
//! Leaves stand in path order, so a walk from left to right visits distances in rising order.

use std::ops::Range;

use glam::Vec2;

use crate::Bounds;

const SEGMENTS_PER_LEAF: usize = 8;

pub(crate) fn build(vertices: &[Vec2]) -> Vec<Bounds> {
    let segments = vertices.len() - 1;
    let leaves = segments.div_ceil(SEGMENTS_PER_LEAF).next_power_of_two();
    let mut boxes = vec![Bounds::EMPTY; 2 * leaves];
    for (leaf, first) in (0..segments).step_by(SEGMENTS_PER_LEAF).enumerate() {
        let last = segments.min(first + SEGMENTS_PER_LEAF);
        boxes[leaves + leaf] = Bounds::around(&vertices[first..=last]);
    }
    for node in (1..leaves).rev() {
        boxes[node] = boxes[2 * node].union(boxes[2 * node + 1]);
    }
    boxes
}

#[derive(Clone, Copy)]
pub(crate) struct Tree<'a> {
    boxes: &'a [Bounds],
    segments: usize,
}

impl<'a> Tree<'a> {
    pub(crate) const ROOT: usize = 1;

    pub(crate) fn new(boxes: &'a [Bounds], segments: usize) -> Self {
        Self { boxes, segments }
    }

    #[inline]
    pub(crate) fn bounds(self, node: usize) -> Bounds {
        self.boxes[node]
    }

    #[inline]
    pub(crate) fn is_leaf(self, node: usize) -> bool {
        node >= self.boxes.len() / 2
    }

    /// The segments under a node; none for the nodes that only fill up the tree.
    #[inline]
    pub(crate) fn segments(self, node: usize) -> Range<usize> {
        let leaves = self.boxes.len() / 2;
        let height = leaves.ilog2() - node.ilog2();
        let first = ((node << height) - leaves) * SEGMENTS_PER_LEAF;
        first..self.segments.min(first + (SEGMENTS_PER_LEAF << height))
    }

    /// The node that follows all of this one's descendants, from left to right.
    #[inline]
    pub(crate) fn after(node: usize) -> Option<usize> {
        let left_child = node >> node.trailing_ones();
        (left_child != 0).then_some(left_child + 1)
    }
}
