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
    /// A `State` and `PAUSED`, in one word so that a vector can compare them.
    flags: u32,
}

const PAUSED: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum State {
    /// Its field has had no goal yet.
    Fresh,
    Underway,
    Arrived,
    Stuck,
}

impl_state_hash!(Navigate { field, flags });

impl Navigate {
    /// By this field.
    pub fn new(field: FieldId) -> Self {
        Self {
            field,
            flags: State::Fresh as u32,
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
            self.field = field;
            self.enter(State::Fresh);
        }
    }

    /// Whether the last step found it in a goal's cell.
    pub fn has_arrived(&self) -> bool {
        self.is_in(State::Arrived)
    }

    /// Whether the last step found no way for it.
    pub fn is_stuck(&self) -> bool {
        self.is_in(State::Stuck)
    }

    /// Whether it is paused.
    pub fn is_paused(&self) -> bool {
        self.flags & PAUSED != 0
    }

    /// Leaves steering and throttle as they are, or to a `Goal`, or takes them over again.
    pub fn set_paused(&mut self, paused: bool) {
        self.flags = self.flags & !PAUSED | if paused { PAUSED } else { 0 };
    }

    /// Whether the last step gave it a way to go.
    pub(crate) fn steers(&self) -> bool {
        self.flags == State::Underway as u32 || self.flags == State::Arrived as u32
    }

    /// One that is on its way by a field, and not paused.
    #[inline(always)]
    pub(super) fn underway(field: FieldId) -> Self {
        Self {
            field,
            flags: State::Underway as u32,
        }
    }

    /// As `==`, with no branch.
    #[inline(always)]
    pub(super) fn is_same(&self, other: Self) -> bool {
        (self.field == other.field) & (self.flags == other.flags)
    }

    #[inline]
    pub(super) fn is_in(&self, state: State) -> bool {
        self.flags & !PAUSED == state as u32
    }

    /// Returns the event for a state that is new.
    pub(super) fn enter(&mut self, state: State) -> Option<EventKind> {
        let is_new = !self.is_in(state);
        self.flags = self.flags & PAUSED | state as u32;
        match state {
            _ if !is_new => None,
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

#[cfg(feature = "serde")]
mod record {
    use path_core::LoadError;
    use path_core::internal::saved_as;
    use serde::{Deserialize, Serialize};

    use super::{Beacon, Navigate, State};
    use crate::FieldId;

    saved_as!(Navigate: v1 = Record);
    saved_as!(Beacon: v1 = BeaconRecord);

    #[derive(Serialize, Deserialize)]
    struct Record {
        field: FieldId,
        state: State,
        paused: bool,
    }

    #[derive(Serialize, Deserialize)]
    struct BeaconRecord {
        fields: Vec<FieldId>,
    }

    impl Record {
        fn of(navigate: &Navigate) -> Self {
            let mut states = [State::Underway, State::Arrived, State::Stuck].into_iter();
            Self {
                field: navigate.field,
                state: states
                    .find(|&state| navigate.is_in(state))
                    .unwrap_or(State::Fresh),
                paused: navigate.is_paused(),
            }
        }

        fn restore(self) -> Result<Navigate, LoadError> {
            let mut navigate = Navigate::new(self.field);
            navigate.enter(self.state);
            navigate.set_paused(self.paused);
            Ok(navigate)
        }
    }

    impl BeaconRecord {
        fn of(beacon: &Beacon) -> Self {
            Self {
                fields: beacon.fields().to_vec(),
            }
        }

        fn restore(self) -> Result<Beacon, LoadError> {
            Ok(Beacon::new(self.fields))
        }
    }
}
