//! The stretches of a path that lie inside a circle.

use std::iter::{self};

use glam::{DVec2, Vec2};

use crate::Path;
use crate::path::Segment;
use crate::tree::Tree;

/// A stretch of a path, between two distances along it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    /// Where it starts.
    pub start: f32,
    /// Where it ends, at or after `start`.
    pub end: f32,
}

impl Span {
    /// Whether a distance lies in the span, ends included.
    pub fn contains(self, distance: f32) -> bool {
        self.start <= distance && distance <= self.end
    }
}

impl<'a> Path<'a> {
    /// The stretches that lie inside or on a circle, such as a tower's range, in path order.
    /// One that crosses the first waypoint of a closed path comes as two: the first and the last.
    pub fn spans_in_circle<P: Into<Vec2>>(
        self,
        center: P,
        radius: f32,
    ) -> impl Iterator<Item = Span> + use<'a, P> {
        let center: DVec2 = center.into().as_dvec2();
        // A negative radius gives a negative square, which holds nothing.
        let reach = f64::from(radius) * f64::from(radius.abs());
        let tree = self.tree();
        let mut parts = leaves_in_reach(tree, center, reach)
            .flat_map(move |leaf| tree.segments(leaf))
            .filter(move |&index| self.gap_to_segment(index, center) <= reach)
            .filter_map(move |index| clip(self.segment(index), center, reach))
            .peekable();
        iter::from_fn(move || {
            let mut span = parts.next()?;
            while let Some(next) = parts.next_if(|next| next.start <= span.end) {
                span.end = next.end;
            }
            Some(span)
        })
    }
}

/// The leaves whose squared distance from `center` is at most `reach`, from left to right.
#[inline]
fn leaves_in_reach(tree: Tree<'_>, center: DVec2, reach: f64) -> impl Iterator<Item = usize> {
    let mut next = Some(Tree::ROOT);
    iter::from_fn(move || {
        loop {
            let node = next?;
            let near = tree.bounds(node).distance_squared(center) <= reach;
            if near && !tree.is_leaf(node) {
                next = Some(2 * node);
                continue;
            }
            next = Tree::after(node);
            if near {
                return Some(node);
            }
        }
    })
}

/// The part of a segment whose squared distance from `center` is at most `reach`.
#[inline]
fn clip(segment: Segment, center: DVec2, reach: f64) -> Option<Span> {
    let (offset, length) = (center - segment.start, segment.to - segment.from);
    let (along, across) = if length > 0.0 {
        (
            offset.dot(segment.delta) / length,
            (offset.x * segment.delta.y - offset.y * segment.delta.x) / length,
        )
    } else {
        (0.0, offset.length())
    };
    // NaN where the line misses the circle, which fails the comparisons below.
    let (middle, half) = (segment.from + along, (reach - across * across).sqrt());
    (middle - half <= segment.to && middle + half >= segment.from).then(|| Span {
        start: (middle - half).clamp(segment.from, segment.to) as f32,
        end: (middle + half).clamp(segment.from, segment.to) as f32,
    })
}
