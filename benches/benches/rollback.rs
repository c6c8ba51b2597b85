//! A snapshot and a restore, beside cloning by hand, and a save and a load.

use benches::{rollback, suite};
use criterion::Criterion;

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    suite(
        &mut criterion,
        "rollback",
        &[("wayfare", &rollback::ours), ("plain", &rollback::plain)],
    );
    suite(
        &mut criterion,
        "saves",
        &[("save", &rollback::save), ("load", &rollback::load)],
    );
    criterion.final_summary();
}
