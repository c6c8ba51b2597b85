//! Main roads and minor roads. A is the main road.

use ecs_traffic::Rules;

use crate::flow::{saturate, tally};
use crate::sim::*;

fn main_road(rules: Rules) -> Sim {
    let mut sim = Sim::new(Y, rules);
    sim.adjust('A', |edit, edge| edit.set_priority(edge, 1));
    sim
}

/// The ticks on which a car of each road passes the node, from so far before it, with a gap of 4.
fn passing(mut sim: Sim, main: f32, minor: f32) -> [u32; 2] {
    let cars = [("AC", main), ("BC", minor)]
        .map(|(route, way)| sim.put_with(route, 100.0 - way, 10.0, 1.0));
    sim.finish(cars).map(|tick| tick - 100)
}

#[test]
fn a_minor_road_goes_only_where_it_slows_nobody() {
    for merge in [ecs_traffic::Merge::Soonest, ecs_traffic::Merge::FirstCome] {
        let rules = Rules::new(1.0, 2.0).with_merge(merge);
        assert_eq!(passing(Sim::new(Y, rules), 20.0, 19.0), [23, 19]);
        assert_eq!(passing(main_road(rules), 20.0, 19.0), [20, 24]);
        assert_eq!(passing(main_road(rules), 20.0, 17.0), [20, 24]);
        assert_eq!(passing(main_road(rules), 20.0, 15.0), [20, 15]);
    }
}

#[test]
fn patience_lets_a_minor_road_into_a_full_main_road() {
    let shares = |patience| {
        let mut sim = main_road(soonest().with_patience(patience));
        let sources = ["AC", "BC"].map(|route| vec![sim.drive(route, 10.0, 5.0)]);
        tally(&saturate(&mut sim, &sources, 600, 1200, |_| {}), 2)
    };
    // In 120 s the merge carries 100. The minor road's front car waits its patience, and then a turn or two.
    assert_eq!(shares(1000.0), [100, 0]);
    let [main, minor] = shares(12.0)[..] else {
        unreachable!()
    };
    assert!(
        main + minor == 100 && (8..=10).contains(&minor),
        "{main} and {minor}"
    );
}

#[test]
fn nobody_gives_way_to_a_car_that_stands() {
    let mut sim = main_road(soonest());
    sim.put_with("AC", 85.0, 0.0, 5.0);
    let minor = sim.put("BC", 50.0);
    assert_eq!(sim.finish([minor]), [150]);
}
