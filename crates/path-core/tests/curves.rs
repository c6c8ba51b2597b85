//! Flattened curves stay within their tolerance of the true ones.

use path_core::{Curve, PathError, PathSet, Vec2};
use test_support::{CountingAllocator, Dice, assert_near, bytes_allocated_in};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

fn assert_within(curve: Curve, tolerance: f32, truth: impl Fn(f32) -> Vec2) {
    let mut paths = PathSet::new();
    let id = paths.add(curve.points().unwrap()).unwrap();
    for i in 0..=200 {
        let off = paths.path(id).distance_to(truth(i as f32 / 200.0));
        assert!(off <= tolerance + 1e-3, "{off} at sample {i}");
    }
}

fn de_casteljau(points: &[Vec2], t: f32) -> Vec2 {
    match points {
        [only] => *only,
        _ => de_casteljau(&points[..points.len() - 1], t).lerp(de_casteljau(&points[1..], t), t),
    }
}

#[test]
fn beziers_and_arcs_keep_their_tolerance() {
    let mut dice = Dice::new(3);
    for _ in 0..40 {
        let p = [(); 4].map(|()| Vec2::from(dice.point(100.0)));
        let (tolerance, sweep) = (dice.range(0.01, 2.0), dice.range(-7.0, 7.0));
        let start = || Curve::new(p[0], tolerance);
        assert_within(start().cubic_to(p[1], p[2], p[3]), tolerance, |t| {
            de_casteljau(&p, t)
        });
        assert_within(start().quad_to(p[1], p[2]), tolerance, |t| {
            de_casteljau(&p[..3], t)
        });
        assert_within(start().arc(p[1], sweep), tolerance, |t| {
            p[1] + Vec2::from_angle(sweep * t).rotate(p[0] - p[1])
        });
    }
}

/// The middle part of a centripetal spline, by Barry and Goldman's pyramid.
fn pyramid(p: [Vec2; 4], u: f32) -> Vec2 {
    let mut k = [0.0; 4];
    for i in 1..4 {
        k[i] = k[i - 1] + p[i].distance(p[i - 1]).sqrt();
    }
    let t = k[1] + (k[2] - k[1]) * u;
    let mix = |a: Vec2, b, i, j| a.lerp(b, (t - k[i]) / (k[j] - k[i]));
    let a = [0, 1, 2].map(|i| mix(p[i], p[i + 1], i, i + 1));
    mix(mix(a[0], a[1], 0, 2), mix(a[1], a[2], 1, 3), 1, 2)
}

#[test]
fn splines_are_centripetal() {
    let mut dice = Dice::new(4);
    for _ in 0..20 {
        let p = [(); 4].map(|()| Vec2::from(dice.point(100.0)));
        let repeated = [p[0], p[1], p[1], p[2], p[3]];
        assert_within(Curve::catmull_rom(repeated, 0.05), 0.05, |u| pyramid(p, u));
        assert_within(Curve::catmull_rom_closed(p, 0.05), 0.05, |u| {
            pyramid([p[3], p[0], p[1], p[2]], u)
        });
    }
}

#[test]
fn distance_is_not_the_curve_parameter() {
    let curve = Curve::new(Vec2::ZERO, 0.1).cubic_to(Vec2::ZERO, Vec2::ZERO, [100.0, 0.0]);
    let mut paths = PathSet::new();
    let id = paths.add(curve.points().unwrap()).unwrap();
    assert_near(paths.path(id).position_at(50.0).x, 50.0, 1e-4);
}

#[test]
fn bad_curves_are_refused_at_once() {
    let arc = |tolerance, sweep| {
        Curve::new([1e6, 0.0], tolerance)
            .arc(Vec2::ZERO, sweep)
            .points()
    };
    assert!(matches!(arc(0.0, 1.0), Err(PathError::BadTolerance { .. })));
    assert!(matches!(
        arc(1.0, f32::NAN),
        Err(PathError::NotFinite { index: 1, .. })
    ));
    assert_eq!(arc(1e-20, 1.0), Err(PathError::TooManyPoints));
    let lone = Curve::catmull_rom([Vec2::ZERO], 1.0).points();
    assert!(matches!(
        lone,
        Err(PathError::TooFewPoints { count: 1, .. })
    ));
}

#[test]
fn too_many_waypoints_are_refused_before_any_is_sampled() {
    // Each stroke takes from 200,000 to 700,000 chords.
    let start = || Curve::new([1e6, 0.0], 1e-5);
    let corner = |i: usize| [[1e6, 0.0], [0.0, 1e6], [-1e6, 0.0]][i % 3];
    let bytes = bytes_allocated_in(|| {
        for curve in [
            (0..50).fold(start(), |curve, _| curve.arc(Vec2::ZERO, 6.0)),
            (0..50).fold(start(), |curve, i| curve.quad_to(corner(i + 1), corner(i))),
            (0..50).fold(start(), |curve, _| {
                curve.cubic_to(corner(1), corner(2), corner(0))
            }),
            Curve::catmull_rom((0..50).map(corner), 1e-5),
            Curve::catmull_rom_closed((0..50).map(corner), 1e-5),
        ] {
            assert_eq!(curve.points().err(), Some(PathError::TooManyPoints));
        }
    });
    assert!(bytes < 100_000, "{bytes}");
}

#[test]
fn a_bad_waypoint_inside_a_stroke_is_the_first_error() {
    // Two chords, which meet at x = 1.5e8.
    let bulge = || Curve::new(Vec2::ZERO, 5e7).quad_to([3e8, 0.0], Vec2::ZERO);
    for curve in [
        bulge(),
        bulge().line_to(Vec2::NAN),
        bulge().arc(Vec2::X, f32::NAN),
    ] {
        assert!(matches!(
            curve.points(),
            Err(PathError::TooFar { index: 1, .. })
        ));
    }
}

#[test]
fn a_closed_spline_stops_one_chord_short_of_its_start() {
    let square = [[9.0, 0.0], [0.0, 9.0], [-9.0, 0.0], [0.0, -9.0]];
    for tolerance in [100.0, 2.0, 0.01] {
        let lap = Curve::catmull_rom_closed(square, tolerance);
        let points = lap.line_to(square[0]).points().unwrap();
        let chords = points.len() - 1;
        assert_eq!(chords % 4, 0);
        // The square's mirror image is the same lap backward.
        for (i, point) in points.iter().enumerate() {
            assert!(point.distance(points[chords - i] * Vec2::new(1.0, -1.0)) < 1e-5);
        }
    }
}
