//! Every query against brute force, on seeded worlds.

use std::collections::HashSet;

use ecs_crowd::{Found, Index, Layers, internal};
use ecs_motion::glam::DVec2;
use ecs_motion::{Heading, Vec2};

use crate::cast::{Body, Cast, build};

/// One index serves all worlds, so that what an earlier build left would show.
fn for_each_world(queries: usize, mut check: impl FnMut(&mut Cast, &[Body], &Index)) {
    let mut index = Index::new();
    for seed in 0..300 {
        let mut cast = Cast::new(seed);
        let bodies = cast.bodies([4, 60, 700][seed as usize % 3]);
        build(&mut index, &bodies);
        (0..queries).for_each(|_| check(&mut cast, &bodies, &index));
    }
}

fn sorted(ids: impl Iterator<Item = u64>) -> Vec<u64> {
    let mut ids: Vec<u64> = ids.collect();
    ids.sort();
    ids
}

fn on(bodies: &[Body], layers: Layers) -> impl Iterator<Item = &Body> {
    bodies.iter().filter(move |body| body.layers.meets(layers))
}

fn touches(body: &Body, at: Vec2, radius: f32) -> bool {
    (body.at - at).length_squared() <= (body.radius + radius) * (body.radius + radius)
}

fn ids(found: impl Iterator<Item = Found>) -> Vec<u64> {
    sorted(found.map(|body| body.id))
}

#[test]
fn circles_and_boxes_find_what_touches_them() {
    let mut total = 0;
    for_each_world(20, |cast, bodies, index| {
        let (at, radius, layers) = (cast.point(), cast.length(), cast.layers());
        let inside = on(bodies, layers).filter(|body| touches(body, at, radius));
        let expected = sorted(inside.map(|body| body.id));
        assert_eq!(ids(index.in_circle(at, radius, layers)), expected);
        assert_eq!(index.in_circle(at, radius, layers).count(), expected.len());
        total += expected.len();

        let far = cast.near(at);
        let (min, max) = (at.min(far), at.max(far));
        let inside = on(bodies, layers).filter(|body| touches(body, body.at.clamp(min, max), 0.0));
        assert_eq!(
            ids(index.in_box(at, far, layers)),
            sorted(inside.map(|body| body.id))
        );
    });
    assert!(total > 50_000, "{total}");
}

fn to_segment(point: DVec2, from: DVec2, to: DVec2) -> f64 {
    let share = (point - from).dot(to - from) / (to - from).length_squared();
    point.distance(from + (to - from) * if share > 0.0 { share.min(1.0) } else { 0.0 })
}

#[test]
fn cones_find_what_touches_them() {
    for_each_world(10, |cast, bodies, index| {
        let (apex, range, layers) = (cast.point(), cast.length(), cast.layers());
        let angle = cast.dice.range(-3.0, 3.0);
        let half = [0.0, 0.3, 1.5, 2.5, 4.0][cast.dice.below(5)];
        let found = ids(index.in_cone(apex, Heading::from_angle(angle), half, range, layers));
        for body in on(bodies, layers) {
            let offset = body.at.as_dvec2() - apex.as_dvec2();
            let edge = |turn: f32| {
                DVec2::from_angle(f64::from(angle) + f64::from(turn)) * f64::from(range)
            };
            let distance =
                match DVec2::from_angle(angle.into()).angle_to(offset).abs() <= half.into() {
                    true => (offset.length() - f64::from(range)).max(0.0),
                    false => to_segment(offset, DVec2::ZERO, edge(half)).min(to_segment(
                        offset,
                        DVec2::ZERO,
                        edge(-half),
                    )),
                };
            let gap = distance - f64::from(body.radius);
            if gap.abs() > 1e-5 * offset.length() || distance == 0.0 {
                assert_eq!(found.contains(&body.id), gap <= 0.0, "{body:?}");
            }
        }
    });
}

#[test]
fn the_nearest_come_in_order_of_their_edges_and_then_ids() {
    let mut found = Vec::new();
    for_each_world(10, |cast, bodies, index| {
        let (at, layers, count) = (
            cast.point(),
            cast.layers(),
            [0, 1, 3, 40][cast.dice.below(4)],
        );
        let (at, range) = (cast.near(at), [cast.length(), f32::MAX][cast.dice.below(2)]);
        let mut expected: Vec<_> = (on(bodies, layers).filter(|body| touches(body, at, range)))
            .map(|body| (body.at.distance(at) - body.radius, body.id))
            .collect();
        expected.sort_by(|a, b| a.partial_cmp(b).unwrap());
        let expected = || expected.iter().map(|pair| pair.1);

        index.nearest_k(at, range, layers, count, &mut found);
        assert!(found.iter().map(|body| body.id).eq(expected().take(count)));
        assert_eq!(
            index.nearest(at, range, layers).map(|body| body.id),
            expected().next()
        );
        let rare = index.nearest_where(at, range, layers, |body| body.id % 7 == 3);
        assert_eq!(rare.map(|body| body.id), expected().find(|id| id % 7 == 3));
    });
}

#[test]
fn the_best_has_the_greatest_key_and_then_the_least_id() {
    let key = |id: u64| [None, Some(f32::NAN), Some(1.0), Some(2.0), Some(-1.0)][id as usize % 5];
    for_each_world(5, |cast, bodies, index| {
        let (at, range, layers) = (cast.point(), cast.length(), cast.layers());
        let near = sorted(
            on(bodies, layers)
                .filter(|body| touches(body, at, range))
                .map(|body| body.id),
        );
        let with = |wanted| near.iter().copied().find(|&id| key(id) == Some(wanted));
        let best = index.best(at, range, layers, |body| key(body.id));
        assert_eq!(
            best.map(|body| body.id),
            with(2.0).or(with(1.0)).or(with(-1.0))
        );
    });
}

#[test]
fn sweeps_find_each_body_once_where_they_first_touch_it() {
    let mut total = 0;
    for_each_world(10, |cast, bodies, index| {
        let (from, layers) = (cast.point(), cast.layers());
        let to = [cast.near(from), cast.point()][cast.dice.below(2)];
        let radius = [0.0, 1.0, cast.length()][cast.dice.below(3)];
        let found: Vec<_> = index.along(from, to, radius, layers).collect();
        let ids: HashSet<u64> = found.iter().map(|contact| contact.body.id).collect();
        assert_eq!(ids.len(), found.len());
        total += found.len();

        let (a, b) = (from.as_dvec2(), to.as_dvec2());
        for body in on(bodies, layers) {
            let gap =
                to_segment(body.at.as_dvec2(), a, b) - f64::from(radius) - f64::from(body.radius);
            if gap.abs() > 1e-7 || (gap == 0.0 && (a.x == b.x || a.y == b.y)) {
                assert_eq!(
                    ids.contains(&body.id),
                    gap <= 0.0,
                    "{body:?} {from} {to} {radius}"
                );
            }
        }
        for contact in &found {
            let (centre, reach) = (
                contact.body.position.as_dvec2(),
                radius + contact.body.radius,
            );
            let nearest = to_segment(centre, a, a + (b - a) * f64::from(contact.share));
            let (gap, slack) = (
                nearest - f64::from(reach),
                1e-6 * (a.distance(b) + f64::from(reach)),
            );
            assert!(gap <= slack && (contact.share == 0.0 || gap >= -slack));
        }
        let first = index.first_along(from, to, radius, layers);
        let least = found.iter().map(|contact| contact.share).reduce(f32::min);
        assert_eq!(first.map(|contact| contact.share), least);
        if least == Some(0.0) {
            let touched = found.iter().filter(|contact| contact.share == 0.0);
            assert_eq!(
                first.map(|it| it.body.id),
                touched.map(|it| it.body.id).min()
            );
        }
    });
    assert!(total > 20_000, "{total}");
}

fn pairs(index: &Index, first: Layers, second: Layers) -> Vec<(u64, u64)> {
    let mut found = Vec::new();
    index.for_each_pair(first, second, |a, b| found.push((a.id, b.id)));
    found
}

#[test]
fn each_touching_pair_comes_once_and_the_right_way_round() {
    for_each_world(1, |cast, bodies, index| {
        let (first, second) = (cast.layers(), cast.layers());
        let fits = |a: &Body, b: &Body| a.layers.meets(first) && b.layers.meets(second);
        let mut expected = Vec::new();
        for a in bodies {
            let partners = (bodies
                .iter()
                .filter(|b| a.id != b.id && touches(a, b.at, b.radius)))
            .filter(|b| fits(a, b) && (a.id < b.id || !fits(b, a)));
            expected.extend(partners.map(|b| (a.id, b.id)));
        }
        let mut found = pairs(index, first, second);
        found.sort();
        expected.sort();
        assert!(found == expected, "{} for {}", found.len(), expected.len());
    });
}

#[test]
fn results_have_one_order_for_any_order_of_rows_and_any_instruction_set() {
    for_each_world(1, |cast, bodies, index| {
        let (at, to, mut shuffled) = (cast.point(), cast.point(), bodies.to_vec());
        let all = |index: &Index| {
            let circle: Vec<_> = index.in_circle(at, 50.0, Layers::ALL).collect();
            let ray: Vec<_> = index.along(at, to, 1.0, Layers::ALL).collect();
            (circle, ray, pairs(index, Layers::nth(4), Layers::nth(31)))
        };
        for mut other in internal::index_for_each_instruction_set() {
            cast.dice.shuffle(&mut shuffled);
            build(&mut other, &shuffled);
            assert!(all(&other) == all(index));
        }
    });
}
