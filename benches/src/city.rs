//! Traffic on a wrap-around grid of one-way streets.

use ecs_motion::{PathSet, World};
use ecs_traffic::{Drive, EdgeId, Fork, GraphBuilder, NodeId, PathGraph, Road, Rules, Traffic};
use test_support::Dice;

use crate::{DT, Workload};

/// A speed at which a mover passes a junction about once a second.
pub const BUSY: f32 = 120.0;
/// A speed at which it passes one in about ten seconds.
pub const CRUISING: f32 = 10.0;

const STREET: f32 = 100.0;
/// Where the three movers of a street start, give or take 6.
const STARTS: [f32; 3] = [20.0, 50.0, 80.0];

/// A square of `side` x `side` crossings, whose streets run one way and the next the other.
fn grid(side: usize) -> PathGraph {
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
            builder.add(Road::new(path).with_nodes(from, nodes[wrap(to_y) * side + wrap(to_x)]));
        }
    }
    builder.build(&paths).unwrap()
}

/// `count` movers that turn at random, about three to a street and in random rows,
/// once their queues have formed.
fn city(speed: f32, count: usize) -> (World, Traffic) {
    let side = ((count as f64 / 6.0).sqrt() / 2.0).ceil() as usize * 2;
    let graph = grid(side);
    let mut traffic = Traffic::new(&graph, Rules::new(5.0, 2.0)).unwrap();
    for (node, seed) in graph.nodes().zip(0..) {
        let fork = Fork::weighted(seed, node.outgoing().map(|edge| (edge, 1.0)));
        traffic.set_fork(node.id(), &fork).unwrap();
    }

    let (mut world, mut dice) = (World::new(), Dice::new(1));
    let mut places: Vec<(EdgeId, f32)> = (graph.edges())
        .flat_map(|edge| STARTS.map(|start| (edge.id(), start)))
        .collect();
    for _ in 0..count {
        let (edge, start) = places.swap_remove(dice.below(places.len()));
        let drive = Drive::roam(edge, speed, 5.0).with_distance(start + dice.range(-6.0, 6.0));
        traffic.spawn(&mut world, &drive, ()).unwrap();
    }
    (0..60).for_each(|_| traffic.step(&mut world, 10.0 / speed).unwrap());
    (0..60).for_each(|_| traffic.step(&mut world, DT).unwrap());
    (world, traffic)
}

/// `Traffic::step` on a real world.
pub fn ours(speed: f32, count: usize) -> Workload {
    let (world, mut traffic) = city(speed, count);
    Workload::new(world, move |world| traffic.step(world, DT).unwrap())
}

#[cfg(test)]
mod tests {
    use ecs_traffic::{Mover, TrafficEventKind};

    use super::*;

    #[test]
    fn the_city_has_queues_and_keeps_passing_junctions() {
        for (speed, ticks_between) in [(BUSY, 50..70), (CRUISING, 550..800)] {
            let (mut world, mut traffic) = city(speed, 1000);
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
