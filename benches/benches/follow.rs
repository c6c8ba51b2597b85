//! Roads and curves, beside the plain port.

use benches::follow::{CURVES, ROADS, ours};
use benches::{plain, suite};
use criterion::Criterion;

fn main() {
    let mut criterion: Criterion = Criterion::default().configure_from_args();
    for (name, shape) in [("roads", ROADS), ("curves", CURVES)] {
        suite(
            &mut criterion,
            name,
            &[
                ("wayfare", &|count| ours(shape, count)),
                ("plain port", &|count| plain::port(shape, count)),
            ],
        );
    }
    criterion.final_summary();
}
