//! Walkers of one size that keep apart. One tree a frame serves the pairs and all queries.
//!
//! Pushing alone lets a crowd collapse, so one that is blocked from in front gives up its own step.

use broccoli::aabb::pin::AabbPin;
use broccoli::axgeom::Rect;
use ecs_motion::{Entity, Vec2};

use super::field::Field;

/// A walker in this frame.
pub(super) struct Walker {
    pub(super) entity: Entity,
    pub(super) at: Vec2,
    pub(super) direction: Vec2,
    /// The step that it wishes to take.
    pub(super) step: f32,
}

#[derive(Clone, Copy, Default)]
struct Sums {
    push: Vec2,
    shares: f32,
    blocked: f32,
}

#[derive(Default)]
pub(super) struct Crowd {
    pub(super) walkers: Vec<Walker>,
    boxes: Vec<(Rect<f32>, u32)>,
    pairs: Vec<[u32; 2]>,
    sums: Vec<Sums>,
}

pub(super) struct Near<'a> {
    tree: broccoli::Tree<'a, (Rect<f32>, u32)>,
    pub(super) walkers: &'a [Walker],
}

fn around(centre: Vec2, reach: f32) -> Rect<f32> {
    Rect::new(
        centre.x - reach,
        centre.x + reach,
        centre.y - reach,
        centre.y + reach,
    )
}

impl Near<'_> {
    /// Visits those whose centres are in range.
    pub(super) fn within(&mut self, centre: Vec2, range: f32, mut visit: impl FnMut(&Walker)) {
        self.tree
            .find_all_intersect_rect(AabbPin::new(&mut around(centre, range)), |_, found| {
                let walker = &self.walkers[found.1 as usize];
                if walker.at.distance_squared(centre) <= range * range {
                    visit(walker);
                }
            });
    }
}

impl Crowd {
    /// `look` sees them where they start.
    pub(super) fn step(&mut self, field: &Field, radius: f32, look: impl FnOnce(&mut Near<'_>)) {
        let (walkers, reach) = (&self.walkers[..], 1.1 * radius);
        self.boxes.clear();
        self.boxes.extend(
            walkers
                .iter()
                .zip(0..)
                .map(|(walker, index)| (around(walker.at, reach), index)),
        );
        let mut tree = broccoli::Tree::new(&mut self.boxes);
        self.pairs.clear();
        tree.find_colliding_pairs(|a, b| {
            if walkers[a.1 as usize]
                .at
                .distance_squared(walkers[b.1 as usize].at)
                < 4.0 * reach * reach
            {
                self.pairs.push([a.1, b.1]);
            }
        });
        look(&mut Near { tree, walkers });
        for _ in 0..2 {
            self.meet(2.0 * radius);
            for (walker, sums) in self.walkers.iter_mut().zip(&self.sums) {
                let half = 0.5 * walker.step;
                let push = sums.push * (0.5 * 3.5 / sums.shares.max(3.5));
                let way = walker.direction * half * (1.0 - sums.blocked).max(0.0) + push;
                if way.length_squared() > 0.0225 * half * half {
                    walker.at =
                        field.resolve(walker.at + way.clamp_length_max(0.9 * radius), radius);
                }
            }
        }
    }

    fn meet(&mut self, diameter: f32) {
        self.sums.clear();
        self.sums.resize(self.walkers.len(), Sums::default());
        for &[a, b] in &self.pairs {
            let (first, second) = (&self.walkers[a as usize], &self.walkers[b as usize]);
            let (normal, distance) = (second.at - first.at).normalize_and_length();
            let overlap = diameter - distance;
            if overlap <= 0.0 {
                continue;
            }
            let along = 0.5 * (first.direction + second.direction).dot(normal);
            let blocked = along * (20.0 * overlap / diameter).min(1.0);
            let mut push = normal * (0.5 * overlap);
            if first.direction.dot(second.direction) < -0.5 {
                push += normal.perp() * (0.5 * first.step.min(second.step));
            }
            for (index, sign) in [(a, -1.0), (b, 1.0)] {
                let sums = &mut self.sums[index as usize];
                sums.push += push * sign;
                sums.shares += 0.5;
                sums.blocked += (-sign * blocked).max(0.0);
            }
        }
    }
}
