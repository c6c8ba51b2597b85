//! What the kernels work with: columns, lanes, threads and events. Nothing here knows a world.

mod columns;
mod events;
pub(crate) mod lanes;
mod numbers;
mod picked;
mod reports;
mod threads;
mod unscaled;

use fearless_simd::Level;

pub(crate) use columns::{Column, cell, columns};
pub use events::Events;
pub use numbers::prefetch;
pub(crate) use numbers::{
    Numbers, made_of_numbers, numbers, numbers_mut, read_alone, size_of_field,
};
pub(crate) use picked::{Picked, Picks, bits_of};
pub(crate) use reports::{Reported, Reports};
pub(crate) use threads::{Cuts, Run, Workers};
pub(crate) use unscaled::Unscaled;

/// How rows are stepped, and what they have reported.
#[derive(Clone, Debug)]
pub(crate) struct Batch {
    pub(crate) level: Level,
    #[cfg(feature = "parallel")]
    pub(crate) parallel: bool,
    pub(crate) reported: Reports,
}

impl Batch {
    /// With the best vector instructions that this processor has.
    pub(crate) fn new() -> Self {
        Self::at(Level::new())
    }

    fn at(level: Level) -> Self {
        Self {
            level,
            #[cfg(feature = "parallel")]
            parallel: false,
            reported: Reports::default(),
        }
    }

    /// One for each instruction set that this processor has, the best last.
    pub(crate) fn for_each_instruction_set() -> impl Iterator<Item = Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels = [
            best.as_sse2().map(Level::Sse2),
            best.as_sse4_2().map(Level::Sse4_2),
            best.as_avx2().map(Level::Avx2),
            best.as_avx512().map(Level::Avx512),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let levels = [Some(best)];
        levels.into_iter().flatten().map(Self::at)
    }

    /// All rows as one run.
    #[inline]
    pub(crate) fn run(&mut self) -> Run<'_> {
        Run::new(self.level, 0, &mut self.reported)
    }
}
