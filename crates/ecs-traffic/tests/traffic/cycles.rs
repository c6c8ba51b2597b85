//! Rings and cycles, which must keep turning however full they are.

use ecs_motion::Entity;
use ecs_traffic::{Drive, EnterError};

use crate::sim::*;

/// How far each mover goes in some ticks, on edges that are all of one length.
fn travel(sim: &mut Sim, movers: &[Entity], ticks: u32, length: f32) -> Vec<f32> {
    let mut totals: Vec<f32> = movers.iter().map(|&mover| -sim.at(mover).1).collect();
    for tick in 1..=ticks {
        let before: Vec<f32> = movers.iter().map(|&mover| sim.at(mover).1).collect();
        sim.tick();
        for ((total, before), &mover) in totals.iter_mut().zip(before).zip(movers) {
            *total += if sim.at(mover).1 < before {
                length
            } else {
                0.0
            };
            *total += if tick == ticks { sim.at(mover).1 } else { 0.0 };
        }
    }
    totals
}

fn full_ring() -> (Sim, Vec<Entity>) {
    let (mut sim, laps) = (Sim::new(&[(0, 0, 120.0)], soonest()), "A".repeat(20));
    let mut movers: Vec<_> = (1..=9).map(|n| sim.put(&laps, 12.0 * n as f32)).collect();
    sim.run_to(12);
    movers.push(sim.put(&laps, 12.0));
    (sim, movers)
}

#[test]
fn s18_a_full_ring_turns_as_a_whole() {
    let (mut sim, movers) = full_ring();
    assert_eq!(travel(&mut sim, &movers, 1200, 120.0), [1200.0; 10]);
}

#[test]
fn a_full_ring_turns_at_less_than_a_thousandth_a_tick() {
    let (mut sim, movers) = full_ring();
    for (&mover, speed) in movers.iter().zip(1..) {
        sim.mover(mover).set_speed(0.0024 + 0.0001 * speed as f32);
    }
    for distance in travel(&mut sim, &movers, 1000, 120.0) {
        test_support::assert_near(distance, 0.25, 0.002);
    }
}

#[test]
fn s19_an_on_ramp_does_not_overfill_a_ring() {
    for rules in both_policies() {
        let mut sim = Sim::new(&[(0, 1, 100.0), (1, 1, 120.0)], rules);
        let drive = Drive::roam(sim.edge('A'), 10.0, 5.0);
        let mut movers = Vec::new();
        for _ in 0..1000 {
            movers.extend(sim.spawn(&drive));
            sim.tick();
        }
        movers.retain(|&mover| sim.at(mover).0 == 'B');
        assert_eq!(travel(&mut sim, &movers, 600, 120.0), [600.0; 8]);
    }
}

#[test]
fn s20_a_cycle_of_full_lanes_rotates() {
    for rules in both_policies() {
        let mut sim = Sim::new(
            &[(0, 1, 60.0), (1, 0, 60.0), (2, 0, 100.0), (3, 1, 100.0)],
            rules,
        );
        let mut movers = Vec::new();
        for laps in ["AB".repeat(9), "BA".repeat(9)] {
            movers.extend([24.0, 36.0, 48.0].map(|at| sim.put(&laps, at)));
            assert!(matches!(
                sim.try_put(&laps, 12.0),
                Err(EnterError::LaneFull { .. })
            ));
        }
        assert_eq!(travel(&mut sim, &movers, 600, 60.0), [600.0; 6]);
    }
}

#[test]
fn s28_a_lane_back_into_its_own_junction_is_guarded() {
    for rules in both_policies() {
        let mut sim = Sim::new(&[(0, 1, 100.0), (1, 2, 36.0), (1, 2, 5.0)], rules);
        let movers = [88.0, 76.0, 64.0].map(|at| sim.put("AB", at));
        let finishes = sim.finish(movers);
        assert!(finishes[0] == 48 && finishes.is_sorted());
    }
}

#[test]
fn a_mover_that_is_leaving_a_guarded_lane_keeps_its_slot_from_newcomers() {
    let links = [(0, 1, 60.0), (1, 0, 60.0), (2, 0, 100.0), (3, 1, 100.0)];
    let mut sim = Sim::new(&links, soonest());
    for at in [24.0, 36.0, 48.0] {
        sim.put("AB", at);
    }
    sim.tick();
    assert_eq!(sim.traffic.holders(sim.end_of('A')).count(), 1);
    assert!(matches!(
        sim.try_put("AB", 12.0),
        Err(EnterError::LaneFull { .. })
    ));
}
