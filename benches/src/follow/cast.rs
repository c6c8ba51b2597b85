//! The paths and the followers, the same for every side.

use ecs_motion::hecs::{Component, EntityBuilder};
use ecs_motion::{Position, PreviousPosition, World};
use test_support::Dice;

/// The shape of the 64 paths.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    waypoints: usize,
    shortest: f32,
    longest: f32,
}

/// About 1.2% of the followers cross a waypoint in each tick.
pub const ROADS: Shape = Shape {
    waypoints: 32,
    shortest: 20.0,
    longest: 200.0,
};

/// About half of them do.
pub const CURVES: Shape = Shape {
    waypoints: 1024,
    shortest: 1.0,
    longest: 4.0,
};

/// Where one follower starts.
#[derive(Clone, Copy, Debug)]
pub struct Start {
    /// The index of its path.
    pub path: usize,
    /// The share of the path that lies behind it.
    pub share: f32,
    /// Its speed.
    pub speed: f32,
}

impl Shape {
    /// The paths and followers, the same for every implementation.
    pub fn cast(self, count: usize) -> (Vec<Vec<[f32; 2]>>, Vec<Start>) {
        let mut dice = Dice::new(1);
        let paths: Vec<Vec<[f32; 2]>> = (0..64)
            .map(|_| dice.walk(self.waypoints, self.shortest, self.longest))
            .collect();
        let start = |_| Start {
            path: dice.below(paths.len()),
            share: dice.range(0.0, 1.0),
            speed: dice.range(30.0, 120.0),
        };
        let starts = (0..count).map(start).collect();
        (paths, starts)
    }
}

/// What the followers have beside a position, and how they are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// Nothing, in one archetype.
    Bare,
    /// A heading and a previous position.
    Extras,
    /// An event for each waypoint, which the game reads.
    Waypoints,
    /// Nothing, in archetypes of 32 rows.
    Split,
}

struct Marker<const BIT: usize>;

impl Variant {
    /// Spawns follower number `index`, with a heading of type `H` if it has one.
    pub(super) fn spawn<H: Component + Default>(
        self,
        world: &mut World,
        builder: &mut EntityBuilder,
        index: usize,
        follow: impl Component,
    ) {
        builder.add(Position::default()).add(follow);
        macro_rules! mark {
            ($($bit:literal)*) => {$(
                if self == Self::Split && (index / 32) & (1 << $bit) != 0 {
                    builder.add(Marker::<$bit>);
                }
            )*};
        }
        mark!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14);
        if self == Self::Extras {
            builder.add(H::default()).add(PreviousPosition::default());
        }
        world.spawn(builder.build());
    }
}
