//! Where a body fits, and its legal moves from there.
//!
//! A body counts as a square of whole cells. It stands on **nodes**: the centres of cells if that
//! square's side is odd, and their lower corners if it is even. So a body of 1.9 cells takes a gap
//! of two. A node has the number and the cost of its cell.

use glam::Vec2;

use crate::MAX_SIDE;
use crate::error::LONGEST_WAY;
use crate::frame::{Frame, Spot, Window};

/// The cost of a move into a plain cell.
pub(crate) const STRAIGHT: u32 = 1024;
pub(crate) const DIAGONAL: u32 = 1448;
/// No distance gets this far.
pub(crate) const TOO_LONG: u32 = LONGEST_WAY * STRAIGHT;
/// The distance of a node with no way. Adding a move to it does not overflow.
pub(crate) const UNREACHED: u32 = 0xf800_0000;

/// The moves, in the order of their bits in a node's byte.
pub(crate) const MOVES: [Spot; 8] = [
    [1, 0],
    [0, 1],
    [-1, 0],
    [0, -1],
    [1, 1],
    [-1, 1],
    [-1, -1],
    [1, -1],
];
pub(crate) const LENGTHS: [u32; 8] = [
    STRAIGHT, STRAIGHT, STRAIGHT, STRAIGHT, DIAGONAL, DIAGONAL, DIAGONAL, DIAGONAL,
];

/// The side of a body's square, in cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span(i32);

impl Span {
    pub(crate) const ONE: Self = Self(1);

    /// A body as wide as a gap fits it, whatever the rounding.
    pub(crate) fn of(radius: f32, frame: &Frame) -> Self {
        let cells = (radius * 2.0 / frame.side * 0.9999).min(MAX_SIDE as f32);
        Self((cells as i32).min(frame.columns).min(frame.rows) + 1)
    }

    /// How many cells the square takes below its node's own.
    pub(crate) fn half(self) -> i32 {
        self.0 / 2
    }

    /// The frame whose cells have the nodes as their centres.
    pub(crate) fn nodes(self, cells: &Frame) -> Frame {
        let shift = if self.0 % 2 == 0 {
            cells.side * 0.5
        } else {
            0.0
        };
        Frame {
            origin: cells.origin - Vec2::splat(shift),
            ..*cells
        }
    }

    pub(crate) fn fits(self, frame: &Frame, costs: &[u8], node: Spot) -> bool {
        let [columns, rows] =
            node.map(|middle| middle - self.half()..middle - self.half() + self.0);
        (Window { columns, rows }.spots())
            .all(|cell| frame.has(cell) && costs[frame.index(cell)] != 0)
    }
}

/// Scratch memory for working out moves.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fitting {
    /// For each column, in how many rows on end the body's width has been free.
    heights: Vec<i32>,
    /// 1 for each node that fits, in a window and a rim around it.
    fits: Vec<u8>,
}

impl Fitting {
    pub(crate) fn all_moves(&mut self, frame: &Frame, costs: &[u8], span: Span) -> Vec<u8> {
        let mut moves = vec![0; costs.len()];
        self.refresh(frame, costs, span, frame.whole(), &mut moves);
        moves
    }

    /// Works out the moves in a window. A diagonal needs both straight moves, so it cuts no corner.
    pub(crate) fn refresh(
        &mut self,
        frame: &Frame,
        costs: &[u8],
        span: Span,
        window: Window,
        moves: &mut [u8],
    ) {
        self.fit(frame, costs, span, &window);
        let width = window.columns.len() + 2;
        for (nth, row) in window.rows.enumerate() {
            let [below, own, above] =
                [0, 1, 2].map(|up| self.fits[(nth + up) * width..][..width].windows(3));
            let first = frame.index([window.columns.start, row]);
            for (legal, ((below, own), above)) in
                moves[first..].iter_mut().zip(below.zip(own).zip(above))
            {
                let [east, north, west, south] = [own[2], above[1], own[0], below[1]];
                let straight = east | north << 1 | west << 2 | south << 3;
                let diagonal = (east & north & above[2])
                    | (west & north & above[0]) << 1
                    | (west & south & below[0]) << 2
                    | (east & south & below[2]) << 3;
                *legal = (straight | diagonal << 4) * own[1];
            }
        }
    }

    /// Counts runs of free cells along the rows, and then runs of those up the columns.
    fn fit(&mut self, frame: &Frame, costs: &[u8], span: Span, window: &Window) {
        let (side, width) = (span.0, window.columns.len() + 2);
        let [left, bottom] =
            [window.columns.start, window.rows.start].map(|start| start - 1 - span.half());
        self.heights.clear();
        self.heights.resize(width, 0);
        self.fits.clear();
        for up in 0..window.rows.len() as i32 + 1 + side {
            let mut run = 0;
            for across in 0..width as i32 + side - 1 {
                let cell = [left + across, bottom + up];
                run = (run + 1) * i32::from(frame.has(cell) && costs[frame.index(cell)] != 0);
                if let Some(height) = self.heights.get_mut((across + 1 - side) as usize) {
                    *height = (*height + 1) * i32::from(run >= side);
                }
            }
            if up + 1 >= side {
                self.fits
                    .extend(self.heights.iter().map(|&height| u8::from(height >= side)));
            }
        }
    }
}

/// For each byte of moves, what they add to a node's number. An illegal one adds 0: it leads back
/// to the node, which it never improves, so a search needs no branch for it.
#[derive(Clone, Debug)]
pub(crate) struct Strides(Box<[[i16; 8]; 256]>);

impl Strides {
    pub(crate) fn new(frame: &Frame) -> Self {
        let strides = MOVES.map(|[across, up]| (up * frame.columns + across) as i16);
        let of = |legal: usize| std::array::from_fn(|bit| strides[bit] * (legal >> bit & 1) as i16);
        Self(Box::new(std::array::from_fn(of)))
    }

    #[inline]
    pub(crate) fn of_all_moves(&self) -> [i16; 8] {
        self.0[usize::from(u8::MAX)]
    }
}

/// The nodes of one size of body, as a graph.
#[derive(Clone, Copy)]
pub(crate) struct Lattice<'a> {
    pub(crate) costs: &'a [u8],
    pub(crate) moves: &'a [u8],
    pub(crate) strides: &'a Strides,
}

impl Lattice<'_> {
    /// Where each move leads.
    #[inline(always)]
    pub(crate) fn neighbours(&self, node: usize) -> [usize; 8] {
        self.strides.0[usize::from(self.moves[node])]
            .map(|stride| node.wrapping_add_signed(stride.into()))
    }

    /// The distance that each move would give a node. It must not be solid.
    #[inline(always)]
    pub(crate) fn offers(&self, distances: &[u32], node: usize) -> [u32; 8] {
        let next = self.neighbours(node);
        std::array::from_fn(|bit| {
            distances[next[bit]] + LENGTHS[bit] * u32::from(self.costs[next[bit]])
        })
    }

    /// The least of those.
    #[inline(always)]
    pub(crate) fn best_offer(&self, distances: &[u32], node: usize) -> u32 {
        match self.moves[node] {
            0 => UNREACHED,
            _ => self
                .offers(distances, node)
                .into_iter()
                .fold(UNREACHED, u32::min),
        }
    }

    /// A move on a shortest way. Of equals, it takes a diagonal after a straight one and the
    /// reverse, which keeps nearer to a straight line than all of one kind first.
    #[inline]
    pub(crate) fn descend(&self, distances: &[u32], node: usize, last: usize) -> usize {
        let (offers, wanted) = (self.offers(distances, node), last & 4 ^ 4);
        let keys = (0..8).map(|bit| u64::from(offers[bit]) << 3 | (bit ^ wanted) as u64);
        keys.fold(u64::MAX, u64::min) as usize & 7 ^ wanted
    }
}
