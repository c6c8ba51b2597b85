//! A snapshot and a restore, beside a tick of the plain port.

use benches::{plain, rollback, suite};
use criterion::Criterion;

fn main() {
    let mut criterion: Criterion = Criterion::default().configure_from_args();
    suite(
        &mut criterion,
        "rollback",
        &[("wayfare", &rollback::ours), ("plain port", &plain::roads)],
    );
    criterion.final_summary();
}
