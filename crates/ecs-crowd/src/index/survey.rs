//! Splitting bodies into classes of size, so that one giant does not make every cell huge.

use std::ops::RangeInclusive;

use ecs_motion::{Position, Vec2};
use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch};

use crate::Collider;
use crate::lanes::{Bits, Floats, LANES, Mask, splat};

/// A body further out is left out, as one at NaN is. Squares of distances then stay finite.
pub(crate) const FURTHEST: f32 = 1e18;
const MOST_CLASSES: usize = 12;
/// So few are scanned faster than they are told apart.
const FEW: u32 = 16;

/// The circles that a table is built from, by row.
#[derive(Clone, Copy)]
pub(crate) struct Circles<'a> {
    pub(crate) positions: &'a [Position],
    pub(crate) colliders: &'a [Collider],
}

/// Eight rows.
#[derive(Clone, Copy)]
pub(super) struct Group<S: Simd> {
    pub(super) x: Floats<S>,
    pub(super) y: Floats<S>,
    radius: Floats<S>,
    layers: Bits<S>,
}

impl<S: Simd> Group<S> {
    #[inline(always)]
    fn load(simd: S, positions: &[Position; LANES], colliders: &[Collider; LANES]) -> Self {
        let at = positions.map(|position| position.0.to_array().map(f32::to_bits));
        let size = colliders.map(|collider| [collider.radius.to_bits(), collider.layers.0]);
        let ((x, y), (radius, layers)) = (unzip(simd, &at), unzip(simd, &size));
        let (x, y) = (Floats::from_bits(x), Floats::from_bits(y));
        let radius = Floats::from_bits(radius);
        Self {
            x,
            y,
            radius,
            layers,
        }
    }

    /// Those that are in the world, with such a radius.
    #[inline(always)]
    pub(super) fn among(self, radii: &RangeInclusive<f32>) -> Mask<S> {
        let is_placed = self.x.abs().simd_le(FURTHEST) & self.y.abs().simd_le(FURTHEST);
        is_placed & self.radius.simd_ge(*radii.start()) & self.radius.simd_le(*radii.end())
    }
}

/// The first of each pair, and the second.
#[inline(always)]
fn unzip<S: Simd>(simd: S, pairs: &[[u32; 2]; LANES]) -> (Bits<S>, Bits<S>) {
    let (front, back) = pairs.as_flattened().split_at(LANES);
    Bits::from_slice(simd, front).deinterleave(Bits::from_slice(simd, back))
}

impl Circles<'_> {
    /// Visits each group with its number. The last is filled up with rows that are nowhere.
    #[inline(always)]
    pub(super) fn for_each_group<S: Simd>(self, simd: S, mut visit: impl FnMut(usize, Group<S>)) {
        let (positions, last_positions) = self.positions.as_chunks();
        let (colliders, last_colliders) = self.colliders.as_chunks();
        let mut last = ([Position(Vec2::NAN); LANES], [Collider::new(0.0); LANES]);
        last.0[..last_positions.len()].copy_from_slice(last_positions);
        last.1[..last_colliders.len()].copy_from_slice(last_colliders);
        for (number, (positions, colliders)) in positions.iter().zip(colliders).enumerate() {
            visit(number, Group::load(simd, positions, colliders));
        }
        visit(positions.len(), Group::load(simd, &last.0, &last.1));
    }
}

/// What is known of the bodies in one range of radii. None of it depends on the order of rows.
#[derive(Clone, Debug)]
pub(crate) struct Survey {
    pub(crate) count: u32,
    /// From the smallest to the largest.
    pub(crate) radii: RangeInclusive<f32>,
    /// The box around their centres.
    pub(crate) min: Vec2,
    pub(crate) max: Vec2,
    /// The layers that any is on.
    pub(crate) layers: u32,
}

/// Reports each class, from the largest bodies down. Its radii lie within a factor of two, but
/// for smaller ones that are too few to deserve a class.
pub(super) fn classes(level: Level, circles: Circles<'_>, mut found: impl FnMut(Survey)) {
    let of = |radii: RangeInclusive<f32>| dispatch!(level, simd => survey(simd, circles, &radii));
    let mut rest = of(0.0..=f32::MAX);
    for _ in 1..MOST_CLASSES {
        let (smallest, largest) = rest.radii.clone().into_inner();
        if rest.count <= FEW || smallest >= largest * 0.5 {
            break;
        }
        let small = of(smallest..=largest * 0.5);
        if small.count <= rest.count / 2 {
            break;
        }
        found(of(small.radii.end().next_up()..=largest));
        rest = small;
    }
    if rest.count > 0 {
        found(rest);
    }
}

#[inline(always)]
fn survey<S: Simd>(simd: S, circles: Circles<'_>, radii: &RangeInclusive<f32>) -> Survey {
    let (mut least, mut most) = ([splat(simd, f32::MAX); 3], [splat(simd, f32::MIN); 3]);
    let (none, mut count) = (Bits::splat(simd, 0), 0);
    let mut layers = none;
    circles.for_each_group(
        simd,
        #[inline(always)]
        |_, group| {
            let is_in = group.among(radii);
            for (n, number) in [group.x, group.y, group.radius].into_iter().enumerate() {
                least[n] = least[n].min(is_in.select(number, splat(simd, f32::MAX)));
                most[n] = most[n].max(is_in.select(number, splat(simd, f32::MIN)));
            }
            layers |= is_in.select(group.layers, none);
            count += is_in.to_bitmask().count_ones();
        },
    );
    let least = least.map(|lanes| lanes.to_array().into_iter().fold(f32::MAX, f32::min));
    let most = most.map(|lanes| lanes.to_array().into_iter().fold(f32::MIN, f32::max));
    Survey {
        count,
        radii: least[2]..=most[2],
        min: Vec2::new(least[0], least[1]),
        max: Vec2::new(most[0], most[1]),
        layers: layers.to_array().into_iter().fold(0, |all, one| all | one),
    }
}
