//! One patrol's full step.

use std::hint::select_unpredictable;

use glam::{DVec2, Vec2};
use hecs::Entity;

use super::block::{SKIN, Sweep};
use crate::Easing;
use crate::behaviour::move2d::gain;
use crate::error::check_dt;
use crate::time::{overdue, time_in_step};
use crate::{EventKind, Heading, MotionError, Pace, Patrol, Position};

/// How far inside its range a walker is put at an end.
const INSET: f64 = 0.01;

/// What a step meets and tells.
struct Surroundings<F, R> {
    /// The step's length times the pace.
    dt: f32,
    pace: Pace,
    first_hit: F,
    report: R,
}

/// A pace that is held to a speed, as a [`Move2D`](crate::Move2D)'s is.
#[inline(always)]
pub(super) fn limited(pace: f32, speed: f32) -> f32 {
    let (squared, limit) = (pace * pace, speed * speed);
    pace * select_unpredictable(squared > limit, (limit / squared).sqrt(), 1.0)
}

impl Patrol {
    /// Steps this one patrol, for engines that keep it in another ECS, with the same bits as
    /// [`Motion::step`](crate::Motion::step). It meets no blocks: use
    /// [`report_contact`](Self::report_contact). Each event goes to `report` with its time in the
    /// step. Returns the way that it faces.
    ///
    /// # Errors
    /// If `dt` is negative or not finite. Nothing changes then.
    pub fn advance(
        &mut self,
        position: &mut Position,
        dt: f32,
        report: impl FnMut(EventKind, f32),
    ) -> Result<Heading, MotionError> {
        self.step(position, check_dt(dt)?, Pace::default(), |_| None, report);
        Ok(self.heading())
    }

    /// How far a walker is from the end ahead.
    #[inline(always)]
    pub(super) fn way_to_end(&self, position: Vec2) -> f64 {
        (self.ends[self.ahead()] - self.walked(position)) * self.sign()
    }

    /// A walker's speed after so many seconds of thrust, before it is [`limited`]. The seconds were
    /// multiplied by a pace, which is for distances only.
    #[inline(always)]
    pub(super) fn pushed(&self, seconds: f32, pace: Pace) -> f32 {
        let seconds = if pace.0 > 0.0 { seconds / pace.0 } else { 0.0 };
        self.pace + gain(self.acceleration(), seconds)
    }

    /// Moves a walker along x, as far as its ends and the blocks allow.
    pub(super) fn shove(
        &self,
        position: &mut Vec2,
        by: f32,
        first_hit: impl Fn(Sweep) -> Option<(f64, Entity)>,
    ) {
        let (sign, start) = (f64::from(by.signum()) * self.unit.x, self.walked(*position));
        let room = (self.ends[usize::from(sign > 0.0)] - start) * sign;
        let distance = f64::from(by.abs()).min(room);
        if distance > 0.0 {
            let sweep = Sweep {
                start: position.as_dvec2(),
                unit: self.unit * sign,
                distance,
                half: self.half,
            };
            let distance = first_hit(sweep).map_or(distance, |(contact, _)| contact);
            position.x += (sweep.unit.x * distance) as f32;
        }
    }

    #[inline(never)]
    pub(super) fn step(
        &mut self,
        position: &mut Position,
        dt: f32,
        pace: Pace,
        first_hit: impl Fn(Sweep) -> Option<(f64, Entity)>,
        mut report: impl FnMut(EventKind, f32),
    ) {
        for _ in 0..std::mem::take(&mut self.reported) {
            report(EventKind::Blocked { block: None }, 0.0);
            report(EventKind::Turned { count: 1 }, 0.0);
        }
        let mut around = Surroundings {
            dt: pace.times(dt),
            pace,
            first_hit,
            report: |kind, time| report(kind, pace.time_in(dt, time)),
        };
        let before = self.origin(*position);
        if self.walks {
            if !self.paused {
                self.walk(&mut position.0, &mut around);
            }
        } else {
            if !self.paused {
                self.fly(&mut around);
            }
            position.0 = self.point(self.flown()).as_vec2();
        }
        (self.at, self.displacement) = (position.0, position.0 - before);
    }

    /// The furthest that it can go in a step. Easing peaks at π/2 times the speed.
    #[inline]
    pub(super) fn most_travel(&self, dt: f32) -> f32 {
        select_unpredictable(self.easing == Easing::Linear, 1.001, 1.6) * self.speed * dt
    }

    /// Where a step starts. Only a walker takes that from its position.
    #[inline]
    pub(super) fn origin(&self, position: Position) -> Vec2 {
        if self.walks { position.0 } else { self.at }
    }

    #[inline]
    fn walk(
        &mut self,
        position: &mut Vec2,
        around: &mut Surroundings<
            impl Fn(Sweep) -> Option<(f64, Entity)>,
            impl FnMut(EventKind, f32),
        >,
    ) {
        let Some(left) = self.rest(f64::from(around.dt)) else {
            return;
        };
        let start = self.along(*position);
        let to_end = self.way_to_end(*position);
        if self.is_wedged() && to_end.abs() <= SKIN {
            return;
        }
        self.pace = limited(self.pushed(left as f32, around.pace), self.speed);
        let distance = f64::from(self.pace) * left;
        let hit = self.sweep(position.as_dvec2(), distance, to_end, &around.first_hit);
        let reached = hit.map_or(to_end, |(contact, _)| contact);
        let turns = distance >= reached && (distance > 0.0 || reached < 0.0);
        if !turns {
            position.x += (self.unit.x * self.sign() * distance) as f32;
            return;
        }
        let after = if reached > 0.0 {
            left * (1.0 - reached / distance)
        } else {
            left
        };
        let time = time_in_step(around.dt, after);
        let mut stop = self.ends[self.ahead()];
        if let Some((contact, block)) = hit {
            stop = start + contact * self.sign();
            self.shorten(stop);
            (around.report)(EventKind::Blocked { block: Some(block) }, time);
        }
        self.turn();
        (around.report)(EventKind::Turned { count: 1 }, time);
        let room = 0.5 * (self.ends[1] - self.ends[0]);
        position.x = self
            .point(stop + self.sign() * if room < INSET { room } else { INSET })
            .x as f32;
        // The rest of the step counts toward a dwell; only the distance is dropped.
        self.rest(after);
    }

    #[inline]
    fn fly(
        &mut self,
        around: &mut Surroundings<
            impl Fn(Sweep) -> Option<(f64, Entity)>,
            impl FnMut(EventKind, f32),
        >,
    ) {
        let speed = f64::from(self.speed);
        let mut left = f64::from(around.dt);
        let mut free_legs: u32 = 0;
        while let Some(rested) = self.rest(left) {
            let (start, end) = (self.flown(), self.ends[self.ahead()]);
            let leg = (end - self.leg_start).abs();
            let before = self.progress;
            if speed * rested == 0.0 || self.is_wedged() {
                return;
            }
            self.progress += speed * rested;
            let beyond = overdue(self.progress, leg);
            let distance = (if beyond.is_some() { end } else { self.flown() } - start).abs();
            let hit = self.sweep(
                self.point(start),
                distance,
                (end - start).abs(),
                &around.first_hit,
            );
            if let Some((contact, block)) = hit {
                let stop = start + contact * self.sign();
                let reached = leg
                    * self
                        .easing
                        .time_to_cover((stop - self.leg_start).abs() / leg);
                left = (rested - (reached - before) / speed).clamp(0.0, rested);
                self.shorten(stop);
                (around.report)(
                    EventKind::Blocked { block: Some(block) },
                    time_in_step(around.dt, left),
                );
                free_legs = 0;
            } else if let Some(beyond) = beyond {
                left = beyond / speed;
                free_legs += 1;
            } else {
                return;
            }
            self.turn();
            // By now both ways are known to be free, so whole round trips can be skipped.
            let mut count: f64 = 1.0;
            if free_legs >= 3 && !self.is_wedged() {
                let trip = 2.0 * ((self.ends[1] - self.ends[0]) / speed + f64::from(self.dwell));
                count += 2.0 * (left - left % trip) / trip + 0.5;
                left %= trip;
            }
            (around.report)(
                EventKind::Turned {
                    count: count as u32,
                },
                time_in_step(around.dt, left),
            );
        }
    }

    /// The first block within `distance`. One that only touches the end is how the end came about.
    #[inline]
    fn sweep(
        &self,
        start: DVec2,
        distance: f64,
        to_end: f64,
        first_hit: impl Fn(Sweep) -> Option<(f64, Entity)>,
    ) -> Option<(f64, Entity)> {
        let distance = if distance < to_end { distance } else { to_end };
        let sweep = Sweep {
            start,
            unit: self.unit * self.sign(),
            distance,
            half: self.half,
        };
        (distance > 0.0)
            .then(|| first_hit(sweep))?
            .filter(|&(contact, _)| contact < to_end - SKIN)
    }

    /// Makes a contact the end ahead. A walker that met it outside its range gets a range there.
    fn shorten(&mut self, contact: f64) {
        let (ahead, behind) = (self.ahead(), 1 - self.ahead());
        self.ends[ahead] = contact;
        if self.ends[0] > self.ends[1] {
            self.ends[behind] = contact;
        }
    }

    /// Starts the leg back from the end ahead.
    pub(super) fn turn(&mut self) {
        self.leg_start = self.ends[self.ahead()];
        (self.progress, self.pace) = (0.0, 0.0);
        (self.returning, self.resting) = (!self.returning, self.dwell > 0.0);
    }

    /// Spends time on a dwell. Returns what is left once it is over.
    #[inline]
    fn rest(&mut self, seconds: f64) -> Option<f64> {
        if !self.resting {
            return Some(seconds);
        }
        self.progress += seconds;
        let left = overdue(self.progress, f64::from(self.dwell))?;
        (self.resting, self.progress) = (false, 0.0);
        Some(left)
    }

    /// Where a flyer is.
    #[inline]
    pub(super) fn flown(&self) -> f64 {
        if self.resting {
            self.leg_start
        } else if self.easing == Easing::Linear {
            self.leg_start + self.progress * self.sign()
        } else {
            self.eased(self.progress)
        }
    }

    #[inline(never)]
    pub(super) fn eased(&self, progress: f64) -> f64 {
        if progress == 0.0 {
            return self.leg_start;
        }
        let leg = self.ends[self.ahead()] - self.leg_start;
        self.leg_start + leg * self.easing.covered(progress / leg.abs())
    }

    #[inline]
    pub(super) fn is_wedged(&self) -> bool {
        self.ends[1] - self.ends[0] <= SKIN
    }

    /// The index of the end that it heads for.
    #[inline]
    pub(super) fn ahead(&self) -> usize {
        usize::from(!self.returning)
    }

    #[inline]
    pub(super) fn sign(&self) -> f64 {
        // From a table, since a branch on it would be mispredicted for every other patrol.
        const SIGNS: &[f64; 2] = &[-1.0, 1.0];
        SIGNS[self.ahead()]
    }

    #[inline]
    pub(super) fn point(&self, along: f64) -> DVec2 {
        self.from.as_dvec2() + self.unit * along
    }

    /// Where a walker is.
    #[inline]
    pub(super) fn walked(&self, position: Vec2) -> f64 {
        (f64::from(position.x) - f64::from(self.from.x)) * self.unit.x
    }

    #[inline]
    pub(super) fn along(&self, point: Vec2) -> f64 {
        if self.walks {
            self.walked(point)
        } else {
            (point.as_dvec2() - self.from.as_dvec2()).dot(self.unit)
        }
    }

    #[inline]
    pub(super) fn heading(&self) -> Heading {
        // Adding 0 turns -0 into 0, so that facing -x is an angle of π and never -π.
        Heading((self.unit * self.sign() + 0.0).as_vec2())
    }
}
