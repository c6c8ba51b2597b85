//! The patrol as a user sees it.

use glam::{DVec2, Vec2};
use path_core::{StateHasher, impl_state_hash};

use crate::Easing;
use crate::check::{finite, finite_point, not_negative, not_negative_size};

/// Goes back and forth between two waypoints, and turns at blocks.
///
/// With no mass it **flies** in a straight line from the first waypoint on, and writes the
/// entity's [`Position`](crate::Position). With a mass it **walks**: it moves the position along
/// x from wherever that is, with momentum, and leaves y to the game's gravity.
///
/// When it hits a [`Block`](crate::Block), the point of contact replaces the waypoint that it was
/// heading for, and it turns.
///
/// ```
/// use ecs_motion::{Block, Motion, PathSet, Patrol, Position, World};
///
/// let (mut world, paths, mut motion) = (World::new(), PathSet::new(), Motion::new());
/// let patrol = Patrol::new([0.0, 0.0], [100.0, 0.0], 80.0).with_size([4.0, 4.0]);
/// let bat = world.spawn((Position::default(), patrol));
/// world.spawn((Position([55.5, 0.0].into()), Block::new([1.0, 10.0])));
///
/// motion.step(&mut world, &paths, 1.0)?; // out to 53, and 27 back
/// assert_eq!(world.get::<&Position>(bat).unwrap().0.x, 26.0);
/// # Ok::<(), ecs_motion::MotionError>(())
/// ```
///
/// # Panics
/// Every method panics on a number or point that is not finite, and on a negative speed,
/// acceleration, size or time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Patrol {
    pub(super) from: Vec2,
    pub(super) to: Vec2,
    /// From `from` toward `to`. All distances below are measured along it, from `from`.
    pub(super) unit: DVec2,
    /// A hash of `from`, `unit`, `half` and `walks`, by which a corridor knows its patrol.
    pub(super) line: u64,
    /// The ends as blocks have left them: the one on the side of `from`, and the other.
    pub(super) ends: [f64; 2],
    /// Where a flyer's present leg began.
    pub(super) leg_start: f64,
    /// The seconds waited while it rests. Otherwise, how far a flyer would be without easing.
    pub(super) progress: f64,
    /// Where the last step left it.
    pub(super) at: Vec2,
    pub(super) displacement: Vec2,
    pub(super) half: Vec2,
    pub(super) speed: f32,
    /// A walker's speed at present.
    pub(super) pace: f32,
    /// It counts only if `accelerates`. An `Option` would make each patrol 8 bytes larger.
    pub(super) acceleration: f32,
    pub(super) accelerates: bool,
    pub(super) dwell: f32,
    pub(super) easing: Easing,
    pub(super) walks: bool,
    pub(super) returning: bool,
    pub(super) resting: bool,
    pub(super) paused: bool,
    /// Contacts that the game has reported since the last step.
    pub(super) reported: u8,
}

impl_state_hash!(Patrol {
    from, to, unit => unit.to_array(), line => (), ends, leg_start, progress, at, displacement,
    half, speed, pace, acceleration => accelerates.then_some(*acceleration), accelerates => (),
    dwell, easing => *easing as u8, walks, returning, resting, paused, reported,
});

impl Patrol {
    /// A flyer of no size that starts at `from`, with a speed in units a second.
    #[track_caller]
    pub fn new(from: impl Into<Vec2>, to: impl Into<Vec2>, speed: f32) -> Self {
        let from = finite_point(from, "a patrol's waypoint");
        let patrol = Self {
            from,
            to: finite_point(to, "a patrol's waypoint"),
            unit: DVec2::X,
            line: 0,
            ends: [0.0; 2],
            leg_start: 0.0,
            progress: 0.0,
            at: from,
            displacement: Vec2::ZERO,
            half: Vec2::ZERO,
            speed: not_negative(speed, "a patrol's speed"),
            pace: 0.0,
            acceleration: 0.0,
            accelerates: false,
            dwell: 0.0,
            easing: Easing::Linear,
            walks: false,
            returning: false,
            resting: false,
            paused: false,
            reported: 0,
        };
        patrol.with_mass(0.0)
    }

    /// Walks if the mass is above zero, and otherwise flies.
    #[must_use]
    #[track_caller]
    pub fn with_mass(mut self, mass: f32) -> Self {
        self.walks = finite(mass, "a patrol's mass") > 0.0;
        let span = self.span();
        self.unit = if span == DVec2::ZERO {
            DVec2::X
        } else {
            span / span.length()
        };
        self.ends = [0.0, span.length()];
        self.on_new_line()
    }

    /// With both waypoints moved by an offset.
    #[must_use]
    #[track_caller]
    pub fn with_offset(mut self, offset: impl Into<Vec2>) -> Self {
        let offset = finite_point(offset, "an offset");
        (self.from, self.to, self.at) = (self.from + offset, self.to + offset, self.at + offset);
        self.on_new_line()
    }

    /// With this full width and height against blocks. Without one, a patrol that is a
    /// [`Block`](crate::Block) itself has that size.
    #[must_use]
    #[track_caller]
    pub fn with_size(mut self, size: impl Into<Vec2>) -> Self {
        self.half = not_negative_size(size, "a patrol's size") * 0.5;
        self.on_new_line()
    }

    /// With a walker's acceleration, in units a second squared. Without one, it reaches its
    /// speed in a second.
    #[must_use]
    #[track_caller]
    pub fn with_acceleration(mut self, acceleration: f32) -> Self {
        self.acceleration = not_negative(acceleration, "an acceleration");
        self.accelerates = true;
        self
    }

    /// With a flyer's easing. Its speed is then the mean over a leg.
    #[must_use]
    pub fn with_easing(mut self, easing: Easing) -> Self {
        self.easing = easing;
        self
    }

    /// Rests for so many seconds at each turn.
    #[must_use]
    #[track_caller]
    pub fn with_dwell(mut self, seconds: f32) -> Self {
        self.dwell = not_negative(seconds, "a dwell");
        self
    }

    /// The speed in units a second.
    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// Changes the speed from here on.
    #[track_caller]
    pub fn set_speed(&mut self, speed: f32) {
        self.speed = not_negative(speed, "a patrol's speed");
    }

    /// The full width and height that it was given.
    pub fn size(&self) -> Vec2 {
        self.half * 2.0
    }

    /// Whether it is paused.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Pauses it, or lets it go on.
    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
    }

    /// Whether it heads for the end on the side of its first waypoint.
    pub fn is_returning(&self) -> bool {
        self.returning
    }

    /// Its velocity in units a second; for an eased flyer, the mean over a leg.
    pub fn velocity(&self) -> Vec2 {
        let stands = self.paused || self.resting || self.is_wedged();
        let speed = if self.walks { self.pace } else { self.speed };
        if stands {
            Vec2::ZERO
        } else {
            self.heading().0 * speed
        }
    }

    /// How far the last step moved it. Add this to whatever rides on it.
    pub fn displacement(&self) -> Vec2 {
        self.displacement
    }

    /// Its two ends, as blocks have left them. A walker's both have the y of its first waypoint.
    pub fn ends(&self) -> [Vec2; 2] {
        self.ends.map(|along| self.point(along).as_vec2())
    }

    /// Gives it back the ends that it started with, as after a crate has been carried off.
    pub fn restore_ends(&mut self) {
        let ends = [0.0, self.span().length()];
        let ahead = self.ahead();
        if !self.resting && ends[ahead] != self.ends[ahead] {
            (self.leg_start, self.progress) = (self.flown(), 0.0);
        }
        self.ends = ends;
    }

    /// Reports a hit that the game's own physics found, with the patrol's own position at the
    /// contact and the normal that points from the obstacle to the patrol.
    ///
    /// It counts only if the patrol moves against the normal, so a floor or the same contact
    /// again does nothing. Returns whether it turned; the next step has the events.
    #[track_caller]
    pub fn report_contact(&mut self, position: impl Into<Vec2>, normal: impl Into<Vec2>) -> bool {
        let along = self.along(finite_point(position, "a contact"));
        let normal = finite_point(normal, "a normal").as_dvec2();
        let hit = !self.paused
            && !self.resting
            && normal.dot(self.unit) * self.sign() < -1e-3 * normal.length();
        if hit {
            self.ends[self.ahead()] = along.clamp(self.ends[0], self.ends[1]);
            self.reported = self.reported.saturating_add(1);
            self.turn();
        }
        hit
    }

    #[inline]
    pub(super) fn acceleration(&self) -> f32 {
        if self.accelerates {
            self.acceleration
        } else {
            self.speed
        }
    }

    pub(super) fn on_new_line(self) -> Self {
        let line = StateHasher::hash(&(self.from, self.unit.to_array(), self.half, self.walks));
        Self { line, ..self }
    }

    fn span(&self) -> DVec2 {
        let span = self.to.as_dvec2() - self.from.as_dvec2();
        DVec2::new(span.x, if self.walks { 0.0 } else { span.y })
    }
}
