//! Measures rows and prints them as a Markdown table.

use ecs_crowd::{Collider, Flock, Navigate, Separate, Shot};
use ecs_motion::{
    Direction, Follow, Goal, Heading, KnockBack, Move2D, Pace, Parent, Patrol, Position,
    PreviousPosition, Shuttle, Steering,
};
use ecs_traffic::Mover;
use rayon::ThreadPoolBuilder;
use spawn::Spawned;

use crate::crowds::neighbours::{self, Spread};
pub use crate::rows::rows;
use crate::timing::{Caches, by_turns};
use crate::{Workload, grids, rollback};

const SIZES: [usize; 3] = [10_000, 100_000, 1_000_000];
/// Unless the arguments name the sizes, only these have ratios.
const COMPARED: [usize; 2] = [10_000, 100_000];

/// Sets up a workload for a number of entities.
type SetUp = Box<dyn Fn(usize) -> Workload>;

/// One line of the table.
#[expect(missing_debug_implementations, reason = "it holds closures")]
pub struct Row {
    name: &'static str,
    ours: SetUp,
    /// The plain baseline, the careful one, and our own base case.
    others: [Option<SetUp>; 3],
    /// Other libraries, by name.
    peers: Vec<(&'static str, SetUp)>,
    caches: Caches,
    is_by_cells: bool,
}

impl Row {
    /// A workload with warm caches, and nothing to compare it with.
    pub fn new(name: &'static str, ours: impl Fn(usize) -> Workload + 'static) -> Self {
        Self {
            name,
            ours: Box::new(ours),
            others: [None, None, None],
            peers: Vec::new(),
            caches: Caches::Warm,
            is_by_cells: false,
        }
    }

    /// Against a first attempt at the same job.
    #[must_use]
    pub fn plain(mut self, set_up: impl Fn(usize) -> Workload + 'static) -> Self {
        self.others[0] = Some(Box::new(set_up));
        self
    }

    /// Against the best scalar query for the same job.
    #[must_use]
    pub fn careful(mut self, set_up: impl Fn(usize) -> Workload + 'static) -> Self {
        self.others[1] = Some(Box::new(set_up));
        self
    }

    /// Against our own workload that the row's name gives before its last comma.
    #[must_use]
    pub fn base(mut self, set_up: impl Fn(usize) -> Workload + 'static) -> Self {
        self.others[2] = Some(Box::new(set_up));
        self
    }

    /// Against another library. Of several, the table shows the fastest at each size.
    pub fn add_peer(&mut self, name: &'static str, set_up: impl Fn(usize) -> Workload + 'static) {
        self.peers.push((name, Box::new(set_up)));
    }

    /// Its name in the table.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// With the caches emptied before each tick.
    #[must_use]
    pub fn cold(mut self) -> Self {
        self.caches = Caches::Cold;
        self
    }

    /// Its size is a grid's number of cells, so it goes in a table of its own.
    #[must_use]
    pub fn by_cells(mut self) -> Self {
        self.is_by_cells = true;
        self
    }

    /// Times it at each size, by turns with its other sides at the `compared` ones.
    fn line(&self, sizes: &[usize], compared: &[usize]) -> String {
        let mut cells = vec![self.name.to_owned()];
        let mut speedups: [Vec<f64>; 3] = Default::default();
        let (mut against_peers, mut best_peers) = (Vec::new(), Vec::new());
        for &count in sizes {
            let peers = self.peers.iter().filter(|_| compared.contains(&count));
            let (set_ups, columns): (Vec<_>, Vec<_>) = (self.others.iter().zip(&mut speedups))
                .filter(|_| compared.contains(&count))
                .filter_map(|(set_up, column)| Some((set_up.as_ref()?, column)))
                .unzip();
            let mut sides: Vec<Workload> = ([&self.ours].into_iter().chain(set_ups))
                .chain(peers.map(|(_, set_up)| set_up))
                .map(|set_up| set_up(count).warmed_up())
                .collect();
            let times = by_turns(&mut sides, self.caches);
            cells.push(format!("{:.1}", times[0].median() / count as f64));
            let mut measured = times[1..].iter().map(|other| other.over(&times[0]));
            for column in columns {
                column.extend(measured.next());
            }
            let best = measured.zip(&self.peers).min_by(|a, b| a.0.total_cmp(&b.0));
            if let Some((speedup, &(name, _))) = best {
                against_peers.push(speedup);
                best_peers.push(name);
            }
        }
        cells.extend(speedups.iter().map(|column| ratios(column)));
        best_peers.dedup();
        let peers = format!("{} than {}", ratios(&against_peers), best_peers.join(", "));
        cells.push(if self.peers.is_empty() {
            String::new()
        } else {
            peers
        });
        cells.join(" | ")
    }
}

/// Measures and prints the rows. The program's arguments pick rows by their name, or else by a
/// part of it, and columns by their size: `roads threads 10000`. The word `repairs` picks those.
pub fn print(rows: &[Row]) {
    ThreadPoolBuilder::new()
        .num_threads(2)
        .build_global()
        .unwrap();
    let (numbers, words): (Vec<String>, Vec<String>) = std::env::args()
        .skip(1)
        .partition(|word| word.parse::<usize>().is_ok());
    let named: Vec<usize> = numbers.iter().flat_map(|number| number.parse()).collect();
    let (sizes, compared): (&[usize], &[usize]) = if named.is_empty() {
        (&SIZES, &COMPARED)
    } else {
        (&named, &named)
    };
    let picks = |word, row: &Row| match rows.iter().find(|named| named.name == word) {
        Some(named) => named.name == row.name,
        None => row.name.contains(word),
    };

    let is_picked = |row: &&Row| words.is_empty() || words.iter().any(|word| picks(word, row));
    let (by_cells, by_entities): (Vec<&Row>, Vec<&Row>) = rows
        .iter()
        .filter(is_picked)
        .partition(|row| row.is_by_cells);
    if !by_entities.is_empty() {
        println!(
            "Times are for each entity and tick. Ratios are at {}. The base case is our own row that \
             is named before the last comma.\n",
            labels(compared, ", ")
        );
        print_lines(&by_entities, &labels(sizes, " | "), sizes, compared);
        print_bytes();
    }
    if !by_cells.is_empty() {
        println!("\nTimes are for each cell of the grid.\n");
        print_lines(
            &by_cells,
            "256 x 256 | 1,024 x 1,024",
            &grids::SIZES,
            &grids::SIZES,
        );
    }
    if words.is_empty() || words.iter().any(|word| word == "repairs") {
        grids::repairs::print();
    }
}

fn print_lines(rows: &[&Row], headings: &str, sizes: &[usize], compared: &[usize]) {
    println!(
        "| Workload | ns at {headings} | Against plain | Against careful | Against the base case | Against the best peer |"
    );
    println!("|---|{}---|---|---|---|", "--:|".repeat(sizes.len()));
    for row in rows {
        println!("| {} |", row.line(sizes, compared));
    }
}

fn print_bytes() {
    macro_rules! sizes {
        ($($component:ident)*) => { [$((stringify!($component), size_of::<$component>())),*] };
    }
    let sizes = sizes!(Position PreviousPosition Heading Follow Direction Move2D Steering Goal Patrol Spawned Mover Collider Shot Separate Flock Navigate Pace Parent Shuttle KnockBack);
    let sizes = sizes.map(|(name, size)| format!("`{name}` {size}"));
    println!("\nBytes: {}.", sizes.join(", "));
    // 13,300 bodies are just enough to double the number of cells.
    let most = (SIZES.iter().chain(&[13_300]))
        .map(|&count| neighbours::bytes_each(Spread::Clustered, count))
        .fold(0.0, f64::max);
    println!("An index takes up to {most:.0} for each body.");
    let saved = SIZES.map(|count| format!("{:.1}", rollback::saved_bytes(count)));
    let (saved, sizes) = (saved.join(", "), labels(&SIZES, ", "));
    println!("A save takes {saved} for each follower at {sizes}.");
}

/// As in "10k, 1M".
fn labels(sizes: &[usize], separator: &str) -> String {
    let label = |&size: &usize| match size {
        _ if size % 1_000_000 == 0 => format!("{}M", size / 1_000_000),
        _ if size % 1_000 == 0 => format!("{}k", size / 1_000),
        _ => size.to_string(),
    };
    sizes.iter().map(label).collect::<Vec<_>>().join(separator)
}

/// As in "3.1x, 3.0x faster". A loss is turned over, so that it keeps its digits.
fn ratios(speedups: &[f64]) -> String {
    let word = |speedup| if speedup < 1.0 { "slower" } else { "faster" };
    let ratio = |(index, &speedup): (usize, &f64)| {
        let factor = speedup.max(1.0 / speedup);
        match speedups.get(index + 1) {
            Some(&next) if word(next) == word(speedup) => format!("{factor:.1}x"),
            _ => format!("{factor:.1}x {}", word(speedup)),
        }
    };
    let ratios: Vec<String> = speedups.iter().enumerate().map(ratio).collect();
    ratios.join(", ")
}

#[cfg(test)]
mod tests {
    use super::ratios;

    #[test]
    fn ratios_say_which_side_won() {
        assert_eq!(ratios(&[3.12, 2.96]), "3.1x, 3.0x faster");
        assert_eq!(ratios(&[1.2, 0.4]), "1.2x faster, 2.5x slower");
        assert_eq!(ratios(&[]), "");
    }
}
