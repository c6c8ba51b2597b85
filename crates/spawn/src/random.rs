//! The generator that initializers borrow, and its samplers.

use std::fmt;

use ecs_motion::{StateHash, StateHasher, Vec2};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

/// The reference stream of PCG. Generators differ by their hashed state, since neighbouring
/// streams can correlate.
const STREAM: u64 = 0x0a02_bdbf_7bb3_c0a7;

/// A seeded generator (PCG32) whose samples are the same on every target and in every release.
#[derive(Clone)]
pub struct Random {
    generator: Pcg32,
    /// Its seed and the number of its draws, since the generator keeps its state to itself.
    #[cfg(feature = "serde")]
    history: (u64, u64),
}

impl Random {
    /// A generator for a game's own use. Near seeds give unrelated values.
    pub fn new(seed: u64) -> Self {
        Self::from_hash(StateHasher::hash(&seed))
    }

    #[inline]
    pub(crate) fn from_hash(hash: u64) -> Self {
        Self {
            generator: Pcg32::new(hash, STREAM),
            #[cfg(feature = "serde")]
            history: (hash, 0),
        }
    }

    /// 32 random bits.
    #[inline]
    pub fn next_u32(&mut self) -> u32 {
        #[cfg(feature = "serde")]
        {
            self.history.1 += 1;
        }
        self.generator.next_u32()
    }

    /// A number from 0 up to, but not including, 1.
    #[inline]
    pub fn unit(&mut self) -> f32 {
        (self.next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    /// A number from `low` to `high`.
    #[inline]
    pub fn range(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    /// A whole number below `count`, or 0 if that is 0.
    #[inline]
    pub fn below(&mut self, count: u32) -> u32 {
        ((u64::from(self.next_u32()) * u64::from(count)) >> 32) as u32
    }

    /// True with a probability from 0 to 1.
    #[inline]
    pub fn chance(&mut self, probability: f32) -> bool {
        self.unit() < probability
    }

    /// A point spread evenly over the disc of radius 1, and never its very centre.
    #[inline]
    pub fn in_disc(&mut self) -> Vec2 {
        loop {
            let point = Vec2::new(self.range(-1.0, 1.0), self.range(-1.0, 1.0));
            if point.length_squared() <= 1.0 && point != Vec2::ZERO {
                return point;
            }
        }
    }

    /// A unit vector spread evenly over the circle.
    #[inline]
    pub fn direction(&mut self) -> Vec2 {
        let point = self.in_disc();
        point / point.length()
    }
}

/// By its next draws, since the generator keeps its state to itself.
impl StateHash for Random {
    fn hash_state(&self, hasher: &mut StateHasher) {
        let mut copy = self.clone();
        [(); 3].map(|()| copy.next_u32()).hash_state(hasher);
    }
}

impl fmt::Debug for Random {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Random").finish_non_exhaustive()
    }
}

#[cfg(feature = "serde")]
mod record {
    use path_core::LoadError;
    use path_core::internal::{Bits, Count, saved_as};
    use serde::{Deserialize, Serialize};

    use super::Random;

    #[derive(Serialize, Deserialize)]
    struct Record {
        seed: Bits,
        draws: Count,
    }

    saved_as!(Random: v1 = Record);

    impl Record {
        fn of(random: &Random) -> Self {
            Self {
                seed: Bits(random.history.0),
                draws: Count(random.history.1),
            }
        }

        fn restore(self) -> Result<Random, LoadError> {
            let mut random = Random::from_hash(self.seed.0);
            random.generator.advance(self.draws.0);
            random.history.1 = self.draws.0;
            Ok(random)
        }
    }
}
