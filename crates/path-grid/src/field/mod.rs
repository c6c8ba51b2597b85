//! Flow fields: one search from the goals serves every body.

mod aim;
mod flood;
mod lanes;
mod offers;
mod plan;
mod repair;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

use glam::{UVec2, Vec2};
use path_core::impl_state_hash;

pub(crate) use flood::Entry;
pub use lanes::{Askers, BLOCK, Block};
pub(crate) use plan::{Land, Plan};
pub(crate) use repair::Work;

use crate::frame::{Frame, Spot};
use crate::lattice::{Lattice, MOVES, STRAIGHT, Span, UNREACHED};
use crate::{Grid, Ground};

/// From outside the grid, a body looks so many more cells along the edge for a way in.
const ALONG_THE_EDGE: i32 = 3;

/// Names a field of a [`Grid`], and of that grid's clones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FieldId(pub(crate) u32);

impl_state_hash!(FieldId(index));

/// What a field tells a body to do.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Course {
    /// Go straight toward this point, and ask again on the way.
    Toward(Vec2),
    /// It is in a goal's cell, and can come to rest at this point.
    Arrived(Vec2),
    /// No goal can be reached from here.
    NoWay,
}

/// The shortest ways from everywhere to some goals, for one size of body. It comes from
/// [`Grid::field`], and is always true to the grid.
///
/// A body counts as a square of whole cells, so one of 1.9 cells takes a gap of two. No diagonal
/// cuts a corner. Many threads can ask at once.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub(crate) grid: &'a Grid,
    plan: &'a Plan,
    /// The plan's, at hand for [`course`](Self::course).
    nodes: Frame,
    aims: &'a [AtomicU8],
}

impl Grid {
    /// A field to ask.
    ///
    /// # Panics
    /// If there is no such field.
    #[inline]
    #[track_caller]
    pub fn field(&self, id: FieldId) -> Field<'_> {
        self.get_field(id).expect("the grid has no such field")
    }

    /// The same, if there is such a field.
    #[inline]
    pub fn get_field(&self, id: FieldId) -> Option<Field<'_>> {
        let plan = self.plans.get(id.0 as usize)?.as_ref()?;
        Some(Field {
            grid: self,
            plan,
            nodes: plan.nodes,
            aims: &plan.flow.aims,
        })
    }

    /// The ids of its fields, from the oldest.
    pub fn fields(&self) -> impl Iterator<Item = FieldId> {
        (self.plans.iter().zip(0..))
            .filter_map(|(plan, index)| plan.as_ref().map(|_| FieldId(index)))
    }
}

impl<'a> Field<'a> {
    /// Its goals, as they were given.
    pub fn goals(&self) -> &'a [Vec2] {
        self.plan.goals()
    }

    /// The radius of the bodies that it is for.
    pub fn radius(&self) -> f32 {
        self.plan.radius()
    }

    /// Where to go from a point. From one in a wall, too near one for the body, or outside the grid,
    /// that is to a cell nearby that has a way.
    #[inline]
    pub fn course(&self, from: impl Into<Vec2>) -> Course {
        let from = from.into();
        if let Some(own) = self.nodes.spot_at(from)
            && let Some([across, up]) =
                aim::offset(self.aims[self.nodes.index(own)].load(Ordering::Relaxed))
        {
            return Course::Toward(self.nodes.centre([own[0] + across, own[1] + up]));
        }
        self.unusual_course(from)
    }

    /// The length of the way from a point to the centre of a goal's cell, with each stretch times
    /// its cost. It is 0 in that cell, and `None` if there is no way. Diagonals count 0.01% short.
    pub fn distance(&self, from: impl Into<Vec2>) -> Option<f32> {
        let (from, lattice) = (from.into(), self.lattice());
        let through = |node: Spot| {
            let index = self.nodes.index(node);
            let rest = self.plan.flow.distances[index] as f32 / STRAIGHT as f32 * self.nodes.side;
            rest + from.distance(self.nodes.centre(node)) * f32::from(lattice.costs[index])
        };
        let Some(own) = self.nodes.spot_at(from).filter(|&own| self.has_way(own)) else {
            return self.way_in(from).map(through);
        };
        if self.plan.flow.distances[self.nodes.index(own)] == 0 {
            return Some(0.0);
        }
        let legal = lattice.moves[self.nodes.index(own)];
        ((0..8).filter(|bit| legal >> bit & 1 != 0))
            .map(|bit| through([own[0] + MOVES[bit][0], own[1] + MOVES[bit][1]]))
            .reduce(f32::min)
    }

    /// Whether walls on these cells would leave any of the points, that has a way now, with none.
    /// A point on such a cell counts as moved off it. It changes nothing, and costs a copy of the
    /// field and a repair.
    ///
    /// Cells that the grid does not have are passed over.
    pub fn would_block(
        &self,
        cells: impl IntoIterator<Item = impl Into<UVec2>>,
        points: impl IntoIterator<Item = impl Into<Vec2>>,
    ) -> bool {
        let mut trial = Grid {
            plans: Arc::new(vec![Some(self.plan.clone())]),
            ..self.grid.clone()
        };
        let cells = (cells.into_iter().map(Into::into))
            .filter(|&cell: &UVec2| self.grid.get(cell).is_some());
        if trial
            .set_all(cells.map(|cell| (cell, Ground::SOLID)))
            .is_err()
        {
            return true;
        }
        let after = trial.field(FieldId(0));
        (points.into_iter().map(Into::into))
            .any(|point: Vec2| !after.leads_from(point) && self.leads_from(point))
    }

    pub(crate) fn bytes(&self) -> usize {
        let flow = &self.plan.flow;
        flow.distances.capacity() * size_of::<u32>() + flow.aims.capacity() + flow.moves.capacity()
    }

    fn lattice(&self) -> Lattice<'a> {
        self.grid.land().lattice(&self.plan.flow.moves)
    }

    fn has_way(&self, node: Spot) -> bool {
        self.plan.flow.distances[self.nodes.index(node)] != UNREACHED
    }

    fn leads_from(&self, point: Vec2) -> bool {
        self.nodes
            .spot_at(point)
            .is_some_and(|own| self.has_way(own))
            || self.way_in(point).is_some()
    }

    #[inline(never)]
    fn unusual_course(&self, from: Vec2) -> Course {
        if let Some(own) = self.nodes.spot_at(from) {
            let index = self.nodes.index(own);
            let aim = aim::work_out(&self.nodes, self.lattice(), &self.plan.flow.distances, own);
            if let Some([across, up]) = aim::offset(aim) {
                self.aims[index].store(aim, Ordering::Relaxed);
                return Course::Toward(self.nodes.centre([own[0] + across, own[1] + up]));
            }
            if let Ok(seat) = (self.plan.seats).binary_search_by_key(&index, |seat| seat.node) {
                return Course::Arrived(self.plan.seats[seat].point);
            }
        }
        (self.way_in(from)).map_or(Course::NoWay, |node| {
            Course::Toward(self.nodes.centre(node))
        })
    }

    /// The nearest node that has a way, for a point whose own node the body does not fit on.
    pub(crate) fn way_in(&self, from: Vec2) -> Option<Spot> {
        let (span, own) = (self.plan.span, self.nodes.spot_near(from));
        let (is_outside, is_buried) = (
            self.grid.cell_at(from).is_none(),
            self.grid.is_solid_at(from),
        );
        let fits = || self.lattice().moves[self.nodes.index(own)] != 0 || span == Span::ONE;
        if !from.is_finite() || (!is_outside && !is_buried && fits()) {
            return Some(own).filter(|&own| from.is_finite() && self.has_way(own));
        }
        let reach = span.half()
            + if is_outside {
                ALONG_THE_EDGE
            } else {
                i32::from(is_buried)
            };
        let can_reach = |node: Spot| match span {
            _ if is_outside => true,
            Span::ONE => node[0] == own[0] || node[1] == own[1],
            _ => (self.grid.land().terrain()).is_open(from, self.nodes.centre(node), 0.0),
        };
        let key = |&node: &Spot| {
            let gap = from.distance_squared(self.nodes.centre(node));
            (
                gap.to_bits(),
                self.plan.flow.distances[self.nodes.index(node)],
            )
        };
        (self.nodes.around(own, reach).spots())
            .filter(|&node| self.has_way(node) && can_reach(node))
            .min_by_key(key)
    }

    /// The centre of a node.
    pub(crate) fn centre(&self, node: Spot) -> Vec2 {
        self.nodes.centre(node)
    }
}

impl fmt::Debug for Field<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Field"))
            .field("goals", &self.goals())
            .field("radius", &self.radius())
            .finish_non_exhaustive()
    }
}
