//! Traffic on a wrap-around grid of one-way streets.

use ecs_motion::{PathId, PathSet, World};
use ecs_traffic::{Drive, EdgeId, Fork, GraphBuilder, NodeId, PathGraph, Road, Rules, Traffic};
use test_support::Dice;

use crate::{DT, Tick};

const STREET: f32 = 100.0;
/// Where the three movers of a street start, give or take 6.
const STARTS: [f32; 3] = [20.0, 50.0, 80.0];

/// A square of `side` x `side` crossings, whose streets run one way and the next the other.
fn grid(side: usize) -> PathGraph {
    let (mut paths, mut builder): (PathSet, GraphBuilder) = Default::default();
    let nodes: Vec<NodeId> = (0..side * side).map(|_| builder.add_node()).collect();
    for (index, &from) in nodes.iter().enumerate() {
        let (x, y): (isize, isize) = ((index % side) as isize, (index / side) as isize);
        for (to_x, to_y) in [(x + 1 - y % 2 * 2, y), (x, y + 1 - x % 2 * 2)] {
            let ends: [[isize; 2]; 2] = [[x, y], [to_x, to_y]];
            let path: PathId = paths
                .add(ends.map(|end| end.map(|at| at as f32 * STREET)))
                .unwrap();
            let wrap = |at: isize| at.rem_euclid(side as isize) as usize;
            builder.add(Road::new(path).with_nodes(from, nodes[wrap(to_y) * side + wrap(to_x)]));
        }
    }
    builder.build(&paths).unwrap()
}

/// `count` movers at speed 10 that turn at random, about three to a street and in random rows,
/// after a minute in which their queues have formed.
pub fn city(count: usize) -> (World, Traffic) {
    let side: usize = ((count as f64 / 6.0).sqrt() / 2.0).ceil() as usize * 2;
    let graph: PathGraph = grid(side);
    let mut traffic: Traffic = Traffic::new(&graph, Rules::new(5.0, 2.0)).unwrap();
    for (node, seed) in graph.nodes().zip(0..) {
        let fork: Fork = Fork::weighted(seed, node.outgoing().map(|edge: EdgeId| (edge, 1.0)));
        traffic.set_fork(node.id(), &fork).unwrap();
    }

    let (mut world, mut dice): (World, Dice) = (World::new(), Dice::new(1));
    let mut places: Vec<(EdgeId, f32)> = (graph.edges())
        .flat_map(|edge| STARTS.map(|start: f32| (edge.id(), start)))
        .collect();
    for _ in 0..count {
        let (edge, start): (EdgeId, f32) = places.swap_remove(dice.below(places.len()));
        let drive: Drive =
            Drive::roam(edge, 10.0, 5.0).with_distance(start + dice.range(-6.0, 6.0));
        traffic.spawn(&mut world, &drive, ()).unwrap();
    }
    (0..60).for_each(|_| traffic.step(&mut world, 1.0).unwrap());
    (0..60).for_each(|_| traffic.step(&mut world, DT).unwrap());
    (world, traffic)
}

/// `Traffic::step` on a real world.
pub fn ours(count: usize) -> Tick {
    let (mut world, mut traffic): (World, Traffic) = city(count);
    Box::new(move || traffic.step(&mut world, DT).unwrap())
}

#[cfg(test)]
mod tests {
    use ecs_traffic::Mover;

    #[test]
    fn the_city_has_queues_and_keeps_moving() {
        let (mut world, traffic) = super::city(1000);
        let movers = world.query_mut::<&Mover>().into_iter();
        let blocked = movers.filter(|mover| mover.is_blocked()).count();
        assert!(
            traffic.len() == 1000 && (20..500).contains(&blocked),
            "{blocked}"
        );
    }
}
