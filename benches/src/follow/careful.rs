//! Path following on one flat table of segments: one way for long segments, and one for short.

use std::hint::select_unpredictable;

use ecs_motion::{Entity, Vec2};

use super::baseline::{Driver, Follower};
use super::{CURVES, Shape};
use crate::Workload;

struct Segment {
    end: Vec2,
    direction: Vec2,
    length: f32,
    /// The index of the segment after it. A path's last leads to its first.
    next: u32,
}

/// The segments of all paths, which are equally many for each.
struct Table {
    segments: Vec<Segment>,
    each: u32,
}

/// Where a follower is in the table.
struct Cursor {
    segment: u32,
    /// The distance to the segment's end.
    left: f32,
    speed: f32,
}

impl Cursor {
    /// Goes on to the segment that it is in.
    #[inline(always)]
    fn cross<'a>(
        &mut self,
        table: &'a Table,
        dt: f32,
        mut passed: impl FnMut(u32, f32),
    ) -> &'a Segment {
        let mut segment = &table.segments[self.segment as usize];
        while self.left <= 0.0 {
            passed(self.segment % table.each + 1, dt + self.left / self.speed);
            self.segment = segment.next;
            segment = &table.segments[self.segment as usize];
            self.left += segment.length;
        }
        segment
    }
}

/// For short segments, where a branch on crossing would be a coin toss.
impl Follower for Cursor {
    type Paths = Table;

    #[inline(always)]
    fn advance(&mut self, table: &Table, dt: f32, mut passed: impl FnMut(u32, f32)) -> Vec2 {
        self.left -= self.speed * dt;
        let crosses = self.left <= 0.0;
        if crosses {
            passed(self.segment % table.each + 1, dt + self.left / self.speed);
        }
        let next = table.segments[self.segment as usize].next;
        self.segment = select_unpredictable(crosses, next, self.segment);
        let length = table.segments[self.segment as usize].length;
        // Selected as bits, since x86 has no conditional move for floats.
        self.left += f32::from_bits(length.to_bits() & u32::from(crosses).wrapping_neg());
        let segment = self.cross(table, dt, passed);
        segment.end - segment.direction * self.left
    }

    #[inline(always)]
    fn direction(&self, table: &Table) -> Vec2 {
        table.segments[self.segment as usize].direction
    }

    fn order(entity: Entity, time: f32) -> impl Ord {
        u64::from(time.to_bits()) << 32 | u64::from(entity.id())
    }
}

/// For long segments: it keeps a copy of its own, and reads the table only when it crosses.
struct Cached {
    end: Vec2,
    direction: Vec2,
    cursor: Cursor,
}

impl Follower for Cached {
    type Paths = Table;

    #[inline(always)]
    fn advance(&mut self, table: &Table, dt: f32, passed: impl FnMut(u32, f32)) -> Vec2 {
        self.cursor.left -= self.cursor.speed * dt;
        if self.cursor.left <= 0.0 {
            let segment = self.cursor.cross(table, dt, passed);
            (self.end, self.direction) = (segment.end, segment.direction);
        }
        self.end - self.direction * self.cursor.left
    }

    #[inline(always)]
    fn direction(&self, _: &Table) -> Vec2 {
        self.direction
    }

    fn order(entity: Entity, time: f32) -> impl Ord {
        Cursor::order(entity, time)
    }
}

/// The faster of the two followers for this shape.
pub fn careful(shape: Shape, driver: impl Driver, count: usize) -> Workload {
    let (paths, starts) = shape.cast(count);
    let each = paths[0].len() - 1;
    let segments: Vec<Segment> = (paths.iter().flat_map(|path| path.windows(2)).enumerate())
        .map(|(index, ends)| {
            let (start, end) = (Vec2::from(ends[0]), Vec2::from(ends[1]));
            let (direction, length) = (end - start).normalize_and_length();
            let next = (index / each * each + (index + 1) % each) as u32;
            Segment {
                end,
                direction,
                length,
                next,
            }
        })
        .collect();
    let lengths: Vec<f32> = (segments.chunks(each))
        .map(|path| path.iter().map(|segment| segment.length).sum())
        .collect();
    // Each starts beyond the end of its path's last segment, and crosses from there to its place.
    let cursors = starts.iter().map(|start| Cursor {
        segment: ((start.path + 1) * each - 1) as u32,
        left: -start.share * lengths[start.path],
        speed: start.speed,
    });
    let table = Table {
        segments,
        each: each as u32,
    };
    if shape == CURVES {
        return driver.drive(cursors.collect(), table);
    }
    let cached = cursors.map(|cursor| Cached {
        end: Vec2::ZERO,
        direction: Vec2::ZERO,
        cursor,
    });
    driver.drive(cached.collect(), table)
}
