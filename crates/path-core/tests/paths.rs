//! Building paths, and their queries.

use path_core::{MAX_WAYPOINTS, Path, PathError, PathSet, Span, StateHasher, Vec2};
use test_support::{CountingAllocator, Dice, allocations_in, assert_at, assert_near};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

const SQUARE: [[f32; 2]; 4] = [[0.0, 0.0], [10.0, 0.0], [10.0, 10.0], [0.0, 10.0]];

fn open(points: &[[f32; 2]]) -> PathSet {
    let mut paths = PathSet::new();
    paths.add(points.iter().copied()).unwrap();
    paths
}

fn only(paths: &PathSet) -> Path<'_> {
    paths.iter().next().unwrap()
}

#[test]
fn an_open_path_is_clamped_at_its_ends() {
    let paths = open(&SQUARE);
    let path = only(&paths);
    assert_eq!((path.waypoint_count(), path.segment_count()), (4, 3));
    assert_eq!(
        (
            path.length(),
            path.segment_length(2),
            path.waypoint_distance(2)
        ),
        (30.0, 10.0, 20.0)
    );
    assert_eq!(path.waypoint(3), path.end());
    assert_eq!(
        (path.bounds().min, path.bounds().max),
        (Vec2::ZERO, Vec2::splat(10.0))
    );
    assert_eq!(path.position_at(-1.0), Vec2::ZERO);
    assert_eq!(path.position_at(15.0), Vec2::new(10.0, 5.0));
    assert_eq!(path.position_at(99.0), path.end());
    assert_eq!(path.direction_at(10.0), Vec2::Y);
    assert_eq!(path.direction_at(99.0), Vec2::NEG_X);
}

#[test]
fn distances_and_windows_wrap_around_a_closed_path() {
    let mut paths = PathSet::new();
    paths.add_closed(SQUARE).unwrap();
    let path = only(&paths);
    assert_eq!(
        (path.waypoint_count(), path.segment_count(), path.length()),
        (4, 4, 40.0)
    );
    assert_eq!(path.position_at(-5.0), Vec2::new(0.0, 5.0));
    for along in [0.0, 5.0, 40.0, 45.0, 205.0] {
        assert_eq!(path.direction_at(along), Vec2::X);
    }
    assert_eq!(path.nearest_within([2.0, -1.0], 35.0..=45.0).along, 2.0);
    assert_eq!(path.nearest_within([-1.0, 2.0], -5.0..=5.0).along, 38.0);
}

#[test]
fn a_repeated_waypoint_does_not_poison_queries() {
    let paths = open(&[[40.0, 40.0], [40.0, 40.0], [70.0, 80.0], [70.0, 80.0]]);
    let nearest = only(&paths).nearest([70.0, 80.0]);
    assert_eq!((nearest.along, nearest.distance), (50.0, 0.0));
    for along in [0.0, 50.0] {
        assert_at(only(&paths).direction_at(along), [0.6, 0.8], 1e-6);
    }
}

#[test]
fn a_path_of_no_length_answers_every_query() {
    let mut paths = open(&[[3.0, 3.0]; 2]);
    paths.add_closed([[3.0, 3.0]; 2]).unwrap();
    for path in paths.iter() {
        assert_eq!(path.position_at(1.0), Vec2::splat(3.0));
        assert_eq!(path.direction_at(1.0), Vec2::X);
        assert_eq!(path.distance_to([6.0, 7.0]), 5.0);
        assert_eq!(path.spans_in_circle([0.0, 0.0], 9.0).count(), 1);
    }
}

#[test]
fn a_tower_covers_a_span() {
    let paths = open(&[[0.0, 0.0], [100.0, 0.0]]);
    let spans: Vec<_> = only(&paths).spans_in_circle([50.0, 30.0], 50.0).collect();
    assert_eq!(
        spans,
        [Span {
            start: 10.0,
            end: 90.0
        }]
    );
    assert_eq!(only(&paths).spans_in_circle([50.0, 0.0], -5.0).count(), 0);
}

#[test]
fn a_window_keeps_the_nearest_point_from_jumping_at_a_crossing() {
    let paths = open(&[[0.0, 0.0], [10.0, 10.0], [10.0, 0.0], [0.0, 10.0]]);
    assert_near(only(&paths).nearest([5.0, 5.0]).along, 7.071, 1e-3);
    assert_near(
        only(&paths).nearest_within([5.0, 5.0], 25.0..=35.0).along,
        31.213,
        1e-3,
    );
}

#[test]
fn a_query_about_nan_gives_nan() {
    let paths = open(&SQUARE);
    assert!(only(&paths).distance_to(Vec2::NAN).is_nan());
    assert!(
        only(&paths)
            .nearest_within(Vec2::ZERO, f32::NAN..=1.0)
            .along
            .is_nan()
    );
    assert!(only(&paths).position_at(f32::NAN).is_nan());
    assert_eq!(only(&paths).spans_in_circle(Vec2::NAN, 1.0).count(), 0);
}

#[test]
fn spatial_queries_agree_with_a_scan_and_allocate_nothing() {
    for seed in 0..60 {
        let mut dice = Dice::new(seed);
        let count = 2 + dice.below(300);
        let points = dice.walk(count, 0.0, 30.0);
        let paths = open(&points);
        let path = only(&paths);
        let target = Vec2::from(points[count / 2]) + Vec2::from(dice.point(60.0));
        let scanned = points.windows(2).map(|pair| {
            let (a, b) = (Vec2::from(pair[0]), Vec2::from(pair[1]));
            let t = ((target - a).dot(b - a) / (b - a).length_squared()).clamp(0.0, 1.0);
            (a + (b - a) * t).distance(target)
        });
        let mut spans = Vec::with_capacity(300);
        let allocations = allocations_in(|| {
            let nearest = path.nearest(target);
            assert_near(nearest.distance, scanned.fold(f32::MAX, f32::min), 1e-3);
            assert_at(path.position_at(nearest.along), nearest.point, 1e-2);
            spans.extend(path.spans_in_circle(target, 70.0));
        });
        assert_eq!(allocations, 0);
        assert!(spans.windows(2).all(|pair| pair[0].end < pair[1].start));

        let from = dice.range(0.0, path.length());
        let windowed = path.nearest_within(target, from..=from + 200.0);
        assert!((from..=from + 200.001).contains(&windowed.along));
        for _ in 0..300 {
            let along = dice.range(0.0, path.length());
            let distance = path.position_at(along).distance(target);
            if (distance - 70.0).abs() > 1e-2 {
                assert_eq!(
                    spans.iter().any(|span| span.contains(along)),
                    distance < 70.0
                );
            }
            if (from..=from + 200.0).contains(&along) {
                assert!(windowed.distance <= distance + 1e-3);
            }
        }
    }
}

#[test]
fn a_stale_id_never_reaches_another_path() {
    let mut paths = PathSet::new();
    let old = paths.add(SQUARE).unwrap();
    let before = paths.clone();
    assert!(paths.remove(old));
    let new = paths.add_closed(SQUARE).unwrap();
    assert!(paths.get(old).is_none() && !paths.remove(old));
    assert_eq!((paths.len(), paths.path(new).length()), (1, 40.0));
    assert_eq!(before.path(old).length(), 30.0);
    assert_ne!(StateHasher::hash(&before), StateHasher::hash(&paths));
}

#[test]
fn bad_points_are_named_and_change_nothing() {
    let mut paths = open(&SQUARE);
    let before = StateHasher::hash(&paths);
    let zigzag = (0..20).map(|i| [if i % 2 == 0 { -1e8 } else { 1e8 }, 0.0]);
    assert!(matches!(
        paths.add([[0.0, 0.0]]),
        Err(PathError::TooFewPoints { count: 1, .. })
    ));
    assert!(matches!(
        paths.add([Vec2::ZERO, Vec2::NAN]),
        Err(PathError::NotFinite { index: 1, .. })
    ));
    assert!(matches!(
        paths.add([[2e8, 0.0]; 2]),
        Err(PathError::TooFar { index: 0, .. })
    ));
    assert!(matches!(
        paths.add(zigzag),
        Err(PathError::TooLong { index: 6, .. })
    ));
    assert_eq!(
        paths.add(std::iter::repeat(Vec2::ZERO)),
        Err(PathError::TooManyPoints)
    );
    assert_eq!(StateHasher::hash(&paths), before);
}

#[test]
fn the_limits_admit_large_paths() {
    const { assert!(MAX_WAYPOINTS >= 1_000_000) };
    let mut paths = PathSet::new();
    let id = paths
        .add((0..=1_000_000).map(|i| [i as f32 * 10.0, 1e7]))
        .unwrap();
    assert_eq!(paths.path(id).length(), 1e7);
    assert_eq!(paths.path(id).nearest([5e6, 0.0]).along, 5e6);
}

#[test]
fn all_nans_hash_alike_and_boundaries_count() {
    assert_eq!(StateHasher::hash(&f32::NAN), StateHasher::hash(&-f32::NAN));
    assert_ne!(
        StateHasher::hash(&("ab", "c")),
        StateHasher::hash(&("a", "bc"))
    );
    // The first output of SplitMix64 for the seed 0.
    assert_eq!(StateHasher::hash(&0_u64), 0xe220_a839_7b1d_cdaf);
}
