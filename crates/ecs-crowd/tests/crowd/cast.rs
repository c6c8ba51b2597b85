//! Seeded worlds of bodies.

use ecs_crowd::{Collider, Index, Layers};
use ecs_motion::{Position, Vec2};
use test_support::Dice;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Body {
    pub(crate) id: u64,
    pub(crate) at: Vec2,
    pub(crate) radius: f32,
    pub(crate) layers: Layers,
}

/// How a world's points and sizes are drawn.
pub(crate) struct Cast {
    pub(crate) dice: Dice,
    origin: Vec2,
    reach: Vec2,
    clusters: Vec<Vec2>,
    /// Whole numbers only, so that edges and distances tie.
    is_round: bool,
    sizes: usize,
}

impl Cast {
    pub(crate) fn new(seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let origin = Vec2::from(dice.point(1.0)).round() * [0.0, 800.0, 1e5, 1e7][dice.below(4)];
        let reach = [
            [6.0, 6.0],
            [60.0, 60.0],
            [3e3, 3e3],
            [900.0, 0.0],
            [2.0, 900.0],
        ][dice.below(5)];
        let clusters = (0..[0, 0, 2, 9][dice.below(4)])
            .map(|_| dice.point(1e5).into())
            .collect();
        let (is_round, sizes, reach) = (dice.chance(0.5), dice.below(5), reach.into());
        Self {
            dice,
            origin,
            reach,
            clusters,
            is_round,
            sizes,
        }
    }

    pub(crate) fn point(&mut self) -> Vec2 {
        let mut at = self.origin + Vec2::from(self.dice.point(1.0)) * self.reach;
        if !self.clusters.is_empty() {
            at += self.clusters[self.dice.below(self.clusters.len())];
        }
        if self.is_round { at.round() } else { at }
    }

    /// A point some way from another, often along an axis.
    pub(crate) fn near(&mut self, at: Vec2) -> Vec2 {
        let axes = [Vec2::ONE, Vec2::ONE, Vec2::X, Vec2::Y, Vec2::ZERO][self.dice.below(5)];
        let length = self.length();
        let offset = Vec2::from(self.dice.point(length)) * axes;
        at + if self.is_round {
            offset.round()
        } else {
            offset
        }
    }

    pub(crate) fn length(&mut self) -> f32 {
        let length =
            self.dice.range(0.0, 1.0) * [0.0, 3.0, 10.0, 10.0, 100.0, 1e4][self.dice.below(6)];
        if self.is_round {
            length.round()
        } else {
            length
        }
    }

    /// From 0 to 1,000 times the usual.
    fn radius(&mut self) -> f32 {
        let radius = match self.sizes {
            0 => 0.0,
            1 => 1.0,
            2 if self.dice.chance(0.03) => [8.0, 1000.0][self.dice.below(2)],
            2 => self.dice.range(0.6, 1.0),
            3 => self.dice.range(0.0, 3.0),
            _ => 1000.0 * self.dice.range(0.0, 1.0).powi(40),
        };
        if self.is_round {
            radius.round()
        } else {
            radius
        }
    }

    pub(crate) fn layers(&mut self) -> Layers {
        let (a, b) = (Layers::nth(0), Layers::nth(31));
        [a, a, b, a | b, Layers::ALL, Layers::nth(4)][self.dice.below(6)]
    }

    pub(crate) fn bodies(&mut self, most: usize) -> Vec<Body> {
        let mut bodies: Vec<Body> = (0..self.dice.below(most) as u64)
            .map(|n| Body {
                id: n.wrapping_mul(0x9e37_79b9_7f4a_7c15),
                at: self.point(),
                radius: self.radius(),
                layers: self.layers(),
            })
            .collect();
        if let Some(stray) = bodies.first_mut().filter(|_| self.dice.chance(0.2)) {
            stray.at = Vec2::new(-1e12, 3e9);
        }
        bodies
    }
}

pub(crate) fn columns(bodies: &[Body]) -> (Vec<u64>, Vec<Position>, Vec<Collider>) {
    let row = |body: &Body| {
        (
            body.id,
            Position(body.at),
            Collider::new(body.radius).on(body.layers),
        )
    };
    bodies.iter().map(row).collect()
}

pub(crate) fn build(index: &mut Index, bodies: &[Body]) {
    let (ids, positions, colliders) = columns(bodies);
    index.build(&ids, &positions, &colliders).unwrap();
}

/// Bodies on layer 0, numbered from 0.
pub(crate) fn index_of(circles: impl IntoIterator<Item = ([f32; 2], f32)>) -> Index {
    let layers = Layers::nth(0);
    let body = |((at, radius), id): (([f32; 2], f32), u64)| Body {
        id,
        at: at.into(),
        radius,
        layers,
    };
    let mut index = Index::new();
    build(
        &mut index,
        &circles.into_iter().zip(0..).map(body).collect::<Vec<_>>(),
    );
    index
}
