//! What a behaviour says of itself.

use std::any::TypeId;

use hecs::Component;
use path_core::StateHash;

use crate::Position;
use crate::error::name_of;
use crate::world::Kind;

/// The stages of a step, in the order in which [`Motion::step`](crate::Motion::step) runs them.
/// In each, a game's own behaviours follow those that are built in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum System {
    /// Each [`Goal`](crate::Goal) sets a steering target, a direction and a throttle, and each
    /// [`Lead`](crate::Lead) aims them ahead.
    Goals,
    /// Each [`Steering`](crate::Steering) turns a heading.
    Steering,
    /// [`ThrustAlongHeading`](crate::ThrustAlongHeading) copies the heading to the direction, and
    /// [`Grip`](crate::Grip) turns the velocity with that.
    Direction,
    /// Each [`Patrol`](crate::Patrol) moves.
    Patrols,
    /// Each [`Move2D`](crate::Move2D) moves.
    Move2D,
    /// Each [`Arena`](crate::Arena) wraps, bounces or reports, and then each
    /// [`KnockBack`](crate::KnockBack) pushes.
    Arenas,
    /// Each [`Follow`](crate::Follow) and [`Shuttle`](crate::Shuttle) moves.
    Follow,
    /// Each [`Lifetime`](crate::Lifetime) runs down.
    Lifetimes,
    /// Each child is put into the frame of its [`Parent`](crate::Parent), after all else.
    Parents,
}

/// A [`Behaviour`](crate::Behaviour)'s name, the components that it needs, and its stage.
#[derive(Clone, Debug)]
#[must_use]
pub struct Description {
    pub(super) name: &'static str,
    /// `None` if [`Motion`](crate::Motion) has nothing to step.
    pub(super) stage: Option<System>,
    pub(super) moves: bool,
    /// Whether the step must set the `PreviousPosition` for it.
    pub(super) remembers: bool,
    /// Whether the step must scale its time by a `Pace`.
    pub(super) paced: bool,
    reads_pace: bool,
    /// Whether it can move a child, in the parent's frame.
    pub(super) in_any_frame: bool,
    /// Whether a spawner must ask it for a new entity's place.
    pub(super) places: bool,
    pub(super) needs: Vec<Need>,
    pub(super) state: Vec<Kind>,
}

/// A component that an entity must have, unless it has `unless` or lacks `beside`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Need {
    pub(super) name: &'static str,
    id: TypeId,
    unless: Option<TypeId>,
    beside: Option<TypeId>,
}

impl Need {
    fn of<T: Component>() -> Self {
        Self {
            name: name_of::<T>(),
            id: TypeId::of::<T>(),
            unless: None,
            beside: None,
        }
    }

    pub(super) fn is_met(&self, has: &impl Fn(TypeId) -> bool) -> bool {
        has(self.id) || self.unless.is_some_and(has) || !self.beside.is_none_or(has)
    }
}

impl Description {
    /// A behaviour that needs nothing and runs in [`System::Follow`]. Snapshots know it by this
    /// name, so keep it the same in every build. Errors give what follows the last `::`.
    pub fn new(name: &'static str) -> Self {
        Self {
            name,
            stage: Some(System::Follow),
            moves: false,
            remembers: false,
            paced: false,
            reads_pace: false,
            in_any_frame: true,
            places: true,
            needs: Vec::new(),
            state: Vec::new(),
        }
    }

    /// It owns the entity's [`Position`]: it needs one, and conflicts with any other behaviour
    /// that does. The step keeps the [`PreviousPosition`](crate::PreviousPosition) for it,
    /// multiplies its time by a [`Pace`](crate::Pace), and lets it move a child in the frame of
    /// its [`Parent`](crate::Parent).
    pub fn moves(mut self) -> Self {
        (self.moves, self.remembers, self.paced) = (true, true, !self.reads_pace);
        self.needs::<Position>()
    }

    /// It needs this component. An entity that lacks it is left alone, and named in an error.
    pub fn needs<T: Component>(mut self) -> Self {
        self.needs.push(Need::of::<T>());
        self
    }

    /// It runs in this stage, after the behaviours that are there already.
    pub fn in_stage(mut self, stage: System) -> Self {
        self.stage = Some(stage);
        self
    }

    /// With another component that snapshots must hold, named as for [`Schema::with`](crate::Schema::with).
    pub fn with_state<T: Component + Clone + StateHash>(mut self, name: &'static str) -> Self {
        self.state.push(Kind::of::<T>(name));
        self
    }

    /// It sets the previous position itself, while the rows are in the cache.
    pub(crate) fn keeps_previous(mut self) -> Self {
        self.remembers = false;
        self
    }

    /// It reads the [`Pace`](crate::Pace) itself, which is much faster where paces differ: the
    /// step would otherwise call it for one entity at a time.
    pub fn keeps_pace(mut self) -> Self {
        (self.paced, self.reads_pace) = (false, true);
        self
    }

    /// It moves by what is around it in the world, so it conflicts with a [`Parent`](crate::Parent).
    pub fn only_in_world(mut self) -> Self {
        self.in_any_frame = false;
        self
    }

    /// Its [`place`](crate::Behaviour::place) does nothing, so spawners spare the call.
    pub(crate) fn starts_anywhere(mut self) -> Self {
        self.places = false;
        self
    }

    /// It needs `T`, unless the entity has `Other`.
    pub(crate) fn needs_either<T: Component, Other: Component>(mut self) -> Self {
        let unless = Some(TypeId::of::<Other>());
        self.needs.push(Need {
            unless,
            ..Need::of::<T>()
        });
        self
    }

    /// It needs `T` if the entity has `Other`.
    pub(crate) fn needs_beside<T: Component, Other: Component>(mut self) -> Self {
        let beside = Some(TypeId::of::<Other>());
        self.needs.push(Need {
            beside,
            ..Need::of::<T>()
        });
        self
    }

    /// No part of the API. `Motion` does not step it; `moves` says whether something else moves it.
    #[doc(hidden)]
    pub fn not_stepped(mut self, moves: bool) -> Self {
        (self.stage, self.moves) = (None, moves);
        self.only_in_world()
    }
}
