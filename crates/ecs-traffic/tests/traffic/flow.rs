//! How many movers saturated networks carry.

use std::collections::BTreeMap;

use ecs_traffic::{Drive, Rules};

use crate::merges::DOUBLE_MERGE;
use crate::sim::*;

/// Keeps the sources full, and returns the drive of each arrival in `ticks` after `warm_up`. Drives
/// with one source take turns. `watch` sees every tick.
pub(crate) fn saturate(
    sim: &mut Sim,
    sources: &[Vec<Drive>],
    warm_up: u32,
    ticks: u32,
    mut watch: impl FnMut(&mut Sim),
) -> Vec<usize> {
    let (mut origins, mut arrivals) = (BTreeMap::new(), Vec::new());
    let mut turns = vec![0; sources.len()];
    while sim.ticks < warm_up + ticks {
        let waited = if sim.ticks == 0 { 0.0 } else { sim.dt };
        for (source, drives) in sources.iter().enumerate() {
            while let Ok(entity) = sim.traffic.spawn_after(
                &mut sim.world,
                &drives[turns[source] % drives.len()],
                waited,
                (),
            ) {
                origins.insert(entity, source);
                turns[source] += 1;
            }
        }
        sim.tick();
        for (entity, _) in std::mem::take(&mut sim.arrivals) {
            sim.world.despawn(entity).unwrap();
            arrivals.extend(origins.remove(&entity).filter(|_| sim.ticks > warm_up));
        }
        watch(sim);
    }
    arrivals
}

pub(crate) fn tally(arrivals: &[usize], sources: usize) -> Vec<usize> {
    (0..sources)
        .map(|source| arrivals.iter().filter(|&&from| from == source).count())
        .collect()
}

fn arrivals(links: &[Link], rules: Rules, routes: &[&str], speed: f32) -> Vec<usize> {
    let mut sim = Sim::new(links, rules);
    let drives = |routes: &&str| {
        routes
            .split(' ')
            .map(|route| sim.drive(route, speed, 5.0))
            .collect()
    };
    let sources: Vec<Vec<Drive>> = routes.iter().map(drives).collect();
    saturate(&mut sim, &sources, 2000, 12_000, |_| ())
}

fn shares(links: &[Link], rules: Rules, routes: &[&str], speed: f32) -> Vec<usize> {
    let mut shares = tally(&arrivals(links, rules, routes, speed), routes.len());
    shares.sort();
    shares
}

#[test]
fn s7_lanes_and_forks_carry_speed_over_gap() {
    assert_eq!(shares(LINE, soonest(), &["A"], 10.0), [1000]);
    assert_eq!(shares(FORK, soonest(), &["AB AC"], 10.0), [1000]);
    let route: String = ('A'..).take(40).collect();
    assert_eq!(shares(&chain(40, 3.0), soonest(), &[&route], 10.0), [1000]);
}

#[test]
fn s7_merges_carry_speed_over_gap_and_share_it_evenly() {
    let three_way = [(0, 3, 100.0), (1, 3, 100.0), (2, 3, 100.0), (3, 4, 100.0)];
    for rules in both_policies() {
        let order = arrivals(Y, rules, &["AC", "BC"], 10.0);
        assert!(order.len() == 1000 && order.windows(2).all(|pair| pair[0] != pair[1]));
        assert_eq!(shares(Y, rules, &["AC", "BC"], 7.0), [350, 350]);
        assert_eq!(shares(Y, rules, &["AC", "BC"], 50.0), [2500, 2500]);
        assert_eq!(
            shares(&three_way, rules, &["AD", "BD", "CD"], 10.0),
            [333, 333, 334]
        );
    }
}

#[test]
fn s14_a_double_merge_shares_evenly() {
    for rules in both_policies() {
        assert_eq!(
            shares(DOUBLE_MERGE, rules, &["ACE", "BCE", "DE"], 10.0),
            [333, 333, 334]
        );
    }
}

/// The arrivals from a fast and a slow source, and the slow one's longest wait for a ticket.
fn fast_and_slow(rules: Rules) -> (Vec<usize>, u32) {
    let mut sim = Sim::new(Y, rules);
    let sources = [
        vec![sim.drive("AC", 30.0, 5.0)],
        vec![sim.drive("BC", 10.0, 5.0)],
    ];
    let (mut on_line, mut wait, mut longest) = (false, 0, 0);
    let arrivals = saturate(&mut sim, &sources, 2000, 12_000, |sim| {
        let holders: Vec<_> = sim.traffic.holders(sim.end_of('B')).collect();
        let mut movers = sim.world.iter().map(|row| row.entity());
        let waits = movers.any(|mover| sim.at(mover) == ('B', 88.0) && !holders.contains(&mover));
        wait = if on_line && waits { wait + 1 } else { 0 };
        (on_line, longest) = (waits, longest.max(wait));
    });
    (tally(&arrivals, 2), longest)
}

#[test]
fn s8_under_first_come_a_fast_stream_gets_half() {
    assert_eq!(fast_and_slow(first_come()), (vec![500, 500], 0));
}

#[test]
fn s25_patience_ends_a_slow_stream_s_wait() {
    assert_eq!(fast_and_slow(soonest()), (vec![831, 166], 50));
}

#[test]
fn joints_open_no_gaps_in_a_full_stream() {
    for (links, route) in [(chain(1, 200.0), "A"), (chain(10, 20.0), "ABCDEFGHIJ")] {
        for rate in [60, 7, 1] {
            let mut sim = Sim::new(&links, soonest());
            sim.dt = 1.0 / rate as f32;
            let sources = [vec![sim.drive(route, 10.0, 5.0)]];
            let count = saturate(&mut sim, &sources, 30 * rate, 600 * rate, |_| ()).len();
            assert!(count.abs_diff(500) <= 1, "{count} at {rate} Hz");
        }
    }
}

#[test]
fn a_merge_keeps_its_flow_when_a_step_is_longer_than_the_gap() {
    let mut sim = Sim::new(&[(0, 2, 200.0), (1, 2, 200.0), (2, 3, 100.0)], soonest());
    sim.dt = 5.0;
    let sources = ["AC", "BC"].map(|route| vec![sim.drive(route, 10.0, 5.0)]);
    assert_eq!(
        tally(&saturate(&mut sim, &sources, 40, 240, |_| ()), 2),
        [500, 500]
    );
}
