//! Finding the path ends that meet.

use glam::{DVec2, Vec2};

/// Sets of indices that can be united. Each is named by its lowest member.
#[derive(Debug)]
pub struct Groups(Vec<usize>);

impl Groups {
    /// Every index below `count` in a set of its own.
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    /// The lowest index in the set of `index`.
    pub fn first(&mut self, mut index: usize) -> usize {
        while self.0[index] != index {
            self.0[index] = self.0[self.0[index]];
            index = self.0[index];
        }
        index
    }

    /// Makes one set of two.
    pub fn unite(&mut self, a: usize, b: usize) {
        let (a, b) = (self.first(a), self.first(b));
        self.0[a.max(b)] = a.min(b);
    }
}

/// An end, in a column as wide as the tolerance.
struct End {
    column: i64,
    point: DVec2,
    index: usize,
}

/// Groups the points that are linked by hops of at most `tolerance`.
pub(super) fn group_near(points: &[Vec2], tolerance: f32) -> Groups {
    let reach = f64::from(tolerance);
    let width = if reach > 1e-6 { reach } else { 1e-6 };
    let mut ends: Vec<End> = (points.iter().enumerate())
        .map(|(index, point)| End {
            column: (f64::from(point.x) / width).floor() as i64,
            // Adding zero turns -0 into 0, so that they sort together.
            point: point.as_dvec2() + DVec2::ZERO,
            index,
        })
        .collect();
    ends.sort_by(|a, b| {
        (a.column.cmp(&b.column))
            .then(a.point.y.total_cmp(&b.point.y))
            .then(a.point.x.total_cmp(&b.point.x))
    });

    let mut groups = Groups::new(points.len());
    ends.dedup_by(|end, kept| {
        if end.point == kept.point {
            groups.unite(end.index, kept.index);
        }
        end.point == kept.point
    });
    for end in &ends {
        for column in [end.column, end.column + 1] {
            let (low, high) = (end.point.y - reach, end.point.y + reach);
            let first = ends.partition_point(|e| (e.column, e.point.y) < (column, low));
            (ends[first..].iter())
                .take_while(|other| other.column == column && other.point.y <= high)
                .filter(|other| (other.point - end.point).length() <= reach)
                .for_each(|other| groups.unite(end.index, other.index));
        }
    }
    groups
}
