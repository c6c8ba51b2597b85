//! An index of bodies, and the queries that it answers.

mod build;
mod cast;
mod class;
mod id;
mod nearest;
mod order;
mod pairs;
mod sample;
mod scan;
mod shapes;
mod survey;
mod table;

use std::marker::PhantomData;

use ecs_motion::{Position, Vec2};
use fearless_simd::Level;

pub use cast::Contact;
pub(crate) use cast::first_touch;
pub(crate) use class::Class;
pub use id::BodyId;
pub(crate) use id::ByRow;
pub use id::sealed::Number;
pub(crate) use sample::MOST_SAMPLED;
pub(crate) use survey::{Circles, FURTHEST};
use table::Columns;
pub(crate) use table::Table;

use crate::error::check_columns;
use crate::{Collider, CrowdError, Layers};

/// Finds bodies by where they are. It has no bounds, and picks its own cells at each build.
///
/// A [`Crowd`](crate::Crowd) keeps one for a world. An engine with its own ECS builds one from
/// slices:
///
/// ```
/// use ecs_crowd::{Collider, Index, Layers};
/// use ecs_motion::Position;
///
/// let positions = [[0.0, 0.0], [9.0, 0.0], [30.0, 0.0]].map(|at| Position(at.into()));
/// let mut index = Index::new();
/// index.build(&[10, 11, 12], &positions, &[Collider::new(1.0); 3])?;
///
/// assert_eq!(index.in_circle([0.0, 0.0], 8.0, Layers::ALL).count(), 2);
/// assert_eq!(index.nearest([25.0, 0.0], 100.0, Layers::ALL).unwrap().id, 12);
/// # Ok::<(), ecs_crowd::CrowdError>(())
/// ```
///
/// A query finds each body that touches its shape, edges included, and that is on one of its
/// layers. It allocates nothing, and any number of threads can query at once. The order of its
/// results follows from the bodies and the query alone, and is the same on every target.
///
/// # Panics
/// Every query panics on a number or point that is not finite, and on a negative size.
#[derive(Clone, Debug)]
pub struct Index<Id = u64> {
    pub(crate) table: Table,
    id: PhantomData<Id>,
}

/// A body, as it was when the index was built.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Found<Id = u64> {
    /// Which it is. An entity may have been despawned since.
    pub id: Id,
    /// Its centre.
    pub position: Vec2,
    /// Its radius.
    pub radius: f32,
    /// The layers that it is on.
    pub layers: Layers,
}

impl<Id> Found<Id> {
    /// The distance from a point to its edge, which is negative inside it.
    #[inline]
    pub fn distance_to(&self, point: impl Into<Vec2>) -> f32 {
        (self.position - point.into()).length() - self.radius
    }
}

impl<Id: BodyId> Default for Index<Id> {
    fn default() -> Self {
        Self::new()
    }
}

impl<Id: BodyId> Index<Id> {
    /// With no bodies. It picks the best vector instructions that this processor has.
    pub fn new() -> Self {
        Self::at(Level::new())
    }

    pub(crate) fn at(level: Level) -> Self {
        Self {
            table: Table::new(level),
            id: PhantomData,
        }
    }

    /// Replaces the bodies. No two may have the same id. One whose position is NaN, or beyond
    /// 1e18 on an axis, is left out.
    ///
    /// # Errors
    /// If the slices differ in length. Nothing changes then.
    pub fn build(
        &mut self,
        ids: &[Id],
        positions: &[Position],
        colliders: &[Collider],
    ) -> Result<(), CrowdError> {
        let columns = [("Position", positions.len()), ("Collider", colliders.len())];
        check_columns(ids.len(), &columns)?;
        self.table.build(
            Circles {
                positions,
                colliders,
            },
            &ids,
        );
        Ok(())
    }

    /// The number of bodies.
    pub fn len(&self) -> usize {
        self.table.len()
    }

    /// Whether it has no bodies.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The bytes that it has allocated.
    pub(crate) fn bytes(&self) -> usize {
        self.table.bytes()
    }

    #[inline(always)]
    fn found(&self, slot: usize) -> Found<Id> {
        let Table {
            xs,
            ys,
            radii,
            layers,
            ids,
            ..
        } = &self.table;
        Columns {
            xs,
            ys,
            radii,
            layers,
        }
        .found(ids, slot)
    }
}

impl Columns<'_> {
    #[inline(always)]
    fn found<Id: BodyId>(self, ids: &[u64], slot: usize) -> Found<Id> {
        // By `get`, so that what a caller does not read costs nothing.
        let number = |column: &[f32]| column.get(slot).copied().unwrap_or_default();
        Found {
            id: Id::from_number(ids[slot]),
            position: Vec2::new(number(self.xs), number(self.ys)),
            radius: number(self.radii),
            layers: Layers(self.layers.get(slot).copied().unwrap_or_default()),
        }
    }
}
