//! What makes a body hit others.

use ecs_motion::impl_state_hash;
use smallvec::SmallVec;

use crate::{BodyId, Layers};

/// Makes a body hit those on some layers. It can be a bullet, a blade, a trap or a blast: it needs
/// a [`Collider`](crate::Collider), and anything may move it, or nothing.
///
/// It hits each body once, however long they overlap and even if they meet again. After its last
/// hit it is **spent**: it stands where that was, hits nothing, and nothing hits it.
#[derive(Clone, Debug, PartialEq)]
pub struct Shot {
    pub(super) layers: Layers,
    /// `u32::MAX` for none.
    limit: u32,
    hits: u32,
    pub(super) kills: bool,
    /// The ids that it passes through. They are sorted between steps.
    pub(super) passed: SmallVec<[u64; 2]>,
}

impl_state_hash!(Shot { layers, limit, hits, kills, passed => passed.as_slice() });

impl Shot {
    /// Hits one body on these layers.
    #[inline]
    pub fn single(layers: Layers) -> Self {
        Self::limited(layers, 1)
    }

    /// Hits so many bodies on these layers, or fewer.
    #[inline]
    pub fn limited(layers: Layers, limit: u32) -> Self {
        Self {
            layers,
            limit,
            hits: 0,
            kills: false,
            passed: SmallVec::new(),
        }
    }

    /// Hits every body on these layers that it meets.
    #[inline]
    pub fn piercing(layers: Layers) -> Self {
        Self::limited(layers, u32::MAX)
    }

    /// What it hits is out of the rest of that step, so other shots fly on through it. The game
    /// must then despawn it.
    #[must_use]
    pub fn with_kills(self) -> Self {
        Self {
            kills: true,
            ..self
        }
    }

    /// It never hits this body, such as the one that fired it.
    #[must_use]
    pub fn ignoring(mut self, body: impl BodyId) -> Self {
        if let Err(place) = self.passed.binary_search(&body.to_number()) {
            self.passed.insert(place, body.to_number());
        }
        self
    }

    /// The layers that it hits.
    pub fn layers(&self) -> Layers {
        self.layers
    }

    /// Whether it was made [`with_kills`](Self::with_kills).
    pub fn kills(&self) -> bool {
        self.kills
    }

    /// How many hits it has made.
    pub fn hits(&self) -> u32 {
        self.hits
    }

    /// Whether it has made its last hit.
    #[inline]
    pub fn is_spent(&self) -> bool {
        self.left() == 0
    }

    /// Forgets those for which `forgets` is true, of the bodies that it has hit or ignores, so that
    /// it can hit them anew. An aura does so once a second. On slices, a shot that lives long
    /// should forget the dead, which a [`Crowd`](crate::Crowd) sees to in a world.
    pub fn forget<Id: BodyId>(&mut self, mut forgets: impl FnMut(Id) -> bool) {
        self.passed
            .retain(|number| !forgets(Id::from_number(*number)));
    }

    /// Makes it spent, whatever hits it has left. On slices, do so to one that has
    /// [crashed](crate::Crash), after that step's hits.
    pub fn spend(&mut self) {
        self.limit = self.hits;
    }

    #[inline]
    pub(super) fn left(&self) -> u32 {
        self.limit - self.hits
    }

    pub(super) fn count_hit(&mut self) {
        self.hits = (self.hits + 1).min(u32::MAX - 1);
    }
}

#[cfg(feature = "serde")]
mod record {
    use path_core::LoadError;
    use path_core::internal::{Bits, ensure, saved_as};
    use serde::{Deserialize, Serialize};

    use crate::{Layers, Shot};

    #[derive(Serialize, Deserialize)]
    struct Record {
        layers: Layers,
        limit: Option<u32>,
        hits: u32,
        kills: bool,
        passed: Vec<Bits>,
    }

    saved_as!(Shot: v1 = Record);

    impl Record {
        fn of(shot: &Shot) -> Self {
            Self {
                layers: shot.layers,
                limit: Some(shot.limit).filter(|&limit| limit < u32::MAX),
                hits: shot.hits,
                kills: shot.kills,
                passed: shot.passed.iter().copied().map(Bits).collect(),
            }
        }

        fn restore(self) -> Result<Shot, LoadError> {
            let shot: Shot = Shot {
                layers: self.layers,
                limit: self.limit.unwrap_or(u32::MAX),
                hits: self.hits,
                kills: self.kills,
                passed: self.passed.iter().map(|id| id.0).collect(),
            };
            ensure(
                shot.hits <= shot.limit.min(u32::MAX - 1),
                "it has hit more than it can",
            )?;
            ensure(
                shot.passed.is_sorted(),
                "those that it passes are out of order",
            )?;
            Ok(shot)
        }
    }
}
