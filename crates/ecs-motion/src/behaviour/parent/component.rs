//! The link to a parent as a user sees it, and one child's pose.

use glam::Vec2;
use hecs::{Entity, EntityRef, World};
use path_core::impl_state_hash;

use super::Frame;
use crate::check::{finite_point, unit};
use crate::{Heading, MotionError, Placement, Steering, TurnArc};

pub(super) const TURNS: u32 = 1;
/// It has never been put into its parent's frame.
pub(super) const FRESH: u32 = 1 << 1;
pub(super) const LOST: u32 = 1 << 2;
/// Its own behaviour has jumped since it was last composed.
pub(super) const JUMPED: u32 = 1 << 3;

/// Makes an entity the child of another: its fixed place, or the path of its [`Follow`](crate::Follow)
/// or [`Shuttle`](crate::Shuttle), is in that one's frame. Children can have children.
///
/// The frame is the parent's position, and its heading or else its direction. A child's own
/// [`Position`](crate::Position) and [`Heading`] are the world's, and are only outputs. With a
/// [`Steering`], it faces its target if it has one, and is otherwise carried round.
///
/// Once the parent is gone, the child reports [`ParentLost`](crate::EventKind::ParentLost), and the
/// frame stays where it last was. See also [`Motion::attach`](crate::Motion::attach).
///
/// ```
/// use ecs_motion::*;
///
/// let (mut world, paths, mut motion) = (World::new(), PathSet::new(), Motion::new());
/// let carrier = world.spawn((Position([5.0, 5.0].into()), Heading::new([0.0, 1.0])));
/// let scout = world.spawn((Position::default(), Parent::new(carrier).with_place([3.0, 0.0])));
/// motion.step(&mut world, &paths, 0.1)?;
/// assert_eq!(world.get::<&Position>(scout).unwrap().0, [5.0, 8.0].into());
/// # Ok::<(), MotionError>(())
/// ```
///
/// # Panics
/// Every method panics on a vector that is not finite, and on a direction that is zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parent {
    entity: Entity,
    pub(super) place: Vec2,
    pub(super) facing: Vec2,
    /// The frame that it was last put into.
    pub(super) frame: Frame,
    pub(super) flags: u32,
}

impl_state_hash!(Parent {
    entity,
    place,
    facing,
    frame,
    flags
});

/// A child's steering, its heading in the world, and its arc.
pub(crate) type Steered<'a> = (&'a Steering, Heading, Option<&'a TurnArc>);

/// What has come of putting a child into a frame.
#[derive(Clone, Copy)]
pub(crate) struct Carried {
    pub(crate) is_first: bool,
    pub(crate) has_jumped: bool,
    pub(crate) is_newly_lost: bool,
}

impl From<Entity> for Parent {
    fn from(entity: Entity) -> Self {
        Self::new(entity)
    }
}

impl Parent {
    /// On this entity, facing its way and turning with it.
    pub fn new(entity: Entity) -> Self {
        Self {
            entity,
            place: Vec2::ZERO,
            facing: Vec2::X,
            frame: Frame::WORLD,
            flags: TURNS | FRESH,
        }
    }

    /// As [`set_place`](Self::set_place).
    #[must_use]
    #[track_caller]
    pub fn with_place(mut self, place: impl Into<Vec2>) -> Self {
        self.set_place(place);
        self
    }

    /// As [`set_facing`](Self::set_facing).
    #[must_use]
    #[track_caller]
    pub fn with_facing(mut self, direction: impl Into<Vec2>) -> Self {
        self.set_facing(direction);
        self
    }

    /// In a frame that turns with the parent, or in one that only moves with it.
    #[must_use]
    pub fn with_turning(mut self, turns: bool) -> Self {
        self.flags = self.flags & !TURNS | u32::from(turns);
        self
    }

    /// The parent.
    #[inline]
    pub fn entity(&self) -> Entity {
        self.entity
    }

    /// Where the child is in the parent's frame, in which the parent faces +x.
    pub fn place(&self) -> Vec2 {
        self.place
    }

    /// Moves the child within the frame. A path's next step moves it back.
    #[track_caller]
    pub fn set_place(&mut self, place: impl Into<Vec2>) {
        self.place = finite_point(place, "a child's place");
    }

    /// The unit vector that a child with no steering faces along, in the parent's frame.
    pub fn facing(&self) -> Vec2 {
        self.facing
    }

    /// Turns a child with no steering to a vector of any length, in the parent's frame.
    #[track_caller]
    pub fn set_facing(&mut self, direction: impl Into<Vec2>) {
        self.facing = unit(direction.into(), "a child's facing");
    }

    /// Whether its frame turns with the parent.
    #[inline]
    pub fn turns(&self) -> bool {
        self.flags & TURNS != 0
    }

    /// Whether the parent was gone, or had no position, when it was last looked for.
    pub fn is_lost(&self) -> bool {
        self.flags & LOST != 0
    }

    #[inline]
    pub(crate) fn frame(&self) -> Frame {
        self.frame
    }

    /// Returns the frame in which it has jumped, unless it has not had one yet.
    pub(super) fn note_jump(&mut self) -> Option<Frame> {
        self.flags |= JUMPED;
        (self.flags & FRESH == 0).then_some(self.frame)
    }

    /// Its frame, given the parent's own. With none, a child that stands at `position` stays.
    #[inline(always)]
    pub(crate) fn frame_in(&self, parent: Option<Frame>, position: Vec2) -> Frame {
        match parent {
            Some(frame) if self.turns() => frame,
            Some(Frame { origin, .. }) => Frame {
                origin,
                ..Frame::WORLD
            },
            None if self.flags & FRESH == 0 => self.frame,
            None => Frame {
                origin: position - self.place,
                ..Frame::WORLD
            },
        }
    }

    /// The child's own frame, when it is put into this one.
    #[inline(always)]
    pub(crate) fn pose(&self, frame: Frame, steered: Option<Steered<'_>>) -> Frame {
        let axis = match steered {
            None => frame.vector(self.facing),
            Some((steering, Heading(mut own), arc)) => {
                if !steering.aims() && self.flags & FRESH == 0 && frame.axis != self.frame.axis {
                    own = frame.vector(self.frame.own_vector(own)).normalize_or(own);
                }
                arc.map_or(own, |arc| arc.hold(own, frame))
            }
        };
        Frame {
            origin: frame.point(self.place),
            axis,
        }
    }

    /// Puts a child with no steering into its parent's frame
    /// and returns its own, unless there is something to report.
    #[inline(always)]
    pub(crate) fn carry_on(&mut self, parent: Frame) -> Option<Frame> {
        (self.flags & !TURNS == 0).then(|| {
            self.frame = self.frame_in(Some(parent), Vec2::ZERO);
            self.pose(self.frame, None)
        })
    }

    /// Notes that it has been put into a frame.
    #[inline(always)]
    pub(crate) fn enter(&mut self, frame: Frame, is_lost: bool) -> Carried {
        let before = self.flags;
        (self.frame, self.flags) = (frame, before & TURNS | if is_lost { LOST } else { 0 });
        Carried {
            is_first: before & FRESH != 0,
            has_jumped: before & (FRESH | JUMPED) != 0,
            is_newly_lost: is_lost && before & LOST == 0,
        }
    }

    /// Its frame as the parent stands now.
    fn frame_now(&self, world: &World) -> Result<Frame, MotionError> {
        let entity = self.entity;
        let found = (world.entity(entity)).or(Err(MotionError::NoSuchEntity { entity }))?;
        let frame = Frame::of(found).ok_or(MotionError::NoPosition { entity })?;
        Ok(self.frame_in(Some(frame), Vec2::ZERO))
    }

    /// With the place and facing that leave an entity as it stands.
    pub(crate) fn keeping(
        mut self,
        child: EntityRef<'_>,
        world: &World,
    ) -> Result<Self, MotionError> {
        let frame = self.frame_now(world)?;
        let entity = child.entity();
        let own = Frame::of(child).ok_or(MotionError::NoPosition { entity })?;
        self.place = frame.own_vector(own.origin - frame.origin);
        self.facing = frame.own_vector(own.axis).normalize_or(Vec2::X);
        self.enter(frame, false);
        Ok(self)
    }

    /// No part of the API. Takes a placement in the parent's frame, and turns it into the world's.
    #[doc(hidden)]
    pub fn settle(
        &mut self,
        world: &World,
        placement: &mut Placement<'_>,
    ) -> Result<(), MotionError> {
        let frame = self.frame_now(world)?;
        self.place = placement.position;
        self.facing = placement.heading.map_or(self.facing, Heading::vector);
        self.enter(frame, false);
        let pose = self.pose(frame, None);
        (placement.position, placement.heading) = (pose.origin, Some(Heading(pose.axis)));
        Ok(())
    }
}
