//! Keeping distance along lanes and across nodes, and speeds.

use ecs_motion::PathSet;
use ecs_traffic::TrafficEventKind::{Arrived, Blocked, Entered, Released};
use ecs_traffic::{End, GraphBuilder, Road, Rules, Traffic};
use test_support::assert_near;

use crate::sim::*;

#[test]
fn s1_a_queue_rests_a_gap_apart() {
    let mut sim = Sim::new(LINE, soonest());
    let movers = [
        sim.put_with("A", 50.0, 0.0, 5.0),
        sim.put("A", 20.0),
        sim.put_with("A", 0.0, 10.0, 3.0),
    ];
    sim.run_to(100);
    assert_eq!(movers.map(|mover| sim.at(mover).1), [50.0, 38.0, 28.0]);
    assert_eq!(
        movers.map(|mover| sim.mover(mover).is_blocked()),
        [false, true, true]
    );
}

#[test]
fn s2_the_gap_reaches_back_through_short_edges() {
    let mut sim = Sim::new(
        &[(0, 1, 100.0), (1, 2, 3.0), (2, 3, 4.0), (3, 4, 100.0)],
        soonest(),
    );
    sim.put_with("D", 2.0, 0.0, 5.0);
    let follower = sim.put("ABCD", 0.0);
    assert_eq!(sim.traffic.end_traverse(sim.edge('A')), Some(3.0));
    sim.run_to(200);
    assert_eq!(sim.at(follower), ('A', 97.0));
    let traverses = ['A', 'B', 'D'].map(|edge| sim.traffic.end_traverse(sim.edge(edge)));
    assert_eq!(traverses, [Some(3.0), None, Some(0.0)]);
    let spaces = ['A', 'B', 'C', 'D'].map(|edge| sim.traffic.free_space(sim.end_of(edge)));
    assert_eq!(spaces, [Some(9.0), Some(6.0), Some(2.0), None]);
}

#[test]
fn s3_a_leader_on_the_other_branch_still_counts() {
    let mut sim = Sim::new(FORK, soonest());
    let (leader, follower) = (sim.put("AB", 80.0), sim.put("AC", 0.0));
    sim.run_to(24);
    sim.mover(leader).set_speed(0.0);
    sim.run_to(200);
    assert_eq!(
        [sim.at(leader), sim.at(follower)],
        [('B', 4.0), ('A', 92.0)]
    );
    assert_eq!(sim.traffic.end_traverse(sim.edge('A')), Some(8.0));
    assert_eq!(sim.traffic.free_space(sim.end_of('A')), Some(4.0));
}

#[test]
fn s22_a_huge_step_stops_behind_the_leader() {
    let mut sim = Sim::new(&[(0, 1, 100.0), (1, 2, 3.0), (2, 3, 100.0)], soonest());
    sim.put_with("C", 50.0, 0.0, 5.0);
    let follower = sim.put("ABC", 0.0);
    sim.dt = 1000.0;
    sim.tick();
    assert_eq!(sim.at(follower), ('C', 38.0));
}

#[test]
fn a_slow_mover_does_not_round_to_a_stop() {
    let mut sim = Sim::new(LINE, soonest());
    let mover = sim.put_with("A", 0.0, 0.02, 5.0);
    sim.dt = 1.0 / 60.0;
    for _ in 0..600 {
        sim.tick();
        assert_eq!(sim.events_of(mover), []);
    }
    assert_near(sim.at(mover).1, 0.2, 0.002);
}

#[test]
fn one_step_reports_each_edge_and_the_arrival_at_its_time() {
    let mut sim = Sim::new(&chain(3, 25.0), soonest());
    sim.put("ABC", 0.0);
    sim.dt = 10.0;
    sim.tick();
    let events: Vec<_> = sim.traffic.events().collect();
    assert_eq!(events.len(), 3);
    assert!(matches!(events[0].kind, Entered { edge, .. } if edge == sim.edge('B')));
    assert!(matches!(events[1].kind, Entered { edge, .. } if edge == sim.edge('C')));
    assert_eq!(events[2].kind, Arrived);
    for (event, time) in events.iter().zip([2.5, 5.0, 7.5]) {
        assert_near(event.time, time, 1e-3);
    }
    assert!(sim.traffic.is_empty());
}

#[test]
fn a_mover_that_holds_at_its_end_blocks_until_it_is_despawned() {
    let mut sim = Sim::new(&chain(2, 50.0), soonest());
    let first = sim
        .spawn(
            &sim.drive("A", 10.0, 5.0)
                .with_distance(40.5)
                .with_end(End::Hold),
        )
        .unwrap();
    let second = sim.put("AB", 20.0);
    sim.run_to(10);
    assert_near(sim.traffic.events().next().unwrap().time, 0.05, 1e-6);
    sim.run_to(19);
    assert_eq!(sim.events_of(second), [Blocked]);
    sim.run_to(50);
    assert_eq!([sim.at(first), sim.at(second)], [('A', 50.0), ('A', 38.0)]);
    assert_eq!(
        (
            sim.arrivals[&first],
            sim.traffic.len(),
            sim.traffic.events().len()
        ),
        (10, 2, 0)
    );
    sim.world.despawn(first).unwrap();
    sim.tick();
    assert_eq!(
        (sim.events_of(second), sim.at(second)),
        (vec![Released], ('A', 39.0))
    );
}

#[test]
fn a_paused_mover_keeps_its_place_and_its_speed() {
    let mut sim = Sim::new(LINE, soonest());
    let (leader, follower) = (sim.put("A", 30.0), sim.put("A", 0.0));
    sim.mover(leader).set_paused(true);
    sim.run_to(40);
    assert_eq!([sim.at(leader).1, sim.at(follower).1], [30.0, 18.0]);
    sim.mover(leader).set_paused(false);
    sim.mover(follower).set_speed(5.0);
    sim.run_to(50);
    assert_eq!([sim.at(leader).1, sim.at(follower).1], [40.0, 23.0]);
}

#[test]
fn a_speed_limit_holds_on_its_own_edge() {
    let (mut paths, mut builder) = (PathSet::new(), GraphBuilder::new());
    for (x, limit) in [(0.0, 20.0), (100.0, 5.0), (200.0, 20.0)] {
        let path = paths.add([[x, 0.0], [x + 100.0, 0.0]]).unwrap();
        builder.add(Road::new(path).with_speed_limit(limit));
    }
    let mut sim = Sim::on(Traffic::new(&builder.build(&paths).unwrap(), soonest()).unwrap());
    let (racer, cart) = (sim.put_with("ABC", 20.0, 1e30, 5.0), sim.put("ABC", 0.0));
    assert_eq!(sim.finish([racer, cart]), [40 + 200 + 50, 100 + 200 + 100]);
}

#[test]
fn a_tiny_mover_elsewhere_does_not_shorten_the_ticks() {
    let mut sim = Sim::new(&[(0, 1, 1300.0), (2, 3, 10.0)], Rules::new(5.0, 0.0));
    sim.put_with("B", 5.0, 0.0, 0.001);
    let fast = sim.put_with("A", 0.0, 130.0, 5.0);
    assert_eq!(sim.finish([fast]), [100]);
}
