//! Building an index of bodies, and then asking who is near or who touches.

use std::hint::black_box;

use ecs_crowd::{Collider, Index, Layers};
use ecs_motion::{Position, Vec2};
use test_support::Dice;

use crate::Workload;

/// The radius of most bodies.
pub const SMALL: f32 = 0.5;
/// The radius of one in a hundred.
pub const LARGE: f32 = 4.0;
/// The radius of a query.
pub const RANGE: f32 = 5.0;
const QUERIES: usize = 2000;
/// Ticks go through so many layouts, so that the processor learns no branch by heart.
const FRAMES: usize = 4;

/// The rows of the table.
pub const CASES: [(&str, Task, Spread); 4] = [
    ("build and query", Task::Queries, Spread::Even),
    (
        "build and query, clustered",
        Task::Queries,
        Spread::Clustered,
    ),
    ("build and all pairs", Task::Pairs, Spread::Even),
    (
        "build and all pairs, clustered",
        Task::Pairs,
        Spread::Clustered,
    ),
];

/// How the bodies lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spread {
    /// One in 4 square units.
    Even,
    /// In clumps of 500 that are densest in the middle, over 16 times that area.
    Clustered,
}

/// What is asked of the index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// The bodies that touch each of 2,000 circles.
    Queries,
    /// All pairs that touch.
    Pairs,
}

/// The bodies and queries of one tick.
#[derive(Clone, Debug)]
pub struct Frame {
    /// In no order, as after many spawns and despawns.
    pub ids: Vec<u64>,
    /// Where each is.
    pub positions: Vec<Position>,
    /// How large each is.
    pub colliders: Vec<Collider>,
    /// The centres of the queries, which lie as the bodies do.
    pub centres: Vec<Vec2>,
}

impl Frame {
    /// So many bodies, laid out by a seed.
    pub fn new(spread: Spread, count: usize, seed: u64) -> Self {
        let (mut dice, half) = (Dice::new(seed), (count as f32).sqrt());
        let clumps: Vec<Vec2> = (0..count.div_ceil(500))
            .map(|_| dice.point(4.0 * half).into())
            .collect();
        let mut point = || match spread {
            Spread::Even => Vec2::from(dice.point(half)),
            Spread::Clustered => {
                let offset: Vec2 = (0..3).map(|_| Vec2::from(dice.point(8.0))).sum();
                clumps[dice.below(clumps.len())] + offset
            }
        };
        let positions = (0..count).map(|_| Position(point())).collect();
        let centres = (0..QUERIES).map(|_| point()).collect();
        let mut ids: Vec<u64> = (0..count as u64).collect();
        dice.shuffle(&mut ids);
        let collider = |id: &u64| Collider::new(if id.is_multiple_of(100) { LARGE } else { SMALL });
        Self {
            colliders: ids.iter().map(collider).collect(),
            ids,
            positions,
            centres,
        }
    }
}

/// Builds an index of a frame and does a task. It returns the sum of the ids that it found.
pub trait Search: FnMut(Task, &Frame) -> u64 + 'static {}

impl<F: FnMut(Task, &Frame) -> u64 + 'static> Search for F {}

/// A search in each tick.
pub fn workload(mut search: impl Search, task: Task, spread: Spread, count: usize) -> Workload {
    let frames: Vec<Frame> = (0..FRAMES as u64)
        .map(|seed| Frame::new(spread, count, seed))
        .collect();
    let mut tick = 0;
    Workload::without_world(move || {
        tick += 1;
        black_box(search(task, &frames[tick % FRAMES]));
    })
}

/// On one [`Index`].
pub fn ours() -> impl Search {
    let mut index = Index::new();
    move |task, frame: &Frame| {
        (index.build(&frame.ids, &frame.positions, &frame.colliders)).unwrap();
        let mut sum = 0;
        match task {
            Task::Queries => frame.centres.iter().for_each(|&centre| {
                (index.in_circle(centre, RANGE, Layers::ALL)).for_each(|body| sum += body.id);
            }),
            Task::Pairs => index.for_each_pair(Layers::ALL, Layers::ALL, |a, b| sum += a.id + b.id),
        }
        sum
    }
}

/// The bytes that an index allocates for each of so many bodies.
pub fn bytes_each(spread: Spread, count: usize) -> f64 {
    let (frame, mut index) = (Frame::new(spread, count, 0), Index::new());
    (index.build(&frame.ids, &frame.positions, &frame.colliders)).unwrap();
    ecs_crowd::internal::bytes_of(&index) as f64 / count as f64
}
