//! Where a target will be, and when a shot can meet it.

use glam::{DVec2, Vec2};
use hecs::{Entity, World};
use path_core::PathSet;

use crate::behaviour::follow::Stretch;
use crate::check::{finite_point, not_negative, try_unit};
use crate::{Behaviours, Direction, Follow, Laps, NextPath, Pace, Parent, Position, SideOffset};

/// A search along a path that never ends gives up after so many pieces.
const MOST_STRETCHES: usize = 1 << 16;

/// Where a target will be if nothing changes, for aiming ahead of it.
///
/// ```
/// use ecs_motion::Trajectory;
///
/// let aim = Trajectory::straight([100.0, 0.0], [-30.0, 0.0]).intercept([0.0, 0.0], 10.0);
/// assert_eq!((aim.time, aim.point), (Some(2.5), [25.0, 0.0].into()));
/// ```
///
/// # Panics
/// Every method panics on a number or vector that is not finite, and on a negative speed or time.
#[derive(Clone, Copy, Debug)]
pub struct Trajectory<'a> {
    position: Vec2,
    velocity: Vec2,
    follower: Option<Follower<'a>>,
    inherited: Vec2,
    head_start: f32,
}

#[derive(Clone, Copy, Debug)]
struct Follower<'a> {
    follow: Follow,
    paths: &'a PathSet,
    pace: Pace,
    next: NextPath,
    laps: Option<Laps>,
    offset: SideOffset,
}

/// How to aim a shot. See [`Trajectory::intercept`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Intercept {
    /// The way to send it: +x if the point is where it starts.
    pub direction: Direction,
    /// Where they meet, or where the target is if they cannot.
    pub point: Vec2,
    /// The shot's seconds of flight, or `None` if they cannot meet.
    pub time: Option<f32>,
}

impl<'a> Trajectory<'a> {
    /// From a position, at a constant velocity.
    #[track_caller]
    pub fn straight(position: impl Into<Vec2>, velocity: impl Into<Vec2>) -> Self {
        Self {
            position: finite_point(position, "a target"),
            velocity: finite_point(velocity, "a velocity"),
            follower: None,
            inherited: Vec2::ZERO,
            head_start: 0.0,
        }
    }

    /// That of a follower, round the corners of its path, unless that has been removed.
    pub fn along(follow: Follow, paths: &'a PathSet) -> Option<Self> {
        let (pace, next, offset) = Default::default();
        let follower = Follower {
            follow,
            paths,
            pace,
            next,
            laps: None,
            offset,
        };
        Some(Self::straight(follow.position_in(paths, 0.0)?, Vec2::ZERO).with_follower(follower))
    }

    /// That of an entity with a position. A follower keeps to its path, with its pace, offset, laps
    /// and next path. Any other, and any child, keeps its [velocity](Behaviours::velocity).
    pub fn of(
        world: &World,
        entity: Entity,
        paths: &'a PathSet,
        behaviours: &Behaviours,
    ) -> Option<Self> {
        let found = world.entity(entity).ok()?;
        let position = Some(found.get::<&Position>()?.0).filter(|at| at.is_finite())?;
        let Some(follow) = found.get::<&Follow>().filter(|_| !found.has::<Parent>()) else {
            let velocity = behaviours.velocity(world, entity, paths);
            return velocity
                .is_finite()
                .then(|| Self::straight(position, velocity));
        };
        Some(
            Self::straight(position, Vec2::ZERO).with_follower(Follower {
                follow: *follow,
                paths,
                pace: found.get::<&Pace>().as_deref().copied().unwrap_or_default(),
                next: found
                    .get::<&NextPath>()
                    .as_deref()
                    .copied()
                    .unwrap_or_default(),
                laps: found.get::<&Laps>().as_deref().copied(),
                offset: found
                    .get::<&SideOffset>()
                    .as_deref()
                    .copied()
                    .unwrap_or_default(),
            }),
        )
    }

    fn with_follower(self, follower: Follower<'a>) -> Self {
        let velocity = follower.follow.velocity(follower.paths).unwrap_or_default();
        let moves = velocity * follower.pace.factor() != Vec2::ZERO;
        Self {
            follower: moves.then_some(follower),
            ..self
        }
    }

    /// For a shot that has this [`InheritedVelocity`](crate::InheritedVelocity) beside its speed.
    #[must_use]
    #[track_caller]
    pub fn with_inherited(mut self, velocity: impl Into<Vec2>) -> Self {
        self.inherited = finite_point(velocity, "a velocity");
        self
    }

    /// For a shot that left so many seconds ago, as one that is due inside a step has.
    #[must_use]
    #[track_caller]
    pub fn with_head_start(mut self, seconds: f32) -> Self {
        self.head_start = not_negative(seconds, "a head start");
        self
    }

    /// The earliest meeting with a shot that leaves a point at a constant speed. If there is none,
    /// it aims at the target and has no [`time`](Intercept::time).
    #[track_caller]
    pub fn intercept(&self, from: impl Into<Vec2>, speed: f32) -> Intercept {
        let mut shot = Shot {
            from: finite_point(from, "a shot's start").as_dvec2(),
            speed: f64::from(not_negative(speed, "a shot's speed")),
            drift: self.inherited.as_dvec2(),
            time: 0.0,
            head_start: f64::from(self.head_start),
            has_passed: false,
        };
        let meeting = match self.follower {
            Some(follower) => follower.meet(&mut shot),
            None => shot.meet(
                self.position.as_dvec2(),
                self.velocity.as_dvec2(),
                f64::INFINITY,
                false,
            ),
        };
        let meeting = meeting
            .filter(|(time, point)| point.as_vec2().is_finite() && (*time as f32).is_finite());
        let (time, point) = meeting.unwrap_or((0.0, self.position.as_dvec2()));
        let way = (point - shot.from - shot.drift * time).as_vec2();
        Intercept {
            direction: Direction(try_unit(way).unwrap_or(Vec2::X)),
            point: point.as_vec2(),
            time: meeting.map(|_| time as f32),
        }
    }
}

impl Follower<'_> {
    fn meet(&self, shot: &mut Shot) -> Option<(f64, DVec2)> {
        let speed = f64::from(self.pace.times(self.follow.speed()));
        let track = self.paths.path(self.follow.path(self.paths)?).track();
        let most = MOST_STRETCHES + 2 * track.count as usize;
        let mut end = DVec2::ZERO;
        for (count, stretch) in self
            .follow
            .stretches(self.paths, self.next, self.laps)
            .enumerate()
        {
            let Stretch {
                start,
                heading,
                length,
                after_jump,
            } = stretch;
            let start = start + self.offset.apply(Vec2::ZERO, heading).as_dvec2();
            let unit = heading.0.as_dvec2();
            let meeting = shot.meet(start, unit * speed, length / speed, after_jump);
            if meeting.is_some() || count == most {
                return meeting;
            }
            end = start + unit * length;
        }
        shot.meet(end, DVec2::ZERO, f64::INFINITY, false)
    }
}

/// All the places that a shot could be in: a circle that grows and drifts.
struct Shot {
    from: DVec2,
    speed: f64,
    drift: DVec2,
    /// The seconds of flight that have been searched.
    time: f64,
    /// The seconds by which the next stretch must be lengthened backward.
    head_start: f64,
    /// Whether the target has jumped into the circle.
    has_passed: bool,
}

impl Shot {
    /// Searches the next seconds, in which the target goes straight. Returns when and where they meet.
    fn meet(
        &mut self,
        start: DVec2,
        velocity: DVec2,
        seconds: f64,
        after_jump: bool,
    ) -> Option<(f64, DVec2)> {
        let earlier = std::mem::take(&mut self.head_start);
        let (start, seconds, began) = (start - velocity * earlier, seconds + earlier, self.time);
        self.time += seconds;
        let (offset, closing) = (
            start - self.from - self.drift * began,
            velocity - self.drift,
        );
        let radius = self.speed * began;
        // The roots of a t² + 2 b t + c, in the form that loses nothing when a is near 0.
        let a = closing.length_squared() - self.speed * self.speed;
        let b = offset.dot(closing) - radius * self.speed;
        let c = offset.length_squared() - radius * radius;
        self.has_passed = c < 0.0 && (self.has_passed || after_jump);
        let q = -(b + (b * b - a * c).sqrt().copysign(b));
        let at_once = if c <= 0.0 && !self.has_passed {
            0.0
        } else {
            f64::NAN
        };
        let roots = [at_once, q / a, c / q].into_iter();
        let time = roots
            .filter(|time| (0.0..=seconds).contains(time) && time.is_finite())
            .reduce(f64::min)?;
        Some((began + time, start + velocity * time))
    }
}
