//! The PNG. It is 1600 wide, with a border of 64.

use std::fs;

use crate::rig::{BLOCK, BUILT, FIRST, Folder, HIT, ROAD, SECOND, WAITING, WALLS, png};

fn walker(speed: f64, mode: &str) -> String {
    let follow = format!("{{ path = 'road', speed = {speed}, mode = '{mode}' }}");
    format!("{ROAD}[[spawners]]\nname = 'a'\ncount = 1\nfollow = {follow}\n")
}

#[test]
fn a_follower_is_at_its_last_place_with_a_fading_trail_behind_it() {
    let picture = png(2.0, &walker(25.0, "once"));
    assert_eq!(picture.size(), (1600, 46 * 16 + 128));
    let head = 64 + 50 * 16;
    assert_eq!(picture.at(head, 64), FIRST);
    assert!(!picture.is_tinted(head + 30, 64));
    let green = |column| picture.at(column, 64)[1];
    assert!(FIRST[1] > green(head - 50) && green(head - 50) > green(head - 400));
    assert!(picture.is_tinted(head - 400, 64));
}

#[test]
fn a_dart_is_wide_at_its_tail() {
    // It is 23 units down the second leg.
    let picture = png(1.0, &walker(115.0, "once"));
    let (column, row) = (64 + 92 * 16, 64 + 23 * 16);
    assert_eq!(picture.at(column + 6, row - 6), FIRST);
    assert!(!picture.is_tinted(column + 6, row + 8));
}

#[test]
fn when_all_have_finished_it_shows_the_last_tick_that_had_anyone() {
    let picture = png(10.0, &walker(23.0, "once"));
    assert!(picture.count(FIRST) > 100);
    assert!(picture.is_tinted(64 + 92 * 16, 64 + 45 * 16));
}

#[test]
fn a_loop_leaves_no_streak_from_the_end_to_the_start() {
    let picture = png(1.1, &walker(138.0, "loop"));
    assert!(picture.is_tinted(64 + 92 * 16, 64 + 23 * 16));
    assert!((100..1500).all(|column| !picture.is_tinted(column, 64 + 23 * 16)));
}

#[test]
fn a_wrap_leaves_no_streak() {
    let arena = "{ center = [46, 23], size = [92, 46], edge = 'wrap' }";
    let picture = png(
        1.0,
        &format!(
            "[[spawners]]\nname = 'a'\ncount = 1\nat = [80, 23]\nmove = {{ direction = 'right', \
             max_speed = 22, acceleration = 'instant', arena = {arena} }}"
        ),
    );
    let row = 64 + 23 * 16;
    assert_eq!(picture.at(64 + 10 * 16, row), FIRST);
    assert!(picture.is_tinted(64 + 4 * 16, row) && picture.is_tinted(64 + 90 * 16, row));
    assert!((12 * 16..79 * 16).all(|along| !picture.is_tinted(64 + along, row)));
}

#[test]
fn a_far_flier_does_not_shrink_the_scene() {
    let rocket = "[[spawners]]\nname = 'b'\ncount = 1\nat = [10, 20]\n\
                  move = { direction = 'left', max_speed = 1e6, acceleration = 'instant' }";
    let picture = png(2.0, &(walker(25.0, "once") + rocket));
    assert_eq!(picture.at(64 + 50 * 16, 64), FIRST);
}

#[test]
fn blocks_have_their_size_near_the_origin_and_far_from_it() {
    for at in [0, 90_000, 9_999_000] {
        let block = |x| format!("{{ center = [{}, {at}], size = [20, 46] }}", at + x);
        let picture = png(0.0, &format!("blocks = [{}, {}]", block(10), block(82)));
        let blocked = |column: &usize| picture.at(*column, 400) == BLOCK;
        let columns: Vec<usize> = (0..800).filter(blocked).collect();
        // The outline takes a pixel at each end.
        assert_eq!(columns, Vec::from_iter(64 + 1..64 + 20 * 16 - 1), "at {at}");
    }
}

#[test]
fn a_mover_has_its_radius_and_is_ringed_while_it_waits() {
    let scene = "[network]\nclearance = 1\nedges = [
          { name = 'in', points = [[0, 0], [46, 0]] },
          { name = 'out', points = [[46, 0], [92, 0]] },
        ]
        gates = [{ edge = 'in', start = 1 }]
        [[spawners]]\nname = 'a'\ncount = 1
        drive = { route = ['in', 'out'], speed = 20, radius = 2 }";
    // The picture has its least height, 400.
    let driving = png(0.5, scene);
    assert_eq!(driving.count(WAITING), 0);
    let scale = 1472.0 / 94.0; // The body starts 2 units outside the road.
    let column = (64.0 + 12.0 * scale) as usize;
    assert_eq!(driving.at(column, 200 + 29), FIRST);
    assert!(!driving.is_tinted(column, 200 + 33));

    let waiting = png(4.0, scene);
    let gate = 64.0 + 48.0 * scale;
    assert_eq!(waiting.at((gate - 1.9 * scale) as usize, 200), WAITING);
    assert_eq!(waiting.at(gate as usize, 200 + 42), WAITING, "the gate");
}

#[test]
fn spawners_take_colours_in_the_order_of_their_names() {
    let still = |name, x| {
        format!(
            "[[spawners]]\nname = '{name}'\ncount = 1\n\
             follow = {{ path = 'road', speed = 0, distance = {x} }}\n"
        )
    };
    let picture = png(0.0, &[ROAD, &still("z", 10), &still("y", 20)].concat());
    assert_eq!(picture.at(64 + 10 * 16, 64), SECOND);
    assert_eq!(picture.at(64 + 20 * 16, 64), FIRST);
}

#[test]
fn one_point_is_drawn_in_the_middle_and_nothing_is_drawn_too() {
    for at in ["0", "1e7"] {
        let scene = format!(
            "[[spawners]]\nname = 'a'\ncount = 1\nat = [{at}, {at}]\n\
             move = {{ direction = 'right', max_speed = 0 }}"
        );
        assert_eq!(png(1.0, &scene).at(800, 600), FIRST, "at {at}");
    }
    let empty = png(1.0, "");
    assert_eq!((empty.size(), empty.count(FIRST)), ((1600, 1200), 0));
}

#[test]
fn north_is_up_on_a_map() {
    let folder = Folder::with_scene(0.0, "");
    let line = r#"{"type": "LineString", "coordinates": [[0, 0], [0, 0.01]]}"#;
    fs::write(folder.file("north.geojson"), line).unwrap();
    let picture = folder.png(&["north.geojson", "--count", "1", "--seconds", "0"]);
    assert_eq!(picture.at(800, 1200 - 64), FIRST);
}

#[test]
fn a_body_has_its_size_and_a_hit_shows_for_a_moment() {
    // The shot reaches the post's edge at (40, 20) after one second.
    let scene = format!(
        "{ROAD}[[spawners]]\nname = 'a'\ncount = 1\nat = [45, 20]\nbody.radius = 5\n\
         [[spawners]]\nname = 'b'\ncount = 1\nat = [10, 20]\nbody.radius = 0\n\
         move.acceleration = 'instant'\nhit = {{ layers = ['a'], limit = 1 }}"
    );
    let (picture, row) = (png(1.05, &scene), 64 + 20 * 16);
    assert_eq!(picture.at(64 + 50 * 16 - 2, row), FIRST);
    assert!(!picture.is_tinted(64 + 50 * 16 + 2, row));
    assert_eq!(picture.at(64 + 40 * 16, row - 7), HIT);
    assert_eq!(
        [0.95, 1.4].map(|seconds| png(seconds, &scene).count(HIT)),
        [0, 0]
    );
}

#[test]
fn a_grid_is_drawn_as_it_is_at_the_end() {
    let picture = png(
        1.0,
        &format!("{WALLS}\n[[spawners]]\nname = 'a'\ncount = 1\nat = [2, 0.5]"),
    );
    let [first, last] = [250, 1350].map(|column| picture.at(column, picture.size().1 / 2));
    assert!(first != BLOCK && last == BUILT);
}

#[test]
fn the_legend_shows_what_the_run_has() {
    let picture = png(0.0, "[[spawners]]\nname = 'orcs'\ncount = 1");
    let shown = [FIRST, crate::rig::TEXT, SECOND, WAITING].map(|color| picture.legend_has(color));
    assert_eq!(shown, [true, true, false, false]);
}
