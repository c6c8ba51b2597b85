//! Sight, casts and slides.

use path_grid::{Grid, Ground, Vec2};
use test_support::{Dice, assert_at, assert_near};

use crate::model::{clearance, clearance_along, random_grid, random_point};

fn slid(grid: &Grid, from: [f32; 2], to: [f32; 2], radius: f32) -> Vec2 {
    grid.slide(from, to, radius, |_| {})
}

#[test]
fn sight_is_blocked_by_a_cell_a_corner_and_a_joint() {
    let grid = Grid::from_rows(&[".#..", "#...", "...."]).unwrap();
    assert!(grid.sees([2.5, 0.5], [3.5, 2.5]) && grid.sees([-9.0, 2.5], [9.0, 2.5]));
    assert!(!grid.sees([0.5, 0.5], [2.5, 0.5]));
    assert!(!grid.sees([0.5, 0.5], [1.5, 1.5]), "between two corners");
    assert!(!grid.sees([1.5, 1.5], [2.5, 0.5]), "past one corner");
    assert!(!grid.sees([1.5, 0.5], [3.5, 0.5]) && !grid.sees([3.5, 0.5], [1.5, 0.5]));
    assert_eq!(
        grid.cast([1.5, 0.5], [3.5, 0.5], 0.0),
        None,
        "a tower looks out"
    );
}

#[test]
fn a_cast_ends_where_the_circle_first_touches() {
    let (mut touches, mut misses) = (0, 0);
    for seed in 0..400 {
        let mut dice = Dice::new(seed);
        let (grid, radius) = (
            random_grid(&mut dice).with_open_edge(),
            [0.1, 0.25, 0.5, 1.3][dice.below(4)],
        );
        let [from, to] = [(); 2].map(|()| random_point(&mut dice, &grid));
        if clearance(&grid, from) < radius {
            continue;
        }
        let touch = grid.cast(from, to, radius);
        let end = touch.map_or(to, |touch| touch.center);
        assert!(
            clearance_along(&grid, from, end) > radius * 0.998,
            "seed {seed}"
        );
        if let Some(touch) = touch {
            assert_near(clearance(&grid, end), radius, 0.002);
            assert_at(end, from.lerp(to, touch.share), 1e-4);
            assert!(
                clearance(&grid, end - touch.normal * radius) < 0.002,
                "seed {seed}"
            );
        }
        *(if touch.is_some() {
            &mut touches
        } else {
            &mut misses
        }) += 1;
    }
    assert!(touches > 50 && misses > 50);
}

#[test]
fn no_run_of_slides_leaves_its_room_or_enters_a_wall() {
    for seed in 0..400 {
        let mut dice = Dice::new(seed);
        let (side, origin) = (
            [1.0, 0.1, 35.0][dice.below(3)],
            [0.0, -7.3, 90_000.0][dice.below(3)],
        );
        let mut grid = random_grid(&mut dice)
            .placed(Vec2::splat(origin * side), side)
            .unwrap();
        let (mut at, radius) = (
            random_point(&mut dice, &grid),
            [0.0, 0.25, 0.5, 0.8][dice.below(4)] * side,
        );
        if clearance(&grid, at) < 0.05 * side || grid.cell_at(at).is_none() {
            continue;
        }
        let room = grid.add_field([at], 0.0).unwrap();
        for _ in 0..200 {
            let step = Vec2::from(dice.point(2.0)) * [0.02, 1.0, 30.0, 1e20][dice.below(4)];
            let step = if dice.chance(0.5) {
                step.round() * 0.5
            } else {
                step
            };
            let room_before = clearance(&grid, at).min(radius);
            at = grid.slide(at, at + step * side, radius, |_| {});
            assert!(
                grid.cell_at(at).is_some() && !grid.is_solid_at(at),
                "seed {seed}: {at}"
            );
            assert!(grid.field(room).distance(at).is_some(), "seed {seed}: {at}");
            assert!(
                origin > 0.0 || radius > 0.5 * side || clearance(&grid, at) >= room_before * 0.99,
                "seed {seed}"
            );
        }
    }
}

#[test]
fn it_slides_over_seams_and_stops_in_a_corner() {
    let grid = Grid::from_rows(&["########", ".......#", ".......#"]).unwrap();
    assert_eq!(
        slid(&grid, [0.5, 2.25], [4.5, -1.75], 0.25),
        Vec2::new(4.5, 1.25)
    );
    assert_eq!(
        slid(&grid, [0.5, 1.25], [4e6, -1e6], 0.25),
        Vec2::new(6.75, 1.25)
    );
    let mut shares = Vec::new();
    grid.slide([2.75, 2.25], [10.75, -1.75], 0.25, |touch| {
        shares.push((touch.share, touch.normal))
    });
    assert_eq!(shares, [(0.25, Vec2::Y), (0.5, Vec2::NEG_X)]);
}

#[test]
fn a_body_passes_a_door_of_its_own_width_and_a_wider_one_does_not() {
    let grid = Grid::from_rows(&["...#...", "...#...", ".......", "...#...", "...#..."]).unwrap();
    let end = |radius| {
        let walk = |at: Vec2, _| {
            grid.slide(
                at,
                at + (Vec2::new(5.5, 2.5) - at).clamp_length_max(0.1),
                radius,
                |_| {},
            )
        };
        (0..200).fold(Vec2::new(1.5, 2.2), walk).x
    };
    assert_near(end(0.5), 5.5, 1e-4);
    assert!(end(0.52) < 3.0);
}

#[test]
fn the_edge_holds_in_those_inside_unless_it_is_open() {
    let grid = Grid::new(4, 4).unwrap();
    assert_eq!(slid(&grid, [2.0, 2.0], [9.0, 2.0], 0.5).x, 3.5);
    assert_eq!(slid(&grid, [-5.0, 2.0], [1.0, 2.0], 0.5).x, 1.0);
    assert_eq!(
        slid(&grid.with_open_edge(), [2.0, 2.0], [9.0, 2.0], 0.5).x,
        9.0
    );
}

#[test]
fn one_in_a_wall_is_moved_out_the_shortest_way_or_toward_its_goal() {
    let mut grid = Grid::from_rows(&["..#.."]).unwrap();
    let (id, at) = (grid.add_field([[4.5, 0.5]], 0.0).unwrap(), [2.25, 0.5]);
    assert_at(slid(&grid, at, at, 0.25), [1.75, 0.5], 1e-6);
    assert_at(
        grid.field(id).slide(at, at, 0.25, |_| {}),
        [3.25, 0.5],
        1e-6,
    );
    assert_at(slid(&grid, [3.0, 0.5], [3.0, 0.5], 0.25), [3.25, 0.5], 1e-6);
    let rock = Grid::from_fn(3, 3, |_| Ground::SOLID).unwrap();
    assert_eq!(slid(&rock, at, [9.0, 9.0], 0.25), Vec2::from(at));
}
