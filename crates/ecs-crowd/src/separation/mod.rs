//! Bodies that keep apart.

mod component;
mod kernel;
mod neighbours;
mod tuning;

use std::hint::select_unpredictable;
use std::ops::RangeInclusive;

use ecs_motion::{Move2D, Pace, Position, Vec2};
use fearless_simd::{Level, dispatch};
use path_grid::internal::Glance;

pub use component::Separate;
use kernel::{Group, MOVED, SLOWED, Seen, Slate};

use crate::error::{check_columns, check_dt};
use crate::index::{Circles, FURTHEST, Table};
use crate::lanes::LANES;
use crate::moves::BreakKind;
use crate::threads::{PIECE, Threads, with_parallel};
use crate::{BodyId, Collider, CrowdError, Moves, Walls};

/// The radii that take part. Beyond them, squares would vanish or overflow.
const RADII: RangeInclusive<f32> = 1e-12..=1e15;
/// The slot of a row that takes no part.
const NOWHERE: u32 = u32::MAX;

/// Keeps bodies apart on slices, for an engine that has no hecs world. It owns scratch memory only,
/// so a rollback need not save it.
///
/// ```
/// use ecs_crowd::{Collider, Moves, Separate, Separation};
/// use ecs_motion::{Move2D, Position, PreviousPosition};
///
/// let mut positions = [Position::default(); 2];
/// let (mut separates, mut movers) = ([Separate::new(); 2], [Move2D::new(); 2]);
/// let (mut separation, colliders) = (Separation::new(), [Collider::new(1.0); 2]);
/// for _ in 0..60 {
///     let previous = positions.map(|position| PreviousPosition(position.0));
///     // The engine's step moves them here.
///     let moves = Moves::new(&[7, 8], &colliders, &previous, &mut positions);
///     separation.step(moves, &mut separates, &mut movers, 1.0 / 60.0)?;
/// }
/// assert!(positions[0].0.distance(positions[1].0) > 1.9);
/// # Ok::<(), ecs_crowd::CrowdError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Separation {
    pub(crate) threads: Threads,
    /// By row: where each starts, how far it looks, and its slot.
    starts: Vec<Position>,
    reaches: Vec<Collider>,
    slots: Vec<u32>,
    table: Table,
    /// By slot.
    seen: Vec<Seen>,
    groups: Vec<Group>,
}

impl Default for Separation {
    fn default() -> Self {
        Self::new()
    }
}

impl Separation {
    /// Picks the best vector instructions that this processor has. All give the same bits.
    pub fn new() -> Self {
        Self::at(Level::new())
    }

    pub(crate) fn at(level: Level) -> Self {
        Self {
            threads: Threads::default(),
            starts: Vec::new(),
            reaches: Vec::new(),
            slots: Vec::new(),
            table: Table::new(level),
            seen: Vec::new(),
            groups: Vec::new(),
        }
    }

    with_parallel!();

    /// Corrects the positions after a step of `dt`, and the velocities of those that were held up.
    /// Every row has a `Separate`. The first rows have the `movers`, and the rest only push.
    ///
    /// # Errors
    /// If `dt` is negative or not finite, or the slices do not fit together. Nothing changes then.
    pub fn step<Id: BodyId>(
        &mut self,
        moves: Moves<'_, Id>,
        separates: &mut [Separate],
        movers: &mut [Move2D],
        dt: f32,
    ) -> Result<(), CrowdError> {
        let dt = check_dt(dt)?;
        moves.check("Move2D", movers.len())?;
        check_columns(moves.ids.len(), &[("Separate", separates.len())])?;
        if dt > 0.0 && !movers.is_empty() {
            self.index(&moves, separates, movers);
            self.load(&moves, separates, movers, dt);
            moves
                .grid
                .inspect(|grid| self.find_posts(Glance::new(grid)));
            self.solve(dt);
            self.store(moves.positions, moves.paces, separates, movers);
        }
        Ok(())
    }

    /// Sorts the bodies by where they start. One that is not pushed counts as where it ends.
    #[inline(never)]
    fn index<Id: BodyId>(
        &mut self,
        moves: &Moves<'_, Id>,
        separates: &[Separate],
        movers: &[Move2D],
    ) {
        self.starts.clear();
        self.starts
            .extend(moves.previous.iter().map(|previous| Position(previous.0)));
        for gap in moves.breaks {
            if let BreakKind::Jump { to, .. } = gap.kind {
                self.starts[gap.row].0 = to;
            }
        }
        let rows = (self.starts.iter_mut().zip(&*moves.positions))
            .zip(moves.colliders.iter().zip(separates));
        self.reaches.clear();
        self.reaches.extend(
            rows.enumerate()
                .map(|(row, ((start, end), (body, separate)))| {
                    if !is_pushed(separate, movers.get(row), moves.paces.get(row)) {
                        *start = *end;
                    }
                    let step = (end.0 - start.0).length();
                    if !(step <= FURTHEST && RADII.contains(&body.radius)) {
                        start.0 = Vec2::NAN;
                    }
                    let radius = body.radius * 1.02 + step.min(body.radius * 2.0);
                    Collider {
                        radius,
                        layers: separate.among,
                    }
                }),
        );
        let (positions, colliders) = (&self.starts[..], &self.reaches[..]);
        self.table.build(
            Circles {
                positions,
                colliders,
            },
            &moves.ids,
        );
        self.slots.clear();
        self.slots.resize(moves.ids.len(), NOWHERE);
        for (origin, slot) in self.table.origins.iter().zip(0..) {
            self.slots[origin.row as usize] = slot;
        }
    }

    /// Copies what the kernel reads into the order of slots.
    #[inline(never)]
    fn load<Id: BodyId>(
        &mut self,
        moves: &Moves<'_, Id>,
        separates: &[Separate],
        movers: &[Move2D],
        dt: f32,
    ) {
        let groups = self.table.len().div_ceil(LANES);
        self.groups.resize(groups, Group::default());
        self.seen.resize(groups * LANES, Seen::default());
        self.seen[self.table.len()..].fill(Seen::default());
        let has_walls = moves.grid.is_some();
        for (row, (&slot, separate)) in self.slots.iter().zip(separates).enumerate() {
            if slot == NOWHERE {
                continue;
            }
            let (start, radius) = (self.starts[row].0, moves.colliders[row].radius);
            let mover = movers
                .get(row)
                .filter(|mover| is_pushed(separate, Some(mover), moves.paces.get(row)));
            let wish = moves.positions[row].0 - start;
            let step = wish.length();
            let way = wish * if step > 0.0 { 1.0 / step } else { 0.0 };
            let give = mover.map_or(0.0, |_| separate.give(radius));
            let (slot, lot) = (slot as usize, lot(moves.ids[row].to_number()));
            // The sign says that it is at a post. Here it is set for all that could be.
            let may_be_at_post =
                has_walls && mover.is_some() && moves.walls_of(row) == Walls::Slide;
            let signed = if may_be_at_post { -radius } else { radius };
            self.seen[slot] = Seen([[start.x, start.y, signed, give], [way.x, way.y, step, lot]]);

            let seconds = moves.paces.get(row).map_or(dt, |pace| pace.times(dt));
            let pace = mover.map_or(0.0, |mover| mover.max_speed() * mover.throttle() * seconds);
            self.groups.as_flattened_mut()[slot].0[0] =
                [pace, separate.eagerness, separate.last.x, separate.last.y];
        }
    }

    /// In the order of slots, neighbours follow each other, and so share their cells' cache lines.
    fn find_posts(&mut self, glance: Glance<'_>) {
        for Seen([[x, y, radius, _], _]) in &mut self.seen {
            if *radius < 0.0 {
                let is_near =
                    glance.is_near_a_corner(Vec2::new(*x, *y), -*radius * tuning::NEAR_A_POST);
                *radius = f32::from_bits(radius.to_bits() ^ u32::from(!is_near) << 31);
            }
        }
    }

    fn solve(&mut self, dt: f32) {
        let (table, seen) = (&self.table, &self.seen[..]);
        self.threads.share(&mut self.groups, PIECE / LANES, |first, groups| {
            dispatch!(table.level, simd => kernel::solve(simd, table, seen, first * LANES, groups, dt));
        });
    }

    /// A body that met nobody keeps the bits of its own step.
    fn store(
        &self,
        positions: &mut [Position],
        paces: &[Pace],
        separates: &mut [Separate],
        movers: &mut [Move2D],
    ) {
        let rows = (self.slots.iter().zip(&self.starts)).zip(positions.iter_mut().zip(separates));
        for (row, (((&slot, start), (position, separate)), mover)) in rows.zip(movers).enumerate() {
            if slot == NOWHERE || !is_pushed(separate, Some(mover), paces.get(row)) {
                continue;
            }
            let Slate([[flags, eagerness, x, y], [right, up, across, along]]) =
                self.groups.as_flattened()[slot as usize];
            (separate.eagerness, separate.last) = (eagerness, Vec2::new(x, y));
            let (has, old) = (|flag: u32| flags.to_bits() & flag != 0, mover.velocity());
            position.0 = either(has(MOVED), start.0 + Vec2::new(right, up), position.0);
            let velocity = either(has(SLOWED), Vec2::new(across, along) * old.length(), old);
            if velocity.is_finite() {
                mover.set_velocity(velocity);
            }
        }
    }
}

/// Chosen as bits, since x86 has no conditional move for floats.
#[inline(always)]
fn either(is_first: bool, first: Vec2, second: Vec2) -> Vec2 {
    let bits = |Vec2 { x, y }: Vec2| u64::from(y.to_bits()) << 32 | u64::from(x.to_bits());
    let chosen = select_unpredictable(is_first, bits(first), bits(second));
    Vec2::new(
        f32::from_bits(chosen as u32),
        f32::from_bits((chosen >> 32) as u32),
    )
}

#[inline]
fn is_pushed(separate: &Separate, mover: Option<&Move2D>, pace: Option<&Pace>) -> bool {
    separate.is_pushed()
        && mover.is_some_and(|mover| !mover.is_paused())
        && pace.is_none_or(|pace| pace.factor() > 0.0)
}

/// A number below 4,096 with twelve bits of fraction. The two parts are a point that looks random.
#[inline]
fn lot(id: u64) -> f32 {
    const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mixed = (id ^ id >> 32).wrapping_mul(SPREAD);
    ((mixed ^ mixed >> 32).wrapping_mul(SPREAD) >> 40) as u32 as f32 / 4096.0
}
