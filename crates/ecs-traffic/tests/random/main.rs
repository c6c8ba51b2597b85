//! The invariants of traffic on seeded random networks, checked from outside after every step.

mod checker;
mod layout;
mod run;

use std::ops::Range;

fn check(seeds: Range<u64>) {
    let mut totals = run::Totals::default();
    for seed in seeds.clone() {
        if let Err(fault) = run::run(seed, &mut totals) {
            panic!("seed {seed}: {fault}");
        }
    }
    println!("{totals:?}");
    // The networks must be crowded enough to be a test.
    let count = seeds.end - seeds.start;
    assert!(totals.arrived > 10 * count && totals.refused > 10 * count);
    assert!(totals.holders_despawned > count && totals.blocked > 10 * count);
}

#[test]
fn invariants_hold_on_300_networks() {
    check(0..300);
}

#[test]
#[ignore = "takes minutes"]
fn invariants_hold_on_10_000_networks() {
    check(300..10_300);
}
