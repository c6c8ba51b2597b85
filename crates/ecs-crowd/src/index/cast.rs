//! The bodies along a ray or a swept circle.

use ecs_motion::Vec2;
use ecs_motion::glam::DVec2;

use super::class::{MARGIN, TINY};
use super::scan::{Probe, Scan};
use super::{BodyId, Found, Index, Table};
use crate::Layers;
use crate::check::{place, size};

/// A long sweep is cut into stretches of so many cells, since its box would hold far too many.
const STRETCH: f64 = 6.0;
/// One stretch costs about as much as testing so many bodies.
const WORTH: u32 = 16;

/// Where a ray or a swept circle first touches a body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact<Id = u64> {
    /// What it touches.
    pub body: Found<Id>,
    /// How far along, from 0 to 1. It is 0 for a body that it touches from the start.
    pub share: f32,
    /// Where the ray, or the circle's centre, is then.
    pub position: Vec2,
}

impl<Id: BodyId> Index<Id> {
    /// The first body that a circle touches on its straight way, and of several the least id. With
    /// a radius of 0, it is a ray.
    #[track_caller]
    pub fn first_along(
        &self,
        from: impl Into<Vec2>,
        to: impl Into<Vec2>,
        radius: f32,
        layers: Layers,
    ) -> Option<Contact<Id>> {
        let mut cast = self.cast(from, to, radius, layers);
        let first = cast.next()?;
        cast.stop_after_this_stretch();
        let key = |&(slot, share): &(usize, f64)| (share.to_bits(), self.table.ids[slot]);
        let (slot, share) = cast.by_ref().chain([first]).min_by_key(key)?;
        Some(self.contact(cast.way, slot, share))
    }

    /// All bodies that a circle touches on its straight way. They come only roughly by `share`.
    #[track_caller]
    pub fn along(
        &self,
        from: impl Into<Vec2>,
        to: impl Into<Vec2>,
        radius: f32,
        layers: Layers,
    ) -> impl Iterator<Item = Contact<Id>> + Clone {
        let cast = self.cast(from, to, radius, layers);
        let way = cast.way;
        cast.map(move |(slot, share)| self.contact(way, slot, share))
    }

    #[track_caller]
    fn cast(
        &self,
        from: impl Into<Vec2>,
        to: impl Into<Vec2>,
        radius: f32,
        on: Layers,
    ) -> Cast<'_> {
        let (from, to) = (place(from, "a sweep's start"), place(to, "a sweep's end"));
        self.table
            .cast(from, to, size(radius, "a sweep's radius"), on)
    }

    fn contact(&self, way: Way, slot: usize, share: f64) -> Contact<Id> {
        Contact {
            body: self.found(slot),
            share: share as f32,
            position: way.at(share).as_vec2(),
        }
    }
}

/// The share of its `travel` after which a point that starts at `offset` from a centre first comes
/// within `reach` of it, if that is at most 1.
#[inline]
pub(crate) fn first_touch(offset: DVec2, travel: DVec2, reach: f64) -> Option<f64> {
    let outside = offset.length_squared() - reach * reach;
    if outside <= 0.0 {
        return Some(0.0);
    }
    let (closing, aside) = (-offset.dot(travel), offset.perp_dot(travel));
    let chord = travel.length_squared() * (reach * reach) - aside * aside;
    let share = (closing > 0.0 && chord >= 0.0).then(|| outside / (closing + chord.sqrt()))?;
    (share <= 1.0).then_some(share)
}

#[derive(Clone, Copy, Debug)]
struct Way {
    from: DVec2,
    travel: DVec2,
    radius: f32,
    layers: Layers,
}

impl Way {
    fn at(self, share: f64) -> DVec2 {
        self.from + self.travel * share
    }

    /// Touches at least what the circle does between two shares.
    fn probe(self, start: f64, end: f64, largest: f32) -> Probe {
        let (a, b) = (self.at(start), self.at(end));
        let slack = (a.abs() + b.abs()) * 1e-6 + (self.from.abs() + self.travel.abs()) * 1e-14;
        Probe {
            min: (a.min(b) - slack).as_vec2(),
            max: (a.max(b) + slack).as_vec2(),
            radius: self.radius * MARGIN + largest * (MARGIN - 1.0) + TINY,
            layers: self.layers.0,
        }
    }
}

/// The slots along a way, each with its share. A body counts in the stretch in which it is first
/// touched, so it comes once.
#[derive(Clone, Debug)]
pub(crate) struct Cast<'a> {
    table: &'a Table,
    way: Way,
    /// The shares at which this stretch starts and ends, and the length of each.
    start: f64,
    end: f64,
    step: f64,
    /// The stretches after this one.
    left: u32,
    largest: f32,
    /// The shares that count in this stretch. The outer ones are open, against rounding.
    counts: [f64; 2],
    scan: Scan<'a>,
}

impl Table {
    pub(crate) fn cast(&self, from: Vec2, to: Vec2, radius: f32, layers: Layers) -> Cast<'_> {
        let way = Way {
            from: from.as_dvec2(),
            travel: to.as_dvec2() - from.as_dvec2(),
            radius,
            layers,
        };
        let (mut scale, mut largest, mut bodies) = (0.0_f64, 0.0_f32, 0);
        for class in self.classes_on(layers.0) {
            (scale, largest) = (scale.max(class.scale[1]), largest.max(class.radius()));
            bodies += class.survey.count;
        }
        let (mut start, mut end, mut stretches) = (0.0, 1.0, 1);
        let length = way.travel.abs().max_element();
        if length * scale > STRETCH {
            (start, end) = self.clip(way, largest);
            let each = STRETCH / scale + f64::from(radius);
            stretches = (((end - start) * length / each) as u32).min(bodies / WORTH) + 1;
        }
        let step = (end - start) / f64::from(stretches);
        Cast {
            table: self,
            way,
            start,
            end: start + step,
            step,
            left: stretches - 1,
            largest,
            counts: [
                0.0,
                if stretches > 1 {
                    start + step
                } else {
                    f64::INFINITY
                },
            ],
            scan: self.scan(way.probe(start, start + step, largest)),
        }
    }

    /// Visits at least the slots that a circle touches on its straight way, once each.
    #[inline]
    pub(crate) fn near_way(
        &self,
        from: Vec2,
        to: Vec2,
        radius: f32,
        layers: Layers,
        visit: impl FnMut(usize),
    ) {
        let length = f64::from((to - from).abs().max_element());
        if self
            .classes_on(layers.0)
            .all(|class| length * class.scale[1] <= STRETCH)
        {
            let probe = Probe {
                min: from.min(to),
                max: from.max(to),
                radius: radius * MARGIN + TINY,
                layers: layers.0,
            };
            self.scan(probe).for_each(visit);
        } else {
            (self.cast(from, to, radius, layers).map(|(slot, _)| slot)).for_each(visit);
        }
    }

    /// The shares between which a way is near any body.
    fn clip(&self, way: Way, largest: f32) -> (f64, f64) {
        let (mut min, mut max) = (DVec2::MAX, DVec2::MIN);
        for class in self.classes_on(way.layers.0) {
            (min, max) = (
                min.min(class.survey.min.as_dvec2()),
                max.max(class.survey.max.as_dvec2()),
            );
        }
        let reach = (f64::from(way.radius) + f64::from(largest)) * f64::from(MARGIN);
        let (mut start, mut end) = (0.0_f64, 1.0_f64);
        for axis in (0..2).filter(|&axis| way.travel[axis] != 0.0) {
            let edges = [min[axis] - reach, max[axis] + reach];
            let [a, b] = edges.map(|edge| (edge - way.from[axis]) / way.travel[axis]);
            (start, end) = (start.max(a.min(b)), end.min(a.max(b)));
        }
        (start.min(1.0), end.max(start).min(1.0))
    }
}

impl Cast<'_> {
    fn stop_after_this_stretch(&mut self) {
        self.left = 0;
    }
}

impl Iterator for Cast<'_> {
    type Item = (usize, f64);

    fn next(&mut self) -> Option<(usize, f64)> {
        let (table, way) = (self.table, self.way);
        loop {
            for slot in self.scan.by_ref() {
                let offset = way.from - table.centre(slot).as_dvec2();
                let reach = f64::from(way.radius) + f64::from(table.radii[slot]);
                if let Some(share) = first_touch(offset, way.travel, reach)
                    && (self.counts[0]..self.counts[1]).contains(&share)
                {
                    return Some((slot, share));
                }
            }
            self.left = self.left.checked_sub(1)?;
            (self.start, self.end) = (self.end, self.end + self.step);
            self.counts = [
                self.start,
                if self.left > 0 {
                    self.end
                } else {
                    f64::INFINITY
                },
            ];
            self.scan = table.scan(way.probe(self.start, self.end, self.largest));
        }
    }
}
