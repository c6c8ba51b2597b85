//! The bodies in a circle, a box or a cone.

use std::f32::consts::PI;

use ecs_motion::math::sin_cos;
use ecs_motion::{Heading, Vec2};

use super::scan::Probe;
use super::{BodyId, Found, Index};
use crate::Layers;
use crate::check::{place, size};

impl<Id: BodyId> Index<Id> {
    /// The bodies that touch a circle. With a radius of 0, those that cover a point.
    #[inline]
    #[track_caller]
    pub fn in_circle(
        &self,
        centre: impl Into<Vec2>,
        radius: f32,
        layers: Layers,
    ) -> impl Iterator<Item = Found<Id>> + Clone {
        let (centre, radius) = (
            place(centre, "a query's centre"),
            size(radius, "a query's radius"),
        );
        (self.table.scan(Probe::circle(centre, radius, layers.0))).map(|slot| self.found(slot))
    }

    /// The bodies that touch the box between two opposite corners, whichever those are.
    #[inline]
    #[track_caller]
    pub fn in_box(
        &self,
        corner: impl Into<Vec2>,
        opposite: impl Into<Vec2>,
        layers: Layers,
    ) -> impl Iterator<Item = Found<Id>> + Clone {
        let (a, b) = (
            place(corner, "a box's corner"),
            place(opposite, "a box's corner"),
        );
        let probe = Probe {
            min: a.min(b),
            max: a.max(b),
            radius: 0.0,
            layers: layers.0,
        };
        self.table.scan(probe).map(|slot| self.found(slot))
    }

    /// The bodies that touch a slice of a circle: within `range` of the apex, and within
    /// `half_angle` radians of the heading on either side.
    #[inline]
    #[track_caller]
    pub fn in_cone(
        &self,
        apex: impl Into<Vec2>,
        heading: Heading,
        half_angle: f32,
        range: f32,
        layers: Layers,
    ) -> impl Iterator<Item = Found<Id>> + Clone {
        let apex = place(apex, "a cone's apex");
        let (sin, cos) = sin_cos(size(half_angle, "a cone's angle"));
        let (edge, axis) = (Vec2::new(cos, sin), heading.vector());
        self.in_circle(apex, range, layers).filter(move |body| {
            // Mirrored onto one side of the axis, where the cone has one edge.
            let offset = body.position - apex;
            let seen = Vec2::new(axis.dot(offset), axis.perp_dot(offset).abs());
            let is_inside = edge.perp_dot(seen) <= 0.0 && (seen.x >= 0.0 || cos < 0.0);
            let from_edge = seen - edge * edge.dot(seen).clamp(0.0, range);
            half_angle >= PI || is_inside || from_edge.length_squared() <= body.radius * body.radius
        })
    }

    /// Of the bodies that touch a circle, the one with the greatest key, and of several such the
    /// least id. Those whose key is `None` or NaN are passed over. For the least key, negate it
    /// or wrap it in [`Reverse`](std::cmp::Reverse).
    #[inline]
    #[track_caller]
    pub fn best<Key: PartialOrd>(
        &self,
        centre: impl Into<Vec2>,
        range: f32,
        layers: Layers,
        mut key: impl FnMut(&Found<Id>) -> Option<Key>,
    ) -> Option<Found<Id>> {
        let keyed = (self.in_circle(centre, range, layers))
            .filter_map(|body| Some((key(&body)?, body)))
            .filter(|(key, _)| key.partial_cmp(key).is_some());
        let best = keyed.reduce(|best, next| {
            let is_better = next.0 > best.0 || (next.0 == best.0 && next.1.id < best.1.id);
            if is_better { next } else { best }
        });
        best.map(|(_, body)| body)
    }
}
