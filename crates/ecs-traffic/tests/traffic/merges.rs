//! Who passes a junction when.

use ecs_traffic::{Merge, Rules};

use crate::sim::*;

/// A and B merge into the short C, at whose end D joins; E leads out.
pub(crate) const DOUBLE_MERGE: &[Link] = &[
    (0, 2, 100.0),
    (1, 2, 100.0),
    (2, 3, 5.0),
    (4, 3, 100.0),
    (3, 5, 100.0),
];

#[test]
fn s4_the_second_waits_at_its_hold_line() {
    for rules in both_policies() {
        let mut sim = Sim::new(Y, rules);
        let movers = [sim.put("AC", 80.0), sim.put("BC", 77.0)];
        assert_eq!(sim.traffic.end_traverse(sim.edge('B')), Some(12.0));
        sim.run_to(20);
        assert_eq!(movers.map(|mover| sim.at(mover)), [('C', 0.0), ('B', 88.0)]);
        assert_eq!(
            sim.traffic.holders(sim.end_of('A')).collect::<Vec<_>>(),
            movers
        );
        sim.run_to(32);
        assert_eq!(movers.map(|mover| sim.at(mover)), [('C', 12.0), ('C', 0.0)]);
        assert_eq!(
            sim.traffic.holders(sim.end_of('A')).collect::<Vec<_>>(),
            movers[1..]
        );
        assert_eq!(sim.finish(movers), [120, 132]);
    }
}

#[test]
fn s5_a_tie_goes_to_the_mover_that_entered_first() {
    for rules in both_policies() {
        for routes in [["AC", "BC"], ["BC", "AC"]] {
            let mut sim = Sim::new(Y, rules);
            let movers = routes.map(|route| sim.put(route, 80.0));
            assert_eq!(sim.finish(movers), [120, 132]);
        }
    }
}

#[test]
fn s6_of_two_that_ask_together_the_sooner_wins() {
    for rules in both_policies() {
        let mut sim = Sim::new(Y, rules);
        let movers = [sim.put("AC", 88.0), sim.put_with("BC", 87.0, 20.0, 5.0)];
        sim.run_to(6);
        assert_eq!(
            movers.map(|mover| sim.at(mover)),
            [('A', 88.0), ('B', 99.0)]
        );
        assert_eq!(sim.finish(movers), [118, 57]);
    }
}

#[test]
fn s9_a_ticket_is_never_stolen() {
    for rules in both_policies() {
        let mut sim = Sim::new(Y, rules);
        let slow = sim.put_with("AC", 88.0, 1.0, 5.0);
        sim.run_to(70);
        let fast = sim.put_with("BC", 0.0, 40.0, 5.0);
        sim.run_to(120);
        assert_eq!([sim.at(slow), sim.at(fast)], [('C', 0.0), ('B', 88.0)]);
        sim.run_to(240);
        assert_eq!([sim.at(slow), sim.at(fast)], [('C', 12.0), ('C', 0.0)]);
    }
}

#[test]
fn s10_a_small_waiter_leaves_room_for_a_large_mover() {
    for merge in [Merge::FirstCome, Merge::Soonest] {
        let mut sim = Sim::new(
            &[(0, 2, 200.0), (1, 2, 200.0), (2, 3, 100.0)],
            Rules::new(9.0, 2.0).with_merge(merge),
        );
        let movers = [
            ("AC", 60.0, 10.0, 1.0),
            ("BC", 170.0, 2.0, 1.0),
            ("AC", 48.0, 10.0, 9.0),
        ]
        .map(|(route, at, speed, radius)| sim.put_with(route, at, speed, radius));
        sim.run_to(150);
        assert_eq!(
            movers.map(|mover| sim.at(mover)),
            [('A', 196.0), ('C', 0.0), ('A', 184.0)]
        );
        assert_eq!(sim.finish(movers), [654, 650, 666]);
    }
}

#[test]
fn s11_despawning_the_holder_frees_the_junction() {
    let start = |rules| {
        let mut sim = Sim::new(Y, rules);
        (sim.put_with("AC", 88.0, 1.0, 5.0), sim.put("BC", 80.0), sim)
    };
    let (holder, waiter, mut sim) = start(first_come());
    sim.run_to(50);
    assert_eq!(sim.at(waiter), ('B', 88.0));
    sim.world.despawn(holder).unwrap();
    sim.tick();
    assert_eq!(sim.at(waiter), ('B', 89.0));

    let (_, sooner, mut sim) = start(soonest());
    assert_eq!(sim.finish([sooner]), [120]);
}

#[test]
fn s12_a_mover_parked_on_the_hold_line_delays_nobody() {
    for rules in both_policies() {
        let mut sim = Sim::new(Y, rules);
        sim.put_with("AC", 88.0, 0.0, 5.0);
        let other = sim.put("BC", 50.0);
        assert_eq!(sim.finish([other]), [150]);
    }
}

#[test]
fn s13_a_holder_that_stops_blocks_the_junction() {
    for rules in both_policies() {
        let mut sim = Sim::new(Y, rules);
        let movers = [sim.put("AC", 88.0), sim.put("BC", 50.0)];
        sim.run_to(3);
        sim.mover(movers[0]).set_speed(0.0);
        sim.run_to(300);
        assert_eq!(
            movers.map(|mover| sim.at(mover)),
            [('A', 91.0), ('B', 88.0)]
        );
    }
}

#[test]
fn s14_two_merges_close_together_act_as_one() {
    for rules in both_policies() {
        let mut sim = Sim::new(DOUBLE_MERGE, rules);
        let movers = [
            sim.put("ACE", 88.0),
            sim.put("BCE", 88.0),
            sim.put("DE", 85.0),
        ];
        assert_eq!(sim.finish(movers), [117, 129, 141]);
    }
}

#[test]
fn s15_a_near_miss_across_a_short_link_takes_turns() {
    let links = [
        (0, 1, 100.0),
        (2, 3, 100.0),
        (1, 3, 2.0),
        (1, 4, 100.0),
        (3, 5, 100.0),
    ];
    for rules in both_policies() {
        let mut sim = Sim::new(&links, rules);
        let movers = [sim.put("AD", 80.0), sim.put("BE", 80.0)];
        assert_eq!(sim.finish(movers), [120, 134]);
    }
}

#[test]
fn s16_opposed_short_links_do_not_lock() {
    let links = [
        (2, 0, 100.0),
        (3, 1, 100.0),
        (0, 1, 5.0),
        (1, 0, 5.0),
        (1, 4, 100.0),
        (0, 5, 100.0),
    ];
    for rules in both_policies() {
        let mut sim = Sim::new(&links, rules);
        let movers = [sim.put("ACE", 80.0), sim.put("BDF", 80.0)];
        assert_eq!(sim.finish(movers), [125, 142]);
    }
}

#[test]
fn s17_a_blocked_exit_does_not_block_the_crossing() {
    for rules in both_policies() {
        let mut sim = Sim::new(CROSSING, rules);
        sim.put_with("C", 30.0, 0.0, 5.0);
        let queue = [88.0, 76.0, 64.0].map(|at| sim.put("AC", at));
        let across = sim.put("BD", 0.0);
        assert_eq!(sim.finish([across]), [200]);
        assert_eq!(
            queue.map(|mover| sim.at(mover)),
            [('C', 18.0), ('A', 88.0), ('A', 76.0)]
        );
    }
}

#[test]
fn s24_a_slow_mover_gives_way_to_a_sooner_one() {
    for (rules, finishes) in [(soonest(), [1150, 130]), (first_come(), [1130, 1142])] {
        let mut sim = Sim::new(Y, rules);
        let movers = [sim.put_with("AC", 87.0, 1.0, 5.0), sim.put("BC", 70.0)];
        sim.run_to(30);
        if rules == soonest() {
            assert_eq!(movers.map(|mover| sim.at(mover)), [('A', 88.0), ('C', 0.0)]);
        }
        assert_eq!(sim.finish(movers), finishes);
    }
}

#[test]
fn s26_nobody_waits_for_a_rival_beyond_their_patience() {
    let mut sim = Sim::new(Y, soonest());
    let movers = [sim.put_with("AC", 88.0, 1.0, 5.0), sim.put("BC", 0.0)];
    assert_eq!(sim.finish(movers), [1120, 1132]);

    let mut sim = Sim::new(Y, soonest().with_patience(9.0));
    let movers = [sim.put_with("AC", 88.0, 1.0, 5.0), sim.put("BC", 0.0)];
    assert_eq!(sim.finish(movers), [1220, 200]);
}
