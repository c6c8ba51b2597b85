//! Looping followers on random-walk paths.

use ecs_motion::{Follow, Mode, Motion, Path, PathId, PathSet, Position, World};
use test_support::Dice;

use crate::{DT, Tick};

/// The shape of the 64 paths.
#[derive(Clone, Copy, Debug)]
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
        let mut dice: Dice = Dice::new(1);
        let paths: Vec<Vec<[f32; 2]>> = (0..64)
            .map(|_| dice.walk(self.waypoints, self.shortest, self.longest))
            .collect();
        let start = |_| Start {
            path: dice.below(paths.len()),
            share: dice.range(0.0, 1.0),
            speed: dice.range(30.0, 120.0),
        };
        let starts: Vec<Start> = (0..count).map(start).collect();
        (paths, starts)
    }
}

/// `Motion::step` on a real world.
pub fn ours(shape: Shape, count: usize) -> Tick {
    let (points, starts): (Vec<Vec<[f32; 2]>>, Vec<Start>) = shape.cast(count);
    let (mut world, mut paths, mut motion) = (World::new(), PathSet::new(), Motion::new());
    let ids: Vec<PathId> = points
        .into_iter()
        .map(|path| paths.add(path).unwrap())
        .collect();
    for start in starts {
        let path: Path<'_> = paths.path(ids[start.path]);
        let mut follow: Follow = Follow::new(path, start.speed).with_mode(Mode::Loop);
        follow.seek(&paths, start.share * path.length());
        world.spawn((Position::default(), follow));
    }
    Box::new(move || motion.step(&mut world, &paths, DT).unwrap())
}
