//! Where spawned entities start.

use std::f32::consts::TAU;
use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use ecs_motion::internal::{finite, finite_point, not_negative};
use ecs_motion::{Heading, PathId, PathSet, StateHash, StateHasher, Vec2, World};

use crate::hashing::IfAny;
use crate::{Cursor, Emitter, InitError, Random};

/// Gives each spawned entity its position.
///
/// If the spawn has a [`Source`](crate::Source), a shape is in that source's frame: moved to its
/// position and turned by its heading. A path stays where it is.
///
/// Points, lines, rings, arcs and paths spread a batch evenly, unless they are
/// [`scattered`](Self::scattered). A batch of one stands in the middle, or at the start of a ring
/// or closed path. Boxes and discs always scatter.
///
/// # Panics
/// Every method panics on a number or point that is not finite, and on a negative radius or size.
#[derive(Clone, Debug, PartialEq)]
pub struct Placer {
    pub(crate) center: Vec2,
    pub(crate) shape: Shape,
    pub(crate) scattered: bool,
    pub(crate) test: Option<Test>,
}

type Accepts = dyn Fn(Vec2, &World) -> bool + Send + Sync;

/// The game's word on each place, and how many to try.
pub(crate) struct Test(AssertUnwindSafe<Arc<Accepts>>, u32);

impl Test {
    #[inline(never)]
    fn first_accepted(
        &self,
        world: &World,
        mut pick: impl FnMut(u32) -> Result<(Vec2, Vec2), InitError>,
    ) -> Result<(Vec2, Vec2), InitError> {
        for nth in 0..self.1 {
            let found = pick(nth)?;
            if (self.0)(found.0, world) {
                return Ok(found);
            }
        }
        Err(InitError::NoPlace { tries: self.1 })
    }
}

impl Clone for Test {
    fn clone(&self) -> Self {
        Self(AssertUnwindSafe(Arc::clone(&self.0)), self.1)
    }
}

impl PartialEq for Test {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) && self.1 == other.1
    }
}

impl fmt::Debug for Test {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Test({} tries)", self.1)
    }
}

/// Around the placer's centre, where it has no points of its own.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Shape {
    Emitter,
    Points(Arc<[Vec2]>),
    Line(Vec2, Vec2),
    Ring(f32),
    Arc { radius: f32, start: f32, sweep: f32 },
    Rectangle(Vec2),
    Disc(f32),
    Path(PathId),
}

impl Placer {
    #[track_caller]
    fn new(center: impl Into<Vec2>, shape: Shape) -> Self {
        Self {
            center: finite_point(center, "a placer's point"),
            shape,
            scattered: false,
            test: None,
        }
    }

    /// At one point.
    #[track_caller]
    pub fn point(point: impl Into<Vec2>) -> Self {
        Self::points([point])
    }

    /// At each of the points in turn, by spawn number.
    ///
    /// # Panics
    /// If there are none.
    #[track_caller]
    pub fn points(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        let points: Arc<[Vec2]> = points.into_iter().map(Into::into).collect();
        assert!(!points.is_empty(), "a placer needs at least one point");
        let share = 1.0 / points.len() as f32;
        let center = points
            .iter()
            .fold(Vec2::ZERO, |sum, &point| sum + point * share);
        Self::new(center, Shape::Points(points))
    }

    /// On the emitter. A spawn with no source then fails.
    pub fn emitter() -> Self {
        Self::new(Vec2::ZERO, Shape::Emitter)
    }

    /// Along a line, ends included.
    #[track_caller]
    pub fn line(from: impl Into<Vec2>, to: impl Into<Vec2>) -> Self {
        let (from, to): (Vec2, Vec2) = (from.into(), to.into());
        Self::new(from * 0.5 + to * 0.5, Shape::Line(from, to))
    }

    /// Around a circle, from +x toward +y.
    #[track_caller]
    pub fn ring(center: impl Into<Vec2>, radius: f32) -> Self {
        Self::new(center, Shape::Ring(not_negative(radius, "a radius")))
    }

    /// Along an arc from the angle `start` through `sweep`, in radians, ends included.
    #[track_caller]
    pub fn arc(center: impl Into<Vec2>, radius: f32, start: f32, sweep: f32) -> Self {
        let shape = Shape::Arc {
            radius: not_negative(radius, "a radius"),
            start: finite(start, "an angle") % TAU,
            sweep: finite(sweep, "an angle"),
        };
        Self::new(center, shape)
    }

    /// Anywhere in a box of this full width and height.
    #[track_caller]
    pub fn rectangle(center: impl Into<Vec2>, size: impl Into<Vec2>) -> Self {
        let size: Vec2 = size.into();
        Self::new(
            center,
            Shape::Rectangle(Vec2::new(
                not_negative(size.x, "a size"),
                not_negative(size.y, "a size"),
            )),
        )
    }

    /// Anywhere in a disc, evenly by area.
    #[track_caller]
    pub fn disc(center: impl Into<Vec2>, radius: f32) -> Self {
        Self::new(center, Shape::Disc(not_negative(radius, "a radius")))
    }

    /// Along a path. To start followers there, use [`FollowPath`](crate::FollowPath).
    pub fn along_path(path: PathId) -> Self {
        Self::new(Vec2::ZERO, Shape::Path(path))
    }

    /// Picks places at random, in place of spreading a batch evenly.
    #[must_use]
    pub fn scattered(mut self) -> Self {
        self.scattered = true;
        self
    }

    /// Takes only the places that a test accepts, such as those outside walls. After the usual
    /// place it tries random ones on its shape. An entity that finds none in so many tries stays
    /// pending, with [`InitError::NoPlace`].
    ///
    /// For equal results, the test must go by nothing but the point and the world.
    ///
    /// # Panics
    /// If `tries` is 0.
    #[must_use]
    #[track_caller]
    pub fn with_test(
        mut self,
        tries: u32,
        accepts: impl Fn(Vec2, &World) -> bool + Send + Sync + 'static,
    ) -> Self {
        assert!(tries > 0, "a placer needs at least one try");
        self.test = Some(Test(AssertUnwindSafe(Arc::new(accepts)), tries));
        self
    }

    /// The entity's position, and the middle of the shape.
    #[inline]
    pub(crate) fn place(
        &self,
        cursor: Cursor,
        random: &mut Random,
        (world, paths): (&World, &PathSet),
        emitter: Option<Emitter>,
    ) -> Result<(Vec2, Vec2), InitError> {
        match &self.test {
            None => self.pick(cursor, self.scattered, random, paths, emitter),
            Some(test) => test.first_accepted(world, move |nth| {
                self.pick(cursor, self.scattered || nth > 0, random, paths, emitter)
            }),
        }
    }

    #[inline(always)]
    fn pick(
        &self,
        cursor: Cursor,
        scattered: bool,
        random: &mut Random,
        paths: &PathSet,
        emitter: Option<Emitter>,
    ) -> Result<(Vec2, Vec2), InitError> {
        let mut share = |closed| share_of(cursor, closed, scattered.then_some(&mut *random));
        let on_circle = |radius, angle| self.center + Heading::from_angle(angle).vector() * radius;
        let local = match self.shape {
            Shape::Emitter => emitter.map(|_| Vec2::ZERO).ok_or(InitError::NoEmitter)?,
            Shape::Points(ref points) if scattered => {
                points[random.below(points.len() as u32) as usize]
            }
            Shape::Points(ref points) => points[(cursor.number % points.len() as u64) as usize],
            Shape::Line(from, to) => from + (to - from) * share(false),
            Shape::Ring(radius) => on_circle(radius, TAU * share(true)),
            Shape::Arc {
                radius,
                start,
                sweep,
            } => on_circle(radius, start + sweep * share(false)),
            Shape::Rectangle(size) => {
                self.center + size * (Vec2::new(random.unit(), random.unit()) - 0.5)
            }
            Shape::Disc(radius) => self.center + random.in_disc() * radius,
            Shape::Path(id) => {
                let path = paths.get(id).ok_or(InitError::PathRemoved)?;
                let bounds = path.bounds();
                return Ok((
                    path.position_at(path.length() * share(path.is_closed())),
                    (bounds.min + bounds.max) * 0.5,
                ));
            }
        };
        Ok(emitter.map_or((local, self.center), |frame| {
            (frame.to_world(local), frame.to_world(self.center))
        }))
    }
}

/// How far along a shape an entity stands, from 0 to 1: at random if there is a generator.
pub(crate) fn share_of(cursor: Cursor, closed: bool, random: Option<&mut Random>) -> f32 {
    match random {
        Some(random) => random.unit(),
        None if closed => cursor.around(),
        None => cursor.fraction(),
    }
}

impl StateHash for Placer {
    fn hash_state(&self, hasher: &mut StateHasher) {
        let tries = IfAny(0, self.test.as_ref().map(|test| test.1));
        (self.center, self.scattered, tries).hash_state(hasher);
        match &self.shape {
            Shape::Emitter => 0_u8.hash_state(hasher),
            Shape::Points(points) => (1_u8, points).hash_state(hasher),
            Shape::Line(from, to) => (2_u8, from, to).hash_state(hasher),
            Shape::Ring(radius) => (3_u8, radius).hash_state(hasher),
            Shape::Arc {
                radius,
                start,
                sweep,
            } => (4_u8, radius, start, sweep).hash_state(hasher),
            Shape::Rectangle(size) => (5_u8, size).hash_state(hasher),
            Shape::Disc(radius) => (6_u8, radius).hash_state(hasher),
            Shape::Path(path) => (7_u8, path).hash_state(hasher),
        }
    }
}
