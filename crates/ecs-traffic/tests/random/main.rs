//! The invariants of traffic on seeded random networks, checked from outside after every step.

mod checker;
mod conflicts;
mod edits;
mod layout;
mod meddling;
mod run;
mod twin;

use std::ops::Range;

fn check(seeds: Range<u64>) {
    let mut totals = run::Totals::default();
    for seed in seeds.clone() {
        if let Err(fault) = run::run(seed, &mut totals) {
            panic!("seed {seed}: {fault}");
        }
    }
    println!("{totals:?}");
    // The networks must be crowded and busy enough to be a test.
    let count = seeds.end - seeds.start;
    assert!(totals.arrived > 10 * count && totals.refused > 10 * count);
    assert!(totals.holders_despawned > count / 2 && totals.blocked > 10 * count);
    assert!(totals.edits > count && totals.stranded > count && totals.lost > count);
    assert!(totals.rerouted > count && totals.transferred > count / 2);
    assert!(totals.squeezed > 0 && totals.crossed_together > count / 2 && totals.on_a_node > count);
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
