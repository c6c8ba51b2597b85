//! Seeded inputs for property tests and benchmarks.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

/// A seeded generator that shares no code with the product's samplers.
#[derive(Clone, Debug)]
pub struct Dice(Pcg32);

impl Dice {
    /// The same seed gives the same values.
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    /// A number from `low` to `high`.
    #[inline]
    pub fn range(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * ((self.0.next_u32() >> 8) as f32 / (1 << 24) as f32)
    }

    /// An index below `count`.
    pub fn below(&mut self, count: usize) -> usize {
        ((u64::from(self.0.next_u32()) * count as u64) >> 32) as usize
    }

    /// Puts items in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|last| items.swap(last, self.below(last + 1)));
    }

    /// True with the given probability.
    pub fn chance(&mut self, probability: f32) -> bool {
        self.range(0.0, 1.0) < probability
    }

    /// A point whose coordinates lie within `reach` of zero.
    #[inline]
    pub fn point(&mut self, reach: f32) -> [f32; 2] {
        [self.range(-reach, reach), self.range(-reach, reach)]
    }

    /// A random walk of `count` points, with steps from `shortest` to `longest`.
    pub fn walk(&mut self, count: usize, shortest: f32, longest: f32) -> Vec<[f32; 2]> {
        let mut at = self.point(1000.0);
        (0..count)
            .map(|_| {
                let (sin, cos) = self.range(0.0, std::f32::consts::TAU).sin_cos();
                let step = self.range(shortest, longest);
                at = [at[0] + cos * step, at[1] + sin * step];
                at
            })
            .collect()
    }
}
