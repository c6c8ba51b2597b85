//! Traffic in the city, at two speeds.

use benches::city::{BUSY, CRUISING, ours};
use benches::suite;
use criterion::Criterion;

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    suite(
        &mut criterion,
        "city",
        &[
            ("busy", &|count| ours(BUSY, count)),
            ("cruising", &|count| ours(CRUISING, count)),
        ],
    );
    criterion.final_summary();
}
