//! Prints each workload beside its baseline. `benches/peers` adds the rows for bevy.

fn main() {
    benches::table::print(&benches::table::rows());
}
