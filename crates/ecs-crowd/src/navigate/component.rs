//! What makes a body follow a field, and what makes an entity a field's goal.

use ecs_motion::{EventKind, impl_state_hash};
use path_grid::FieldId;
use smallvec::SmallVec;

/// Steers a [`Move2D`](ecs_motion::Move2D) by a field of the world's [`Grid`](crate::Grid). It holds
/// no route, so it follows every change to the grid at once.
///
/// It works the throttle, and sets the [`Steering`](ecs_motion::Steering)'s target and the
/// [`Direction`](ecs_motion::Direction), as a [`Goal`](ecs_motion::Goal) does. It reports
/// [`Arrived`](EventKind::Arrived) each time that a step finds it newly in a goal's cell, and comes
/// to rest at that goal. With no way it reports [`NoWay`](EventKind::NoWay) once, and stands until
/// there is one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Navigate {
    pub(super) field: FieldId,
    pub(super) state: State,
    pub(super) is_paused: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum State {
    /// Its field has had no goal yet.
    Fresh,
    Underway,
    Arrived,
    Stuck,
}

impl_state_hash!(Navigate { field, state => *state as u8, is_paused });

impl Navigate {
    /// By this field.
    pub fn new(field: FieldId) -> Self {
        Self {
            field,
            state: State::Fresh,
            is_paused: false,
        }
    }

    /// The field that it goes by.
    #[inline]
    pub fn field(&self) -> FieldId {
        self.field
    }

    /// Goes by another field, at whose goals it can arrive afresh.
    pub fn set_field(&mut self, field: FieldId) {
        if field != self.field {
            (self.field, self.state) = (field, State::Fresh);
        }
    }

    /// Whether the last step found it in a goal's cell.
    pub fn has_arrived(&self) -> bool {
        self.state == State::Arrived
    }

    /// Whether the last step found no way for it.
    pub fn is_stuck(&self) -> bool {
        self.state == State::Stuck
    }

    /// Whether it is paused.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Leaves steering and throttle as they are, or to a `Goal`, or takes them over again.
    pub fn set_paused(&mut self, paused: bool) {
        self.is_paused = paused;
    }

    /// Whether the last step gave it a way to go.
    pub(crate) fn steers(&self) -> bool {
        !self.is_paused && matches!(self.state, State::Underway | State::Arrived)
    }

    /// Returns the event for a state that is new.
    pub(super) fn enter(&mut self, state: State) -> Option<EventKind> {
        match state {
            _ if std::mem::replace(&mut self.state, state) == state => None,
            State::Fresh | State::Underway => None,
            State::Arrived => Some(EventKind::Arrived),
            State::Stuck => Some(EventKind::NoWay),
        }
    }
}

/// Makes an entity a goal of some fields. Before each step, a [`Crowd`](crate::Crowd) replaces a
/// field's goals by the positions of its beacons. Once the last has gone, they stay as they are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Beacon(SmallVec<[FieldId; 4]>);

impl_state_hash!(Beacon(fields => fields.as_slice()));

impl Beacon {
    /// Of these fields, such as one for each size of enemy.
    pub fn new(fields: impl IntoIterator<Item = FieldId>) -> Self {
        Self(fields.into_iter().collect())
    }

    /// The fields that it is a goal of.
    pub fn fields(&self) -> &[FieldId] {
        &self.0
    }
}
