//! The set that owns every path's buffers.

#[cfg(feature = "serde")]
mod record;

use std::ops::Range;
use std::sync::Arc;

use glam::Vec2;

use crate::error::collect_points;
use crate::free_ranges::{FreeRanges, write};
use crate::pieces::{Cut, Pieces, count_pieces};
use crate::{Bounds, MAX_LENGTH, Path, PathError, StateHash, StateHasher, impl_state_hash, tree};

/// A set remembers where so many removed paths lay, so that followers of others need no lookup.
const REMEMBERED: usize = 64;

/// Names a path in a [`PathSet`]. Once the path is removed, the id never names another in that set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PathId {
    slot: u32,
    /// How many paths had been removed from the set when this one was added. A slot is reused
    /// only after a removal, so no two of its paths share this number.
    born: u64,
}

impl_state_hash!(PathId { slot, born });

impl PathId {
    pub(crate) fn born(self) -> u64 {
        self.born
    }
}

/// Where one path lies in the buffers.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) id: PathId,
    pub(crate) closed: bool,
    /// A closed path repeats its first waypoint as a last vertex.
    pub(crate) vertices: Range<usize>,
    pub(crate) boxes: Range<usize>,
    pub(crate) pieces: Range<usize>,
    /// The hash of the vertices, so that hashing a set does not read them again.
    pub(crate) digest: u64,
}

/// The structure-of-arrays buffers that all paths of a set share.
#[derive(Clone, Debug, Default)]
pub(crate) struct Buffers {
    pub(crate) entries: Vec<Option<Entry>>,
    pub(crate) removals: u64,
    pub(crate) vertices: Vec<Vec2>,
    /// The distance along its path of each vertex.
    pub(crate) distances: Vec<f64>,
    pub(crate) boxes: Vec<Bounds>,
    pub(crate) pieces: Pieces,
    /// The pieces of the last paths that were removed, the latest last.
    pub(crate) removed: Vec<Range<u32>>,
    free_slots: Vec<u32>,
    free_vertices: FreeRanges,
    free_boxes: FreeRanges,
}

/// Owns paths, in buffers that they all share. Paths can be added and removed while a game runs.
///
/// A clone is cheap: it shares the buffers until either side adds or removes a path.
#[derive(Clone, Debug, Default)]
pub struct PathSet {
    pub(crate) buffers: Arc<Buffers>,
}

impl PathSet {
    /// An empty set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an open path through the points. Repeated points are fine.
    ///
    /// # Errors
    /// For fewer than two points, a point that is not finite or a size past a limit. The set is
    /// then unchanged.
    pub fn add(
        &mut self,
        points: impl IntoIterator<Item = impl Into<Vec2>>,
    ) -> Result<PathId, PathError> {
        self.insert(&collect_points(points)?, false)
    }

    /// Adds a closed path: a last segment leads back to the first point.
    ///
    /// # Errors
    /// As for [`add`](Self::add).
    pub fn add_closed(
        &mut self,
        points: impl IntoIterator<Item = impl Into<Vec2>>,
    ) -> Result<PathId, PathError> {
        let mut vertices = collect_points(points)?;
        vertices.push(vertices[0]);
        self.insert(&vertices, true)
    }

    fn insert(&mut self, vertices: &[Vec2], closed: bool) -> Result<PathId, PathError> {
        let distances = measure(vertices, closed)?;
        let pieces = count_pieces(vertices, false);
        if !self.buffers.pieces.has_room_for(pieces) {
            return Err(PathError::SetFull);
        }
        let cut = Cut::new(vertices, &distances, pieces);
        let boxes = tree::build(vertices);

        let buffers = Arc::make_mut(&mut self.buffers);
        let slot = buffers.free_slots.pop().unwrap_or_else(|| {
            buffers.entries.push(None);
            buffers.entries.len() as u32 - 1
        });
        let id = PathId {
            slot,
            born: buffers.removals,
        };
        let entry = Entry {
            id,
            closed,
            vertices: buffers.free_vertices.take(vertices.len()),
            boxes: buffers.free_boxes.take(boxes.len()),
            pieces: buffers.pieces.insert(&cut, slot),
            digest: StateHasher::hash(vertices),
        };
        write(
            &mut buffers.vertices,
            entry.vertices.start,
            vertices.iter().copied(),
        );
        write(&mut buffers.distances, entry.vertices.start, distances);
        write(&mut buffers.boxes, entry.boxes.start, boxes);
        buffers.entries[slot as usize] = Some(entry);
        Ok(id)
    }

    /// Removes a path, and frees its room for later ones. Returns whether it was in the set.
    pub fn remove(&mut self, id: PathId) -> bool {
        let Some(entry) = self.get(id).map(|path| path.entry.clone()) else {
            return false;
        };
        let buffers = Arc::make_mut(&mut self.buffers);
        buffers.free_vertices.give_back(entry.vertices);
        buffers.free_boxes.give_back(entry.boxes);
        if buffers.removed.len() == REMEMBERED {
            buffers.removed.remove(0);
        }
        (buffers.removed).push(entry.pieces.start as u32..entry.pieces.end as u32);
        buffers.pieces.remove(entry.pieces);
        buffers.entries[id.slot as usize] = None;
        buffers.free_slots.push(id.slot);
        buffers.removals += 1;
        true
    }

    /// The path with this id.
    ///
    /// # Panics
    /// If it was removed. [`get`](Self::get) does not panic.
    #[track_caller]
    pub fn path(&self, id: PathId) -> Path<'_> {
        self.get(id).expect("the path is not in this set")
    }

    /// The path with this id, unless it was removed.
    #[inline]
    pub fn get(&self, id: PathId) -> Option<Path<'_>> {
        self.in_slot(id.slot).filter(|path| path.id() == id)
    }

    #[inline]
    pub(crate) fn in_slot(&self, slot: u32) -> Option<Path<'_>> {
        let entry = self.buffers.entries.get(slot as usize)?.as_ref()?;
        Some(Path {
            buffers: &self.buffers,
            entry,
        })
    }

    /// Every path. Until one is removed, they come in the order in which they were added.
    pub fn iter(&self) -> impl Iterator<Item = Path<'_>> {
        (0..self.buffers.entries.len() as u32).filter_map(|slot| self.in_slot(slot))
    }

    /// The number of paths.
    pub fn len(&self) -> usize {
        self.buffers.entries.len() - self.buffers.free_slots.len()
    }

    /// Whether there are no paths.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

/// The distance along the path of each vertex.
fn measure(vertices: &[Vec2], closed: bool) -> Result<Vec<f64>, PathError> {
    let mut distances: Vec<f64> = Vec::with_capacity(vertices.len());
    let mut total: f64 = 0.0;
    distances.push(total);
    for (index, pair) in vertices.windows(2).enumerate() {
        total += (pair[1].as_dvec2() - pair[0].as_dvec2()).length();
        if total > f64::from(MAX_LENGTH) {
            let index = (index + 1) % (vertices.len() - usize::from(closed));
            return Err(PathError::TooLong { index });
        }
        distances.push(total);
    }
    Ok(distances)
}

impl StateHash for Entry {
    fn hash_state(&self, hasher: &mut StateHasher) {
        (self.id, self.closed, self.digest, self.pieces.start as u32).hash_state(hasher);
    }
}

impl StateHash for PathSet {
    fn hash_state(&self, hasher: &mut StateHasher) {
        let buffers = &self.buffers;
        (&buffers.entries, &buffers.free_slots, buffers.removals).hash_state(hasher);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_room_of_removed_paths_is_reused() {
        let mut dice = test_support::Dice::new(1);
        let mut paths = PathSet::new();
        let mut live = Vec::new();
        for _ in 0..3000 {
            if live.len() == 10 {
                assert!(paths.remove(live.swap_remove(dice.below(10))));
            }
            let count = 2 + dice.below(49);
            live.push(paths.add(dice.walk(count, 1.0, 9.0)).unwrap());
        }
        // Ten paths of at most 50 waypoints, and as much again in holes.
        assert_eq!(paths.buffers.entries.len(), 10);
        assert!(paths.buffers.vertices.len() <= 1000);
        assert!(paths.pieces().points().len() <= 4096);
    }
}
