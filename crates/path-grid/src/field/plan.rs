//! A field as a grid keeps it: its state, and what is derived from that.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicU8;

use glam::Vec2;
use path_core::{StateHash, StateHasher};

use super::aim::{AHEAD, UNKNOWN};
use super::flood::Entry;
use super::repair::Work;
use crate::GridError;
use crate::cells::Cells;
use crate::frame::{Frame, Spot};
use crate::lattice::{Lattice, Span, Strides, UNREACHED};
use crate::walls::Terrain;

/// All of a grid but its fields.
#[derive(Clone, Copy)]
pub(crate) struct Land<'a> {
    pub(crate) frame: &'a Frame,
    pub(crate) cells: &'a Cells,
    strides: &'a Strides,
}

impl<'a> Land<'a> {
    #[inline]
    pub(crate) fn new(frame: &'a Frame, cells: &'a Cells, strides: &'a Strides) -> Self {
        Self {
            frame,
            cells,
            strides,
        }
    }

    /// With a wide body's own moves, or with the cells' if it has none.
    #[inline]
    pub(crate) fn lattice(self, wide: &'a [u8]) -> Lattice<'a> {
        Lattice {
            costs: &self.cells.costs,
            moves: if wide.is_empty() {
                &self.cells.moves
            } else {
                wide
            },
            strides: self.strides,
        }
    }

    pub(crate) fn terrain(self) -> Terrain<'a> {
        Terrain::new(self.frame, &self.cells.costs)
    }

    /// The node of a body at a point in a free cell. If it does not fit on the point's own, that is
    /// the nearest one in sight on which it does.
    pub(crate) fn seat(self, span: Span, point: Vec2) -> Option<Spot> {
        let (nodes, costs) = (span.nodes(self.frame), &self.cells.costs);
        (costs[self.frame.index(self.frame.spot_at(point)?)] != 0).then_some(())?;
        let own = nodes.spot_near(point);
        if span.fits(&nodes, costs, own) {
            return Some(own);
        }
        (nodes.around(own, span.half()).spots())
            .filter(|&node| {
                span.fits(&nodes, costs, node)
                    && self.terrain().is_open(point, nodes.centre(node), 0.0)
            })
            .min_by_key(|&node| point.distance_squared(nodes.centre(node)).to_bits())
    }
}

/// A goal's node, and where in that to come to rest.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seat {
    pub(super) node: usize,
    pub(super) point: Vec2,
}

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    goals: Vec<Vec2>,
    radius: f32,
    pub(super) span: Span,
    pub(super) nodes: Frame,
    /// In the order of their nodes.
    pub(super) seats: Vec<Seat>,
    pub(super) flow: Arc<Flow>,
}

/// What a field has for each node.
#[derive(Debug)]
pub(super) struct Flow {
    pub(super) distances: Vec<u32>,
    /// Each is worked out when it is first asked for. Whoever does so finds the same.
    pub(super) aims: Vec<AtomicU8>,
    /// Empty unless the body is wider than a cell.
    pub(super) moves: Vec<u8>,
}

impl Clone for Flow {
    fn clone(&self) -> Self {
        Self::new(self.distances.clone(), self.moves.clone())
    }
}

impl Flow {
    fn new(distances: Vec<u32>, moves: Vec<u8>) -> Self {
        let aims = distances.iter().map(|_| AtomicU8::new(UNKNOWN)).collect();
        Self {
            distances,
            aims,
            moves,
        }
    }

    /// Forgets the aims of all nodes that can look as far as these.
    fn forget_aims(&mut self, frame: &Frame, changed: Range<usize>) {
        let margin = (AHEAD + 2) * frame.columns as usize;
        let near = changed.start.saturating_sub(margin)..(changed.end + margin).min(frame.len());
        (self.aims.get_mut(near).unwrap_or_default()).fill_with(|| AtomicU8::new(UNKNOWN));
    }
}

impl Plan {
    pub(crate) fn new(
        land: Land<'_>,
        goals: Vec<Vec2>,
        radius: f32,
        work: &mut Work,
    ) -> Result<Self, GridError> {
        let span = Span::of(radius, land.frame);
        let moves = (span != Span::ONE)
            .then(|| work.fitting.all_moves(land.frame, &land.cells.costs, span));
        let mut flow = Flow::new(vec![UNREACHED; land.frame.len()], moves.unwrap_or_default());
        let mut seats = Vec::new();
        find_seats(land, span, &goals, &mut seats);
        work.build(
            land.lattice(&flow.moves),
            nodes_of(&seats),
            &mut flow.distances,
        )?;
        Ok(Self {
            goals,
            radius,
            span,
            nodes: span.nodes(land.frame),
            seats,
            flow: Arc::new(flow),
        })
    }

    pub(crate) fn goals(&self) -> &[Vec2] {
        &self.goals
    }

    pub(crate) fn radius(&self) -> f32 {
        self.radius
    }

    /// Follows a change to some cells. After an error it must be built anew.
    pub(crate) fn repair(
        &mut self,
        land: Land<'_>,
        changed: &[usize],
        work: &mut Work,
    ) -> Result<(), GridError> {
        let (frame, span) = (land.frame, self.span);
        if span != Span::ONE {
            work.refresh_moves(
                frame,
                &land.cells.costs,
                span,
                changed,
                &mut Arc::make_mut(&mut self.flow).moves,
            );
        }
        let near = (changed.iter())
            .flat_map(|&cell| frame.around(frame.spot(cell), span.half() + 1).spots());
        work.touched.clear();
        // So many lead to a build anyway.
        work.touched
            .extend(near.map(|node| frame.index(node)).take(frame.len() + 32));
        self.mend(land, work)
    }

    /// Takes new goals, and leaves the old ones in their place. After an error it is as it was.
    pub(crate) fn swap_goals(
        &mut self,
        land: Land<'_>,
        goals: &mut Vec<Vec2>,
        work: &mut Work,
    ) -> Result<(), GridError> {
        std::mem::swap(&mut self.goals, goals);
        work.touched.clear();
        let mended = self.mend(land, work);
        if mended.is_err() {
            *self = Self::new(land, std::mem::take(goals), self.radius, work)?;
        }
        mended
    }

    /// Seats the goals again, and mends what that and the touched nodes have changed.
    fn mend(&mut self, land: Land<'_>, work: &mut Work) -> Result<(), GridError> {
        std::mem::swap(&mut self.seats, &mut work.seats);
        find_seats(land, self.span, &self.goals, &mut self.seats);
        if work.touched.is_empty() && nodes_of(&self.seats).eq(nodes_of(&work.seats)) {
            return Ok(());
        }
        let (flow, seats) = (Arc::make_mut(&mut self.flow), &self.seats);
        work.dropped.clear();
        for old in nodes_of(&work.seats) {
            if seats.binary_search_by_key(&old, |seat| seat.node).is_err() {
                flow.distances[old] = UNREACHED;
                work.dropped.push(Entry::new(0, old));
            }
        }
        // With all the old goals goes every distance.
        let (lattice, goals) = (land.lattice(&flow.moves), nodes_of(seats));
        let changed = if work.dropped.len() == work.seats.len() {
            work.build(lattice, goals, &mut flow.distances)?
        } else {
            work.repair(lattice, goals, &mut flow.distances)?
        };
        flow.forget_aims(land.frame, changed);
        Ok(())
    }
}

fn nodes_of(seats: &[Seat]) -> impl Iterator<Item = usize> {
    seats.iter().map(|seat| seat.node)
}

/// Of several goals on one node, that with the least bits counts, whatever their order.
fn find_seats(land: Land<'_>, span: Span, goals: &[Vec2], seats: &mut Vec<Seat>) {
    let nodes = span.nodes(land.frame);
    seats.clear();
    seats.extend(goals.iter().filter_map(|&goal| {
        let node = land.seat(span, goal)?;
        let point = if span == Span::ONE {
            goal
        } else {
            nodes.centre(node)
        };
        Some(Seat {
            node: nodes.index(node),
            point,
        })
    }));
    seats.sort_unstable_by_key(|seat| (seat.node, seat.point.to_array().map(f32::to_bits)));
    seats.dedup_by_key(|seat| seat.node);
}

impl PartialEq for Plan {
    fn eq(&self, other: &Self) -> bool {
        (&self.goals, self.radius) == (&other.goals, other.radius)
    }
}

impl StateHash for Plan {
    fn hash_state(&self, hasher: &mut StateHasher) {
        (&self.goals, self.radius).hash_state(hasher);
    }
}
