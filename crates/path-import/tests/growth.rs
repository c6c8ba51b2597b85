//! Memory goes by the waypoints that are kept, and stops growing at a limit.
#![cfg(all(feature = "ldtk", feature = "svg"))]

mod common;

use common::{assert_refused, read};
use path_core::{MAX_WAYPOINTS, PathSet};
use path_import::Format;
use test_support::{CountingAllocator, bytes_allocated_in};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// A point takes 8 bytes, and a list that doubles allocates under four times its size in all.
const BYTES_A_POINT: u64 = 32;

/// A project with one route through so many cells. Its type follows its value, as in older files.
fn project(cells: usize) -> String {
    let cells = r#"{"cx":1,"cy":2},"#.repeat(cells);
    format!(
        r#"{{"layerInstances": [{{"__identifier": "Actors", "__gridSize": 2, "entityInstances": [
        {{"__identifier": "Bat", "__grid": [0, 0], "fieldInstances": [
        {{"__identifier": "patrol", "__value": [{cells} null], "__type": "Array<Point>"}}]}}]}}]}}"#
    )
}

#[test]
fn an_ldtk_route_takes_memory_for_its_points_alone() {
    let text = project(100_000);
    let bytes = bytes_allocated_in(|| {
        let level = read(&text, Format::Json);
        let points = level.paths()[0].points();
        assert_eq!(
            (points.len(), points[100_000].to_array()),
            (100_001, [3.0, 5.0])
        );
    });
    assert!(bytes < BYTES_A_POINT * 100_000, "{bytes}");
}

#[test]
fn an_ldtk_route_is_refused_where_it_passes_the_limit() {
    let text = project(4_200_000);
    let bytes = bytes_allocated_in(|| assert_refused(&text, Format::Ldtk, "4000000 waypoints"));
    assert!(bytes < BYTES_A_POINT * MAX_WAYPOINTS as u64, "{bytes}");
}

/// Nearly a full circle, which takes about 2 million waypoints in a picture of this size.
const ARC: &str = "a9e6 9e6 0 1 0 1 0";

fn picture(body: &str) -> String {
    format!("<svg viewBox='0 0 1 1'>{body}</svg>")
}

#[test]
fn an_svg_curve_past_the_limit_is_not_flattened() {
    for stroke in [ARC, "q9e7 9e7 1 0", "c9e7 0 0 9e7 1 0"] {
        let text = picture(&format!("<path d='M0 0{}'/>", stroke.repeat(50)));
        let bytes = bytes_allocated_in(|| assert_refused(&text, Format::Svg, "4000000 waypoints"));
        assert!(bytes < 1_000_000, "{bytes}");
    }
}

#[test]
fn svg_curves_that_pass_the_limit_together_are_not_flattened() {
    let copies = format!(
        "<path id='a' d='M0 0{ARC}'/>{}",
        "<use href='#a'/>".repeat(49)
    );
    for body in [
        format!("<path d='M0 0{ARC}'/>").repeat(50),
        format!("<path d='{}'/>", format!("M0 0{ARC}").repeat(50)),
        copies,
    ] {
        let text = picture(&body);
        let bytes = bytes_allocated_in(|| assert_refused(&text, Format::Svg, "4000000 waypoints"));
        assert!(bytes < 1_000_000, "{bytes}");
    }
}

#[test]
fn roads_that_no_set_could_hold_are_refused_before_any_is_cut() {
    let level = read(
        &picture(&"<path d='M-1e8 0 1e8 0 -1e8 1 1e8 1'/>".repeat(100)),
        Format::Svg,
    );
    let bytes = bytes_allocated_in(|| {
        let error = level.road_network(&mut PathSet::new()).unwrap_err();
        assert!(error.to_string().contains("67 million pieces"), "{error}");
    });
    assert!(bytes < 100_000, "{bytes}");
}
