//! Traffic in the city, beside the plain port on roads.

use benches::follow::ROADS;
use benches::{city, plain, suite};
use criterion::Criterion;

fn main() {
    let mut criterion: Criterion = Criterion::default().configure_from_args();
    suite(
        &mut criterion,
        "city",
        &[
            ("wayfare", &city::ours),
            ("plain port", &|count| plain::port(ROADS, count)),
        ],
    );
    criterion.final_summary();
}
