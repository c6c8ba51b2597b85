//! Traffic in the city, beside the plain port on roads.

use benches::{city, plain, suite};
use criterion::Criterion;

fn main() {
    let mut criterion: Criterion = Criterion::default().configure_from_args();
    suite(
        &mut criterion,
        "city",
        &[("wayfare", &city::ours), ("plain port", &plain::roads)],
    );
    criterion.final_summary();
}
