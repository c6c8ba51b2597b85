//! Initializers that start a follower or a patrol, and vary a speed.

use ecs_motion::internal::{finite, not_negative};
use ecs_motion::{Follow, Mode, PathId, Patrol, Position};

use crate::placer::share_of;
use crate::{Context, Cursor, Draft, InitError, Initializer, Random};

/// Makes an entity a follower of a path, or of the one that its spawner was
/// [given](crate::Spawner::set_path) since.
///
/// # Panics
/// Every method panics on a number that is not finite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FollowPath {
    path: PathId,
    speed: f32,
    mode: Mode,
    waypoint_events: bool,
    start: Start,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Start {
    At(f32),
    Spread { scattered: bool },
}

impl FollowPath {
    /// From the path's start, with a speed in units a second.
    #[track_caller]
    pub fn new(path: PathId, speed: f32) -> Self {
        Self {
            path,
            speed: finite(speed, "a follower's speed"),
            mode: Mode::Once,
            waypoint_events: false,
            start: Start::At(0.0),
        }
    }

    /// With this mode in place of [`Mode::Once`].
    #[must_use]
    pub fn with_mode(mut self, mode: Mode) -> Self {
        self.mode = mode;
        self
    }

    /// With an event for each waypoint, or without.
    #[must_use]
    pub fn with_waypoint_events(mut self, report: bool) -> Self {
        self.waypoint_events = report;
        self
    }

    /// From this distance along the path.
    #[must_use]
    #[track_caller]
    pub fn with_distance(mut self, distance: f32) -> Self {
        self.start = Start::At(finite(distance, "a distance"));
        self
    }

    /// Spreads each batch evenly over the path, from its start to one gap short of its end.
    #[must_use]
    pub fn spread(mut self) -> Self {
        self.start = Start::Spread { scattered: false };
        self
    }

    /// From a random distance along the path.
    #[must_use]
    pub fn scattered(mut self) -> Self {
        self.start = Start::Spread { scattered: true };
        self
    }
}

impl Initializer for FollowPath {
    fn initialize(
        &self,
        draft: &mut Draft<'_>,
        cursor: Cursor,
        random: &mut Random,
        context: &Context<'_>,
    ) -> Result<(), InitError> {
        let path =
            (context.paths.get(context.path.unwrap_or(self.path))).ok_or(InitError::PathRemoved)?;
        let mut follow = Follow::new(path, self.speed)
            .with_mode(self.mode)
            .with_waypoint_events(self.waypoint_events);
        let distance = match self.start {
            Start::At(distance) => distance,
            Start::Spread { scattered } => {
                path.length() * share_of(cursor, true, scattered.then_some(random))
            }
        };
        if distance != 0.0 {
            follow.switch_to(path, distance);
        }
        draft.insert(follow);
        Ok(())
    }
}

/// Makes an entity patrol. The waypoints count from where it was placed, and it starts at the first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StartPatrol(Patrol);

impl StartPatrol {
    /// Starts copies of this patrol.
    pub fn new(patrol: Patrol) -> Self {
        Self(patrol)
    }
}

impl Initializer for StartPatrol {
    fn initialize(
        &self,
        draft: &mut Draft<'_>,
        _: Cursor,
        _: &mut Random,
        _: &Context<'_>,
    ) -> Result<(), InitError> {
        let place = draft.position();
        if !place.is_finite() {
            return Err(InitError::other("its position is not finite"));
        }
        let patrol = self.0.with_offset(place);
        draft.insert(Position(patrol.ends()[0]));
        draft.insert(patrol);
        Ok(())
    }
}

/// Multiplies an entity's speed by a random factor: that of its `Follow`, `Shuttle`, `Patrol` or
/// `Drive`, its `Move2D`'s maximum, or what a game's own behaviour [scales](ecs_motion::Behaviour::scale_speed).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VarySpeed {
    low: f32,
    high: f32,
}

impl VarySpeed {
    /// With factors from `low` to `high`.
    ///
    /// # Panics
    /// If either is negative or not finite.
    #[track_caller]
    pub fn new(low: f32, high: f32) -> Self {
        Self {
            low: not_negative(low, "a speed factor"),
            high: not_negative(high, "a speed factor"),
        }
    }
}

impl Initializer for VarySpeed {
    fn initialize(
        &self,
        draft: &mut Draft<'_>,
        _: Cursor,
        random: &mut Random,
        _: &Context<'_>,
    ) -> Result<(), InitError> {
        let (factor, mut varied) = (random.range(self.low, self.high), false);
        draft.for_each_behaviour(|entry, own| varied |= (entry.scale_speed)(own, factor));
        varied.then_some(()).ok_or(InitError::MissingComponent {
            component: "Follow, Move2D or Patrol",
        })
    }
}
