//! The nearest bodies, by circles that grow until they hold enough.

use ecs_motion::Vec2;

use super::{BodyId, Found, Index, Table};
use crate::Layers;
use crate::check::{place, size};

impl<Id: BodyId> Index<Id> {
    /// The body whose edge is nearest to a point, and at most `range` from it. Of several, it is
    /// the least id. For no limit, give `f32::MAX`.
    #[track_caller]
    pub fn nearest(&self, point: impl Into<Vec2>, range: f32, layers: Layers) -> Option<Found<Id>> {
        self.nearest_where(point, range, layers, |_| true)
    }

    /// As [`nearest`](Self::nearest), among those that pass a test, such as not being the one who
    /// asks. The test may see a body more than once.
    #[track_caller]
    pub fn nearest_where(
        &self,
        point: impl Into<Vec2>,
        range: f32,
        layers: Layers,
        mut test: impl FnMut(&Found<Id>) -> bool,
    ) -> Option<Found<Id>> {
        let (point, range) = (
            place(point, "a query's point"),
            size(range, "a query's range"),
        );
        let mut best = None;
        self.table.widen(point, range, layers, 1, &mut |radius| {
            let key = |body: &Found<Id>| test(body).then(|| -body.distance_to(point));
            best = self.best(point, radius, layers, key);
            best.map(|body| body.distance_to(point))
        });
        best
    }

    /// Replaces `found` by the `count` nearest bodies, in the order of [`nearest`](Self::nearest),
    /// or by as many as there are. It allocates only if `found` has no room for twice `count`.
    #[track_caller]
    pub fn nearest_k(
        &self,
        point: impl Into<Vec2>,
        range: f32,
        layers: Layers,
        count: usize,
        found: &mut Vec<Found<Id>>,
    ) {
        let (point, range) = (
            place(point, "a query's point"),
            size(range, "a query's range"),
        );
        let order = |a: &Found<Id>, b: &Found<Id>| {
            (a.distance_to(point).total_cmp(&b.distance_to(point))).then(a.id.cmp(&b.id))
        };
        let keep_nearest = |found: &mut Vec<Found<Id>>| {
            let last = *found.select_nth_unstable_by(count - 1, order).1;
            found.truncate(count);
            last.distance_to(point)
        };
        found.clear();
        if count == 0 {
            return;
        }
        self.table
            .widen(point, range, layers, count, &mut |radius| {
                let mut furthest = f32::INFINITY;
                found.clear();
                self.in_circle(point, radius, layers).for_each(|body| {
                    if body.distance_to(point) <= furthest {
                        found.push(body);
                        if found.len() / 2 == count {
                            furthest = keep_nearest(found);
                        }
                    }
                });
                (found.len() >= count).then(|| keep_nearest(found))
            });
        found.sort_unstable_by(order);
    }
}

impl Table {
    /// Calls `search` with growing radii, until the distance that it returns, that of the last body
    /// which it needs, is safely inside one.
    fn widen(
        &self,
        point: Vec2,
        range: f32,
        layers: Layers,
        count: usize,
        search: &mut dyn FnMut(f32) -> Option<f32>,
    ) {
        let (mut step, mut outside, mut all, mut largest) = (f32::MAX, f32::MAX, 0.0_f32, 0.0_f32);
        for class in self.classes_on(layers.0) {
            let (to_min, to_max) = (class.survey.min - point, point - class.survey.max);
            step = step.min(class.height() * 0.7 * (count as f32).sqrt());
            outside = outside.min(to_min.max(to_max).max(Vec2::ZERO).length());
            all = all.max(to_min.abs().max(to_max.abs()).length());
            largest = largest.max(class.radius());
        }
        let mut radius = outside + step;
        loop {
            if radius >= range.min(all) {
                search(range);
                return;
            }
            step *= 2.5;
            radius = match search(radius).map(|last| last + (last.abs() + largest) * 1e-5) {
                Some(enough) if enough <= radius => return,
                Some(enough) => enough,
                None => radius * 1.001 + step,
            };
        }
    }
}
