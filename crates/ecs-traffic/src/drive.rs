//! The request to enter a network.

use std::sync::Arc;

use ecs_motion::internal::not_negative;
use path_core::{EdgeId, StateHasher, impl_state_hash};

/// What a mover does at the end of its route.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum End {
    /// It leaves the network. Its entity stays in the world.
    #[default]
    Leave,
    /// It stands there, in the way of others, until it is despawned or loses its `Mover`.
    Hold,
}

/// The edges to drive, which all movers of one [`Drive`] share.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Route {
    pub(crate) edges: Arc<[EdgeId]>,
    /// Only the first edge is given, and forks deal the rest.
    pub(crate) roams: bool,
    /// The hash of the edges, so that hashing a mover does not read them again.
    pub(crate) digest: u64,
}

impl_state_hash!(Route { edges => (), roams, digest });

impl Route {
    pub(crate) fn new(edges: impl IntoIterator<Item = EdgeId>) -> Self {
        let edges: Arc<[EdgeId]> = edges.into_iter().collect();
        Self {
            digest: StateHasher::hash(&edges),
            edges,
            roams: false,
        }
    }

    pub(crate) fn roaming(first: EdgeId) -> Self {
        Self {
            roams: true,
            ..Self::new([first])
        }
    }
}

/// What a mover is to do: its route, speed and radius. One `Drive` serves any number of movers,
/// and a clone is cheap.
#[derive(Clone, Debug, PartialEq)]
pub struct Drive {
    pub(crate) route: Route,
    pub(crate) speed: f32,
    pub(crate) radius: f32,
    pub(crate) start: Option<f32>,
    pub(crate) end: End,
    pub(crate) kind: Option<u16>,
    /// In units a second squared, and infinite by default.
    pub(crate) acceleration: f32,
    pub(crate) braking: f32,
}

impl_state_hash!(Drive { route, speed, radius, start, end => *end as u8, kind, acceleration, braking });

impl Drive {
    /// Drives the edges of `route` at up to `speed` units a second, as a circle of `radius` units.
    /// The network checks the route and the radius when a mover enters.
    ///
    /// # Panics
    /// If the speed is negative or not finite.
    #[track_caller]
    pub fn new(route: impl IntoIterator<Item = EdgeId>, speed: f32, radius: f32) -> Self {
        crate::behaviour::declare();
        Self {
            route: Route::new(route),
            speed: not_negative(speed, "a speed"),
            radius,
            start: None,
            end: End::Leave,
            kind: None,
            acceleration: f32::INFINITY,
            braking: f32::INFINITY,
        }
    }

    /// Starts on `first` without a route: each [`Fork`](crate::Fork) deals the mover a branch,
    /// and it arrives where no edge leads on. The rest is as for [`new`](Self::new).
    ///
    /// # Panics
    /// If the speed is negative or not finite.
    #[track_caller]
    pub fn roam(first: EdgeId, speed: f32, radius: f32) -> Self {
        let mut drive = Self::new([first], speed, radius);
        drive.route.roams = true;
        drive
    }

    /// Starts this many units along the first edge. By default a mover starts at the first place
    /// on its route that lies outside a junction.
    ///
    /// # Panics
    /// If the distance is negative or not finite.
    #[must_use]
    #[track_caller]
    pub fn with_distance(mut self, distance: f32) -> Self {
        self.start = Some(not_negative(distance, "a start"));
        self
    }

    /// Sets what happens at the end of the route: [`End::Leave`] by default.
    #[must_use]
    pub fn with_end(mut self, end: End) -> Self {
        self.end = end;
        self
    }

    /// Tags its movers with a kind, by which [forks](crate::Fork::with_filter) sort them. Without
    /// one, a new mover is of kind 0, and one that is transferred keeps its own.
    #[must_use]
    pub fn with_kind(mut self, kind: u16) -> Self {
        self.kind = Some(kind);
        self
    }

    /// Its movers start from rest, and gain at most so many units a second in each second.
    ///
    /// # Panics
    /// If that is not a finite number above zero.
    #[must_use]
    #[track_caller]
    pub fn with_acceleration(mut self, acceleration: f32) -> Self {
        self.acceleration = above_zero(acceleration, "an acceleration");
        self
    }

    /// Its movers lose at most so many units a second in each second, and so slow down in good
    /// time for whatever lies ahead.
    ///
    /// # Panics
    /// If that is not a finite number above zero.
    #[must_use]
    #[track_caller]
    pub fn with_braking(mut self, braking: f32) -> Self {
        self.braking = above_zero(braking, "a rate of braking");
        self
    }
}

#[track_caller]
fn above_zero(value: f32, what: &str) -> f32 {
    assert!(
        value.is_finite() && value > 0.0,
        "{what} must be a finite number above 0, not {value}"
    );
    value
}
