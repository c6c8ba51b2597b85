//! Small inputs that indexes get wrong, bad arguments, and memory.

use std::f32::consts::FRAC_PI_4;
use std::panic::catch_unwind;

use ecs_crowd::{Collider, Index, Layers};
use ecs_motion::{Heading, Position};
use test_support::{Dice, allocations_in, bytes_allocated_in};

use crate::cast::index_of;

const ALL: Layers = Layers::ALL;

fn near(index: &Index, at: [f32; 2], radius: f32) -> Vec<u64> {
    let mut ids: Vec<u64> = index
        .in_circle(at, radius, ALL)
        .map(|body| body.id)
        .collect();
    ids.sort();
    ids
}

#[test]
fn negative_cells_are_found_and_the_edge_counts() {
    for shift in [0.0, -800.0] {
        let points = [[-3.0, 0.0], [-5.0, -1.0], [8.0, -1.0]];
        let index = index_of(points.map(|[x, y]| ([x + shift, y + shift], 0.0)));
        assert_eq!(near(&index, [2.0 + shift, shift - 1.0], 6.0), [0, 2]);
    }
}

#[test]
fn four_corners_come_once_each() {
    let index = index_of([[4.0, 4.0], [-4.0, 4.0], [4.0, -4.0], [-4.0, -4.0]].map(|at| (at, 0.0)));
    assert_eq!(near(&index, [0.0, 0.0], 6.0), [0, 1, 2, 3]);
}

#[test]
fn a_big_body_is_found_by_its_edge() {
    let small = (0..100).map(|n| ([n as f32, -20.0], 0.5));
    let index = index_of(
        [([33.0, 0.0], 30.0), ([0.0, 36.0], 30.0)]
            .into_iter()
            .chain(small),
    );
    assert_eq!(near(&index, [0.0, 0.0], 5.0), [0]);
}

#[test]
fn a_huge_query_walks_no_empty_cells() {
    let (index, mut found) = (index_of([([7.0, 7.0], 0.0); 50]), Vec::new());
    assert_eq!(near(&index, [0.0, 0.0], 1e30).len(), 50);
    index.nearest_k([0.0, 0.0], 1e30, ALL, 10, &mut found);
    assert!(found.iter().map(|body| body.id).eq(0..10));
    assert_eq!(index.along([-1e30, 7.0], [1e30, 7.0], 0.0, ALL).count(), 50);
}

#[test]
fn a_cone_has_its_edges_and_nothing_behind_it() {
    let points = [[5.0, 5.0], [10.0, 0.0], [0.0, 0.0], [5.0, 5.1], [-5.0, 0.0]];
    let index = index_of(points.map(|at| (at, 0.0)));
    let seen = |half| {
        let cone = index.in_cone([0.0, 0.0], Heading::default(), half, 10.0, ALL);
        cone.fold(0, |set, body| set | 1 << body.id)
    };
    assert_eq!(
        [seen(0.0), seen(FRAC_PI_4), seen(4.0 * FRAC_PI_4)],
        [0b110, 0b111, 0b11111]
    );
}

#[test]
fn a_position_that_is_not_finite_is_left_out_and_hides_nobody() {
    let xs = [f32::NAN, 1.0, f32::INFINITY, 2.0, -3e38];
    let index = index_of(xs.map(|x| ([x, 0.0], 1.0)));
    assert_eq!(
        (index.len(), near(&index, [0.0, 0.0], f32::MAX)),
        (2, vec![1, 3])
    );
}

#[test]
fn bad_arguments_panic_at_the_caller() {
    let (index, at) = (index_of([]), [0.0, 0.0]);
    for bad in [-1.0, f32::NAN, f32::INFINITY] {
        let calls: [&(dyn Fn() + std::panic::RefUnwindSafe); 6] = [
            &|| _ = Collider::new(bad),
            &|| _ = index.in_circle(at, bad, ALL),
            &|| _ = index.in_cone(at, Heading::default(), bad, 1.0, ALL),
            &|| _ = index.nearest(at, bad, ALL),
            &|| _ = index.first_along(at, at, bad, ALL),
            &|| _ = index.in_box(at, [bad.sqrt(), 0.0], ALL),
        ];
        for call in calls {
            let message = catch_unwind(call)
                .unwrap_err()
                .downcast::<String>()
                .unwrap();
            assert!(message.contains("must be finite"), "{message}");
        }
    }
}

#[test]
fn unequal_columns_are_refused_and_change_nothing() {
    let mut index = index_of([([0.0, 0.0], 1.0)]);
    let error = index
        .build(&[1, 2], &[Position::default(); 2], &[])
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "the column of Collider has 0 rows, where the first has 2"
    );
    assert_eq!(near(&index, [0.0, 0.0], 0.0), [0]);
}

#[test]
fn the_index_takes_at_most_64_bytes_for_each_body() {
    // Just past a power of two, the table of cells is at its emptiest.
    for count in [1_000, 6_555, 10_000, 52_430, 100_000] {
        let (mut dice, mut index) = (Dice::new(1), Index::new());
        let ids: Vec<u64> = (0..count).collect();
        let positions: Vec<_> = ids
            .iter()
            .map(|_| Position(dice.point(300.0).into()))
            .collect();
        let colliders = vec![Collider::new(0.5); ids.len()];
        let bytes = bytes_allocated_in(|| index.build(&ids, &positions, &colliders).unwrap());
        assert_eq!(bytes, ecs_crowd::internal::bytes_of(&index) as u64);
        assert!(bytes <= 64 * count, "{bytes} for {count}");
        assert_eq!(
            allocations_in(|| index.build(&ids, &positions, &colliders).unwrap()),
            0
        );
    }
}

#[test]
fn queries_allocate_nothing_and_run_on_many_threads() {
    let index = index_of((0..900).map(|n| ([(n % 30) as f32, (n / 30) as f32], 0.5)));
    let ask = || {
        let (mut found, mut pairs) = (Vec::with_capacity(10), 0);
        let allocations = allocations_in(|| {
            assert_eq!(index.in_box([0.0, 0.0], [9.0, 9.0], ALL).count(), 100);
            assert_eq!(index.along([-5.0, 3.0], [50.0, 3.0], 0.0, ALL).count(), 30);
            index.nearest_k([1.0, 1.0], 99.0, ALL, 5, &mut found);
            index.for_each_pair(ALL, ALL, |_, _| pairs += 1);
        });
        assert_eq!((allocations, pairs), (0, 2 * 29 * 30));
        assert!(found.iter().map(|body| body.id).eq([31, 1, 30, 32, 61]));
    };
    std::thread::scope(|scope| (0..3).for_each(|_| _ = scope.spawn(ask)));
}
