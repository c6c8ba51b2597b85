//! What moves, aims or times an entity: the trait, the list, and the behaviours that are built in.

pub(crate) mod arena;
mod description;
pub(crate) mod easing;
mod entry;
mod fit;
pub(crate) mod follow;
pub(crate) mod goal;
pub(crate) mod intercept;
pub(crate) mod knock_back;
pub(crate) mod lifetime;
mod list;
pub(crate) mod move2d;
pub(crate) mod parent;
pub(crate) mod patrol;
mod runner;
pub(crate) mod shuttle;
pub(crate) mod steering;
mod step;
mod velocity;

use std::panic::{RefUnwindSafe, UnwindSafe};

use glam::Vec2;
use hecs::{Component, EntityRef};
use path_core::{PathSet, StateHash};

pub use description::{Description, System};
pub use entry::Entry;
pub use fit::{Fit, may_have, sieve_bits};
pub use list::{Behaviours, declare_traffic};
pub(crate) use list::{FOLLOW, PARENT};
pub(crate) use runner::Runner;
pub use step::Step;
pub use velocity::turn_rate;

use crate::{Heading, MotionError, Rounding, Rows, SideOffset, Tables};

/// A component that a step moves, aims or times. It joins by [`Behaviours::with`].
///
/// A behaviour says once what it is. The step, the check for conflicts, catching up, snapshots and
/// the spawners all go by that, for a game's own as for those that are built in.
///
/// ```
/// use ecs_motion::*;
///
/// #[derive(Clone)]
/// struct Fall(f32);
/// impl_state_hash!(Fall(speed));
///
/// impl Behaviour for Fall {
///     type Scratch = ();
///
///     fn describe() -> Description {
///         Description::new("Fall").moves()
///     }
///
///     fn step(falls: &mut [Self], rows: Rows<'_>, step: &mut Step<'_>, _: &mut ()) {
///         for (fall, position) in falls.iter().zip(rows.write::<Position>().iter_mut()) {
///             position.0.y -= fall.0 * step.dt();
///         }
///     }
/// }
///
/// let mut motion = Motion::new().with_behaviours(&Behaviours::new().with::<Fall>());
/// let mut world = World::new();
/// let drop = world.spawn((Position::default(), Fall(8.0)));
/// motion.step(&mut world, &PathSet::new(), 0.5)?;
/// assert_eq!(world.get::<&Position>(drop).unwrap().0.y, -4.0);
/// # Ok::<(), MotionError>(())
/// ```
pub trait Behaviour: Component + Clone + StateHash {
    /// Memory that it keeps between calls, or `()`. No result may depend on what an earlier step
    /// left in it, since a rollback does not restore it. That of one of Wayfare's own is no part of the API.
    type Scratch: Default + Clone + Send + Sync + UnwindSafe + RefUnwindSafe;

    /// Its name, its needs and its stage.
    fn describe() -> Description;

    /// Reads other entities into the scratch, before anything has moved. It is called once in each
    /// step, and once before entities catch up, if any entity has this behaviour.
    fn prepare(_tables: Tables<'_>, _dt: f32, _scratch: &mut Self::Scratch) {}

    /// Steps some entities: `own` has their behaviours, and `rows` their other components, in the
    /// same order. No result may depend on that order, or on which entities come together.
    fn step(own: &mut [Self], rows: Rows<'_>, step: &mut Step<'_>, scratch: &mut Self::Scratch);

    /// The velocity at which it [moves](Description::moves) its entity, in units a second, without any pace.
    fn velocity(&self, _entity: EntityRef<'_>, _paths: &PathSet) -> Option<Vec2> {
        None
    }

    /// Multiplies its speed by a factor of at least 0. Returns whether it has a speed.
    fn scale_speed(&mut self, _factor: f32) -> bool {
        false
    }

    /// Puts a new entity where a step of no time would, as a spawner sets it up.
    ///
    /// # Errors
    /// If it has no place, which keeps the entity out of the world.
    fn place(&self, _placement: &mut Placement<'_>) -> Result<(), MotionError> {
        Ok(())
    }
}

/// Where a new entity starts. See [`Behaviour::place`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Placement<'a> {
    /// Its position: at first, where the spawner put it.
    pub position: Vec2,
    /// The way that it travels, if the behaviour says. A [`Steering`](crate::Steering) keeps its own.
    pub heading: Option<Heading>,
    /// Its side offset, if it has one.
    pub offset: Option<SideOffset>,
    /// Its rounding, if it has one.
    pub rounding: Option<Rounding>,
    /// The game's paths.
    pub paths: &'a PathSet,
}

impl<'a> Placement<'a> {
    /// At a position, with no heading and no offset. For `spawn`; no part of the API.
    #[doc(hidden)]
    #[inline]
    pub fn new(position: impl Into<Vec2>, paths: &'a PathSet) -> Self {
        Self {
            position: position.into(),
            heading: None,
            offset: None,
            rounding: None,
            paths,
        }
    }
}

/// A speed times a factor, kept finite.
#[inline]
pub fn scaled(speed: f32, factor: f32) -> f32 {
    (speed * factor).clamp(f32::MIN, f32::MAX)
}
