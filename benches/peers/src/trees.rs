//! Finding neighbours on three libraries of trees, each on one thread.

use benches::crowds::neighbours::{Frame, LARGE, RANGE, SMALL, Search, Task};
use broccoli::aabb::pin::AabbPin;
use broccoli::axgeom::Rect;
use ecs_motion::Vec2;
use kiddo::{ImmutableKdTree, SquaredEuclidean};
use rstar::{AABB, RTree, RTreeObject};

#[derive(Clone, Copy)]
struct Circle {
    centre: Vec2,
    radius: f32,
    id: u32,
}

impl Circle {
    fn query(centre: Vec2) -> Self {
        Self {
            centre,
            radius: RANGE,
            id: 0,
        }
    }

    /// The sum of their ids if they touch, with no branch.
    fn meet(&self, other: &Self) -> u64 {
        let reach = self.radius + other.radius;
        let touches = self.centre.distance_squared(other.centre) <= reach * reach;
        u64::from(touches) * u64::from(self.id + other.id)
    }

    fn rect(&self) -> Rect<f32> {
        let (min, max) = (self.centre - self.radius, self.centre + self.radius);
        broccoli::rect(min.x, max.x, min.y, max.y)
    }
}

impl RTreeObject for Circle {
    type Envelope = AABB<[f32; 2]>;

    fn envelope(&self) -> Self::Envelope {
        AABB::from_corners(
            (self.centre - self.radius).into(),
            (self.centre + self.radius).into(),
        )
    }
}

fn circles(frame: &Frame) -> impl Iterator<Item = Circle> {
    let rows = frame.ids.iter().zip(&frame.positions).zip(&frame.colliders);
    rows.map(|((&id, position), collider)| Circle {
        centre: position.0,
        radius: collider.radius(),
        id: id as u32,
    })
}

/// kiddo holds points, so each of the two sizes gets a tree.
pub(crate) fn kiddo() -> impl Search {
    let mut sizes: [(Vec<[f32; 2]>, Vec<u64>); 2] = Default::default();
    move |task, frame: &Frame| {
        for (points, ids) in &mut sizes {
            points.clear();
            ids.clear();
        }
        for circle in circles(frame) {
            let (points, ids) = &mut sizes[usize::from(circle.radius == LARGE)];
            points.push(circle.centre.into());
            ids.push(circle.id.into());
        }
        let trees = [0, 1].map(|size| ImmutableKdTree::new_from_slice(&sizes[size].0).unwrap());
        let mut sum = 0;
        // Of those that it finds from row `first` on, it adds the id to `own`.
        let mut search = |size: usize, centre: [f32; 2], radius: f32, first: usize, own: u64| {
            let reach = radius + [SMALL, LARGE][size];
            let query = trees[size]
                .query(&centre)
                .within::<SquaredEuclidean<f32>>(reach * reach);
            query.unsorted().visit(|found| {
                let row = found.item as usize;
                sum += u64::from(row >= first) * (own + sizes[size].1[row]);
            });
        };
        match task {
            Task::Queries => frame.centres.iter().for_each(|&centre| {
                (0..2).for_each(|size| search(size, centre.into(), RANGE, 0, 0));
            }),
            Task::Pairs => {
                for (row, (&point, &id)) in sizes[0].0.iter().zip(&sizes[0].1).enumerate() {
                    search(0, point, SMALL, row + 1, id);
                }
                for (row, (&point, &id)) in sizes[1].0.iter().zip(&sizes[1].1).enumerate() {
                    search(0, point, LARGE, 0, id);
                    search(1, point, LARGE, row + 1, id);
                }
            }
        }
        sum
    }
}

pub(crate) fn rstar() -> impl Search {
    |task, frame: &Frame| {
        let tree = RTree::bulk_load(circles(frame).collect());
        let mut sum = 0;
        match task {
            Task::Queries => {
                for query in frame.centres.iter().copied().map(Circle::query) {
                    let _ = tree.locate_in_envelope_intersecting_int(query.envelope(), |body| {
                        sum += query.meet(body);
                        std::ops::ControlFlow::<()>::Continue(())
                    });
                }
            }
            Task::Pairs => {
                for (a, b) in tree.intersection_candidates_with_other_tree(&tree) {
                    sum += u64::from(a.id < b.id) * a.meet(b);
                }
            }
        }
        sum
    }
}

/// In the layout that broccoli advises: the box, and a reference to the rest.
pub(crate) fn broccoli() -> impl Search {
    let mut bodies: Vec<Circle> = Vec::new();
    move |task, frame: &Frame| {
        bodies.clear();
        bodies.extend(circles(frame));
        let mut boxes: Vec<_> = bodies.iter_mut().map(|body| (body.rect(), body)).collect();
        let mut tree = broccoli::Tree::new(&mut boxes);
        let mut sum = 0;
        match task {
            Task::Queries => {
                for query in frame.centres.iter().copied().map(Circle::query) {
                    tree.find_all_intersect_rect(AabbPin::new(&mut query.rect()), |_, body| {
                        sum += query.meet(body.1);
                    });
                }
            }
            Task::Pairs => tree.find_colliding_pairs(|a, b| sum += a.1.meet(b.1)),
        }
        sum
    }
}
