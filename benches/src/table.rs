//! Each workload beside its baseline, from interleaved runs, as a Markdown table.

use ecs_motion::{
    Direction, Follow, Goal, Heading, Motion, Move2D, Patrol, Position, PreviousPosition, Steering,
};
use ecs_traffic::Mover;
use rayon::ThreadPoolBuilder;
use spawn::Spawned;

use crate::follow::Variant::{Bare, Extras, Split, Waypoints};
use crate::follow::{CURVES, ROADS, Shape, Variant};
use crate::queries::Query;
use crate::{
    Caches, Comparison, SIZES, Tick, city, compare, follow, patrols, plain, queries, rollback,
    swarm, waves,
};

/// Sets up a workload for a number of entities.
type SetUp = Box<dyn Fn(usize) -> Tick>;

/// One line of the table.
#[expect(missing_debug_implementations, reason = "it holds closures")]
pub struct Row {
    name: &'static str,
    ours: SetUp,
    baseline_name: &'static str,
    baseline: SetUp,
    caches: Caches,
}

impl Row {
    /// A workload and its baseline, with warm caches.
    pub fn new(
        name: &'static str,
        ours: impl Fn(usize) -> Tick + 'static,
        baseline_name: &'static str,
        baseline: impl Fn(usize) -> Tick + 'static,
    ) -> Self {
        Self {
            name,
            ours: Box::new(ours),
            baseline_name,
            baseline: Box::new(baseline),
            caches: Caches::Warm,
        }
    }

    fn following(name: &'static str, shape: Shape, variant: Variant) -> Self {
        let ours = move |count: usize| follow::ours(Motion::new(), shape, variant, count);
        Self::new(name, ours, "plain port", move |count: usize| {
            plain::port(shape, variant, count)
        })
    }

    fn cold(self) -> Self {
        Self {
            caches: Caches::Cold,
            ..self
        }
    }

    fn threads(name: &'static str, set_up: fn(Motion, usize) -> Tick) -> Self {
        let two = move |count: usize| set_up(Motion::new().with_parallel(true), count);
        Self::new(name, two, "one thread", move |count: usize| {
            set_up(Motion::new(), count)
        })
    }
}

/// The rows that need nothing from outside the workspace.
pub fn rows() -> Vec<Row> {
    vec![
        Row::following("roads", ROADS, Bare),
        Row::following("curves", CURVES, Bare),
        Row::following("roads, heading and previous", ROADS, Extras),
        Row::following("curves, heading and previous", CURVES, Extras),
        Row::following("roads, waypoint events", ROADS, Waypoints),
        Row::following("curves, waypoint events", CURVES, Waypoints),
        Row::following("roads, archetypes of 32", ROADS, Split),
        Row::following("curves, archetypes of 32", CURVES, Split),
        Row::following("roads, cold caches", ROADS, Bare).cold(),
        Row::following("curves, cold caches", CURVES, Bare).cold(),
        Row::new(
            "swarm",
            |count| swarm::ours(Motion::new(), count),
            "angles",
            swarm::with_angles,
        ),
        Row::new("patrols", patrols::ours, "plain port", plain::roads),
        Row::new(
            "waves",
            |count| waves::ours(count, false),
            "by hand",
            waves::by_hand,
        ),
        Row::new(
            "waves, due inside the step",
            |count| waves::ours(count, true),
            "by hand",
            waves::by_hand,
        ),
        Row::new("city", city::ours, "plain port", plain::roads),
        Row::new(
            "snapshot and restore",
            rollback::ours,
            "plain port",
            plain::roads,
        ),
        Row::new(
            "nearest point",
            |count| queries::ours(Query::Nearest, count),
            "scan",
            queries::scan,
        ),
        Row::new(
            "spans in a circle",
            |count| queries::ours(Query::Spans, count),
            "scan",
            queries::scan,
        ),
        Row::threads("roads, two threads", |motion, count| {
            follow::ours(motion, ROADS, Bare, count)
        }),
        Row::threads("curves, two threads", |motion, count| {
            follow::ours(motion, CURVES, Bare, count)
        }),
        Row::threads("swarm, two threads", swarm::ours),
    ]
}

/// Measures and prints the rows. The program's arguments pick rows by their name, or else by a
/// part of it, and columns by their size: `roads threads 10000`.
pub fn print(rows: &[Row]) {
    ThreadPoolBuilder::new()
        .num_threads(2)
        .build_global()
        .unwrap();
    let (numbers, words): (Vec<String>, Vec<String>) = std::env::args()
        .skip(1)
        .partition(|word: &String| word.parse::<usize>().is_ok());
    let mut sizes: Vec<usize> = numbers.iter().flat_map(|number| number.parse()).collect();
    if sizes.is_empty() {
        sizes.extend(SIZES);
    }
    let picks = |word: &String, row: &Row| match rows.iter().find(|named| named.name == word) {
        Some(named) => named.name == row.name,
        None => row.name.contains(word),
    };

    println!(
        "Each cell: ns for each entity and tick, the same for the baseline, and their ratio.\n"
    );
    let heads: String = sizes.iter().map(|size| format!(" {size} |")).collect();
    println!(
        "| Workload | Baseline |{heads}\n|---|---|{}",
        "---|".repeat(sizes.len())
    );
    for row in rows
        .iter()
        .filter(|row| words.is_empty() || words.iter().any(|word| picks(word, row)))
    {
        let cells: String = sizes
            .iter()
            .map(|&count: &usize| cell(row, count))
            .collect();
        println!("| {} | {} |{cells}", row.name, row.baseline_name);
    }
    print_sizes();
}

fn print_sizes() {
    macro_rules! sizes {
        ($($component:ident)*) => { [$((stringify!($component), size_of::<$component>())),*] };
    }
    let sizes = sizes!(Position PreviousPosition Heading Follow Direction Move2D Steering Goal Patrol Spawned Mover);
    println!(
        "\nBytes: {}.",
        sizes
            .map(|(name, size)| format!("`{name}` {size}"))
            .join(", ")
    );
}

fn cell(row: &Row, count: usize) -> String {
    let found: Comparison = compare(
        count,
        row.caches,
        &mut (row.ours)(count),
        &mut (row.baseline)(count),
    );
    let ratio: String = match found.speedup {
        speedup if speedup >= 0.995 => format!("{speedup:.1}x faster"),
        speedup => format!("{:.1}x the cost", 1.0 / speedup),
    };
    format!(" {:.2} / {:.2}, **{ratio}** |", found.ours, found.baseline)
}
