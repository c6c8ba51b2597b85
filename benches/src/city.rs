//! Traffic on a wrap-around grid of one-way streets.

use ecs_motion::{PathSet, World};
use ecs_traffic::{
    Drive, EdgeId, Fork, Gate, GraphBuilder, NodeId, PathGraph, Road, Rules, Side, Traffic,
};
use test_support::Dice;

use crate::{DT, Workload};

/// A speed at which a mover passes a junction about once a second.
pub const BUSY: f32 = 120.0;
/// A speed at which it passes one in about ten seconds.
pub const CRUISING: f32 = 10.0;

const STREET: f32 = 100.0;

/// What a city uses besides queues and forks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Options {
    /// Nothing.
    None,
    /// Shared junctions, priority for one street of each crossing, acceleration and braking, forks
    /// that sort by kind, and a closed turn at one crossing in a hundred.
    All,
}

/// A city that is running.
#[expect(missing_debug_implementations, reason = "a world has none")]
pub struct City {
    /// Its movers.
    pub world: World,
    /// The paths of its streets.
    pub paths: PathSet,
    /// Its network.
    pub traffic: Traffic,
}

/// A square of `side` x `side` crossings, whose streets run one way and the next the other.
fn grid(side: usize, options: Options) -> (PathSet, PathGraph) {
    let (mut paths, mut builder) = (PathSet::new(), GraphBuilder::default());
    let nodes: Vec<NodeId> = (0..side * side).map(|_| builder.add_node()).collect();
    for (index, &from) in nodes.iter().enumerate() {
        let (x, y) = ((index % side) as isize, (index / side) as isize);
        for (to_x, to_y) in [(x + 1 - y % 2 * 2, y), (x, y + 1 - x % 2 * 2)] {
            let ends = [[x, y], [to_x, to_y]];
            let path = paths
                .add(ends.map(|end| end.map(|at| at as f32 * STREET)))
                .unwrap();
            let wrap = |at: isize| at.rem_euclid(side as isize) as usize;
            let road = Road::new(path).with_nodes(from, nodes[wrap(to_y) * side + wrap(to_x)]);
            builder.add(road.with_priority(i32::from(options == Options::All && to_y == y)));
        }
    }
    let graph = builder.build(&paths).unwrap();
    (paths, graph)
}

/// `count` movers that turn at random, about `each` to a street and in random rows, once their
/// queues have formed. A street has room for three or four.
pub fn city(speed: f32, count: usize, each: usize, options: Options) -> City {
    let side = ((count as f64 / (2 * each) as f64).sqrt() / 2.0).ceil() as usize * 2;
    let ((paths, graph), all) = (grid(side, options), options == Options::All);
    let rules = Rules::new(5.0, 2.0);
    let rules = if all {
        rules.with_shared_junctions(Side::Right)
    } else {
        rules
    };
    let mut traffic = Traffic::new(&graph, rules).unwrap();
    for (node, seed) in graph.nodes().zip(0..) {
        let fork = Fork::weighted(seed, node.outgoing().map(|edge| (edge, 1.0)));
        let fork =
            (node.outgoing().filter(|_| all)).fold(fork, |fork, edge| fork.with_filter(edge, [1]));
        traffic.set_fork(node.id(), &fork).unwrap();
        if let Some((from, to)) = node
            .incoming()
            .zip(node.outgoing())
            .next()
            .filter(|_| all && seed % 100 == 0)
        {
            traffic.close_gate(Gate::Turn(from, to));
        }
    }

    let (mut world, mut dice) = (World::new(), Dice::new(1));
    let (starts, leeway): (&[f32], f32) = match each {
        ..=3 => (&[20.0, 50.0, 80.0], 6.0),
        _ => (&[17.0, 39.0, 61.0, 83.0], 4.0),
    };
    let mut places: Vec<(EdgeId, f32)> = (graph.edges())
        .flat_map(|edge| starts.iter().map(move |&start| (edge.id(), start)))
        .collect();
    for _ in 0..count {
        let (edge, start) = places.swap_remove(dice.below(places.len()));
        let mut drive =
            Drive::roam(edge, speed, 5.0).with_distance(start + dice.range(-leeway, leeway));
        if all {
            // From rest to full speed in 15 units, and back in 10.
            drive = drive
                .with_kind(1)
                .with_acceleration(speed * speed / 30.0)
                .with_braking(speed * speed / 20.0);
        }
        traffic.spawn(&mut world, &drive, ()).unwrap();
    }
    (0..60).for_each(|_| traffic.step(&mut world, 10.0 / speed).unwrap());
    (0..60).for_each(|_| traffic.step(&mut world, DT).unwrap());
    City {
        world,
        paths,
        traffic,
    }
}

fn stepping(
    City {
        world, mut traffic, ..
    }: City,
) -> Workload {
    Workload::new(world, move |world| traffic.step(world, DT).unwrap())
}

/// `Traffic::step` on a real world.
pub fn ours(speed: f32, count: usize) -> Workload {
    stepping(city(speed, count, 3, Options::None))
}

/// The same for a busy city with every option on.
pub fn with_options(count: usize) -> Workload {
    stepping(city(BUSY, count, 3, Options::All))
}

#[cfg(test)]
mod tests {
    use ecs_traffic::{Mover, TrafficEventKind};

    use super::*;

    #[test]
    fn the_city_has_queues_and_keeps_passing_junctions() {
        let cities = [
            (BUSY, Options::None, 50..70),
            (CRUISING, Options::None, 550..800),
            (BUSY, Options::All, 50..150),
        ];
        for (speed, options, ticks_between) in cities {
            let City {
                mut world,
                mut traffic,
                ..
            } = city(speed, 1000, 3, options);
            let mut passed = 0;
            for _ in 0..300 {
                traffic.step(&mut world, DT).unwrap();
                passed += (traffic.events())
                    .filter(|event| matches!(event.kind, TrafficEventKind::Entered { .. }))
                    .count();
            }
            let movers = world.query_mut::<&Mover>().into_iter();
            let blocked = movers.filter(|mover| mover.is_blocked()).count();
            assert_eq!(traffic.len(), 1000);
            assert!((20..500).contains(&blocked), "{blocked}");
            assert!(ticks_between.contains(&(300 * 1000 / passed)), "{passed}");
        }
    }
}
