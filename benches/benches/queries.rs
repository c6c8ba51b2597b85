//! Spatial queries by the path's number of segments, beside a scan.

use benches::queries::{Query, ours, scan};
use benches::suite;
use criterion::Criterion;

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    suite(
        &mut criterion,
        "queries",
        &[
            ("nearest", &|count| ours(Query::Nearest, count)),
            ("spans", &|count| ours(Query::Spans, count)),
            ("scan", &scan),
        ],
    );
    criterion.final_summary();
}
