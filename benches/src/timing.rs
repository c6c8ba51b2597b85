//! Two ways to time a workload: by turns with its baselines, and under criterion.

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{BenchmarkId, Criterion, Throughput};

use crate::Workload;

const ROUNDS: usize = 31;
const TURN: Duration = Duration::from_millis(8);
const SUITE_SIZES: [usize; 4] = [1_000, 10_000, 100_000, 1_000_000];

/// Whether a workload's data is in the caches when its tick starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Caches {
    /// A few untimed ticks have just run.
    Warm,
    /// 128 MB of other data have just been written, as if by the rest of a frame.
    Cold,
}

/// The nanoseconds of one side's tick, in each round.
#[derive(Clone, Debug, Default)]
pub(crate) struct Times(Vec<f64>);

impl Times {
    pub(crate) fn median(&self) -> f64 {
        let mut sorted = self.0.clone();
        sorted.sort_by(f64::total_cmp);
        sorted[sorted.len() / 2]
    }

    /// These times over another side's, taken round by round, so that drift cancels.
    pub(crate) fn over(&self, other: &Self) -> f64 {
        Self(self.0.iter().zip(&other.0).map(|(a, b)| a / b).collect()).median()
    }
}

/// Times workloads by turns.
pub(crate) fn by_turns(sides: &mut [Workload], caches: Caches) -> Vec<Times> {
    let mut other = vec![0; if caches == Caches::Cold { 16 << 20 } else { 0 }];
    let mut times = vec![Times::default(); sides.len()];
    for _ in 0..ROUNDS {
        for (side, times) in sides.iter_mut().zip(&mut times) {
            times.0.push(match caches {
                Caches::Warm => turn(side),
                Caches::Cold => cold_turn(side, &mut other),
            });
        }
    }
    times
}

/// Times workloads by turns. For each it gives the median nanoseconds of a tick, and its time over the first's.
pub fn compare(sides: &mut [Workload]) -> Vec<[f64; 2]> {
    let times = by_turns(sides, Caches::Warm);
    (times.iter().map(|own| [own.median(), own.over(&times[0])])).collect()
}

/// The mean nanoseconds of a tick, over one turn.
fn turn(side: &mut Workload) -> f64 {
    side.run(3);
    let start = Instant::now();
    let mut ticks = 0;
    while start.elapsed() < TURN {
        side.run(2);
        ticks += 2;
    }
    start.elapsed().as_nanos() as f64 / f64::from(ticks)
}

/// The nanoseconds of one tick, after writing to all of `other`.
fn cold_turn(side: &mut Workload, other: &mut [u64]) -> f64 {
    other.iter_mut().for_each(|word| *word += 1);
    black_box(other);
    let start = Instant::now();
    side.run(1);
    start.elapsed().as_nanos() as f64
}

/// Adds a criterion group that runs each named workload at every size.
pub fn suite(criterion: &mut Criterion, name: &str, sides: &[(&str, &dyn Fn(usize) -> Workload)]) {
    let mut group = criterion.benchmark_group(name);
    group
        .sample_size(20)
        .warm_up_time(Duration::from_millis(500));
    group.measurement_time(Duration::from_secs(2));
    for count in SUITE_SIZES {
        group.throughput(Throughput::Elements(count as u64));
        for (side, set_up) in sides {
            // Set up on first use, so that a filtered run builds no other world.
            let mut workload = None;
            group.bench_function(BenchmarkId::new(*side, count), |bencher| {
                let workload = workload.get_or_insert_with(|| set_up(count).warmed_up());
                bencher.iter(|| workload.run(1));
            });
        }
    }
}
