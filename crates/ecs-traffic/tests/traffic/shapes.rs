//! Networks as they look on screen, and what building one reports.

use ecs_motion::{PathSet, Position};
use ecs_traffic::{GraphBuilder, Mover, NetworkError, NetworkWarning, Rules, Traffic};
use test_support::{Dice, assert_near};

use crate::flow::saturate;
use crate::sim::*;

pub(crate) fn drawn(lines: &[&[[f32; 2]]], rules: Rules) -> Result<Traffic, NetworkError> {
    let (mut paths, mut builder) = (PathSet::new(), GraphBuilder::new());
    for line in lines {
        builder.add(paths.add(line.iter().copied()).unwrap());
    }
    Traffic::new(&builder.build(&paths).unwrap(), rules)
}

/// A Y whose branches meet at 30 degrees.
fn acute(rules: Rules) -> Traffic {
    let (sin, cos) = 15_f32.to_radians().sin_cos();
    let (x, y, origin) = (-400.0 * cos, 400.0 * sin, [0.0, 0.0]);
    drawn(
        &[
            &[[x, y], origin],
            &[[x, -y], origin],
            &[origin, [400.0, 0.0]],
        ],
        rules,
    )
    .unwrap()
}

#[test]
fn s23_wide_zones_keep_acute_branches_apart_at_full_flow() {
    for (rules, zone, apart) in [
        (first_come(), 12.0, 6.0),
        (first_come().with_wide_zones(50.0), 24.0, 12.0),
    ] {
        let mut sim = Sim::on(acute(rules));
        assert_eq!(sim.traffic.zone_length(), zone);
        let sources = ["AC", "BC"].map(|route| vec![sim.drive(route, 10.0, 5.0)]);
        assert_eq!(
            saturate(&mut sim, &sources, 2000, 12_000, |_| ()).len(),
            1000
        );

        let (mut dice, mut closest) = (Dice::new(1), f32::INFINITY);
        saturate(&mut sim, &sources, 14_000, 3000, |sim| {
            let mut branches = [Vec::new(), Vec::new()];
            for (mover, position) in sim.world.query_mut::<(&mut Mover, &Position)>() {
                mover.set_speed(dice.range(1.0, 20.0));
                if let Some(side) = sim.edges[..2].iter().position(|&edge| edge == mover.edge()) {
                    branches[side].push(position.0);
                }
            }
            for a in &branches[0] {
                closest = branches[1]
                    .iter()
                    .fold(closest, |least, b| least.min(a.distance(*b)));
            }
        });
        // A waiter is a zone from the node, and so zone x sin 30° from the other branch. With the
        // short zone, a holder passes that point.
        assert!((apart - 0.002..apart + 0.5).contains(&closest), "{closest}");
    }
}

#[test]
fn a_zone_widens_only_up_to_its_cap() {
    assert_near(
        acute(soonest().with_wide_zones(15.0)).zone_length(),
        15.0,
        0.0,
    );
}

#[test]
fn places_where_bodies_can_overlap_are_reported() {
    let warnings = |traffic: Traffic| {
        traffic
            .warnings()
            .map(|w| w.to_string())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        warnings(acute(soonest())),
        ["movers can overlap on the branches at [0, 0]"]
    );
    assert!(warnings(acute(soonest().with_wide_zones(50.0))).is_empty());

    // A square corner needs a clearance of 10 x (sqrt 2 - 1), or 4.14.
    let [a, b, c] = [[0.0, 0.0], [50.0, 0.0], [50.0, 50.0]];
    for corner in [&[&[a, b, c][..]][..], &[&[a, b], &[b, c]]] {
        let tight = drawn(corner, Rules::new(5.0, 4.1)).unwrap();
        assert_eq!(
            warnings(tight),
            ["movers can overlap across the bend at [50, 0]"]
        );
        assert!(warnings(drawn(corner, Rules::new(5.0, 4.2)).unwrap()).is_empty());
    }
}

#[test]
fn a_network_that_fuses_into_one_junction_is_reported() {
    let fused = |length| {
        let sim = Sim::new(&[(0, 1, length), (1, 0, length), (1, 0, length)], soonest());
        sim.traffic
            .warnings()
            .any(|w| matches!(w, NetworkWarning::Fused { .. }))
    };
    assert!(fused(35.999) && !fused(36.0));
}

#[test]
fn a_fused_junction_is_reported_with_its_size_but_a_stub_is_not() {
    let sim = Sim::new(&[(0, 1, 30.0), (1, 0, 30.0), (1, 0, 30.0)], soonest());
    let mut warnings = sim.traffic.warnings().map(|warning| warning.to_string());
    assert!(warnings.any(|text| text.contains("90 long in all: make them at least 36 long")));

    let (mut paths, mut builder) = (PathSet::new(), GraphBuilder::new());
    builder.add_two_way(paths.add([[0.0, 0.0], [2.0, 0.0]]).unwrap());
    let stub = Traffic::new(&builder.build(&paths).unwrap(), Rules::new(2.0, 1.0)).unwrap();
    assert_eq!(stub.warnings().count(), 0);
}

#[test]
fn bad_rules_are_named() {
    for (rules, message) in [
        (
            Rules::new(0.0, 2.0),
            "the largest radius must be from 0.001 to 100000, not 0",
        ),
        (Rules::new(f32::NAN, 2.0), "largest radius"),
        (Rules::new(5.0, -1.0), "clearance"),
        (soonest().with_patience(f32::INFINITY), "patience"),
        (soonest().with_wide_zones(1e6), "zone length"),
    ] {
        let error = drawn(&[&[[0.0, 0.0], [9.0, 0.0]]], rules).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
    assert_eq!(drawn(&[], soonest()).unwrap_err(), NetworkError::NoEdges);
}

#[test]
fn the_longest_path_and_the_largest_mover_do_not_overflow() {
    let line = [[-1e8, 0.0], [1e8, 0.0], [-1e8, 1.0]];
    let mut sim = Sim::on(drawn(&[&line], Rules::new(1e5, 1e5)).unwrap());
    let mover = sim.put_with("A", 0.0, 1e8, 1e5);
    sim.traffic.step(&mut sim.world, 3.0).unwrap();
    assert_near(sim.at(mover).1, 3e8, 32.0);
    assert_near(sim.world.get::<&Position>(mover).unwrap().0.x, 0.0, 32.0);
}
