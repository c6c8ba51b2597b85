//! A set of paths in a save.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{PathId, PathSet};
use crate::pieces::{bytes_up_to, count_pieces};
use crate::save::{Ballast, Count, LoadError, Point, ensure, saved_as};

impl Serialize for PathId {
    #[inline]
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        (self.slot, Count(self.born)).serialize(to)
    }
}

impl<'de> Deserialize<'de> for PathId {
    #[inline]
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Deserialize::deserialize(from).map(|(slot, Count(born))| Self { slot, born })
    }
}

#[derive(Serialize, Deserialize)]
struct Record {
    /// By the slots of their ids.
    paths: Vec<Option<PathRecord>>,
    /// The empty slots. The last is reused first.
    free: Vec<u32>,
    removals: Count,
    ballast: Ballast,
}

#[derive(Serialize, Deserialize)]
struct PathRecord {
    born: Count,
    closed: bool,
    /// Where its pieces start in the tables, which the hash covers.
    offset: u32,
    waypoints: Vec<Point>,
}

saved_as!(PathSet: v1 = Record);

impl PathRecord {
    fn points(&self) -> Vec<Vec2> {
        self.waypoints.iter().map(|point| point.0).collect()
    }

    /// Those of the tables, up to its own end.
    fn bytes(&self) -> u64 {
        bytes_up_to(self.offset, count_pieces(&self.points(), self.closed))
    }
}

impl Record {
    fn of(set: &PathSet) -> Self {
        let record = |slot| {
            let path = set.in_slot(slot)?;
            Some(PathRecord {
                born: Count(path.id().born),
                closed: path.is_closed(),
                offset: path.track().first,
                waypoints: path.waypoints().map(Point).collect(),
            })
        };
        let paths = Vec::from_iter((0..set.buffers.entries.len() as u32).map(record));
        let last = paths.iter().flatten().max_by_key(|path| path.offset);
        Self {
            ballast: Ballast::of(last.map_or(0, PathRecord::bytes)),
            paths,
            free: set.buffers.free_slots.clone(),
            removals: Count(set.removals()),
        }
    }

    fn restore(self) -> Result<PathSet, LoadError> {
        let slots = || (0_u32..).zip(&self.paths);
        let mut free = self.free.clone();
        free.sort_unstable();
        let empty = slots().filter_map(|(slot, path)| path.is_none().then_some(slot));
        ensure(
            empty.eq(free),
            "the free slots are not those without a path",
        )?;
        let mut paths =
            Vec::from_iter(slots().filter_map(|(slot, path)| Some((slot, path.as_ref()?))));
        paths.sort_by_key(|(_, path)| path.offset);

        let (mut set, mut holes) = (PathSet::new(), Vec::new());
        Arc::make_mut(&mut set.buffers)
            .entries
            .resize(self.paths.len(), None);
        for (slot, path) in paths {
            ensure(
                path.born.0 <= self.removals.0,
                "a path is younger than its set",
            )?;
            self.ballast.allow(path.bytes(), "the paths")?;
            let buffers = Arc::make_mut(&mut set.buffers);
            let hole = buffers.pieces.skip_to(path.offset as usize);
            holes.push(hole.ok_or_else(|| LoadError::invalid("a path's offset is not free"))?);
            // So it is added just as it once was.
            (buffers.free_slots, buffers.removals) = (vec![slot], path.born.0);
            let added = match path.closed {
                true => set.add_closed(path.points()),
                false => set.add(path.points()),
            };
            added.map_err(LoadError::invalid)?;
        }
        let buffers = Arc::make_mut(&mut set.buffers);
        holes.retain(|hole| !hole.is_empty());
        holes
            .into_iter()
            .for_each(|hole| buffers.pieces.remove(hole));
        (buffers.free_slots, buffers.removals) = (self.free, self.removals.0);
        Ok(set)
    }
}
