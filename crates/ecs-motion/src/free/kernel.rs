//! The vector kernels of free motion, each the twin of a component's scalar step.
//!
//! Each takes a block of groups of eight rows, and returns a bit for each group that it has left
//! untouched for the scalar code. The lanes hold the rows 0 1 4 5 2 3 6 7.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x8, mask32x8, u32x8};
use glam::Vec2;

use super::goal::{ENTITY, FLEE, FURTHEST, INSIDE, NEAREST};
use super::move2d::{ABOVE, Dampings, INSTANT, MOST_GAIN, PAUSED, TINY};
use super::steering::{HALF_TURN_SINE, SMALL_TURN, SPINNING, rotated, series};
use crate::lanes::{LANES, backs, each, evens, fronts, is_negative, join, odds, zip_high, zip_low};
use crate::{Direction, Goal, Heading, InheritedVelocity, Move2D, Position, Steering};

/// The groups in a block, whose columns stay in the first-level cache from one kernel to the next.
pub(super) const GROUPS: usize = 32;

/// Vectors that wait for their scale, a group in each entry.
///
/// A root and a division take some 30 cycles. Applying their results in a second loop keeps the
/// instructions that wait for them from filling the processor's queues.
#[derive(Clone, Debug, Default)]
#[repr(align(32))]
pub(crate) struct Unscaled([[[f32; LANES]; 3]; GROUPS]);

impl Unscaled {
    #[inline(always)]
    fn put<S: Simd>(&mut self, group: usize, vectors: Xy<S>, scale: f32x8<S>) {
        self.0[group % GROUPS] = [vectors.0.to_array(), vectors.1.to_array(), scale.to_array()];
    }

    #[inline(always)]
    fn scaled<S: Simd>(&self, simd: S, group: usize) -> Xy<S> {
        let [x, y, scale]: [[f32; LANES]; 3] = self.0[group % GROUPS];
        Xy(x.simd_into(simd), y.simd_into(simd)).times(scale.simd_into(simd))
    }
}

/// Eight vectors: their x, and their y.
#[derive(Clone, Copy)]
struct Xy<S: Simd>(f32x8<S>, f32x8<S>);

impl<S: Simd> Xy<S> {
    #[inline(always)]
    fn load<T: Copy>(simd: S, rows: &[T; LANES], vector: impl Fn(T) -> Vec2) -> Self {
        let [low, high]: [[f32; 8]; 2] =
            bytemuck::cast(each(*rows, |row: T| vector(row).to_array()));
        Self::from_pairs(low.simd_into(simd), high.simd_into(simd))
    }

    #[inline(always)]
    fn from_pairs(low: f32x8<S>, high: f32x8<S>) -> Self {
        Self(evens(low, high), odds(low, high))
    }

    #[inline(always)]
    fn store<T>(self, rows: &mut [T; LANES], vector: impl Fn(&mut T) -> &mut Vec2) {
        // As whole words, or the compiler stores x and y apart.
        let pairs: [u64; LANES] = bytemuck::cast([
            zip_low(self.0, self.1).to_array(),
            zip_high(self.0, self.1).to_array(),
        ]);
        for (row, pair) in rows.iter_mut().zip(pairs) {
            let numbers: &mut [f32; 2] = vector(row).as_mut();
            bytemuck::bytes_of_mut(numbers).copy_from_slice(&pair.to_ne_bytes());
        }
    }

    #[inline(always)]
    fn dot(self, other: Self) -> f32x8<S> {
        self.0 * other.0 + self.1 * other.1
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }

    #[inline(always)]
    fn times(self, factor: f32x8<S>) -> Self {
        Self(self.0 * factor, self.1 * factor)
    }

    #[inline(always)]
    fn or_where(self, lanes: mask32x8<S>, other: Self) -> Self {
        Self(lanes.select(other.0, self.0), lanes.select(other.1, self.1))
    }
}

/// Four adjacent fields of eight rows, as two pairs of vectors.
#[inline(always)]
fn load_fields<S: Simd, T>(
    simd: S,
    rows: &[T; LANES],
    fields: impl Fn(&T) -> [f32; 4],
) -> [Xy<S>; 2] {
    let a: f32x8<S> = join(simd, fields(&rows[0]), fields(&rows[2]));
    let b: f32x8<S> = join(simd, fields(&rows[1]), fields(&rows[3]));
    let c: f32x8<S> = join(simd, fields(&rows[4]), fields(&rows[6]));
    let d: f32x8<S> = join(simd, fields(&rows[5]), fields(&rows[7]));
    [
        Xy::from_pairs(fronts(a, b), fronts(c, d)),
        Xy::from_pairs(backs(a, b), backs(c, d)),
    ]
}

#[inline(always)]
fn words(vector: Vec2, number: f32, flags: u32) -> [f32; 4] {
    [vector.x, vector.y, number, f32::from_bits(flags)]
}

/// The columns that goals read and write.
pub(super) struct Aims<'a> {
    pub(super) goals: &'a [[Goal; LANES]],
    pub(super) positions: &'a [[Position; LANES]],
    pub(super) steerings: Option<&'a mut [[Steering; LANES]]>,
    pub(super) directions: Option<&'a mut [[Direction; LANES]]>,
}

/// Seeks and flees in the given groups. Goals toward entities are left unless they are `located`.
#[inline(always)]
pub(super) fn aim<S: Simd>(
    simd: S,
    mut aims: Aims<'_>,
    groups: u64,
    located: bool,
    unscaled: &mut Unscaled,
) -> u64 {
    let watched: u32 = !(FLEE | if located { ENTITY } else { 0 });
    let mut left: u64 = 0;
    for (group, (goals, positions)) in aims.goals.iter().zip(aims.positions).enumerate() {
        if groups >> group & 1 == 0 {
            continue;
        }
        let [point, Xy(reach, flags)]: [Xy<S>; 2] = load_fields(simd, goals, |goal: &Goal| {
            words(goal.point, goal.reach, goal.flags)
        });
        let flags: u32x8<S> = flags.to_bits();
        let position: Xy<S> = Xy::load(simd, positions, |position: Position| position.0);
        let offset: Xy<S> = Xy(point.0 - position.0, point.1 - position.1);
        let squared: f32x8<S> = offset.dot(offset);
        let inside: u32x8<S> = squared.simd_le(reach).to_vector().cast_unsigned() & INSIDE;
        let usual: mask32x8<S> = (flags & watched).simd_eq(inside)
            & squared.simd_gt(NEAREST)
            & squared.simd_lt(FURTHEST);
        if usual.any_false() {
            left |= 1 << group;
            continue;
        }
        unscaled.put(
            group,
            offset,
            (flags & FLEE | 1.0_f32.to_bits()).bitcast::<f32x8<S>>() / squared.sqrt(),
        );
    }
    for group in 0..aims.goals.len() {
        if (groups & !left) >> group & 1 == 0 {
            continue;
        }
        let aim: Xy<S> = unscaled.scaled(simd, group);
        if let Some(steerings) = &mut aims.steerings {
            aim.store(&mut steerings[group], |steering: &mut Steering| {
                &mut steering.target
            });
        }
        if let Some(directions) = &mut aims.directions {
            aim.store(&mut directions[group], |direction: &mut Direction| {
                &mut direction.0
            });
        }
    }
    left
}

/// Small turns toward a target, and small spins.
#[inline(always)]
pub(super) fn turn<S: Simd>(
    simd: S,
    steerings: &[[Steering; LANES]],
    headings: &mut [[Heading; LANES]],
    dt: f32,
) -> u64 {
    let mut left: u64 = 0;
    for (group, (steerings, headings)) in steerings.iter().zip(headings).enumerate() {
        let [to, Xy(rate, flags)]: [Xy<S>; 2] =
            load_fields(simd, steerings, |steering: &Steering| {
                words(steering.target, steering.rate, steering.flags)
            });
        let flags: u32x8<S> = flags.to_bits();
        let spinning: mask32x8<S> = is_negative(flags);
        let angle: f32x8<S> = rate * dt;
        let aimed: mask32x8<S> = (to.0.to_bits() | to.1.to_bits() | flags).simd_ne(0);
        if ((flags & !SPINNING).simd_eq(0) & angle.abs().simd_le(SMALL_TURN) & aimed).any_false() {
            left |= 1 << group;
            continue;
        }
        let (sin, cos): (f32x8<S>, f32x8<S>) = series!(angle);
        let from: Xy<S> = Xy::load(simd, headings, |heading: Heading| heading.0);
        let (dot, cross): (f32x8<S>, f32x8<S>) = (from.dot(to), from.0 * to.1 - from.1 * to.0);
        let reached: mask32x8<S> = dot.simd_gt(0.0) & cross.abs().simd_le(sin) & !spinning;
        let edge: f32x8<S> = dot
            .simd_lt(0.0)
            .select(f32x8::splat(simd, -HALF_TURN_SINE), f32x8::splat(simd, 0.0));
        let sin: f32x8<S> = (cross.simd_lt(edge) & !spinning).select(-sin, sin);
        let (x, y): (f32x8<S>, f32x8<S>) = rotated!(from.0, from.1, sin, cos);
        Xy(x, y)
            .or_where(reached, to)
            .store(headings, |heading: &mut Heading| &mut heading.0);
    }
    left
}

/// The columns that `Move2D` reads and writes.
pub(super) struct Movers<'a> {
    pub(super) movers: &'a mut [[Move2D; LANES]],
    pub(super) positions: &'a mut [[Position; LANES]],
    pub(super) directions: &'a [[Direction; LANES]],
    pub(super) inherited: Option<&'a [[InheritedVelocity; LANES]]>,
}

/// Moves every group in which nobody is paused, and those that slow down share a damping.
#[inline(always)]
pub(super) fn travel<S: Simd>(
    simd: S,
    columns: Movers<'_>,
    dampings: &mut Dampings,
    unscaled: &mut Unscaled,
    dt: f32,
) -> u64 {
    let Some(first) = columns.movers.first() else {
        return 0;
    };
    let shared: f32 = first[0].damping;
    let factor: f32x8<S> = f32x8::splat(simd, dampings.pow(shared, dt));
    let (zero, one): (f32x8<S>, f32x8<S>) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
    let mut left: u64 = 0;
    for (group, (movers, directions)) in columns.movers.iter().zip(columns.directions).enumerate() {
        let [old, Xy(throttle, flags)]: [Xy<S>; 2] = load_fields(simd, movers, |mover: &Move2D| {
            words(mover.velocity, mover.throttle, mover.flags)
        });
        let [Xy(max_speed, acceleration), Xy(damping, stop_speed)]: [Xy<S>; 2] =
            load_fields(simd, movers, |mover: &Move2D| {
                [
                    mover.max_speed,
                    mover.acceleration,
                    mover.damping,
                    mover.stop_speed,
                ]
            });
        let flags: u32x8<S> = flags.to_bits();
        let direction: Xy<S> = Xy::load(simd, directions, |direction: Direction| direction.0);
        let (before, most): (f32x8<S>, f32x8<S>) = (old.dot(old), max_speed * max_speed);
        let coasts: mask32x8<S> = throttle.simd_eq(0.0);
        let fades: mask32x8<S> = coasts | before.simd_gt(most * ABOVE);
        // Neither is NaN or -0, so every instruction set agrees on their minimum.
        let gain: f32x8<S> = (acceleration * throttle * dt).min(MOST_GAIN);
        let pushed: Xy<S> = old.plus(direction.times(gain));

        if (flags.simd_eq(0) & !fades).all_true() {
            unscaled.put(group, pushed, clamp(pushed, most, one));
        } else {
            if ((flags & PAUSED).simd_ne(0) | (fades & damping.simd_ne(shared))).any_true() {
                left |= 1 << group;
                continue;
            }
            let factor: f32x8<S> = fades.select(factor, one);
            let faded: f32x8<S> = before * (factor * factor);
            let above: mask32x8<S> = faded.simd_gt(most * ABOVE);
            let instant: mask32x8<S> = (flags & INSTANT).simd_ne(0);
            let thrusts: mask32x8<S> = !instant & !coasts;
            let new: Xy<S> = (old.times(factor))
                .or_where(faded.simd_lt(stop_speed * stop_speed), Xy(zero, zero))
                .or_where(thrusts, pushed)
                .or_where(instant & !above, direction.times(max_speed * throttle));
            unscaled.put(
                group,
                new,
                thrusts.select(clamp(pushed, above.select(faded, most), one), one),
            );
        }
    }
    for (group, (movers, positions)) in columns.movers.iter_mut().zip(columns.positions).enumerate()
    {
        if left >> group & 1 != 0 {
            continue;
        }
        let new: Xy<S> = unscaled.scaled(simd, group);
        let new: Xy<S> = Xy(
            new.0.abs().simd_lt(TINY).select(zero, new.0),
            new.1.abs().simd_lt(TINY).select(zero, new.1),
        );
        new.store(movers, |mover: &mut Move2D| &mut mover.velocity);
        let velocity: Xy<S> = match columns.inherited {
            Some(column) => new.plus(Xy::load(simd, &column[group], |from: InheritedVelocity| {
                from.0
            })),
            None => new,
        };
        Xy::load(simd, positions, |position: Position| position.0)
            .plus(velocity.times(f32x8::splat(simd, dt)))
            .store(positions, |position: &mut Position| &mut position.0);
    }
    left
}

/// The scale that brings a velocity's squared length down to `limit`.
#[inline(always)]
fn clamp<S: Simd>(velocity: Xy<S>, limit: f32x8<S>, one: f32x8<S>) -> f32x8<S> {
    let squared: f32x8<S> = velocity.dot(velocity);
    squared.simd_gt(limit).select((limit / squared).sqrt(), one)
}
