//! Fields and ways by the number of cells, and navigators by their own.

use benches::grids::bodies::{self, Gait};
use benches::grids::{self, Map};
use benches::suite;
use criterion::Criterion;

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    suite(
        &mut criterion,
        "grids",
        &[
            ("field", &|cells| grids::build(Map::Scattered, cells)),
            ("ways", &|cells| grids::ways(Map::Scattered, cells)),
            ("navigators", &|count| {
                bodies::navigating(Gait::Instant, count)
            }),
            ("walls", &bodies::among_walls),
        ],
    );
    criterion.final_summary();
}
