//! Tests that work grows with the size of a job, and no faster. They count visits.

use ecs_motion::{Entity, PathSet, World};

use super::work;
use crate::{Drive, EdgeId, EnterError, Gate, GraphBuilder, Merge, Road, Rules, Traffic};

/// A network of edges, each with its start node, end node and length. The gap is 12.
fn network(links: &[(usize, usize, f32)], merge: Merge) -> (Traffic, Vec<EdgeId>) {
    let (mut paths, mut builder) = (PathSet::new(), GraphBuilder::new());
    let count = links.iter().map(|link| link.0.max(link.1) + 1).max();
    let nodes: Vec<_> = (0..count.unwrap()).map(|_| builder.add_node()).collect();
    for &(from, to, length) in links {
        let path = paths.add([[0.0, 0.0], [length, 0.0]]).unwrap();
        builder.add(Road::new(path).with_nodes(nodes[from], nodes[to]));
    }
    let graph = builder.build(&paths).unwrap();
    let traffic = Traffic::new(&graph, Rules::new(5.0, 2.0).with_merge(merge)).unwrap();
    (traffic, graph.edges().map(|edge| edge.id()).collect())
}

/// One lane of `count` edges, with a mover at the start of each.
fn full_lane(count: usize) -> (World, Traffic, Vec<EdgeId>, Vec<Entity>) {
    let links: Vec<_> = (0..count).map(|node| (node, node + 1, 20.0)).collect();
    let (mut world, (mut traffic, edges)) = (World::new(), network(&links, Merge::Soonest));
    let spawn = |&edge| traffic.spawn(&mut world, &Drive::roam(edge, 10.0, 5.0), ());
    let movers = edges.iter().map(spawn).map(Result::unwrap).collect();
    (world, traffic, edges, movers)
}

#[test]
fn a_spawn_looks_up_each_despawned_mover_of_its_lane_once() {
    for count in [1000, 4000] {
        let (mut world, mut traffic, edges, movers) = full_lane(count);
        for mover in movers {
            world.despawn(mover).unwrap();
        }
        let drive = Drive::roam(edges[0], 10.0, 5.0);
        let lookups = work::of(|| _ = traffic.spawn(&mut world, &drive, ()).unwrap());
        // And first the one that is in its way.
        assert_eq!((lookups, traffic.len()), (count + 1, 1));
    }
}

#[test]
fn a_refused_spawn_looks_up_only_the_mover_in_its_way() {
    let (mut world, mut traffic, edges, movers) = full_lane(1000);
    let drive = Drive::roam(edges[0], 10.0, 5.0);
    let refuse = |world: &mut World, traffic: &mut Traffic| {
        work::of(|| {
            let error = traffic.spawn(world, &drive, ()).unwrap_err();
            assert!(matches!(error, EnterError::Occupied { by, .. } if by == movers[0]));
        })
    };
    assert_eq!(refuse(&mut world, &mut traffic), 1);
    world.despawn(movers[500]).unwrap();
    assert_eq!(refuse(&mut world, &mut traffic), 1);
}

#[test]
fn a_full_lane_is_looked_through_once_for_each_step_or_removal() {
    // The first is on a cycle. It has 1,000 slots, and one more place stays spare.
    let links = [(0, 1, 12_024.0), (1, 0, 60.0), (2, 0, 100.0), (3, 1, 100.0)];
    let (mut world, (mut traffic, edges)) = (World::new(), network(&links, Merge::Soonest));
    let at = |place: u16| Drive::roam(edges[0], 0.0, 5.0).with_distance(12.0 * f32::from(place));
    let spawn = |place| traffic.spawn(&mut world, &at(place), ()).unwrap();
    let movers = Vec::from_iter((2..=1001).map(spawn));
    for _ in 0..2 {
        traffic.step(&mut world, 0.1).unwrap();
        let lookups = [(); 3].map(|()| {
            work::of(|| {
                let error = traffic.spawn(&mut world, &at(1), ()).unwrap_err();
                assert!(matches!(error, EnterError::LaneFull { .. }));
            })
        });
        assert_eq!(lookups, [1000, 0, 0]);
    }
    world.despawn(movers[500]).unwrap();
    assert!(traffic.spawn(&mut world, &at(1), ()).is_ok());
}

#[test]
fn a_mover_that_another_network_has_taken_is_not_in_the_way() {
    let (mut world, mut traffic, edges, movers) = full_lane(3);
    let (mut other, far) = network(&[(0, 1, 100.0)], Merge::Soonest);
    let away = Drive::roam(far[0], 10.0, 5.0);
    other.transfer(&mut world, movers[0], &away).unwrap();
    let drive = Drive::roam(edges[0], 10.0, 5.0);
    assert!(traffic.spawn(&mut world, &drive, ()).is_ok());
}

#[test]
fn any_number_of_gates_have_each_stop_worked_out_once() {
    for count in [1000, 4000] {
        let (mut world, mut traffic, edges, _) = full_lane(count);
        for set in [Traffic::close_gate, Traffic::open_gate] {
            let stops = work::of(|| {
                for &edge in edges.iter().rev() {
                    set(&mut traffic, Gate::End(edge));
                }
                traffic.step(&mut world, 0.1).unwrap();
            });
            assert_eq!(stops, count);
        }
    }
}

#[test]
fn k_entries_into_one_junction_cost_about_k() {
    for merge in [Merge::Soonest, Merge::FirstCome] {
        for count in [256, 4096] {
            // A spine of short edges fuses. A long entry meets each of its nodes.
            let spine = (0..count).map(|node| (node, node + 1, 1.0));
            let entries = (0..count).map(|node| (count + 2 + node, node, 100.0));
            let links: Vec<_> = (entries.chain(spine).chain([(count, count + 1, 100.0)])).collect();
            let (mut world, (mut traffic, edges)) = (World::new(), network(&links, merge));
            for (index, &entry) in edges[..count].iter().enumerate() {
                // The last is the soonest, and the others tie.
                let speed = if index + 1 == count { 11.0 } else { 10.0 };
                let drive = Drive::new([entry], speed, 5.0).with_distance(88.0);
                traffic.spawn(&mut world, &drive, ()).unwrap();
            }
            for _ in 0..3 {
                let visits = work::of(|| traffic.step(&mut world, 0.1).unwrap());
                let levels = count.ilog2() as usize;
                assert!(visits < 3 * levels * count, "{visits} for {count}");
            }
            let node = traffic.graph().edge(edges[1]).to();
            assert_eq!(traffic.holders(node).count(), count);
        }
    }
}
