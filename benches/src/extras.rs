//! Children, shuttles, and the options that any entity can have.

use ecs_motion::hecs::Component;
use ecs_motion::{
    Easing, Entity, Follow, Heading, Mode, Motion, Pace, Parent, Position, Rounding, Shuttle,
    Timetable, World,
};
use test_support::Dice;

use crate::follow::{ROADS, Variant, populate};
use crate::{DT, Workload, follow};

/// How children hang together. Their eldest parents are followers on the roads, with headings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Eight to a parent, at fixed places, spawned together.
    Formations,
    /// Each has a parent of its own, in random order.
    ParentEach,
    /// Chains of eight, spawned together.
    Chains,
    /// Formations whose children follow paths.
    OnPaths,
}

/// So many children with headings. Their parents' steps are in the time, but not in the count.
pub fn children(family: Family, count: usize) -> Workload {
    let size = if family == Family::ParentEach { 1 } else { 8 };
    let (mut world, paths) = populate(ROADS, Variant::Extras, count / size);
    let (mut motion, mut dice) = (Motion::new(), Dice::new(21));
    let mut parents: Vec<(Entity, Follow)> = (world.query_mut::<(Entity, &Follow)>().into_iter())
        .map(|(entity, follow)| (entity, *follow))
        .collect();
    if family == Family::ParentEach {
        dice.shuffle(&mut parents);
    }
    for (mut parent, follow) in parents {
        for _ in 0..size {
            let (link, pose) = (
                Parent::new(parent).with_place(dice.point(9.0)),
                (Position::default(), Heading::default()),
            );
            let child = match family {
                Family::OnPaths => world.spawn((pose.0, pose.1, link, follow)),
                _ => world.spawn((pose.0, pose.1, link)),
            };
            if family == Family::Chains {
                parent = child;
            }
        }
    }
    Workload::new(world, move |world| motion.step(world, &paths, DT).unwrap())
}

/// Eased shuttles that go back and forth on the roads, and rest a second at each waypoint.
pub fn shuttles(count: usize) -> Workload {
    let (mut roads, paths) = populate(ROADS, Variant::Bare, count);
    let (mut world, mut motion, mut dice) = (World::new(), Motion::new(), Dice::new(22));
    let timetable = (Timetable::by_speed(75.0).with_dwell(1.0))
        .with_easing(Easing::Smooth)
        .with_mode(Mode::PingPong);
    let mut lines = std::collections::HashMap::new();
    for follow in roads.query_mut::<&Follow>() {
        let path = paths.path(follow.path(&paths).unwrap());
        let line = lines
            .entry(path.id())
            .or_insert_with(|| Shuttle::new(path, &timetable).unwrap());
        world.spawn((
            Position::default(),
            line.clone(),
            Pace::new(dice.range(0.4, 1.6)),
        ));
    }
    // Their paces spread them over their rounds.
    motion.step(&mut world, &paths, 60.0).unwrap();
    Workload::new(world, move |world| motion.step(world, &paths, DT).unwrap())
}

/// The same workload with a pace from 0.5 to 1.5 on every entity that has a `Moved`.
pub fn paced<Moved: Component>(workload: Workload) -> Workload {
    let mut dice = Dice::new(23);
    with_each::<Moved, _>(workload, || Pace::new(dice.range(0.5, 1.5)))
}

/// The roads with headings, whose corners are rounded over 10.
pub fn rounded(count: usize) -> Workload {
    let roads = follow::ours(Motion::new(), ROADS, Variant::Extras, count);
    with_each::<Follow, _>(roads, || Rounding::new(10.0))
}

fn with_each<Has: Component, T: Component>(
    mut workload: Workload,
    mut make: impl FnMut() -> T,
) -> Workload {
    let query = workload.world.query_mut::<Entity>().with::<&Has>();
    for entity in query.into_iter().collect::<Vec<Entity>>() {
        workload.world.insert_one(entity, make()).unwrap();
    }
    workload
}
