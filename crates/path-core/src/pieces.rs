//! Paths as followers read them: cut into pieces that each have a length, and none a great one.
//!
//! Piece `i` runs from point `i` to point `i + 1`, so the next piece is always `i + 1`. A path of
//! `n` pieces is stored forward and then mirrored, each run ending in a NaN point. A kernel that
//! steps onto a guard piece gets a NaN length and leaves that follower to the scalar code.
//!
//! ```text
//! points   p0  p1  ..  pn  NaN  pn  ..  p1  p0  NaN
//! pieces     0   ..  n-1 guard    n+2  ..  2n+1 guard
//! ```

use std::ops::Range;

use glam::Vec2;

use crate::free_ranges::{FreeRanges, write};
use crate::{Path, PathSet};

/// An f32 distance within a piece of this length keeps a speed of 0.05 within 1% at 60 Hz.
const LONGEST_PIECE: f64 = 256.0;
/// Nearer points count as one, since the square of their distance would underflow.
const SHORTEST_PIECE: f32 = 1e-15;
/// Keeps every index and byte offset of the tables within 32 bits.
const MOST_POINTS: usize = 2 * MAX_PIECES;
/// The most pieces in one set. Each path takes the room of two more.
pub const MAX_PIECES: usize = 1 << 26;

/// A piece's end and unit direction: `[x, y, dx, dy]`.
pub type Line = [f32; 4];

/// The line and length of a piece. The dense kernel repeats these operations, bit for bit.
#[inline]
pub fn measure(start: [f32; 2], end: [f32; 2]) -> (Line, f32) {
    let (dx, dy) = (end[0] - start[0], end[1] - start[1]);
    let length = (dx * dx + dy * dy).sqrt();
    ([end[0], end[1], dx / length, dy / length], length)
}

/// How many pieces a path through these points has at most, without cutting it.
pub fn count_pieces(points: &[Vec2], closed: bool) -> usize {
    let ends = points
        .iter()
        .skip(1)
        .chain(points.first().filter(|_| closed));
    let (mut count, mut distance) = (0_usize, 0.0);
    for (start, end) in points.iter().zip(ends).filter(|(start, end)| start != end) {
        // The difference of two distances, as in `Cut::new`, so that both round alike.
        let before = distance;
        distance += (end.as_dvec2() - start.as_dvec2()).length();
        let pieces = ((distance - before) / LONGEST_PIECE).ceil() as usize;
        count = count.saturating_add(pieces.max(1));
    }
    count
}

/// The entries that a path of so many pieces takes in each table.
fn entries_for(pieces: usize) -> usize {
    2 * (pieces + 2)
}

/// The memory of tables that end with a path of so many pieces at `offset`.
#[cfg(feature = "serde")]
pub(crate) fn bytes_up_to(offset: u32, pieces: usize) -> u64 {
    48 * (u64::from(offset) + 2 * (pieces.min(MOST_POINTS) as u64 + 2))
}

/// The waypoints that coincide with a piece's start: none where a long segment was cut.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mark {
    /// The lowest of their indices. The end of a closed path counts as one past its last waypoint.
    pub first: u32,
    /// How many there are.
    pub count: u32,
}

/// The points of one path's pieces, before they enter the tables.
pub(crate) struct Cut {
    points: Vec<Vec2>,
    distances: Vec<f64>,
    marks: Vec<Mark>,
}

impl Cut {
    /// `pieces` is what [`count_pieces`] gives for the vertices.
    pub(crate) fn new(vertices: &[Vec2], distances: &[f64], pieces: usize) -> Self {
        let mut cut: Self = Self {
            points: Vec::with_capacity(pieces + 1),
            distances: Vec::with_capacity(pieces + 1),
            marks: Vec::with_capacity(pieces + 1),
        };
        cut.push(vertices[0], 0.0, Mark { first: 0, count: 1 });
        for end in 1..vertices.len() {
            let start = vertices[end - 1].as_dvec2();
            let length = distances[end] - distances[end - 1];
            let direction = (vertices[end].as_dvec2() - start) / length;
            // Whole multiples keep the cuts of an axis-aligned segment exact. The last piece is
            // never a sliver, whose direction would be mostly rounding.
            let mut along: f64 = 0.0;
            while length - along > LONGEST_PIECE {
                let sliver = length - along < 1.5 * LONGEST_PIECE;
                along += if sliver { 0.5 } else { 1.0 } * LONGEST_PIECE;
                let point = (start + direction * along).as_vec2();
                cut.push(point, distances[end - 1] + along, Mark::default());
            }
            let last = cut.points.len() - 1;
            if (vertices[end] - cut.points[last]).length() < SHORTEST_PIECE {
                cut.marks[last].count += 1;
            } else {
                let first = end as u32;
                cut.push(vertices[end], distances[end], Mark { first, count: 1 });
            }
        }
        cut
    }

    fn push(&mut self, point: Vec2, distance: f64, mark: Mark) {
        self.points.push(point);
        self.distances.push(distance);
        self.marks.push(mark);
    }
}

/// The values, a guard, the values backward, and a guard.
fn mirrored<T: Copy>(values: &[T], guard: T) -> impl Iterator<Item = T> {
    let forward = values.iter().copied().chain([guard]);
    let backward = values.iter().copied().rev().chain([guard]);
    forward.chain(backward)
}

/// The pieces of all paths of a set, one array for each purpose.
#[derive(Clone, Debug, Default)]
pub struct Pieces {
    points: Vec<[f32; 2]>,
    lines: Vec<Line>,
    lengths: Vec<f32>,
    distances: Vec<f64>,
    marks: Vec<Mark>,
    owners: Vec<u32>,
    free: FreeRanges,
}

impl Pieces {
    pub(crate) fn has_room_for(&self, pieces: usize) -> bool {
        self.free.end() + entries_for(pieces) <= MOST_POINTS
    }

    pub(crate) fn insert(&mut self, cut: &Cut, owner: u32) -> Range<usize> {
        let range = self.free.take(entries_for(cut.points.len() - 1));
        let padded = self.free.end().next_power_of_two();
        if padded > self.lines.len() {
            self.lines.resize(padded, [f32::NAN; 4]);
            self.points.resize(padded + 1, [f32::NAN; 2]);
        }

        let start = range.start;
        let points = mirrored(&cut.points, Vec2::NAN).map(|point| point.to_array());
        write(&mut self.points, start, points);
        let measured = || {
            let pairs = self.points[range.clone()].windows(2);
            let guard = measure([f32::NAN; 2], [f32::NAN; 2]);
            pairs.map(|pair| measure(pair[0], pair[1])).chain([guard])
        };
        write(&mut self.lines, start, measured().map(|(line, _)| line));
        write(
            &mut self.lengths,
            start,
            measured().map(|(_, length)| length),
        );
        write(&mut self.distances, start, mirrored(&cut.distances, 0.0));
        write(
            &mut self.marks,
            start,
            mirrored(&cut.marks, Mark::default()),
        );
        write(&mut self.owners, start, range.clone().map(|_| owner));
        range
    }

    /// Takes all from the end of tables without holes up to `offset`, if that is not before it.
    #[cfg(feature = "serde")]
    pub(crate) fn skip_to(&mut self, offset: usize) -> Option<Range<usize>> {
        let size = offset
            .checked_sub(self.free.end())
            .filter(|_| offset <= MOST_POINTS)?;
        self.lengths.resize(offset, f32::NAN);
        self.distances.resize(offset, 0.0);
        self.marks.resize(offset, Mark::default());
        self.owners.resize(offset, u32::MAX);
        Some(self.free.take(size))
    }

    pub(crate) fn remove(&mut self, range: Range<usize>) {
        self.owners[range.clone()].fill(u32::MAX);
        self.free.give_back(range);
    }

    /// Where each piece starts. It has one entry more than [`lines`](Self::lines), if that has any.
    #[inline]
    pub fn points(&self) -> &[[f32; 2]] {
        &self.points
    }

    /// Each piece's end and direction. It is padded to a power of two, so that a kernel can
    /// mask an index in place of checking it.
    #[inline]
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// Each piece's length: NaN for a guard.
    #[inline]
    pub fn lengths(&self) -> &[f32] {
        &self.lengths
    }

    /// The distance of each piece's start from its path's first waypoint.
    #[inline]
    pub fn distances(&self) -> &[f64] {
        &self.distances
    }

    /// The waypoints at each piece's start.
    #[inline]
    pub fn marks(&self) -> &[Mark] {
        &self.marks
    }
}

/// Where one path lies in the piece tables.
#[derive(Clone, Copy, Debug)]
pub struct Track<'a> {
    /// The path.
    pub path: Path<'a>,
    /// The tables.
    pub pieces: &'a Pieces,
    /// The first piece going forward.
    pub first: u32,
    /// The number of pieces in each direction: 0 for a path of no length.
    pub count: u32,
    /// The path's length.
    pub length: f64,
    /// How many paths had been removed from the set when this one was added.
    pub born: u64,
    /// How many have been removed by now.
    pub removals: u64,
}

#[doc(hidden)]
impl<'a> Path<'a> {
    /// No part of the API.
    #[inline]
    pub fn track(self) -> Track<'a> {
        Track {
            path: self,
            pieces: &self.buffers.pieces,
            first: self.entry.pieces.start as u32,
            count: (self.entry.pieces.len() / 2 - 2) as u32,
            length: self.exact_length(),
            born: self.id().born(),
            removals: self.buffers.removals,
        }
    }
}

#[doc(hidden)]
impl PathSet {
    /// No part of the API.
    #[inline]
    pub fn pieces(&self) -> &Pieces {
        &self.buffers.pieces
    }

    /// No part of the API.
    #[inline]
    pub fn removals(&self) -> u64 {
        self.buffers.removals
    }

    /// No part of the API. The pieces of so many paths that were removed last, if it remembers all.
    #[inline]
    pub fn last_removed(&self, count: usize) -> Option<&[Range<u32>]> {
        let removed = &self.buffers.removed;
        Some(&removed[removed.len().checked_sub(count)?..])
    }

    /// No part of the API.
    #[inline]
    pub fn track_of(&self, piece: u32) -> Option<Track<'_>> {
        let slot = *self.buffers.pieces.owners.get(piece as usize)?;
        self.in_slot(slot).map(Path::track)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use test_support::{CountingAllocator, Dice, bytes_allocated_in};

    use super::*;
    use crate::PathError;

    #[global_allocator]
    static ALLOCATOR: CountingAllocator = CountingAllocator;

    #[test]
    fn pieces_are_counted_as_they_are_cut() {
        let mut dice = Dice::new(2);
        let steps = [
            0.0, 1.0, 255.0, 256.0, 257.0, 383.0, 384.0, 512.0, 513.0, 9e4,
        ];
        for _ in 0..200 {
            let mut points = vec![Vec2::ZERO];
            for _ in 0..6 {
                let way = [Vec2::X, Vec2::Y, Vec2::from(dice.point(1.0))][dice.below(3)];
                points.push(points[points.len() - 1] + way * steps[dice.below(steps.len())]);
            }
            let mut paths = PathSet::new();
            let open = paths.add(points.clone()).unwrap();
            let closed = paths.add_closed(points.clone()).unwrap();
            assert_eq!(
                [false, true].map(|closed| count_pieces(&points, closed)),
                [open, closed].map(|id| paths.path(id).track().count as usize)
            );
        }
    }

    #[test]
    fn a_full_set_refuses_a_path_before_cutting_it() {
        let mut paths = PathSet::new();
        let pieces = &mut Arc::make_mut(&mut paths.buffers).pieces;
        pieces.free.take(MOST_POINTS - 1_000_000);
        let bytes = bytes_allocated_in(|| {
            let zigzag = [[-1e8, 0.0], [1e8, 0.0], [-1e8, 1.0], [1e8, 1.0]];
            assert_eq!(paths.add(zigzag), Err(PathError::SetFull));
        });
        assert!(bytes < 1000, "{bytes}");
    }

    #[test]
    fn a_long_path_allocates_little_besides_its_tables() {
        // Its entries just fit a power of two. A piece takes 2 x 48 bytes, and 24 while it is cut.
        let pieces = (1 << 16) - 2;
        let line = [[0.0, 0.0], [256.0 * pieces as f32, 0.0]];
        let bytes = bytes_allocated_in(|| assert!(PathSet::new().add(line).is_ok()));
        assert!(bytes < 121 * pieces, "{bytes}");
    }
}
