//! The move of each of eight bodies, from where their neighbours start and what those wish.
//!
//! Pushing alone does not hold a crowd apart, since those behind keep walking. So a body takes
//! only the part of its step that there is room for, and pushes mend what overlap is left. No body
//! reads another's result, so the order of bodies changes no bit.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::neighbours::{MOST, Neighbours};
use super::tuning::*;
use crate::index::Table;
use crate::lanes::{Bits, Floats, LANES, Mask, Xy, splat, transpose, untranspose};

/// The square of a shorter length may be zero.
const TINY: f32 = 1e-18;

/// What its neighbours see of a body: x, y, radius and the inverse of its mass; then the unit
/// vector of its wished step, that step's length, and a number that is drawn from its id. The
/// radius is negative for a body that is near a corner of a wall.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(super) struct Seen(pub(super) [[f32; 4]; 2]);

/// What only a body itself reads and writes, in half a cache line.
///
/// The first four are its pace, its eagerness and its last shift. The pace is the step that it would
/// take at its full speed, and the kernel leaves [`MOVED`] and [`SLOWED`] in its place. The other four
/// are then where it ends up from its start, and its new velocity over its old speed.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(super) struct Slate(pub(super) [[f32; 4]; 2]);

pub(super) const MOVED: u32 = 1;
pub(super) const SLOWED: u32 = 2;

pub(super) type Group = [Slate; LANES];

#[derive(Clone, Copy)]
struct Bodies<S: Simd> {
    centre: Xy<S>,
    radius: Floats<S>,
    give: Floats<S>,
    way: Xy<S>,
    step: Floats<S>,
    lot: Floats<S>,
    is_at_post: Mask<S>,
}

impl<S: Simd> Bodies<S> {
    #[inline(always)]
    fn gather(simd: S, seen: [&Seen; LANES]) -> Self {
        let [x, y, radius, give] = transpose(simd, |lane| seen[lane].0[0]);
        let [way_x, way_y, step, lot] = transpose(simd, |lane| seen[lane].0[1]);
        Self {
            centre: Xy { x, y },
            radius: radius.abs(),
            is_at_post: radius.simd_lt(0.0),
            give,
            way: Xy { x: way_x, y: way_y },
            step,
            lot,
        }
    }
}

/// How far a body may step toward a neighbour.
#[derive(Clone, Copy)]
struct Limit<S: Simd> {
    toward: Xy<S>,
    room: Floats<S>,
    /// Its room if it forces its way.
    forced: Floats<S>,
}

/// Eight bodies, with what their neighbours have added up to so far.
struct Askers<S: Simd> {
    simd: S,
    own: Bodies<S>,
    pace: Floats<S>,
    /// From 0 to 1. It is 1 for the first half of their patience.
    zeal: Floats<S>,
    press: Floats<S>,
    push: Xy<S>,
    shares: Floats<S>,
    is_deep: Mask<S>,
    /// How squarely the most head-on neighbour comes at them.
    opposed: Floats<S>,
    /// Whether they slide along a body that is not pushed.
    grazes: Mask<S>,
}

/// Works out the groups from the slot `first` on.
#[inline(always)]
pub(super) fn solve<S: Simd>(
    simd: S,
    table: &Table,
    seen: &[Seen],
    first: usize,
    groups: &mut [Group],
    dt: f32,
) {
    let mut neighbours = Neighbours::new();
    let mut limits = [Limit {
        toward: Xy::zero(simd),
        room: splat(simd, 0.0),
        forced: splat(simd, 0.0),
    }; MOST];
    let Some(last) = seen.len().checked_sub(1) else {
        return;
    };
    for (group, first) in groups.iter_mut().zip((first..).step_by(LANES)) {
        let own = &seen[first..first + LANES];
        let mut askers = Askers::new(
            simd,
            Bodies::gather(simd, std::array::from_fn(|lane| &own[lane])),
            group,
        );
        let longest = neighbours.find(
            simd,
            table,
            first,
            std::array::from_fn(|lane| own[lane].0[0][3] > 0.0),
        );
        let (counts, limits) = (neighbours.counts(simd), &mut limits[..longest]);
        for (index, limit) in limits.iter_mut().enumerate() {
            let others = std::array::from_fn(|lane| &seen[neighbours.nth(lane, index).min(last)]);
            let is_real = counts.simd_gt(Bits::splat(simd, index as u32));
            *limit = askers.meet(Bodies::gather(simd, others), is_real);
        }
        if askers.grazes.any_true() {
            for Limit { room, forced, .. } in limits.iter_mut() {
                *room = askers.grazes.select(room.max(*forced), *room);
            }
        }
        let (step, is_held) = askers.step(limits);
        askers.finish(step, is_held, group, dt);
    }
}

impl<S: Simd> Askers<S> {
    #[inline(always)]
    fn new(simd: S, own: Bodies<S>, group: &Group) -> Self {
        let (zero, [pace, eagerness, ..]) =
            (splat(simd, 0.0), transpose(simd, |lane| group[lane].0[0]));
        let zeal = (eagerness * 2.0).min(1.0).max(zero);
        Self {
            simd,
            own,
            pace,
            zeal,
            press: zeal * (pace * PRESS).min(own.radius * (2.0 * MOST_PRESS)),
            push: Xy::zero(simd),
            shares: zero,
            is_deep: zero.simd_gt(zero),
            opposed: zero,
            grazes: zero.simd_gt(zero),
        }
    }

    /// The way to a neighbour, and its distance. Two on one point part as their lots say.
    #[inline(always)]
    fn toward(&self, other: Bodies<S>, is_real: Mask<S>) -> (Xy<S>, Floats<S>) {
        let mut offset = other.centre.minus(self.own.centre);
        let distance = offset.length();
        let (coincide, mut length) = (is_real & distance.simd_lt(TINY), distance);
        if coincide.any_true() {
            let point = |lot: Floats<S>| Xy {
                x: lot.fract(),
                y: lot * (1.0 / 4096.0),
            };
            offset = offset.or_where(coincide, point(other.lot).minus(point(self.own.lot)));
            length = offset.length();
        }
        (
            offset.times(splat(self.simd, 1.0) / length.max(TINY)),
            distance,
        )
    }

    /// Adds one neighbour of each.
    #[inline(always)]
    fn meet(&mut self, other: Bodies<S>, is_real: Mask<S>) -> Limit<S> {
        let (own, zero, one) = (self.own, splat(self.simd, 0.0), splat(self.simd, 1.0));
        let (toward, distance) = self.toward(other, is_real);
        let toward = Xy::zero(self.simd).or_where(is_real, toward);
        let overlap = is_real.select(own.radius + other.radius - distance, zero);
        let diameter = own.radius.min(other.radius) * 2.0;
        let share = own.give / (own.give + other.give).max(f32::MIN_POSITIVE);
        let (own_closing, other_leaving) = (own.way.dot(toward), other.way.dot(toward));
        let opposite = ((own.way.dot(other.way) + OPPOSITE) * (1.0 / (OPPOSITE - 1.0))).max(zero);
        self.opposed = self.opposed.max(opposite * own_closing);

        let is_deep = overlap.simd_gt(diameter * DEEP);
        let behind = ((own_closing + other_leaving) * 2.0).min(one).max(-1.0);
        let zeal = (is_deep | opposite.simd_gt(zero)).select(zero, self.zeal);
        let shifted = share + (one - zeal * 2.0) * behind * share * (one - share) * (2.0 * SHIFT);
        let leads = (behind + (other.lot - own.lot) * TINY).simd_lt(zero);
        let mut excess = overlap - diameter * SLOP;
        let is_at_post = own.is_at_post | other.is_at_post;
        if is_at_post.any_true() {
            let both_walk = own.step.min(other.step).min(other.give).simd_gt(zero);
            let converge = own_closing.simd_gt(-VYING) & other_leaving.simd_lt(VYING);
            let lead = behind + (share - 0.5) * 4.0 + (other.lot - own.lot) * TINY;
            let yields = is_at_post & is_real & both_walk & converge & lead.simd_ge(zero);
            excess = yields.select(excess + diameter * YIELD, excess);
        }
        let pushed = excess.simd_gt(zero).select(shifted, zero);
        self.push = self.push.minus(toward.times(excess * pushed));
        self.shares += pushed;
        self.is_deep |= is_deep & pushed.simd_gt(0.05);

        let is_firm = other.give.simd_eq(zero);
        let is_aslant = own_closing.simd_gt(zero) & own_closing.simd_lt(SQUARELY);
        self.grazes |= is_firm & is_aslant & overlap.simd_gt(zero);
        let is_idle = other.step.simd_eq(zero) & !is_firm;
        let shove = is_idle.select(one, one - share * 2.0) * SHOVE;
        let room = (diameter * shove.max(opposite * SQUEEZE) - excess).max(zero);
        let room = other_leaving.simd_lt(zero).select(room * 0.5, room);
        let force = leads.select(one * FORCE, one * LESSER_FORCE);
        let press = self.press.min((diameter * PRESSED - overlap) * 0.5);
        Limit {
            toward,
            room: is_firm.select(room, room.max(press)),
            forced: (other_leaving.simd_lt(zero)).select(diameter * force - overlap, zero),
        }
    }

    /// The part of their wish that they can take, and which could not take it all: each slides
    /// along the neighbour that is most in its way, and stops short of the others.
    #[inline(always)]
    fn step(&self, limits: &[Limit<S>]) -> (Xy<S>, Mask<S>) {
        let (one, way) = (splat(self.simd, 1.0), self.own.way);
        let turn = self.opposed * SIDESTEP;
        let turned = way.plus(
            Xy {
                x: way.y,
                y: -way.x,
            }
            .times(turn),
        );
        let wish = turned.times(self.own.step / (one + turn * turn).sqrt());

        let (mut slide, is_held) = self.slide(wish, limits);
        // It could stick in the groove between two, where no crowd shakes it loose.
        if self.grazes.any_true() {
            slide = slide.or_where(self.grazes, self.slide(slide, limits).0);
        }
        let rounding = self.own.step * 0.002;
        let mut part = one;
        for limit in limits {
            let (asked, room) = (slide.dot(limit.toward), limit.room + rounding);
            part = part.min(asked.simd_gt(room).select(room / asked, one));
        }
        (slide.times(part), is_held)
    }

    /// A wish without what goes beyond the limit that it breaks most, and whether it breaks any.
    #[inline(always)]
    fn slide(&self, wish: Xy<S>, limits: &[Limit<S>]) -> (Xy<S>, Mask<S>) {
        let (mut worst, mut normal) = (splat(self.simd, 0.0), Xy::zero(self.simd));
        for limit in limits {
            let beyond = wish.dot(limit.toward) - limit.room;
            normal = normal.or_where(beyond.simd_gt(worst), limit.toward);
            worst = worst.max(beyond);
        }
        (wish.minus(normal.times(worst)), worst.simd_gt(0.0))
    }

    /// Adds the push to the step, and calms what would jitter.
    #[inline(always)]
    fn finish(&self, step: Xy<S>, is_held: Mask<S>, group: &mut Group, dt: f32) {
        let [_, eagerness, x, y] = transpose(self.simd, |lane| group[lane].0[0]);
        let (simd, own, last) = (self.simd, self.own, Xy { x, y });
        let (zero, one, none) = (splat(simd, 0.0), splat(simd, 1.0), Xy::zero(simd));
        let diameter = own.radius * 2.0;
        let push = self
            .push
            .times(splat(simd, GAIN * MOST_SHARES) / self.shares.max(MOST_SHARES));
        let push = push.times((diameter * MOST_PUSH / push.length().max(TINY)).min(one));
        let (shift, is_touched) = (step.plus(push), is_held | self.shares.simd_gt(zero));
        let turns_back = is_touched & shift.dot(last).simd_lt(zero);
        let shift = shift.times(turns_back.select(splat(simd, 0.5), one));

        let still = (self.pace * STILL).min(diameter * MOST_STILL) * (one - self.zeal * 0.6);
        let still = self.is_deep.select(zero, still).max(diameter * LEAST_STILL);
        let weariness = (-eagerness).max(zero);
        let is_dropped = is_touched
            & shift
                .length()
                .simd_lt(still + diameter * weariness * WEARY_STILL);
        // One that gathers speed starts with steps that small.
        let length = step.length();
        let starts = length.simd_gt(own.step * 0.5) & length.simd_lt(still * 1.5);
        let step = step.or_where(is_dropped & !starts, none);
        let shift = shift.or_where(is_dropped, step);

        let progress = shift.dot(own.way);
        let gets_on = progress.simd_gt(self.pace * 0.5) & shift.dot(last).simd_gt(zero);
        let spent = (self.pace * (1.0 / BRISK))
            .min(diameter * dt)
            .max(diameter * (dt / 4.0));
        let change = gets_on.select(progress * REGAINED, spent * (-1.0 / PATIENCE)) / diameter;
        let is_opposed = self.opposed.simd_gt(zero);
        let is_weary = eagerness.simd_le(zero) & is_touched & !(gets_on | self.grazes);
        let wearier = (turns_back & !is_dropped)
            .select(eagerness - WEARIED, eagerness)
            .max(-1.0);
        let eagerness = (eagerness.max(zero) + change).min(one).max(zero);
        let eagerness = is_weary.select(wearier, eagerness) + 0.0;
        let last = last.or_where(shift.dot(shift).simd_gt(zero), shift).plain();
        let (shift, course) = (shift.plain(), step.times(one / own.step.max(TINY)).plain());
        let flag =
            |mask: Mask<S>, bit: u32| mask.select(Bits::splat(simd, bit), Bits::splat(simd, 0));
        // Those that squeeze past each other need their momentum.
        let flags = flag(is_touched | is_opposed, MOVED)
            | flag((is_held | is_dropped) & !is_opposed, SLOWED);
        untranspose(
            [flags.bitcast(), eagerness, last.x, last.y],
            |lane, four| group[lane].0[0] = four,
        );
        untranspose([shift.x, shift.y, course.x, course.y], |lane, four| {
            group[lane].0[1] = four
        });
    }
}
