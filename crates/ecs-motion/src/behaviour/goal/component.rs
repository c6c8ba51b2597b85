//! The goal as a user sees it, and one goal's step.

use std::num::NonZeroU64;

use glam::Vec2;
use hecs::Entity;
use path_core::impl_state_hash;
use path_core::internal::pow;

use super::arrive::Plan;
use super::corner::corner;
use super::passing::Carry;
use crate::batch::made_of_numbers;
use crate::check::{finite_point, not_negative, try_unit};
use crate::error::check_dt;
use crate::{Direction, EventKind, Heading, MotionError, Move2D, Position, Steering};

pub(super) const PAUSED: u32 = 1;
pub(super) const ARRIVE: u32 = 1 << 1;
/// Has not had a step yet, so it has not opened the throttle.
pub(super) const FRESH: u32 = 1 << 2;
pub(super) const LOST: u32 = 1 << 3;
pub(super) const ENTITY: u32 = 1 << 4;
/// Was within the radius at its last step.
pub(super) const INSIDE: u32 = 1 << 5;
pub(super) const CORNERS: u32 = 1 << 6;
pub(super) const FLEE: u32 = 1 << 31;

/// Squared distances in this range normalise well in f32.
pub(super) const NEAREST: f32 = 1e-30;
pub(super) const FURTHEST: f32 = 1e36;

/// Steers an entity toward or away from a point or another entity.
///
/// It sets the target of the entity's [`Steering`], and its [`Direction`] unless that follows the
/// heading. Without a [`Move2D`] it only aims, as a turret does. Seek and flee open the throttle
/// in their first step and then leave it to the game; arrive works it in every step.
///
/// # Panics
/// Every method panics on a number or point that is not finite, and on a negative radius.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Goal {
    pub(super) point: Vec2,
    /// Squared, and negative for none.
    pub(super) reach: f32,
    pub(super) flags: u32,
    /// The target entity's bits, the low half first, or zeros.
    entity: [u32; 2],
}

impl_state_hash!(Goal { point, reach, flags, entity => NonZeroU64::new(joined(*entity)) });
made_of_numbers!(Goal: point, reach, flags, entity);

impl Goal {
    /// Heads for a point at full throttle, and overshoots it.
    #[track_caller]
    pub fn seek(point: impl Into<Vec2>) -> Self {
        Self {
            point: finite_point(point, "a goal"),
            reach: -1.0,
            flags: FRESH,
            entity: [0; 2],
        }
    }

    /// Heads away from a point at full throttle.
    #[track_caller]
    pub fn flee(point: impl Into<Vec2>) -> Self {
        Self {
            flags: FRESH | FLEE,
            ..Self::seek(point)
        }
    }

    /// Heads for a point, and comes to rest within `radius` of it: short of it, and facing it.
    #[track_caller]
    pub fn arrive(point: impl Into<Vec2>, radius: f32) -> Self {
        Self {
            flags: ARRIVE,
            ..Self::seek(point).with_radius(radius)
        }
    }

    /// As [`seek`](Self::seek), toward another entity.
    pub fn seek_entity(target: Entity) -> Self {
        Self::seek(Vec2::ZERO).aimed_at(target)
    }

    /// As [`flee`](Self::flee), from another entity.
    pub fn flee_entity(target: Entity) -> Self {
        Self::flee(Vec2::ZERO).aimed_at(target)
    }

    /// As [`arrive`](Self::arrive), at another entity.
    #[track_caller]
    pub fn arrive_at_entity(target: Entity, radius: f32) -> Self {
        Self::arrive(Vec2::ZERO, radius).aimed_at(target)
    }

    fn aimed_at(mut self, target: Entity) -> Self {
        self.set_entity(target);
        self
    }

    /// Reports [`Arrived`](EventKind::Arrived) each time that a step finds the entity newly within
    /// this distance of the target, or takes a body right through it.
    #[must_use]
    #[track_caller]
    pub fn with_radius(mut self, radius: f32) -> Self {
        self.reach = not_negative(radius, "a goal's radius") * radius.abs();
        self
    }

    /// Makes a seeking body slow down and steer against its drift where it could not make the turn,
    /// so that it reaches a target which it would circle. It then works the throttle in every step.
    #[must_use]
    pub fn with_cornering(mut self) -> Self {
        self.flags |= CORNERS;
        self
    }

    /// The target point; for an entity, where it was at the start of the last step.
    pub fn point(&self) -> Vec2 {
        self.point
    }

    /// Makes a point the new target, at which it can arrive afresh.
    #[track_caller]
    pub fn set_point(&mut self, point: impl Into<Vec2>) {
        (self.point, self.entity) = (finite_point(point, "a goal"), [0; 2]);
        self.flags &= !(ENTITY | LOST | INSIDE);
    }

    /// Says that the target point has moved, as a cursor does. Unlike after
    /// [`set_point`](Self::set_point), an entity that stays within the radius does not arrive again.
    #[track_caller]
    pub fn move_point(&mut self, point: impl Into<Vec2>) {
        self.point = finite_point(point, "a goal");
    }

    /// The target entity, if the target is one.
    pub fn entity(&self) -> Option<Entity> {
        Entity::from_bits(self.entity_bits())
    }

    /// Makes an entity the target. Once that is gone or has no position, the goal reports
    /// [`TargetLost`](EventKind::TargetLost) and stops steering.
    pub fn set_entity(&mut self, target: Entity) {
        let bits = target.to_bits().get();
        if self.entity_bits() != bits {
            self.entity = [bits as u32, (bits >> 32) as u32];
            self.flags &= !INSIDE;
        }
        self.flags = self.flags & !LOST | ENTITY;
    }

    /// Whether the last step found the entity within the radius.
    pub fn has_arrived(&self) -> bool {
        self.flags & INSIDE != 0
    }

    /// Whether its target entity has gone.
    pub fn is_lost(&self) -> bool {
        self.flags & LOST != 0
    }

    /// Whether it is paused.
    pub fn is_paused(&self) -> bool {
        self.flags & PAUSED != 0
    }

    /// Leaves steering and throttle as they are, or takes them over again.
    pub fn set_paused(&mut self, paused: bool) {
        self.flags = self.flags & !PAUSED | u32::from(paused);
    }

    /// Steps this one goal toward its [`point`](Self::point), for engines that keep it in another
    /// ECS, with the same bits as [`Motion::step`](crate::Motion::step). Leave out the direction
    /// if it follows the heading. Its event goes to `report` with its time in the step.
    ///
    /// # Errors
    /// If `dt` is negative or not finite. Nothing changes then.
    pub fn advance(
        &mut self,
        position: Position,
        steering: Option<(&mut Steering, Heading)>,
        direction: Option<&mut Direction>,
        mover: Option<&mut Move2D>,
        dt: f32,
        mut report: impl FnMut(EventKind, f32),
    ) -> Result<(), MotionError> {
        let body = mover.map(|mover| (mover, Carry::default()));
        if let Some(time) = self.pursue(position, steering, direction, body, check_dt(dt)?, pow) {
            report(EventKind::Arrived, time);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn entity_bits(&self) -> u64 {
        joined(self.entity)
    }

    /// The entity that it is seeking in this step.
    #[inline]
    pub(crate) fn sought(&self) -> Option<Entity> {
        self.entity()
            .filter(|_| self.flags & (PAUSED | ARRIVE | LOST | FLEE) == 0)
    }

    pub(super) fn lose_target(&mut self) {
        self.flags = self.flags & !INSIDE | LOST;
    }

    /// Returns when in the step it arrives, if it does.
    pub(super) fn pursue(
        &mut self,
        position: Position,
        mut steering: Option<(&mut Steering, Heading)>,
        mut direction: Option<&mut Direction>,
        mut body: Option<(&mut Move2D, Carry)>,
        dt: f32,
        mut pow: impl FnMut(f32, f32) -> f32,
    ) -> Option<f32> {
        if self.is_paused() {
            return None;
        }
        let arriving = self.flags & ARRIVE != 0;
        if let Some((mover, _)) = body.as_mut().filter(|_| self.flags & (ARRIVE | FRESH) != 0) {
            mover.throttle = if arriving { 0.0 } else { 1.0 };
        }
        self.flags &= !FRESH;
        if self.is_lost() {
            return None;
        }
        let offset = self.point - position.0;
        // Thrust that follows the nose must wait for the turn.
        let nose = steering.as_ref().filter(|_| direction.is_none());
        let nose = nose.map(|(steering, heading)| (heading.0, steering.turn_rate()));
        let aim = match &mut body {
            _ if self.flags & FLEE != 0 => normalised(-offset),
            Some((mover, carry)) if self.flags & (ARRIVE | CORNERS) != 0 => {
                self.drive(offset, mover, *carry, nose, dt, &mut pow)
            }
            _ => normalised(offset),
        };
        if let Some(aim) = aim {
            steering
                .iter_mut()
                .for_each(|(steering, _)| steering.target = aim);
            direction.iter_mut().for_each(|direction| direction.0 = aim);
        }

        let thrust = || match (direction, steering) {
            (Some(direction), _) => *direction,
            (None, Some((steering, mut heading))) => {
                steering.turn(&mut heading, dt);
                heading.into()
            }
            (None, None) => Direction(aim.unwrap_or(Vec2::X)),
        };
        let arrival = match body {
            _ if offset.length_squared() <= self.reach => Some(0.0),
            Some((mover, carry)) if self.reach >= 0.0 && !arriving => {
                carry.passage(offset, self.reach, *mover, thrust, dt, pow)
            }
            _ => None,
        };
        let was_inside = self.has_arrived();
        self.flags = self.flags & !INSIDE | if arrival.is_some() { INSIDE } else { 0 };
        arrival.filter(|_| !was_inside)
    }

    /// Works the throttle of a body that arrives or corners, and returns the way to aim.
    #[inline]
    fn drive(
        &self,
        offset: Vec2,
        mover: &mut Move2D,
        carry: Carry,
        nose: Option<(Vec2, f32)>,
        dt: f32,
        pow: impl FnOnce(f32, f32) -> f32,
    ) -> Option<Vec2> {
        // To one that is hurried, all is so much nearer. A slowed one merely plans with room to spare.
        let hurry = carry.pace.factor().max(1.0);
        let (offset, reach) = (offset / hurry, self.reach / hurry / hurry);
        if self.flags & ARRIVE == 0
            && let Some(aim) = corner(offset, reach, mover, nose, carry.grips, dt)
        {
            return normalised(aim);
        }
        let rate = nose.map_or(f32::INFINITY, |(_, rate)| rate);
        let plan = Plan::of_one(
            offset,
            reach.max(0.0),
            mover,
            rate,
            pow(mover.damping, dt),
            dt,
        );
        let aim = normalised(plan.toward).filter(|_| plan.aims);
        mover.throttle = aim.map_or(0.0, |aim| plan.throttle(aim, nose.map(|(nose, _)| nose)));
        aim
    }
}

#[inline]
fn normalised(vector: Vec2) -> Option<Vec2> {
    match vector.length_squared() {
        squared if squared > NEAREST && squared < FURTHEST => Some(vector * (1.0 / squared.sqrt())),
        _ => try_unit(vector),
    }
}

#[inline]
fn joined([low, high]: [u32; 2]) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}
