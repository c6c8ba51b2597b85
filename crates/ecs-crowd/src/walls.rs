//! Bodies that stop at a grid's walls.

use ecs_motion::{Move2D, StateHash, StateHasher, Vec2};
use path_grid::internal::Glance;
use path_grid::{Grid, Touch};

use crate::error::{check_columns, check_dt};
use crate::moves::BreakKind;
use crate::{Break, CrowdError, Moves, Navigate};

/// A touch so early in a step is no bend in the way that hits need to know of.
const AT_ONCE: f32 = 1e-3;

/// What a [`Move2D`] does at the walls of the world's [`Grid`]. One that has a
/// [`Collider`](crate::Collider) or a [`Navigate`] slides, unless this says otherwise. Without a
/// collider it counts as a point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Walls {
    /// It slides along them, and loses the velocity that goes into them.
    #[default]
    Slide,
    /// It stops at the first that it runs into, is paused, and reports
    /// [`Finished`](ecs_motion::EventKind::Finished). A [`Shot`](crate::Shot) is then spent.
    Finish,
    /// It passes through them. A shot, whatever moves it, also hits through them.
    Ignore,
}

impl StateHash for Walls {
    fn hash_state(&self, hasher: &mut StateHasher) {
        (*self as u8).hash_state(hasher);
    }
}

/// The end of a body that [finishes](Walls::Finish) on a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Crash {
    /// The index into the slices.
    pub row: usize,
    /// When, in seconds from the start of the step.
    pub time: f32,
}

/// Stops bodies at walls on slices, for an engine that has no hecs world. It owns scratch memory
/// and the results of the last step, so a rollback need not save it.
///
/// ```
/// use ecs_crowd::{Barriers, Collider, Grid, Moves, Walls};
/// use ecs_motion::{Move2D, Position, PreviousPosition};
///
/// // A ball flies from x = 0.5 to 8.5, and the wall starts at 3.
/// let (grid, colliders) = (Grid::from_rows(&["...#....."])?, [Collider::new(0.5)]);
/// let (previous, mut positions) = ([PreviousPosition([0.5, 0.5].into())], [Position([8.5, 0.5].into())]);
/// let moves = Moves::new(&[7], &colliders, &previous, &mut positions);
///
/// let mut barriers = Barriers::new();
/// let crashes = barriers.step(moves.with_walls(&grid, &[Walls::Finish]), &mut [Move2D::new()], &[], 1.0)?;
/// assert_eq!((crashes[0].time, positions[0].0.x), (0.25, 2.5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Barriers {
    /// The breaks that were given, with their places in that list: by row, and then in order.
    sorted: Vec<(usize, Break)>,
    breaks: Vec<Break>,
    crashes: Vec<Crash>,
    busy: Vec<u32>,
}

/// Splits off the first breaks, as far as they are a row's.
fn take_own<'a>(rest: &mut &'a [(usize, Break)], row: usize) -> &'a [(usize, Break)] {
    let count = rest.iter().take_while(|(_, gap)| gap.row == row).count();
    rest.split_off(..count).unwrap_or_default()
}

/// One row, as it goes through a step.
struct Traveller<'a> {
    grid: &'a Grid,
    row: usize,
    radius: f32,
    walls: Walls,
    navigate: Option<&'a Navigate>,
    mover: &'a mut Move2D,
}

impl Barriers {
    /// With no memory yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Corrects the positions and velocities after a step of `dt`, and returns those that have
    /// finished, by row. The moves need [their walls](Moves::with_walls). The first rows have the
    /// `movers`, and the rest are left alone. The first of those again have the `navigates`.
    ///
    /// # Errors
    /// If `dt` is negative or not finite, or the slices do not fit together. Nothing changes then.
    pub fn step<Id>(
        &mut self,
        moves: Moves<'_, Id>,
        movers: &mut [Move2D],
        navigates: &[Navigate],
        dt: f32,
    ) -> Result<&[Crash], CrowdError> {
        let (dt, grid) = (check_dt(dt)?, moves.grid.ok_or(CrowdError::NoGrid)?);
        moves.check("Move2D", movers.len())?;
        check_columns(
            movers.len(),
            &[("Navigate", navigates.len().max(movers.len()))],
        )?;
        self.breaks.clear();
        self.crashes.clear();
        let mut sorted = std::mem::take(&mut self.sorted);
        sorted.clear();
        sorted.extend(moves.breaks.iter().copied().enumerate());
        sorted.sort_unstable_by_key(|&(place, gap)| (gap.row, place));

        self.note_busy(&moves, movers.len(), Glance::new(grid), &sorted);
        let (mut rest, busy) = (&sorted[..], std::mem::take(&mut self.busy));
        for row in busy.iter().map(|&row| row as usize) {
            let (mover, own) = (&mut movers[row], take_own(&mut rest, row));
            let (radius, mut walls) = (moves.colliders[row].radius, moves.walls_of(row));
            let rests = mover.is_paused() && moves.previous[row].0 == moves.positions[row].0;
            if mover.is_paused() && walls == Walls::Finish {
                // Only a knock-back moves it, and it may have finished already.
                walls = Walls::Slide;
            }
            if walls == Walls::Ignore || rests {
                self.breaks.extend(own.iter().map(|&(_, gap)| gap));
                continue;
            }
            let mut traveller = Traveller {
                grid,
                row,
                radius,
                walls,
                navigate: navigates.get(row),
                mover,
            };
            let end = &mut moves.positions[row].0;
            *end = self.travel(&mut traveller, moves.previous[row].0, own, *end, dt);
        }
        self.breaks.extend(rest.iter().map(|&(_, gap)| gap));
        (self.sorted, self.busy) = (sorted, busy);
        Ok(&self.crashes)
    }

    /// Lists the rows that are near a wall or have a break, with no branch on that.
    fn note_busy<Id>(
        &mut self,
        moves: &Moves<'_, Id>,
        rows: usize,
        glance: Glance<'_>,
        breaks: &[(usize, Break)],
    ) {
        self.busy.resize(rows + 1, 0);
        let (mut count, mut breaks) = (0, breaks.iter().map(|(_, gap)| gap.row).peekable());
        let ways = moves.previous.iter().zip(&*moves.positions);
        for (row, ((from, to), body)) in ways.zip(moves.colliders).take(rows).enumerate() {
            let mut is_busy = !glance.is_clear(from.0, to.0, body.radius);
            while breaks.next_if_eq(&row).is_some() {
                is_busy = true;
            }
            self.busy[count] = row as u32;
            count += usize::from(is_busy);
        }
        self.busy.truncate(count);
    }

    /// The breaks of the last step, as the walls have left them. Give these to
    /// [`Hits`](crate::Hits), so that it sees who turned or stopped where, and when.
    pub fn breaks(&self) -> &[Break] {
        &self.breaks
    }

    /// Goes along a row's legs. Once a wall has come in its way, it never got to its later jumps.
    #[inline]
    fn travel(
        &mut self,
        traveller: &mut Traveller<'_>,
        start: Vec2,
        own: &[(usize, Break)],
        end: Vec2,
        dt: f32,
    ) -> Vec2 {
        let (mut at, mut now, mut stopped) = (start, 0.0, None);
        for &(_, gap) in own {
            if let BreakKind::Jump { from, to } = gap.kind {
                let time = gap.time.clamp(now, dt);
                stopped = stopped.or_else(|| self.leg(traveller, [at, from?], [now, time]));
                if stopped.is_some() {
                    continue;
                }
                (at, now) = (to, time);
            }
            self.breaks.push(gap);
        }
        (stopped.or_else(|| self.leg(traveller, [at, end], [now, dt]))).unwrap_or(end)
    }

    /// Returns where it ends, if a wall has changed that.
    #[inline]
    fn leg(
        &mut self,
        traveller: &mut Traveller<'_>,
        [from, to]: [Vec2; 2],
        [start, end]: [f32; 2],
    ) -> Option<Vec2> {
        let Traveller {
            grid, row, radius, ..
        } = *traveller;
        if !(from.is_finite() && to.is_finite()) {
            return None;
        }
        let time_at = |share: f32| (start + (end - start) * share).min(end);
        if traveller.walls == Walls::Finish {
            let touch = || {
                grid.cast(from, to, radius)
                    .map(|touch| (touch.share, touch.center))
            };
            let (share, centre) = grid
                .is_solid_at(from)
                .then_some((0.0, from))
                .or_else(touch)?;
            let time = time_at(share);
            self.breaks.extend([
                Break::jump(row, time, centre, centre),
                Break::expiry(row, time),
            ]);
            self.crashes.push(Crash { row, time });
            traveller.mover.set_paused(true);
            return Some(centre);
        }
        let touched = |Touch {
                           share,
                           center: centre,
                           normal,
                           ..
                       }| {
            let velocity = traveller.mover.velocity();
            let slid = velocity - normal * velocity.dot(normal).min(0.0);
            if slid.is_finite() {
                traveller.mover.set_velocity(slid + 0.0);
            }
            if share > AT_ONCE {
                self.breaks
                    .push(Break::jump(row, time_at(share), centre, centre));
            }
        };
        let slid = match (traveller.navigate).and_then(|navigate| grid.get_field(navigate.field()))
        {
            Some(field) => field.slide(from, to, radius, touched),
            None => grid.slide(from, to, radius, touched),
        };
        (slid != to).then_some(slid)
    }
}
