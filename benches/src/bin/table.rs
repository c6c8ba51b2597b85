//! Prints each workload beside its baseline, from interleaved runs.
//!
//! Arguments pick rows by a word of their name and columns by their size: `table roads 10000`.

use benches::follow::{CURVES, ROADS, ours};
use benches::{Comparison, SIZES, Tick, compare, patrols, plain, swarm, waves};
use ecs_motion::Motion;

/// A name, the workload and its baseline.
type Row = (&'static str, fn(usize) -> Tick, fn(usize) -> Tick);

const ROWS: &[Row] = &[
    (
        "roads",
        |count| ours(ROADS, count),
        |count| plain::port(ROADS, count),
    ),
    (
        "curves",
        |count| ours(CURVES, count),
        |count| plain::port(CURVES, count),
    ),
    (
        "swarm",
        |count| swarm::ours(Motion::new(), count),
        swarm::with_angles,
    ),
    ("waves", |count| waves::ours(count, false), waves::by_hand),
    (
        "waves, due inside the step",
        |count| waves::ours(count, true),
        waves::by_hand,
    ),
    ("patrols", patrols::ours, |count| plain::port(ROADS, count)),
    ("city", benches::city::ours, |count| {
        plain::port(ROADS, count)
    }),
];

fn main() {
    let (numbers, words): (Vec<String>, Vec<String>) = std::env::args()
        .skip(1)
        .partition(|word: &String| word.parse::<usize>().is_ok());
    let mut sizes: Vec<usize> = numbers.iter().flat_map(|number| number.parse()).collect();
    if sizes.is_empty() {
        sizes.extend(SIZES);
    }
    println!("Each cell: ns an entity and tick, the same for the baseline, and the ratio.\n");
    let heads: String = sizes.iter().map(|size| format!(" {size} |")).collect();
    println!("| Workload |{heads}\n|---|{}", "---|".repeat(sizes.len()));
    for (name, ours, baseline) in ROWS {
        if !words.is_empty() && !words.iter().any(|word| name.contains(word)) {
            continue;
        }
        print!("| {name} |");
        for &count in &sizes {
            let found: Comparison = compare(count, &mut ours(count), &mut baseline(count));
            let ratio: String = match found.speedup {
                speedup if speedup >= 1.0 => format!("{speedup:.1}x as fast"),
                speedup => format!("{:.1}x the cost", 1.0 / speedup),
            };
            print!(" {:.2} / {:.2}: {ratio} |", found.ours, found.baseline);
        }
        println!();
    }
}
