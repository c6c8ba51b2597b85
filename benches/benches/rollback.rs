//! A snapshot and a restore, beside cloning by hand.

use benches::{rollback, suite};
use criterion::Criterion;

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    suite(
        &mut criterion,
        "rollback",
        &[("wayfare", &rollback::ours), ("plain", &rollback::plain)],
    );
    criterion.final_summary();
}
