//! A crossroads of two-way roads, in which movements that do not meet pass together.

use ecs_motion::PathSet;
use ecs_traffic::{Gate, GraphBuilder, Rules, Side, Traffic};

use crate::flow::{saturate, tally};
use crate::sim::*;

/// With +y up, A comes in from the west and B goes out there. C and D do so to the east, E and F to
/// the south, and G and H to the north.
fn crossroads(rules: Rules) -> Sim {
    let (mut paths, mut builder) = (PathSet::new(), GraphBuilder::new());
    for end in [[-200.0, 0.0], [200.0, 0.0], [0.0, -200.0], [0.0, 200.0]] {
        builder.add_two_way(paths.add([end, [0.0, 0.0]]).unwrap());
    }
    let mut sim = Sim::on(Traffic::new(&builder.build(&paths).unwrap(), rules).unwrap());
    // The random networks check the spacing of shared junctions.
    sim.spacing = None;
    sim
}

/// How many of each stream arrive in 120 s. One alone is 100.
fn flows<const N: usize>(rules: Rules, routes: [&str; N]) -> Vec<usize> {
    let mut sim = crossroads(rules);
    // They enter clear of the dead ends, where the other stream arrives.
    let sources = routes.map(|route| vec![sim.drive(route, 10.0, 5.0).with_distance(50.0)]);
    tally(&saturate(&mut sim, &sources, 600, 1200, |_| {}), N)
}

fn keeping(side: Side) -> Rules {
    soonest().with_shared_junctions(side)
}

#[test]
fn opposite_streams_keep_their_flow() {
    let alone = flows(soonest(), ["AD"])[0];
    assert!(alone >= 90, "{alone}");
    assert_eq!(flows(soonest(), ["AD", "CB"]), [50, 50]);
    for side in [Side::Right, Side::Left] {
        assert_eq!(flows(keeping(side), ["AD", "CB"]), [alone, alone]);
    }
}

#[test]
fn streams_that_cross_or_merge_take_turns() {
    assert_eq!(flows(keeping(Side::Right), ["AD", "EH"]), [50, 50]);
    let merged = flows(keeping(Side::Right), ["AD", "ED"]);
    assert_eq!(merged.iter().sum::<usize>(), flows(soonest(), ["AD"])[0]);
}

#[test]
fn the_side_decides_which_turn_crosses_the_oncoming_stream() {
    let alone = flows(soonest(), ["AD"])[0];
    for (side, near, far) in [(Side::Right, "AF", "AH"), (Side::Left, "AH", "AF")] {
        assert_eq!(flows(keeping(side), [near, "CB"]), [alone, alone]);
        assert_eq!(flows(keeping(side), [far, "CB"]), [50, 50]);
    }
}

#[test]
fn a_gate_closes_one_movement_and_leaves_the_others() {
    let mut sim = crossroads(keeping(Side::Right));
    let arrow = Gate::Turn(sim.edge('A'), sim.edge('H'));
    sim.traffic.close_gate(arrow);
    let [straight, turning, other] =
        [("AD", 100.0), ("AH", 50.0), ("EH", 0.0)].map(|(route, at)| sim.put(route, at));
    assert_eq!(sim.finish([straight, other]), [300, 400]);
    assert_eq!(sim.at(turning), ('A', 188.0));
    sim.traffic.open_gate(arrow);
    assert_eq!(sim.finish([turning]), [612]);
}
